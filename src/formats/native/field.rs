use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert_all;
use crate::error::{Context, Result, error};
use crate::field::{Field, FieldType, Fields, Reference};
use crate::grid::{Outline, Point, Shape};
use crate::id::Id;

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
    /// In cells.
    Point(Point),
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

pub fn fields_model(fields: FieldsFile) -> Result<Fields> {
    let field = |(name, field): (String, FieldFile)| {
        field.into_model().within(|| format!("field \"{name}\"")).map(|field| (name, field))
    };
    fields.into_iter().map(field).collect()
}

pub fn colour_text(channels: &[u8]) -> String {
    channels.iter().fold("#".into(), |text, channel| format!("{text}{channel:02x}"))
}

/// `#rrggbb`, which is opaque, or `#rrggbbaa`.
pub fn parse_colour(text: &str) -> Result<[u8; 4]> {
    let digits =
        text.strip_prefix('#').filter(|digits| [6, 8].contains(&digits.len()) && !digits.starts_with('+'));
    let value = digits.and_then(|digits| u32::from_str_radix(&format!("{digits:f<8}"), 16).ok());
    value.map(u32::to_be_bytes).ok_or_else(|| error!("the colour \"{text}\" is not #rrggbb"))
}

impl From<&Field> for FieldFile {
    fn from(field: &Field) -> Self {
        Self::Tagged(match field.clone() {
            Field::Bool(value) => return Self::Bool(value),
            Field::Integer(value) => return Self::Integer(value),
            Field::Float(value) => return Self::Float(value),
            Field::Text(value) => return Self::Text(value),
            Field::Enum { of, value } => TaggedFile::Enum(of, value),
            Field::Colour(channels) => TaggedFile::Color(colour_text(&channels)),
            Field::Point(point) => TaggedFile::Point(point),
            Field::Reference(to) => {
                TaggedFile::Reference(to.map(|to| [to.level, to.entity].map(|id| id.to_string())))
            }
            Field::List(item, items) => TaggedFile::List(item.into(), items.iter().map(Into::into).collect()),
        })
    }
}

impl FieldFile {
    fn into_model(self) -> Result<Field> {
        Ok(match self {
            Self::Bool(value) => Field::Bool(value),
            Self::Integer(value) => Field::Integer(value),
            Self::Float(value) => Field::Float(value),
            Self::Text(value) => Field::Text(value),
            Self::Tagged(TaggedFile::Enum(of, value)) => Field::Enum { of, value },
            Self::Tagged(TaggedFile::Color(text)) => Field::Colour(parse_colour(&text)?),
            Self::Tagged(TaggedFile::Point(point)) => Field::Point(point),
            Self::Tagged(TaggedFile::Reference(ids)) => {
                let ids = ids.map(|ids| ids.map(|id| Id::named(&id)));
                Field::Reference(ids.map(|[level, entity]| Reference { level, entity }))
            }
            Self::Tagged(TaggedFile::List(item, items)) => {
                // Some JSON tools write 2.0 as 2.
                let list = Field::List(item.into(), convert_all(items, Self::into_model)?);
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

/// Points count from the top-left of the shape's box.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShapeFile {
    #[default]
    Box,
    Ellipse,
    Polygon(Vec<Point>),
    Path(Vec<Point>),
}

impl From<Shape> for ShapeFile {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Box => Self::Box,
            Shape::Ellipse => Self::Ellipse,
            Shape::Polygon(points) => Self::Polygon(points),
            Shape::Path(points) => Self::Path(points),
        }
    }
}

impl From<ShapeFile> for Shape {
    fn from(file: ShapeFile) -> Self {
        match file {
            ShapeFile::Box => Self::Box,
            ShapeFile::Ellipse => Self::Ellipse,
            ShapeFile::Polygon(points) => Self::Polygon(points),
            ShapeFile::Path(points) => Self::Path(points),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutlineFile {
    at: Point,
    size: Point,
    #[serde(default, skip_serializing_if = "super::is_default")]
    shape: ShapeFile,
}

impl From<Outline> for OutlineFile {
    fn from(Outline { position, size, shape }: Outline) -> Self {
        Self { at: position, size, shape: shape.into() }
    }
}

impl From<OutlineFile> for Outline {
    fn from(OutlineFile { at, size, shape }: OutlineFile) -> Self {
        Self { position: at, size, shape: shape.into() }
    }
}
