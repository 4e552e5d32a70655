//! Finds a rule map's tilesets and kinds in the project that it is run on, and adds those that it lacks.

use std::collections::HashMap;
use std::sync::Arc;

use crate::formats::tiled::tileset_file;
use crate::id::{KindId, TilesetId};
use crate::project::{Entity, EntityKind, EntitySprite, Project};
use crate::tileset::{Tile, Tileset};

/// The project's ids for those of one rule map.
pub struct SharedIds {
    tilesets: HashMap<TilesetId, TilesetId>,
    kinds: HashMap<KindId, KindId>,
}

/// As in Tiled, two tilesets are one if they cut the same images in the same way, whatever they are called.
fn is_similar(first: &Tileset, second: &Tileset) -> bool {
    let has_same_file = tileset_file(first).is_some() && tileset_file(first) == tileset_file(second);
    has_same_file || (first.images == second.images && first.offset == second.offset)
}

impl SharedIds {
    /// `listed` are the tilesets of the map that is worked on, which count before others that are similar.
    pub fn add_to(project: &mut Project, rule_map: &Project, listed: &[TilesetId]) -> Self {
        let mut tilesets = HashMap::new();
        for tileset in rule_map.tilesets.iter() {
            let similar = project.tilesets.iter().filter(|own| is_similar(own, tileset));
            let found = similar
                .min_by_key(|own| (!listed.contains(&own.id), tileset_file(own) != tileset_file(tileset)));
            let known = found.map(|own| own.id);
            let id = known.unwrap_or_else(|| {
                let mut ids = (0..usize::MAX).map(|index| TilesetId::nth(tileset.id.0.into(), index));
                let id = ids.find(|&id| project.tileset(id).is_none()).unwrap_or(tileset.id);
                Arc::make_mut(&mut project.tilesets).push(Tileset { id, ..tileset.clone() });
                id
            });
            tilesets.insert(tileset.id, id);
        }
        let mut kinds = HashMap::new();
        for kind in rule_map.kinds.iter() {
            let known = project.kind_named(&kind.name).map(|own| own.id);
            let id = known.unwrap_or_else(|| {
                let id = if project.kind(kind.id).is_none() {
                    kind.id
                } else {
                    KindId::unused(&kind.name, |id| project.kind(id).is_some())
                };
                Arc::make_mut(&mut project.kinds).push(EntityKind { id, ..kind.clone() });
                id
            });
            kinds.insert(kind.id, id);
        }
        Self { tilesets, kinds }
    }

    pub fn tile(&self, tile: Tile) -> Tile {
        Tile { tileset: self.tilesets.get(&tile.tileset).copied().unwrap_or(tile.tileset), ..tile }
    }

    pub fn entity(&self, entity: Entity) -> Entity {
        Entity {
            kind: self.kinds.get(&entity.kind).copied().unwrap_or(entity.kind),
            sprite: entity.sprite.own().map_or(entity.sprite, |tile| EntitySprite::Own(self.tile(tile))),
            ..entity
        }
    }
}
