//! Reads Tiled's custom properties as fields.

use serde_json::{Value, json};

use crate::error::Result;
use crate::field::{Field, Fields, Reference};
use crate::formats::tiled::node::{Node, Take, node};
use crate::formats::tiled::schema::{parse_colour, property_type};
use crate::id::{EntityId, LevelId};

/// Takes a node's properties as a list. Before Tiled 1.2 they are an object by name.
pub fn take_properties(owner: &mut Node) -> Result<Vec<Node>> {
    owner.shift_remove("propertytypes");
    if !owner.get("properties").is_some_and(Value::is_object) {
        return owner.take_or_default("properties");
    }
    let mut properties = Vec::new();
    for (name, value) in owner.take_or_default::<Node>("properties")? {
        properties.push(node(json!({"name": name, "type": property_type(&value), "value": value})));
    }
    Ok(properties)
}

/// Takes the properties that a field can hold. Files, classes, enums and lists stay in `owner`.
/// `level` is the one whose objects a property may refer to.
pub fn take_fields(owner: &mut Node, level: Option<LevelId>) -> Result<Fields> {
    let mut fields = Fields::new();
    let mut others = Vec::new();
    for property in take_properties(owner)? {
        match (name_of(&property), field_of(&property, level)) {
            (Some(name), Some(field)) => {
                fields.insert(name.into(), field);
            }
            _ => others.push(property),
        }
    }
    if !others.is_empty() {
        owner.insert("properties".into(), others.into());
    }
    Ok(fields)
}

fn name_of(property: &Node) -> Option<&str> {
    property.get("name")?.as_str().filter(|name| !name.is_empty())
}

fn field_of(property: &Node, level: Option<LevelId>) -> Option<Field> {
    if property.contains_key("propertytype") {
        return None;
    }
    let value = property.get("value")?;
    Some(match property.get("type").and_then(Value::as_str).unwrap_or("string") {
        "string" => Field::Text(value.as_str()?.into()),
        "int" => Field::Integer(value.as_i64()?),
        "float" => Field::Float(value.as_f64()?),
        "bool" => Field::Bool(value.as_bool()?),
        "color" => Field::Colour(parse_colour(value.as_str()?).ok()?),
        "object" => {
            let id = value.as_u64().filter(|&id| id != 0)?;
            Field::Reference(Some(Reference { level: level?, entity: EntityId(id as u32) }))
        }
        _ => return None,
    })
}
