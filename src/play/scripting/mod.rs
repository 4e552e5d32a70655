//! The `Script` component. `docs/entity-scripts.md` is the reference for those who write one.
//!
//! A handler runs as one `call`: it reads a snapshot of the game through the functions of `api`, and leaves commands.
//! The game carries those out when it returns, in `script_commands`. `runner` says which handlers run, and in what order.

mod api;
mod call;
mod interpreter;
mod runner;

pub use self::call::Command;
pub use self::interpreter::{Handler, NEW_SCRIPT, check_script};
pub use self::runner::{Answer, ScriptFailure, Scripts};
