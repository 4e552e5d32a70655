//! Setting a field of a level or of entities, and picking its value on the map.

use std::collections::HashSet;

use crate::field::Field;
use crate::id::{EntityId, LevelId};
use crate::project::{Edit, Level, LevelEdit, Project};

/// Whose fields are being set, within one level.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldHolder {
    Level,
    Entities(Vec<EntityId>),
}

impl FieldHolder {
    /// The edit that sets a field. An entity that the value refers to becomes hand work, so that it survives a reroll.
    pub fn set(&self, project: &Project, level: &Level, name: &str, value: &Field) -> Edit {
        let mut edits = Vec::new();
        for item in value.items() {
            if let Field::Reference(Some(reference)) = item
                && let Some((target_level, target)) = project.resolve(*reference)
                && !target.by_hand
            {
                edits.push(LevelEdit::put_entity(target.clone()).in_level(target_level.id));
            }
        }
        edits.push(self.set_own(level, name, value).in_level(level.id));
        Edit::Named("set field", edits)
    }

    fn set_own(&self, level: &Level, name: &str, value: &Field) -> LevelEdit {
        match self {
            Self::Level => {
                let mut fields = level.fields.clone();
                fields.insert(name.into(), value.clone());
                LevelEdit::SetFields(fields)
            }
            Self::Entities(ids) => {
                let ids: HashSet<_> = ids.iter().collect();
                let mut entities: Vec<_> =
                    level.entities().filter(|entity| ids.contains(&entity.id)).cloned().collect();
                for entity in &mut entities {
                    entity.fields.insert(name.into(), value.clone());
                }
                LevelEdit::PutEntities { layer: None, entities }
            }
        }
    }
}

/// A point or a reference that the next click on the map sets. The click may be in another level.
#[derive(Clone, Debug, PartialEq)]
pub struct FieldPick {
    /// The level that the holder is in.
    pub level: LevelId,
    pub holder: FieldHolder,
    pub name: String,
    pub value: Field,
    /// Which of the value's items is being picked.
    pub index: usize,
}
