//! Explores all that a player can do on a course, by trying keys for a few ticks at a time.
//!
//! Each node is an exact moment, so the keys that lead to it can be played. Moments that are much alike fall in one
//! *bucket*, and only the first is explored. That bounds the work, and is why a way that needs perfect play may be missed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::course::{Course, Ending, Locks, Moment, Stages};
use super::keys::Keys;
use super::stage::Stage;
use super::step::{Body, Stance};
use crate::grid::{Cell, Point, Rect, Vector};

/// An exploration ends unfinished when it has this many nodes.
const MAX_NODES: usize = 1_000_000;
/// With more locks than this, a player with fewer keys is not followed where one with more has been.
const LOCKS_KEPT_APART: usize = 3;
/// Keys are held until the player is in another bucket, but no longer than this.
const LONGEST_HOLD: u32 = 240;
/// The side of a bucket along the ground, where each place to jump from counts.
const GROUND_BUCKET: f64 = 0.2;
/// Within this many cells of a lift's range, moments differ by where the lift is, in steps of `LIFT_BUCKET` cells.
const LIFT_REACH: f64 = 6.0;
const LIFT_BUCKET: f64 = 1.0;
/// A jump is near its top while its speed is under this part of that at which it began.
const NEAR_TOP: f64 = 0.15;
const NO_NODE: u32 = u32::MAX;

/// How finely moments are told apart.
#[derive(Clone, Copy)]
pub struct Grain {
    /// The fewest ticks for which keys are held.
    hold: u32,
    /// The sides of a bucket in the air, in cells.
    side: Vector,
    /// How many buckets there are from no speed to a jump's.
    rise_steps: f64,
}

impl Grain {
    pub const COARSE: Self = Self { hold: 6, side: Vector::new(1.0, 1.0), rise_steps: 2.0 };
    pub const FINE: Self = Self { hold: 3, side: Vector::new(0.34, 0.5), rise_steps: 3.0 };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Bucket {
    place: [i32; 2],
    /// The speeds, the stance and all that decides whether Up jumps.
    state: [i8; 4],
    lift: u32,
}

pub struct Node {
    pub moment: Moment,
    pub parent: u32,
    /// The keys that were held since the parent.
    pub keys: Keys,
    /// The same keys have been held since the player left the ground or jumped.
    is_plain_jump: bool,
    /// The node before it in its bucket, which has other locks opened.
    twin: u32,
}

/// Where holding some keys has led.
#[derive(Clone, Copy)]
pub enum Arrival {
    Node(u32),
    End(Ending, Moment),
}

#[derive(Clone, Copy)]
pub struct Move {
    pub from: u32,
    pub keys: Keys,
    pub to: Arrival,
}

pub struct Frontier<'a> {
    course: &'a Course,
    grain: Grain,
    stages: Stages<'a>,
    pub nodes: Vec<Node>,
    /// The latest node of each bucket.
    buckets: FxHashMap<Bucket, u32>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
    merges_locks: bool,
    /// Nodes of a lower rank are explored first.
    rank: &'a dyn Fn(&Moment) -> i64,
}

impl<'a> Frontier<'a> {
    pub fn new(course: &'a Course, grain: Grain, rank: &'a dyn Fn(&Moment) -> i64) -> Self {
        let moment = course.first_moment();
        let first =
            Node { moment, parent: NO_NODE, keys: Keys::default(), is_plain_jump: true, twin: NO_NODE };
        Self {
            course,
            grain,
            stages: Stages::of(course),
            nodes: vec![first],
            buckets: FxHashMap::default(),
            queue: BinaryHeap::from([Reverse((0, 0))]),
            merges_locks: course.lock_count() > LOCKS_KEPT_APART,
            rank,
        }
    }

    /// More keys never shut a way, so a search for one way need not keep their sets apart.
    pub fn merging_locks(self) -> Self {
        Self { merges_locks: true, ..self }
    }

    pub fn is_exhausted(&self) -> bool {
        self.queue.is_empty()
    }

    /// Tries all keys from the next node, and reports each move. Returns false when there is nothing more that it may do.
    pub fn explore_next(&mut self, mut on_move: impl FnMut(Move), mut on_tick: impl FnMut(&Moment)) -> bool {
        if self.nodes.len() >= MAX_NODES {
            return false;
        }
        let Some(Reverse((_, from))) = self.queue.pop() else { return false };
        let Moment { body, opened, .. } = self.nodes[from as usize].moment;
        let stage = self.stages.with_opened(opened);
        for (up, down) in self.vertical_keys(&body, &stage) {
            for (left, right) in [(false, true), (true, false), (false, false)] {
                let keys = Keys { left, right, up, down, space: false };
                on_move(Move { from, keys, to: self.hold(from, keys, &stage, &mut on_tick) });
            }
        }
        true
    }

    /// The choices of Up and Down that can make a difference.
    fn vertical_keys(&self, body: &Body, stage: &Stage) -> impl Iterator<Item = (bool, bool)> + use<> {
        let around = Rect::of(Cell::under(body.centre)).grown(1);
        let is_near_ladder = || around.cells().any(|cell| stage.is_ladder(cell));
        let uses_up = body.velocity.y < 0.0 || self.may_jump(body) || is_near_ladder();
        let uses_down = body.stance != Stance::InAir;
        [(false, false, true), (true, false, uses_up), (false, true, uses_down)]
            .into_iter()
            .filter_map(|(up, down, is_of_use)| is_of_use.then_some((up, down)))
    }

    fn may_jump(&self, body: &Body) -> bool {
        let abilities = &self.course.abilities;
        body.grace > 0 || abilities.wall_jump || body.air_jumps_used < abilities.air_jumps
    }

    /// A plain jump is followed through buckets that are taken, so that the highest and the longest are never missed.
    fn hold(&mut self, from: u32, keys: Keys, stage: &Stage, on_tick: &mut impl FnMut(&Moment)) -> Arrival {
        let node = &self.nodes[from as usize];
        let first = node.moment;
        let mut is_plain_jump = first.body.grace > 0 || (node.is_plain_jump && keys == node.keys);
        let first_bucket = self.bucket_of(&first);
        let mut moment = first;
        loop {
            if let Some(ending) = self.course.advance(&mut moment, keys, stage) {
                return Arrival::End(ending, moment);
            }
            on_tick(&moment);
            let held = moment.tick - first.tick;
            is_plain_jump |= held == 1 && self.begins_further_jump(&first.body, &moment.body);
            let Body { stance, grace, .. } = moment.body;
            let has_settled = stance != first.body.stance && stance != Stance::InAir;
            let must_stop =
                has_settled || grace == 1 || moment.opened != first.opened || held >= LONGEST_HOLD;
            let pace = if stance == Stance::InAir { self.grain.hold } else { 2 };
            if !must_stop && !held.is_multiple_of(pace) {
                continue;
            }
            let bucket = self.bucket_of(&moment);
            let is_at_rest = moment.body.velocity == Vector::zero()
                && moment.body.stance != Stance::InAir
                && bucket.lift == 0;
            if !must_stop && !is_at_rest && bucket == first_bucket {
                continue;
            }
            match self.taken_by(bucket, moment.opened) {
                None => {
                    return Arrival::Node(
                        self.add(Node { moment, parent: from, keys, is_plain_jump, twin: NO_NODE }, bucket),
                    );
                }
                Some(_) if is_plain_jump && stance == Stance::InAir && !must_stop => {}
                Some(node) => return Arrival::Node(node),
            }
        }
    }

    /// Whether a tick has begun a wall jump, or an air jump near the top of the jump before it, where that gains the most.
    fn begins_further_jump(&self, before: &Body, after: &Body) -> bool {
        let is_near_top = before.velocity.y.abs() < NEAR_TOP * self.course.abilities.pace_of_jump();
        after.kick > before.kick || (after.air_jumps_used > before.air_jumps_used && is_near_top)
    }

    fn taken_by(&self, bucket: Bucket, opened: Locks) -> Option<u32> {
        let mut index = *self.buckets.get(&bucket)?;
        while index != NO_NODE {
            let node = &self.nodes[index as usize];
            let theirs = node.moment.opened;
            if theirs == opened || (self.merges_locks && theirs & opened == opened) {
                return Some(index);
            }
            index = node.twin;
        }
        None
    }

    fn add(&mut self, mut node: Node, bucket: Bucket) -> u32 {
        let index = self.nodes.len() as u32;
        node.twin = self.buckets.insert(bucket, index).unwrap_or(NO_NODE);
        self.queue.push(Reverse(((self.rank)(&node.moment), index)));
        self.nodes.push(node);
        index
    }

    fn bucket_of(&self, moment: &Moment) -> Bucket {
        let body = &moment.body;
        let abilities = &self.course.abilities;
        let mut side = self.grain.side;
        if body.stance == Stance::Standing || body.grace == 1 {
            side.x = GROUND_BUCKET;
        }
        let place = Cell::under(body.centre.to_vector().component_div(side).to_point());
        let run = (body.velocity.x / abilities.top_speed().max(f64::MIN_POSITIVE)).round().clamp(-1.0, 1.0);
        let rise = (self.grain.rise_steps * body.velocity.y / abilities.pace_of_jump()).floor();
        let flags = [
            body.stance == Stance::Standing,
            body.stance == Stance::Climbing,
            body.grace > 0,
            body.grace == 1,
            body.kick > 0,
            body.holds_up && self.may_jump(body),
            moment.has_left_arrival,
        ];
        let flags = flags.into_iter().fold(0, |bits, flag| bits << 1 | i8::from(flag));
        Bucket {
            place: place.into(),
            state: [run as i8, rise.min(self.grain.rise_steps) as i8, flags, body.air_jumps_used as i8],
            lift: self.lift_bucket(body.centre, moment.tick),
        }
    }

    /// Where the nearest moving lift is on its route, counted from 1, or 0 if none is near.
    fn lift_bucket(&self, centre: Point, tick: u32) -> u32 {
        let mut nearest = (LIFT_REACH, 0);
        for lift in self.course.lifts.iter().filter(|lift| lift.route.is_moving()) {
            let range = lift.range();
            let distance = centre.distance_to(centre.clamp(range.min, range.max));
            if distance < nearest.0 {
                nearest = (distance, 1 + (lift.route.progress(lift.age + tick) / LIFT_BUCKET) as u32);
            }
        }
        nearest.1
    }

    /// The keys of each tick, from the start through a last move.
    pub fn keys_through(&self, last: Move) -> Vec<Keys> {
        let mut tick = match last.to {
            Arrival::Node(index) => self.nodes[index as usize].moment.tick,
            Arrival::End(_, moment) => moment.tick,
        };
        let mut input = Vec::new();
        let mut keys = last.keys;
        let mut index = last.from;
        while let Some(node) = self.nodes.get(index as usize) {
            input.extend(std::iter::repeat_n(keys, (tick - node.moment.tick) as usize));
            tick = node.moment.tick;
            keys = node.keys;
            index = node.parent;
        }
        input.reverse();
        input
    }
}
