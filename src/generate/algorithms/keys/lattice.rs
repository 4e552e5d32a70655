//! The lattice of square plots that the rooms of a `keys` level lie in.

use crate::generate::draft::Draft;
use crate::generate::geometry::scaled;
use crate::generate::settings::{HALLWAY_WIDTH, SPACING};
use crate::grid::{Cell, Rect, Size};

#[derive(Clone, Copy)]
pub struct Lattice {
    /// The top-left cell of the first plot.
    origin: Cell,
    /// The longest side that a room in a plot can have.
    pub side: i32,
    /// The rock between two plots.
    spacing: i32,
    /// The columns and rows of plots.
    size: Size,
    hallway_width: i32,
}

impl Lattice {
    /// As many plots as fit, in the middle of the level.
    pub fn new(draft: &Draft, side: i32) -> Self {
        let inner = draft.canvas.inner;
        let spacing = draft.setting(&SPACING);
        let pitch = side + spacing;
        // The last column and the last row need no spacing after them.
        let width = inner.size().width + spacing;
        let height = inner.size().height + spacing;
        Self {
            origin: inner.min + Cell::new(width % pitch / 2, height % pitch / 2),
            side,
            spacing,
            size: Size::new(width / pitch, height / pitch),
            hallway_width: draft.setting(&HALLWAY_WIDTH),
        }
    }

    /// Where a plot's room may be.
    pub fn space(self, plot: Cell) -> Rect {
        Rect::at(self.origin + scaled(plot, self.side + self.spacing), Size::square(self.side))
    }

    /// The square in the middle of a plot, at which its hallways aim.
    pub fn hub(self, plot: Cell) -> Rect {
        let inset = (self.side - self.hallway_width) / 2;
        Rect::at(self.space(plot).min + Cell::new(inset, inset), Size::square(self.hallway_width))
    }

    /// The cell whose column is halfway to the plot on the right, and whose row is halfway to the plot below.
    pub fn border_after(self, plot: Cell) -> Cell {
        self.space(plot).max + Cell::new(self.spacing / 2, self.spacing / 2)
    }

    /// The plots with nothing preserved in or near them.
    pub fn usable_plots(self, draft: &Draft) -> Vec<Cell> {
        let is_all_new = draft.preserved.cells.is_empty();
        let is_usable = |&plot: &Cell| is_all_new || draft.is_clear(self.space(plot).grown(self.spacing / 2));
        self.size.rect().cells().filter(is_usable).collect()
    }
}
