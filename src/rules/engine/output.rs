//! What the engine makes: for each layer a dense grid of marks, and a sparse list of extras.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use crate::error::{Result, error};
use crate::grid::{CHUNK, Cell, Chunks, Grid, PixelOffset, Size, chunk_area, chunk_of};
use crate::id::SlotId;
use crate::rules::{RulePlace, RuleSet, Value};
use crate::tileset::{Flips, Tile};

/// The index of [`Mark::Empty`] in every layer's marks.
pub const EMPTY: u16 = 0;

/// What stands on a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Empty,
    /// A rule placed it. A floating mark is in the grid only for later rules to read; an extra draws it.
    Placed {
        slot: SlotId,
        flips: Flips,
        floating: bool,
    },
    Painted(Tile),
    /// An imported file had it there. An extra draws it.
    Imported(Tile),
}

impl Mark {
    pub fn tile(&self, rules: &RuleSet) -> Option<Tile> {
        match *self {
            Self::Empty => None,
            Self::Placed { slot, flips, .. } => Some(rules.slots.tile_of(slot)?.flipped(flips)),
            Self::Painted(tile) | Self::Imported(tile) => Some(tile),
        }
    }

    pub fn name<'a>(&self, rules: &'a RuleSet) -> Option<&'a str> {
        match *self {
            Self::Empty => None,
            Self::Placed { slot, .. } => Some(rules.slots.name_of(slot)),
            Self::Painted(tile) | Self::Imported(tile) => rules.tile_name(tile),
        }
    }

    /// Whether an extra draws it, in place of the grid.
    pub fn floats(&self) -> bool {
        matches!(self, Self::Placed { floating: true, .. } | Self::Imported(_))
    }

    /// Whether it is one of `values`.
    pub fn is(&self, values: &[Value], rules: &RuleSet) -> bool {
        values.iter().any(|value| match *value {
            Value::Nothing => *self == Self::Empty,
            Value::Any => *self != Self::Empty,
            Value::Slot(slot) => self.is_slot(slot, rules),
            Value::Walkable | Value::Group(_) | Value::Terrain(_) => false,
        })
    }

    /// A painted or imported tile counts as every slot that is bound to it.
    fn is_slot(&self, wanted: SlotId, rules: &RuleSet) -> bool {
        match *self {
            Self::Empty => false,
            Self::Placed { slot, .. } => slot == wanted,
            Self::Painted(tile) | Self::Imported(tile) => {
                rules.slots.tile_of(wanted).map(Tile::unflipped) == Some(tile.unflipped())
            }
        }
    }
}

/// A rule's place in the drawing order: later lists, and within a list earlier rules, are drawn on top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(u32);

impl Rank {
    /// Under every rule.
    pub const NO_RULE: Self = Self(0);

    #[inline]
    pub fn of(RulePlace { list, rule }: RulePlace) -> Self {
        Self((list as u32) << 16 | u32::from(u16::MAX - rule as u16))
    }

    pub fn rule(self) -> Option<RulePlace> {
        if self == Self::NO_RULE {
            return None;
        }
        Some(RulePlace { list: (self.0 >> 16) as usize, rule: usize::from(u16::MAX - self.0 as u16) })
    }
}

/// A stacked, shifted or faded tile, or an entity. Extras sort into drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extra {
    pub(super) rank: Rank,
    pub(super) anchor: Cell,
    /// The order among all that one rule places from one anchor.
    pub(super) part: u16,
    pub cell: Cell,
    /// An index into the layer's marks.
    pub mark: u16,
    pub offset: PixelOffset,
    pub alpha: u8,
}

impl Extra {
    /// The fields in their order, which cannot be derived since a [`PixelOffset`] has no order.
    #[inline]
    fn sort_key(&self) -> impl Ord + use<> {
        (self.rank, self.anchor, self.part, self.cell, self.mark, self.offset.y, self.offset.x, self.alpha)
    }
}

/// Sorts the extras of one chunk into drawing order.
pub(super) fn sort_in_chunk(extras: &mut [Extra]) {
    if extras.is_sorted() {
        return;
    }
    // They mostly come by rule and then by part, so putting each rule's in the order of their anchors leaves
    // the full comparison nothing to do. Counting is several times as quick as comparing.
    let origin = chunk_area(chunk_of(extras[0].cell)).grown(CHUNK).min;
    let mut by_column = extras.to_vec();
    for of_rule in extras.chunk_by_mut(|first, second| first.rank == second.rank) {
        let by_column = &mut by_column[..of_rule.len()];
        counting_sort(of_rule, by_column, |extra| (extra.anchor.x - origin.x) as u8);
        counting_sort(by_column, of_rule, |extra| (extra.anchor.y - origin.y) as u8);
    }
    extras.sort();
}

/// Extras with the same key keep their order.
fn counting_sort(extras: &[Extra], sorted: &mut [Extra], key: impl Fn(&Extra) -> u8) {
    let mut starts = [0_u32; 1 << u8::BITS];
    for extra in extras {
        starts[usize::from(key(extra))] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    for extra in extras {
        let next = &mut starts[usize::from(key(extra))];
        sorted[*next as usize] = *extra;
        *next += 1;
    }
}

impl Ord for Extra {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key().cmp(&other.sort_key())
    }
}

impl PartialOrd for Extra {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// One finished layer. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct TiledLayer {
    /// Indices into `marks`.
    pub cells: Grid<u16>,
    /// The first is [`Mark::Empty`]. Between two compilations, marks are only ever added.
    pub marks: Arc<Vec<Mark>>,
    /// The extras on the cells of each chunk, in drawing order.
    pub extras: Chunks<Vec<Extra>>,
    mark_indices: Arc<FxHashMap<Mark, u16>>,
}

impl TiledLayer {
    pub(super) fn new(size: Size) -> Self {
        Self {
            cells: Grid::new(size),
            marks: Arc::new(vec![Mark::Empty]),
            extras: Chunks::new(size),
            mark_indices: Arc::new(FxHashMap::from_iter([(Mark::Empty, EMPTY)])),
        }
    }

    /// The stand-in for a layer that has no cells.
    pub fn blank() -> &'static Self {
        static BLANK: LazyLock<TiledLayer> = LazyLock::new(|| TiledLayer::new(Size::square(1)));
        &BLANK
    }

    pub(super) fn index_of(&self, mark: &Mark) -> Option<u16> {
        self.mark_indices.get(mark).copied()
    }

    /// The index of a mark, which is added if it is new.
    pub(super) fn intern(&mut self, mark: Mark) -> Result<u16> {
        if let Some(index) = self.index_of(&mark) {
            return Ok(index);
        }
        let index = u16::try_from(self.marks.len())
            .map_err(|_| error!("a layer has more different tiles than the limit of {}", u16::MAX))?;
        Arc::make_mut(&mut self.marks).push(mark.clone());
        Arc::make_mut(&mut self.mark_indices).insert(mark, index);
        Ok(index)
    }

    /// The topmost mark on a cell.
    pub fn mark_at(&self, cell: Cell) -> &Mark {
        &self.marks[usize::from(self.cells.get(cell))]
    }
}
