//! The phases of a game's life, and the log of what each did.

use std::fmt::Display;
use std::time::{Duration, Instant};

/// When the log has this many lines, the older half is dropped.
const MAX_LINES: usize = 4000;

/// The log shows these names as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    EngineInit,
    GameInstanceInit,
    LoadMap,
    OnRegister,
    InitGame,
    PreInitializeComponents,
    InitializeComponent,
    PostInitializeComponents,
    Login,
    PlayerState,
    Possess,
    PostLogin,
    BeginPlay,
    StartPlay,
    Tick,
    RestartPlayer,
    EndPlay,
}

#[derive(Default)]
pub struct PhaseLog {
    lines: Vec<(String, Duration)>,
}

impl PhaseLog {
    /// Does some work of a phase, and adds a line with the time that it took.
    pub fn run<T>(&mut self, phase: Phase, subject: impl Display, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.add(phase, subject, started.elapsed());
        result
    }

    pub fn add(&mut self, phase: Phase, subject: impl Display, duration: Duration) {
        if self.lines.len() == MAX_LINES {
            self.lines.drain(..MAX_LINES / 2);
        }
        self.lines.push((format!("{phase:?} {subject}"), duration));
    }

    pub fn lines(&self) -> &[(String, Duration)] {
        &self.lines
    }
}
