//! Finds which levels, layers and tilesets of two projects are the same.

use std::collections::HashMap;

use crate::formats::members_of;
use crate::grid::Cell;
use crate::id::TilesetId;
use crate::project::{Layer, Level, Project};
use crate::tileset::{Tile, Tileset};

/// Whether two things are the same by one sign, such as their id.
pub type Sign<T> = fn(&T, &T) -> bool;

pub struct Pairs<'a, T> {
    /// The old and the new, in the order of the new.
    pub kept: Vec<(&'a T, &'a T)>,
    pub removed: Vec<&'a T>,
    pub added: Vec<&'a T>,
    /// Whether those that both have are in another order.
    pub is_reordered: bool,
}

/// Each sign is tried on all that the earlier ones have left over.
pub fn pair<'a, T>(old: &[&'a T], new: &[&'a T], signs: &[Sign<T>]) -> Pairs<'a, T> {
    let mut partners = vec![None; new.len()];
    let mut is_taken = vec![false; old.len()];
    for is_same in signs {
        for (item, partner) in new.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = (0..old.len()).find(|&index| !is_taken[index] && is_same(old[index], item));
            if let Some(index) = *partner {
                is_taken[index] = true;
            }
        }
    }
    Pairs {
        kept: new
            .iter()
            .zip(&partners)
            .filter_map(|(&item, partner)| Some((old[(*partner)?], item)))
            .collect(),
        removed: old.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(&item, _)| item).collect(),
        added: new
            .iter()
            .zip(&partners)
            .filter(|(_, partner)| partner.is_none())
            .map(|(&item, _)| item)
            .collect(),
        is_reordered: !partners.iter().flatten().is_sorted(),
    }
}

/// A lone map's level is named after its file, so two lone levels are the same whatever they are called.
pub fn levels<'a>(old: &'a Project, new: &'a Project) -> Pairs<'a, Level> {
    let [old, new] =
        [old, new].map(|project| project.levels.iter().map(|level| &***level).collect::<Vec<_>>());
    let are_lone = old.len() == 1 && new.len() == 1;
    let signs: [Sign<Level>; 3] = [|old, new| old.id == new.id, |old, new| old.name == new.name, |_, _| true];
    pair(&old, &new, &signs[..if are_lone { 3 } else { 2 }])
}

fn id_in_map(layer: &Layer) -> Option<u64> {
    members_of(&layer.foreign)?.get("id")?.as_u64()
}

pub fn layers<'a>(old: &'a Level, new: &'a Level) -> Pairs<'a, Layer> {
    fn has_same_type(old: &Layer, new: &Layer) -> bool {
        std::mem::discriminant(&old.content) == std::mem::discriminant(&new.content)
    }
    let signs: [Sign<Layer>; 4] = [
        |old, new| has_same_type(old, new) && id_in_map(old).is_some() && id_in_map(old) == id_in_map(new),
        |old, new| has_same_type(old, new) && old.id == new.id,
        |old, new| has_same_type(old, new) && old.name == new.name,
        |old, new| old.has_content() && old.content == new.content,
    ];
    pair(&old.layers.iter().collect::<Vec<_>>(), &new.layers.iter().collect::<Vec<_>>(), &signs)
}

pub fn tilesets<'a>(old: &'a Project, new: &'a Project) -> Pairs<'a, Tileset> {
    let signs: [Sign<Tileset>; 4] = [
        |old, new| old.name == new.name && old.images == new.images,
        |old, new| old.images == new.images,
        |old, new| old.name == new.name,
        |old, new| old.id == new.id,
    ];
    pair(&old.tilesets.iter().collect::<Vec<_>>(), &new.tilesets.iter().collect::<Vec<_>>(), &signs)
}

/// Two projects, with the new one's ids for the old one's tilesets.
pub struct Versions<'a> {
    pub old: &'a Project,
    pub new: &'a Project,
    tileset_ids: HashMap<TilesetId, TilesetId>,
}

impl<'a> Versions<'a> {
    pub fn new(old: &'a Project, new: &'a Project) -> Self {
        let tileset_ids = tilesets(old, new).kept.iter().map(|(old, new)| (old.id, new.id)).collect();
        Self { old, new, tileset_ids }
    }

    pub fn tileset_now(&self, old: TilesetId) -> TilesetId {
        self.tileset_ids.get(&old).copied().unwrap_or(old)
    }

    pub fn tile_now(&self, old: Tile) -> Tile {
        Tile { tileset: self.tileset_now(old.tileset), ..old }
    }

    pub fn has_same_tileset_ids(&self) -> bool {
        self.tileset_ids.iter().all(|(old, new)| old == new)
    }
}

pub struct LevelPair<'a> {
    pub versions: &'a Versions<'a>,
    pub old: &'a Level,
    pub new: &'a Level,
    /// The cell of the old level at which the new one begins.
    pub corner: Cell,
}
