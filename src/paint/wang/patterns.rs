//! What the tiles of one Wang set offer: each pattern of colours, and how far apart the colours are.

use std::collections::{BTreeMap, HashMap, VecDeque};

use crate::id::TilesetId;
use crate::tileset::{Flips, NO_COLOURS, Tile, WangId, WangSet, flipped_wang_id};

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
            // The brush reads such a tile, and never puts it down.
            if marked.probability <= 0.0 {
                continue;
            }
            let colours = marked.id.iter().filter_map(|&number| set.colour(number));
            let weight = marked.probability * colours.map(|colour| colour.probability).product::<f64>();
            for &flips in [Flips::NONE].iter().chain(&set.allowed_flips) {
                let choice = Choice { tile: tile.flipped(flips), weight };
                choices.entry(flipped_wang_id(marked.id, flips)).or_default().push(choice);
            }
        }
        for alike in choices.values_mut() {
            if set.prefers_unflipped && alike.iter().any(|choice| choice.tile.flips == Flips::NONE) {
                alike.retain(|choice| choice.tile.flips == Flips::NONE);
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

    /// One of the tiles that have these colours, by their weights.
    pub fn pick_tile(&self, id: WangId, roll: u32) -> Option<Tile> {
        Some(pick(self.choices.get(&id)?, |choice| choice.weight, roll)?.tile)
    }

    /// One of the patterns, by the weights of their tiles. This is where a colour's probability tells.
    pub fn pick_pattern(&self, ids: &[WangId], roll: u32) -> Option<WangId> {
        pick(ids, |id| self.choices.get(id).into_iter().flatten().map(|choice| choice.weight).sum(), roll)
    }
}

/// Where all weights are 0, it is the first.
fn pick<T: Copy>(options: &[T], weight_of: impl Fn(&T) -> f64, roll: u32) -> Option<T> {
    let mut left = f64::from(roll) / 2_f64.powi(32) * options.iter().map(&weight_of).sum::<f64>();
    for option in options {
        left -= weight_of(option);
        if left < 0.0 {
            return Some(*option);
        }
    }
    options.first().copied()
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
