//! Warren's speed and memory targets, each as a ratio within one run. `scripts/bench` runs them all, or only
//! those whose name contains a word that is given after it.
#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod automapping;
mod converting;
mod cost;
mod directing;
mod generating;
mod grids;
mod growth;
mod launching;
mod many_rules;
mod measure;
mod platforms;
mod playing;
mod saving;
mod support;
mod tiling;

// The program uses the same allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const BENCHMARKS: [(&str, fn()); 20] = [
    // This runs first, before the others leave freed memory about that it would reuse unseen.
    ("memory", tiling::memory),
    ("godot", tiling::beside_godot),
    ("solver", tiling::beside_terrain_solver),
    ("scaling", tiling::scaling),
    ("edit", tiling::one_cell_edit),
    ("rules", many_rules::run),
    ("grids", grids::run),
    ("generate", generating::run),
    ("rooms", generating::many_rooms),
    ("graphs", directing::graphs),
    ("examples", directing::examples),
    ("play", playing::run),
    ("proof", platforms::proof),
    ("scripted", platforms::scripts),
    ("tiled", converting::beside_tiled),
    ("dense", converting::dense_levels),
    ("automap", automapping::beside_tiled),
    ("saving", saving::run),
    ("growth", growth::run),
    ("launch", launching::run),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, run) in BENCHMARKS {
        if words.is_empty() || words.iter().any(|word| name.contains(word.as_str())) {
            run();
        }
    }
}
