//! The command line, with a file for each command. Its names and shapes are fixed, since scripts depend on them.

mod automap;
mod check;
mod convert;
mod diff;
mod export;
mod generate;
mod git;
mod input;
mod level_choice;
mod merge;
mod output;
mod play;
mod presets;
mod program;
mod progress;
mod rules;
mod script;
mod side_view;
mod timings;
mod writer;

pub use program::main;
