//! What to draw for a level: shared by the viewport, the PNG compositor and the exports.

mod compose;
mod flatten;

use std::sync::Arc;

pub use compose::compose;
pub use flatten::{Content, Flat, Object, Plane};

use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::Id;
use crate::project::{Document, Entity, Layer, Project};
use crate::rules::{Extra, MAX_PIXEL_OFFSET, Mark, TiledLayer};
use crate::tileset::{MAX_TILE_SIDE, Tile};

/// A tile that is not on a grid. Like a tile that is, it stands on its bottom-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub tile: Tile,
    /// In the layer's pixels.
    pub foot: [f32; 2],
    pub alpha: u8,
}

impl Sprite {
    /// For something one cell large with its top-left at `position`, in cells.
    pub fn in_cell(tile: Tile, position: [f64; 2], cell_size: Size) -> Self {
        let foot =
            [position[0] * f64::from(cell_size.width), (position[1] + 1.0) * f64::from(cell_size.height)];
        Self { tile, foot: foot.map(|at| at as f32), alpha: u8::MAX }
    }
}

/// One layer as it is drawn: a grid, then sprites.
#[derive(Clone, Copy)]
pub struct LayerView<'a> {
    project: &'a Project,
    pub layer: &'a Layer,
    pub tiled: &'a TiledLayer,
    pub cell_size: Size,
}

/// The level's layers, bottom to top, hidden ones included.
pub fn layers(document: &Document) -> impl Iterator<Item = LayerView<'_>> {
    let level = document.level();
    level.layers.iter().filter_map(move |layer| {
        let (tiled, cell_size) =
            (document.tiler().layer(layer.name())?, layer.cell_size.unwrap_or(level.cell_size));
        Some(LayerView { project: document.project(), layer, tiled, cell_size })
    })
}

impl LayerView<'_> {
    pub fn grid(&self) -> &Grid<u16> {
        &self.tiled.cells
    }

    /// The tile that each value of the grid draws.
    pub fn palette(&self) -> Arc<[Option<Tile>]> {
        self.tiled
            .marks
            .iter()
            .map(|mark| mark.tile(&self.project.rules).filter(|_| !mark.floats()))
            .collect()
    }

    /// The same, with the topmost of a cell's sprites in place of none.
    pub fn topmost_palette(&self) -> Arc<[Option<Tile>]> {
        self.tiled.marks.iter().map(|mark| mark.tile(&self.project.rules)).collect()
    }

    /// The sprites that may show within `pixels` of the layer, in drawing order.
    pub fn sprites(&self, pixels: Rect) -> Vec<Sprite> {
        let cells = self.cell_size.cells_under(pixels.grown(2 * MAX_PIXEL_OFFSET + MAX_TILE_SIDE));
        if self.layer.holds_entities() {
            let sprite = |entity: &Entity| {
                Some(Sprite::in_cell(self.sprite_of(entity)?, entity.position, self.cell_size))
            };
            return self.entities(cells).iter().filter_map(sprite).collect();
        }
        let tiles = self.topmost_palette();
        let sprite = |extra: Extra| {
            let foot = self.cell_size.scale(extra.cell + Cell::new(0, 1)) + extra.offset;
            let tile = tiles[usize::from(extra.mark)]?;
            Some(Sprite { tile, foot: [foot.x as f32, foot.y as f32], alpha: extra.alpha })
        };
        self.tiled.extras_in(cells).into_iter().filter_map(sprite).collect()
    }

    pub fn sprite_of(&self, entity: &Entity) -> Option<Tile> {
        self.project.kind(&entity.kind)?.sprite_of(entity)
    }

    /// Stored entities and those that rules place, far to near.
    pub fn entities(&self, cells: Rect) -> Vec<Entity> {
        let stored = self.layer.entities.iter().filter(|entity| cells.contains(entity.cell())).cloned();
        let mut entities: Vec<_> = stored.chain(self.derived_entities(cells)).collect();
        entities.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
        entities
    }

    /// The entities that rules place. They never block.
    pub fn derived_entities(&self, cells: Rect) -> impl Iterator<Item = Entity> {
        let extras = if self.layer.holds_entities() { self.tiled.extras_in(cells) } else { Vec::new() };
        extras.into_iter().filter_map(|extra| {
            let Mark::Placed { slot: kind, .. } = &self.tiled.marks[usize::from(extra.mark)] else {
                return None;
            };
            let mut entity = Entity::new(Id::named(&format!("{kind} at {}", extra.cell)), kind, extra.cell);
            entity.position[0] += f64::from(extra.offset.x) / f64::from(self.cell_size.width);
            entity.position[1] += f64::from(extra.offset.y) / f64::from(self.cell_size.height);
            entity.fields = self.project.kind(kind).map(|kind| kind.fields.clone()).unwrap_or_default();
            Some(entity)
        })
    }
}

/// Large enough to hold anything on any layer.
pub fn everywhere() -> Rect {
    Rect::of(Cell::ZERO).grown(1 << 28)
}
