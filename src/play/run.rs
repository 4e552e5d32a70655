//! The record of a run: all that it takes to play the run again, and where the player went.

use std::collections::BTreeMap;

use crate::grid::{Cell, Point};
use crate::id::LevelId;
use crate::motion::Keys;
use crate::project::Project;

/// A move of this many cells in one tick is a respawn or an exit, not a step.
const LONGEST_STEP: f64 = 1.5;
/// The least distance between two points of a trail, in cells.
const TRAIL_SPACING: f64 = 0.4;

/// A change that reaches a running game from outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The whole project after a live edit. It shares its memory with the last one wherever the two are the same.
    Edit(Project),
    NoClip(bool),
    /// The inspector sets a number of the entity with this serial.
    Set {
        serial: u32,
        /// An index into `PROPERTIES`.
        property: usize,
        value: f64,
    },
}

/// The rules that a run is played by. A saved run keeps its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    /// Only whole cells are in the way, levels end at their edges, and the side view has a simpler jump.
    First,
    Current,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    pub edition: Edition,
    pub project: Project,
    pub level: LevelId,
    /// Where the player begins, if not at the level's start.
    pub at: Option<Point>,
}

/// Where the player went, level by level. It follows from the rest of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Each trail is an unbroken walk.
    pub trails: Vec<(LevelId, Vec<Point>)>,
    /// The ticks spent on each cell.
    pub heat: BTreeMap<(LevelId, Cell), u32>,
    pub deaths: Vec<(LevelId, Point)>,
}

impl Trace {
    /// Notes where the player is after a tick.
    pub(super) fn visit(&mut self, level: LevelId, player: Point, cell: Cell) {
        *self.heat.entry((level, cell)).or_default() += 1;
        if let Some((trail_level, trail)) = self.trails.last_mut()
            && *trail_level == level
            && let Some(distance) = trail.last().map(|last| last.distance_to(player))
            && distance < LONGEST_STEP
        {
            if distance >= TRAIL_SPACING {
                trail.push(player);
            }
        } else {
            self.trails.push((level, vec![player]));
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub start: Start,
    /// The keys of each tick.
    pub input: Vec<Keys>,
    /// Each event comes with the number of ticks before it.
    pub events: Vec<(u32, Event)>,
    pub trace: Trace,
}

impl Run {
    pub(super) fn new(start: Start) -> Self {
        Self { start, input: Vec::new(), events: Vec::new(), trace: Trace::default() }
    }

    pub fn ticks(&self) -> u32 {
        self.input.len() as u32
    }

    pub(super) fn record_event(&mut self, event: Event) {
        self.events.push((self.ticks(), event));
    }
}
