//! The order of a level's layers, and their groups. In the list, a group lies directly above its members.

use super::entity::{Entity, copies};
use super::layer::{Layer, Style};
use super::level::Level;
use crate::error::{Result, ensure};
use crate::grid::{PixelPoint, PixelVector};
use crate::id::LayerId;
use crate::rules::{LayerSpec, Role};

const MAX_DEPTH: usize = 32;

impl Level {
    /// The layer, its group, that group's group, and so on.
    pub fn lineage<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = &'a Layer> {
        std::iter::successors(Some(layer), |layer| self.layer(layer.parent?)).take(MAX_DEPTH + 1)
    }

    /// Whether a layer is `group` itself, or inside it at any depth.
    pub fn is_within(&self, layer: &Layer, group: LayerId) -> bool {
        self.lineage(layer).any(|outer| outer.id == group)
    }

    /// How a layer is drawn, with its groups taken into account.
    pub fn style_of(&self, layer: &Layer) -> Style {
        self.lineage(layer).skip(1).map(|group| group.style).fold(layer.style, Style::within)
    }

    /// How far a layer is moved in a view whose middle is at `focus`.
    pub fn shift_of(&self, layer: &Layer, focus: PixelPoint) -> PixelVector {
        self.style_of(layer).shift(focus - self.parallax_origin)
    }

    pub fn is_locked(&self, layer: &Layer) -> bool {
        self.lineage(layer).any(|layer| layer.locked)
    }

    pub(super) fn validate_groups(&self) -> Result<()> {
        for layer in &self.layers {
            let name = &layer.name;
            if let Some(parent) = layer.parent {
                let is_group = self.layer(parent).is_some_and(Layer::is_group);
                ensure!(is_group, "layer \"{name}\" is in a group that is not there");
            }
            ensure!(
                self.lineage(layer).count() <= MAX_DEPTH,
                "group \"{name}\" is inside itself, or deeper than the limit of {MAX_DEPTH}"
            );
        }
        Ok(())
    }

    /// Brings each group's members directly under it. The groups must be valid.
    pub fn gather_groups(&mut self) {
        let mut layers = self.layers.clone();
        layers.sort_by_cached_key(|layer| self.path_to(layer));
        self.layers = layers;
    }

    /// The indices of a layer's groups, outermost first, and its own. The path ends in the greatest number, so
    /// that a group sorts after its members.
    fn path_to(&self, layer: &Layer) -> Vec<usize> {
        let mut path: Vec<_> =
            self.lineage(layer).map(|outer| self.layer_index(outer.id).unwrap_or(0)).collect();
        path.reverse();
        path.push(usize::MAX);
        path
    }

    pub(super) fn insert_layer(&mut self, layer: Layer, position: usize) -> Result<()> {
        self.layers.insert(position.min(self.layers.len()), layer);
        self.validate()?;
        self.gather_groups();
        Ok(())
    }

    /// Adds a tile layer of this name under the entities, unless a layer has that name.
    pub(super) fn ensure_layer(&mut self, name: &str) {
        self.ensure_layer_like(&LayerSpec::new(name, Role::Replace));
    }

    pub(super) fn ensure_layer_like(&mut self, spec: &LayerSpec) {
        if self.layer_named(&spec.name).is_some() {
            return;
        }
        let under_entities = self.layers.iter().take_while(|layer| !layer.holds_entities()).count();
        let layer = self.new_layer(self.unused_layer_id(&spec.name), spec);
        self.layers.insert(under_entities, layer);
        self.gather_groups();
    }

    pub(super) fn move_layer(&mut self, id: LayerId, position: usize, parent: Option<LayerId>) -> Result<()> {
        let layer = self.layers.remove(self.layer_index(id)?);
        self.insert_layer(Layer { parent, ..layer }, position)
    }

    /// Removes a layer with its members, if it is a group, and with the terrain that lies on their grids.
    pub(super) fn remove_layer(&mut self, id: LayerId) {
        self.layers = self.layers.iter().filter(|layer| !self.is_within(layer, id)).cloned().collect();
        let remains = |id: LayerId| self.layers.iter().any(|layer| layer.id == id);
        self.terrains.retain(|terrain| terrain.grid_of.is_none_or(remains));
    }

    /// Puts a copy of a layer, or of a group and its members, directly above it.
    pub(super) fn duplicate_layer(&mut self, id: LayerId, copy: LayerId) -> Result<()> {
        let above = self.layer_index(id)? + 1;
        let members: Vec<_> = self.layers.iter().filter(|layer| self.is_within(layer, id)).cloned().collect();
        // This gives the layer itself the id `copy`, and each member an id of its own.
        let new_id = |old: LayerId| LayerId(old.0 ^ id.0 ^ copy.0);
        for (mut layer, position) in members.into_iter().zip(above..) {
            if layer.id != id {
                layer.parent = layer.parent.map(new_id);
            }
            layer.id = new_id(layer.id);
            layer.name = self.unused_layer_name(&layer.name);
            if let Some(entities) = layer.entities_mut() {
                let originals: Vec<_> = entities.iter().cloned().collect();
                let copied = copies(&originals, Some(self.id), self.id);
                *entities = copied.into_iter().map(Entity::into_hand_work).collect();
            }
            self.layers.insert(position, layer);
        }
        self.validate()
    }
}
