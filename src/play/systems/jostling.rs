//! Keeps moving entities apart. The player passes among them, so that nothing can wall the player in.

use hecs::World;

use crate::play::axis::Axis;
use crate::play::components::{Ball, Collider, Position, Velocity, Walker};
use crate::play::resources::Resources;

/// The most that one tick pushes a body, in cells.
const FIRMEST_PUSH: f64 = 0.08;

pub fn jostle(world: &mut World, resources: &mut Resources) {
    let mut crowd = std::mem::take(&mut resources.crowd);
    let walls = resources.walls();
    let mut bodies =
        world.query::<(&mut Position, &mut Velocity, &Collider, Option<&Ball>)>().without::<&Walker>();
    let mut count = 0;
    let mut largest_half: f64 = 0.0;
    for (_, _, collider, _) in &mut bodies {
        count += 1;
        largest_half = largest_half.max(collider.half);
    }
    crowd.reset(count, largest_half);
    for (position, _, collider, _) in &mut bodies {
        crowd.add(position.now, collider.half);
    }
    for ((position, velocity, collider, ball), push) in bodies.iter().zip(crowd.pushes()) {
        for axis in Axis::BOTH {
            if push[axis] == 0.0 {
                continue;
            }
            let distance = push[axis].clamp(-FIRMEST_PUSH, FIRMEST_PUSH);
            walls.sweep(&mut position.now, collider.half, axis, distance);
            if ball.is_some() {
                velocity.0[axis] = velocity.0[axis].copysign(push[axis]);
            }
        }
    }
    resources.crowd = crowd;
}
