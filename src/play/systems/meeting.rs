//! Notices when the player touches, uses or hits an entity that has a script.

use hecs::World;

use super::combat::swing_hits;
use super::entities::pawn;
use super::walking::SWING_TICKS;
use crate::play::components::{Attack, Blueprint, Position, Script, Walker};
use crate::play::resources::Resources;

// How near the player's centre must come to an entity, in cells.
const TOUCH_MARGIN: f64 = 0.3;
const USE_MARGIN: f64 = 0.7;

pub struct Meeting {
    pub serial: u32,
    /// The player has just come into touch with it.
    pub is_touched: bool,
    pub is_used: bool,
    pub is_hit: bool,
}

/// The meetings of this tick, in the order of the entities' serials.
pub fn scripts_met(world: &mut World, resources: &Resources) -> Vec<Meeting> {
    let pawn = pawn(world);
    let uses = resources.keys.space && !resources.last_keys.space;
    let attacker = pawn.and_then(|pawn| world.query_one_mut::<(&Walker, &Attack)>(pawn).ok());
    let swing =
        attacker.filter(|(walker, _)| walker.swing_left == SWING_TICKS).map(|(walker, _)| walker.facing);
    let mut meetings = Vec::new();
    for (script, blueprint, position) in
        world.query_mut::<(&mut Script, &Blueprint, &Position)>().without::<&Walker>()
    {
        let is_within = |margin| pawn.is_some() && resources.is_player_near(blueprint, position.now, margin);
        // Nobody gets into an entity that blocks.
        let is_touching = is_within(if blueprint.blocks { USE_MARGIN } else { TOUCH_MARGIN });
        let was_touching = std::mem::replace(&mut script.is_touching, is_touching);
        let hits =
            |facing| swing_hits(&resources.collision, resources.player, facing, blueprint, position.now);
        let meeting = Meeting {
            serial: blueprint.serial,
            is_touched: is_touching && !was_touching,
            is_used: uses && is_within(USE_MARGIN),
            is_hit: swing.is_some_and(hits),
        };
        if meeting.is_touched || meeting.is_used || meeting.is_hit {
            meetings.push(meeting);
        }
    }
    meetings.sort_by_key(|meeting| meeting.serial);
    meetings
}
