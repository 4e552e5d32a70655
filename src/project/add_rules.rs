//! Adding the lists that Learn or From a sheet has made, for one level or for all.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edit::Scope;
use super::level::Level;
use super::model::Project;
use crate::error::Result;
use crate::id::{LevelId, TilesetId};
use crate::names::unused;
use crate::rules::{Group, Look, Role, RuleList, RuleSet};
use crate::tileset::{Tile, Tileset};

impl Project {
    /// The lists of `addition` read the project's own terrains.
    pub(super) fn add_rules(&mut self, addition: &Look, level: LevelId, scope: Scope) -> Result<()> {
        let index = self.level_index(level)?;
        match scope {
            Scope::AllLevels => self.adopt(&self.look_with(&self.levels[index], addition)),
            Scope::ThisLevel => self.add_rules_to_level(addition, index),
        }
    }

    /// The project's look with the lists of `addition`, which take over the layers that they write.
    fn look_with(&self, level: &Level, addition: &Look) -> Look {
        let mut look = self.look(level);
        look.lattice = addition.lattice;
        look.cell_size = addition.cell_size;

        let is_replaced = |own: &Tileset| addition.tilesets.iter().any(|new| new.id == own.id);
        look.tilesets = self.tilesets.iter().filter(|own| !is_replaced(own)).cloned().collect();
        look.tilesets.extend(addition.tilesets.iter().cloned());
        for tileset in &mut look.tilesets {
            tileset.fit_builtin_art(addition.lattice.square_art_size(addition.cell_size));
        }

        look.layers.retain(|spec| level.layer_named(&spec.name).is_some());
        for spec in addition.layers.iter().filter(|spec| level.layer_named(&spec.name).is_none()) {
            let under_entities = look.layers.iter().take_while(|layer| layer.role != Role::Entities).count();
            look.layers.insert(under_entities, spec.clone());
        }

        for layer in addition.rules.written_layers() {
            look.rules.stop_writing(layer);
        }
        let mut slot_ids = BTreeMap::new();
        for slot in addition.rules.slots.iter() {
            let id = if slot.is_declared() {
                look.rules.slots.declare(&slot.name, slot.tile())
            } else {
                look.rules.slots.mention(&slot.name)
            };
            slot_ids.insert(slot.id, id);
        }
        for mut list in addition.rules.lists.iter().cloned() {
            list.repoint_slots(&slot_ids);
            push_list(&mut look.rules, list);
        }
        look
    }

    /// Puts the new rules in an exclusive group that only this level switches on. No tileset, slot or rule that
    /// another level uses is changed.
    fn add_rules_to_level(&mut self, addition: &Look, index: usize) -> Result<()> {
        let mut tileset_ids = BTreeMap::new();
        for tileset in &addition.tilesets {
            tileset_ids.insert(tileset.id, self.add_tileset_beside_others(tileset));
        }

        let rules = Arc::make_mut(&mut self.rules);
        let mut slot_ids = BTreeMap::new();
        for slot in addition.rules.slots.iter() {
            let id = if slot.is_declared() {
                let tile = slot.tile().map(|tile| Tile {
                    tileset: tileset_ids.get(&tile.tileset).copied().unwrap_or(tile.tileset),
                    ..tile
                });
                let clashes =
                    |name: &str| rules.slots.named(name).is_some_and(|own| own.binding != tile.into());
                let name = unused(&slot.name, clashes);
                rules.slots.declare(&name, tile)
            } else {
                rules.slots.mention(&slot.name)
            };
            slot_ids.insert(slot.id, id);
        }

        let level = Arc::make_mut(&mut self.levels[index]);
        let group = unused(&level.name, |name| rules.groups.iter().any(|group| group.name == name));
        rules.groups.push(Group { on: false, exclusive: true, ..Group::new(&group) });
        for mut list in addition.rules.lists.iter().cloned() {
            list.repoint_slots(&slot_ids);
            list.change_rules(|rule| rule.group = Some(group.clone()));
            push_list(rules, list);
        }

        level.switches.insert(group, true);
        level.take_cells_of(addition.lattice);
        level.cell_size = addition.cell_size;
        level.validate_measures()?;
        for spec in &addition.layers {
            level.ensure_layer_like(spec);
        }
        level.retile();
        Ok(())
    }

    /// Adds a tileset, unless the project has it. If another tileset has its id, it gets a new one.
    fn add_tileset_beside_others(&mut self, tileset: &Tileset) -> TilesetId {
        let mut id = tileset.id;
        while let Some(own) = self.tileset(id) {
            if own.images == tileset.images {
                return id;
            }
            id = TilesetId::nth(id.0.into(), 0);
        }
        Arc::make_mut(&mut self.tilesets).push(Tileset { id, ..tileset.clone() });
        id
    }
}

fn push_list(rules: &mut RuleSet, list: RuleList) {
    let name = unused(&list.name, |name| rules.lists.iter().any(|own| own.name == name));
    rules.lists.push(RuleList { name, ..list });
}
