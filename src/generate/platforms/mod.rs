//! The generator `platforms`: a side view that is run through from left to right.
//!
//! 1. `kept` finds the stretches of the old level that stay.
//! 2. `strides` says how far the project's player can safely jump, and `style` what else may be built.
//! 3. `route` fills the other columns with stretches: `obstacles`, `side_routes` and `gate`. A `builder` draws each.
//! 4. `furnishing` puts the entities in.
//! 5. `proving` searches the level with Play's own movement, and `run` tries again if it has a fault.
//!
//! Every stretch can be crossed both ways, so that a key that was passed can still be fetched.

mod builder;
mod furnishing;
mod gate;
mod kept;
mod laying_out;
mod obstacles;
mod proving;
mod route;
pub mod settings;
mod side_routes;
mod strides;
mod style;

pub use kept::with_whole_stretches_pinned;
pub use laying_out::lay_out;
pub use proving::prove;
