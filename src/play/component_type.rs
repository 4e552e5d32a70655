//! How a type of component is declared: what it needs, which fields it reads, and what it does in each phase.

use hecs::{Entity, EntityBuilder, World};
use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use super::components::Blueprint;
use crate::error::{Result, ensure, error};
use crate::field::Field;
use crate::motion::TICKS_PER_SECOND;

const LARGEST_SETTING: f64 = 1e6;

/// A field that a component reads.
pub struct Setting {
    pub name: &'static str,
    /// The value for an entity that lacks the field.
    pub default: Field,
}

impl Setting {
    pub(super) fn number(&self, blueprint: &Blueprint) -> f64 {
        let own = blueprint.entity.fields.get(self.name).and_then(Field::number);
        own.or(self.default.number()).unwrap_or(0.0).clamp(0.0, LARGEST_SETTING)
    }

    /// Converts a setting in cells a second to cells a tick.
    pub(super) fn per_tick(&self, blueprint: &Blueprint) -> f64 {
        self.number(blueprint) / f64::from(TICKS_PER_SECOND)
    }

    /// Converts a setting in seconds to ticks.
    pub(super) fn in_ticks(&self, blueprint: &Blueprint) -> f64 {
        self.number(blueprint) * f64::from(TICKS_PER_SECOND)
    }
}

/// Makes an entity's component from its blueprint.
pub type Build = fn(&Blueprint, &mut EntityBuilder);
pub type Hook = fn(&mut World, Entity);

pub struct ComponentType {
    pub name: &'static str,
    pub help: &'static str,
    /// The names of the components that a kind must also list.
    pub needs: &'static [&'static str],
    pub settings: &'static [&'static Setting],
    build: Build,
    /// This runs after the same hook of every component in `needs`.
    pub(super) initialise: Option<Hook>,
    /// This runs once every entity is complete.
    pub(super) begin: Option<Hook>,
}

impl ComponentType {
    pub(super) const fn new(name: &'static str, help: &'static str, build: Build) -> Self {
        Self { name, help, needs: &[], settings: &[], build, initialise: None, begin: None }
    }

    pub(super) const fn needing(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    pub(super) const fn reading(self, settings: &'static [&'static Setting]) -> Self {
        Self { settings, ..self }
    }

    pub(super) const fn on_initialise(self, hook: Hook) -> Self {
        Self { initialise: Some(hook), ..self }
    }

    pub(super) const fn on_begin(self, hook: Hook) -> Self {
        Self { begin: Some(hook), ..self }
    }

    /// Gives an entity this component. `builder` is empty before and after, and is passed in to reuse its memory.
    pub(super) fn add_to(&self, world: &mut World, entity: Entity, builder: &mut EntityBuilder) {
        match world.get::<&Blueprint>(entity) {
            Ok(blueprint) => (self.build)(&blueprint, builder),
            Err(_) => return,
        }
        // This cannot fail, since the entity has just been found.
        let _ = world.insert(entity, builder.build());
    }
}

/// Sorts components so that each comes after those that it needs.
pub fn in_dependency_order(components: &[ComponentType]) -> Result<Vec<&ComponentType>> {
    let mut graph = DiGraphMap::<usize, ()>::new();
    for (index, component) in components.iter().enumerate() {
        graph.add_node(index);
        for need in component.needs {
            let needed = components.iter().position(|other| other.name == *need).ok_or_else(|| {
                error!("component {} depends on {need}, which does not exist", component.name)
            })?;
            graph.add_edge(index, needed, ());
        }
    }
    let mut order = Vec::new();
    for group in tarjan_scc(&graph) {
        let mut names: Vec<_> = group.iter().map(|&index| components[index].name).collect();
        names.sort_unstable();
        let is_cycle = group.len() > 1 || graph.contains_edge(group[0], group[0]);
        ensure!(!is_cycle, "components depend on each other in a cycle: {}", names.join(", "));
        order.push(&components[group[0]]);
    }
    Ok(order)
}
