//! LDtk's enums, field definitions and field values.

use std::path::Path;

use serde_json::Value;

use super::tilesets::Tilesets;
use crate::field::{Enums, Field, FieldDefs, FieldType, Fields, Limits, Reference};
use crate::formats::ldtk::conventions::{ParsedType, parse_type};
use crate::formats::ldtk::iid::{entity_id, level_id};
use crate::formats::ldtk::schema::{Definitions, FieldDef, FieldInstance};
use crate::formats::shared::{Report, parse_colour, resolved_path};
use crate::grid::Point;

const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];

pub fn enums_of(defs: &Definitions) -> Enums {
    let mut enums = Enums::new();
    for def in defs.enums.iter().chain(&defs.external_enums) {
        enums.insert(def.identifier.clone(), def.values.iter().map(|value| value.id.clone()).collect());
    }
    enums
}

pub fn limits_of(def: &FieldDef) -> Limits {
    // Where the two cross, every value is the `max`.
    let min = def.min.map(|min| min.min(def.max.unwrap_or(min)));
    Limits { min, max: def.max }
}

#[derive(Clone, Copy)]
pub struct FieldReader<'a> {
    /// The folder that paths start from.
    pub folder: &'a Path,
    pub tilesets: &'a Tilesets,
}

impl FieldReader<'_> {
    /// Adds the definitions to `into`, in place of any with their names.
    pub fn define(self, defs: &[FieldDef], enums: &Enums, into: &mut FieldDefs) {
        for def in defs {
            into.set_default(&def.identifier, self.default_of(def, enums));
            into.set_limits(&def.identifier, limits_of(def));
        }
    }

    pub fn default_of(self, def: &FieldDef, enums: &Enums) -> Field {
        let ParsedType { item, is_list } = parse_type(&def.kind, &def.editor_type);
        let stated = &def.default_override["params"][0];
        match item {
            _ if is_list => Field::List(item, Vec::new()),
            FieldType::Colour => {
                // A default colour is a number, although a value is text.
                let text = format!("#{:06x}", stated.as_u64().unwrap_or(0));
                Field::Colour(parse_colour(&text).unwrap_or(BLACK))
            }
            FieldType::Tile => {
                // A default tile is the text "x,y,w,h".
                let pixels = stated.as_str().and_then(|text| serde_json::from_str(&format!("[{text}]")).ok());
                Field::Tile(
                    def.tileset_uid.zip(pixels).and_then(|(uid, pixels)| self.tilesets.block(uid, pixels)),
                )
            }
            _ => limits_of(def)
                .hold(self.value_of(&item, stated, Some(def), 1.0).unwrap_or_else(|| item.blank(enums))),
        }
    }

    /// A field that is null is left unset. `point_scale` is the size of a point's cells, in the level's cells.
    pub fn values(
        self,
        instances: &[FieldInstance],
        defs: &[FieldDef],
        point_scale: f64,
        report: &mut Report,
    ) -> Fields {
        let mut fields = Fields::new();
        for FieldInstance { name, kind, value, .. } in instances {
            let def = defs.iter().find(|def| def.identifier == *name);
            let ParsedType { item, is_list } =
                parse_type(kind, def.map_or(&Value::Null, |def| &def.editor_type));
            if is_list && let Some(stated) = value.as_array() {
                let items: Vec<_> =
                    stated.iter().filter_map(|value| self.value_of(&item, value, def, point_scale)).collect();
                if items.len() < stated.len() {
                    report.note(format!("the null items of the list \"{name}\" are left out"));
                }
                fields.insert(name.clone(), Field::List(item, items));
            } else if let Some(field) = self.value_of(&item, value, def, point_scale) {
                fields.insert(name.clone(), field);
            }
        }
        fields
    }

    fn value_of(
        self,
        field_type: &FieldType,
        value: &Value,
        def: Option<&FieldDef>,
        point_scale: f64,
    ) -> Option<Field> {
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
            FieldType::Text => Field::Text(value.as_str()?.into()),
            FieldType::Multiline => Field::Multiline(value.as_str()?.into()),
            FieldType::File => Field::File(resolved_path(value.as_str()?, self.folder)),
            FieldType::Tile => {
                let stated_uid = value.as_object()?.get("tilesetUid").and_then(Value::as_u64);
                let uid = stated_uid.map(|uid| uid as u32).or_else(|| def?.tileset_uid)?;
                let pixels = ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap_or(0) as u16);
                Field::Tile(Some(self.tilesets.block(uid, pixels)?))
            }
            FieldType::Class(_) => return None,
        })
    }
}

fn reference_of(value: &Value) -> Option<Reference> {
    let level = level_id(value["levelIid"].as_str()?);
    Some(Reference { level, entity: entity_id(level, value["entityIid"].as_str()?) })
}
