//! The typed values of entities, levels and tiles.

use std::collections::BTreeMap;

use super::art::Picture;
use super::geometry::pair;
use super::map::Map;
use crate::field::{self, Field, FieldDefs, Reference, TileBlock, classes};
use crate::formats::FileView;
use crate::grid::{Cell, Projection};
use crate::project::Owner;
use crate::read;
use crate::tileset::Tile;

/// Values by the name of their field.
pub type Fields = BTreeMap<String, Value>;

/// The value of a field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A reference or a tile that leads nowhere, or a field that LDtk has as null.
    Nothing,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any finite number.
    Float(f64),
    /// One line or several.
    Text(String),
    /// One option of an enum.
    Enum {
        /// The enum's name.
        of: String,
        /// The option's name.
        value: String,
    },
    /// Red, green, blue and straight alpha.
    Colour([u8; 4]),
    /// A position in the level.
    Point {
        /// The column and row that it is in.
        cell: [i32; 2],
        /// The same in pixels. A point that names a whole cell is that cell's corner.
        pixel: [f32; 2],
    },
    /// An entity in any level.
    Reference {
        /// An index for [`Map::level`].
        level: usize,
        /// The [`Object::id`](crate::Object::id) in that level.
        id: u32,
    },
    /// A path that the map's own reader takes, or an absolute one if the map was read from the disk. A URL is as it was.
    File(String),
    /// A tile, or a block of them with the top-left one's id.
    Tile(Picture),
    /// An instance of a class.
    Class {
        /// The class's name.
        of: String,
        /// Its fields.
        members: Fields,
    },
    /// Values of one type.
    List(Vec<Value>),
}

impl Value {
    /// The value, if it is true or false.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is an integer.
    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a float or an integer.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value),
            Self::Integer(value) => Some(value as f64),
            _ => None,
        }
    }

    /// A text, the option of an enum, or the path of a file.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::File(text) | Self::Enum { value: text, .. } => Some(text),
            _ => None,
        }
    }

    /// The items, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }
}

/// Makes the library's values from the model's.
pub struct FieldReader<'a> {
    map: &'a Map,
    pub file_view: FileView,
    /// The grid that points lie on.
    pub projection: Projection,
}

impl<'a> FieldReader<'a> {
    pub fn new(map: &'a Map) -> Self {
        Self { map, file_view: FileView::of(map.tiled.project()), projection: map.tiled.level().projection() }
    }

    /// `all` is the values that something has of its `own`, over those that it inherits from `definitions`.
    pub fn read_defined(
        &self,
        all: &field::Fields,
        own: &field::Fields,
        owner: Owner,
        definitions: &FieldDefs,
    ) -> Fields {
        let mut fields = self.read(all);
        for definition in definitions.iter() {
            if !own.contains_key(&definition.name) && self.file_view.is_null_when_unset(owner, definition.id)
            {
                fields.insert(definition.name.clone(), Value::Nothing);
            }
        }
        fields
    }

    pub fn read(&self, fields: &field::Fields) -> Fields {
        let value_of = |name, field| self.value(field, &classes::members(fields, name));
        classes::outermost(fields).map(|(name, field)| (name.clone(), value_of(name, field))).collect()
    }

    /// Only a class has `members`.
    fn value(&self, field: &Field, members: &field::Fields) -> Value {
        match field {
            Field::Bool(value) => Value::Bool(*value),
            Field::Integer(value) => Value::Integer(*value),
            Field::Float(value) => Value::Float(*value),
            Field::Text(text) | Field::Multiline(text) => Value::Text(text.clone()),
            Field::Enum { of, value } => Value::Enum { of: of.clone(), value: value.clone() },
            Field::Colour(channels) => Value::Colour(*channels),
            Field::Point(point) => {
                let Cell { x, y } = Cell::under(*point);
                Value::Point { cell: [x, y], pixel: pair(self.projection.to_pixels(*point)) }
            }
            Field::Reference(target) => {
                target.and_then(|target| self.reference(target)).unwrap_or(Value::Nothing)
            }
            Field::File(path) => Value::File(read::as_supplied(path)),
            Field::Tile(block) => {
                block.and_then(|block| self.picture(block)).map_or(Value::Nothing, Value::Tile)
            }
            Field::Class(of) => Value::Class { of: of.clone(), members: self.read(members) },
            Field::List(_, items) => {
                Value::List(items.iter().map(|item| self.value(item, members)).collect())
            }
        }
    }

    fn reference(&self, target: Reference) -> Option<Value> {
        let project = self.map.tiled.project();
        project.resolve(target)?;
        Some(Value::Reference { level: project.level_index(target.level).ok()?, id: target.entity.0 })
    }

    fn picture(&self, block: TileBlock) -> Option<Picture> {
        let mut picture = self.map.art().picture(Tile::new(block.tileset, block.cells.min))?;
        let last = self.map.art().picture(Tile::new(block.tileset, block.last_cell()))?;
        if !self.map.art().sheets.first_of(block.tileset)?.is_picture() {
            picture.source.width += last.source.x - picture.source.x;
            picture.source.height += last.source.y - picture.source.y;
        }
        Some(picture)
    }
}
