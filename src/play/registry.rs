//! The components that an entity kind can list, what each depends on, and the order that follows.

use hecs::{Entity, EntityBuilder, World};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use super::TICKS_PER_SECOND;
use super::components::{
    Animation, Appearance, Attack, Ball, Chase, Collider, Door, Exit, Health, Hurts, Key, Ladder, Origin,
    Patrol, Start, Trap, Treasure, Velocity, Walker,
};
use crate::error::{Result, ensure};
use crate::field::{self, Field, FieldType};
use crate::grid::Cell;
use crate::project::EntityKind;

/// A field that a component reads, and its value where the entity has none.
pub struct Setting(pub &'static str, pub Field);

impl Setting {
    fn of(&self, origin: &Origin) -> f64 {
        let own = origin.entity.fields.get(self.0).and_then(Field::number);
        own.or(self.1.number()).unwrap_or(0.0).clamp(0.0, 1e6)
    }

    /// For a setting in cells a second.
    fn per_tick(&self, origin: &Origin) -> f64 {
        self.of(origin) / f64::from(TICKS_PER_SECOND)
    }

    /// For a setting in seconds.
    fn ticks(&self, origin: &Origin) -> f64 {
        self.of(origin) * f64::from(TICKS_PER_SECOND)
    }
}

static HEALTH: Setting = Setting("health", Field::Integer(3));
static DAMAGE: Setting = Setting("damage", Field::Integer(1));
static VALUE: Setting = Setting("value", Field::Integer(10));
static WALKING: Setting = Setting("speed", Field::Float(6.0));
static JUMP: Setting = Setting("jump", Field::Float(3.3));
static ROLLING: Setting = Setting("speed", Field::Float(4.2));
static PROWLING: Setting = Setting("speed", Field::Float(3.0));
static ROUTE: Setting = Setting("patrol", Field::List(FieldType::Point, Vec::new()));
static SIGHT: Setting = Setting("sight", Field::Float(6.0));
static PATIENCE: Setting = Setting("patience", Field::Float(3.0));
static PERIOD: Setting = Setting("period", Field::Float(2.0));
static DESTINATION: Setting = Setting("to", Field::Reference(None));
static LOCK: Setting = Setting(crate::project::kinds::LOCK_FIELD, Field::Text(String::new()));

type Hook = fn(&mut World, Entity);

pub struct ComponentType {
    pub name: &'static str,
    pub help: &'static str,
    pub needs: &'static [&'static str],
    pub settings: &'static [&'static Setting],
    pub register: fn(&Origin, &mut EntityBuilder),
    /// Runs after that of every component in `needs`.
    pub initialise: Option<Hook>,
    /// Runs once every entity is whole.
    pub begin: Option<Hook>,
}

impl ComponentType {
    pub const fn new(
        name: &'static str,
        help: &'static str,
        register: fn(&Origin, &mut EntityBuilder),
    ) -> Self {
        Self { name, help, needs: &[], settings: &[], register, initialise: None, begin: None }
    }

    pub const fn needing(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    const fn reading(self, settings: &'static [&'static Setting]) -> Self {
        Self { settings, ..self }
    }

    const fn initialised(self, initialise: Hook) -> Self {
        Self { initialise: Some(initialise), ..self }
    }

    const fn beginning(self, begin: Hook) -> Self {
        Self { begin: Some(begin), ..self }
    }
}

const MOVING: &[&str] = &["Collider", "Velocity"];

pub static COMPONENTS: &[ComponentType] = &[
    ComponentType::new("Sprite", "Shows in Play", |origin, to| {
        origin.kind.sprite_of(&origin.entity).into_iter().for_each(|tile| _ = to.add(Appearance { tile }))
    }),
    ComponentType::new("Animation", "Plays its kind's frames for what it is doing", |_, to| {
        to.add(Animation { action: "idle", facing: Cell::new(0, 1), age: 0 });
    })
    .needing(&["Sprite"])
    .initialised(desynchronise)
    .beginning(super::systems::show_first_frame),
    ComponentType::new("Collider", "Walls and other colliders stop it", |origin, to| {
        let [width, height] = origin.entity.size;
        to.add(Collider { half: (0.4 * width.min(height)).clamp(0.05, 8.0), ..Collider::default() });
    }),
    ComponentType::new("Velocity", "It can move", |_, to| _ = to.add(Velocity([0.0; 2]))),
    ComponentType::new("Ball", "Bounces about", |_, to| _ = to.add(Ball))
        .needing(MOVING)
        .reading(&[&ROLLING])
        .initialised(launch),
    ComponentType::new("Walker", "Moves by the keys, if it is the player", |origin, to| {
        let (speed, jump) = (WALKING.per_tick(origin), JUMP.of(origin));
        to.add(Walker { speed, jump, facing: Cell::new(0, 1), swing_left: 0, is_climbing: false });
    })
    .needing(MOVING)
    .reading(&[&WALKING, &JUMP]),
    ComponentType::new("Health", "It can be hurt, and killed", |origin, to| {
        let most = HEALTH.of(origin).max(1.0);
        to.add(Health { now: most, most, ..Health::default() });
    })
    .reading(&[&HEALTH]),
    ComponentType::new("Attack", "Its swing hurts whatever has health", |origin, to| {
        _ = to.add(Attack(DAMAGE.of(origin)))
    })
    .needing(&["Walker"])
    .reading(&[&DAMAGE]),
    ComponentType::new("Hurts", "Hurts the player at a touch", |origin, to| {
        _ = to.add(Hurts(DAMAGE.of(origin)))
    })
    .reading(&[&DAMAGE]),
    ComponentType::new("Trap", "Hurts for only a part of each period", |origin, to| {
        _ = to.add(Trap { period: PERIOD.ticks(origin), age: 0.0 })
    })
    .needing(&["Hurts"])
    .reading(&[&PERIOD]),
    ComponentType::new(
        "Patrol",
        "Walks through its points, or along a path that it refers to; with neither it wanders",
        |origin, to| {
            to.add(Patrol {
                speed: PROWLING.per_tick(origin),
                home: origin.entity.cell(),
                ..Patrol::default()
            });
        },
    )
    .needing(MOVING)
    .reading(&[&PROWLING, &ROUTE])
    .beginning(linger),
    ComponentType::new(
        "Chase",
        "Goes after the player on sight, until its patience runs out",
        |origin, to| {
            to.add(Chase { sight: SIGHT.of(origin), patience: PATIENCE.ticks(origin), interest: 0.0 });
        },
    )
    .needing(&["Patrol"])
    .reading(&[&SIGHT, &PATIENCE]),
    ComponentType::new("Treasure", "Adds to the score when it is touched", |origin, to| {
        _ = to.add(Treasure(VALUE.of(origin) as i64))
    })
    .reading(&[&VALUE]),
    ComponentType::new("Ladder", "It can be climbed, in side view", |_, to| _ = to.add(Ladder)),
    ComponentType::new("Start", "The player begins here", |_, to| _ = to.add(Start)),
    ComponentType::new("Exit", "Leads to the entity that it refers to, or else wins", |origin, to| {
        to.add(Exit { to: field::references(&origin.entity.fields).next(), is_armed: true });
    })
    .reading(&[&DESTINATION]),
    ComponentType::new("Key", "Opens the doors that have its lock", |_, to| _ = to.add(Key))
        .reading(&[&LOCK]),
    ComponentType::new("Door", "Opens for the key that has its lock", |_, to| _ = to.add(Door { key: None }))
        .reading(&[&LOCK]),
];

/// So that a roomful of monsters does not bob in step.
fn desynchronise(world: &mut World, entity: Entity) {
    if let Ok((origin, animation)) = world.query_one_mut::<(&Origin, &mut Animation)>(entity) {
        animation.age = origin.entity.id.0 % 64;
    }
}

/// Nor set off in step.
fn linger(world: &mut World, entity: Entity) {
    if let Ok((origin, patrol)) = world.query_one_mut::<(&Origin, &mut Patrol)>(entity) {
        patrol.rest = origin.entity.id.0 % 60;
    }
}

fn launch(world: &mut World, entity: Entity) {
    if let Ok((origin, velocity, collider)) =
        world.query_one_mut::<(&Origin, &mut Velocity, &mut Collider)>(entity)
    {
        let sign = |bit: u32| if origin.entity.id.0 >> bit & 1 == 0 { 1.0 } else { -1.0 };
        velocity.0 = [sign(8), 0.8 * sign(9)].map(|way| way * ROLLING.per_tick(origin));
        collider.half *= 0.75;
    }
}

/// Each component after those that it depends on.
pub fn in_dependency_order(components: &[ComponentType]) -> Result<Vec<&ComponentType>> {
    let mut graph = DiGraphMap::<usize, ()>::new();
    for (index, component) in components.iter().enumerate() {
        graph.add_node(index);
        for need in component.needs {
            let found = components.iter().position(|other| other.name == *need);
            ensure!(found.is_some(), "component {} depends on {need}, which does not exist", component.name);
            graph.extend(found.map(|need| (index, need)));
        }
    }
    let mut order = Vec::new();
    for cycle in tarjan_scc(&graph) {
        let mut names: Vec<_> = cycle.iter().map(|&index| components[index].name).collect();
        names.sort_unstable();
        let alone = cycle.len() == 1 && !graph.contains_edge(cycle[0], cycle[0]);
        ensure!(alone, "components depend on each other in a cycle: {}", names.join(", "));
        order.push(&components[cycle[0]]);
    }
    Ok(order)
}

pub fn validate_kind(kind: &EntityKind) -> Result<()> {
    for name in &kind.components {
        let component = COMPONENTS.iter().find(|component| component.name == name);
        ensure!(
            component.is_some(),
            "entity kind \"{}\" lists component {name}, which does not exist",
            kind.name
        );
        for need in component.iter().flat_map(|component| component.needs) {
            ensure!(kind.has(need), "entity kind \"{}\": component {name} also needs {need}", kind.name);
        }
    }
    Ok(())
}
