//! Gives tilesets and kinds other ids throughout a project.
//!
//! A reader makes up those ids anew each time, while a companion and Warren's built-in things need the ones that
//! they had. So ids are changed after reading, and changed back before saving.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::file::TilesetKey;
use super::host::are_alike;
use crate::field::{self, Field, FieldDefs, Fields};
use crate::formats::shared::reference;
use crate::grid::Chunk;
use crate::id::{KindId, TilesetId};
use crate::project::{
    Entity, EntityKind, EntitySprite, LayerContent, LazyLevel, Level, Project, Stamp, TileLayer, TileStrata,
};
use crate::rules::{Placement, RuleSet, Slot};
use crate::tileset::{ImageSource, Paint, Tile, Tileset};

#[derive(Clone, Debug, Default)]
pub struct Renaming {
    tilesets: HashMap<TilesetId, TilesetId>,
    kinds: HashMap<KindId, KindId>,
}

impl Renaming {
    /// `wanted` has the new id for some of `tilesets`. Any other that has one of `reserved` gets out of the way.
    pub fn of_tilesets(
        tilesets: &[Tileset],
        mut wanted: HashMap<TilesetId, TilesetId>,
        reserved: &[TilesetId],
    ) -> Self {
        for tileset in tilesets.iter().filter(|tileset| reserved.contains(&tileset.id)) {
            wanted.entry(tileset.id).or_insert(TilesetId::nth(tileset.id.0.into(), 1));
        }
        wanted.retain(|old, new| old != new);
        Self { tilesets: wanted, kinds: HashMap::new() }
    }

    pub fn add_kind(&mut self, old: KindId, new: KindId) {
        if old != new {
            self.kinds.insert(old, new);
        }
    }

    pub fn inverse(&self) -> Self {
        Self {
            tilesets: self.tilesets.iter().map(|(&old, &new)| (new, old)).collect(),
            kinds: self.kinds.iter().map(|(&old, &new)| (new, old)).collect(),
        }
    }

    /// Room templates and plain stamps are left as they are, since no other format holds them.
    pub fn project(&self, project: &Project) -> Project {
        let mut renamed = self.definitions(project);
        for level in &mut renamed.levels {
            *level = self.level(level);
        }
        renamed
    }

    /// The project with all but its levels renamed.
    pub fn definitions(&self, project: &Project) -> Project {
        if self.is_empty() {
            return project.clone();
        }
        let tilesets = project.tilesets.iter().map(|old| Tileset { id: self.tileset(old.id), ..old.clone() });
        Project {
            tilesets: Arc::new(tilesets.collect()),
            kinds: Arc::new(project.kinds.iter().map(|kind| self.kind(kind)).collect()),
            level_fields: Arc::new(self.field_defs(&project.level_fields)),
            rules: Arc::new(self.rules(&project.rules)),
            stamps: project.stamps.iter().map(|stamp| self.stamp(stamp)).collect(),
            ..project.clone()
        }
    }

    pub fn level(&self, level: &Arc<LazyLevel>) -> Arc<LazyLevel> {
        if self.is_empty() {
            return level.clone();
        }
        let mut renamed = Level::clone(level);
        self.rename_in_fields(&mut renamed.fields);
        for layer in &mut renamed.layers {
            match &mut layer.content {
                LayerContent::Tiles(tiles) => self.rename_tiles(tiles),
                LayerContent::Entities(content) => {
                    content
                        .entities
                        .rewrite(|entity| self.affects(entity), |entity| Some(self.entity(entity)));
                }
                LayerContent::Image(image) => image.picture = image.picture.map(|id| self.tileset(id)),
                LayerContent::Group => {}
            }
        }
        renamed.shared()
    }

    fn is_empty(&self) -> bool {
        self.tilesets.is_empty() && self.kinds.is_empty()
    }

    pub fn tileset(&self, id: TilesetId) -> TilesetId {
        self.tilesets.get(&id).copied().unwrap_or(id)
    }

    fn kind_id(&self, id: KindId) -> KindId {
        self.kinds.get(&id).copied().unwrap_or(id)
    }

    fn tile(&self, tile: Tile) -> Tile {
        Tile { tileset: self.tileset(tile.tileset), ..tile }
    }

    fn kind(&self, kind: &EntityKind) -> EntityKind {
        let mut renamed =
            EntityKind { id: self.kind_id(kind.id), fields: self.field_defs(&kind.fields), ..kind.clone() };
        let chosen = renamed.sprite_by.iter_mut().flat_map(|choice| choice.sprites.values_mut());
        for tile in renamed.sprite.iter_mut().chain(chosen).chain(renamed.animations.values_mut().flatten()) {
            *tile = self.tile(*tile);
        }
        renamed
    }

    fn field_defs(&self, defs: &FieldDefs) -> FieldDefs {
        let mut renamed = defs.clone();
        for value in renamed.defaults_mut().flat_map(Field::items_mut) {
            self.rename_in_value(value);
        }
        renamed
    }

    fn rename_in_fields(&self, fields: &mut Fields) {
        for value in field::values_mut(fields) {
            self.rename_in_value(value);
        }
    }

    fn rename_in_value(&self, value: &mut Field) {
        if let Field::Tile(Some(block)) = value {
            block.tileset = self.tileset(block.tileset);
        }
    }

    fn rules(&self, rules: &RuleSet) -> RuleSet {
        let mut renamed = rules.clone();
        for slot in rules.slots.iter() {
            if let Some(tile) = slot.tile() {
                renamed.slots.put(Slot { binding: Some(self.tile(tile)).into(), ..slot.clone() });
            }
        }
        renamed
    }

    fn stamp(&self, stamp: &Arc<Stamp>) -> Arc<Stamp> {
        if !stamp.is_template {
            return stamp.clone();
        }
        let entities = stamp.entities.iter().map(|entity| self.entity(entity.clone())).collect();
        Arc::new(Stamp { entities, ..Stamp::clone(stamp) })
    }

    fn affects(&self, entity: &Entity) -> bool {
        self.kinds.contains_key(&entity.kind)
            || entity.sprite.own().is_some_and(|tile| self.tile(tile) != tile)
            || field::values(&entity.fields).any(|value| matches!(value, Field::Tile(Some(_))))
    }

    fn entity(&self, mut entity: Entity) -> Entity {
        entity.kind = self.kind_id(entity.kind);
        self.rename_in_fields(&mut entity.fields);
        if let EntitySprite::Own(tile) = &mut entity.sprite {
            *tile = self.tile(*tile);
        }
        entity
    }

    fn rename_tiles(&self, tiles: &mut TileLayer) {
        let mut grids = [tiles.strata.generated().clone(), tiles.strata.painted().clone()];
        for grid in &mut grids {
            for (chunk, paints) in grid.clone().chunks().iter() {
                let renamed = self.paints(paints);
                if renamed.values_in_use() != paints.values_in_use() {
                    grid.put_chunk(chunk, Some(Arc::new(renamed)));
                }
            }
        }
        let [generated, painted] = grids;
        tiles.strata = TileStrata::new(generated, painted);
        let renamed = |placement: &Placement| Placement { tile: self.tile(placement.tile), ..*placement };
        let stacks =
            tiles.imported.iter().map(|(anchor, stack)| (anchor, stack.iter().map(renamed).collect()));
        tiles.imported = stacks.collect();
    }

    fn paints(&self, paints: &Chunk<Paint>) -> Chunk<Paint> {
        // Neighbouring tiles are mostly of one tileset, and looking each up would be slow on a large level.
        let mut last = None;
        paints.map(|paint| {
            let Some(tile) = paint.tile() else { return paint };
            let (old, new) = match last {
                Some((old, new)) if old == tile.tileset => (old, new),
                _ => (tile.tileset, self.tileset(tile.tileset)),
            };
            last = Some((old, new));
            Tile { tileset: new, ..tile }.into()
        })
    }
}

impl TilesetKey {
    pub fn of(tileset: &Tileset, folder: &Path) -> Self {
        let image = match tileset.sources().first() {
            Some(ImageSource::File(path)) => reference(path, folder).ok(),
            _ => None,
        };
        Self { name: tileset.name.clone(), image }
    }
}

/// For each key, the tileset that it finds. None is found twice, and those that fit best are taken first.
pub fn find_tilesets(
    keys: &[Option<TilesetKey>],
    tilesets: &[Tileset],
    folder: &Path,
) -> Vec<Option<TilesetId>> {
    let mut unclaimed: Vec<_> =
        tilesets.iter().map(|tileset| (tileset.id, TilesetKey::of(tileset, folder))).collect();
    let fits: [fn(&TilesetKey, &TilesetKey) -> bool; 4] = [
        |first, second| first == second,
        |first, second| first.image == second.image && are_alike(&first.name, &second.name),
        |first, second| first.image.is_some() && first.image == second.image,
        |first, second| are_alike(&first.name, &second.name),
    ];
    let mut found = vec![None; keys.len()];
    for is_fit in fits {
        for (key, id) in keys.iter().zip(&mut found) {
            if let (Some(key), None) = (key, &id)
                && let Some(index) = unclaimed.iter().position(|(_, other)| is_fit(key, other))
            {
                *id = Some(unclaimed.remove(index).0);
            }
        }
    }
    found
}
