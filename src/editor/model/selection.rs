//! What is selected in the level that is shown: cells and entities.

use std::collections::BTreeSet;

use super::entity_index::{EntityIndex, Spot, Target};
use super::field_pick::FieldPick;
use crate::grid::Rect;
use crate::id::{EntityId, LayerId};
use crate::paint::Selection;
use crate::project::{Entity, Level};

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
            self.cells = cells.clipped(area.size());
        }
    }

    pub fn follow(&mut self, level: &Level) {
        self.index.follow(level, &self.entity_ids);
    }
}
