//! Warren's speed and memory targets, each as a ratio within one run. `scripts/bench` runs them all; a word
//! after it picks those whose name has it.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod converting;
mod generating;
mod growing;
mod many_rules;
mod playing;
mod tiling;

use std::time::Instant;

// The one that the program uses.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let benchmarks: [(&str, fn()); 9] = [
        ("memory", tiling::memory),
        ("godot", tiling::beside_godot),
        ("scaling", tiling::scaling),
        ("edit", tiling::one_cell_edit),
        ("rules", many_rules::run),
        ("generate", generating::run),
        ("play", playing::run),
        ("tiled", converting::beside_tiled),
        ("growth", growing::run),
    ];
    for (name, run) in benchmarks {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word.as_str())) {
            run();
        }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The medians of several measures, taken by turns so that a busy moment hits all alike.
fn by_turns<const N: usize>(runs: usize, mut measures: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..runs).map(|_| measures.each_mut().map(|measure| measure())).collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

fn milliseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    let took = started.elapsed();
    drop(result);
    took.as_secs_f64() * 1e3
}

fn report(what: &str, figure: f64, target: &str, met: bool) {
    println!("{what}: {figure:.2} (target {target}: {})", if met { "met" } else { "MISSED" });
}
