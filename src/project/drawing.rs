//! The order in which a level's tiles are drawn, and how a layer's colours mix with those under it.

use crate::grid::{Cell, Lattice, PixelRect, Projection, Rect};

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

    /// The cells of `area` whose tiles may stand on a pixel of `feet`, from the first that is drawn to the last.
    /// As in Tiled, only an orthogonal grid has a choice of orders.
    pub fn cells_standing_in(
        self,
        feet: PixelRect,
        area: Rect,
        projection: Projection,
    ) -> Box<dyn Iterator<Item = Cell>> {
        if projection.lattice.is_orthogonal() {
            return Box::new(self.cells_of(projection.cells_under(feet).grown(1).intersection(area)));
        }
        Box::new(projection.cells_in_view(feet.inflate(1, 1).to_f64(), area))
    }

    /// A key that sorts cells from the first that is drawn to the last.
    pub fn rank(self, cell: Cell, lattice: Lattice) -> [i32; 2] {
        if !lattice.is_orthogonal() {
            let place = lattice.place_of(cell);
            return [place.y, place.x];
        }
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
