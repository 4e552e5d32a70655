//! Which tilesets and terrains a project uses.

use std::collections::HashSet;

use super::level::Level;
use super::model::{HALLWAY, Project, ROOM};
use crate::id::{KindId, TilesetId};
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, Terrain, TerrainCode, Value};
use crate::tileset::Tile;

impl Project {
    pub fn tilesets_in_use(&self) -> HashSet<TilesetId> {
        let mut used = HashSet::new();
        note_tilesets(&mut used, self.rules.slots.tiles());
        for kind in self.kinds.iter() {
            note_tilesets(&mut used, kind.tiles());
        }
        for template in self.templates.iter() {
            note_tilesets(&mut used, template.tiles.iter().filter_map(|tile| tile.paint.tile()));
        }
        for stamp in &self.stamps {
            note_tilesets(&mut used, stamp.all_tiles());
            note_tilesets(&mut used, stamp.entities.iter().filter_map(|entity| entity.sprite.own()));
        }
        for level in &self.levels {
            if let Some(sample) = level.recipe.as_ref().and_then(|recipe| recipe.example.as_ref()) {
                note_tilesets(&mut used, sample.tiles().map(|&(_, tile)| tile));
            }
            for tiles in level.tile_layers() {
                note_tilesets(
                    &mut used,
                    tiles.strata.merged().filled().filter_map(|(_, paint)| paint.tile()),
                );
                let imported = tiles.imported.iter().flat_map(|(_, stack)| stack);
                note_tilesets(&mut used, imported.map(|placement| placement.tile));
            }
            note_tilesets(&mut used, level.entities().filter_map(|entity| entity.sprite.own()));
            used.extend(level.layers.iter().filter_map(|layer| layer.image()?.picture));
        }
        used
    }

    /// The terrains that the palette offers. An import and a project that started empty have terrains of their own,
    /// and the two for generators join them only once rules read them or a level has them.
    pub fn paintable_terrains(&self) -> Vec<&Terrain> {
        let terrains = &self.rules.terrains;
        let has_imported_terrains =
            terrains.iter().any(|terrain| terrain.layer != MAIN_TERRAIN && terrain.layer != BIOME_TERRAIN);
        let rules_read_ground = self.rules.lists.iter().any(|list| list.source.name() == MAIN_TERRAIN);
        let is_for_dungeons = !has_imported_terrains && !self.is_imported();
        let offers_ground =
            is_for_dungeons || rules_read_ground || self.levels_in_memory().any(Level::has_ground);
        // A project that started empty lacks the demo's player, whom Play only lends it.
        let is_own_work = is_for_dungeons && self.kind(KindId::from_name("player")).is_none();
        let is_offered = |terrain: &&Terrain| match terrain.code {
            ROOM if is_own_work => self.has_drawn_rooms() || self.has_only_plain_ground(),
            HALLWAY if is_own_work => self.has_dungeon_ground(),
            code => offers_ground || !is_ground(code),
        };
        terrains.iter().filter(is_offered).collect()
    }

    /// Whether a level was generated with them, or a list draws whatever can be walked on.
    fn has_dungeon_ground(&self) -> bool {
        self.levels_in_memory()
            .filter_map(|level| level.recipe.as_ref())
            .any(|recipe| !recipe.has_own_ground())
            || self.rules.lists.iter().any(|list| list.on.contains(&Value::Walkable))
    }

    /// Whether rooms have a look or a use yet.
    pub(super) fn has_drawn_rooms(&self) -> bool {
        let Some(room) = self.rules.terrain_coded(ROOM) else { return false };
        self.has_dungeon_ground()
            || self.rules.lists.iter().any(|list| list.on.contains(&Value::Terrain(room.id)))
    }

    /// Whether a level has ground while there are no terrains but the two for generators.
    fn has_only_plain_ground(&self) -> bool {
        self.rules.terrains.iter().all(|terrain| is_ground(terrain.code))
            && self.levels_in_memory().any(Level::has_ground)
    }

    /// Whether a level or a stamp has this terrain, or generators need it.
    pub fn uses_terrain(&self, code: TerrainCode) -> bool {
        is_ground(code)
            || self.stamps.iter().any(|stamp| stamp.all_terrains().any(|own| own == code))
            || self.levels.iter().any(|level| level.has_terrain(code))
    }
}

impl Level {
    pub fn has_ground(&self) -> bool {
        self.terrain(MAIN_TERRAIN).is_some_and(|terrain| !terrain.cells().is_blank())
    }

    /// Generated terrain counts even where it is painted over.
    pub fn has_terrain(&self, code: TerrainCode) -> bool {
        self.terrains
            .iter()
            .any(|terrain| terrain.generated().contains(code) || terrain.painted().contains(Some(code)))
    }
}

fn is_ground(code: TerrainCode) -> bool {
    code == ROOM || code == HALLWAY
}

fn note_tilesets(used: &mut HashSet<TilesetId>, tiles: impl Iterator<Item = Tile>) {
    // Neighbouring tiles are mostly of one tileset, and hashing each would be slow on a large level.
    let mut last = None;
    for tile in tiles {
        if last != Some(tile.tileset) {
            used.insert(tile.tileset);
            last = Some(tile.tileset);
        }
    }
}
