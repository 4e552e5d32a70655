//! What LDtk derives, worked out from the JSON alone. Each check returns the places where a file is wrong, and skips
//! members that the file does not have.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::json::{differences, find, int, levels, list, worlds};
use super::reference::Layer;

#[derive(Default)]
struct Faults(BTreeSet<String>);

impl Faults {
    fn expect(&mut self, object: &Value, key: &str, wanted: &Value) {
        if object.get(key).is_some_and(|value| !differences(value, wanted).is_empty()) {
            let name = object.get("__identifier").unwrap_or(&object["identifier"]);
            self.0.insert(format!("{key} of {name}"));
        }
    }
}

pub fn faults(project: &Value) -> BTreeSet<String> {
    let mut faults = Faults::default();
    let mut uids = Vec::new();
    collect(&project["defs"], "uid", &mut uids);
    uids.extend(levels(project).map(|level| level["uid"].clone()));
    let mut iids = Vec::new();
    collect(project, "iid", &mut iids);
    for (name, ids) in [("uid", &uids), ("iid", &iids)] {
        if ids.iter().map(Value::to_string).collect::<BTreeSet<_>>().len() < ids.len() {
            faults.0.insert(format!("a repeated {name}"));
        }
    }
    if uids.iter().any(|uid| uid.as_u64() >= project["nextUid"].as_u64()) {
        faults.0.insert("nextUid".into());
    }
    let entities = all_entities(project);
    for world in worlds(project) {
        for level in list(&world["levels"]) {
            check_level(project, world, level, &entities, &mut faults);
        }
    }
    faults.expect(project, "toc", &table_of_contents(project, &entities));
    faults.0
}

fn collect(value: &Value, key: &str, found: &mut Vec<Value>) {
    found.extend(value.get(key).cloned());
    let members = value.as_object().into_iter().flatten().filter(|(key, _)| *key != "intGridValuesGroups");
    for child in members
        .map(|(_, child)| child)
        .chain(list(value))
        .filter(|child| child.get("px").is_none() || key == "iid")
    {
        collect(child, key, found);
    }
}

/// An entity, with the reference to it and its pivot's pixel in the world.
struct Placed<'a> {
    entity: &'a Value,
    reference: Value,
    in_world: [i32; 2],
}

fn all_entities(project: &Value) -> Vec<Placed<'_>> {
    let mut all = Vec::new();
    for world in worlds(project) {
        let mut distance = 0;
        for level in list(&world["levels"]) {
            let (corner, length) = match world["worldLayout"].as_str() {
                Some("LinearHorizontal") => ([distance, 0], int(&level["pxWid"])),
                Some("LinearVertical") => ([0, distance], int(&level["pxHei"])),
                _ => ([int(&level["worldX"]), int(&level["worldY"])], 0),
            };
            distance += length + 48;
            for layer in list(&level["layerInstances"]) {
                for entity in list(&layer["entityInstances"]) {
                    let reference = json!({
                        "entityIid": entity["iid"],
                        "layerIid": layer["iid"],
                        "levelIid": level["iid"],
                        "worldIid": world.get("dummyWorldIid").unwrap_or(&world["iid"]),
                    });
                    all.push(Placed {
                        entity,
                        reference,
                        in_world: [0, 1].map(|axis| corner[axis] + int(&entity["px"][axis])),
                    });
                }
            }
        }
    }
    all
}

fn table_of_contents(project: &Value, entities: &[Placed]) -> Value {
    let mut contents = Vec::new();
    for def in list(&project["defs"]["entities"]).iter().filter(|def| def["exportToToc"] == true) {
        let mut lines = Vec::new();
        for Placed { entity, reference, in_world } in
            entities.iter().filter(|placed| placed.entity["defUid"] == def["uid"])
        {
            let mut fields = json!({});
            for field in list(&def["fieldDefs"]).iter().filter(|field| field["exportToToc"] == true) {
                let instance = find(&entity["fieldInstances"], "defUid", &field["uid"]);
                fields[field["identifier"].as_str().unwrap()] = instance["__value"].clone();
            }
            lines.push(json!({
                "iids": reference, "worldX": in_world[0], "worldY": in_world[1],
                "widPx": entity["width"], "heiPx": entity["height"], "fields": fields,
            }));
        }
        let is_old = list(&project["flags"]).contains(&"ExportOldTableOfContentData".into());
        let references: Vec<_> = lines.iter().filter(|_| is_old).map(|line| line["iids"].clone()).collect();
        contents
            .push(json!({"identifier": def["identifier"], "instances": references, "instancesData": lines}));
    }
    contents.into()
}

fn neighbours(world: &Value, level: &Value) -> Value {
    let bounds = |level: &Value| {
        let [x, y, width, height] = ["worldX", "worldY", "pxWid", "pxHei"].map(|key| int(&level[key]));
        [x, y, x + width, y + height]
    };
    let [left, top, right, bottom] = bounds(level);
    let is_free = world["worldLayout"] == "Free" || world["worldLayout"] == "GridVania";
    let mut found = Vec::new();
    for other in list(&world["levels"]).iter().filter(|other| is_free && other["uid"] != level["uid"]) {
        let [x, y, far_x, far_y] = bounds(other);
        let above = int(&other["worldDepth"]) - int(&level["worldDepth"]);
        let gap = (x - right).max(left - far_x).max(y - bottom).max(top - far_y);
        let down = if y == bottom {
            "s"
        } else if far_y == top {
            "n"
        } else {
            ""
        };
        let across = if x == right {
            "e"
        } else if far_x == left {
            "w"
        } else {
            ""
        };
        if gap < 0 && above.abs() <= 1 {
            let direction = ["<", "o", ">"][(above + 1) as usize];
            found.push((0, json!({"levelIid": other["iid"], "dir": direction})));
        } else if gap == 0 && above == 0 {
            found.push((1, json!({"levelIid": other["iid"], "dir": format!("{down}{across}")})));
        }
    }
    found.sort_by_key(|(rank, _)| *rank);
    found.into_iter().map(|(_, neighbour)| neighbour).collect()
}

fn check_level(project: &Value, world: &Value, level: &Value, entities: &[Placed], faults: &mut Faults) {
    let defs = &project["defs"];
    faults.expect(level, "__neighbours", &neighbours(world, level));
    check_fields(level, &defs["levelFields"], entities, faults);
    let layers = list(&level["layerInstances"]);
    if !layers
        .iter()
        .map(|layer| &layer["layerDefUid"])
        .eq(list(&defs["layers"]).iter().map(|def| &def["uid"]))
    {
        faults.0.insert("the order of layers".into());
    }
    for layer in layers {
        let def = find(&defs["layers"], "uid", &layer["layerDefUid"]);
        check_layer(project, level, layer, def, faults);
        for entity in list(&layer["entityInstances"]) {
            let kind = find(&defs["entities"], "uid", &entity["defUid"]);
            let pivot = [&kind["pivotX"], &kind["pivotY"]];
            let cell = [0, 1].map(|axis| {
                (int(&entity["px"][axis]) - i32::from(int(pivot[axis]) == 1)) / int(&def["gridSize"])
            });
            let placed = entities.iter().find(|placed| std::ptr::eq(placed.entity, entity)).unwrap();
            faults.expect(entity, "__identifier", &kind["identifier"]);
            faults.expect(entity, "__grid", &json!(cell));
            faults.expect(entity, "__worldX", &placed.in_world[0].into());
            faults.expect(entity, "__worldY", &placed.in_world[1].into());
            check_fields(entity, &kind["fieldDefs"], entities, faults);
        }
    }
}

fn check_layer(project: &Value, level: &Value, layer: &Value, def: &Value, faults: &mut Faults) {
    let grid = int(&def["gridSize"]);
    let count = |side: &str, offset: &str| (int(&level[side]) - int(&layer[offset]) + grid - 1) / grid;
    let [columns, rows] = [count("pxWid", "pxOffsetX"), count("pxHei", "pxOffsetY")];
    let tileset_uid =
        layer.get("overrideTilesetUid").filter(|uid| !uid.is_null()).unwrap_or(&def["tilesetDefUid"]);
    let wanted = json!({
        "__identifier": def["identifier"],
        "__cWid": columns,
        "__cHei": rows,
        "__opacity": def.get("displayOpacity").unwrap_or(&1.into()),
        "__pxTotalOffsetX": int(&def["pxOffsetX"]) + int(&layer["pxOffsetX"]),
        "__tilesetDefUid": tileset_uid,
        "__tilesetRelPath": find(&project["defs"]["tilesets"], "uid", tileset_uid)["relPath"],
        "levelId": level["uid"],
    });
    for (key, value) in wanted.as_object().unwrap() {
        faults.expect(layer, key, value);
    }
    let is_defined = |value: &&Value| **value == 0 || !find(&def["intGridValues"], "value", value).is_null();
    if def["type"] == "IntGrid"
        && list(&layer["intGridCsv"]).iter().filter(is_defined).count() != (columns * rows) as usize
    {
        faults.0.insert(format!("the values of layer {}", def["uid"]));
    }
    for tile in list(&layer["gridTiles"]) {
        faults.expect(tile, "d", &json!([int(&tile["px"][0]) / grid + int(&tile["px"][1]) / grid * columns]));
    }
    // Warren's noise is not LDtk's, and the oldest fixtures leave out members that the model needs.
    let mut rules = list(&def["autoRuleGroups"]).iter().flat_map(|group| list(&group["rules"]));
    if rules.all(|rule| rule["perlinActive"] != true && rule["chance"].is_number()) {
        let tiles = Value::from(Layer::of(project, level, layer).run());
        if layer.get("autoLayerTiles").is_some_and(|stored| !differences(stored, &tiles).is_empty()) {
            faults.0.insert(format!("the tiles of layer {} in level {}", def["uid"], level["uid"]));
        }
    }
}

fn check_fields(owner: &Value, defs: &Value, entities: &[Placed], faults: &mut Faults) {
    let instances = list(&owner["fieldInstances"]);
    if !instances.iter().map(|field| &field["defUid"]).eq(list(defs).iter().map(|def| &def["uid"])) {
        faults.0.insert("the fields of an entity or a level".into());
        return;
    }
    for (field, def) in instances.iter().zip(list(defs)) {
        faults.expect(field, "__identifier", &def["identifier"]);
        faults.expect(field, "__type", &def["__type"]);
        let values =
            field["__value"].as_array().map_or(std::slice::from_ref(&field["__value"]), Vec::as_slice);
        for (index, value) in values.iter().enumerate().filter(|_| field["realEditorValues"].is_array()) {
            let real = &field["realEditorValues"][index];
            let stated = if real.is_null() { &def["defaultOverride"] } else { real };
            if !is_stated_as(value, &stated["params"][0], entities) {
                faults.0.insert(format!("the value of field {}", def["uid"]));
            }
        }
    }
}

/// Whether loaders get `value` from what the editor stores.
fn is_stated_as(value: &Value, stored: &Value, entities: &[Placed]) -> bool {
    let joined = |keys: &[&str]| keys.iter().map(|&key| value[key].to_string()).collect::<Vec<_>>().join(",");
    match value {
        _ if stored.is_null() => {
            [json!(null), json!(0), json!(false), json!(""), json!("#000000")].contains(value)
        }
        Value::String(colour) if stored.is_number() => *colour == format!("#{:06X}", int(stored)),
        Value::Object(members) if members.contains_key("cx") => *stored == joined(&["cx", "cy"]),
        Value::Object(members) if members.contains_key("w") => *stored == joined(&["x", "y", "w", "h"]),
        Value::Object(_) => {
            value["entityIid"] == *stored && entities.iter().any(|placed| placed.reference == *value)
        }
        _ => differences(value, stored).is_empty(),
    }
}
