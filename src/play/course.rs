//! A running side view as the search sees it.

use super::components::{Blueprint, Door, Exit, Key, Platform, Position, Script, Velocity, Walker};
use super::game::Game;
use super::systems::body_of;
use crate::motion::{self, Body, Course, Lift, Route, Stage};

impl Game {
    /// The player's body, in a side view in which they are alive and can walk.
    pub(super) fn body(&self) -> Option<Body> {
        let mut parts = self.world.query_one::<(&Walker, &Position, &Velocity)>(self.pawn()?);
        let (walker, position, velocity) = parts.get().ok()?;
        self.resources.is_platformer().then(|| body_of(walker, position, velocity))
    }

    pub fn is_at_ladder(&self) -> bool {
        let (Some(body), Some(stage)) = (self.body(), self.resources.side_stage()) else { return false };
        body.is_at_ladder(stage, self.resources.player_half, false)
    }

    /// The level from now on, without its monsters and scripts. There is none unless the player has a [`Self::body`].
    pub fn course(&self) -> Option<Course> {
        let start = self.body()?;
        let abilities = self.world.get::<&Walker>(self.pawn()?).ok()?.abilities;
        let lacks_key = |blueprint: &&Blueprint| !self.carried().keys.contains(blueprint.entity.lock());
        let mut doors = self.world.query::<&Blueprint>().with::<&Door>();
        let doors: Vec<_> = doors.iter().filter(|door| door.blocks).collect();
        let mut collision = self.collision().clone();
        for door in &doors {
            collision.release(&door.entity);
        }

        let mut course =
            Course::new(Stage::from_side(&collision, self.resources.ladders.clone()), abilities, start);
        for key in self.world.query::<&Blueprint>().with::<&Key>().iter().filter(lacks_key) {
            course.add_key(key.entity.clone());
        }
        for door in doors.into_iter().filter(lacks_key) {
            course.add_door(door.entity.clone());
        }
        for (blueprint, exit) in &mut self.world.query::<(&Blueprint, &Exit)>() {
            course.exits.push(motion::Exit { entity: blueprint.entity.clone(), is_armed: exit.is_armed });
        }
        let mut platforms = self.world.query::<(&Blueprint, &Position, &Platform, Option<&Script>)>();
        for (blueprint, position, platform, script) in &mut platforms {
            let keeps_to_route = script.is_none() && platform.route.is_moving();
            let route = if keeps_to_route {
                platform.route.clone()
            } else {
                Route { points: vec![position.now], speed: 0.0 }
            };
            course.lifts.push(Lift { route, size: blueprint.entity.size, age: platform.age });
        }
        course.edges = collision.ways_out();
        Some(course)
    }
}
