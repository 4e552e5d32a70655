//! LDtk counts its uids, so two branches give the same one to different things. Theirs get others.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::Value;

use super::cells::{AUTO_TILES, values};
use super::parts::{change_levels, levels, update, visit_objects};
use crate::formats::ldtk::iid::hashed_iid;
use crate::formats::merge::{Merger, Sides, items, items_mut, text_in};
use crate::names::unused;

/// The groups of an `IntGrid`'s values have uids of their own kind.
const VALUE_GROUPS: &str = "intGridValuesGroups";

/// Something that has a uid.
pub struct Definition<'a> {
    pub value: &'a Value,
    /// The key of its list, and the uid of whatever has that list, unless the project does.
    list: &'a str,
    owner: Option<u64>,
    /// Its place in that list.
    index: usize,
    /// What two sides have in common if they have added the same thing.
    likeness: String,
}

/// Owners come before what they have.
pub fn definitions(project: &Value) -> IndexMap<u64, Definition<'_>> {
    let mut found = IndexMap::new();
    add_definitions(&project["defs"], None, "", &mut found);
    for level in levels(project) {
        let likeness = format!("level {}", level.get("iid").unwrap_or(&level["identifier"]));
        let definition = Definition { value: level, list: "levels", owner: None, index: 0, likeness };
        found.extend(level["uid"].as_u64().map(|uid| (uid, definition)));
    }
    found
}

fn add_definitions<'a>(
    owner: &'a Value,
    owner_uid: Option<u64>,
    path: &str,
    found: &mut IndexMap<u64, Definition<'a>>,
) {
    for (list, values) in owner.as_object().into_iter().flatten().filter(|(list, _)| *list != VALUE_GROUPS) {
        for (index, value) in items(values).iter().enumerate() {
            let Some(uid) = value["uid"].as_u64() else { continue };
            let likeness = format!("{path}/{list}/{}", value.get("identifier").unwrap_or(value));
            found
                .insert(uid, Definition { value, list, owner: owner_uid, index, likeness: likeness.clone() });
            add_definitions(value, Some(uid), &likeness, found);
        }
    }
}

/// Calls `visit` with each member of one object that is a uid.
fn visit_uids(key: &str, object: &mut Value, visit: &mut impl FnMut(&mut u64)) {
    let mut visit_number = |number: &mut Value| {
        if let Some(mut uid) = number.as_u64() {
            visit(&mut uid);
            *number = uid.into();
        }
    };
    for (name, member) in object.as_object_mut().into_iter().flatten() {
        match (name.as_str(), member) {
            ("uid", _) if key == VALUE_GROUPS => {}
            ("groupUid", _) => {}
            ("optionalRules", Value::Array(uids)) => uids.iter_mut().for_each(&mut visit_number),
            ("d", Value::Array(origin)) if key == AUTO_TILES && origin.len() == 2 => {
                visit_number(&mut origin[0])
            }
            ("type", Value::String(name)) => {
                let uid =
                    name.strip_prefix("F_Enum(").and_then(|rest| rest.strip_suffix(')')?.parse::<u64>().ok());
                if let Some(mut uid) = uid.map(Value::from) {
                    visit_number(&mut uid);
                    *name = format!("F_Enum({uid})");
                }
            }
            (name, member) if name.ends_with("Uid") || ["uid", "levelId", "tilesetId"].contains(&name) => {
                visit_number(member)
            }
            _ => {}
        }
    }
}

/// Returns the keys of the lists in which anything of theirs has got another uid.
pub fn tell_new_definitions_apart(projects: &mut Sides<Value>) -> HashSet<String> {
    let sides = projects.as_ref().map(definitions);
    let after_all =
        sides.as_ref().all().into_iter().flat_map(IndexMap::keys).map(|uid| uid.saturating_add(1));
    let counters = projects.as_ref().all().map(|project| project["nextUid"].as_u64().unwrap_or(0));
    let first_new_uid = after_all.chain(counters).max().unwrap_or(0);
    let mut next = first_new_uid;
    let is_new = |uid: &u64| !sides.base.contains_key(uid);
    let ours: HashMap<_, _> =
        sides.ours.iter().filter(|(uid, _)| is_new(uid)).map(|(&uid, own)| (&own.likeness, uid)).collect();
    let mut new_uids = HashMap::new();
    let mut lists = HashSet::new();
    for (&uid, definition) in sides.theirs.iter().filter(|(uid, _)| is_new(uid)) {
        let new_uid = match ours.get(&definition.likeness) {
            Some(&same) => same,
            None if sides.ours.contains_key(&uid) => {
                next = next.saturating_add(1);
                next - 1
            }
            None => uid,
        };
        if new_uid != uid {
            new_uids.insert(uid, new_uid);
            lists.insert(definition.list.to_owned());
        }
    }
    if !new_uids.is_empty() {
        visit_objects("", &mut projects.theirs, &mut |key, object| {
            visit_uids(key, object, &mut |uid| *uid = new_uids.get(uid).copied().unwrap_or(*uid));
        });
        tell_layer_instances_apart(projects, first_new_uid);
    }
    for project in projects.as_mut().all() {
        update(project, "nextUid", next);
    }
    lists
}

/// Warren makes the iid of a new layer's instance from the layer's uid, so a layer that gets another uid needs others.
fn tell_layer_instances_apart(projects: &mut Sides<Value>, first_new_uid: u64) {
    let mut new_iids = HashMap::new();
    for layer in levels(&projects.theirs).flat_map(|level| items(&level["layerInstances"])) {
        if let Some(uid) = layer["layerDefUid"].as_u64().filter(|&uid| uid >= first_new_uid)
            && let Some(iid) = layer["iid"].as_str()
        {
            new_iids.insert(iid.to_owned(), hashed_iid(&format!("layer {uid} in place of {iid}")));
        }
    }
    visit_objects("", &mut projects.theirs, &mut |_, object| {
        for key in ["iid", "layerIid"] {
            if let Some(new) = object[key].as_str().and_then(|old| new_iids.get(old)) {
                update(object, key, new.clone());
            }
        }
    });
}

/// Gives a level that only they have another identifier, if one of ours has its own.
pub fn tell_levels_apart(projects: &mut Sides<Value>, merger: &mut Merger) {
    let identifiers = |project| levels(project).filter_map(|level| text_in(level, "identifier"));
    let ours: HashSet<_> = identifiers(&projects.ours).collect();
    let mut taken: HashSet<_> = identifiers(&projects.theirs).chain(ours.iter().cloned()).collect();
    let known: HashSet<_> =
        levels(&projects.base).chain(levels(&projects.ours)).map(|level| level["uid"].clone()).collect();
    change_levels(&mut projects.theirs, |level| {
        let old = text_in(level, "identifier").unwrap_or_default();
        if ours.contains(&old) && !known.contains(&level["uid"]) {
            let new = unused(&old, |name| taken.contains(&name.replace(' ', "_"))).replace(' ', "_");
            merger.warnings.push(format!("both sides have a level \"{old}\"; theirs is now \"{new}\""));
            level["identifier"] = new.clone().into();
            taken.insert(new);
        }
    });
}

/// Where one side has removed a definition, the other's new instances of it go if they are blank. For any other
/// use the definition is put back.
pub fn keep_used_definitions(merged: &mut Value, projects: Sides<&Value>, merger: &mut Merger) {
    let sides = projects.map(definitions);
    loop {
        let present: HashSet<_> = definitions(merged).into_keys().collect();
        let is_removed = |uid: &u64| sides.base.contains_key(uid) && !present.contains(uid);
        let mut wanted = Vec::new();
        visit_objects("", merged, &mut |key, object| {
            drop_blank_instances(object, &is_removed);
            if ![AUTO_TILES, "__neighbours"].contains(&key) {
                let mut head = plain_members(object);
                visit_uids(key, &mut head, &mut |uid| wanted.extend(Some(*uid).filter(is_removed)));
            }
        });
        let mut candidates =
            wanted.iter().filter_map(|uid| sides.as_ref().all().into_iter().find_map(|side| side.get(uid)));
        let Some(definition) = candidates.find(|definition| put_back(merged, definition)) else { return };
        merger.note_kept(&format!("the definition {}", definition.value["identifier"]));
    }
}

/// Gives instances the names, and layers the order, that their definitions have come to have.
pub fn follow_definitions(merged: &mut Value) {
    let described = |(uid, definition): (u64, Definition)| {
        (uid, (definition.value["identifier"].clone(), definition.index))
    };
    let known: HashMap<_, _> = definitions(merged).into_iter().map(described).collect();
    let definition_of =
        |instance: &Value| known.get(&instance["defUid"].as_u64().or(instance["layerDefUid"].as_u64())?);
    visit_objects("", merged, &mut |_, object| {
        if let Some((name, _)) = definition_of(object).filter(|_| object.get("__identifier").is_some()) {
            update(object, "__identifier", name.clone());
        }
        items_mut(object, "layerInstances")
            .sort_by_key(|layer| definition_of(layer).map(|(_, index)| *index));
    });
}

/// An object's numbers and texts. A uid in a list, as that of an optional rule is, does no harm when it leads nowhere.
fn plain_members(object: &Value) -> Value {
    let members = object
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, member)| member.is_number() || member.is_string());
    members.map(|(key, member)| (key.clone(), member.clone())).collect()
}

fn drop_blank_instances(owner: &mut Value, is_removed: &impl Fn(&u64) -> bool) {
    let is_orphan = |instance: &Value, key: &str| instance[key].as_u64().is_some_and(|uid| is_removed(&uid));
    if let Some(Value::Array(fields)) = owner.get_mut("fieldInstances") {
        fields.retain(|field| {
            !is_orphan(field, "defUid")
                || items(&field["realEditorValues"]).iter().any(|value| !value.is_null())
        });
    }
    if let Some(Value::Array(layers)) = owner.get_mut("layerInstances") {
        let has_content = |layer: &Value| {
            values(layer).next().is_some()
                || ["gridTiles", "entityInstances"].iter().any(|key| !items(&layer[key]).is_empty())
        };
        layers.retain(|layer| !is_orphan(layer, "layerDefUid") || has_content(layer));
    }
}

/// Returns whether its list is still there.
fn put_back(project: &mut Value, definition: &Definition) -> bool {
    let mut is_back = false;
    let Some(defs) = project.get_mut("defs") else { return false };
    visit_objects("defs", defs, &mut |key, owner| {
        let is_owner =
            definition.owner.map_or(key == "defs", |uid| key != VALUE_GROUPS && owner["uid"] == uid);
        if let Some(Value::Array(list)) = owner.get_mut(definition.list).filter(|_| is_owner && !is_back) {
            list.insert(definition.index.min(list.len()), definition.value.clone());
            is_back = true;
        }
    });
    is_back
}

/// Gives the instances in a level's own file the uids that the project has for their identifiers.
pub fn follow_identifiers(level: &mut Value, project: &Value) {
    let defs = &project["defs"];
    if let Some(stub) = levels(project).find(|stub| stub["iid"] == level["iid"] && !stub["iid"].is_null()) {
        update(level, "uid", stub["uid"].clone());
        update(level, "identifier", stub["identifier"].clone());
    }
    let level_uid = level["uid"].clone();
    follow_fields(level, &defs["levelFields"]);
    for layer in items_mut(level, "layerInstances") {
        follow(layer, "layerDefUid", &defs["layers"]);
        update(layer, "levelId", level_uid.clone());
        for entity in items_mut(layer, "entityInstances") {
            if let Some(def) = follow(entity, "defUid", &defs["entities"]) {
                follow_fields(entity, &def["fieldDefs"]);
            }
        }
    }
}

fn follow_fields(owner: &mut Value, defs: &Value) {
    for field in items_mut(owner, "fieldInstances") {
        follow(field, "defUid", defs);
    }
}

fn follow<'a>(instance: &mut Value, uid_key: &str, defs: &'a Value) -> Option<&'a Value> {
    let def = items(defs).iter().find(|def| def["identifier"] == instance["__identifier"])?;
    update(instance, uid_key, def["uid"].clone());
    Some(def)
}
