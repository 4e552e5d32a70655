//! The order in which a level's tiles are drawn, and how a layer's colours mix with those under it.

use crate::grid::{Cell, Rect};

/// The order in which a layer's cells are drawn, row by row. It decides which of two overlapping tiles is on top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RenderOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

impl RenderOrder {
    /// Whether each row is drawn from right to left.
    pub fn goes_left(self) -> bool {
        matches!(self, Self::LeftDown | Self::LeftUp)
    }

    /// Whether the bottom row is drawn first.
    pub fn goes_up(self) -> bool {
        matches!(self, Self::RightUp | Self::LeftUp)
    }

    /// The cells of an area, from the first that is drawn to the last.
    pub fn cells_of(self, area: Rect) -> impl Iterator<Item = Cell> {
        area.cells().map(move |cell| {
            let x = if self.goes_left() { area.min.x + area.max.x - 1 - cell.x } else { cell.x };
            let y = if self.goes_up() { area.min.y + area.max.y - 1 - cell.y } else { cell.y };
            Cell::new(x, y)
        })
    }

    /// A key that sorts cells from the first that is drawn to the last.
    pub fn rank(self, cell: Cell) -> [i32; 2] {
        [if self.goes_up() { -cell.y } else { cell.y }, if self.goes_left() { -cell.x } else { cell.x }]
    }
}

/// How a layer's colours mix with those under it. The modes are those of SVG's compositing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum BlendMode {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColourDodge,
    ColourBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
}
