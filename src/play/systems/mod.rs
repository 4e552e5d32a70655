//! What happens in a tick. A system is a plain function, and the systems run in the order of [`SYSTEMS`].

mod animation;
mod combat;
mod entities;
mod first_edition;
mod jostling;
mod jumping;
mod meeting;
mod monsters;
mod moving;
mod touching;
mod walking;

use hecs::World;

pub use self::animation::{FRAME_TICKS, show_first_frame};
pub use self::combat::{SWING_REACH, hurt_player, swing_hits};
pub use self::entities::{despawn, pawn};
pub use self::jumping::body_of;
pub use self::meeting::scripts_met;
use super::resources::Resources;

pub struct System {
    pub name: &'static str,
    pub work: Work,
}

/// Scripts need the whole game, so the game runs them itself.
pub enum Work {
    Plain(fn(&mut World, &mut Resources)),
    TickScripts,
    NotifyScripts,
}

const fn system(name: &'static str, run: fn(&mut World, &mut Resources)) -> System {
    System { name, work: Work::Plain(run) }
}

pub const SYSTEMS: &[System] = &[
    System { name: "tick scripts", work: Work::TickScripts },
    system("move platforms", jumping::move_platforms),
    system("unlock doors", jumping::unlock_doors),
    system("lay out walls", |_, resources| resources.lay_out_stage()),
    system("steer", walking::steer),
    system("look", monsters::look),
    system("prowl", monsters::prowl),
    system("stagger", combat::stagger),
    system("run and jump", jumping::run_and_jump),
    system("fall", moving::fall),
    system("travel", moving::travel),
    system("slip into gaps", walking::slip_into_gaps),
    system("bounce", moving::bounce),
    system("jostle", jostling::jostle),
    system("strike", combat::strike),
    system("hurt", combat::hurt),
    System { name: "notify scripts", work: Work::NotifyScripts },
    system("die", combat::die),
    system("pick up", touching::pick_up),
    system("open doors", touching::open_doors),
    system("leave", touching::leave),
    system("animate", animation::animate),
];
