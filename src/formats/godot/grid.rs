//! A level's grid as Godot has it. Each cell keeps its column and row.

use super::syntax::{Section, vector2i};
use crate::grid::{Cell, Lattice, Parity, PixelSize, PixelVector, Projection, StaggerAxis};

/// The numbers of Godot's `TileSet.TileShape`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TileShape {
    Square = 0,
    Isometric = 1,
    HalfOffsetSquare = 2,
    Hexagon = 3,
}

/// The numbers of Godot's `TileSet.TileLayout`.
#[derive(Clone, Copy)]
enum TileLayout {
    Stacked = 0,
    StackedOffset = 1,
    DiamondDown = 5,
}

#[derive(Clone, Copy)]
pub struct GodotGrid(pub Projection);

impl GodotGrid {
    /// Godot's rows of hexagons are three quarters of a tile apart, and a tile is whole pixels. Where that cannot
    /// give the level's distance, half-offset squares can, and they have the same six neighbours.
    pub fn needs_half_offset_squares(self) -> bool {
        let pitch = self.0.pitch();
        match self.0.lattice.hexagon_axis() {
            Some(StaggerAxis::X) => pitch.x % 3.0 != 0.0,
            Some(StaggerAxis::Y) => pitch.y % 3.0 != 0.0,
            None => false,
        }
    }

    fn shape(self) -> TileShape {
        match self.0.lattice {
            Lattice::Orthogonal => TileShape::Square,
            Lattice::Isometric | Lattice::Staggered(_) => TileShape::Isometric,
            Lattice::Hexagonal { .. } if self.needs_half_offset_squares() => TileShape::HalfOffsetSquare,
            Lattice::Hexagonal { .. } => TileShape::Hexagon,
        }
    }

    fn tile_size(self) -> PixelSize {
        let pitch = self.0.pitch();
        let of_rows = if self.shape() == TileShape::Hexagon { pitch * 4.0 / 3.0 } else { pitch };
        let size = match self.0.lattice.hexagon_axis() {
            Some(StaggerAxis::X) => PixelVector::new(of_rows.x, 2.0 * pitch.y),
            Some(StaggerAxis::Y) => PixelVector::new(2.0 * pitch.x, of_rows.y),
            None => self.0.cell_box(),
        };
        size.to_size().round().cast()
    }

    /// The box round a cell, which tiles stand on.
    pub fn cell_box(self) -> PixelSize {
        self.0.cell_box().to_size().cast()
    }

    /// How far a tile layer must be moved for its cells to lie where the level's do.
    pub fn shift(self) -> PixelVector {
        let unshifted = Projection { lattice: self.0.lattice.starting_shifted(false), ..self.0 };
        unshifted.centre_of(Cell::ZERO).to_vector() - self.tile_size().to_f64().to_vector() / 2.0
    }

    /// Declares the grid in the tile set's main section.
    pub fn declare(self, resource: &mut Section) {
        if !self.0.lattice.is_orthogonal() {
            let stagger = self.0.lattice.stagger();
            let layout = match stagger.map(|stagger| stagger.index) {
                None => TileLayout::DiamondDown,
                Some(Parity::Odd) => TileLayout::Stacked,
                Some(Parity::Even) => TileLayout::StackedOffset,
            };
            resource.set("tile_shape", self.shape() as u8);
            resource.set("tile_layout", layout as u8);
            // 0 shifts rows sideways, and 1 shifts columns down.
            resource.set(
                "tile_offset_axis",
                u8::from(stagger.is_some_and(|stagger| stagger.axis == StaggerAxis::X)),
            );
        }
        resource.set("tile_size", vector2i(self.tile_size()));
    }
}
