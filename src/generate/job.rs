//! What goes into generating a level, and what comes out.

use super::preserve::Base;
use super::progress::Progress;
use super::stage::Stage;
use crate::checks::Reachability;
use crate::project::{EntityKind, Generated, Recipe, Template};

/// The entity kinds and room templates that generators furnish a level with.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub kinds: Vec<EntityKind>,
    /// The designer's templates, which are placed before any built-in one.
    pub own_templates: Vec<Template>,
    pub builtin_templates: Vec<Template>,
}

/// A request for one level.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub recipe: &'a Recipe,
    pub catalogue: &'a Catalogue,
    /// The level whose pins and hand work are to be preserved.
    pub base: Option<&'a Base>,
    pub progress: &'a Progress,
}

pub struct Outcome {
    pub generated: Generated,
    pub reachability: Reachability,
    /// This is empty if the generator has no stages to show.
    pub stages: Vec<Stage>,
}
