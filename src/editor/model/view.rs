//! What the map shows besides the level, and where the user is looking.

use std::collections::BTreeSet;

use crate::grid::{Cell, Rect};

/// A result of the analysis that can be drawn over the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    Graph,
    Path,
    Distance,
    Zones,
    Reach,
}

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct ViewOptions {
    /// Whether all levels show side by side, in place of the map.
    pub world: bool,
    pub minimap: bool,
    /// Whether the levels that touch the shown one are drawn round it.
    pub neighbours: bool,
    pub animation: bool,
    pub hand_work: bool,
    pub grid: bool,
    /// Whether the layers that are not selected are dimmed.
    pub dims_others: bool,
    pub terrain: bool,
    pub overlays: BTreeSet<Overlay>,
    /// The cell of the problem that was clicked, or where the bot got stuck.
    pub spotlight: Option<Cell>,
    /// The cell that the Why panel stays on.
    pub pinned_cell: Option<Cell>,
}

/// Where the pointer and the camera were in the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapCursor {
    pub hovered: Option<Cell>,
    /// The level's cells that are in view.
    pub visible: Rect,
    /// Screen points for each of the level's pixels.
    pub zoom: f32,
}

impl Default for MapCursor {
    fn default() -> Self {
        Self { hovered: None, visible: Rect::default(), zoom: 1.0 }
    }
}
