//! The components that an entity kind can list, and how each is made from an entity's fields.

use hecs::{Entity, EntityBuilder, World};

use super::component_type::{ComponentType, Setting};
use super::components::{
    Action, Animation, Appearance, Attack, Ball, Blueprint, Chase, Collider, Door, Exit, Health, Hurts, Key,
    Ladder, Patrol, Platform, Script, Start, Trap, Treasure, Velocity, Walker,
};
use super::systems::show_first_frame;
use crate::error::{Result, ensure, error};
use crate::field::{self, Field, FieldType};
use crate::grid::{Cell, Vector};
use crate::motion::{Abilities, Body, FASTEST, Route, defaults};
use crate::project::{EntityKind, LOCK_FIELD, component};

static HEALTH: Setting = Setting { name: "health", default: Field::Integer(3) };
static DAMAGE: Setting = Setting { name: "damage", default: Field::Integer(1) };
static VALUE: Setting = Setting { name: "value", default: Field::Integer(10) };
static WALKER_SPEED: Setting = Setting { name: "speed", default: Field::Float(defaults::SPEED) };
static JUMP: Setting = Setting { name: "jump", default: Field::Float(defaults::JUMP) };
static JUMP_TIME: Setting = Setting { name: "jump_time", default: Field::Float(defaults::JUMP_TIME) };
static RUN_UP: Setting = Setting { name: "run_up", default: Field::Float(defaults::RUN_UP) };
static AIR_JUMPS: Setting = Setting { name: "air_jumps", default: Field::Integer(0) };
static WALL_JUMP: Setting = Setting { name: "wall_jump", default: Field::Bool(false) };
static PLATFORM_SPEED: Setting = Setting { name: "speed", default: Field::Float(2.0) };
static PLATFORM_ROUTE: Setting =
    Setting { name: "route", default: Field::List(FieldType::Point, Vec::new()) };
static BALL_SPEED: Setting = Setting { name: "speed", default: Field::Float(4.2) };
static PATROL_SPEED: Setting = Setting { name: "speed", default: Field::Float(3.0) };
static ROUTE: Setting = Setting { name: "patrol", default: Field::List(FieldType::Point, Vec::new()) };
static SIGHT: Setting = Setting { name: "sight", default: Field::Float(6.0) };
static PATIENCE: Setting = Setting { name: "patience", default: Field::Float(3.0) };
static PERIOD: Setting = Setting { name: "period", default: Field::Float(2.0) };
static DESTINATION: Setting = Setting { name: "to", default: Field::Reference(None) };
static LOCK: Setting = Setting { name: LOCK_FIELD, default: Field::Text(String::new()) };

const MOVING: &[&str] = &["Collider", "Velocity"];
const DOWN: Cell = Cell::new(0, 1);
/// Half of a collider's side, as a fraction of the entity's shorter side.
const COLLIDER_SCALE: f64 = 0.4;
/// A ball's collider is smaller than others by this factor.
const BALL_SCALE: f64 = 0.75;
/// A ball's speed down the level, as a fraction of its speed across.
const BALL_SLOPE: f64 = 0.8;
/// Animations and patrols start at different times within these numbers of ticks.
const ANIMATION_SPREAD: u32 = 64;
const PATROL_SPREAD: u32 = 60;

pub static COMPONENTS: &[ComponentType] = &[
    ComponentType::new(component::SPRITE, "Shows in Play", add_sprite),
    ComponentType::new("Animation", "Plays its kind's frames for what it is doing", add_animation)
        .needing(&[component::SPRITE])
        .on_initialise(offset_animation)
        .on_begin(show_first_frame),
    ComponentType::new("Collider", "Walls and other colliders stop it", add_collider),
    ComponentType::new("Velocity", "It can move", add_velocity),
    ComponentType::new("Ball", "Bounces about", add_ball)
        .needing(MOVING)
        .reading(&[&BALL_SPEED])
        .on_initialise(launch_ball),
    ComponentType::new(component::WALKER, "Moves by the keys, if it is the player", add_walker)
        .needing(MOVING)
        .reading(&[&WALKER_SPEED, &JUMP, &JUMP_TIME, &RUN_UP, &AIR_JUMPS, &WALL_JUMP]),
    ComponentType::new("Health", "It can be hurt, and killed", add_health).reading(&[&HEALTH]),
    ComponentType::new("Attack", "Its swing hurts whatever has health", add_attack)
        .needing(&["Walker"])
        .reading(&[&DAMAGE]),
    ComponentType::new("Hurts", "Hurts the player at a touch", add_hurts).reading(&[&DAMAGE]),
    ComponentType::new("Trap", "Hurts for only a part of each period", add_trap)
        .needing(&["Hurts"])
        .reading(&[&PERIOD]),
    ComponentType::new(
        "Patrol",
        "Walks through its points, or along a path that it refers to; with neither it wanders",
        add_patrol,
    )
    .needing(MOVING)
    .reading(&[&PATROL_SPEED, &ROUTE])
    .on_begin(delay_patrol),
    ComponentType::new("Chase", "Goes after the player on sight, until its patience runs out", add_chase)
        .needing(&["Patrol"])
        .reading(&[&SIGHT, &PATIENCE]),
    ComponentType::new("Treasure", "Adds to the score when it is touched", add_treasure).reading(&[&VALUE]),
    ComponentType::new(component::LADDER, "It can be climbed, in side view", add_ladder),
    ComponentType::new(component::START, "The player begins here", add_start),
    ComponentType::new(component::EXIT, "Leads to the entity that it refers to, or else wins", add_exit)
        .reading(&[&DESTINATION]),
    ComponentType::new(component::KEY, "Opens the doors that have its lock", add_key).reading(&[&LOCK]),
    ComponentType::new(component::DOOR, "Opens for the key that has its lock", add_door).reading(&[&LOCK]),
    ComponentType::new(
        component::PLATFORM,
        "It is stood on in side view, and carries the player through its points and back",
        add_platform,
    )
    .reading(&[&PLATFORM_SPEED, &PLATFORM_ROUTE]),
    ComponentType::new(component::SCRIPT, "Does what its script says", add_script),
];

/// Refuses a kind that lists an unknown component, or lacks one that another needs.
pub fn validate_kind(kind: &EntityKind) -> Result<()> {
    for name in &kind.components {
        let component = COMPONENTS.iter().find(|component| component.name == name).ok_or_else(|| {
            error!("entity kind \"{}\" lists component {name}, which does not exist", kind.name)
        })?;
        for need in component.needs {
            ensure!(kind.has(need), "entity kind \"{}\": component {name} also needs {need}", kind.name);
        }
    }
    Ok(())
}

fn add_sprite(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    if let Some(tile) = blueprint.kind.sprite_of(&blueprint.entity) {
        builder.add(Appearance { tile });
    }
}

fn add_animation(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Animation { action: Action::Idle, facing: DOWN, age: 0 });
}

/// Keeps a roomful of monsters from bobbing in step.
fn offset_animation(world: &mut World, entity: Entity) {
    if let Ok((blueprint, animation)) = world.query_one_mut::<(&Blueprint, &mut Animation)>(entity) {
        animation.age = blueprint.entity.id.0 % ANIMATION_SPREAD;
    }
}

fn add_collider(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    let size = blueprint.entity.size;
    let half = COLLIDER_SCALE * size.width.min(size.height);
    builder.add(Collider { half: half.clamp(Collider::MIN_HALF, Collider::MAX_HALF), ..Collider::default() });
}

fn add_velocity(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Velocity(Vector::zero()));
}

fn add_ball(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Ball);
}

/// Two bits of a ball's id choose the diagonal that it sets off on.
fn launch_ball(world: &mut World, entity: Entity) {
    if let Ok((blueprint, velocity, collider)) =
        world.query_one_mut::<(&Blueprint, &mut Velocity, &mut Collider)>(entity)
    {
        let sign_of_bit = |bit: u32| if blueprint.entity.id.0 & (1 << bit) == 0 { 1.0 } else { -1.0 };
        let direction = Vector::new(sign_of_bit(8), BALL_SLOPE * sign_of_bit(9));
        velocity.0 = direction * BALL_SPEED.per_tick(blueprint);
        collider.half *= BALL_SCALE;
    }
}

fn add_walker(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Walker {
        abilities: Abilities::of(&blueprint.entity.fields, blueprint.entity.size),
        body: Body::default(),
        facing: DOWN,
        swing_left: 0,
        is_climbing: false,
    });
}

fn add_health(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    let max = HEALTH.number(blueprint).max(1.0);
    builder.add(Health { current: max, max, ..Health::default() });
}

fn add_attack(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Attack { damage: DAMAGE.number(blueprint) });
}

fn add_hurts(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Hurts { damage: DAMAGE.number(blueprint) });
}

fn add_trap(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Trap { period: PERIOD.in_ticks(blueprint), age: 0.0 });
}

fn add_patrol(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    let speed = PATROL_SPEED.per_tick(blueprint);
    builder.add(Patrol { speed, home: blueprint.entity.cell(), ..Patrol::default() });
}

/// Keeps a roomful of monsters from setting off together.
fn delay_patrol(world: &mut World, entity: Entity) {
    if let Ok((blueprint, patrol)) = world.query_one_mut::<(&Blueprint, &mut Patrol)>(entity) {
        patrol.rest = blueprint.entity.id.0 % PATROL_SPREAD;
    }
}

fn add_chase(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Chase {
        sight: SIGHT.number(blueprint),
        patience: PATIENCE.in_ticks(blueprint),
        interest: 0.0,
    });
}

fn add_treasure(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Treasure { value: VALUE.number(blueprint) as i64 });
}

fn add_ladder(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Ladder);
}

fn add_platform(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    let route = Route { points: Vec::new(), speed: PLATFORM_SPEED.per_tick(blueprint).min(FASTEST) };
    builder.add(Platform { route, age: 0, last_centre: blueprint.entity.centre() });
}

fn add_script(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Script::default());
}

fn add_start(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Start);
}

fn add_exit(blueprint: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Exit { to: field::references(&blueprint.entity.fields).next(), is_armed: true });
}

fn add_key(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Key);
}

fn add_door(_: &Blueprint, builder: &mut EntityBuilder) {
    builder.add(Door { key: None });
}
