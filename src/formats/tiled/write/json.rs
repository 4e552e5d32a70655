//! Writes a map as `.tmj`.

use serde_json::Value;

use super::map::{Layer, Map};
use crate::error::{Error, Result};
use crate::formats::tiled::node::Node;

pub fn map_file(mut map: Map) -> Result<Vec<u8>> {
    drop_member_types(&mut map.head);
    for tileset in &mut map.tilesets {
        drop_member_types(tileset);
    }
    drop_member_types_in_layers(&mut map.layers);
    serde_json::to_vec(&map).map_err(Error::new)
}

fn drop_member_types_in_layers(layers: &mut [Layer]) {
    for layer in layers {
        drop_member_types(&mut layer.head);
        if let Some(members) = &mut layer.members {
            drop_member_types_in_layers(members);
        }
    }
}

/// A class property that was read from XML also lists its members with their types. JSON has only their values.
fn drop_member_types(node: &mut Node) {
    if node.contains_key("value") {
        node.shift_remove("properties");
    }
    for (key, value) in node {
        match value {
            Value::Array(items) => {
                for item in items.iter_mut().filter_map(Value::as_object_mut) {
                    drop_member_types(item);
                }
            }
            // A class's value is the designer's own data, whatever its keys are called.
            Value::Object(member) if key != "value" => drop_member_types(member),
            _ => {}
        }
    }
}
