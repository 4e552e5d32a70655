//! The values of fields, as a script reads and writes them.

use rhai::{Array, Dynamic, Map};

use crate::error::{Result, ensure, error};
use crate::field::{Enums, Field, FieldType, Fields};
use crate::formats::{colour_text, parse_colour};
use crate::grid::{Cell, Point};
use crate::script::handles::EntityHandle;
use crate::script::values::{FromScript, Measure, ToScript, map_of, member, mismatch};

/// Up to this, an integer and a float can hold the same whole numbers.
const MAX_EXACT_NUMBER: u64 = 1 << f64::MANTISSA_DIGITS;

/// `origin` is the file's cell at the level's top-left corner, which points count from.
pub fn field_to_script(field: &Field, origin: Cell) -> Dynamic {
    match field {
        Field::Bool(value) => (*value).into(),
        Field::Integer(value) => (*value).into(),
        Field::Float(value) => (*value).into(),
        Field::Text(text) | Field::Enum { value: text, .. } => text.into(),
        Field::Colour([colour @ .., u8::MAX]) => colour_text(colour).into(),
        Field::Colour(channels) => colour_text(channels).into(),
        Field::Point(point) => {
            let Point { x, y, .. } = *point + origin.vector();
            map_of([("x", Measure(x).to_script()), ("y", Measure(y).to_script())]).into()
        }
        Field::Reference(entity) => entity.to_script(),
        Field::List(_, items) => {
            items.iter().map(|item| field_to_script(item, origin)).collect::<Array>().into()
        }
    }
}

/// A script's value as a field. With no `wanted` type, it has the type that suits it.
pub fn field_from_script(
    value: Dynamic,
    wanted: Option<&FieldType>,
    enums: &Enums,
    origin: Cell,
) -> Result<Field> {
    if !value.is_array() {
        let item_type = wanted.cloned().map_or_else(|| type_of(&value), Ok)?;
        return item_from_script(value, &item_type, enums, origin);
    }
    let values = Array::from_script(value)?;
    let item_type = match (wanted, values.first()) {
        (Some(wanted), _) => wanted.clone(),
        _ if values.iter().any(Dynamic::is_float) => FieldType::Float,
        (None, Some(first)) => type_of(first)?,
        (None, None) => FieldType::Text,
    };
    let items = values.into_iter().map(|value| item_from_script(value, &item_type, enums, origin));
    let items = items.collect::<Result<_>>()?;
    Ok(Field::List(item_type, items))
}

fn type_of(value: &Dynamic) -> Result<FieldType> {
    let types = [
        (value.is_bool(), FieldType::Bool),
        (value.is_int(), FieldType::Integer),
        (value.is_float(), FieldType::Float),
        (value.is_string(), FieldType::Text),
        (value.is_map(), FieldType::Point),
        (value.is::<EntityHandle>(), FieldType::Reference),
    ];
    let found = types.into_iter().find_map(|(is_it, field_type)| is_it.then_some(field_type));
    found.ok_or_else(|| mismatch("a boolean, a number, a string, a point or an entity", value))
}

fn item_from_script(value: Dynamic, wanted: &FieldType, enums: &Enums, origin: Cell) -> Result<Field> {
    Ok(match wanted {
        FieldType::Bool => Field::Bool(bool::from_script(value)?),
        FieldType::Integer => {
            let is_too_large = value.as_float().is_ok_and(|number| number.abs() > MAX_EXACT_NUMBER as f64);
            ensure!(!is_too_large, "{value} is too large to be stored exactly as an integer");
            Field::Integer(i64::from_script(value)?)
        }
        FieldType::Float => {
            let is_too_large = value.as_int().is_ok_and(|number| number.unsigned_abs() > MAX_EXACT_NUMBER);
            ensure!(!is_too_large, "{value} is too large to be stored exactly as a float");
            Field::Float(f64::from_script(value)?)
        }
        FieldType::Text => Field::Text(String::from_script(value)?),
        FieldType::Colour => Field::Colour(parse_colour(&String::from_script(value)?)?),
        FieldType::Reference => Field::Reference(Option::from_script(value)?),
        FieldType::Point => {
            let map = Map::from_script(value)?;
            Field::Point(Point::new(member(&map, "x")?, member(&map, "y")?) - origin.vector())
        }
        FieldType::Enum(of) => {
            let value = String::from_script(value)?;
            if let Some(options) = enums.get(of) {
                ensure!(options.contains(&value), "\"{value}\" is not one of {of}: {}", options.join(", "));
            }
            Field::Enum { of: of.clone(), value }
        }
    })
}

/// The type that a script names: a plain one, or an enum of the project.
pub fn type_named(name: &str, enums: &Enums) -> Result<FieldType> {
    if enums.contains_key(name) {
        return Ok(FieldType::Enum(name.into()));
    }
    let plain = FieldType::PLAIN.into_iter().find(|plain| plain.name() == name);
    plain.ok_or_else(|| {
        let names = FieldType::PLAIN.map(|plain| plain.name().to_owned()).join(", ");
        error!("there is no type \"{name}\"; a field is an enum of the project, or one of: {names}")
    })
}

/// What decides how a value is stored in a field.
pub struct Assignment<'a> {
    pub name: &'a str,
    /// The default, if the field has a definition.
    pub defined: Option<&'a Field>,
    /// What the field reads as while it has no value of its own.
    pub inherited: Option<&'a Field>,
    pub enums: &'a Enums,
    pub origin: Cell,
}

impl Assignment<'_> {
    /// Stores a value, or with `()` takes it away. Returns whether that changed `fields`. A value that is inherited
    /// already is not stored, so that it is not written to the file.
    pub fn apply(&self, fields: &mut Fields, value: Dynamic) -> Result<bool> {
        let present = fields.get(self.name).or(self.inherited);
        if value.is_unit() && !matches!(present, Some(Field::Reference(_))) {
            return Ok(fields.remove(self.name).is_some());
        }
        if present.is_some_and(|present| self.reads_as(present, &value)) {
            return Ok(false);
        }
        let field = self.convert(value, present)?;
        if present == Some(&field) {
            return Ok(false);
        }
        fields.insert(self.name.into(), field);
        Ok(true)
    }

    /// A file may hold text that a script could not set, such as an option that its enum has lost.
    fn reads_as(&self, present: &Field, value: &Dynamic) -> bool {
        let read = field_to_script(present, self.origin);
        read.is_string() && value.is_string() && read.to_string() == value.to_string()
    }

    /// A field keeps its type. An empty list with no definition has only a guessed one, which gives way.
    fn convert(&self, value: Dynamic, present: Option<&Field>) -> Result<Field> {
        let Some(model) = self.defined.or(present) else {
            return field_from_script(value, None, self.enums, self.origin);
        };
        ensure!(value.is_array() || !model.is_list(), "it is a list, so its value is an array");
        ensure!(!value.is_array() || model.is_list(), "it is not a list");
        let is_guessed = self.defined.is_none()
            && matches!(model, Field::List(FieldType::Text, items) if items.is_empty());
        let wanted = (!is_guessed).then(|| model.item_type());
        field_from_script(value, wanted.as_ref(), self.enums, self.origin)
    }
}
