//! Looks into a running game: its entities, their values, and what the debugging overlays draw.

use hecs::Entity;

use super::components::{Blueprint, Chase, Collider, Door, Patrol, Position, Walker};
use super::game::Game;
use super::properties::PROPERTIES;
use super::walls::Shapes;
use crate::grid::{Bounds, Point, Vector};
use crate::id::KindId;

/// An entity as the inspector lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct EntitySummary {
    pub serial: u32,
    /// The name of its kind.
    pub kind: String,
    pub centre: Point,
}

/// Each value comes after the index of its property in [`PROPERTIES`].
pub type Values = Vec<(usize, f64)>;

/// A shape for an overlay to draw, in cells.
pub enum Sketch {
    Collider {
        centre: Point,
        half: Vector,
    },
    Path(Vec<Point>),
    /// A line from a door to its key.
    Link([Point; 2]),
    Sight {
        centre: Point,
        range: f64,
        is_chasing: bool,
    },
}

impl Game {
    /// The player, and then the other entities in the order of their serials.
    pub fn entities(&self) -> Vec<EntitySummary> {
        let pawn = self.pawn();
        let mut query = self.world.query::<(Entity, &Blueprint, &Position)>();
        let mut entities: Vec<_> = query.iter().collect();
        entities.sort_by_key(|&(entity, blueprint, _)| (Some(entity) != pawn, blueprint.serial));
        entities
            .into_iter()
            .map(|(_, blueprint, position)| EntitySummary {
                serial: blueprint.serial,
                kind: blueprint.kind.name.clone(),
                centre: position.now,
            })
            .collect()
    }

    pub fn kind_of(&self, serial: u32) -> Option<KindId> {
        Some(self.world.get::<&Blueprint>(self.entity_with_serial(serial)?).ok()?.kind.id)
    }

    /// The names of an entity's components, and the values of their properties.
    pub fn inspect(&self, serial: u32) -> Option<(Vec<String>, Values)> {
        let entity = self.entity_with_serial(serial)?;
        let mut components = vec!["Position".to_owned()];
        components.extend_from_slice(&self.world.get::<&Blueprint>(entity).ok()?.kind.components);
        let mut values = Values::new();
        for (index, property) in PROPERTIES.iter().enumerate() {
            if let Some(value) = (property.get)(&self.world, entity) {
                values.push((index, value));
            }
        }
        Some((components, values))
    }

    /// The outlines, on the ground, of what is in the way in `area` and does not fill its cell.
    pub fn outlines_in(&self, area: Bounds) -> Vec<[Point; 4]> {
        match self.resources.walls().shapes {
            Shapes::FromAbove(stage) | Shapes::FromSide(stage) => stage.outlines_in(area),
            Shapes::None => Vec::new(),
        }
    }

    /// The overlays' shapes, `blend` of the way from the tick before to the last one.
    pub fn sketches(&self, blend: f64) -> Vec<Sketch> {
        let lattice = self.collision().lattice();
        let mut sketches = Vec::new();
        let mut query = self.world.query::<(
            &Position,
            Option<&Collider>,
            Option<&Patrol>,
            Option<&Chase>,
            Option<&Door>,
            Option<&Walker>,
        )>();
        for (position, collider, patrol, chase, door, walker) in &mut query {
            let centre = position.between(blend);
            let is_chasing = chase.is_some_and(Chase::is_chasing);
            if let Some(collider) = collider {
                let half = match walker {
                    Some(walker) if self.resources.is_platformer() => walker.abilities.half,
                    _ => Vector::splat(collider.half),
                };
                sketches.push(Sketch::Collider { centre, half });
            }
            if let Some(patrol) = patrol {
                let mut points = vec![centre];
                points.extend(patrol.path.iter().rev().map(|&cell| lattice.ground_centre(cell)));
                if is_chasing {
                    points.extend(
                        self.resources
                            .way_to_player
                            .path(lattice.cell_on_ground(position.now))
                            .map(|cell| lattice.ground_centre(cell)),
                    );
                }
                sketches.push(Sketch::Path(points));
            }
            if let Some(chase) = chase {
                sketches.push(Sketch::Sight { centre, range: chase.sight, is_chasing });
            }
            if let Some(key) = door.and_then(|door| door.key)
                && let Ok(key_position) = self.world.get::<&Position>(key)
            {
                sketches.push(Sketch::Link([centre, key_position.now]));
            }
        }
        sketches
    }
}
