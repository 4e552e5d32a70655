//! LDtk's enums, field definitions and field values.

use serde_json::Value;

use crate::field::{Enums, Field, FieldType, Fields, Reference};
use crate::formats::ldtk::conventions::{ParsedType, parse_type, within_limits};
use crate::formats::ldtk::iid::{entity_id, level_id};
use crate::formats::ldtk::schema::{Definitions, FieldDef, FieldInstance};
use crate::formats::shared::{Report, parse_colour};
use crate::grid::Point;

const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];

pub fn enums_of(defs: &Definitions) -> Enums {
    let mut enums = Enums::new();
    for def in defs.enums.iter().chain(&defs.external_enums) {
        enums.insert(def.identifier.clone(), def.values.iter().map(|value| value.id.clone()).collect());
    }
    enums
}

pub fn field_defaults(defs: &[FieldDef], enums: &Enums) -> Fields {
    defs.iter().map(|def| (def.identifier.clone(), default_of(def, enums))).collect()
}

pub fn default_of(def: &FieldDef, enums: &Enums) -> Field {
    let ParsedType { item, is_list } = parse_type(&def.kind);
    let stated = &def.default_override["params"][0];
    if is_list {
        Field::List(item, Vec::new())
    } else if item == FieldType::Colour {
        // A default colour is a number, although a value is text.
        let text = format!("#{:06x}", stated.as_u64().unwrap_or(0));
        Field::Colour(parse_colour(&text).unwrap_or(BLACK))
    } else {
        let default = value_of(&item, stated, 1.0).unwrap_or_else(|| item.blank(enums));
        within_limits(default, def.min, def.max)
    }
}

/// A field that is null is left unset. `point_scale` is the size of a point's cells, in the level's cells.
pub fn field_values(instances: &[FieldInstance], point_scale: f64, report: &mut Report) -> Fields {
    let mut fields = Fields::new();
    for FieldInstance { name, kind, value, .. } in instances {
        let ParsedType { item, is_list } = parse_type(kind);
        if is_list && let Some(stated) = value.as_array() {
            let items: Vec<_> =
                stated.iter().filter_map(|value| value_of(&item, value, point_scale)).collect();
            if items.len() < stated.len() {
                report.note(format!("the null items of the list \"{name}\" are left out"));
            }
            fields.insert(name.clone(), Field::List(item, items));
        } else if let Some(field) = value_of(&item, value, point_scale) {
            fields.insert(name.clone(), field);
        }
    }
    fields
}

fn value_of(field_type: &FieldType, value: &Value, point_scale: f64) -> Option<Field> {
    Some(match field_type {
        FieldType::Integer => Field::Integer(value.as_f64()? as i64),
        FieldType::Float => Field::Float(value.as_f64()?),
        FieldType::Bool => Field::Bool(value.as_bool()?),
        FieldType::Colour => Field::Colour(parse_colour(value.as_str()?).ok()?),
        FieldType::Point => {
            Field::Point(Point::new(value["cx"].as_f64()?, value["cy"].as_f64()?) * point_scale)
        }
        FieldType::Reference => Field::Reference(reference_of(value)),
        FieldType::Enum(of) => Field::Enum { of: of.clone(), value: value.as_str()?.into() },
        // A tile field holds a rectangle of a sheet.
        FieldType::Text if value.is_object() => {
            Field::Text(["x", "y", "w", "h"].map(|key| value[key].to_string()).join(","))
        }
        FieldType::Text => Field::Text(value.as_str()?.into()),
    })
}

fn reference_of(value: &Value) -> Option<Reference> {
    let level = level_id(value["levelIid"].as_str()?);
    Some(Reference { level, entity: entity_id(level, value["entityIid"].as_str()?) })
}
