//! The project: everything that a `.warren` file holds, as plain data.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::entity::Entity;
use super::export::Export;
use super::kind::EntityKind;
use super::lazy_level::LazyLevel;
use super::level::Level;
use super::stamp::Stamp;
use super::template::Template;
use crate::error::{Context, Result, ensure, error};
use crate::field::{Enums, FieldDefs, Fields, Reference};
use crate::foreign::Foreign;
use crate::grid::{Cell, ensure_level_size};
use crate::id::{KindId, LevelId, SlotId, TerrainId, TilesetId};
use crate::names::ensure_distinct;
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainCode};
use crate::tileset::{Surface, Tile, TileInfo, Tileset};

/// Every project has these two terrains, whatever it calls them: generators and text terrain use them.
pub const ROOM: TerrainCode = 1;
pub const HALLWAY: TerrainCode = 2;

pub const PLAYER_KIND: KindId = KindId::from_name("player");

/// The designer's own sound files, by the name of the built-in sound that each replaces.
pub type Sounds = BTreeMap<String, PathBuf>;

/// Cloning shares all that is large, so a snapshot costs only what later changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    pub rules: Arc<RuleSet>,
    pub tilesets: Arc<Vec<Tileset>>,
    pub kinds: Arc<Vec<EntityKind>>,
    pub enums: Arc<Enums>,
    /// The fields that every level has.
    pub level_fields: Arc<FieldDefs>,
    /// The designer's own templates. The built-in ones are not stored.
    pub templates: Arc<Vec<Template>>,
    pub stamps: Vec<Arc<Stamp>>,
    pub sounds: Arc<Sounds>,
    pub exports: Vec<Export>,
    pub foreign: Foreign,
    /// With it, rules see across the levels' borders.
    pub seamless: Option<Seamless>,
    /// Whether a `.warren` project is saved as a file for each level, beside its own.
    pub has_file_per_level: bool,
    /// A game starts in the first level.
    pub levels: Vec<Arc<LazyLevel>>,
}

/// The two terrains that every project has.
pub fn ground_terrains() -> Vec<Terrain> {
    let ground = |code, name: &str, color| Terrain {
        id: TerrainId::from_name(name),
        code,
        name: name.into(),
        color,
        walkable: true,
        surface: Surface::Plain,
        groups: Vec::new(),
        layer: MAIN_TERRAIN.into(),
    };
    vec![ground(ROOM, "room", [200, 161, 101]), ground(HALLWAY, "hallway", [127, 147, 178])]
}

/// The dice that all levels of a seamless world share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seamless {
    pub seed: u64,
    /// The world's cell from which the rules count cells.
    pub origin: Cell,
}

impl Project {
    /// A project of one level, with the two ground terrains and no rules.
    pub fn bare(level: Level, tilesets: Vec<Tileset>, kinds: Vec<EntityKind>) -> Self {
        Self {
            rules: Arc::new(RuleSet { terrains: ground_terrains(), ..RuleSet::default() }),
            tilesets: Arc::new(tilesets),
            kinds: Arc::new(kinds),
            enums: Arc::default(),
            level_fields: Arc::default(),
            templates: Arc::default(),
            stamps: Vec::new(),
            sounds: Arc::default(),
            exports: Vec::new(),
            foreign: Foreign::default(),
            seamless: None,
            has_file_per_level: false,
            levels: vec![level.shared()],
        }
    }

    /// Whether the project, or any of its levels, came from another editor.
    pub fn is_imported(&self) -> bool {
        self.foreign.is_some() || self.levels.iter().any(|level| level.outline().foreign.is_some())
    }

    pub fn kind(&self, id: KindId) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.id == id)
    }

    /// The kind that the player is made from: a start that walks, or else the kind `player`.
    pub fn player_kind(&self) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.is_walking_start()).or_else(|| self.kind(PLAYER_KIND))
    }

    pub fn kind_named(&self, name: &str) -> Option<&EntityKind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    /// The kind that a slot stands for on an entity layer. A rule may place a name that is no kind, and exports
    /// still list such an entity. It gets a stand-in id, the slot's own inverted, which [`Self::kind_name`] knows.
    pub fn kind_of_slot(&self, slot: SlotId) -> KindId {
        self.kind_named(self.rules.slots.name_of(slot)).map_or(KindId(!slot.0), |kind| kind.id)
    }

    /// The name of an entity's kind.
    pub fn kind_name(&self, id: KindId) -> &str {
        match self.kind(id) {
            Some(kind) => &kind.name,
            None => self.rules.slots.name_of(SlotId(!id.0)),
        }
    }

    /// Whether an entity's kind has a component.
    pub fn has_component(&self, entity: &Entity, component: &str) -> bool {
        self.kind(entity.kind).is_some_and(|kind| kind.has(component))
    }

    /// An entity's own fields, over those that it inherits.
    pub fn fields_of(&self, entity: &Entity) -> Fields {
        let mut fields = self.inherited_fields(entity);
        fields.extend(entity.fields.clone());
        fields
    }

    /// The defaults of an entity's kind, under the fields of its own tile if it has one.
    pub fn inherited_fields(&self, entity: &Entity) -> Fields {
        let mut fields = self.kind(entity.kind).map(|kind| kind.fields.defaults()).unwrap_or_default();
        if let Some(info) = entity.sprite.own().and_then(|tile| self.tile_info(tile)) {
            fields.extend(info.fields.clone());
        }
        fields
    }

    /// A tile's own fields, over those that it inherits.
    pub fn fields_of_tile(&self, tile: Tile) -> Fields {
        let mut fields = self.inherited_by_tile(tile);
        fields.extend(self.tile_info(tile).map(|info| info.fields.clone()).unwrap_or_default());
        fields
    }

    /// In a tileset from another editor a tile's name is its class, whose defaults it has.
    pub fn inherited_by_tile(&self, tile: Tile) -> Fields {
        let is_imported = self.tileset(tile.tileset).is_some_and(|tileset| tileset.foreign.is_some());
        let class = self.tile_info(tile).and_then(|info| self.kind_named(&info.name));
        class
            .filter(|kind| is_imported && !kind.is_builtin)
            .map(|kind| kind.fields.defaults())
            .unwrap_or_default()
    }

    pub fn tileset(&self, id: TilesetId) -> Option<&Tileset> {
        self.tilesets.iter().find(|tileset| tileset.id == id)
    }

    pub fn tile_info(&self, tile: Tile) -> Option<&TileInfo> {
        self.tileset(tile.tileset)?.tiles.get(&tile.at())
    }

    /// The name that the designer gave a tile, or else that of a slot that is bound to it.
    pub fn tile_name(&self, tile: Tile) -> Option<&str> {
        match self.tile_info(tile) {
            Some(info) if !info.name.is_empty() => Some(&info.name),
            _ => self.rules.tile_name(tile),
        }
    }

    pub fn level(&self, id: LevelId) -> Option<&Level> {
        self.levels.iter().find(|level| level.outline().id == id).map(|level| &***level)
    }

    pub fn level_index(&self, id: LevelId) -> Result<usize> {
        self.levels
            .iter()
            .position(|level| level.outline().id == id)
            .ok_or_else(|| error!("that level is gone"))
    }

    /// The entity that a field refers to, and its level.
    pub fn resolve(&self, reference: Reference) -> Option<(&Level, &Entity)> {
        let level = self.level(reference.level)?;
        Some((level, level.entity(reference.entity)?))
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_definitions()?;
        // A level that is still in its file is validated as it is read.
        for level in self.levels_in_memory() {
            self.validate_level(level)?;
        }
        Ok(())
    }

    /// Reads every level that is still in its file, and fails if one is damaged.
    pub fn ensure_readable(&self) -> Result<()> {
        self.levels.iter().try_for_each(|level| level.ensure_readable())
    }

    /// The levels that have been read. It reads no others.
    pub fn levels_in_memory(&self) -> impl Iterator<Item = &Level> {
        self.levels.iter().filter_map(|level| level.if_read())
    }

    /// The levels' ids, names, places, sizes and grids. It reads no level's file.
    pub fn outlines(&self) -> impl Iterator<Item = &Level> + Clone {
        self.levels.iter().map(|level| level.outline())
    }

    pub(super) fn validate_level(&self, level: &Level) -> Result<()> {
        let place = || format!("level \"{}\"", level.name);
        level.validate().within(place)?;
        self.ensure_kinds_exist(level.entities()).within(place)
    }

    /// Checks everything but the contents of the levels.
    pub fn validate_definitions(&self) -> Result<()> {
        ensure!(
            [ROOM, HALLWAY].iter().all(|&code| self.rules.terrain_coded(code).is_some()),
            "terrains {ROOM} and {HALLWAY}, for rooms and hallways, must exist"
        );
        self.rules.validate()?;
        ensure_distinct("tileset id", self.tilesets.iter().map(|tileset| tileset.id.to_string()))?;
        for tileset in self.tilesets.iter() {
            tileset.validate()?;
        }
        ensure_distinct("entity kind", self.kinds.iter().map(|kind| &kind.name))?;
        ensure_distinct("entity kind id", self.kinds.iter().map(|kind| kind.id.to_string()))?;
        for kind in self.kinds.iter() {
            kind.validate()?;
        }
        for options in self.enums.values() {
            ensure_distinct("option", options)?;
        }
        self.level_fields.validate()?;
        for template in self.templates.iter() {
            template.validate()?;
            self.ensure_kinds_exist(&template.entities)
                .within(|| format!("template \"{}\"", template.name))?;
        }
        self.validate_stamps()?;
        ensure!(!self.levels.is_empty(), "there is no level");
        ensure_distinct("level", self.outlines().map(|level| &level.name))?;
        ensure_distinct("level id", self.outlines().map(|level| level.id.to_string()))
    }

    fn validate_stamps(&self) -> Result<()> {
        ensure_distinct("stamp", self.stamps.iter().map(|stamp| &stamp.name))?;
        for stamp in &self.stamps {
            ensure_level_size(stamp.size).within(|| "a stamp".into())?;
            for entity in &stamp.entities {
                entity.validate()?;
            }
            self.ensure_kinds_exist(&stamp.entities).within(|| "a stamp".into())?;
        }
        Ok(())
    }

    pub(super) fn ensure_kinds_exist<'a>(
        &self,
        entities: impl IntoIterator<Item = &'a Entity>,
    ) -> Result<()> {
        let kinds: HashSet<_> = self.kinds.iter().map(|kind| kind.id).collect();
        for entity in entities {
            ensure!(kinds.contains(&entity.kind), "the kind of entity {} is gone", entity.id);
        }
        Ok(())
    }

    pub(super) fn levels_mut(&mut self) -> impl Iterator<Item = &mut Level> {
        self.levels.iter_mut().map(|level| &mut **Arc::make_mut(level))
    }

    /// Changes every level. A level that comes out the same stays shared with the history.
    pub(super) fn change_levels(&mut self, change: impl Fn(&mut Level)) {
        for level in &mut self.levels {
            let mut changed = Level::clone(level);
            change(&mut changed);
            if changed != ***level && level.damage().is_none() {
                *level = changed.shared();
            }
        }
    }
}
