//! The sprites that show a game's entities.

use hecs::Entity;

use super::components::{Appearance, Blueprint, Health, Position};
use super::game::Game;
use crate::grid::{Extent, Lattice, Point, Projection};
use crate::id::LayerId;
use crate::tileset::Tile;

/// The player is drawn in front of whatever stands less than this many cells lower.
const PLAYER_DEPTH_BIAS: f64 = 0.3;
/// How long each half of a flicker lasts.
const FLICKER_TICKS: u32 = 4;

/// An entity's sprite at a moment between two ticks.
pub struct Figure {
    pub layer: LayerId,
    pub tile: Tile,
    /// The top-left corner, in cells as an entity has it.
    pub position: Point,
    pub size: Extent,
    pub opacity: f64,
    /// An entity flickers while it cannot be hurt again.
    pub is_faint: bool,
    pub is_player: bool,
}

impl Figure {
    /// What is lower on the screen is nearer. It counts in cells' heights.
    fn depth(&self, projection: Projection) -> f64 {
        let foot = match projection.lattice {
            Lattice::Orthogonal => self.position.y + self.size.height,
            _ => {
                projection.to_pixels(self.position + self.size / 2.0).y
                    / f64::from(projection.cell_size.height)
            }
        };
        if self.is_player { foot + PLAYER_DEPTH_BIAS } else { foot }
    }
}

impl Game {
    /// The figures from far to near, `blend` of the way from the tick before to the last one.
    pub fn figures(&self, blend: f64) -> Vec<Figure> {
        let pawn = self.pawn();
        let projection = self.collision().projection();
        let mut figures = Vec::new();
        let mut visible = self.world.query::<(Entity, &Position, &Appearance, &Blueprint, Option<&Health>)>();
        for (entity, position, appearance, blueprint, health) in &mut visible {
            let size = blueprint.entity.size;
            figures.push(Figure {
                layer: blueprint.layer,
                tile: appearance.tile,
                position: projection.ground_to_cells(position.between(blend)) - size / 2.0,
                size,
                opacity: blueprint.entity.opacity,
                is_faint: health.is_some_and(|health| health.safe_for / FLICKER_TICKS % 2 == 1),
                is_player: Some(entity) == pawn,
            });
        }
        figures.sort_by(|first, second| first.depth(projection).total_cmp(&second.depth(projection)));
        figures
    }
}
