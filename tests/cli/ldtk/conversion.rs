//! Converting random LDtk projects, and Warren's own.

use serde_json::{Value, json};

use super::assertions::{assert_rules_give_the_tiles, assert_same_tiles, assert_shows, tile_texts};
use super::random::{self, Sheets};
use super::reference::Layer;
use crate::{Folder, assert_alike, int, list};

/// The index of the layer "Walls" in a random project's levels.
const WALLS: usize = 2;
const STALE_TILE: i32 = 15;

fn folder_with_sheets() -> Folder {
    let folder = Folder::new();
    random::write_sheets(&folder.path(""));
    folder
}

#[test]
fn rules_of_every_version_retile_as_ldtk_does() {
    let folder = folder_with_sheets();
    let versions = ["1.5.3", "0.9.3", "1.5.3", "1.3.3", "1.5.3", "1.4.1"];
    let mut count = 0;
    for (seed, version) in (0..24).zip(versions.into_iter().cycle()) {
        let project = random::project(seed, version, Sheets::FirstOnly);
        folder.write("a.ldtk", project.to_string());
        let run = folder.run("convert a.ldtk -o a.warren");
        assert!(run.status == 0 && !run.errors.contains("saved"), "seed {seed}: {}", run.errors);
        folder.ok("convert a.warren --retile -o b.ldtk");
        assert_same_tiles(&folder.json("b.ldtk"), &project, |_| true);
        if version == "1.5.3" {
            count += assert_rules_give_the_tiles(&folder.json("b.ldtk"));
        }
    }
    assert!(count > 5000, "{count}");
}

#[test]
fn a_level_with_another_sheet_looks_as_in_ldtk_on_the_way_in_and_out() {
    let folder = folder_with_sheets();
    for seed in 0..4 {
        let project = random::project(seed, "1.5.3", Sheets::Both);
        folder.write("a.ldtk", project.to_string());
        folder.ok("convert a.ldtk --retile -o {level}.png");
        folder.ok("convert a.ldtk -o b.ldtk");
        let written = folder.json("b.ldtk");
        for (index, picture) in ["One.png", "Two.png"].into_iter().enumerate() {
            assert_shows(&folder, picture, &project, &project["levels"][index], &folder.path(""));
            assert_shows(&folder, picture, &written, &written["levels"][index], &folder.path(""));
        }
    }
}

/// The column and row of the cell that a rule placed a tile from.
fn anchor_of(tile: &Value, layer: &Value) -> [i32; 2] {
    let index = int(&tile["d"][1]);
    let columns = int(&layer["__cWid"]);
    [index % columns, index / columns]
}

fn near_the_edit(tiles: &[Value], layer: &Value) -> Vec<String> {
    let is_near = |tile: &&Value| anchor_of(tile, layer).iter().all(|&index| index <= 2);
    tile_texts(&tiles.iter().filter(is_near).cloned().collect::<Vec<_>>())
}

fn count_stale_far_from_the_edit(layer: &Value) -> usize {
    let stale = list(&layer["autoLayerTiles"]).iter().filter(|tile| tile["t"] == STALE_TILE);
    stale.filter(|tile| anchor_of(tile, layer)[0] > 5).count()
}

#[test]
fn stale_tiles_stay_until_retiling_or_an_edit_that_reaches_them() {
    let folder = folder_with_sheets();
    let fresh = random::project(2, "1.5.3", Sheets::FirstOnly);
    let mut stale = fresh.clone();
    for tile in stale["levels"][0]["layerInstances"][WALLS]["autoLayerTiles"].as_array_mut().unwrap() {
        tile["t"] = json!(STALE_TILE);
        tile["src"] = json!([15, 15]);
    }
    folder.write("a.ldtk", stale.to_string());
    assert!(folder.run("convert a.ldtk -o a.warren").errors.contains("\"Walls\" was saved with other tiles"));
    folder.ok("convert a.warren -o stale.ldtk");
    assert_same_tiles(&folder.json("stale.ldtk"), &stale, |_| true);
    folder.ok("convert a.warren --retile -o fresh.ldtk");
    assert_same_tiles(&folder.json("fresh.ldtk"), &fresh, |_| true);

    let mut map = warren::Map::open(folder.path("a.warren")).unwrap();
    map.set_terrain(1, 1, Some("Walls 3")).unwrap();
    map.save(folder.path("edited.ldtk")).unwrap();
    let edited = folder.json("edited.ldtk");
    let level = &edited["levels"][0];
    let layer = &level["layerInstances"][WALLS];
    let near = near_the_edit(list(&layer["autoLayerTiles"]), layer);
    assert!(!near.is_empty());
    assert_eq!(near, near_the_edit(&Layer::of(&edited, level, layer).run(), layer));
    let still_stale = count_stale_far_from_the_edit(layer);
    assert!(still_stale > 0);
    assert!(still_stale >= count_stale_far_from_the_edit(&stale["levels"][0]["layerInstances"][WALLS]));
}

#[test]
fn own_rules_go_out_as_rules_where_ldtk_comes_to_the_same_tiles_and_else_baked() {
    let folder = Folder::new();
    for (rules, preset) in [("classic", "rooms"), ("keep", "keys"), ("cave", "caves")] {
        folder.ok(&format!("generate --rules {rules} --preset {preset} -o a.warren"));
        let run = folder.run("convert a.warren -o a.ldtk");
        assert!(run.status == 0 && run.errors.contains("has its tiles but not its rules"), "{}", run.errors);
        let count = assert_rules_give_the_tiles(&folder.json("a.ldtk"));
        assert!(rules != "classic" || count > 50, "the cliffs go out as rules");
        folder.ok("convert a.warren -o a.png");
        folder.ok("convert a.ldtk --retile -o b.png");
        let ours = folder.image("a.png");
        let again =
            image::imageops::crop_imm(&folder.image("b.png"), 0, 0, ours.width(), ours.height()).to_image();
        assert_alike(rules, &ours, &again, 4);
        assert!(folder.ok("play a.ldtk --bot --json").contains("won"));
    }
}

/// Gives the project a second level like its first, where an exclusive group moves the tiles of one list by a cell.
fn add_level_with_rules_of_its_own(project: &mut Value) {
    let lists = project["rules"]["lists"].as_array_mut().unwrap();
    let mut own_list = lists[0].clone();
    own_list["name"] = json!("own");
    for rule in own_list["rules"].as_array_mut().unwrap() {
        rule["group"] = json!("own");
        for output in rule["place"].as_array_mut().unwrap() {
            output["at"] = json!([int(&output["at"][0]) + 1, int(&output["at"][1])]);
        }
    }
    lists.push(own_list);
    project["rules"]["groups"] = json!([{"name": "own", "on": false, "exclusive": true}]);
    let mut level = project["levels"][0].clone();
    level["id"] = json!("second");
    level["name"] = json!("Two");
    level["switches"] = json!({"own": true});
    project["levels"][0]["name"] = json!("One");
    project["levels"].as_array_mut().unwrap().push(level);
}

#[test]
fn a_level_with_rules_of_its_own_shows_the_same_in_ldtk() {
    let folder = Folder::new();
    folder.ok("generate --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| {
        add_level_with_rules_of_its_own(project);
        // The model of LDtk draws no entities.
        for level in project["levels"].as_array_mut().unwrap() {
            level["layers"].as_array_mut().unwrap().retain(|layer| layer["settings"]["entities"] != true);
        }
    });
    let run = folder.run("convert a.warren -o a.ldtk");
    assert!(run.status == 0 && run.errors.contains("some levels have rules of their own"), "{}", run.errors);
    folder.ok("convert a.warren -o {level}.png");
    assert_ne!(folder.image("One.png"), folder.image("Two.png"));
    let written = folder.json("a.ldtk");
    assert_rules_give_the_tiles(&written);
    for (index, picture) in ["One.png", "Two.png"].into_iter().enumerate() {
        assert_shows(&folder, picture, &written, &written["levels"][index], &folder.path(""));
    }
}

#[test]
fn the_pictures_of_a_collection_each_get_an_image() {
    let folder = Folder::new();
    folder.write("v3/a.warren", include_str!("../../fixtures/v3/collection.warren"));
    folder.write("v1/art/sheet.png", include_bytes!("../../fixtures/v1/art/sheet.png"));
    folder.edit_json("v3/a.warren", |project| {
        let layers = project["levels"][0]["layers"].as_array_mut().unwrap();
        layers.retain(|layer| layer["settings"]["name"] == "floor");
        layers[0]["settings"]["offset"] = json!([0, 0]);
        // A tile that its collection lacks is drawn as a placeholder, and is not exported.
        layers[0]["generated"] = json!({"2": "@1 =4099cb5e 4,0"});
    });
    folder.ok("convert v3/a.warren -o a.ldtk");
    folder.ok("convert v3/a.warren -o a.png");
    let written = folder.json("a.ldtk");
    let ours = folder.image("a.png");
    folder.ok("convert a.ldtk -o b.png");
    assert_alike("a.png", &folder.image("b.png"), &ours, 4);
    let tagged = list(&written["defs"]["tilesets"]).iter().filter(|def| !list(&def["customData"]).is_empty());
    assert_eq!(tagged.count(), 1, "only the crate has a name and fields");
}

#[test]
fn the_picture_has_the_levels_size_whatever_the_grids_of_its_layers() {
    let folder = folder_with_sheets();
    let mut project = random::project(0, "1.5.3", Sheets::FirstOnly);
    let large =
        json!({"uid": 900, "identifier": "Large", "__type": "Tiles", "gridSize": 64, "tilesetDefUid": 1});
    project["defs"]["layers"].as_array_mut().unwrap().push(large);
    let level = &mut project["levels"][0];
    level["pxWid"] = (int(&level["pxWid"]) - 2).into();
    let size = (int(&level["pxWid"]) as u32, int(&level["pxHei"]) as u32);
    let instance = json!({"layerDefUid": 900, "__cWid": size.0.div_ceil(64), "__cHei": 1, "gridTiles": [{"px": [0, 0], "t": 0}]});
    level["layerInstances"].as_array_mut().unwrap().push(instance);
    folder.write("a.ldtk", project.to_string());
    folder.ok("convert a.ldtk -o {level}.png");
    assert_eq!(folder.image("One.png").dimensions(), size);
}

#[test]
fn an_export_of_a_project_with_level_files_makes_their_folder() {
    let folder = folder_with_sheets();
    let mut project = random::project(0, "1.5.3", Sheets::FirstOnly);
    project["externalLevels"] = true.into();
    folder.write("a.ldtk", project.to_string());
    folder.ok("convert a.ldtk -o b.ldtk");
    assert_eq!(folder.json("b.ldtk")["levels"][1]["externalRelPath"], "b/Two.ldtkl");
    folder.ok("convert b.ldtk -o c.warren");
    assert_eq!(list(&folder.json("b/Two.ldtkl")["layerInstances"]).len(), 3);
}

#[test]
fn commands_are_dropped_and_damage_is_refused_with_its_place() {
    let folder = folder_with_sheets();
    let mut project = random::project(0, "1.5.3", Sheets::FirstOnly);
    project["customCommands"] = json!([{"command": "touch ran", "when": "AfterLoad"}]);
    folder.write("a.ldtk", project.to_string());
    assert!(folder.run("convert a.ldtk -o b.ldtk").errors.contains("custom commands"));
    assert_eq!(folder.json("b.ldtk")["customCommands"], json!([]));
    assert!(!folder.path("ran").exists());

    let missing_level = json!({"identifier": "One", "pxWid": 5, "pxHei": 5, "externalRelPath": "gone.ldtkl"});
    for (pointer, value, words) in [
        ("/levels/1/layerInstances/0/gridTiles/0/t", json!(16), &["Two", "Props", "tile 16 lies beyond"][..]),
        ("/levels/0/layerInstances/2/intGridCsv", json!([1]), &["One", "Walls", "1 values"]),
        ("/levels/0/pxWid", json!(4_000_000_000_u32), &["One", "limit"]),
        ("/defs/layers/2/autoRuleGroups/0/rules/0/size", json!(4), &["Walls", "pattern"]),
        ("/defs/layers/0/gridSize", json!(0), &["Props", "grid"]),
        ("/levels/0", missing_level, &["One", "gone.ldtkl is missing"]),
    ] {
        let mut damaged = project.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        folder.write("bad.ldtk", damaged.to_string());
        folder.refused("convert bad.ldtk -o c.warren", &[&["bad.ldtk"], words].concat());
    }
    folder.write("cut.ldtk", &project.to_string()[..900]);
    folder.refused("convert cut.ldtk -o c.warren", &["cut.ldtk", "column 900"]);
}
