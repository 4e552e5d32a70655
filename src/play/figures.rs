//! The sprites that show a game's entities.

use hecs::Entity;

use super::components::{Appearance, Blueprint, Health, Position, Script, Walker};
use super::game::Game;
use super::systems::FRAME_TICKS;
use crate::grid::{Extent, Lattice, Point, Projection};
use crate::id::LayerId;
use crate::motion::{Stance, drop_onto_slope};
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
        type Extras<'a> = (Option<&'a Health>, Option<&'a Walker>, Option<&'a Script>);
        let pawn = self.pawn();
        let projection = self.collision().projection();
        let mut figures = Vec::new();
        let mut visible = self.world.query::<(Entity, &Position, &Appearance, &Blueprint, Extras)>();
        for (entity, position, appearance, blueprint, (health, walker, script)) in &mut visible {
            if script.is_some_and(|script| script.is_hidden) {
                continue;
            }
            let size = blueprint.entity.size;
            let mut centre = position.between(blend);
            if let (Some(walker), Some(stage)) = (walker, self.resources.side_stage()) {
                let half = walker.abilities.half;
                centre.y += half.y - size.height / 2.0;
                if walker.body.stance == Stance::Standing {
                    centre.y += drop_onto_slope(stage, position.now, half);
                }
            }
            figures.push(Figure {
                layer: blueprint.layer,
                tile: script.and_then(|script| scripted_frame(script, blueprint)).unwrap_or(appearance.tile),
                position: projection.ground_to_cells(centre) - size / 2.0,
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

fn scripted_frame(script: &Script, blueprint: &Blueprint) -> Option<Tile> {
    let frames = blueprint.kind.animations.get(script.animation.as_ref()?)?;
    frames.get(((script.animation_age / FRAME_TICKS) as usize).checked_rem(frames.len())?).copied()
}
