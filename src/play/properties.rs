//! The numbers of components that the inspector shows and sets.

use std::ops::RangeInclusive;

use hecs::{Entity, World};

use super::components::{
    Attack, Chase, Collider, Health, Hurts, Patrol, Position, Trap, Treasure, Velocity, Walker,
};
use crate::motion::TICKS_PER_SECOND;

/// One number of one component, in the units of fields: cells and seconds. Saved runs store its two names.
pub struct Property {
    pub component: &'static str,
    pub name: &'static str,
    /// This returns `None` if the entity lacks the component.
    pub get: fn(&World, Entity) -> Option<f64>,
    pub set: fn(&World, Entity, f64),
}

const WALL_JUMP: &str = "wall_jump";

impl Property {
    /// Whether it is 0 for off and 1 for on.
    pub fn is_switch(&self) -> bool {
        self.name == WALL_JUMP
    }
}

/// The inspector shows the stored value times `scale`, and clamps what it sets to `range`.
macro_rules! property {
    ($component:ident, $name:literal, |$binding:ident| $place:expr, $scale:expr, $range:expr) => {
        Property {
            component: stringify!($component),
            name: $name,
            get: |world, entity| {
                let $binding = world.get::<&$component>(entity).ok()?;
                Some($place as f64 * $scale)
            },
            set: |world, entity, value| {
                if let Ok(mut $binding) = world.get::<&mut $component>(entity) {
                    $place = (value.clamp(*$range.start(), *$range.end()) / $scale) as _;
                }
            },
        }
    };
}

const UNSCALED: f64 = 1.0;
const PER_SECOND: f64 = TICKS_PER_SECOND as f64;
const SECONDS: f64 = 1.0 / PER_SECOND;
const SIGNED: RangeInclusive<f64> = -1e4..=1e4;
const POSITIVE: RangeInclusive<f64> = 0.0..=1e6;
const COLLIDER_HALVES: RangeInclusive<f64> = Collider::MIN_HALF..=Collider::MAX_HALF;

pub const PROPERTIES: &[Property] = &[
    property!(Position, "x", |position| position.now.x, UNSCALED, SIGNED),
    property!(Position, "y", |position| position.now.y, UNSCALED, SIGNED),
    property!(Velocity, "x", |velocity| velocity.0.x, PER_SECOND, SIGNED),
    property!(Velocity, "y", |velocity| velocity.0.y, PER_SECOND, SIGNED),
    property!(Collider, "half", |collider| collider.half, UNSCALED, COLLIDER_HALVES),
    property!(Walker, "speed", |walker| walker.abilities.speed, PER_SECOND, POSITIVE),
    property!(Walker, "jump", |walker| walker.abilities.jump, UNSCALED, POSITIVE),
    property!(Walker, "jump_time", |walker| walker.abilities.jump_time, SECONDS, POSITIVE),
    property!(Walker, "run_up", |walker| walker.abilities.run_up, SECONDS, POSITIVE),
    Property {
        component: "Walker",
        name: "air_jumps",
        get: |world, entity| Some(world.get::<&Walker>(entity).ok()?.abilities.air_jumps.into()),
        set: |world, entity, value| {
            if let Ok(mut walker) = world.get::<&mut Walker>(entity) {
                walker.abilities.air_jumps = value.round() as u8;
            }
        },
    },
    Property {
        component: "Walker",
        name: WALL_JUMP,
        get: |world, entity| Some(u8::from(world.get::<&Walker>(entity).ok()?.abilities.wall_jump).into()),
        set: |world, entity, value| {
            if let Ok(mut walker) = world.get::<&mut Walker>(entity) {
                walker.abilities.wall_jump = value > 0.0;
            }
        },
    },
    property!(Health, "now", |health| health.current, UNSCALED, POSITIVE),
    property!(Health, "most", |health| health.max, UNSCALED, POSITIVE),
    property!(Attack, "damage", |attack| attack.damage, UNSCALED, POSITIVE),
    property!(Hurts, "damage", |hurts| hurts.damage, UNSCALED, POSITIVE),
    property!(Trap, "period", |trap| trap.period, SECONDS, POSITIVE),
    property!(Patrol, "speed", |patrol| patrol.speed, PER_SECOND, POSITIVE),
    property!(Chase, "sight", |chase| chase.sight, UNSCALED, POSITIVE),
    property!(Chase, "patience", |chase| chase.patience, SECONDS, POSITIVE),
    property!(Chase, "interest", |chase| chase.interest, SECONDS, POSITIVE),
    property!(Treasure, "value", |treasure| treasure.value, UNSCALED, POSITIVE),
];
