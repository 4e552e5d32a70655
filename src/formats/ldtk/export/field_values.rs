//! The values of fields. Each is written twice: for loaders, and in the form that LDtk's editor reads.

use std::path::Path;

use serde_json::{Value, json};

use super::enums::{ExportedEnums, ExportedOption};
use super::field_defs::{ExportedField, editor_value, loader_value};
use super::references::References;
use crate::field::{Field, FieldType, Limits};
use crate::formats::shared::{Report, parse_colour};
use crate::grid::{Cell, Point, Rect};

/// The cells that the points of one entity or level are counted in.
pub struct PointGrid {
    /// How many of them make one of the level's.
    pub scale: f64,
    /// LDtk removes an entity's points that lie outside these.
    pub cells: Option<Rect>,
}

pub struct FieldWriter<'d> {
    pub enums: &'d ExportedEnums,
    /// The folder that paths start from.
    pub folder: &'d Path,
    pub references: References<'d>,
    pub grid: PointGrid,
    pub report: &'d mut Report,
}

impl FieldWriter<'_> {
    /// `own` is the value that the entity or level sets itself, and `inherited` one that it has otherwise.
    pub fn instance(
        &mut self,
        field: &ExportedField,
        own: Option<&Field>,
        inherited: Option<&Field>,
    ) -> Value {
        let ExportedField { name, identifier, def, sample, .. } = field;
        let value = own.or((!field.is_optional).then(|| inherited.unwrap_or(sample)));
        let converted = value.and_then(|value| value.converted_like(sample));
        if value.is_some() && converted.is_none() {
            self.report.note(format!("values of field \"{name}\" that are not of its one type are left out"));
        }
        let mut for_loaders = Vec::new();
        let mut for_editor = Vec::new();
        for item in converted.iter().flat_map(Field::items) {
            let item = self.fitted(item, field);
            let value = self.item_value(&item, field);
            for_editor.push(editor_value(&item, &value));
            for_loaders.push(value);
        }
        let first = for_loaders.first().cloned().unwrap_or_default();
        let is_default = field.has_implicit_default && converted.as_ref() == Some(sample);
        if !sample.is_list() && (is_default || first.is_null()) {
            for_editor.clear();
        }
        json!({
            "__identifier": identifier,
            "__type": def["__type"],
            "__value": if sample.is_list() { for_loaders.into() } else { first.clone() },
            "__tile": self.tile_of(field, first),
            "defUid": def["uid"],
            "realEditorValues": for_editor,
        })
    }

    /// The nearest value that LDtk can hold in the field.
    fn fitted(&mut self, item: &Field, field: &ExportedField) -> Field {
        if let Field::Point(point) = item {
            return Field::Point(self.fitted_point(*point));
        }
        if matches!(item, Field::Colour([.., alpha]) if *alpha != u8::MAX) {
            self.report.note("colours in fields lose their transparency");
        }
        let limits = Limits { min: field.def["min"].as_f64(), max: field.def["max"].as_f64() };
        let limited = limits.hold(item.clone());
        if limited != *item {
            self.report.note(format!("values of field \"{}\" are held to its limits in LDtk", field.name));
        }
        limited
    }

    fn fitted_point(&mut self, point: Point) -> Point {
        let scaled = point * self.grid.scale;
        let cell = Cell::under(scaled.round());
        if (cell.point() - scaled).length() > 1e-6 {
            self.report.note("points in fields are now whole cells");
        }
        let within = self.grid.cells.map_or(cell, |cells| cells.nearest(cell));
        if within != cell {
            self.report
                .note("points that lay outside their level are moved to its edge, where LDtk keeps them");
        }
        within.point()
    }

    fn item_value(&mut self, item: &Field, field: &ExportedField) -> Value {
        let def = &field.def;
        match item {
            Field::Reference(Some(target)) => self.references.to(*target).unwrap_or_default(),
            Field::Tile(Some(block)) => field.tile_rects.get(block).cloned().unwrap_or_else(|| {
                let name = &field.name;
                self.report.note(format!(
                    "in LDtk, field \"{name}\" has tiles of one tileset; the others become null"
                ));
                Value::Null
            }),
            // Earlier releases turned a tile's rectangle into the text "x,y,w,h".
            Field::Text(text) if def["type"] == "F_Tile" => {
                match serde_json::from_str::<[i32; 4]>(&format!("[{text}]")) {
                    Ok([x, y, w, h]) => {
                        json!({"tilesetUid": def["tilesetUid"], "x": x, "y": y, "w": w, "h": h})
                    }
                    Err(_) => Value::Null,
                }
            }
            // LDtk stores empty text as no value.
            Field::Text(text) | Field::Multiline(text)
                if text.is_empty() && field.is_imported && field.is_optional && !field.sample.is_list() =>
            {
                Value::Null
            }
            Field::Enum { of, value } if !value.is_empty() => {
                let written = loader_value(item, self.enums, self.folder);
                if written.is_null() {
                    self.report.note(format!("\"{value}\" is no option of enum \"{of}\", and becomes null"));
                }
                written
            }
            _ => loader_value(item, self.enums, self.folder),
        }
    }

    /// The tile that a field gives its entity, from its first value.
    fn tile_of(&self, field: &ExportedField, first: Value) -> Value {
        if field.def["editorDisplayMode"] != "EntityTile" {
            Value::Null
        } else if field.def["type"] == "F_Tile" {
            first
        } else {
            option_of(field, &first, self.enums)
                .map(|option| option.def["tileRect"].clone())
                .unwrap_or_default()
        }
    }
}

fn option_of<'e>(
    field: &ExportedField,
    value: &Value,
    enums: &'e ExportedEnums,
) -> Option<&'e ExportedOption> {
    let FieldType::Enum(of) = field.sample.item_type() else { return None };
    enums.get(&of)?.options.iter().find(|option| option.def["id"] == *value)
}

/// The first colour, or option with a colour, in the fields that are marked to give one.
pub fn smart_colour(fields: &[ExportedField], instances: &[Value], enums: &ExportedEnums) -> Option<[u8; 3]> {
    let marked = fields.iter().zip(instances).filter(|(field, _)| field.def["useForSmartColor"] == true);
    for (field, instance) in marked {
        let value = &instance["__value"];
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            if field.sample.item_type() == FieldType::Colour
                && let Some(Ok([colour @ .., _alpha])) = item.as_str().map(parse_colour)
            {
                return Some(colour);
            }
            if let Some(number) =
                option_of(field, item, enums).and_then(|option| option.def["color"].as_u64())
            {
                let [.., red, green, blue] = number.to_be_bytes();
                return Some([red, green, blue]);
            }
        }
    }
    None
}
