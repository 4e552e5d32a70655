//! The record of a run: all that it takes to play it again, and where the player went.

use std::sync::Arc;

use super::{Game, Keys, Outcome};
use crate::error::Result;
use crate::grid::{Cell, Point, length, minus};
use crate::id::Id;
use crate::project::{Document, Project};

/// Further than this in one tick is a respawn or an exit, not a step.
const LONGEST_STEP: f64 = 1.5;
/// Between two points of a trail, in cells.
const TRAIL_SPACING: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The whole project after a live edit, which shares all that the edit left alone.
    Edit(Project),
    NoClip(bool),
    /// `property` is an index into [`super::PROPERTIES`].
    Set {
        serial: u32,
        property: usize,
        value: f64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Start {
    pub project: Project,
    pub level: Id,
    /// In place of the player start.
    pub at: Option<Point>,
}

/// Where the player went, level by level. It follows from the rest of a run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// Unbroken walks.
    pub trails: Vec<(Id, Vec<Point>)>,
    /// The ticks spent on each cell.
    pub heat: std::collections::BTreeMap<(Id, Cell), u32>,
    pub deaths: Vec<(Id, Point)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub start: Start,
    /// For each tick.
    pub input: Vec<Keys>,
    /// Each with the number of ticks before it.
    pub events: Vec<(u32, Event)>,
    pub trace: Trace,
}

impl Run {
    pub(super) fn new(document: &Document, at: Option<Point>) -> Self {
        let start = Start { project: document.project().clone(), level: document.level().id, at };
        Self { start, input: Vec::new(), events: Vec::new(), trace: Trace::default() }
    }

    pub fn ticks(&self) -> u32 {
        self.input.len() as u32
    }

    pub(super) fn note_event(&mut self, event: Event) {
        self.events.push((self.ticks(), event));
    }

    pub(super) fn note_tick(&mut self, keys: Keys, level: Id, player: Point, died: bool) {
        self.input.push(keys);
        let Trace { trails, heat, deaths } = &mut self.trace;
        *heat.entry((level, Cell::under(player))).or_default() += 1;
        deaths.extend(died.then_some((level, player)));
        let last = trails.last_mut().filter(|trail| trail.0 == level).map(|trail| &mut trail.1);
        match last.and_then(|trail| Some((length(minus(player, *trail.last()?)), trail))) {
            Some((TRAIL_SPACING..LONGEST_STEP, trail)) => trail.push(player),
            Some((..TRAIL_SPACING, _)) => {}
            _ => trails.push((level, vec![player])),
        }
    }
}

/// A run, played again.
pub struct Replay {
    pub run: Arc<Run>,
    /// At the start, so that going back need not tile it again.
    first: Document,
}

impl Replay {
    pub fn new(run: Arc<Run>) -> Result<Self> {
        let Start { project, level, .. } = &run.start;
        Ok(Self { first: Document::new(project.clone(), project.level_index(*level)?)?, run })
    }

    pub fn start(&self) -> Result<Game> {
        let mut game = Game::start(&self.first, self.run.start.at)?;
        self.catch_up(&mut game).map(|()| game)
    }

    pub fn is_over(&self, game: &Game) -> bool {
        game.ticks() >= self.run.ticks() || game.outcome() != Outcome::Running
    }

    /// One tick of a game that this replay started.
    pub fn step(&self, game: &mut Game) -> Result<()> {
        self.run.input.get(game.ticks() as usize).map_or(Ok(()), |&keys| game.tick(keys))?;
        self.catch_up(game)
    }

    fn catch_up(&self, game: &mut Game) -> Result<()> {
        let (pending, ticks) = (&self.run.events[game.run.events.len()..], game.ticks());
        pending
            .iter()
            .take_while(|event| event.0 <= ticks)
            .try_for_each(|(_, event)| game.apply(event.clone()))
    }

    /// Going back is playing again from the start. It makes no sound.
    pub fn seek(&self, game: &mut Game, tick: u32) -> Result<()> {
        if tick < game.ticks() {
            *game = self.start()?;
        }
        while game.ticks() < tick && !self.is_over(game) {
            self.step(game)?;
            game.take_sounds();
        }
        game.take_sounds();
        Ok(())
    }
}
