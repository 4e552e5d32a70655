//! The values of fields, and their definitions, as they are stored.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::convert_all;
use super::stable_id::{StableId, StableIds};
use crate::error::{Context, Result};
use crate::field::{Field, FieldDef, FieldDefs, FieldType, Fields, Reference};
use crate::formats::shared::{colour_text, parse_colour};
use crate::id::{EntityId, FieldId, LevelId};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a field must be true, false, a number, text, or an enum, color, point, reference or list"
)]
pub enum FieldFile {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Tagged(TaggedFile),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TaggedFile {
    /// The enum's name, and the option.
    Enum(String, String),
    /// `#rrggbb` or `#rrggbbaa`.
    Color(String),
    /// A position in cells.
    Point([f64; 2]),
    /// The ids of a level and of an entity in it.
    Reference(Option<[String; 2]>),
    List(TypeFile, Vec<FieldFile>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TypeFile {
    Bool,
    Integer,
    Float,
    Text,
    Enum(String),
    Color,
    Point,
    Reference,
}

pub type FieldsFile = BTreeMap<String, FieldFile>;

pub fn fields_file(fields: &Fields) -> FieldsFile {
    fields.iter().map(|(name, field)| (name.clone(), field.into())).collect()
}

pub fn fields_model(files: FieldsFile) -> Result<Fields> {
    let mut fields = Fields::new();
    for (name, file) in files {
        let field = file.into_model().within(|| format!("field \"{name}\""))?;
        fields.insert(name, field);
    }
    Ok(fields)
}

/// The ids of the definitions that have been renamed.
pub fn field_ids_file(defs: &FieldDefs) -> StableIds {
    defs.iter().filter_map(|def| Some((def.name.clone(), StableId::of(def.id.0, &def.name)?))).collect()
}

pub fn field_defs_model(defaults: FieldsFile, ids: &StableIds) -> Result<FieldDefs> {
    let all_stored: HashSet<_> = ids.values().copied().collect();
    let defs = fields_model(defaults)?.into_iter().map(|(name, default)| {
        let id = FieldId(StableId::resolve(ids.get(&name).copied(), &name, &all_stored));
        FieldDef { id, name, default }
    });
    Ok(defs.collect())
}

impl From<&Field> for FieldFile {
    fn from(field: &Field) -> Self {
        match field.clone() {
            Field::Bool(value) => Self::Bool(value),
            Field::Integer(value) => Self::Integer(value),
            Field::Float(value) => Self::Float(value),
            Field::Text(value) => Self::Text(value),
            Field::Enum { of, value } => Self::Tagged(TaggedFile::Enum(of, value)),
            Field::Colour(channels) => Self::Tagged(TaggedFile::Color(colour_text(&channels))),
            Field::Point(point) => Self::Tagged(TaggedFile::Point(point.to_array())),
            Field::Reference(target) => {
                let ids = target.map(|target| [target.level.to_string(), target.entity.to_string()]);
                Self::Tagged(TaggedFile::Reference(ids))
            }
            Field::List(item_type, items) => {
                Self::Tagged(TaggedFile::List(item_type.into(), items.iter().map(Into::into).collect()))
            }
        }
    }
}

impl FieldFile {
    fn into_model(self) -> Result<Field> {
        match self {
            Self::Bool(value) => Ok(Field::Bool(value)),
            Self::Integer(value) => Ok(Field::Integer(value)),
            Self::Float(value) => Ok(Field::Float(value)),
            Self::Text(value) => Ok(Field::Text(value)),
            Self::Tagged(tagged) => tagged.into_model(),
        }
    }
}

impl TaggedFile {
    fn into_model(self) -> Result<Field> {
        Ok(match self {
            Self::Enum(of, value) => Field::Enum { of, value },
            Self::Color(text) => Field::Colour(parse_colour(&text)?),
            Self::Point(point) => Field::Point(point.into()),
            Self::Reference(ids) => Field::Reference(ids.map(|[level, entity]| Reference {
                level: LevelId::named(&level),
                entity: EntityId::named(&entity),
            })),
            Self::List(item_type, items) => {
                let list = Field::List(item_type.into(), convert_all(items, FieldFile::into_model)?);
                // Some JSON tools write 2.0 as 2, so the items are converted to the list's own type.
                list.converted_like(&list).unwrap_or(list)
            }
        })
    }
}

impl From<FieldType> for TypeFile {
    fn from(model: FieldType) -> Self {
        match model {
            FieldType::Bool => Self::Bool,
            FieldType::Integer => Self::Integer,
            FieldType::Float => Self::Float,
            FieldType::Text => Self::Text,
            FieldType::Enum(name) => Self::Enum(name),
            FieldType::Colour => Self::Color,
            FieldType::Point => Self::Point,
            FieldType::Reference => Self::Reference,
        }
    }
}

impl From<TypeFile> for FieldType {
    fn from(file: TypeFile) -> Self {
        match file {
            TypeFile::Bool => Self::Bool,
            TypeFile::Integer => Self::Integer,
            TypeFile::Float => Self::Float,
            TypeFile::Text => Self::Text,
            TypeFile::Enum(name) => Self::Enum(name),
            TypeFile::Color => Self::Colour,
            TypeFile::Point => Self::Point,
            TypeFile::Reference => Self::Reference,
        }
    }
}
