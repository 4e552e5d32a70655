//! Looks for one way to a goal.

use super::course::{Course, Ending, Locks, Moment, Stages};
use super::frontier::{Arrival, Frontier, Grain, Move};
use super::keys::Keys;
use super::step::Body;
use crate::grid::{Cell, Point};
use crate::project::Entity;

/// The way still to go counts this many times as much as the time taken. It makes the search quick, and its ways direct.
const GREED: f64 = 2.0;
/// A node with one more key is explored before all with fewer.
const RANK_OF_A_KEY: i64 = 1 << 40;
/// In cells a tick. It keeps the ranks of a player who cannot move finite.
const SLOWEST: f64 = 0.001;

/// A run, as the keys of each tick and the body after each.
#[derive(Clone, Debug)]
pub struct Way {
    pub input: Vec<Keys>,
    pub bodies: Vec<Body>,
    /// There is none if the way ends at a key.
    pub ending: Option<Ending>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Reached(Way),
    Unreachable {
        /// The place nearest to the goal that the player got to.
        nearest: Point,
        /// The locks whose keys they can get.
        opened: Locks,
    },
    /// The search ran out of room, and so claims neither.
    CutShort {
        nearest: Point,
    },
}

/// What a search is for.
struct Goal<'a> {
    /// The search heads for the nearest of these.
    places: Vec<Point>,
    is_ending: &'a dyn Fn(Ending) -> bool,
    is_any_key: bool,
}

impl Course {
    /// Looks for a way to any exit.
    #[cfg(test)]
    pub fn find_exit(&self) -> Verdict {
        self.find(&|ending| matches!(ending, Ending::Exit(_)))
    }

    /// Looks for a way to one of the exits and edges that are wanted.
    pub fn find(&self, is_wanted: &dyn Fn(Ending) -> bool) -> Verdict {
        let exits =
            self.exits.iter().enumerate().map(|(index, exit)| (Ending::Exit(index), exit.entity.centre()));
        let edges = self.edges.iter().map(|&cell| (Ending::Edge(cell), cell.centre()));
        let places =
            exits.chain(edges).filter(|&(ending, _)| is_wanted(ending)).map(|(_, place)| place).collect();
        self.search(&Goal { places, is_ending: is_wanted, is_any_key: false })
    }

    pub fn find_key(&self) -> Verdict {
        let places = self.keys().map(Entity::centre).collect();
        self.search(&Goal { places, is_ending: &|_| false, is_any_key: true })
    }

    /// Most ways show at a coarse grain. It takes the fine one to say that there is none.
    fn search(&self, goal: &Goal) -> Verdict {
        if goal.places.is_empty() {
            return Verdict::Unreachable { nearest: self.start.centre, opened: 0 };
        }
        match self.search_at(Grain::COARSE, goal) {
            Verdict::Unreachable { .. } => self.search_at(Grain::FINE, goal),
            verdict => verdict,
        }
    }

    fn search_at(&self, grain: Grain, goal: &Goal) -> Verdict {
        let distance =
            |point: Point| goal.places.iter().map(|place| place.distance_to(point)).fold(f64::MAX, f64::min);
        let rank = |moment: &Moment| {
            let ticks_to_go = distance(moment.body.centre) / self.abilities.top_speed().max(SLOWEST);
            i64::from(moment.tick) + (GREED * ticks_to_go) as i64
                - RANK_OF_A_KEY * i64::from(moment.opened.count_ones())
        };
        let mut frontier = Frontier::new(self, grain, &rank).merging_locks();
        let mut moves = Vec::new();
        while frontier.explore_next(|made| moves.push(made), |_| {}) {
            let arrives = |made: &Move| match made.to {
                Arrival::End(ending, _) => (goal.is_ending)(ending),
                Arrival::Node(index) => goal.is_any_key && frontier.nodes[index as usize].moment.opened != 0,
            };
            if let Some(last) = moves.drain(..).find(arrives) {
                return Verdict::Reached(self.play(frontier.keys_through(last)));
            }
        }
        let moments = || frontier.nodes.iter().map(|node| &node.moment);
        let places = moments()
            .map(|moment| moment.body.centre)
            .filter(|&place| self.stage.area.contains(Cell::under(place)));
        let nearest = places.min_by(|first, second| distance(*first).total_cmp(&distance(*second)));
        let nearest = nearest.unwrap_or(self.start.centre);
        if frontier.is_exhausted() && !self.has_too_many_locks {
            Verdict::Unreachable { nearest, opened: moments().fold(0, |all, moment| all | moment.opened) }
        } else {
            Verdict::CutShort { nearest }
        }
    }

    /// Plays keys from the start, until they run out or the way ends.
    pub fn play(&self, mut input: Vec<Keys>) -> Way {
        let stages = Stages::of(self);
        let mut moment = self.first_moment();
        let mut bodies = Vec::new();
        let mut ending = None;
        for &keys in &input {
            let stage = stages.with_opened(moment.opened);
            ending = self.advance(&mut moment, keys, &stage);
            bodies.push(moment.body);
            if ending.is_some() {
                break;
            }
        }
        input.truncate(bodies.len());
        Way { input, bodies, ending }
    }
}
