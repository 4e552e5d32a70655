//! The order of a level's layers, and their groups. In the list, a group lies directly above its members.

use super::{Form, Layer, Level, Style, copies};
use crate::error::{Result, ensure};
use crate::id::Id;
use crate::rules::{LayerSpec, Role};

const MAX_DEPTH: usize = 32;

impl Level {
    /// The layer, its group, that group's group, and so on.
    pub fn lineage<'a>(&'a self, layer: &'a Layer) -> impl Iterator<Item = &'a Layer> {
        std::iter::successors(Some(layer), |layer| self.layer(layer.parent?)).take(MAX_DEPTH + 1)
    }

    pub fn is_within(&self, layer: &Layer, group: Id) -> bool {
        self.lineage(layer).any(|outer| outer.id == group)
    }

    /// How it is drawn, with its groups taken into account.
    pub fn style_of(&self, layer: &Layer) -> Style {
        self.lineage(layer).map(Layer::style).fold(Style::PLAIN, Style::within)
    }

    pub fn is_locked(&self, layer: &Layer) -> bool {
        self.lineage(layer).any(|layer| layer.locked)
    }

    pub(super) fn validate_groups(&self) -> Result<()> {
        for layer in &self.layers {
            let (name, parent) = (layer.name(), layer.parent.map(|id| self.layer(id)));
            let is_in_group = parent.is_none_or(|parent| parent.is_some_and(|it| it.form == Form::Group));
            ensure!(is_in_group, "layer \"{name}\" is in a group that is not there");
            ensure!(
                self.lineage(layer).count() <= MAX_DEPTH,
                "group \"{name}\" is inside itself, or deeper than the limit of {MAX_DEPTH}"
            );
        }
        Ok(())
    }

    /// Brings each group's members directly under it. The groups must be valid.
    pub fn gather_groups(&mut self) {
        let index = |layer: &Layer| self.layers.iter().position(|own| own.id == layer.id).unwrap_or(0);
        let key = |layer: &Layer| {
            let mut path: Vec<_> = [usize::MAX].into_iter().chain(self.lineage(layer).map(index)).collect();
            path.reverse();
            path
        };
        let mut keyed: Vec<_> = self.layers.iter().map(|layer| (key(layer), layer.clone())).collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        self.layers = keyed.into_iter().map(|(_, layer)| layer).collect();
    }

    pub(super) fn insert_layer(&mut self, layer: Layer, position: usize) -> Result<()> {
        self.layers.insert(position.min(self.layers.len()), layer);
        self.validate().map(|()| self.gather_groups())
    }

    /// Adds a tile layer of this name under the entities, unless there is a layer that has it.
    pub(super) fn ensure_layer(&mut self, name: &str) {
        if self.layer_named(name).is_none() {
            let under_entities = self.layers.iter().take_while(|layer| !layer.holds_entities()).count();
            let layer = self.new_layer(self.unused_layer_id(name), LayerSpec::new(name, Role::Replace));
            self.layers.insert(under_entities, layer);
            self.gather_groups();
        }
    }

    pub(super) fn move_layer(&mut self, id: Id, position: usize, parent: Option<Id>) -> Result<()> {
        let layer = self.layers.remove(self.layer_index(id)?);
        self.insert_layer(Layer { parent, ..layer }, position)
    }

    /// A group goes with its members, and a layer with the terrain that lies on its grid.
    pub(super) fn remove_layer(&mut self, id: Id) {
        self.layers = self.layers.iter().filter(|layer| !self.is_within(layer, id)).cloned().collect();
        self.terrains
            .retain(|terrain| terrain.grid_of.is_none_or(|id| self.layers.iter().any(|it| it.id == id)));
    }

    pub(super) fn duplicate_layer(&mut self, id: Id, copy: Id) -> Result<()> {
        let above = self.layer_index(id)? + 1;
        let members: Vec<_> = self.layers.iter().filter(|layer| self.is_within(layer, id)).cloned().collect();
        let new_id = |old: Id| Id(old.0 ^ id.0 ^ copy.0);
        for (mut layer, position) in members.into_iter().zip(above..) {
            if layer.id != id {
                layer.parent = layer.parent.map(new_id);
            }
            (layer.id, layer.spec.name) = (new_id(layer.id), self.unused_layer_name(layer.name()));
            let entities: Vec<_> = layer.entities.iter().cloned().collect();
            layer.entities = copies(&entities, Some(self.id), self.id)
                .into_iter()
                .map(super::Entity::into_hand_work)
                .collect();
            self.layers.insert(position, layer);
        }
        self.validate()
    }
}
