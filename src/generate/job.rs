//! What goes into generating a level, and what comes out.

use super::catalogue::Catalogue;
use super::preserve::Base;
use super::progress::Progress;
use super::stage::Stage;
use crate::checks::Reachability;
use crate::id::{EntityId, LevelId};
use crate::project::{Generated, Recipe};

/// A request for one level.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub recipe: &'a Recipe,
    pub catalogue: &'a Catalogue,
    /// The level whose pins and hand work are to be preserved.
    pub base: Option<&'a Base>,
    pub progress: &'a Progress,
}

impl Job<'_> {
    /// The id that the level has or, in a new project, will have.
    pub fn level_id(self) -> LevelId {
        self.base.map_or_else(|| new_level_id(self.recipe.depth()), |base| base.level.id)
    }
}

/// The name of a new project's level at this depth.
pub fn new_level_name(depth: u32) -> String {
    format!("Level {}", depth + 1)
}

pub fn new_level_id(depth: u32) -> LevelId {
    LevelId::named(&new_level_name(depth))
}

pub struct Outcome {
    pub generated: Generated,
    pub reachability: Reachability,
    /// This is empty if the generator has no stages to show.
    pub stages: Vec<Stage>,
    /// The exit, which on a floor of a dungeon leads down to the next.
    pub exit: Option<EntityId>,
    pub warnings: Vec<String>,
}
