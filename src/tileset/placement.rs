//! A tileset's settings for the size and place at which its tiles are drawn.

use crate::grid::{Lattice, PixelExtent, PixelSize, PixelVector};

/// The box that a tile on a grid is drawn in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RenderSize {
    /// The box has the tile's own size.
    #[default]
    Tile,
    /// The box is the cell.
    Grid,
}

/// How a tile fills a box of another size than its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FillMode {
    #[default]
    Stretch,
    /// The tile is as large as fits without distortion, in the middle of the box.
    KeepAspect,
}

/// The point of an entity's box that Tiled calls its position, when the entity shows one of the tileset's tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Alignment {
    /// The bottom on an isometric grid, and the bottom left on any other.
    #[default]
    Unspecified,
    TopLeft,
    Top,
    TopRight,
    Left,
    Centre,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Alignment {
    /// The point as seen from the bottom-left corner of a box of this size.
    pub fn offset_from_foot(self, size: PixelExtent, lattice: Lattice) -> PixelVector {
        let [across, down] = self.fractions(lattice);
        PixelVector::new(across * size.width, (down - 1.0) * size.height)
    }

    /// The point as fractions of the box's width and height, from its top-left corner.
    fn fractions(self, lattice: Lattice) -> [f64; 2] {
        match self {
            Self::TopLeft => [0.0, 0.0],
            Self::Top => [0.5, 0.0],
            Self::TopRight => [1.0, 0.0],
            Self::Left => [0.0, 0.5],
            Self::Centre => [0.5, 0.5],
            Self::Right => [1.0, 0.5],
            Self::Unspecified if lattice == Lattice::Isometric => [0.5, 1.0],
            Self::Unspecified | Self::BottomLeft => [0.0, 1.0],
            Self::Bottom => [0.5, 1.0],
            Self::BottomRight => [1.0, 1.0],
        }
    }
}

impl RenderSize {
    /// The box of an unflipped tile of the size `own` on a cell.
    pub fn box_for(self, own: PixelSize, cell_size: PixelSize) -> PixelSize {
        match self {
            Self::Tile => own,
            Self::Grid => cell_size,
        }
    }
}

impl FillMode {
    /// How much a tile of the size `own` is enlarged across and down in a box of the size `room`.
    pub fn scale(self, own: PixelExtent, room: PixelExtent) -> PixelVector {
        let stretched = room.to_vector().component_div(own.to_vector());
        match self {
            Self::Stretch => stretched,
            Self::KeepAspect => PixelVector::splat(stretched.x.min(stretched.y)),
        }
    }
}
