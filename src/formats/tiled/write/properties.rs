//! Writes fields as Tiled's custom properties.

use serde_json::{Value, json};

use super::numbering::ObjectIds;
use crate::field::{Field, Fields, Reference};
use crate::formats::shared::colour_text;
use crate::formats::tiled::node::{Node, node};
use crate::id::LevelId;
use crate::project::Project;

#[derive(Clone, Copy)]
pub struct PropertyWriter<'a> {
    pub project: &'a Project,
    /// The level that the map is made from.
    pub level: LevelId,
    pub object_ids: &'a ObjectIds,
}

impl PropertyWriter<'_> {
    /// A reference that leads nowhere is left out.
    pub fn write(self, fields: &Fields) -> Vec<Node> {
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
    fn typed_value(self, field: &Field) -> Option<(&'static str, Value)> {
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
        if target.level == self.level {
            return Some(("object", self.object_ids.of_entity(target.entity)?.into()));
        }
        let (level, entity) = self.project.resolve(target)?;
        let cell = entity.cell();
        Some(("string", format!("{},{},{}", cell.x, cell.y, level.name).into()))
    }
}
