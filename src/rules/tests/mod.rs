//! Tests of the rules: against a plain interpreter, as cases that designers rely on, and of the tools round them.

mod analysis;
mod behaviour;
mod edits;
mod guessing;
mod interpreter;
mod previews;
mod random;
mod reference;
mod validation;
