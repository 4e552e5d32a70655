//! The `Script` component. `docs/entity-scripts.md` is the reference for those who write one.
//!
//! A handler runs as one `call`: it reads a snapshot of the game through the functions of `api`, and leaves commands.
//! The game carries those out when it returns, in `commands`. `runner` says which handlers run, and in what order.

mod api;
mod call;
mod commands;
mod interpreter;
mod runner;

pub use self::interpreter::{NEW_SCRIPT, check_script};
pub use self::runner::{ScriptFailure, Scripts};
