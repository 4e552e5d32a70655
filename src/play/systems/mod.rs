//! What happens in a tick. A system is a plain function, and the systems run in the order of [`SYSTEMS`].

mod animation;
mod combat;
mod entities;
mod jostling;
mod monsters;
mod moving;
mod touching;
mod walking;

use std::time::{Duration, Instant};

use hecs::World;

pub use self::animation::show_first_frame;
pub use self::combat::{SWING_REACH, swing_hits};
pub use self::entities::{despawn, pawn};
pub use self::touching::EXIT_CLEARANCE;
use super::resources::Resources;

/// Each tick counts for one part in this many of a system's smoothed time.
const TIMING_SMOOTHING: u32 = 16;

pub struct System {
    pub name: &'static str,
    run: fn(&mut World, &mut Resources),
}

pub const SYSTEMS: &[System] = &[
    System { name: "steer", run: walking::steer },
    System { name: "look", run: monsters::look },
    System { name: "prowl", run: monsters::prowl },
    System { name: "stagger", run: combat::stagger },
    System { name: "fall", run: moving::fall },
    System { name: "travel", run: moving::travel },
    System { name: "slip into gaps", run: walking::slip_into_gaps },
    System { name: "bounce", run: moving::bounce },
    System { name: "jostle", run: jostling::jostle },
    System { name: "strike", run: combat::strike },
    System { name: "hurt", run: combat::hurt },
    System { name: "die", run: combat::die },
    System { name: "pick up", run: touching::pick_up },
    System { name: "open doors", run: touching::open_doors },
    System { name: "leave", run: touching::leave },
    System { name: "animate", run: animation::animate },
];

/// Runs every system once, and updates the smoothed time of each.
pub fn run(world: &mut World, resources: &mut Resources, timings: &mut [Duration]) {
    let mut started = Instant::now();
    for (system, timing) in SYSTEMS.iter().zip(timings) {
        (system.run)(world, resources);
        let ended = Instant::now();
        *timing = (*timing * (TIMING_SMOOTHING - 1) + (ended - started)) / TIMING_SMOOTHING;
        started = ended;
    }
}
