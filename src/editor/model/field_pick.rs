//! Setting a field of a level or of entities, and picking its value on the map.

use std::collections::HashSet;

use crate::error::Result;
use crate::field::{self, Field, Fields};
use crate::id::{EntityId, LevelId};
use crate::project::{Edit, Level, LevelEdit, Project};

/// Whose fields are being set, within one level.
#[derive(Clone, Debug, PartialEq)]
pub enum FieldHolder {
    Level,
    Entities(Vec<EntityId>),
}

impl FieldHolder {
    /// The edit that sets some fields, and then does the `rest` to each holder's own.
    /// An entity that a value refers to becomes hand work, so that it survives a reroll.
    pub fn change(
        &self,
        project: &Project,
        level: &Level,
        values: &Fields,
        rest: impl Fn(&mut Fields) -> Result<()>,
    ) -> Result<Edit> {
        let mut edits = Vec::new();
        for reference in field::references(values) {
            if let Some((target_level, target)) = project.resolve(reference)
                && !target.by_hand
            {
                edits.push(LevelEdit::put_entity(target.clone()).in_level(target_level.id));
            }
        }
        let own_edit = self.change_own(level, |fields| {
            fields.extend(values.clone());
            rest(fields)
        })?;
        edits.push(own_edit.in_level(level.id));
        Ok(Edit::Named("set field", edits))
    }

    fn change_own(&self, level: &Level, change: impl Fn(&mut Fields) -> Result<()>) -> Result<LevelEdit> {
        Ok(match self {
            Self::Level => {
                let mut fields = level.fields.clone();
                change(&mut fields)?;
                LevelEdit::SetFields(fields)
            }
            Self::Entities(ids) => {
                let ids: HashSet<_> = ids.iter().collect();
                let mut entities: Vec<_> =
                    level.entities().filter(|entity| ids.contains(&entity.id)).cloned().collect();
                for entity in &mut entities {
                    change(&mut entity.fields)?;
                }
                LevelEdit::PutEntities { layer: None, entities }
            }
        })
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
