//! The values of an `IntGrid` are counted too. Where both sides add one, theirs gets the next number.

use std::collections::HashMap;

use serde_json::Value;

use super::parts::{change_levels, visit_objects};
use crate::formats::merge::{Sides, items, items_mut};

pub fn tell_new_values_apart(projects: &mut Sides<Value>) {
    let uids: Vec<_> =
        items(&projects.theirs["defs"]["layers"]).iter().map(|def| def["uid"].clone()).collect();
    for uid in uids {
        let numbers = new_numbers(projects.as_ref().map(|project| values_of(project, &uid)));
        if !numbers.is_empty() {
            renumber(&mut projects.theirs, &uid, &numbers);
        }
    }
}

fn values_of<'a>(project: &'a Value, layer: &Value) -> &'a [Value] {
    let def = items(&project["defs"]["layers"]).iter().find(|def| def["uid"] == *layer);
    def.map_or(&[], |def| items(&def["intGridValues"]))
}

fn new_numbers(values: Sides<&[Value]>) -> HashMap<i64, i64> {
    let number_of = |value: &Value| value["value"].as_i64().unwrap_or(0);
    let is_new = |value: &&Value| values.base.iter().all(|old| number_of(old) != number_of(value));
    let mut last = values.all().into_iter().flatten().map(number_of).max().unwrap_or(0);
    let mut numbers = HashMap::new();
    for theirs in values.theirs.iter().filter(is_new) {
        let is_alike = |ours: &&Value| {
            *ours == theirs || (ours["identifier"] == theirs["identifier"] && !ours["identifier"].is_null())
        };
        if let Some(ours) = values.ours.iter().filter(is_new).find(is_alike) {
            numbers.insert(number_of(theirs), number_of(ours));
        } else if values.ours.iter().any(|ours| number_of(ours) == number_of(theirs)) {
            last = last.saturating_add(1);
            numbers.insert(number_of(theirs), last);
        }
    }
    numbers.retain(|old, new| old != new);
    numbers
}

fn renumber(project: &mut Value, layer: &Value, numbers: &HashMap<i64, i64>) {
    // In a rule's pattern, a negative number asks for anything but that value.
    let renumber = |value: &mut Value| {
        if let Some((old, new)) =
            value.as_i64().and_then(|old| Some((old, numbers.get(&old.saturating_abs())?)))
        {
            *value = (old.signum() * new).into();
        }
    };
    let defs = project.get_mut("defs").map_or(&mut [][..], |defs| items_mut(defs, "layers"));
    for def in defs.iter_mut().filter(|def| def["uid"] == *layer || def["autoSourceLayerDefUid"] == *layer) {
        visit_objects("", def, &mut |_, part| {
            for key in ["value", "outOfBoundsValue"] {
                if let Some(value) = part.get_mut(key) {
                    renumber(value);
                }
            }
            items_mut(part, "pattern").iter_mut().for_each(renumber);
        });
    }
    change_levels(project, |level| {
        for instance in
            items_mut(level, "layerInstances").iter_mut().filter(|own| own["layerDefUid"] == *layer)
        {
            items_mut(instance, "intGridCsv").iter_mut().for_each(renumber);
        }
    });
}
