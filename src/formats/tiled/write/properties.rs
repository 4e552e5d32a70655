//! Writes fields as Tiled's custom properties.

use serde_json::{Value, json};

use super::foreign::foreign_member;
use super::node_writer::NodeWriter;
use crate::field::{Field, FieldDefs, Fields, Reference};
use crate::foreign::Foreign;
use crate::formats::shared::colour_text;
use crate::formats::tiled::node::{Node, node};

impl NodeWriter<'_> {
    /// A reference that leads nowhere is left out.
    pub fn properties(self, fields: &Fields) -> Vec<Node> {
        let mut properties = Vec::new();
        for (name, field) in fields {
            let Some((value_type, value)) = self.typed_value(field) else { continue };
            let enum_name = if let Field::Enum { of, .. } = field { Some(of) } else { None };
            properties.push(node(
                json!({"name": name, "type": value_type, "propertytype": enum_name, "value": value}),
            ));
        }
        properties
    }

    /// What Tiled has no type for becomes text: a point, a list, and a reference into another level.
    pub fn typed_value(self, field: &Field) -> Option<(&'static str, Value)> {
        Some(match field {
            Field::Bool(value) => ("bool", (*value).into()),
            Field::Integer(value) => ("int", (*value).into()),
            Field::Float(value) => ("float", (*value).into()),
            Field::Text(value) | Field::Enum { value, .. } => ("string", value.as_str().into()),
            &Field::Colour([red, green, blue, alpha]) => {
                ("color", colour_text(&[alpha, red, green, blue]).into())
            }
            Field::Point(point) => ("string", format!("{},{}", point.x, point.y).into()),
            &Field::Reference(target) => self.typed_reference(target?)?,
            Field::List(_, items) => {
                let values: Value =
                    items.iter().map(|item| self.typed_value(item).map(|(_, value)| value)).collect();
                ("string", values.to_string().into())
            }
        })
    }

    fn typed_reference(self, target: Reference) -> Option<(&'static str, Value)> {
        if target.level == self.level.id {
            return Some(("object", self.numbering.object_id(target.entity)?.into()));
        }
        let (level, entity) = self.project.resolve(target)?;
        let cell = entity.cell();
        Some(("string", format!("{},{},{}", cell.x, cell.y, level.name).into()))
    }
}

/// The values that Warren shows, which a game should see too. A default gives way to a foreign property of its name.
pub fn with_defaults(fields: &Fields, definitions: &FieldDefs, foreign: &Foreign) -> Fields {
    let mut all = definitions.defaults();
    for property in foreign_member(foreign, "properties").and_then(Value::as_array).into_iter().flatten() {
        all.remove(property["name"].as_str().unwrap_or_default());
    }
    all.extend(fields.clone());
    all
}
