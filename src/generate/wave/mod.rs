//! Makes more of an example, by overlapping wave function collapse.
//!
//! `patterns` lists the example's squares. `solver` fills one window of the level with squares that agree, and `weave`
//! moves that window over the level. `joining` then solves small windows again until the ground is one piece.

mod joining;
mod patterns;
mod pieces;
mod plan;
mod solver;
mod weave;

pub use joining::join_ground;
pub use patterns::{Demand, Patterns};
pub use plan::layout_of_ground;
pub use weave::{Hold, Weave};
