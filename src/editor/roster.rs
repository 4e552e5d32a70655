//! What the window needs to know about the level's entities, worked out only when they change.

use std::collections::{BTreeSet, HashMap};

use crate::field::{self, Reference};
use crate::grid::Point;
use crate::id::Id;
use crate::project::{Entities, Entity, Level};

/// Where an entity's centre is: on which layer, and in which of its cells.
pub type Spot = (Id, Point);

pub enum Target {
    Here(Spot),
    Elsewhere(Reference),
}

#[derive(Default)]
pub struct Roster {
    seen: Option<(Id, Vec<(Id, Entities)>)>,
    ids: BTreeSet<Id>,
    chosen: Vec<(Id, Entity)>,
    arrows: Vec<(Spot, Target)>,
}

impl Roster {
    /// The chosen entities, each with its layer.
    pub fn chosen(&self) -> &[(Id, Entity)] {
        &self.chosen
    }

    /// From each entity to those that it refers to.
    pub fn arrows(&self) -> &[(Spot, Target)] {
        &self.arrows
    }

    pub fn follow(&mut self, level: &Level, ids: &BTreeSet<Id>) {
        let layers = level.layers.iter().filter(|layer| layer.holds_entities());
        let now = Some((level.id, layers.clone().map(|layer| (layer.id, layer.entities.clone())).collect()));
        let all = || layers.clone().flat_map(|layer| layer.entities.iter().map(|entity| (layer.id, entity)));
        let is_stale = self.seen != now;
        if is_stale || self.ids != *ids {
            self.ids.clone_from(ids);
            let chosen = all().take_while(|_| !ids.is_empty()).filter(|(_, entity)| ids.contains(&entity.id));
            self.chosen = chosen.map(|(layer, entity)| (layer, entity.clone())).collect();
        }
        if is_stale {
            let from_each = all().flat_map(|(layer, it)| {
                field::references(&it.fields).map(move |to| ((layer, it.centre()), to))
            });
            let links: Vec<_> = from_each.collect();
            let wanted: BTreeSet<_> = links.iter().map(|link| link.1.entity).collect();
            let targets =
                all().take_while(|_| !wanted.is_empty()).filter(|(_, entity)| wanted.contains(&entity.id));
            let spots: HashMap<_, _> =
                targets.map(|(layer, entity)| (entity.id, (layer, entity.centre()))).collect();
            let target = |to: Reference| {
                if to.level == level.id {
                    spots.get(&to.entity).map(|&it| Target::Here(it))
                } else {
                    Some(Target::Elsewhere(to))
                }
            };
            self.arrows = links.into_iter().filter_map(|(from, to)| Some((from, target(to)?))).collect();
        }
        self.seen = now;
    }
}
