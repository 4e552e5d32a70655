//! Puts back what an import stored because Warren cannot edit it.

use serde_json::Value;

use super::node_writer::NodeWriter;
use crate::foreign::Foreign;
use crate::formats::shared::{members_of, relate_file_properties};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::schema::NOTES;

/// Members that foreign data may have, and that are written from the model or not at all.
const UNWRITTEN_MEMBERS: [&str; 12] = [
    NOTES,
    "polygon",
    "polyline",
    "nextlayerid",
    "nextobjectid",
    "parallaxoriginx",
    "parallaxoriginy",
    "tintcolor",
    "mode",
    "opacity",
    "tilerendersize",
    "fillmode",
];

impl NodeWriter<'_> {
    /// Adds the foreign members and properties to a node. Where both have one of a name, the node's own stays.
    pub(super) fn with_foreign(self, mut node: Node, foreign: &Foreign) -> Node {
        let Some(mut members) = members_of(foreign).cloned() else { return node };
        members.discard(&UNWRITTEN_MEMBERS);
        relate_file_properties(&mut members, self.folder);
        for (key, imported) in members {
            match (node.get_mut(&key), imported) {
                (None, imported) => {
                    node.insert(key, imported);
                }
                (Some(Value::Array(own)), Value::Array(imported)) if key == "properties" => {
                    add_missing_properties(own, &imported);
                }
                (Some(_), _) => {}
            }
        }
        node
    }
}

/// One of the members that an import stored.
pub fn foreign_member<'a>(foreign: &'a Foreign, key: &str) -> Option<&'a Value> {
    members_of(foreign)?.get(key)
}

/// A stored id or count, if it is above zero and within the signed integers that Tiled counts with.
pub fn foreign_number(foreign: &Foreign, key: &str) -> Option<u32> {
    let number = foreign_member(foreign, key)?.as_u64()?;
    (1..i32::MAX as u64).contains(&number).then_some(number as u32)
}

fn add_missing_properties(own: &mut Vec<Value>, imported: &[Value]) {
    let is_missing = |property: &&Value| own.iter().all(|other| other["name"] != property["name"]);
    let missing: Vec<_> = imported.iter().filter(is_missing).cloned().collect();
    own.extend(missing);
}
