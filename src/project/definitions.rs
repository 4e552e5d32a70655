//! Changing entity kinds, fields and enums, and carrying the change into everything that was made from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::edit::Owner;
use super::entity::{Entity, LOCK_FIELD};
use super::kind::EntityKind;
use super::model::Project;
use crate::error::{Result, ensure, error};
use crate::field::{self, Field, FieldDef, FieldDefs, Fields};
use crate::id::{FieldId, KindId, SlotId};
use crate::rules::Slot;

impl Project {
    fn kind_mut(&mut self, id: KindId) -> Result<&mut EntityKind> {
        let kind = Arc::make_mut(&mut self.kinds).iter_mut().find(|kind| kind.id == id);
        kind.ok_or_else(|| error!("that entity kind is gone"))
    }

    /// Changes the chosen entities in levels, templates and stamps. What comes out the same stays shared.
    pub(super) fn change_entities(
        &mut self,
        is_chosen: impl Fn(&Entity) -> bool,
        change: impl Fn(&mut Entity),
    ) {
        let changed = |mut entity: Entity| {
            change(&mut entity);
            entity
        };
        let would_change = |entity: &Entity| is_chosen(entity) && changed(entity.clone()) != *entity;
        let change_chosen = |entities: &mut Vec<Entity>| {
            for entity in entities.iter_mut().filter(|entity| is_chosen(entity)) {
                change(entity);
            }
        };
        self.change_levels(|level| {
            for entities in level.entity_lists_mut() {
                entities.rewrite(would_change, |entity| Some(changed(entity)));
            }
        });
        for stamp in &mut self.stamps {
            if stamp.entities.iter().any(would_change) {
                change_chosen(&mut Arc::make_mut(stamp).entities);
            }
        }
        if self.templates.iter().flat_map(|template| &template.entities).any(would_change) {
            for template in Arc::make_mut(&mut self.templates) {
                change_chosen(&mut template.entities);
            }
        }
    }

    /// Adds a kind, or replaces the one with its id. Entities that had the kind's old size take the new one.
    pub(super) fn put_kind(&mut self, kind: &EntityKind) -> Result<()> {
        if self.kind(kind.id).is_none() {
            Arc::make_mut(&mut self.kinds).push(kind.clone());
            return Ok(());
        }
        let old = std::mem::replace(self.kind_mut(kind.id)?, kind.clone());
        if old.name != kind.name {
            ensure!(!old.is_builtin, "\"{}\" is built in, and keeps its name", old.name);
            self.rename_kind_in_rules(&old.name, &kind.name)?;
            self.rename_class(&old.name, &kind.name);
        }
        let has_old_size = |entity: &Entity| {
            entity.kind == kind.id && entity.size == old.size && entity.shape.points().is_empty()
        };
        self.change_entities(has_old_size, |entity| entity.size = kind.size);
        Ok(())
    }

    fn rename_class(&mut self, old: &str, new: &str) {
        self.change_all_values(|value| {
            if matches!(value, Field::Class(of) if of == old) {
                *value = Field::Class(new.into());
            }
        });
    }

    /// A rule set moves between projects, so it places a kind through the slot of the same name.
    fn rename_kind_in_rules(&mut self, old: &str, new: &str) -> Result<()> {
        let Some(slot) = self.rules.slots.named(old).cloned() else { return Ok(()) };
        let is_only_for_the_kind = !slot.is_declared() && self.rules.slots.named(new).is_none();
        if is_only_for_the_kind {
            return Arc::make_mut(&mut self.rules).put_slot(Slot { name: new.into(), ..slot });
        }
        self.place_kind_in_place_of(slot.id, new);
        Ok(())
    }

    /// Makes the rules that use a slot on an entity layer use the kind of this name. Tile layers keep the slot.
    pub(super) fn place_kind_in_place_of(&mut self, slot: SlotId, kind: &str) {
        let layers = self.levels.iter().flat_map(|level| &level.layers);
        let entity_layers =
            layers.filter(|layer| layer.holds_entities()).map(|layer| layer.name.clone()).collect();
        let rules = Arc::make_mut(&mut self.rules);
        let slot_of_kind = rules.slots.mention(kind);
        rules.repoint_slot_on(&entity_layers, slot, slot_of_kind);
    }

    pub(super) fn remove_kind(&mut self, id: KindId) -> Result<()> {
        let Some(kind) = self.kind(id) else { return Ok(()) };
        let name = &kind.name;
        ensure!(!kind.is_builtin, "\"{name}\" is built in, and cannot be removed");
        let is_of_kind = |entity: &Entity| entity.kind == id;
        for level in &self.levels {
            ensure!(!level.entities().any(is_of_kind), "level \"{}\" still has a \"{name}\"", level.name);
        }
        for template in self.templates.iter() {
            let is_used = template.entities.iter().any(is_of_kind);
            ensure!(!is_used, "template \"{}\" still has a \"{name}\"", template.name);
        }
        for stamp in &self.stamps {
            ensure!(
                !stamp.entities.iter().any(is_of_kind),
                "stamp \"{}\" still has a \"{name}\"",
                stamp.name
            );
        }
        Arc::make_mut(&mut self.kinds).retain(|kind| kind.id != id);
        Ok(())
    }

    /// Replaces the definition with this id by `new`, or removes it, and makes the stored values follow.
    pub(super) fn replace_field(&mut self, owner: Owner, id: FieldId, new: Option<&FieldDef>) -> Result<()> {
        match owner {
            Owner::Kind(kind_id) => {
                let kind = self.kind_mut(kind_id)?;
                let old = replace_definition(&mut kind.fields, id, new)?;
                if let (Some(choice), Some(old), Some(new)) = (&mut kind.sprite_by, &old, new)
                    && choice.field == old.name
                {
                    choice.field.clone_from(&new.name);
                }
                self.change_entities(
                    |entity| entity.kind == kind_id,
                    |entity| follow_definition(&mut entity.fields, old.as_ref(), new),
                );
            }
            Owner::Levels => {
                let old = replace_definition(Arc::make_mut(&mut self.level_fields), id, new)?;
                self.change_levels(|level| follow_definition(&mut level.fields, old.as_ref(), new));
            }
        }
        Ok(())
    }

    /// An option with a new name in the place of an old one counts as that option, renamed.
    pub(super) fn set_enum(&mut self, name: &str, options: &[String]) {
        let old_options =
            Arc::make_mut(&mut self.enums).insert(name.into(), options.into()).unwrap_or_default();
        let mut new_names = BTreeMap::new();
        for (old, new) in old_options.iter().zip(options) {
            if !options.contains(old) && !old_options.contains(new) {
                new_names.insert(old, new);
            }
        }
        if new_names.is_empty() {
            return;
        }
        self.change_all_values(|item| {
            if let Field::Enum { of, value } = item
                && of == name
                && let Some(&new) = new_names.get(value)
            {
                value.clone_from(new);
            }
        });
    }

    /// Changes every single value of a field in the project: defaults, and those of tiles, levels and entities.
    fn change_all_values(&mut self, change: impl Fn(&mut Field)) {
        let change_values = |fields: &mut Fields| {
            for value in field::values_mut(fields) {
                change(value);
            }
        };
        let kind_fields = Arc::make_mut(&mut self.kinds).iter_mut().map(|kind| &mut kind.fields);
        for defs in kind_fields.chain([Arc::make_mut(&mut self.level_fields)]) {
            for value in defs.defaults_mut().flat_map(Field::items_mut) {
                change(value);
            }
        }
        self.change_tile_fields(change_values);
        self.change_levels(|level| change_values(&mut level.fields));
        self.change_entities(|_| true, |entity| change_values(&mut entity.fields));
    }
}

/// Returns the definition that had this id.
fn replace_definition(defs: &mut FieldDefs, id: FieldId, new: Option<&FieldDef>) -> Result<Option<FieldDef>> {
    let old = defs.get(id).cloned();
    match new {
        Some(def) => defs.put(def.clone())?,
        None => defs.remove(id),
    }
    Ok(old)
}

/// A value that was the default follows it. Any other stays, within the new limits, if the new type can hold it.
pub(super) fn follow_definition(values: &mut Fields, old: Option<&FieldDef>, new: Option<&FieldDef>) {
    // Checks read a lock from the entity alone, so every entity stores its own.
    if let Some(new) = new
        && new.name == LOCK_FIELD
    {
        let current = old.unwrap_or(new);
        values.entry(current.name.clone()).or_insert_with(|| current.default.clone());
    }
    let Some(old) = old else { return };
    let Some(value) = values.remove(&old.name) else { return };
    let Some(new) = new else { return };
    let converted = if value == old.default { None } else { value.converted_like(&new.default) };
    values.insert(
        new.name.clone(),
        converted.map_or_else(|| new.default.clone(), |value| new.limits.hold(value)),
    );
}
