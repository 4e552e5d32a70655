//! Finds the references that a merge leaves leading nowhere: one side has removed what the other side refers to.

use std::collections::BTreeSet;

use serde_json::Value;

use super::sides::Sides;
use super::tree::Merger;

/// How a format writes its entities and the references to them.
pub struct References {
    /// The key of a list of entities, and that of an entity's id.
    pub entities: [&'static str; 2],
    /// The id that an object leads to, if it is a reference.
    pub target: fn(&Value) -> Option<&Value>,
}

#[derive(Default)]
struct Ids {
    entities: BTreeSet<String>,
    targets: BTreeSet<String>,
}

impl References {
    /// A reference that already led nowhere on one side is none of the merge's doing.
    pub fn note_lost(&self, sides: Sides<&Value>, merged: &Value, merger: &mut Merger) {
        let [ours, theirs, merged] = [sides.ours, sides.theirs, merged].map(|tree| {
            let mut ids = Ids::default();
            self.collect(tree, &mut ids);
            &ids.targets - &ids.entities
        });
        for id in merged.iter().filter(|id| !ours.contains(*id) && !theirs.contains(*id)) {
            merger.note(format!(
                "one side removed the entity {id}, which the other refers to; the reference leads nowhere"
            ));
        }
    }

    fn collect(&self, part: &Value, ids: &mut Ids) {
        let [list, id] = self.entities;
        match part {
            Value::Array(items) => items.iter().for_each(|item| self.collect(item, ids)),
            Value::Object(members) => {
                ids.targets.extend((self.target)(part).map(Value::to_string));
                let entities = part[list].as_array().into_iter().flatten();
                ids.entities.extend(entities.map(|entity| entity[id].to_string()));
                members.values().for_each(|member| self.collect(member, ids));
            }
            _ => {}
        }
    }
}
