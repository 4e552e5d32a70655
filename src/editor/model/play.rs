//! The game that is running in the viewport, and the runs that games have left.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use super::session::Session;
use crate::play::{Game, Outcome, Run, TICKS_PER_SECOND};

const MAX_RUNS: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlayOverlay {
    Colliders,
    Paths,
    Sight,
}

pub struct Recording {
    pub title: String,
    pub run: Arc<Run>,
}

impl Recording {
    /// `unfinished` is the title's word for a game that was not won, such as "stopped".
    pub fn of(game: &Game, player: &str, unfinished: &str) -> Self {
        let outcome = match game.outcome() {
            Outcome::Won => "won",
            Outcome::Running => unfinished,
        };
        let seconds = f64::from(game.ticks()) / f64::from(TICKS_PER_SECOND);
        let deaths = match game.carried().deaths {
            0 => String::new(),
            1 => ", 1 death".into(),
            deaths => format!(", {deaths} deaths"),
        };
        Self {
            title: format!("{player}: {outcome} after {seconds:.1} s{deaths}"),
            run: Arc::new(game.run().clone()),
        }
    }
}

#[derive(Default)]
pub struct PlayState {
    pub session: Option<Session>,
    /// The recordings, oldest first.
    pub runs: Vec<Recording>,
    /// The index of the run whose trace is on the map.
    pub shown: Option<usize>,
    pub overlays: BTreeSet<PlayOverlay>,
    /// The serial of the entity in the inspector.
    pub inspected: Option<u32>,
    /// The lifecycle's log of the last game that stopped.
    pub log: Vec<(String, Duration)>,
}

impl PlayState {
    /// Adds a run and shows its trace. The oldest run gives way once there are too many.
    pub fn add_run(&mut self, recording: Recording) {
        if self.runs.len() == MAX_RUNS {
            self.runs.remove(0);
        }
        self.shown = Some(self.runs.len());
        self.runs.push(recording);
    }

    /// The run whose trace is on the map. No trace shows while a game is running.
    pub fn shown_run(&self) -> Option<&Arc<Run>> {
        if self.session.is_some() {
            return None;
        }
        Some(&self.runs.get(self.shown?)?.run)
    }
}
