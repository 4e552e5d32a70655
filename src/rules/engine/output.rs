//! What the engine makes: for each layer a dense grid of palette indices, plus a sparse list of extras.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use crate::error::{Result, error};
use crate::grid::{Cell, Chunks, Grid, Rect, Size, chunks_over};
use crate::rules::{RuleSet, Value};
use crate::tileset::{Flips, Tile};

/// What stands on a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Empty,
    /// By a rule. A floating one is in the grid only for later rules to read; an extra draws it.
    Placed {
        slot: Arc<str>,
        flips: Flips,
        floating: bool,
    },
    Painted(Tile),
    /// As an import had it. An extra draws it.
    Saved(Tile),
}

impl Mark {
    pub fn tile(&self, rules: &RuleSet) -> Option<Tile> {
        match self {
            Self::Empty => None,
            Self::Placed { slot, flips, .. } => Some(rules.slot_tile(slot)?.flipped(*flips)),
            Self::Painted(tile) | Self::Saved(tile) => Some(*tile),
        }
    }

    pub fn name<'a>(&'a self, rules: &'a RuleSet) -> Option<&'a str> {
        match self {
            Self::Empty => None,
            Self::Placed { slot, .. } => Some(slot),
            Self::Painted(tile) | Self::Saved(tile) => rules.tile_name(*tile),
        }
    }

    pub fn floats(&self) -> bool {
        matches!(self, Self::Placed { floating: true, .. } | Self::Saved(_))
    }

    /// Whether it is one of `values`. A painted tile counts as every slot bound to it.
    pub fn is(&self, values: &[Value], rules: &RuleSet) -> bool {
        values.iter().any(|value| match (value, self) {
            (Value::Nothing, _) => *self == Self::Empty,
            (Value::Any, _) => *self != Self::Empty,
            (Value::Named(name), Self::Placed { slot, .. }) => **slot == **name,
            (Value::Named(name), Self::Painted(tile) | Self::Saved(tile)) => {
                rules.slot_tile(name).map(Tile::unflipped) == Some(tile.unflipped())
            }
            _ => false,
        })
    }
}

/// A stacked, shifted or faded tile, or an entity. Extras sort into drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Extra {
    pub(super) rank: u32,
    pub(super) anchor: Cell,
    pub(super) part: u16,
    pub cell: Cell,
    /// An index into the layer's marks.
    pub mark: u16,
    /// In pixels.
    pub offset: Cell,
    pub alpha: u8,
}

/// One finished layer. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct TiledLayer {
    /// Indices into `marks`.
    pub cells: Grid<u16>,
    /// Only ever grows between two compilations. The first is [`Mark::Empty`].
    pub marks: Arc<Vec<Mark>>,
    pub extras: Chunks<Vec<Extra>>,
    indices: Arc<HashMap<Mark, u16>>,
}

impl TiledLayer {
    pub(super) fn new(size: Size) -> Self {
        Self {
            cells: Grid::new(size),
            marks: Arc::new(vec![Mark::Empty]),
            extras: Chunks::new(size),
            indices: Arc::new(HashMap::from([(Mark::Empty, 0)])),
        }
    }

    /// For a layer that has no cells.
    pub fn blank() -> &'static Self {
        static BLANK: LazyLock<TiledLayer> = LazyLock::new(|| TiledLayer::new(Size::square(1)));
        &BLANK
    }

    pub(super) fn index_of(&self, mark: &Mark) -> Option<u16> {
        self.indices.get(mark).copied()
    }

    pub(super) fn intern(&mut self, mark: Mark) -> Result<u16> {
        if let Some(index) = self.index_of(&mark) {
            return Ok(index);
        }
        let index = u16::try_from(self.marks.len())
            .map_err(|_| error!("a layer has more different tiles than the limit of {}", u16::MAX))?;
        Arc::make_mut(&mut self.marks).push(mark.clone());
        Arc::make_mut(&mut self.indices).insert(mark, index);
        Ok(index)
    }

    /// The topmost mark on a cell.
    pub fn mark_at(&self, cell: Cell) -> &Mark {
        &self.marks[usize::from(self.cells.get(cell))]
    }

    /// The extras on the cells of `area`, in drawing order.
    pub fn extras_in(&self, area: Rect) -> Vec<Extra> {
        let area = area.intersection(self.cells.size().rect());
        let chunks = chunks_over(area).cells().filter_map(|chunk| self.extras.get(chunk));
        let mut extras: Vec<_> =
            chunks.flatten().filter(|extra| area.contains(extra.cell)).copied().collect();
        extras.sort();
        extras
    }
}
