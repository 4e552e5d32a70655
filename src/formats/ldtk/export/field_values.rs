//! The values of fields. Each is written twice: for loaders, and in the form that LDtk's editor reads.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::field::{self, Field, Fields};
use crate::formats::shared::{Members, Report, colour_text};
use crate::id::{EntityId, LevelId};

/// The object by which LDtk refers to each exported entity.
pub type EntityRefs = HashMap<(LevelId, EntityId), Value>;

/// A field as the export defines it.
pub struct ExportedField {
    pub name: String,
    pub def: Members,
    /// A value that has the field's type.
    pub sample: Field,
    /// Where an entity or a level does not set the field itself, it is null, and not the default.
    pub is_optional: bool,
}

/// The values of one entity or level.
pub struct FieldValues<'a> {
    /// The values that it sets itself.
    pub own: &'a Fields,
    /// The same, over the defaults.
    pub all: Fields,
    /// How many of the cells that points are counted in make one of the level's.
    pub point_scale: f64,
}

/// A value as loaders read it. A reference is null, since it needs [`EntityRefs`].
pub fn loader_value(field: &Field) -> Value {
    match field {
        Field::Bool(value) => json!(value),
        Field::Integer(value) => json!(value),
        Field::Float(value) => json!(value),
        Field::Text(value) | Field::Enum { value, .. } => json!(value),
        Field::Colour([colour @ .., _alpha]) => colour_text(colour).to_uppercase().into(),
        Field::Point(point) => json!({"cx": point.x.round() as i64, "cy": point.y.round() as i64}),
        Field::Reference(_) => Value::Null,
        Field::List(_, items) => items.iter().map(loader_value).collect(),
    }
}

/// The editor's form of a field that loaders get as `value`.
pub fn editor_value(field: &Field, value: &Value) -> Value {
    if value.is_null() {
        return Value::Null;
    }
    let (constructor, parameter) = match field {
        Field::Bool(_) => ("V_Bool", value.clone()),
        Field::Integer(_) => ("V_Int", value.clone()),
        Field::Float(_) => ("V_Float", value.clone()),
        &Field::Colour([red, green, blue, _]) => ("V_Int", u32::from_be_bytes([0, red, green, blue]).into()),
        Field::Point(_) => ("V_String", format!("{},{}", value["cx"], value["cy"]).into()),
        Field::Reference(_) => ("V_String", value["entityIid"].clone()),
        Field::Text(_) | Field::Enum { .. } | Field::List(..) => ("V_String", loader_value(field)),
    };
    json!({"id": constructor, "params": [parameter]})
}

/// An instance of each of `fields`.
pub fn field_instances(
    fields: &[ExportedField],
    values: FieldValues,
    refs: &EntityRefs,
    report: &mut Report,
) -> Vec<Value> {
    let FieldValues { own, mut all, point_scale } = values;
    field::change_points(&mut all, |point| point * point_scale);
    let mut instances = Vec::new();
    for field in fields {
        let is_null = field.is_optional && !own.contains_key(&field.name);
        let value = if is_null { None } else { all.get(&field.name) };
        instances.push(field_instance(field, value, refs, report));
    }
    instances
}

fn field_instance(
    field: &ExportedField,
    value: Option<&Field>,
    refs: &EntityRefs,
    report: &mut Report,
) -> Value {
    let ExportedField { name, def, sample, .. } = field;
    let converted = value.and_then(|value| value.converted_like(sample));
    if value.is_some() && converted.is_none() {
        report.note(format!("values of field \"{name}\" that are not of its one type are left out"));
    }
    let mut for_loaders = Vec::new();
    let mut for_editor = Vec::new();
    for item in converted.iter().flat_map(Field::items) {
        note_lost_detail(item, report);
        let value = item_value(item, def, refs);
        for_editor.push(editor_value(item, &value));
        for_loaders.push(value);
    }
    let value = if sample.is_list() { for_loaders.into() } else { for_loaders.pop().unwrap_or_default() };
    json!({
        "__identifier": name,
        "__type": def["__type"],
        "__value": value,
        "__tile": null,
        "defUid": def["uid"],
        "realEditorValues": for_editor,
    })
}

fn note_lost_detail(item: &Field, report: &mut Report) {
    match item {
        Field::Colour([.., alpha]) if *alpha != u8::MAX => {
            report.note("colours in fields lose their transparency")
        }
        Field::Point(point) if *point != point.floor() => report.note("points in fields are now whole cells"),
        _ => {}
    }
}

fn item_value(item: &Field, def: &Members, refs: &EntityRefs) -> Value {
    match item {
        Field::Reference(Some(target)) => {
            refs.get(&(target.level, target.entity)).cloned().unwrap_or_default()
        }
        // The import turned a tile's rectangle into the text "x,y,w,h".
        Field::Text(text) if def["type"] == "F_Tile" => {
            match serde_json::from_str::<[i32; 4]>(&format!("[{text}]")) {
                Ok([x, y, w, h]) => json!({"tilesetUid": def["tilesetUid"], "x": x, "y": y, "w": w, "h": h}),
                Err(_) => Value::Null,
            }
        }
        _ => loader_value(item),
    }
}
