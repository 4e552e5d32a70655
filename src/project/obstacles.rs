//! What is in the way but does not fill cells: tiles' collision shapes, and the objects of a solid layer.

use super::entity::Entity;
use crate::grid::{Bounds, Extent, Projection};
use crate::grid::{
    Outline, PixelExtent, PixelPoint, PixelSize, PixelUnit, PixelVector, Point, Shape, rotated,
};
use crate::tileset::{RenderSize, Surface, Tile, Tileset};

/// A polygon or a line on the ground. A plain one is solid.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// A polygon ends where it starts.
    pub edge: Vec<Point>,
    pub surface: Surface,
}

impl Obstacle {
    /// An object of a solid layer.
    pub(super) fn of_entity(entity: &Entity, has_sprite: bool, projection: Projection) -> Self {
        let cell = projection.cell_size.to_f64().to_vector();
        let mut pivot = entity.position;
        if has_sprite {
            pivot.y += entity.size.height;
        }
        let mut edge = Vec::new();
        for point in entity.outline().edge() {
            // Cells need not be square, so the turn is made among pixels.
            let arm = (point - pivot).cast_unit::<PixelUnit>().component_mul(cell);
            let turned = rotated(arm, entity.rotation).component_div(cell).cast_unit();
            edge.push(projection.to_ground(pivot + turned));
        }
        Self { edge, surface: Surface::Plain }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::from_points(&self.edge)
    }
}

/// The edges of a tile's shapes as it shows on a cell, in pixels from the cell's bottom-left corner.
pub(super) fn placed_edges(
    shapes: &[Outline<PixelUnit>],
    tile: Tile,
    tileset: &Tileset,
    cell_size: PixelSize,
) -> Vec<Vec<PixelVector>> {
    let Some(own) = tileset.size_of_tile(tile) else { return Vec::new() };
    let shown: PixelExtent = tile.flips.turn_pixel_size(own).to_f64();
    let scale = match tileset.render_size {
        RenderSize::Tile => PixelVector::splat(1.0),
        RenderSize::Grid => cell_size.to_f64().to_vector().component_div(shown.to_vector()),
    };
    let own: Extent = own.to_f64().cast_unit();
    let place = |point: PixelPoint| {
        let turned: PixelPoint = tile.flips.turn_within(point.cast_unit(), own).cast_unit();
        let from_foot = PixelVector::new(turned.x, turned.y - shown.height);
        (from_foot + tileset.offset.to_f64()).component_mul(scale)
    };
    let is_mere_point = |shape: &&Outline<PixelUnit>| shape.size.is_empty() && shape.shape == Shape::Box;
    let solid_shapes = shapes.iter().filter(|shape| !is_mere_point(shape));
    solid_shapes.map(|shape| shape.edge().into_iter().map(place).collect()).collect()
}
