//! Small helpers for converting between the model and the types of the files.

use crate::error::Result;
use crate::foreign::Foreign;
use crate::formats::shared::{Members, members_of};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The value, or `None` where it is the usual one, so that the file leaves it out.
pub fn unless<T: PartialEq>(value: T, usual: &T) -> Option<T> {
    (value != *usual).then_some(value)
}

/// Converts each item, and stops at the first failure.
pub fn convert_all<A, B>(
    items: impl IntoIterator<Item = A>,
    convert: impl FnMut(A) -> Result<B>,
) -> Result<Vec<B>> {
    items.into_iter().map(convert).collect()
}

pub fn foreign_file(foreign: &Foreign) -> Option<Members> {
    members_of(foreign).cloned()
}

pub fn foreign_model(members: Option<Members>) -> Foreign {
    members.map(Foreign::new).unwrap_or_default()
}
