//! The values of fields, and their types.

use std::collections::BTreeMap;

use crate::error::{Context, Result, ensure};
use crate::grid::{Point, ensure_near};
use crate::id::{EntityId, LevelId};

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FieldType {
    Bool,
    Integer,
    Float,
    Text,
    Enum(String),
    Colour,
    Point,
    Reference,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Enum {
        of: String,
        value: String,
    },
    /// Red, green, blue and straight alpha.
    Colour([u8; 4]),
    /// A position in the level.
    Point(Point),
    Reference(Option<Reference>),
    /// The items are never lists themselves.
    List(FieldType, Vec<Field>),
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for Field {}

impl FieldType {
    pub const PLAIN: [Self; 7] =
        [Self::Integer, Self::Float, Self::Bool, Self::Text, Self::Colour, Self::Point, Self::Reference];

    pub fn name(&self) -> &str {
        match self {
            Self::Bool => "bool",
            Self::Integer => "integer",
            Self::Float => "float",
            Self::Text => "text",
            Self::Enum(name) => name,
            Self::Colour => "colour",
            Self::Point => "point",
            Self::Reference => "reference",
        }
    }

    /// The value that a new field of this type starts with.
    pub fn blank(&self, enums: &Enums) -> Field {
        match self {
            Self::Bool => Field::Bool(false),
            Self::Integer => Field::Integer(0),
            Self::Float => Field::Float(0.0),
            Self::Text => Field::Text(String::new()),
            Self::Enum(of) => {
                let first = enums.get(of).and_then(|options| options.first());
                Field::Enum { of: of.clone(), value: first.cloned().unwrap_or_default() }
            }
            Self::Colour => Field::Colour([u8::MAX; 4]),
            Self::Point => Field::Point(Point::zero()),
            Self::Reference => Field::Reference(None),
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
            Self::Enum { of, .. } => FieldType::Enum(of.clone()),
            Self::Colour(_) => FieldType::Colour,
            Self::Point(_) => FieldType::Point,
            Self::Reference(_) => FieldType::Reference,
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
            (Self::Enum { value, .. }, FieldType::Text) => Some(Self::Text(value.clone())),
            (Self::Text(value), FieldType::Enum(of)) => {
                Some(Self::Enum { of: of.clone(), value: value.clone() })
            }
            _ => None,
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        for item in self.items() {
            ensure!(
                !item.is_list() && item.item_type() == self.item_type(),
                "its items must all be of its type"
            );
            ensure!(item.number().is_none_or(f64::is_finite), "it must be a finite number");
            if let Self::Point(point) = item {
                ensure_near(*point)?;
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
