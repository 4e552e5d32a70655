//! Lowers fields to the types that Tiled's properties have.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::field::{Field, FieldType, Fields, Reference};
use crate::formats::shared::{colour_text, related_path, tile_block_text};
use crate::id::{EntityId, LevelId};
use crate::project::Project;

#[derive(Clone, Copy)]
pub struct FieldLowerer<'a> {
    pub project: &'a Project,
    /// Whether there is a Tiled project, which holds the enums.
    pub holds_enums: bool,
    /// The level that the fields are in, and the entities that it has.
    pub level: Option<(LevelId, &'a HashSet<EntityId>)>,
    /// The folder of the file that the fields go into.
    pub folder: &'a Path,
}

impl FieldLowerer<'_> {
    /// What Tiled has no type for becomes text. `as_read` are the fields that the owner came with: a type that a
    /// file had for a field is one that it can hold.
    pub fn lower(self, fields: &Fields, as_read: &Fields) -> Fields {
        let mut lowered = Fields::new();
        for (name, field) in fields {
            if self.is_held(field, as_read.get(name)) {
                lowered.insert(name.clone(), field.clone());
            } else if let Some(text) = self.text_of(field) {
                lowered.insert(name.clone(), Field::Text(text));
            }
        }
        lowered
    }

    fn is_held(self, field: &Field, as_read: Option<&Field>) -> bool {
        if as_read == Some(field) {
            return true;
        }
        match field {
            Field::Enum { of, .. } => self.holds_enums && self.project.enums.contains_key(of),
            Field::Point(_) | Field::Tile(_) | Field::List(FieldType::Point, _) => false,
            // Only a line break tells such a property from plain text. One that has lost its last is that again.
            Field::Multiline(text) => text.contains('\n') || matches!(as_read, Some(Field::Multiline(_))),
            &Field::Reference(Some(target)) => self.is_in_level(target),
            Field::List(item_type, items) => {
                let was_such_a_list =
                    as_read.is_some_and(|old| old.is_list() && old.item_type() == *item_type);
                was_such_a_list
                    && items
                        .iter()
                        .all(|item| matches!(item, Field::Multiline(_)) || self.is_held(item, None))
            }
            _ => true,
        }
    }

    fn is_in_level(self, target: Reference) -> bool {
        self.level.is_some_and(|(level, entities)| level == target.level && entities.contains(&target.entity))
    }

    /// A reference that leads nowhere has no text.
    fn text_of(self, field: &Field) -> Option<String> {
        match self.value_of(field) {
            Value::Null => None,
            Value::String(text) => Some(text),
            other => Some(other.to_string()),
        }
    }

    fn value_of(self, field: &Field) -> Value {
        match field {
            Field::Bool(value) => (*value).into(),
            Field::Integer(value) => (*value).into(),
            Field::Float(value) => (*value).into(),
            Field::Text(value)
            | Field::Multiline(value)
            | Field::Enum { value, .. }
            | Field::Class(value) => value.as_str().into(),
            Field::File(path) => related_path(path, self.folder).into(),
            &Field::Tile(block) => tile_block_text(block, self.project).into(),
            &Field::Colour([red, green, blue, alpha]) => colour_text(&[alpha, red, green, blue]).into(),
            Field::Point(point) => format!("{},{}", point.x, point.y).into(),
            Field::Reference(target) => {
                let found = target.and_then(|target| self.project.resolve(target));
                found
                    .map(|(level, entity)| format!("{},{},{}", entity.cell().x, entity.cell().y, level.name))
                    .into()
            }
            Field::List(_, items) => items.iter().map(|item| self.value_of(item)).collect(),
        }
    }
}
