//! The stopwatch behind `--timings`.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::output::note;
use super::progress;

/// The time of each stage, summed over all levels and threads, in the order in which they first finished.
#[derive(Default)]
pub struct Timings(Mutex<IndexMap<&'static str, Duration>>);

impl Timings {
    pub fn stage<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        progress::name_stage(name);
        let started = Instant::now();
        let result = work();
        let elapsed = started.elapsed();
        let mut stages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *stages.entry(name).or_default() += elapsed;
        result
    }

    pub fn print(self) {
        for (name, elapsed) in self.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
            note(format_args!("{name} {:.2} ms", elapsed.as_secs_f64() * 1e3));
        }
    }
}
