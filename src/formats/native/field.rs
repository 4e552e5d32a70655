//! The values of fields, and their definitions, as they are stored.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, unless};
use super::stable_id::{StableId, StableIds};
use crate::error::{Context, Result};
use crate::field::{Field, FieldDef, FieldDefs, FieldType, Fields, Limits, Reference, TileBlock};
use crate::formats::shared::{colour_text, parse_colour};
use crate::grid::{Cell, Rect, Size};
use crate::id::{EntityId, FieldId, LevelId, TilesetId};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a field must be true, false, a number, text, or an enum, multiline, color, point, reference, file, tile, class or list"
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
    Multiline(String),
    /// `#rrggbb` or `#rrggbbaa`.
    Color(String),
    /// A position in cells.
    Point([f64; 2]),
    /// The ids of a level and of an entity in it.
    Reference(Option<[String; 2]>),
    File {
        /// It counts from this file's folder, unless it is a URL.
        path: String,
    },
    Tile(Option<TileBlockFile>),
    /// The name of a kind. Each member is a field of its own, named `field.member`.
    Class(String),
    List(TypeFile, Vec<FieldFile>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TileBlockFile {
    tileset: String,
    /// The column and the row of the top-left tile.
    at: [u16; 2],
    /// The columns and rows, if it is more than one tile.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<[u16; 2]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LimitsFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<f64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TypeFile {
    Bool,
    Integer,
    Float,
    Text,
    Multiline,
    Enum(String),
    Color,
    Point,
    Reference,
    File,
    Tile,
    Class(String),
}

pub type FieldsFile = BTreeMap<String, FieldFile>;
/// The limits of the fields that have any, by their names.
pub type FieldLimitsFile = BTreeMap<String, LimitsFile>;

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

pub fn field_limits_file(defs: &FieldDefs) -> FieldLimitsFile {
    let limited = defs.iter().filter(|def| def.limits != Limits::NONE);
    limited.map(|def| (def.name.clone(), LimitsFile { min: def.limits.min, max: def.limits.max })).collect()
}

pub fn field_defs_model(
    defaults: FieldsFile,
    ids: &StableIds,
    limits: &FieldLimitsFile,
) -> Result<FieldDefs> {
    let all_stored: HashSet<_> = ids.values().copied().collect();
    let defs = fields_model(defaults)?.into_iter().map(|(name, default)| {
        let id = FieldId(StableId::resolve(ids.get(&name).copied(), &name, &all_stored));
        let limits = limits.get(&name).map_or(Limits::NONE, |&LimitsFile { min, max }| Limits { min, max });
        FieldDef { id, name, default, limits }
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
            Field::Multiline(text) => Self::Tagged(TaggedFile::Multiline(text)),
            Field::File(path) => Self::Tagged(TaggedFile::File { path }),
            Field::Tile(block) => Self::Tagged(TaggedFile::Tile(block.map(TileBlockFile::of))),
            Field::Class(of) => Self::Tagged(TaggedFile::Class(of)),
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
            Self::Multiline(text) => Field::Multiline(text),
            Self::File { path } => Field::File(path),
            Self::Tile(block) => Field::Tile(block.map(TileBlockFile::into_model)),
            Self::Class(of) => Field::Class(of),
            Self::List(item_type, items) => {
                let list = Field::List(item_type.into(), convert_all(items, FieldFile::into_model)?);
                // Some JSON tools write 2.0 as 2, so the items are converted to the list's own type.
                list.converted_like(&list).unwrap_or(list)
            }
        })
    }
}

impl TileBlockFile {
    fn of(TileBlock { tileset, cells }: TileBlock) -> Self {
        let size = [cells.size().width as u16, cells.size().height as u16];
        Self {
            tileset: tileset.to_string(),
            at: [cells.min.x as u16, cells.min.y as u16],
            size: unless(size, &[1, 1]),
        }
    }

    fn into_model(self) -> TileBlock {
        let [column, row] = self.at.map(i32::from);
        let [columns, rows] = self.size.unwrap_or([1, 1]).map(i32::from);
        TileBlock {
            tileset: TilesetId::named(&self.tileset),
            cells: Rect::at(Cell::new(column, row), Size::new(columns, rows)),
        }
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
            FieldType::Multiline => Self::Multiline,
            FieldType::File => Self::File,
            FieldType::Tile => Self::Tile,
            FieldType::Class(name) => Self::Class(name),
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
            TypeFile::Multiline => Self::Multiline,
            TypeFile::File => Self::File,
            TypeFile::Tile => Self::Tile,
            TypeFile::Class(name) => Self::Class(name),
        }
    }
}
