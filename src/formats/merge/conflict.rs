//! Two different changes to the same thing, and where that thing is.

use std::collections::BTreeSet;
use std::fmt;

use crate::grid::{Cell, Rect};

/// The conflicts that get their side, each by its text. Any other gets ours.
pub type Choices = BTreeSet<String>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub level: Option<String>,
    pub layer: Option<String>,
    /// What it is within those, from the outside in, such as an object and its property.
    pub things: Vec<String>,
    /// As the file's own editor counts them.
    pub cells: Vec<Cell>,
}

impl Place {
    pub fn area(&self) -> Option<Rect> {
        self.cells.iter().copied().map(Rect::of).reduce(Rect::union)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        parts.extend(self.level.iter().map(|name| format!("level \"{name}\"")));
        parts.extend(self.layer.iter().map(|name| format!("layer \"{name}\"")));
        parts.extend(self.things.iter().cloned());
        parts.extend(self.area().map(|Rect { min, max }| match max - Cell::new(1, 1) {
            last if last == min => format!("at {min}"),
            last => format!("from {min} to {last}"),
        }));
        if parts.is_empty() {
            parts.push("the file".into());
        }
        formatter.write_str(&parts.join(", "))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub place: Place,
    /// What each side did.
    pub cause: String,
    /// Without a choice, the cause says what was done.
    pub has_choice: bool,
}

impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.cause)
    }
}
