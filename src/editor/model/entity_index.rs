//! A cache of the selected entities and of the references between entities, since a level may have a great many.

use std::collections::{BTreeSet, HashMap};

use crate::field::{self, Reference};
use crate::grid::Point;
use crate::id::{EntityId, LayerId, LevelId};
use crate::project::{Entities, Entity, Level};

/// Where an entity's centre is.
#[derive(Clone, Copy)]
pub struct Spot {
    pub layer: LayerId,
    /// In the cells of that layer.
    pub centre: Point,
}

/// Where a reference leads.
pub enum Target {
    Here(Spot),
    /// To another level.
    Elsewhere(Reference),
}

#[derive(Default)]
pub struct EntityIndex {
    /// The level, its entities and the selected ids that the rest was worked out from.
    level: Option<LevelId>,
    layers: Vec<(LayerId, Entities)>,
    selected_ids: BTreeSet<EntityId>,
    selected: Vec<(LayerId, Entity)>,
    arrows: Vec<(Spot, Target)>,
}

impl EntityIndex {
    pub fn selected(&self) -> &[(LayerId, Entity)] {
        &self.selected
    }

    pub fn arrows(&self) -> &[(Spot, Target)] {
        &self.arrows
    }

    pub fn follow(&mut self, level: &Level, selected_ids: &BTreeSet<EntityId>) {
        let entity_layers = level.layers.iter().filter(|layer| layer.holds_entities());
        let layers: Vec<_> = entity_layers.map(|layer| (layer.id, layer.entities().clone())).collect();
        let entities_changed = self.level != Some(level.id) || self.layers != layers;
        self.level = Some(level.id);
        self.layers = layers;
        if entities_changed || self.selected_ids != *selected_ids {
            self.selected_ids.clone_from(selected_ids);
            self.selected = self.find(selected_ids).map(|(layer, entity)| (layer, entity.clone())).collect();
        }
        if entities_changed {
            self.arrows = self.find_arrows(level.id);
        }
    }

    fn all(&self) -> impl Iterator<Item = (LayerId, &Entity)> {
        self.layers.iter().flat_map(|(layer, entities)| entities.iter().map(|entity| (*layer, entity)))
    }

    /// The search ends once all are found, so that finding none costs nothing.
    fn find(&self, ids: &BTreeSet<EntityId>) -> impl Iterator<Item = (LayerId, &Entity)> {
        self.all().filter(|(_, entity)| ids.contains(&entity.id)).take(ids.len())
    }

    fn find_arrows(&self, level: LevelId) -> Vec<(Spot, Target)> {
        let mut references = Vec::new();
        for (layer, entity) in self.all() {
            for reference in field::references(&entity.fields) {
                references.push((Spot { layer, centre: entity.centre() }, reference));
            }
        }
        let target_ids = references.iter().map(|(_, reference)| reference.entity).collect();
        let spots: HashMap<_, _> = self
            .find(&target_ids)
            .map(|(layer, entity)| (entity.id, Spot { layer, centre: entity.centre() }))
            .collect();
        let mut arrows = Vec::new();
        for (from, reference) in references {
            if reference.level != level {
                arrows.push((from, Target::Elsewhere(reference)));
            } else if let Some(&spot) = spots.get(&reference.entity) {
                arrows.push((from, Target::Here(spot)));
            }
        }
        arrows
    }
}
