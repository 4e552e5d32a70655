//! Takes timings, and reports them against their targets.

use std::fmt;
use std::time::Instant;

/// One frame at 60 Hz, in milliseconds.
pub const FRAME: f64 = 1000.0 / 60.0;

/// The time that some work takes. Dropping its result is not counted.
pub fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    let took = started.elapsed();
    drop(result);
    took.as_secs_f64() * 1e3
}

/// The median of each of several measures. They are taken by turns, so that a busy moment hits all alike.
pub fn medians<const N: usize>(rounds: usize, mut measures: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (measure, samples) in measures.iter_mut().zip(&mut samples) {
            samples.push(measure());
        }
    }
    samples.map(median)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    Under(f64),
}

impl Target {
    fn is_met_by(self, figure: f64) -> bool {
        match self {
            Self::AtLeast(bound) => figure >= bound,
            Self::AtMost(bound) => figure <= bound,
            Self::Under(bound) => figure < bound,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(bound) => write!(f, "{bound}"),
            Self::AtMost(bound) => write!(f, "at most {bound}"),
            Self::Under(bound) => write!(f, "under {bound}"),
        }
    }
}

pub fn report(what: &str, figure: f64, target: Target) {
    let verdict = if target.is_met_by(figure) { "met" } else { "MISSED" };
    println!("{what}: {figure:.2} (target {target}: {verdict})");
}
