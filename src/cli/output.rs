//! What the commands print. A closed pipe is not an error.

use std::fmt::Display;
use std::io::Write;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::CommandFactory;

/// A line on standard output.
pub fn say(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

/// A line on standard error.
pub fn note(line: impl Display) {
    _ = writeln!(std::io::stderr(), "{line}");
}

/// Ends the process with status 2, as the argument parser does.
pub fn bad_usage(message: impl Display) -> ! {
    super::Arguments::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit()
}

/// The time of each stage, summed over all levels and threads.
pub struct Timings {
    wanted: bool,
    stages: Mutex<Vec<(&'static str, Duration)>>,
}

impl Timings {
    pub fn new(wanted: bool) -> Self {
        Self { wanted, stages: Mutex::default() }
    }

    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        let took = started.elapsed();
        if let Ok(mut stages) = self.stages.lock() {
            match stages.iter_mut().find(|stage| stage.0 == name) {
                Some(stage) => stage.1 += took,
                None => stages.push((name, took)),
            }
        }
        result
    }

    pub fn report(self) {
        for (name, took) in self.stages.into_inner().into_iter().flatten().filter(|_| self.wanted) {
            note(format_args!("{name} {:.2} ms", took.as_secs_f64() * 1e3));
        }
    }
}
