//! The simulation behind Play: a small dungeon game. It emits sounds as events, and knows no window or device.
//!
//! A [`Game`] holds a world of entities with `components`, which the `systems` change on every tick. The
//! `registry` says which components an entity kind can list, and `lifecycle` builds the world from a level.
//!
//! A game is deterministic, so a [`Run`] replays from its input alone. Saved runs depend on the order of the
//! systems, of the entities and of every operation on floats. What would change a run belongs to a new `Edition`.

mod axis;
mod bot;
mod component_type;
mod components;
mod course;
mod crowd;
mod driver;
mod field_mistakes;
mod figures;
mod game;
mod hexagons;
mod input;
mod inspect;
mod lifecycle;
mod live;
mod paths;
mod phase_log;
mod physics;
mod properties;
mod registry;
mod replay;
mod resources;
mod run;
mod script_commands;
mod scripting;
mod sight;
mod sound;
mod spawning;
mod systems;
#[cfg(test)]
mod tests;
mod walls;

pub use self::bot::{Bot, Stuck};
pub use self::driver::Driver;
pub use self::field_mistakes::field_mistakes;
pub use self::figures::Figure;
pub use self::game::{Game, HitPoints};
pub use self::input::{parse_script, write_script};
pub use self::inspect::{EntitySummary, Sketch};
pub use self::properties::PROPERTIES;
pub use self::registry::COMPONENTS;
pub use self::replay::Replay;
#[cfg(test)]
pub use self::resources::Carried;
pub use self::resources::Outcome;
pub use self::run::{Edition, Event, Run, Start, Trace};
pub use self::scripting::{NEW_SCRIPT, check_script};
pub use self::sight::sees;
pub use self::sound::Sound;
pub use crate::motion::{Keys, TICKS_PER_SECOND};
pub use hexagons::radius_of;
