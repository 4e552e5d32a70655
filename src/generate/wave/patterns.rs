//! The squares that an example has, and which of them can lie one step from which.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use crate::error::{Result, ensure};
use crate::grid::{Cell, Rect, Size};
use crate::project::{Sample, Swatch};
use crate::tileset::Flips;

const MAX_PATTERNS: usize = 16_384;
/// With more patterns than this, the table of neighbours would not fit a processor's cache.
const MOST_TABLED: usize = 512;
pub const DIRECTIONS: usize = 4;

/// A set of patterns, with a bit for each.
pub type PatternSet = Vec<u64>;

/// What a cell must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Demand {
    #[default]
    Anything,
    Ground,
    Rock,
    Swatch(u16),
}

/// Which patterns can be one step from which, in one direction. Two can if they agree where they overlap.
struct Overlaps {
    /// The number of the part by which each pattern overlaps its neighbour.
    part_of: Vec<u32>,
    /// The neighbours that have each of those parts.
    neighbours: Vec<Vec<u16>>,
}

pub struct Patterns {
    pub side: i32,
    /// The example's swatches, and those that turning its tiles adds.
    pub swatches: IndexSet<Swatch>,
    /// The swatches of each pattern in reading order, and how often the example has it.
    squares: IndexMap<Vec<u16>, u32>,
    /// By the index of the step in `Cell::STEPS`.
    overlaps: Vec<Overlaps>,
    /// For each byte of a set and each value of that byte, what those patterns allow in each direction. It may be empty.
    table: Vec<u64>,
}

pub fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(index, &word)| {
        let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&rest| rest != 0);
        let remainders = std::iter::successors(Some(word).filter(|&bits| bits != 0), without_lowest);
        remainders.map(move |bits| 64 * index + bits.trailing_zeros() as usize)
    })
}

pub fn contains(set: &[u64], pattern: usize) -> bool {
    set[pattern / 64] >> (pattern % 64) & 1 == 1
}

pub fn insert(set: &mut [u64], pattern: usize) {
    set[pattern / 64] |= 1 << (pattern % 64);
}

/// Returns whether that took anything out of `set`.
pub fn intersect(set: &mut [u64], other: &[u64]) -> bool {
    let mut removed = 0;
    for (word, &kept) in set.iter_mut().zip(other) {
        removed |= *word & !kept;
        *word &= kept;
    }
    removed != 0
}

impl Patterns {
    pub fn of(sample: &Sample, side: i32, is_symmetric: bool) -> Result<Self> {
        let square = Size::square(side);
        ensure!(
            square.fits_in(sample.size),
            "setting `pattern`: the example is {} cells, too small for a square of {square}",
            sample.size
        );
        let mut swatches: IndexSet<_> = sample.swatches.iter().cloned().collect();
        let mut squares = IndexMap::<Vec<u16>, u32>::new();
        for flips in (0..if is_symmetric { 8 } else { 1 }).map(Flips::from_bits) {
            let turned: Vec<_> = sample
                .swatches
                .iter()
                .map(|swatch| swatches.insert_full(turned_swatch(swatch, flips)).0 as u16)
                .collect();
            for corner in
                Size::new(sample.size.width - side + 1, sample.size.height - side + 1).rect().cells()
            {
                let sources = square.rect().cells().map(|cell| corner + flips.source_of(cell, square));
                *squares
                    .entry(sources.map(|cell| turned[usize::from(sample.at(cell))]).collect())
                    .or_default() += 1;
                ensure!(
                    squares.len() <= MAX_PATTERNS,
                    "the example has more different squares than the limit of {MAX_PATTERNS}; use a part of it, or lower `pattern`"
                );
            }
        }
        let mut patterns = Self { side, swatches, squares, overlaps: Vec::new(), table: Vec::new() };
        patterns.overlaps = Cell::STEPS.iter().map(|&step| patterns.overlaps_towards(step)).collect();
        if patterns.count() <= MOST_TABLED {
            patterns.table = patterns.tabulated();
        }
        Ok(patterns)
    }

    fn tabulated(&self) -> Vec<u64> {
        let entry_length = DIRECTIONS * self.words();
        let mut table = Vec::new();
        let mut allowed = vec![0; entry_length];
        for first in (0..self.count()).step_by(8) {
            let start = table.len();
            table.resize(start + entry_length, 0);
            // Each further bit doubles the entries: those so far, and each of them with that pattern too.
            for pattern in first..first + 8 {
                self.allowed_beside(&self.set_of(|other| other == pattern), &mut allowed);
                for index in start..table.len() {
                    table.push(table[index] | allowed[(index - start) % entry_length]);
                }
            }
        }
        table
    }

    fn overlaps_towards(&self, step: Cell) -> Overlaps {
        let square = self.square_at(Cell::ZERO);
        let shared = square.intersection(square.moved(step));
        let part = |pattern: usize, area: Rect| {
            area.cells().map(|cell| self.swatch_at(pattern, cell)).collect::<Vec<_>>()
        };
        let mut parts = IndexSet::new();
        let part_of =
            (0..self.count()).map(|pattern| parts.insert_full(part(pattern, shared)).0 as u32).collect();
        let mut neighbours = vec![Vec::new(); parts.len()];
        for pattern in 0..self.count() {
            if let Some(number) = parts.get_index_of(&part(pattern, shared.moved(-step))) {
                neighbours[number].push(pattern as u16);
            }
        }
        Overlaps { part_of, neighbours }
    }

    pub fn count(&self) -> usize {
        self.squares.len()
    }

    /// The length of a [`PatternSet`].
    pub fn words(&self) -> usize {
        self.count().div_ceil(64)
    }

    pub fn square_at(&self, corner: Cell) -> Rect {
        Rect::at(corner, Size::square(self.side))
    }

    pub fn weight(&self, pattern: usize) -> u32 {
        self.squares[pattern]
    }

    pub fn swatches_of(&self, pattern: usize) -> &[u16] {
        self.squares.get_index(pattern).map_or(&[], |(swatches, _)| swatches)
    }

    fn swatch_at(&self, pattern: usize, cell: Cell) -> u16 {
        self.swatches_of(pattern)[(cell.y * self.side + cell.x) as usize]
    }

    pub fn is_ground(&self, swatch: u16) -> bool {
        self.swatches[usize::from(swatch)].ground != 0
    }

    pub fn has_solid_square(&self) -> bool {
        self.squares.keys().any(|swatches| swatches.iter().all(|&swatch| !self.is_ground(swatch)))
    }

    fn set_of(&self, belongs: impl Fn(usize) -> bool) -> PatternSet {
        let mut set = vec![0; self.words()];
        for pattern in (0..self.count()).filter(|&pattern| belongs(pattern)) {
            insert(&mut set, pattern);
        }
        set
    }

    pub fn all(&self) -> PatternSet {
        self.set_of(|_| true)
    }

    /// The patterns that can be one step from this one.
    pub fn neighbours_of(&self, pattern: usize, direction: usize) -> &[u16] {
        let Overlaps { part_of, neighbours } = &self.overlaps[direction];
        &neighbours[part_of[pattern] as usize]
    }

    /// Fills `allowed` with a set for each direction: the patterns that can be one step that way from any in `set`.
    pub fn allowed_beside(&self, set: &[u64], allowed: &mut [u64]) {
        allowed.fill(0);
        if !self.table.is_empty() {
            let bytes = set.iter().flat_map(|word| word.to_le_bytes());
            for (index, byte) in bytes.enumerate().filter(|&(_, byte)| byte != 0) {
                let entry = &self.table[(256 * index + usize::from(byte)) * allowed.len()..][..allowed.len()];
                for (word, more) in allowed.iter_mut().zip(entry) {
                    *word |= more;
                }
            }
            return;
        }
        for (direction, allowed) in allowed.chunks_mut(set.len()).enumerate() {
            for pattern in members(set) {
                let group = self.neighbours_of(pattern, direction);
                // No pattern is in two groups, so one member shows whether the group is in already.
                if group.first().is_some_and(|&first| !contains(allowed, first.into())) {
                    for &neighbour in group {
                        insert(allowed, neighbour.into());
                    }
                }
            }
        }
    }

    /// The patterns from which a level can go on without end in every direction.
    pub fn endless(&self) -> PatternSet {
        let mut set = self.all();
        let mut allowed = set.repeat(DIRECTIONS);
        let mut has_shrunk = true;
        while has_shrunk {
            has_shrunk = false;
            self.allowed_beside(&set, &mut allowed);
            for allowed in allowed.chunks(self.words()) {
                has_shrunk |= intersect(&mut set, allowed);
            }
        }
        set
    }
}

/// The patterns that meet a demand on one of their cells. Each set is worked out when it is first asked for.
#[derive(Default)]
pub struct DemandSets(HashMap<(Cell, Demand), PatternSet>);

impl DemandSets {
    pub fn meeting(&mut self, patterns: &Patterns, cell: Cell, demand: Demand) -> &[u64] {
        let meets = |swatch: u16| match demand {
            Demand::Anything => true,
            Demand::Ground => patterns.is_ground(swatch),
            Demand::Rock => !patterns.is_ground(swatch),
            Demand::Swatch(wanted) => swatch == wanted,
        };
        self.0
            .entry((cell, demand))
            .or_insert_with(|| patterns.set_of(|pattern| meets(patterns.swatch_at(pattern, cell))))
    }
}

fn turned_swatch(swatch: &Swatch, flips: Flips) -> Swatch {
    let tiles = swatch.tiles.iter().map(|(layer, tile)| (layer.clone(), tile.flipped(flips)));
    Swatch { tiles: tiles.collect(), ..swatch.clone() }
}
