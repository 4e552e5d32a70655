//! What a designer stores: levels, layers and entities; edits to them, and their history.

mod collision;
mod document;
mod edit;
mod entity;
mod example;
mod history;
mod layer;
mod level;
mod look;
mod plan;
mod problems;
mod recipe;
mod survey;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use collision::Collision;
pub use document::Document;
pub use edit::Edit;
pub use entity::{Entity, EntityKind, Field, SpriteChoice, kinds};
pub use layer::{Layer, TerrainLayer, TileStrata};
pub use level::{Generated, Level};
pub use look::ground_terrains;
pub use plan::{Link, Plan};
pub use problems::{Problem, problems};
pub use recipe::Recipe;
pub use survey::Survey;
pub use template::{Template, plain_terrain, tags};

use crate::error::{Context, Result, ensure};
use crate::names::ensure_distinct;
use crate::rules::{RuleSet, TerrainId};
use crate::tileset::Tileset;

/// Every project has these two terrains, whatever it calls them: generators and text terrain use them.
pub const ROOM: TerrainId = 1;
pub const HALLWAY: TerrainId = 2;

/// Cloning shares all that is large, so a snapshot costs only what later changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub rules: Arc<RuleSet>,
    pub tilesets: Arc<Vec<Tileset>>,
    pub kinds: Arc<Vec<EntityKind>>,
    /// The designer's own.
    pub templates: Arc<Vec<Template>>,
    pub levels: Vec<Arc<Level>>,
}

impl Project {
    pub fn kind(&self, name: &str) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_rules()?;
        ensure_distinct("tileset id", self.tilesets.iter().map(|tileset| tileset.id.to_string()))?;
        self.tilesets.iter().try_for_each(Tileset::validate)?;
        ensure_distinct("entity kind", self.kinds.iter().map(|kind| &kind.name))?;
        self.templates.iter().try_for_each(Template::validate)?;
        ensure!(!self.levels.is_empty(), "there is no level");
        ensure_distinct("level", self.levels.iter().map(|level| &level.name))?;
        self.levels
            .iter()
            .try_for_each(|level| level.validate().within(|| format!("level \"{}\"", level.name)))
    }

    fn validate_rules(&self) -> Result<()> {
        ensure!(
            [ROOM, HALLWAY].iter().all(|&id| self.rules.terrain(id).is_some()),
            "terrains {ROOM} and {HALLWAY}, for rooms and hallways, must exist"
        );
        self.rules.validate()
    }

    fn levels_mut(&mut self) -> impl Iterator<Item = &mut Level> {
        self.levels.iter_mut().map(Arc::make_mut)
    }
}
