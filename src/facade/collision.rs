//! What is in the way: cells, and the shapes of tiles.

use super::geometry::Shape;
use super::map::Map;
use super::sprite::Sprite;
use super::surface::Surface;
use crate::grid::{Cell, PixelPoint, Rect};
use crate::project;

/// What each cell of a level is to a player, as Play has it. It is a snapshot: ask again after a change of terrain.
#[derive(Clone, Debug)]
pub struct Collision {
    cells: project::Collision,
    area: Rect,
}

impl Collision {
    /// Whether a cell blocks the way, as [`Map::solid_cells`] says. Every cell outside the level does.
    pub fn is_solid(&self, x: i32, y: i32) -> bool {
        self.cell(x, y).is_none_or(|cell| self.cells.is_solid(cell))
    }

    /// Whether a cell is solid by its terrain or tiles. Doors and other entities do not count, so the game can move them.
    pub fn is_wall(&self, x: i32, y: i32) -> bool {
        self.cell(x, y).is_none_or(|cell| !self.cells.is_ground(cell))
    }

    /// Whether a cell is a ladder, a slope or the like.
    pub fn surface(&self, x: i32, y: i32) -> Surface {
        self.cell(x, y).map_or(Surface::Plain, |cell| Surface::of(self.cells.surface(cell)))
    }

    fn cell(&self, x: i32, y: i32) -> Option<Cell> {
        Some(Cell::new(x, y)).filter(|&cell| self.area.contains(cell))
    }
}

impl Map {
    /// What each cell is to a player.
    pub fn collision(&self) -> Collision {
        Collision { cells: project::Collision::of_tiled(&self.tiled), area: self.tiled.level().size.rect() }
    }

    /// Whether each cell blocks the way, row by row.
    pub fn solid_cells(&self) -> Vec<bool> {
        let collision = project::Collision::of_tiled(&self.tiled);
        self.tiled.level().size.rect().cells().map(|cell| collision.is_solid(cell)).collect()
    }

    /// The collision shapes of a sprite's tile in the level's pixels: flipped, stretched and rotated as it is.
    pub fn shapes_of(&self, sprite: &Sprite) -> Vec<Shape> {
        let tile = self.art().tile_of(sprite.picture.tile);
        let Some(info) = tile.and_then(|tile| self.tiled.project().tile_info(tile)) else {
            return Vec::new();
        };
        let source = sprite.picture.source;
        let place = |point: PixelPoint| {
            sprite.place_of([point.x / f64::from(source.width), point.y / f64::from(source.height)])
        };
        info.shapes.iter().map(|outline| Shape::placed(outline, sprite.rotation == 0.0, place)).collect()
    }
}
