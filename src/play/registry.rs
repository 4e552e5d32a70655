//! The components that an entity kind can list, what each depends on, and the order that follows.

use hecs::{Entity, EntityBuilder, World};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use super::components::{
    Animation, Appearance, Ball, Collider, Door, Exit, Key, Origin, Start, Velocity, Walker,
};
use crate::error::{Result, ensure};
use crate::grid::Cell;
use crate::project::EntityKind;

const BALL_SPEED: f64 = 0.07;

pub struct ComponentType {
    pub name: &'static str,
    pub needs: &'static [&'static str],
    pub register: fn(&Origin, &mut EntityBuilder),
    /// Runs after that of every component in `needs`.
    pub initialise: Option<fn(&mut World, Entity)>,
}

impl ComponentType {
    pub const fn new(
        name: &'static str,
        needs: &'static [&'static str],
        register: fn(&Origin, &mut EntityBuilder),
    ) -> Self {
        Self { name, needs, register, initialise: None }
    }

    const fn initialised(self, initialise: fn(&mut World, Entity)) -> Self {
        Self { initialise: Some(initialise), ..self }
    }
}

pub const COMPONENTS: &[ComponentType] = &[
    ComponentType::new("Sprite", &[], |origin, to| {
        if let Some(tile) = origin.kind.sprite_of(&origin.entity) {
            to.add(Appearance { tile, layer: origin.layer });
        }
    }),
    ComponentType::new("Animation", &["Sprite"], |_, to| {
        _ = to.add(Animation { action: "idle", facing: Cell::new(0, 1), age: 0 })
    })
    .initialised(desynchronise),
    ComponentType::new("Collider", &[], |_, to| _ = to.add(Collider { half: 0.4, blocked: [false; 2] })),
    ComponentType::new("Velocity", &[], |_, to| _ = to.add(Velocity([0.0; 2]))),
    ComponentType::new("Ball", &["Collider", "Velocity"], |_, to| _ = to.add(Ball)).initialised(launch),
    ComponentType::new("Walker", &["Collider", "Velocity"], |_, to| _ = to.add(Walker::default())),
    ComponentType::new("Start", &[], |_, to| _ = to.add(Start)),
    ComponentType::new("Exit", &[], |_, to| _ = to.add(Exit)),
    ComponentType::new("Key", &[], |_, to| _ = to.add(Key { doors: Vec::new() })),
    ComponentType::new("Door", &[], |_, to| _ = to.add(Door { unlocked: false })),
];

/// So that a roomful of monsters does not bob in step.
fn desynchronise(world: &mut World, entity: Entity) {
    if let Ok((origin, animation)) = world.query_one_mut::<(&Origin, &mut Animation)>(entity) {
        animation.age = origin.entity.id.0 % 64;
    }
}

fn launch(world: &mut World, entity: Entity) {
    if let Ok((origin, velocity, collider)) =
        world.query_one_mut::<(&Origin, &mut Velocity, &mut Collider)>(entity)
    {
        let sign = |bit: u32| if origin.entity.id.0 >> bit & 1 == 0 { 1.0 } else { -1.0 };
        velocity.0 = [BALL_SPEED * sign(8), 0.8 * BALL_SPEED * sign(9)];
        collider.half = 0.3;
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
