//! Files that were written or changed by hand.

use serde_json::{Value, json};

use super::support::{open, open_edited, reopened};
use crate::id::{KindId, TerrainId};
use crate::project::TerrainRef;

const EVERYTHING: &str = "v3/everything.warren";

#[track_caller]
fn assert_refused(fixture: &str, words: &str, change: impl FnOnce(&mut Value)) {
    let message = open_edited(fixture, change).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn push(list: &mut Value, item: Value) {
    list.as_array_mut().unwrap().push(item);
}

#[test]
fn a_kind_that_only_entities_name_becomes_a_plain_kind() {
    let project = open_edited(EVERYTHING, |file| file["stamps"][0]["entities"][0]["kind"] = json!("ghost"));
    let project = project.unwrap();
    assert_eq!(project.kind_name(project.stamps[0].entities[0].kind), "ghost");
    assert!(!project.kind_named("ghost").unwrap().is_builtin);
    assert!(open("v2/everything.warren").kind_named("ball").unwrap().is_builtin);
}

#[test]
fn the_symbols_of_a_template_bring_their_kinds() {
    let project = open_edited(EVERYTHING, |file| file["templates"][0]["rows"][1] = json!("..m")).unwrap();
    assert_eq!(project.kind_name(project.templates[0].entities[0].kind), "monster");
}

#[test]
fn a_template_refers_by_id_to_the_terrains_that_the_project_has() {
    let project = open_edited(EVERYTHING, |file| file["templates"][0]["terrains"]["lava"] = json!([[2, 1]]));
    let project = project.unwrap();
    let swamp = project.rules.terrain_named("@swamp").unwrap().id;
    let references: Vec<_> =
        project.templates[0].terrains.iter().map(|(terrain, _)| terrain.clone()).collect();
    assert_eq!(references, [TerrainRef::Id(swamp), TerrainRef::Name("lava".into())]);
}

#[test]
fn a_new_definition_can_have_the_name_that_a_renamed_one_had() {
    let project = open_edited(EVERYTHING, |file| {
        file["rules"]["terrains"][2]["stable_id"] = json!(TerrainId::from_name("water").to_string());
        push(&mut file["rules"]["terrains"], json!({"name": "water", "color": "#0000ff"}));
        file["kinds"][1]["stable_id"] = json!(KindId::from_name("torch").to_string());
        push(&mut file["kinds"], json!({"name": "torch"}));
    });
    let project = project.unwrap();
    assert_eq!(project.rules.terrain(TerrainId::from_name("water")).unwrap().name, "@swamp");
    assert_eq!(project.kind_name(KindId::from_name("torch")), "lamp");
    assert_eq!(reopened(&project), project);
}

#[test]
fn bad_ids_are_refused() {
    let id = "00000000000000aa";
    assert_refused(EVERYTHING, "not sixteen hex digits", |file| {
        file["kinds"][1]["stable_id"] = json!("lamp")
    });
    assert_refused(EVERYTHING, "more than one slot id", |file| {
        file["rules"]["slot_ids"] = json!({"floor": id, "bones": id});
    });
    assert_refused(EVERYTHING, "more than one entity kind id", |file| {
        file["kinds"][1]["stable_id"] = json!(id);
        file["kinds"][2]["stable_id"] = json!(id);
    });
}

#[test]
fn a_layer_with_two_sorts_of_content_is_refused() {
    let words = "can hold only one of tiles, entities, an image and other layers";
    for fixture in ["v2/everything.warren", EVERYTHING] {
        for (layer, key, content) in [
            (0, "entities", json!([{"id": "a", "kind": "lamp", "at": [0, 0]}])),
            (2, "painted", json!({"0": "=classic 0,0"})),
            (3, "painted", json!({"0": "=classic 0,0"})),
            (3, "saved", json!({"0": "@0 classic:0,0//0/0/255"})),
        ] {
            assert_refused(fixture, words, |file| file["levels"][0]["layers"][layer][key] = content);
        }
    }
}

#[test]
fn a_tileset_is_an_image_or_a_collection() {
    let collection = "v3/collection.warren";
    let words = "needs either \"image\" and \"tile_size\", or \"pictures\"";
    assert_refused(collection, words, |file| file["tilesets"][0]["pictures"] = json!([]));
    assert_refused(collection, words, |file| file["tilesets"][0]["image"] = json!({"builtin": "classic"}));
    assert_refused(collection, "more than one picture 0", |file| {
        file["tilesets"][0]["pictures"][1]["number"] = json!(0);
    });
}

#[test]
fn a_rule_that_names_no_terrain_is_refused_with_its_place() {
    let words = "list \"litter\": rule \"letters\": there is no terrain \"lava\"";
    assert_refused(EVERYTHING, words, |file| {
        file["rules"]["lists"][1]["rules"][0]["when"][1]["not"] = json!(["lava"])
    });
}
