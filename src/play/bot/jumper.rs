//! The bot in side view. It presses the keys that the search finds, and searches again when it is thrown off them.

use std::collections::HashSet;

use super::reflexes::has_foe_ahead;
use super::stuck::Stuck;
use crate::field;
use crate::grid::{Cell, Point};
use crate::id::{EntityId, LevelId};
use crate::motion::{Body, Course, Ending, Exit, Keys, Stance, Verdict, Way};
use crate::play::components::Health;
use crate::play::game::Game;

/// The bot gives up once it has been thrown off this many plans in one life and level.
const MAX_PLANS: u32 = 60;
const LONGEST_FALL_TICKS: usize = 600;

/// A way out of a level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Gate {
    Exit(EntityId),
    Edge(LevelId),
}

#[derive(Default)]
pub struct Jumper {
    plan: Option<Plan>,
    /// The pawn's serial, and how many plans have been made for it.
    plans: (u32, u32),
    /// If there are any, it makes for these exits alone.
    wanted_exits: Vec<EntityId>,
    /// The gates that it has gone through since it last found a key.
    tried: HashSet<(LevelId, Gate)>,
    keys_held: usize,
    levels_seen: HashSet<LevelId>,
}

struct Plan {
    way: Way,
    start: Body,
    ticks_done: usize,
    events: usize,
    gate: Option<(LevelId, Gate)>,
}

impl Plan {
    fn new(way: Way, course: &Course, game: &Game) -> Self {
        let gate = way.ending.and_then(|ending| gate_of(ending, course, game));
        let gate = gate.map(|(gate, _)| (game.resources.level, gate));
        Self { way, start: course.start, ticks_done: 0, events: game.run.events.len(), gate }
    }

    fn next_keys(&mut self, body: Body, game: &Game) -> Option<Keys> {
        let expected = self.ticks_done.checked_sub(1).map_or(self.start, |last| self.way.bodies[last]);
        let keys = *self
            .way
            .input
            .get(self.ticks_done)
            .filter(|_| body == expected && self.events == game.run.events.len())?;
        self.ticks_done += 1;
        Some(keys)
    }
}

impl Jumper {
    /// A bot that sets out on a way which was found for `course`, the game as it is now.
    pub fn following(way: Way, course: &Course, game: &Game, wanted_exits: Vec<EntityId>) -> Self {
        Self { plan: Some(Plan::new(way, course, game)), wanted_exits, ..Self::default() }
    }

    /// The places still to come.
    pub fn path(&self) -> Vec<Point> {
        let ahead = self.plan.iter().flat_map(|plan| &plan.way.bodies[plan.ticks_done..]);
        ahead.map(|body| body.centre).collect()
    }

    pub fn keys(&mut self, game: &Game) -> Result<Keys, Stuck> {
        let stuck = |reason: &str| Stuck { cell: Cell::under(game.player(1.0)), reason: reason.into() };
        let body = game.body().ok_or_else(|| stuck("the player has no Walker component"))?;
        // A swing does not change how the player moves.
        let space = !game.resources.keys.space && has_foe_ahead(game);
        if let Some(keys) = self.plan.as_mut().and_then(|plan| plan.next_keys(body, game)) {
            return Ok(Keys { space, ..keys });
        }
        if let Some(plan) = self.plan.take()
            && plan.ticks_done == plan.way.input.len()
        {
            self.tried.extend(plan.gate);
        }
        let health = game.pawn().and_then(|pawn| game.world.get::<&Health>(pawn).ok());
        if health.is_some_and(|health| health.stagger > 0) {
            return Ok(Keys { space, ..Keys::default() });
        }
        let serial = game.pawn_serial();
        self.plans = (serial, if self.plans.0 == serial { self.plans.1 + 1 } else { 1 });
        if self.plans.1 > MAX_PLANS {
            return Err(stuck("it is thrown off every way that it tries"));
        }
        let course = game.course().ok_or_else(|| stuck("the player has no Walker component"))?;
        match self.search(&course, game) {
            Ok(way) => {
                let plan = self.plan.insert(Plan::new(way, &course, game));
                Ok(Keys { space, ..plan.next_keys(body, game).unwrap_or_default() })
            }
            // A fall that ends in death is a fresh start.
            Err(_)
                if body.stance == Stance::InAir
                    && let Some(fall) = deadly_fall(&course) =>
            {
                let plan = self.plan.insert(Plan::new(fall, &course, game));
                Ok(plan.next_keys(body, game).unwrap_or_default())
            }
            Err(stuck) => Err(stuck),
        }
    }

    /// Looks for an exit that wins, or else a key, or else a level that it has not seen, or else a gate that it has not tried.
    fn search(&mut self, course: &Course, game: &Game) -> Result<Way, Stuck> {
        let level = game.resources.level;
        self.levels_seen.insert(level);
        if std::mem::replace(&mut self.keys_held, game.carried().keys.len()) != self.keys_held {
            self.tried.clear();
        }
        let find = |is_wanted: &dyn Fn(Gate, Option<LevelId>) -> bool| {
            course.find(&|ending| gate_of(ending, course, game).is_some_and(|(gate, to)| is_wanted(gate, to)))
        };
        if !self.wanted_exits.is_empty() {
            let verdict = find(&|gate, _| matches!(gate, Gate::Exit(id) if self.wanted_exits.contains(&id)));
            return way_of(verdict, course);
        }
        let first_refusal = match way_of(find(&|_, to| to.is_none()), course) {
            Ok(way) => return Ok(way),
            Err(stuck) => stuck,
        };
        let leads_on = |exit: &Exit| field::references(&exit.entity.fields).next().is_some();
        if course.edges.is_empty() && !course.exits.iter().any(leads_on) {
            return Err(first_refusal);
        }
        way_of(course.find_key(), course)
            .or_else(|_| way_of(find(&|_, to| to.is_some_and(|to| !self.levels_seen.contains(&to))), course))
            .or_else(|_| {
                way_of(find(&|gate, to| to.is_some() && !self.tried.contains(&(level, gate))), course)
            })
            .map_err(|stuck| Stuck { reason: "no way leads to an exit that wins".into(), ..stuck })
    }
}

/// The gate at which a way ends, and the level that it leads to. One that wins leads to none.
fn gate_of(ending: Ending, course: &Course, game: &Game) -> Option<(Gate, Option<LevelId>)> {
    match ending {
        Ending::Exit(index) => {
            let exit = &course.exits[index].entity;
            Some((Gate::Exit(exit.id), field::references(&exit.fields).next().map(|target| target.level)))
        }
        Ending::Edge(cell) => {
            let (neighbour, _) = game.tiled.project().neighbour_at(game.tiled.level(), cell.centre())?;
            Some((Gate::Edge(neighbour.id), Some(neighbour.id)))
        }
        Ending::Death => None,
    }
}

fn way_of(verdict: Verdict, course: &Course) -> Result<Way, Stuck> {
    let (nearest, reason) = match verdict {
        Verdict::Reached(way) => return Ok(way),
        Verdict::Unreachable { nearest, .. } if course.exits.is_empty() => (nearest, "the level has no exit"),
        Verdict::Unreachable { nearest, .. } => (nearest, "no jump gets nearer to an exit that wins"),
        Verdict::CutShort { nearest } => (nearest, "its search was cut short, so there may still be a way"),
    };
    Err(Stuck { cell: Cell::under(nearest), reason: reason.into() })
}

/// The fall that the player is in, if it kills them with no key pressed.
fn deadly_fall(course: &Course) -> Option<Way> {
    Some(course.play(vec![Keys::default(); LONGEST_FALL_TICKS]))
        .filter(|way| way.ending == Some(Ending::Death))
}
