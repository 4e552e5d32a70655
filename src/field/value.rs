//! The values of fields, and their types.

use std::collections::BTreeMap;

use crate::error::{Context, Result, ensure};
use crate::grid::{Cell, Point, Rect, ensure_near};
use crate::id::{EntityId, LevelId, TilesetId};

/// Values by the name of their field. The key is a name, since an entity may have a field that no kind defines.
pub type Fields = BTreeMap<String, Field>;
/// The options of each enum, by its name.
pub type Enums = BTreeMap<String, Vec<String>>;

/// An entity in any level. Entity ids are unique only within a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub level: LevelId,
    pub entity: EntityId,
}

/// One tile of a tileset, or several that lie side by side on its sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileBlock {
    pub tileset: TilesetId,
    /// Columns and rows of the sheet.
    pub cells: Rect,
}

impl TileBlock {
    /// As many columns and rows as a sheet can have.
    pub const MAX_SIDE: i32 = 1 << 14;

    pub fn single(tileset: TilesetId, at: Cell) -> Self {
        Self { tileset, cells: Rect::of(at) }
    }

    /// The bottom-right tile.
    pub fn last_cell(self) -> Cell {
        self.cells.max - Cell::new(1, 1)
    }

    pub fn fits_on_a_sheet(self) -> bool {
        let Rect { min, max } = self.cells;
        !self.cells.is_empty() && min.x.min(min.y) >= 0 && max.x.max(max.y) <= Self::MAX_SIDE
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldType {
    Bool,
    Integer,
    Float,
    Text,
    Multiline,
    Enum(String),
    Colour,
    Point,
    Reference,
    File,
    Tile,
    Class(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    /// Text that is edited in several lines.
    Multiline(String),
    Enum {
        of: String,
        value: String,
    },
    /// Red, green, blue and straight alpha.
    Colour([u8; 4]),
    /// A position in the level.
    Point(Point),
    Reference(Option<Reference>),
    /// An absolute path, which each format stores as seen from its own file. Any other text, such as a URL, is stored as it is.
    File(String),
    Tile(Option<TileBlock>),
    /// The name of the class. Its [members](super::classes) are the fields beside it.
    Class(String),
    /// The items are never lists or classes.
    List(FieldType, Vec<Field>),
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for Field {}

impl FieldType {
    pub const PLAIN: [Self; 10] = [
        Self::Integer,
        Self::Float,
        Self::Bool,
        Self::Text,
        Self::Multiline,
        Self::Colour,
        Self::Point,
        Self::Reference,
        Self::File,
        Self::Tile,
    ];

    pub fn name(&self) -> &str {
        match self {
            Self::Bool => "bool",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Text => "text",
            Self::Multiline => "multiline",
            Self::Enum(name) | Self::Class(name) => name,
            Self::Colour => "colour",
            Self::Point => "point",
            Self::Reference => "reference",
            Self::File => "file",
            Self::Tile => "tile",
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Integer | Self::Float)
    }

    /// The value that a new field of this type starts with.
    pub fn blank(&self, enums: &Enums) -> Field {
        match self {
            Self::Bool => Field::Bool(false),
            Self::Integer => Field::Integer(0),
            Self::Float => Field::Float(0.0),
            Self::Text => Field::Text(String::new()),
            Self::Multiline => Field::Multiline(String::new()),
            Self::Enum(of) => {
                let first = enums.get(of).and_then(|options| options.first());
                Field::Enum { of: of.clone(), value: first.cloned().unwrap_or_default() }
            }
            Self::Colour => Field::Colour([u8::MAX; 4]),
            Self::Point => Field::Point(Point::zero()),
            Self::Reference => Field::Reference(None),
            Self::File => Field::File(String::new()),
            Self::Tile => Field::Tile(None),
            Self::Class(of) => Field::Class(of.clone()),
        }
    }
}

impl Field {
    /// The type of the value or, for a list, of its items.
    pub fn item_type(&self) -> FieldType {
        match self {
            Self::Bool(_) => FieldType::Bool,
            Self::Integer(_) => FieldType::Integer,
            Self::Float(_) => FieldType::Float,
            Self::Text(_) => FieldType::Text,
            Self::Multiline(_) => FieldType::Multiline,
            Self::Enum { of, .. } => FieldType::Enum(of.clone()),
            Self::Colour(_) => FieldType::Colour,
            Self::Point(_) => FieldType::Point,
            Self::Reference(_) => FieldType::Reference,
            Self::File(_) => FieldType::File,
            Self::Tile(_) => FieldType::Tile,
            Self::Class(of) => FieldType::Class(of.clone()),
            Self::List(item, _) => item.clone(),
        }
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(..))
    }

    /// A list's items, or else the one value.
    pub fn items(&self) -> &[Self] {
        if let Self::List(_, items) = self { items } else { std::slice::from_ref(self) }
    }

    pub fn items_mut(&mut self) -> &mut [Self] {
        if let Self::List(_, items) = self { items } else { std::slice::from_mut(self) }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// This value with the type of `model`, if that loses nothing.
    pub fn converted_like(&self, model: &Self) -> Option<Self> {
        let wanted = model.item_type();
        let mut items = Vec::new();
        for item in self.items() {
            items.push(item.converted_to(&wanted)?);
        }
        if model.is_list() {
            Some(Self::List(wanted, items))
        } else if items.len() == 1 {
            items.pop()
        } else {
            None
        }
    }

    fn converted_to(&self, wanted: &FieldType) -> Option<Self> {
        if self.item_type() == *wanted {
            return Some(self.clone());
        }
        match (self, wanted) {
            (&Self::Integer(number), FieldType::Float) => Some(Self::Float(number as f64)),
            (&Self::Float(number), FieldType::Integer) if number.fract() == 0.0 => {
                Some(Self::Integer(number as i64))
            }
            (Self::Enum { value, .. } | Self::Multiline(value) | Self::File(value), FieldType::Text) => {
                Some(Self::Text(value.clone()))
            }
            (Self::Text(value), FieldType::Multiline) => Some(Self::Multiline(value.clone())),
            (Self::Text(value), FieldType::File) => Some(Self::File(value.clone())),
            (Self::Text(value), FieldType::Enum(of)) => {
                Some(Self::Enum { of: of.clone(), value: value.clone() })
            }
            _ => None,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        ensure!(!matches!(self, Self::List(FieldType::Class(_), _)), "a list cannot hold classes");
        for item in self.items() {
            ensure!(
                !item.is_list() && item.item_type() == self.item_type(),
                "its items must all be of its type"
            );
            ensure!(item.number().is_none_or(f64::is_finite), "it must be a finite number");
            if let Self::Point(point) = item {
                ensure_near(*point)?;
            }
            if let Self::Tile(Some(block)) = item {
                ensure!(block.fits_on_a_sheet(), "its tiles lie beyond any sheet");
            }
        }
        Ok(())
    }
}

pub fn validate(fields: &Fields) -> Result<()> {
    ensure!(!fields.contains_key(""), "every field needs a name");
    for (name, field) in fields {
        field.validate().within(|| format!("field \"{name}\""))?;
    }
    Ok(())
}

/// Every single value, those in lists too.
pub fn values(fields: &Fields) -> impl Iterator<Item = &Field> {
    fields.values().flat_map(Field::items)
}

pub fn values_mut(fields: &mut Fields) -> impl Iterator<Item = &mut Field> {
    fields.values_mut().flat_map(Field::items_mut)
}

pub fn references(fields: &Fields) -> impl Iterator<Item = Reference> {
    values(fields).filter_map(|value| match value {
        Field::Reference(reference) => *reference,
        _ => None,
    })
}

pub fn change_points(fields: &mut Fields, change: impl Fn(Point) -> Point) {
    for value in values_mut(fields) {
        if let Field::Point(point) = value {
            *point = change(*point);
        }
    }
}

pub fn change_references(fields: &mut Fields, change: impl Fn(Reference) -> Reference) {
    for value in values_mut(fields) {
        if let Field::Reference(Some(reference)) = value {
            *reference = change(*reference);
        }
    }
}
