//! Saving the layer instances of a level that the file has, with their entities.

use std::collections::HashMap;

use super::cells::{save_tiles, save_values};
use super::list::List;
use super::patcher::Patcher;
use super::saver::{LevelPair, Saver};
use crate::error::Result;
use crate::formats::ldtk::export::Slot;
use crate::formats::shared::{Container, Entry};

/// One layer instance in the opened project, and in the one that is being saved.
#[derive(Clone, Copy)]
struct SlotPair {
    old: Slot,
    new: Slot,
}

impl Saver<'_, '_> {
    pub fn save_instances<'t>(
        &mut self,
        level: &mut Container<'t>,
        pair: LevelPair,
        patcher: &'t Patcher,
    ) -> Result<()> {
        let mut list = List::open(level, "layerInstances", &patcher.layout)?;
        let mut stored = HashMap::new();
        for (position, source) in list.stored().into_iter().enumerate() {
            let instance = source.open()?;
            if let Some(uid) = instance.get("layerDefUid") {
                stored.insert(uid.parse::<u32>()?, (position, instance));
            }
        }
        let old_slots = self.before.slots_of(pair.old);
        for new in self.after.slots_of(pair.new) {
            let old = old_slots.iter().find(|old| old.uid == new.uid).copied();
            match (old, stored.remove(&new.uid)) {
                (Some(old), Some((position, mut instance))) => {
                    self.save_instance(&mut instance, SlotPair { old, new }, patcher)?;
                    list.keep(position, is_changed(&instance).then(|| instance.finish()));
                }
                // The file lacks the instance, and the level still lacks the layer.
                (Some(_), None) if !self.after.has_layer(new) => {}
                _ => list
                    .add(self.after.instance_text(new, &patcher.layout, &list.item_indentation())?.text()?),
            }
        }
        list.finish(level);
        Ok(())
    }

    fn save_instance<'t>(
        &mut self,
        instance: &mut Container<'t>,
        slots: SlotPair,
        patcher: &'t Patcher,
    ) -> Result<()> {
        let mut before = self.before.instance_head(slots.old);
        let after = self.after.instance_head(slots.new);
        let has_other_grid =
            ["__cWid", "__cHei", "__gridSize", "iid"].iter().any(|&key| before.get(key) != after.get(key));
        if self.differences.tiled.contains(&slots.new.level) {
            let cells = self.after.cells(slots.new);
            let is_reordered = self.differences.reordered_rules.contains(&slots.new.uid.into());
            save_values(instance, &cells.values, cells.columns, patcher)?;
            let tiles = cells.tiles.map(|tiles| tiles.to_vec()).unwrap_or_default();
            save_tiles(instance, cells.tiles_key, &tiles, is_reordered, &patcher.layout)?;
        }
        if is_changed(instance) {
            // The cells have been written for the size that is described, whatever the file stated.
            before.retain(|key, _| key != "__cWid" && key != "__cHei");
        }
        patcher.members(instance, &before, &after)?;
        self.save_entities(instance, slots, has_other_grid, patcher)
    }

    /// The file's entities are the opened layer's, one for one.
    fn save_entities<'t>(
        &mut self,
        instance: &mut Container<'t>,
        slots: SlotPair,
        has_other_grid: bool,
        patcher: &'t Patcher,
    ) -> Result<()> {
        let opened = self.before.entities(slots.old);
        let entities = self.after.entities(slots.new);
        if opened.is_empty() && entities.is_empty() {
            return Ok(());
        }
        let old_level = &self.before.project().levels[slots.old.level];
        let level = &self.after.project().levels[slots.new.level];
        let is_moved = (level.position, level.cell_size) != (old_level.position, old_level.cell_size);
        let may_all_differ = self.differences.entities || has_other_grid || is_moved;

        let mut list = List::open(instance, "entityInstances", &patcher.layout)?;
        let numbered = opened.iter().zip(list.stored()).enumerate();
        let stored: HashMap<_, _> =
            numbered.map(|(position, (old, source))| (old.id, (position, old, source))).collect();
        for entity in entities.iter() {
            let Some(&(position, old, source)) = stored.get(&entity.id) else {
                let value = self.after.entity_instance(slots.new, entity)?;
                list.add(patcher.layout.value("", &value, &list.item_indentation()));
                continue;
            };
            let mut text = None;
            if may_all_differ || old != entity || self.differences.reach_targets_of(&entity.fields) {
                let before = self.before.entity_instance(slots.old, old)?;
                let after = self.after.entity_instance(slots.new, entity)?;
                if before != after {
                    text = Some(patcher.value("entityInstances", source, &before, &after)?);
                }
            }
            list.keep(position, text);
        }
        list.finish(instance);
        Ok(())
    }
}

fn is_changed(object: &Container) -> bool {
    let is_as_stored = |entry: &Entry| {
        let text: &str = &entry.text;
        entry.original.is_some_and(|source| std::ptr::eq(source.as_str(), text) || source.as_str() == text)
    };
    !object.entries.iter().all(is_as_stored)
}
