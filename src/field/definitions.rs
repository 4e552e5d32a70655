//! The fields that an entity kind, or every level, is defined to have.

use super::limits::Limits;
use super::value::{Field, Fields};
use crate::error::{Context, Result, ensure};
use crate::id::FieldId;
use crate::names::ensure_distinct;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldDef {
    pub id: FieldId,
    pub name: String,
    /// The default also gives the field its type.
    pub default: Field,
    pub limits: Limits,
}

impl FieldDef {
    /// A definition whose id follows from its name.
    pub fn new(name: impl Into<String>, default: Field) -> Self {
        let name = name.into();
        Self { id: FieldId::from_name(&name), name, default, limits: Limits::NONE }
    }
}

/// Definitions in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FieldDefs(Vec<FieldDef>);

impl FieldDefs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &FieldDef> {
        self.0.iter()
    }

    pub fn get(&self, id: FieldId) -> Option<&FieldDef> {
        self.0.iter().find(|def| def.id == id)
    }

    pub fn named(&self, name: &str) -> Option<&FieldDef> {
        self.0.iter().find(|def| def.name == name)
    }

    pub fn default_of(&self, name: &str) -> Option<&Field> {
        self.named(name).map(|def| &def.default)
    }

    pub fn limits_of(&self, name: &str) -> Limits {
        self.named(name).map(|def| def.limits).unwrap_or_default()
    }

    /// Does nothing if there is no such field.
    pub fn set_limits(&mut self, name: &str, limits: Limits) {
        if let Some(def) = self.0.iter_mut().find(|def| def.name == name) {
            def.limits = limits;
        }
    }

    /// The values of a new entity or level.
    pub fn defaults(&self) -> Fields {
        self.0.iter().map(|def| (def.name.clone(), def.default.clone())).collect()
    }

    pub fn defaults_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.0.iter_mut().map(|def| &mut def.default)
    }

    /// `values`, with the default for each defined field that they lack.
    pub fn fill_in(&self, values: &Fields) -> Fields {
        let mut all = self.defaults();
        all.extend(values.clone());
        all
    }

    /// Adds a definition, or replaces the one with its id.
    pub fn put(&mut self, def: FieldDef) -> Result<()> {
        let is_name_taken = self.named(&def.name).is_some_and(|other| other.id != def.id);
        ensure!(!is_name_taken, "there is already a field \"{}\"", def.name);
        self.remove(def.id);
        self.insert_in_order(def);
        Ok(())
    }

    /// Gives the field of this name a default, and defines the field if it is new.
    pub fn set_default(&mut self, name: &str, default: Field) {
        if let Some(def) = self.0.iter_mut().find(|def| def.name == name) {
            def.default = default;
            return;
        }
        let id = FieldId::unused(name, |id| self.get(id).is_some());
        self.insert_in_order(FieldDef { id, ..FieldDef::new(name, default) });
    }

    pub fn remove(&mut self, id: FieldId) {
        self.0.retain(|def| def.id != id);
    }

    fn insert_in_order(&mut self, def: FieldDef) {
        let position = self.0.partition_point(|other| other.name < def.name);
        self.0.insert(position, def);
    }

    pub fn validate(&self) -> Result<()> {
        ensure_distinct("field", self.0.iter().map(|def| &def.name))?;
        ensure_distinct("field id", self.0.iter().map(|def| def.id.to_string()))?;
        for def in &self.0 {
            let place = || format!("field \"{}\"", def.name);
            def.default.validate().within(place)?;
            def.limits.validate().within(place)?;
        }
        Ok(())
    }
}

/// Defines a field for each default, with an id that follows from its name.
impl From<Fields> for FieldDefs {
    fn from(defaults: Fields) -> Self {
        Self(defaults.into_iter().map(|(name, default)| FieldDef::new(name, default)).collect())
    }
}

impl FromIterator<FieldDef> for FieldDefs {
    fn from_iter<I: IntoIterator<Item = FieldDef>>(defs: I) -> Self {
        let mut defs: Vec<_> = defs.into_iter().collect();
        defs.sort_by(|first, second| first.name.cmp(&second.name));
        Self(defs)
    }
}
