//! Puts back what an import stored because Warren cannot edit it.

use serde_json::Value;

use crate::foreign::Foreign;
use crate::formats::shared::members_of;
use crate::formats::tiled::node::{Node, children_mut};
use crate::formats::tiled::schema::wang_id_list;

/// Adds the foreign members and properties to a node. Where both have one of a name, the node's own stays.
pub fn with_foreign(mut node: Node, foreign: &Foreign) -> Node {
    let Some(members) = members_of(foreign) else { return node };
    for (key, imported) in members {
        match (node.get_mut(key), imported) {
            (None, _) => {
                node.insert(key.clone(), imported.clone());
            }
            (Some(Value::Array(own)), Value::Array(imported)) if key == "properties" => {
                add_missing_properties(own, imported);
            }
            (Some(_), _) => {}
        }
    }
    turn_wang_ids_into_lists(&mut node);
    node
}

fn add_missing_properties(own: &mut Vec<Value>, imported: &[Value]) {
    let is_missing = |property: &&Value| own.iter().all(|other| other["name"] != property["name"]);
    let missing: Vec<_> = imported.iter().filter(is_missing).cloned().collect();
    own.extend(missing);
}

fn turn_wang_ids_into_lists(tileset: &mut Node) {
    for set in children_mut(tileset, "wangsets") {
        for tile in children_mut(set, "wangtiles") {
            if let Some(list) = tile.get("wangid").and_then(wang_id_list) {
                tile.insert("wangid".into(), list);
            }
        }
    }
}
