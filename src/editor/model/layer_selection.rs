//! Which layers are selected, and how that changes what is drawn and what the tools reach.

use std::collections::BTreeSet;

use crate::id::LayerId;
use crate::paint::Surface;
use crate::project::{Layer, Level, Style};

/// While the others are dimmed, a layer under the selected ones is this bright, and one over them this opaque.
const DIMMED_BRIGHTNESS: f64 = 0.4;
const DIMMED_OPACITY: f64 = 0.25;

#[derive(Default)]
pub struct LayerSelection {
    /// The current layer, which a single tile or entity goes on.
    pub selected: Option<LayerId>,
    /// All selected layers, when there are several. They count only while the current layer is among them.
    several: BTreeSet<LayerId>,
    /// The one layer or group that shows.
    pub solo: Option<LayerId>,
}

impl LayerSelection {
    pub fn contains(&self, id: LayerId) -> bool {
        self.selected.is_some_and(|current| {
            current == id || self.several.contains(&current) && self.several.contains(&id)
        })
    }

    /// The selected layers, from the bottom to the top.
    pub fn all<'a>(&self, level: &'a Level) -> Vec<&'a Layer> {
        level.layers.iter().filter(|layer| self.contains(layer.id)).collect()
    }

    /// The selected layers that are in no selected group, from the bottom to the top.
    pub fn outermost(&self, level: &Level) -> Vec<LayerId> {
        let is_outermost =
            |layer: &&Layer| !level.lineage(layer).skip(1).any(|group| self.contains(group.id));
        self.all(level).into_iter().filter(is_outermost).map(|layer| layer.id).collect()
    }

    /// Whether a layer is selected, or is in a group that is.
    pub fn covers(&self, level: &Level, layer: &Layer) -> bool {
        level.lineage(layer).any(|outer| self.contains(outer.id))
    }

    /// Selects these layers and no others. The last becomes the current one.
    pub fn select(&mut self, layers: &[LayerId]) {
        self.selected = layers.last().copied();
        self.several = layers.iter().copied().collect();
    }

    /// Adds a layer, or takes it out unless it is the only one.
    pub fn toggle(&mut self, level: &Level, id: LayerId) {
        let mut layers: Vec<_> = self.all(level).iter().map(|layer| layer.id).collect();
        if !self.contains(id) {
            layers.push(id);
        } else if layers.len() > 1 {
            layers.retain(|&other| other != id);
        }
        self.select(&layers);
    }

    /// Selects the layers from the current one to `end`. A group that lies only partly between them is left out.
    pub fn extend_to(&mut self, level: &Level, end: LayerId) {
        let ends = [self.selected.unwrap_or(end), end].map(|id| level.layer_index(id).ok());
        let [Some(first), Some(last)] = ends else { return };
        let lowest = &level.layers[first.min(last)];
        let between = &level.layers[first.min(last)..=first.max(last)];
        let is_whole = |layer: &&Layer| layer.id == lowest.id || !level.is_within(lowest, layer.id);
        self.several = between.iter().filter(is_whole).map(|layer| layer.id).collect();
        self.several.extend([level.layers[first].id, end]);
    }

    /// What the tools reach while several layers or a group are selected: those that are shown and not locked, and
    /// that have the cell size of the current one, or else of the top tile layer.
    pub fn surface(&self, level: &Level) -> Option<Surface> {
        let current = level.layer(self.selected?)?;
        if !current.is_group() && self.all(level).len() == 1 {
            return None;
        }
        let is_reached =
            |layer: &&Layer| self.covers(level, layer) && self.shows(level, layer) && !level.is_locked(layer);
        let mut reached: Vec<_> = level.cell_layers().filter(is_reached).collect();
        let main = *reached.iter().max_by_key(|layer| (layer.holds_tiles(), layer.id == current.id))?;
        reached.retain(|layer| level.cell_size_of(layer) == level.cell_size_of(main));
        Some(Surface::Layers { main: main.id, all: reached.iter().map(|layer| layer.id).collect() })
    }

    /// Whether a layer is drawn. A soloed layer is drawn even if it is hidden.
    pub fn shows(&self, level: &Level, layer: &Layer) -> bool {
        let Some(solo) = self.solo else { return level.style_of(layer).visible };
        let mut below_solo = level.lineage(layer).take_while(|ancestor| ancestor.id != solo);
        level.is_within(layer, solo) && below_solo.all(|ancestor| ancestor.style.visible)
    }

    /// How a layer is drawn while all but the selected ones are dimmed.
    pub fn dimmed_style(&self, level: &Level, layer: &Layer) -> Style {
        let style = level.style_of(layer);
        if self.covers(level, layer) {
            return style;
        }
        let mut under_selection = level.layers.iter().take_while(|other| !self.covers(level, other));
        if under_selection.any(|other| other.id == layer.id) {
            Style { tint: style.tint.map(|channel| (f64::from(channel) * DIMMED_BRIGHTNESS) as u8), ..style }
        } else {
            Style { opacity: style.opacity * DIMMED_OPACITY, ..style }
        }
    }

    /// Clears references to layers that the level does not have.
    pub fn follow(&mut self, level: &Level) {
        self.several.retain(|&id| level.layer(id).is_some());
        if !self.selected.is_some_and(|current| self.several.contains(&current)) {
            self.several.clear();
        }
        if self.selected.and_then(|id| level.layer(id)).is_none() {
            // Decoration goes on the tile layer just under the entities.
            let under_entities = level.layers.iter().take_while(|layer| !layer.holds_entities());
            let decoration = under_entities
                .filter(|layer| {
                    layer.holds_tiles() && level.style_of(layer).visible && !level.is_locked(layer)
                })
                .last();
            let topmost_shown = level.layers.iter().rfind(|layer| level.style_of(layer).visible);
            self.selected = decoration.or(topmost_shown).or(level.layers.last()).map(|layer| layer.id);
        }
        if self.solo.is_some_and(|id| level.layer(id).is_none()) {
            self.solo = None;
        }
    }
}
