//! What generators furnish a level with.

use crate::project::{EntityKind, Template};

/// The entity kinds and room templates that generators furnish a level with.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub kinds: Vec<EntityKind>,
    /// The designer's templates, which are placed before any built-in one.
    pub own_templates: Vec<Template>,
    pub builtin_templates: Vec<Template>,
}

impl Catalogue {
    pub fn kind_named(&self, name: &str) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }
}
