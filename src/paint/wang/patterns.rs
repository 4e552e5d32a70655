//! What the tiles of one Wang set offer: each pattern of colours, and how far apart the colours are.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::id::TilesetId;
use crate::tileset::{Flips, Tile, WangId, WangSet, flipped_wang_id};

pub const NO_COLOURS: WangId = [0; 8];

#[derive(Clone, Copy)]
struct Choice {
    tile: Tile,
    weight: f64,
}

pub struct Patterns {
    /// The indices of the sides that the set marks: its corners, its edges or both.
    pub sides: Vec<usize>,
    ids: HashMap<Tile, WangId>,
    choices: BTreeMap<WangId, Vec<Choice>>,
    /// How many tiles it takes to get from one colour to another, if any do. No colour, 0, counts as one too.
    distances: Vec<Vec<Option<u32>>>,
}

impl Patterns {
    pub fn new(tileset: TilesetId, set: &WangSet) -> Self {
        let is_marked = [set.marks_edges(), set.marks_corners()];
        let sides: Vec<_> = (0..8).filter(|side| is_marked[side % 2]).collect();
        let mut ids = HashMap::new();
        let mut choices = BTreeMap::<WangId, Vec<Choice>>::new();
        for marked in set.tiles.iter().filter(|marked| marked.id != NO_COLOURS) {
            let tile = Tile::new(tileset, marked.at);
            ids.insert(tile, marked.id);
            let colours = marked.id.iter().filter_map(|&number| set.colour(number));
            let weight = marked.probability * colours.map(|colour| colour.probability).product::<f64>();
            for &flips in [Flips::NONE].iter().chain(&set.allowed_flips) {
                let choice = Choice { tile: tile.flipped(flips), weight };
                choices.entry(flipped_wang_id(marked.id, flips)).or_default().push(choice);
            }
        }
        for alike in choices.values_mut() {
            prefer(alike, |choice| choice.weight > 0.0);
            if set.prefers_unflipped {
                prefer(alike, |choice| choice.tile.flips == Flips::NONE);
            }
        }
        let distances = distances(set.colours.len() + 1, choices.keys(), &sides);
        Self { sides, ids, choices, distances }
    }

    /// The colours of a tile as it is flipped, if it is one of the set's.
    pub fn id_of(&self, tile: Tile) -> Option<WangId> {
        Some(flipped_wang_id(*self.ids.get(&tile.unflipped())?, tile.flips))
    }

    pub fn has(&self, id: WangId) -> bool {
        self.choices.contains_key(&id)
    }

    pub fn all(&self) -> impl Iterator<Item = WangId> {
        self.choices.keys().copied()
    }

    pub fn distance(&self, from: u8, to: u8) -> Option<u32> {
        *self.distances.get(usize::from(from))?.get(usize::from(to))?
    }

    /// One of the tiles that have these colours, by their weights. `roll` is from 0 up to 1.
    pub fn pick(&self, id: WangId, roll: f64) -> Option<Tile> {
        let choices = self.choices.get(&id)?;
        let mut left = roll * choices.iter().map(|choice| choice.weight).sum::<f64>();
        for choice in choices {
            left -= choice.weight;
            if left < 0.0 {
                return Some(choice.tile);
            }
        }
        choices.first().map(|choice| choice.tile)
    }
}

/// Keeps only the preferred choices, if there are any.
fn prefer(choices: &mut Vec<Choice>, is_preferred: impl Fn(&Choice) -> bool) {
    if choices.iter().any(&is_preferred) {
        choices.retain(is_preferred);
    }
}

/// Two colours are one step apart if they meet on a tile.
fn distances<'a>(
    count: usize,
    ids: impl Iterator<Item = &'a WangId>,
    sides: &[usize],
) -> Vec<Vec<Option<u32>>> {
    let mut meet = vec![vec![false; count]; count];
    for id in ids {
        for &first in sides {
            for &second in sides {
                meet[usize::from(id[first])][usize::from(id[second])] = true;
            }
        }
    }
    let mut table = Vec::new();
    for start in 0..count {
        let mut row = vec![None; count];
        row[start] = Some(0);
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((colour, steps)) = queue.pop_front() {
            for next in 0..count {
                if meet[colour][next] && row[next].is_none() {
                    row[next] = Some(steps + 1);
                    queue.push_back((next, steps + 1));
                }
            }
        }
        table.push(row);
    }
    table
}
