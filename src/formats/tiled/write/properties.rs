//! Writes fields as Tiled's custom properties.

use serde_json::Value;

use super::foreign::foreign_member;
use super::node_writer::NodeWriter;
use crate::field::{Field, Fields, Reference};
use crate::foreign::Foreign;
use crate::formats::shared::{colour_text, related_path, tile_block_text};
use crate::formats::tiled::node::Node;
use crate::formats::tiled::properties::Spellings;

impl NodeWriter<'_> {
    /// Each field as the property that it was read from, which its owner's foreign data tells.
    pub(super) fn spelled_properties(self, fields: &Fields, owner: &Foreign) -> Vec<Node> {
        Spellings::of(owner).export(fields, &self.project.enums, &|field| self.typed_value(field))
    }

    /// What Tiled has no type for becomes text: a point, a tile, a list, and a reference into another level.
    pub fn typed_value(self, field: &Field) -> Option<(&'static str, Value)> {
        Some(match field {
            Field::Bool(value) => ("bool", (*value).into()),
            Field::Integer(value) => ("int", (*value).into()),
            Field::Float(value) => ("float", (*value).into()),
            Field::Text(value)
            | Field::Multiline(value)
            | Field::Enum { value, .. }
            | Field::Class(value) => ("string", value.as_str().into()),
            Field::File(path) => ("file", related_path(path, self.folder).into()),
            &Field::Tile(block) => ("string", tile_block_text(block, self.project).into()),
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

/// The values that Warren shows, which a game should see too. An inherited one gives way to a foreign property.
pub fn with_inherited(fields: &Fields, mut inherited: Fields, foreign: &Foreign) -> Fields {
    for property in foreign_member(foreign, "properties").and_then(Value::as_array).into_iter().flatten() {
        inherited.remove(property["name"].as_str().unwrap_or_default());
    }
    inherited.extend(fields.clone());
    inherited
}
