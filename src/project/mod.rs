//! What a designer stores: levels, layers and entities; edits to them, and their history.

mod collision;
mod definitions;
mod document;
mod edit;
mod entities;
mod entity;
mod example;
mod export;
mod history;
mod layer;
mod level;
mod look;
mod painting;
mod plan;
mod problems;
mod recipe;
mod saved;
mod stack;
mod stamp;
mod survey;
mod template;
#[cfg(test)]
mod tests;
mod world;

use std::collections::HashSet;
use std::sync::Arc;

pub use collision::Collision;
pub use definitions::{FieldChange, Owner};
pub use document::Document;
pub use edit::Edit;
pub use entities::Entities;
pub use entity::{Entity, EntityKind, ONE_CELL, SpriteChoice, copies, kinds};
pub use export::{Export, LEVEL_PATTERN};
pub use layer::{Form, Layer, MAX_PARALLAX, Style, TerrainLayer, TileStrata};
pub use level::{Generated, Level};
pub use look::ground_terrains;
pub use plan::{Link, Plan, degrees};
pub use problems::{Problem, problems};
pub use recipe::Recipe;
pub use stamp::Stamp;
pub use survey::Survey;
pub use template::{Template, plain_terrain, tags};
pub use world::MAX_WORLD_REACH;

use crate::error::{Context, Result, ensure};
use crate::field::{self, Enums, Fields};
use crate::names::ensure_distinct;
use crate::rules::{RuleSet, TerrainId};
use crate::tileset::{Tile, TileInfo, Tileset};

/// Every project has these two terrains, whatever it calls them: generators and text terrain use them.
pub const ROOM: TerrainId = 1;
pub const HALLWAY: TerrainId = 2;

/// The designer's own sound files, by the name of the built-in sound that each replaces.
pub type Sounds = std::collections::BTreeMap<String, std::path::PathBuf>;

/// Cloning shares all that is large, so a snapshot costs only what later changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub rules: Arc<RuleSet>,
    pub tilesets: Arc<Vec<Tileset>>,
    pub kinds: Arc<Vec<EntityKind>>,
    pub enums: Arc<Enums>,
    /// The fields that every level has, with their defaults.
    pub level_fields: Arc<Fields>,
    /// The designer's own.
    pub templates: Arc<Vec<Template>>,
    pub stamps: Vec<Arc<Stamp>>,
    pub sounds: Arc<Sounds>,
    pub exports: Vec<Export>,
    /// What an LDtk file said that Warren cannot edit.
    pub ldtk: crate::foreign::Foreign,
    pub levels: Vec<Arc<Level>>,
}

impl Project {
    pub fn kind(&self, name: &str) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    pub fn tile_info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tilesets.iter().find(|tileset| tileset.id == tile.tileset)?.tiles.get(&tile.at())
    }

    /// The name that the designer gave it, or else that of a slot bound to it.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        let own = self.tile_info(tile).map(|info| info.name.as_str()).filter(|name| !name.is_empty());
        own.or_else(|| self.rules.tile_name(tile))
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_definitions()?;
        self.levels
            .iter()
            .try_for_each(|level| level.validate().within(|| format!("level \"{}\"", level.name)))
    }

    fn validate_definitions(&self) -> Result<()> {
        ensure!(
            [ROOM, HALLWAY].iter().all(|&id| self.rules.terrain(id).is_some()),
            "terrains {ROOM} and {HALLWAY}, for rooms and hallways, must exist"
        );
        self.rules.validate()?;
        ensure_distinct("tileset id", self.tilesets.iter().map(|tileset| tileset.id.to_string()))?;
        self.tilesets.iter().try_for_each(Tileset::validate)?;
        ensure_distinct("entity kind", self.kinds.iter().map(|kind| &kind.name))?;
        self.kinds.iter().try_for_each(EntityKind::validate)?;
        self.enums.values().try_for_each(|options| ensure_distinct("option", options))?;
        field::validate(&self.level_fields)?;
        self.templates.iter().try_for_each(Template::validate)?;
        ensure_distinct("stamp", self.stamps.iter().map(|stamp| &stamp.name))?;
        self.stamps
            .iter()
            .try_for_each(|stamp| crate::grid::ensure_level_size(stamp.size).within(|| "a stamp".into()))?;
        self.stamps.iter().flat_map(|stamp| &stamp.entities).try_for_each(Entity::validate)?;
        ensure!(!self.levels.is_empty(), "there is no level");
        ensure_distinct("level", self.levels.iter().map(|level| &level.name))?;
        ensure_distinct("level id", self.levels.iter().map(|level| level.id.to_string()))
    }

    /// After an edit: validates, and fits the layers of the levels that are not among those from `before`.
    fn settle_levels(&mut self, before: &[Arc<Level>]) -> Result<()> {
        self.validate_definitions()?;
        let known: HashSet<_> = before.iter().map(Arc::as_ptr).collect();
        for level in self.levels.iter_mut().filter(|level| !known.contains(&Arc::as_ptr(level))) {
            level.validate().within(|| format!("level \"{}\"", level.name))?;
            Arc::make_mut(level).fit_layers();
        }
        Ok(())
    }

    fn level_mut(&mut self, index: usize) -> &mut Level {
        Arc::make_mut(&mut self.levels[index])
    }

    fn levels_mut(&mut self) -> impl Iterator<Item = &mut Level> {
        self.levels.iter_mut().map(Arc::make_mut)
    }

    /// A level that comes out the same stays shared with the history.
    fn change_levels(&mut self, change: impl Fn(&mut Level)) {
        for level in &mut self.levels {
            let mut changed = Level::clone(level);
            change(&mut changed);
            if changed != **level {
                *level = Arc::new(changed);
            }
        }
    }
}
