//! What generators furnish a level with.

use crate::motion::Abilities;
use crate::project::{EntityKind, Template, surface_of};
use crate::rules::{BIOME_TERRAIN, RuleSet};
use crate::tileset::Surface;

/// The entity kinds and room templates that generators furnish a level with.
#[derive(Clone, Debug)]
pub struct Catalogue {
    pub kinds: Vec<EntityKind>,
    /// The designer's templates, which are placed before any built-in one.
    pub own_templates: Vec<Template>,
    pub builtin_templates: Vec<Template>,
    /// The player that a side view is made for.
    pub player: Abilities,
    /// The terrains that a side view is built with, by name. See [`Self::surfaces_of`].
    pub surfaces: Vec<(Surface, String)>,
}

impl Catalogue {
    pub fn surfaces_of(rules: &RuleSet) -> Vec<(Surface, String)> {
        let ground =
            rules.terrains.iter().filter(|terrain| terrain.walkable && terrain.layer != BIOME_TERRAIN);
        ground.map(|terrain| (surface_of(terrain), terrain.name.clone())).collect()
    }

    /// The name of the first terrain that has a surface.
    pub fn terrain_for(&self, surface: Surface) -> Option<&str> {
        self.surfaces.iter().find(|&&(own, _)| own == surface).map(|(_, name)| name.as_str())
    }

    pub fn kind_named(&self, name: &str) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }
}
