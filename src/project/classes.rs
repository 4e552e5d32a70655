//! Classes: kinds that are the type of a field. A change to a class reaches every field of that class.

use std::sync::Arc;

use super::definitions::follow_definition;
use super::edit::Owner;
use super::entity::Entity;
use super::kind::{EntityKind, component};
use super::model::Project;
use crate::error::{Result, ensure};
use crate::field::classes::{self, member_name, name_within};
use crate::field::{Field, FieldDef, FieldDefs, FieldType, Fields};
use crate::id::FieldId;

impl Project {
    /// The kinds that a field can have as its type. As in Tiled, a class of objects is one too.
    pub fn classes(&self) -> impl Iterator<Item = &EntityKind> {
        let is_plain_data = |kind: &EntityKind| {
            let does_nothing = kind.components.iter().all(|name| name == component::SPRITE);
            !kind.is_builtin && kind.sprite.is_none() && does_nothing && !kind.fields.is_empty()
        };
        self.kinds.iter().filter(move |kind| kind.is_class || is_plain_data(kind))
    }

    /// The members that a new field of this type starts with. Only a class has any.
    pub fn default_members(&self, field_type: &FieldType) -> Fields {
        let FieldType::Class(class) = field_type else { return Fields::new() };
        self.kind_named(class).map(|kind| kind.fields.defaults()).unwrap_or_default()
    }

    /// Whether any field is of this class.
    pub fn uses_class(&self, class: &str) -> bool {
        let has_it = |fields: &Fields| classes::of_class(fields, class).next().is_some();
        self.all_definitions().any(|(_, defs)| has_it(&defs.defaults())) || self.stored_fields().any(has_it)
    }

    /// The fields of every tile, level and entity.
    fn stored_fields(&self) -> impl Iterator<Item = &Fields> {
        let tiles = self.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
        let in_levels = self.levels.iter().flat_map(|level| level.entities());
        let in_templates = self.templates.iter().flat_map(|template| &template.entities);
        let in_stamps = self.stamps.iter().flat_map(|stamp| &stamp.entities);
        let of_entities = in_levels.chain(in_templates).chain(in_stamps).map(|entity| &entity.fields);
        tiles.map(|info| &info.fields).chain(self.levels.iter().map(|level| &level.fields)).chain(of_entities)
    }

    fn all_definitions(&self) -> impl Iterator<Item = (Owner, &FieldDefs)> {
        let of_kinds = self.kinds.iter().map(|kind| (Owner::Kind(kind.id), &kind.fields));
        of_kinds.chain([(Owner::Levels, &*self.level_fields)])
    }

    fn definitions_of(&self, owner: Owner) -> FieldDefs {
        let found = self.all_definitions().find(|&(other, _)| other == owner);
        found.map(|(_, defs)| defs.clone()).unwrap_or_default()
    }

    /// Replaces the definition with this id by `new`, or removes it. Members and stored values follow.
    pub(super) fn redefine_field(&mut self, owner: Owner, id: FieldId, new: Option<&FieldDef>) -> Result<()> {
        let new = new.map(|def| FieldDef { default: def.limits.hold(def.default.clone()), ..def.clone() });
        if let Some(new) = &new {
            self.ensure_not_within_itself(owner, new)?;
        }
        let defs = self.definitions_of(owner);
        let mut changes = vec![(id, new.clone())];
        changes.extend(self.member_changes(&defs, defs.get(id), new.as_ref()));
        let used_class = match owner {
            Owner::Kind(kind) => Some(self.kind_name(kind).to_owned()).filter(|class| self.uses_class(class)),
            Owner::Levels => None,
        };
        for (id, new) in changes {
            self.replace_field(owner, id, new.as_ref())?;
            if let Some(class) = &used_class {
                self.follow_class(class, defs.get(id), new.as_ref())?;
            }
        }
        Ok(())
    }

    fn ensure_not_within_itself(&self, owner: Owner, def: &FieldDef) -> Result<()> {
        let (Owner::Kind(kind), Field::Class(class)) = (owner, &def.default) else { return Ok(()) };
        let name = self.kind_name(kind);
        let members = self.default_members(&def.default.item_type());
        let is_circular = class == name || classes::of_class(&members, name).next().is_some();
        ensure!(!is_circular, "\"{name}\" cannot have a member of its own class");
        Ok(())
    }

    /// What becomes of the definitions of a field's members when its own goes from `old` to `new`.
    fn member_changes(
        &self,
        defs: &FieldDefs,
        old: Option<&FieldDef>,
        new: Option<&FieldDef>,
    ) -> Vec<(FieldId, Option<FieldDef>)> {
        let of_same_type = new.filter(|new| old.is_some_and(|old| old.default == new.default));
        let mut changes = Vec::new();
        if let Some(FieldDef { name, default: Field::Class(_), .. }) = old {
            for def in defs.iter() {
                let Some(member) = name_within(name, &def.name) else { continue };
                let renamed =
                    |new: &FieldDef| FieldDef { name: member_name(&new.name, member), ..def.clone() };
                changes.push((def.id, of_same_type.map(renamed)));
            }
        }
        if let (Some(FieldDef { name, default: Field::Class(class), .. }), None) = (new, of_same_type) {
            for member in self.kind_named(class).iter().flat_map(|kind| kind.fields.iter()) {
                let def = as_member(name, member, defs);
                changes.push((def.id, Some(def)));
            }
        }
        changes
    }

    /// Carries the change of one of a class's members into every field of that class.
    fn follow_class(&mut self, class: &str, old: Option<&FieldDef>, new: Option<&FieldDef>) -> Result<()> {
        let owners: Vec<_> = self.all_definitions().map(|(owner, _)| owner).collect();
        for owner in owners {
            let defs = self.definitions_of(owner);
            for field in classes::of_class(&defs.defaults(), class) {
                self.follow_in_definitions(owner, field, old, new)?;
            }
        }

        // The values of defined fields have followed their definitions.
        let follow = |values: &mut Fields, defs: Option<&FieldDefs>| {
            for field in classes::of_class(&values.clone(), class) {
                if defs.is_none_or(|defs| defs.named(field).is_none()) {
                    follow_in_values(values, field, old, new);
                }
            }
        };
        let before = self.clone();
        self.change_tile_fields(|values| follow(values, None));
        self.change_levels(|level| follow(&mut level.fields, Some(&before.level_fields)));
        let has_class = |entity: &Entity| classes::of_class(&entity.fields, class).next().is_some();
        self.change_entities(has_class, |entity| {
            follow(&mut entity.fields, before.kind(entity.kind).map(|kind| &kind.fields));
        });
        Ok(())
    }

    /// A default that the owner has given the member stays, if the member's new type can hold it.
    fn follow_in_definitions(
        &mut self,
        owner: Owner,
        field: &str,
        old: Option<&FieldDef>,
        new: Option<&FieldDef>,
    ) -> Result<()> {
        let defs = self.definitions_of(owner);
        let present = old.and_then(|old| defs.named(&member_name(field, &old.name)));
        let Some(new) = new else {
            return present.map_or(Ok(()), |present| self.replace_field(owner, present.id, None));
        };
        let mut def = as_member(field, new, &defs);
        if let (Some(present), Some(old)) = (present, old) {
            def.id = present.id;
            if present.default != old.default
                && let Some(own) = present.default.converted_like(&new.default)
            {
                def.default = def.limits.hold(own);
            }
        }
        self.replace_field(owner, def.id, Some(&def))
    }

    /// Changes the fields of every tile. A tileset that comes out the same stays shared.
    pub(super) fn change_tile_fields(&mut self, change: impl Fn(&mut Fields)) {
        for index in 0..self.tilesets.len() {
            let mut tiles = self.tilesets[index].tiles.clone();
            for info in Arc::make_mut(&mut tiles).values_mut() {
                change(&mut info.fields);
            }
            if tiles != self.tilesets[index].tiles {
                Arc::make_mut(&mut self.tilesets)[index].tiles = tiles;
            }
        }
    }
}

/// A class's member, as a definition among the `defs` that have `field`.
fn as_member(field: &str, member: &FieldDef, defs: &FieldDefs) -> FieldDef {
    let name = member_name(field, &member.name);
    let id =
        defs.named(&name).map_or_else(|| FieldId::unused(&name, |id| defs.get(id).is_some()), |def| def.id);
    FieldDef { id, name, ..member.clone() }
}

/// Nothing else gives the members of a field that has no definition, so it stores a new one too.
fn follow_in_values(values: &mut Fields, field: &str, old: Option<&FieldDef>, new: Option<&FieldDef>) {
    let [old, new] = [old, new].map(|def| def.map(|def| as_member(field, def, &FieldDefs::default())));
    follow_definition(values, old.as_ref(), new.as_ref());
    if let Some(new) = new {
        values.entry(new.name).or_insert(new.default);
    }
}
