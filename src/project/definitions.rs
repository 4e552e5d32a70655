//! Changing entity kinds, fields and enums, and carrying the change into all that was made from them.

use std::sync::Arc;

use super::{Entity, EntityKind, Level, Project, kinds};
use crate::error::{Result, ensure, error};
use crate::field::{self, Field, FieldType, Fields};

/// Whose fields a definition is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Owner {
    Kind(String),
    Levels,
}

/// Adds a field (no `old`), removes one (no `new`), or gives one another name, type or default.
#[derive(Clone, Debug)]
pub struct FieldChange {
    pub old: Option<String>,
    pub new: Option<(String, Field)>,
}

impl FieldChange {
    pub fn apply(&self, fields: &mut Fields) -> Result<()> {
        self.old.iter().for_each(|old| _ = fields.remove(old));
        if let Some((name, value)) = &self.new {
            ensure!(!fields.contains_key(name), "there is already a field \"{name}\"");
            fields.insert(name.clone(), value.clone());
        }
        Ok(())
    }

    /// A value that was the default follows it; any other is kept, if the new type can hold it.
    fn carry(&self, defaults: &Fields, own: &mut Fields) {
        // Checks read a lock from the entity alone.
        if let Some((name, default)) = self.new.as_ref().filter(|new| new.0 == kinds::LOCK_FIELD) {
            let old = self.old.as_ref().unwrap_or(name);
            own.entry(old.clone()).or_insert_with(|| defaults.get(old).unwrap_or(default).clone());
        }
        let Some(old) = &self.old else { return };
        if let (Some(value), Some((name, default))) = (own.remove(old), &self.new) {
            let kept = value.converted_like(default).filter(|_| defaults.get(old) != Some(&value));
            own.insert(name.clone(), kept.unwrap_or_else(|| default.clone()));
        }
    }
}

impl Level {
    /// Changes its own fields, for which there is no entity, and those of its entities.
    pub(super) fn change_fields(&mut self, change: impl Fn(Option<&Entity>, &mut Fields)) {
        change(None, &mut self.fields);
        let changed = |entity: &Entity| {
            let mut fields = entity.fields.clone();
            change(Some(entity), &mut fields);
            fields
        };
        for layer in &mut self.layers {
            let differs = |entity: &Entity| changed(entity) != entity.fields;
            layer.entities.rewrite(differs, |entity| Some(Entity { fields: changed(&entity), ..entity }));
        }
    }
}

impl Project {
    /// An entity's own fields, over those of its kind.
    pub fn fields_of(&self, entity: &Entity) -> Fields {
        let defaults = self.kind(&entity.kind).map(|kind| &kind.fields);
        defaults
            .map_or_else(|| entity.fields.clone(), |defaults| field::with_defaults(&entity.fields, defaults))
    }

    fn kind_mut(&mut self, name: &str) -> Result<&mut EntityKind> {
        let kind = Arc::make_mut(&mut self.kinds).iter_mut().find(|kind| kind.name == name);
        kind.ok_or_else(|| error!("there is no entity kind \"{name}\""))
    }

    /// Changes each entity of a kind: in levels, templates and stamps.
    fn change_instances(&mut self, kind: &str, change: impl Fn(&mut Entity)) {
        let changed = |mut entity: Entity| {
            change(&mut entity);
            entity
        };
        let differs = |entity: &Entity| entity.kind == kind && changed(entity.clone()) != *entity;
        self.change_levels(|level| {
            level.layers.iter_mut().for_each(|layer| layer.entities.rewrite(differs, |it| Some(changed(it))))
        });
        for stamp in self.stamps.iter_mut().filter(|stamp| stamp.entities.iter().any(differs)) {
            Arc::make_mut(stamp).entities.iter_mut().filter(|it| it.kind == kind).for_each(&change);
        }
        if self.templates.iter().flat_map(|template| &template.entities).any(differs) {
            let entities = Arc::make_mut(&mut self.templates).iter_mut().flat_map(|it| &mut it.entities);
            entities.filter(|entity| entity.kind == kind).for_each(&change);
        }
    }

    /// Adds a kind, or replaces the one called `name`. Entities that had its size take the new one.
    pub(super) fn put_kind(&mut self, name: &str, kind: &EntityKind) -> Result<()> {
        if self.kind(name).is_none() {
            Arc::make_mut(&mut self.kinds).push(kind.clone());
            return Ok(());
        }
        let old = std::mem::replace(self.kind_mut(name)?, kind.clone());
        if old.name != kind.name {
            ensure!(!kinds::FIXED.contains(&name), "\"{name}\" is built in, and keeps its name");
            if !self.rules.slots.contains_key(name) {
                Arc::make_mut(&mut self.rules).rename_slot(name, &kind.name);
            }
        }
        self.change_instances(name, |entity| {
            entity.kind.clone_from(&kind.name);
            if entity.size == old.size && entity.shape.points().is_empty() {
                entity.size = kind.size;
            }
        });
        Ok(())
    }

    pub(super) fn remove_kind(&mut self, name: &str) -> Result<()> {
        ensure!(!kinds::FIXED.contains(&name), "\"{name}\" is built in, and cannot be removed");
        if let Some(level) =
            self.levels.iter().find(|level| level.entities().any(|entity| entity.kind == name))
        {
            return Err(error!("level \"{}\" still has a \"{name}\"", level.name));
        }
        Arc::make_mut(&mut self.kinds).retain(|kind| kind.name != name);
        Ok(())
    }

    pub(super) fn define_field(&mut self, owner: &Owner, change: &FieldChange) -> Result<()> {
        match owner {
            Owner::Kind(name) => {
                let kind = self.kind_mut(name)?;
                let defaults = kind.fields.clone();
                change.apply(&mut kind.fields)?;
                if let (Some(choice), Some((new, _))) = (&mut kind.sprite_by, &change.new)
                    && change.old.as_ref() == Some(&choice.field)
                {
                    choice.field.clone_from(new);
                }
                self.change_instances(name, |entity| change.carry(&defaults, &mut entity.fields));
            }
            Owner::Levels => {
                let defaults = self.level_fields.clone();
                change.apply(Arc::make_mut(&mut self.level_fields))?;
                self.change_levels(|level| change.carry(&defaults, &mut level.fields));
            }
        }
        Ok(())
    }

    /// An option with a new name in the place of an old one is that option, renamed.
    pub(super) fn set_enum(&mut self, name: &str, options: &[String]) {
        let old = Arc::make_mut(&mut self.enums).insert(name.into(), options.into()).unwrap_or_default();
        let pairs = old.iter().zip(options).filter(|(from, to)| !options.contains(from) && !old.contains(to));
        let (renamed, own_type): (Vec<_>, _) = (pairs.collect(), FieldType::Enum(name.into()));
        let rename = |fields: &mut Fields| {
            for item in field::values_mut(fields).filter(|item| item.item_type() == own_type) {
                if let Field::Enum { value, .. } = item
                    && let Some((_, to)) = renamed.iter().find(|pair| pair.0 == value)
                {
                    value.clone_from(to);
                }
            }
        };
        if !renamed.is_empty() {
            Arc::make_mut(&mut self.kinds).iter_mut().for_each(|kind| rename(&mut kind.fields));
            rename(Arc::make_mut(&mut self.level_fields));
            for tileset in Arc::make_mut(&mut self.tilesets) {
                Arc::make_mut(&mut tileset.tiles).values_mut().for_each(|tile| rename(&mut tile.fields));
            }
            self.change_levels(|level| rename(&mut level.fields));
            let kinds = self.kinds.clone();
            kinds
                .iter()
                .for_each(|kind| self.change_instances(&kind.name, |entity| rename(&mut entity.fields)));
        }
    }
}
