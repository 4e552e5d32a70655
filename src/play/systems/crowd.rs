//! Keeps moving things apart. The player passes among them, so that nothing can wall them in.

use hecs::World;

use crate::grid::{Cell, Point};
use crate::play::Resources;
use crate::play::components::{Ball, Collider, Position, Velocity, Walker};
use crate::play::physics::sweep;

/// The most that one tick pushes a body, in cells.
const FIRMEST_PUSH: f64 = 0.08;
/// A body is set against no more than this many in one bucket, so that a heap costs no more than a crowd.
const MOST_NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
struct Body {
    centre: Point,
    half: f64,
    bucket: Cell,
    /// The one before it in its chain of the table.
    earlier: Option<u32>,
    push: Point,
}

/// A hash table of the bodies, kept for its memory.
#[derive(Default)]
pub struct Crowd {
    bodies: Vec<Body>,
    chains: Vec<Option<u32>>,
}

impl Crowd {
    fn chain(&self, bucket: Cell) -> usize {
        (bucket.x.wrapping_add(bucket.y.wrapping_mul(1021))) as usize & (self.chains.len() - 1)
    }

    /// Sets a body against those already there. Buckets are twice as wide as any body, so four hold all that it touches.
    fn add(&mut self, centre: Point, half: f64, bucket_side: f64) {
        let bucket_of = |by: f64| Cell::under(centre.map(|at| at / bucket_side + by));
        let mut body = Body { centre, half, bucket: bucket_of(0.0), earlier: None, push: [0.0; 2] };
        for bucket in [[0, 0], [1, 0], [0, 1], [1, 1]].map(|step| bucket_of(-0.5) + step.into()) {
            let mut next = self.chains[self.chain(bucket)];
            for _ in 0..MOST_NEIGHBOURS {
                let Some(other) = next.map(|index| &mut self.bodies[index as usize]) else { break };
                next = other.earlier;
                let overlap =
                    [0, 1].map(|axis| half + other.half - (centre[axis] - other.centre[axis]).abs());
                let axis = usize::from(overlap[1] < overlap[0]);
                if other.bucket == bucket && overlap[axis] > 0.0 {
                    let push = (overlap[axis] / 2.0).copysign(centre[axis] - other.centre[axis]);
                    (body.push[axis], other.push[axis]) = (body.push[axis] + push, other.push[axis] - push);
                }
            }
        }
        let chain = self.chain(body.bucket);
        body.earlier = self.chains[chain].replace(self.bodies.len() as u32);
        self.bodies.push(body);
    }
}

pub fn jostle(world: &mut World, Resources { crowd, collision, .. }: &mut Resources) {
    let mut query =
        world.query::<(&mut Position, &mut Velocity, &Collider, Option<&Ball>)>().without::<&Walker>();
    let (count, widest) =
        query.iter().fold((0_usize, 0.0_f64), |(count, widest), it| (count + 1, widest.max(it.2.half)));
    crowd.bodies.clear();
    crowd.chains.clear();
    crowd.chains.resize((2 * count).next_power_of_two(), None);
    query.iter().for_each(|(position, _, collider, _)| crowd.add(position.now, collider.half, 4.0 * widest));
    for ((position, velocity, collider, ball), body) in query.iter().zip(&crowd.bodies) {
        for axis in (0..2).filter(|&axis| body.push[axis] != 0.0) {
            sweep(
                collision,
                &mut position.now,
                collider.half,
                axis,
                body.push[axis].clamp(-FIRMEST_PUSH, FIRMEST_PUSH),
            );
            if ball.is_some() {
                velocity.0[axis] = velocity.0[axis].copysign(body.push[axis]);
            }
        }
    }
}
