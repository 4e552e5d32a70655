//! Changing a tileset's Wang sets. As in Tiled, all its sets share the allowed flips and each tile's probability.

use super::model::Tileset;
use super::tile::Flips;
use super::wang::{NO_COLOURS, WangColour, WangKind, WangSet, WangTile};
use crate::error::{Result, error};
use crate::grid::Cell;
use crate::hash;
use crate::names::unused;

/// New terrains take these colours in turn.
const COLOURS: [[u8; 3]; 8] = [
    [230, 60, 60],
    [60, 200, 80],
    [60, 110, 240],
    [250, 160, 30],
    [40, 210, 220],
    [220, 70, 210],
    [240, 230, 60],
    [150, 90, 240],
];
/// The keys of new sets and colours have this bit, which no index in a file has.
const NEW_KEY: u32 = 1 << 31;

fn unused_key(name: &str, is_taken: impl Fn(u32) -> bool) -> u32 {
    let mut key = hash::text(name) as u32 | NEW_KEY;
    while is_taken(key) {
        key = key.wrapping_add(1) | NEW_KEY;
    }
    key
}

impl WangSet {
    /// Returns the new colour's number.
    pub fn add_colour(&mut self, name: &str) -> u8 {
        let name = unused(name, |name| self.colours.iter().any(|colour| colour.name == name));
        let key = unused_key(&name, |key| self.colours.iter().any(|colour| colour.key == key));
        let colour = COLOURS[self.colours.len() % COLOURS.len()];
        self.colours.push(WangColour { key, name, colour, probability: 1.0 });
        self.colours.len() as u8
    }

    /// Its marks go with it, and the colours after it move up.
    pub fn remove_colour(&mut self, number: u8) {
        if self.colour(number).is_none() {
            return;
        }
        self.colours.remove(usize::from(number) - 1);
        self.change_marks(|_, colour| if colour == number { 0 } else { colour - u8::from(colour > number) });
    }

    /// Marks on the sides that the new kind lacks are cleared.
    pub fn set_kind(&mut self, kind: WangKind) {
        self.stated_kind = Some(kind);
        self.change_marks(|side, colour| if kind.has_side(side) { colour } else { 0 });
    }

    fn change_marks(&mut self, new_colour: impl Fn(usize, u8) -> u8) {
        self.tiles.retain_mut(|tile| {
            let old = tile.id;
            tile.id = std::array::from_fn(|side| new_colour(side, old[side]));
            tile.id == old || tile.id != NO_COLOURS
        });
    }

    /// Replaces a tile's marks. With none, the tile leaves the set.
    pub fn put_tile(&mut self, tile: WangTile) {
        self.stated_kind = Some(self.kind());
        match self.tiles.iter().position(|own| own.at == tile.at) {
            Some(index) if tile.id == NO_COLOURS => {
                self.tiles.remove(index);
            }
            Some(index) => self.tiles[index].id = tile.id,
            None if tile.id == NO_COLOURS => {}
            None => self.tiles.insert(self.tiles.iter().take_while(|own| own.at < tile.at).count(), tile),
        }
    }
}

impl Tileset {
    pub fn change_wang_sets<T>(&mut self, change: impl FnOnce(&mut Vec<WangSet>) -> T) -> T {
        let mut sets = self.wang_sets.to_vec();
        let result = change(&mut sets);
        self.wang_sets = sets.into();
        result
    }

    pub fn change_wang_set<T>(&mut self, key: u32, change: impl FnOnce(&mut WangSet) -> T) -> Result<T> {
        let result = self.change_wang_sets(|sets| sets.iter_mut().find(|set| set.key == key).map(change));
        result.ok_or_else(|| error!("that Wang set is gone"))
    }

    pub fn wang_set(&self, key: u32) -> Option<&WangSet> {
        self.wang_sets.iter().find(|set| set.key == key)
    }

    /// Adds a set with no colours, and returns its key. It allows no flips until they are set.
    pub fn push_wang_set(&mut self, name: &str, kind: WangKind) -> u32 {
        self.change_wang_sets(|sets| {
            let name = unused(name, |name| sets.iter().any(|set| set.name == name));
            let key = unused_key(&name, |key| sets.iter().any(|set| set.key == key));
            sets.push(WangSet {
                key,
                name,
                stated_kind: Some(kind),
                colours: Vec::new(),
                tiles: Vec::new(),
                allowed_flips: Vec::new(),
                prefers_unflipped: false,
            });
            key
        })
    }

    pub fn set_wang_flips(&mut self, allowed: &[Flips], prefers_unflipped: bool) {
        self.change_wang_sets(|sets| {
            for set in sets {
                set.allowed_flips = allowed.to_vec();
                set.prefers_unflipped = prefers_unflipped;
            }
        });
    }

    /// A tile has one only while a set marks it.
    pub fn wang_probability(&self, at: Cell) -> Option<f64> {
        Some(self.wang_sets.iter().find_map(|set| set.tile(at))?.probability)
    }

    /// The marked tiles whose probability is not 1.
    pub fn weighted_wang_tiles(&self) -> impl Iterator<Item = Cell> {
        let marked = self.wang_sets.iter().flat_map(|set| &set.tiles);
        marked.filter(|tile| tile.probability.total_cmp(&1.0).is_ne()).map(|tile| tile.at)
    }

    pub fn set_wang_probability(&mut self, at: Cell, probability: f64) {
        self.change_wang_sets(|sets| {
            for tile in sets.iter_mut().flat_map(|set| &mut set.tiles).filter(|tile| tile.at == at) {
                tile.probability = probability;
            }
        });
    }
}
