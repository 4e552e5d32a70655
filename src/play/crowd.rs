//! A spatial hash of moving bodies, which works out how overlapping ones push each other.

use super::axis::Axis;
use crate::grid::{Cell, Point, Vector};

/// A body is compared with no more than this many in one bucket, so that a heap costs no more than a crowd.
const MAX_NEIGHBOURS: usize = 8;
/// A prime that spreads the rows of buckets over the table.
const ROW_STRIDE: i32 = 1021;
const TWO_BY_TWO: [Cell; 4] = [Cell::new(0, 0), Cell::new(1, 0), Cell::new(0, 1), Cell::new(1, 1)];

#[derive(Clone, Copy)]
struct Body {
    centre: Point,
    half: f64,
    bucket: Cell,
    /// The index of the body before this one in its chain.
    earlier: Option<u32>,
    push: Vector,
}

impl Body {
    /// If two bodies overlap, each is pushed half of the way out, along the axis on which they overlap least.
    fn push_apart(&mut self, other: &mut Self) {
        let offset = self.centre - other.centre;
        let overlap = Vector::splat(self.half + other.half) - offset.abs();
        let axis = if overlap.y < overlap.x { Axis::Y } else { Axis::X };
        if overlap[axis] > 0.0 {
            let push = (overlap[axis] / 2.0).copysign(offset[axis]);
            self.push[axis] += push;
            other.push[axis] -= push;
        }
    }
}

/// The table is filled anew on every tick. It lasts from one to the next only to reuse its memory.
#[derive(Default)]
pub struct Crowd {
    bodies: Vec<Body>,
    /// The index of the last body in each chain. The number of chains is a power of two.
    chains: Vec<Option<u32>>,
    bucket_side: f64,
}

impl Crowd {
    /// Empties the table, and readies it for `count` bodies whose half side is at most `largest_half`.
    pub fn reset(&mut self, count: usize, largest_half: f64) {
        self.bodies.clear();
        self.chains.clear();
        self.chains.resize((2 * count).next_power_of_two(), None);
        // A bucket is twice as wide as any body, so two by two buckets hold all that a body touches.
        self.bucket_side = 4.0 * largest_half;
    }

    fn chain_of(&self, bucket: Cell) -> usize {
        let hash = bucket.x.wrapping_add(bucket.y.wrapping_mul(ROW_STRIDE));
        hash as usize & (self.chains.len() - 1)
    }

    /// Adds a body, and pushes it apart from those already there.
    pub fn add(&mut self, centre: Point, half: f64) {
        let in_buckets = centre / self.bucket_side;
        let mut body =
            Body { centre, half, bucket: Cell::under(in_buckets), earlier: None, push: Vector::zero() };
        let first_bucket = Cell::under(in_buckets - Vector::splat(0.5));
        for step in TWO_BY_TWO {
            let bucket = first_bucket + step;
            let mut next = self.chains[self.chain_of(bucket)];
            for _ in 0..MAX_NEIGHBOURS {
                let Some(index) = next else { break };
                let other = &mut self.bodies[index as usize];
                if other.bucket == bucket {
                    body.push_apart(other);
                }
                next = other.earlier;
            }
        }
        let chain = self.chain_of(body.bucket);
        body.earlier = self.chains[chain].replace(self.bodies.len() as u32);
        self.bodies.push(body);
    }

    /// The sum of the pushes on each body, in the order in which the bodies were added.
    pub fn pushes(&self) -> impl Iterator<Item = Vector> {
        self.bodies.iter().map(|body| body.push)
    }
}
