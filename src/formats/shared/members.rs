//! The shape in which formats store another editor's data in a [`Foreign`].

use crate::foreign::Foreign;

/// The members of a JSON object, in the shape that the other editor's own JSON has.
pub type Members = serde_json::Map<String, serde_json::Value>;

/// The members that an import stored, if it stored any.
pub fn members_of(foreign: &Foreign) -> Option<&Members> {
    foreign.get()
}
