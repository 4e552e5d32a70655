//! How a player moves in side view, and a search for where that can take them.
//!
//! [`step`] is a pure function from a body and the keys to the next body. Play, the bot, the checks and the
//! generator all call it, so a way that the search finds is a run that can be played.
//!
//! Lengths are in cells and times in ticks. Saved runs depend on the order of every operation on floats.

mod abilities;
mod contact;
mod course;
mod frontier;
mod keys;
mod lift;
mod obstructions;
mod piece;
mod search;
mod stage;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod touch;

pub use self::abilities::{Abilities, FASTEST, TICKS_PER_SECOND, defaults};
pub use self::contact::{HIGHEST_STEP, STEEPEST, Surroundings, drop_onto_slope, nearest_free_place};
pub use self::course::{Course, Ending, Exit, Locks};
pub use self::keys::Keys;
pub use self::lift::{Carrier, Lift, Route};
pub use self::obstructions::obstructed_cells;
pub use self::search::{Verdict, Way};
pub use self::stage::Stage;
pub use self::step::{Body, Stance, step};
pub use self::survey::Survey;
pub use self::touch::{EXIT_CLEARANCE, EXIT_MARGIN, PICK_UP_MARGIN, USUAL_HALF, touches, touching_point};
