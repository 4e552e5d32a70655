//! What is selected in the level that is shown: a layer, cells and entities.

use std::collections::BTreeSet;

use super::entity_index::{EntityIndex, Spot, Target};
use super::field_pick::FieldPick;
use crate::grid::{Cell, Rect};
use crate::id::{EntityId, LayerId};
use crate::paint::Selection;
use crate::project::{Entity, Layer, Level};

#[derive(Default)]
pub struct LayerSelection {
    pub selected: Option<LayerId>,
    /// The one layer or group that shows.
    pub solo: Option<LayerId>,
}

impl LayerSelection {
    /// Whether a layer is drawn. A soloed layer is drawn even if it is hidden.
    pub fn shows(&self, level: &Level, layer: &Layer) -> bool {
        let Some(solo) = self.solo else { return level.style_of(layer).visible };
        let mut below_solo = level.lineage(layer).take_while(|ancestor| ancestor.id != solo);
        level.is_within(layer, solo) && below_solo.all(|ancestor| ancestor.style.visible)
    }

    /// Clears references to layers that the level does not have.
    pub fn follow(&mut self, level: &Level) {
        if self.selected.and_then(|id| level.layer(id)).is_none() {
            // Decoration goes on the tile layer just under the entities.
            let under_entities = level.layers.iter().take_while(|layer| !layer.holds_entities());
            let decoration = under_entities
                .filter(|layer| {
                    layer.holds_tiles() && level.style_of(layer).visible && !level.is_locked(layer)
                })
                .last();
            self.selected = decoration.or(level.layers.last()).map(|layer| layer.id);
        }
        if self.solo.is_some_and(|id| level.layer(id).is_none()) {
            self.solo = None;
        }
    }
}

#[derive(Default)]
pub struct MapSelection {
    pub cells: Option<Selection>,
    pub entity_ids: BTreeSet<EntityId>,
    /// The field whose value the next click on the map sets.
    pub pick: Option<FieldPick>,
    index: EntityIndex,
}

impl MapSelection {
    /// The selected entities that the level has, each with its layer.
    pub fn entities(&self) -> &[(LayerId, Entity)] {
        self.index.selected()
    }

    /// An arrow from each entity of the level to each entity that it refers to.
    pub fn arrows(&self) -> &[(Spot, Target)] {
        self.index.arrows()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_none() && self.entities().is_empty()
    }

    /// The box round the selected cells, within the level.
    pub fn area_in(&self, level: &Level) -> Option<Rect> {
        let area = self.cells.as_ref()?.bounds.intersection(level.size.rect());
        (!area.is_empty()).then_some(area)
    }

    /// Selects these cells, and no entities.
    pub fn select_only(&mut self, cells: Option<Selection>) {
        self.cells = cells;
        self.entity_ids.clear();
    }

    /// Drops the selected cells that lie outside `area`.
    pub fn clip_to(&mut self, area: Rect) {
        if let Some(cells) = &self.cells
            && cells.bounds.union(area) != area
        {
            self.cells = cells.moved(Cell::ZERO, area.size());
        }
    }

    pub fn follow(&mut self, level: &Level) {
        self.index.follow(level, &self.entity_ids);
    }
}
