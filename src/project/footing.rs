//! Where an entity shows on a grid that is not orthogonal.
//!
//! On every grid, the middle of an entity's box is in the cell that it stands on, and its size is in cells. A shape lies
//! flat on an isometric grid, as in Tiled. Anything else stays upright, and only that one point of it is projected.

use super::entity::ONE_CELL;
use crate::grid::{
    CellSize, Extent, Lattice, Outline, PixelPoint, PixelSize, PixelUnit, PixelVector, Point, Projection,
    Shape,
};

#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub projection: Projection,
    /// A tall sprite stands on its lowest cell, and a shape on its middle.
    pub has_sprite: bool,
}

impl Footing {
    pub fn lies_flat(self) -> bool {
        self.projection.lattice == Lattice::Isometric && !self.has_sprite
    }

    pub(super) fn is_displaced(self) -> bool {
        !self.projection.lattice.is_orthogonal() && !self.lies_flat()
    }

    /// From the point that an upright box stands on to its top-left corner.
    fn way_to_corner(self, size: Extent) -> PixelVector {
        let above_lowest_cell = if self.has_sprite { (size.height - 1.0).max(0.0) } else { 0.0 };
        let reach = Extent::new(size.width, size.height + above_lowest_cell) / 2.0;
        -self.projection.cell_size.extent_to_pixels(reach).to_vector()
    }

    /// How far an upright box shows from where it would on an orthogonal grid.
    pub fn displacement(self, position: Point, size: Extent) -> PixelVector {
        if !self.is_displaced() {
            return PixelVector::zero();
        }
        let corner = self.projection.to_pixels(position + size / 2.0) + self.way_to_corner(size);
        corner - self.projection.cell_size.to_pixels(position)
    }

    /// The position of an upright box whose top-left corner shows at `corner`.
    pub fn position_at(self, corner: PixelPoint, size: Extent) -> Point {
        if !self.is_displaced() {
            return self.projection.to_cells(corner);
        }
        self.projection.to_cells(corner - self.way_to_corner(size)) - size.to_vector() / 2.0
    }

    /// The position of a box after a move on the screen.
    pub fn moved(self, position: Point, size: Extent, by: PixelVector) -> Point {
        let projection = self.projection;
        if projection.lattice.stagger().is_none() {
            return position + (projection.to_cells(by.to_point()) - projection.to_cells(PixelPoint::zero()));
        }
        projection.to_cells(projection.to_pixels(position + size / 2.0) + by) - size.to_vector() / 2.0
    }

    /// An outline as it shows. A flat box or ellipse becomes a polygon.
    pub fn shown(self, outline: &Outline) -> Outline<PixelUnit> {
        if !self.lies_flat() {
            let mut shown = outline.mapped(|point| self.projection.cell_size.to_pixels(point));
            shown.position += self.displacement(outline.position, outline.size);
            return shown;
        }
        if !outline.shape.points().is_empty() || outline.size == Extent::zero() {
            return outline.mapped(|point| self.projection.to_pixels(point));
        }
        let corners: Vec<_> =
            outline.edge()[1..].iter().map(|&point| self.projection.to_pixels(point)).collect();
        Outline::through(&corners, &Shape::Polygon(Vec::new()))
    }

    /// The outline that is stored for an upright one.
    pub fn stored(self, shown: &Outline<PixelUnit>) -> Outline {
        let size = self.projection.cell_size.extent_to_cells(shown.size);
        shown.stretched(self.position_at(shown.position, size), size)
    }

    /// The outline that is stored for one that was drawn in the space of [`Projection::for_shapes`].
    pub fn of_drawn(self, drawn: Outline) -> Outline {
        if self.projection.lattice.stagger().is_none() {
            return drawn;
        }
        Outline {
            position: self.position_at(self.projection.cell_size.to_pixels(drawn.position), drawn.size),
            ..drawn
        }
    }

    /// The bottom-left corner of a sprite that keeps its own size on an entity of one cell. One that is narrower than
    /// a diamond or a hexagon stands in the middle of it.
    pub fn foot_of_sprite(self, position: Point, sprite_size: PixelSize) -> PixelPoint {
        let cell_size = self.projection.cell_size;
        let corner = cell_size.to_pixels(position + Extent::new(0.0, ONE_CELL.height));
        let foot = corner + self.displacement(position, ONE_CELL);
        if self.projection.lattice.is_orthogonal() {
            return foot;
        }
        let spare_width = cell_size.width - sprite_size.width;
        let rise = if spare_width > 0 { cell_size.height / 4 } else { 0 };
        foot + PixelVector::new((spare_width / 2).into(), (-rise).into())
    }
}
