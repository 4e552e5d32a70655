//! Rhai as every script has it, whether it edits a project or drives an entity in Play.
//!
//! Rhai is built without modules and clocks, so it has no `import` and reads no file.

mod engine;
mod failure;

pub use self::engine::{ScriptResult, closed_engine, thrown};
pub use self::failure::{Failure, Place};
