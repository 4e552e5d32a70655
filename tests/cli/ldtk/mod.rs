mod random;
pub mod reference;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use self::reference::{Layer, draw};
use crate::{Folder, assert_alike, corpus, int, list};

fn layers(project: &Value) -> impl Iterator<Item = (&Value, &Value)> {
    list(&project["levels"])
        .iter()
        .flat_map(|level| list(&level["layerInstances"]).iter().map(move |layer| (level, layer)))
}

/// What tells one tile from another, whichever way its numbers are written.
fn essence(tiles: &[Value]) -> Vec<String> {
    tiles
        .iter()
        .map(|it| {
            format!("{} {} {} {} {} {:.3?}", it["px"], it["src"], it["f"], it["t"], it["d"], it["a"].as_f64())
        })
        .collect()
}

#[track_caller]
fn assert_same_tiles(ours: &Value, theirs: &Value, is_compared: impl Fn(&Value) -> bool) {
    assert_eq!(layers(ours).count(), layers(theirs).count());
    for ((level, ours), (their_level, theirs)) in layers(ours).zip(layers(theirs)) {
        let place = format!("{} {}", level["identifier"], ours["__identifier"]);
        assert_eq!(place, format!("{} {}", their_level["identifier"], theirs["__identifier"]));
        for key in ["__cWid", "__cHei", "__pxTotalOffsetX", "__pxTotalOffsetY", "intGridCsv"] {
            assert_eq!(ours[key], theirs[key], "{place} {key}");
        }
        let by_cell = |layer: &Value| {
            let mut tiles = list(&layer["gridTiles"]).to_vec();
            tiles.sort_by_key(|tile| int(&tile["d"][0]));
            essence(&tiles)
        };
        assert_eq!(by_cell(ours), by_cell(theirs), "{place}");
        if is_compared(theirs) {
            assert_eq!(
                essence(list(&ours["autoLayerTiles"])),
                essence(list(&theirs["autoLayerTiles"])),
                "{place}"
            );
        }
    }
}

/// LDtk, running the file's rules, would come to the file's tiles. Returns how many those are.
#[track_caller]
fn assert_rules_give_the_tiles(project: &Value) -> usize {
    let check = |(level, layer): (&Value, &Value)| {
        let tiles = Layer::of(project, level, layer).run();
        assert_eq!(essence(&tiles), essence(list(&layer["autoLayerTiles"])), "{}", layer["__identifier"]);
        tiles.len()
    };
    layers(project).map(check).sum()
}

#[track_caller]
fn assert_shows(folder: &Folder, picture: &str, project: &Value, level: &Value, images: &Path) {
    let least =
        |key| list(&level["layerInstances"]).iter().map(|layer| int(&layer[key])).min().unwrap().min(0);
    let ours = folder.image(picture);
    let theirs = draw(
        level,
        images,
        ["__pxTotalOffsetX", "__pxTotalOffsetY"].map(least),
        ours.dimensions(),
        &project["defs"]["tilesets"],
    );
    assert_alike(picture, &theirs, &ours, 4);
}

fn assert_passes_the_schema(file: &Path) {
    let mut command = Command::new("/usr/bin/python3");
    let output = command
        .args(["-m", "jsonschema", "-F", "{error.json_path}: {error.message:.200}\n", "-i"])
        .arg(file)
        .arg(corpus("ldtk/schema/JSON_SCHEMA.json"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn rules_of_every_version_retile_as_ldtk_does() {
    let (folder, mut count) = (Folder::new(), 0);
    random::write_sheets(&folder);
    for (seed, version) in (0..24).zip(["1.5.3", "0.9.3", "1.5.3", "1.3.3", "1.5.3", "1.4.1"].iter().cycle())
    {
        let project = random::project(seed, version, false);
        folder.write("a.ldtk", project.to_string());
        let run = folder.run("convert a.ldtk -o a.warren");
        assert!(run.status == 0 && !run.errors.contains("saved"), "seed {seed}: {}", run.errors);
        folder.ok("convert a.warren --retile -o b.ldtk");
        assert_same_tiles(&folder.json("b.ldtk"), &project, |_| true);
        if *version == "1.5.3" {
            count += assert_rules_give_the_tiles(&folder.json("b.ldtk"));
        }
    }
    assert!(count > 5000, "{count}");
}

#[test]
fn a_level_with_another_sheet_looks_as_in_ldtk_on_the_way_in_and_out() {
    let folder = Folder::new();
    random::write_sheets(&folder);
    for seed in 0..4 {
        let project = random::project(seed, "1.5.3", true);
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

#[test]
fn stale_tiles_stay_until_retiling_or_an_edit_that_reaches_them() {
    let (folder, fresh) = (Folder::new(), random::project(2, "1.5.3", false));
    random::write_sheets(&folder);
    let mut stale = fresh.clone();
    let walls = &mut stale["levels"][0]["layerInstances"][2]["autoLayerTiles"];
    walls
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|tile| (tile["t"], tile["src"]) = (json!(15), json!([15, 15])));
    folder.write("a.ldtk", stale.to_string());
    assert!(folder.run("convert a.ldtk -o a.warren").errors.contains("\"Walls\" was saved with other tiles"));
    folder.ok("convert a.warren -o kept.ldtk");
    assert_same_tiles(&folder.json("kept.ldtk"), &stale, |_| true);
    folder.ok("convert a.warren --retile -o fresh.ldtk");
    assert_same_tiles(&folder.json("fresh.ldtk"), &fresh, |_| true);

    let mut map = warren::Map::open(folder.path("a.warren")).unwrap();
    map.set_terrain(1, 1, Some("Walls 3")).unwrap();
    map.save(folder.path("edited.ldtk")).unwrap();
    let edited = folder.json("edited.ldtk");
    let (level, layer) = layers(&edited).nth(2).unwrap();
    let split = |tiles: &[Value]| -> (Vec<_>, Vec<_>) {
        tiles.iter().cloned().partition(|it| {
            int(&it["d"][1]) % int(&layer["__cWid"]) <= 2 && int(&it["d"][1]) / int(&layer["__cWid"]) <= 2
        })
    };
    let is_far = |tile: &&Value| int(&tile["d"][1]) % int(&layer["__cWid"]) > 5 && tile["t"] == 15;
    let far = |layer: &Value| list(&layer["autoLayerTiles"]).iter().filter(is_far).count();
    let near = split(list(&layer["autoLayerTiles"])).0;
    assert!(!near.is_empty() && far(layer) > 0);
    assert_eq!(essence(&near), essence(&split(&Layer::of(&edited, level, layer).run()).0));
    assert!(far(layer) >= far(layers(&stale).nth(2).unwrap().1));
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
        let (ours, again) = (folder.image("a.png"), folder.image("b.png"));
        assert_alike(
            rules,
            &ours,
            &image::imageops::crop_imm(&again, 0, 0, ours.width(), ours.height()).to_image(),
            4,
        );
        assert!(folder.ok("play a.ldtk --bot --json").contains("won"));
    }
}

#[test]
fn commands_are_dropped_and_damage_is_refused_with_its_place() {
    let (folder, mut project) = (Folder::new(), random::project(0, "1.5.3", false));
    random::write_sheets(&folder);
    project["customCommands"] = json!([{"command": "touch ran", "when": "AfterLoad"}]);
    folder.write("a.ldtk", project.to_string());
    assert!(folder.run("convert a.ldtk -o b.ldtk").errors.contains("custom commands"));
    assert!(folder.json("b.ldtk")["customCommands"] == json!([]) && !folder.path("ran").exists());
    for (pointer, value, words) in [
        ("/levels/1/layerInstances/0/gridTiles/0/t", json!(16), &["Two", "Props", "tile 16 lies beyond"][..]),
        ("/levels/0/layerInstances/2/intGridCsv", json!([1]), &["One", "Walls", "1 values"]),
        ("/levels/0/pxWid", json!(4_000_000_000_u32), &["One", "limit"]),
        ("/defs/layers/2/autoRuleGroups/0/rules/0/size", json!(4), &["Walls", "pattern"]),
        ("/defs/layers/0/gridSize", json!(0), &["Props", "grid"]),
        (
            "/levels/0",
            json!({"identifier": "One", "pxWid": 5, "pxHei": 5, "externalRelPath": "gone.ldtkl"}),
            &["One", "gone.ldtkl"],
        ),
    ] {
        let mut damaged = project.clone();
        *damaged.pointer_mut(pointer).unwrap() = value;
        folder.write("bad.ldtk", damaged.to_string());
        folder.refused("convert bad.ldtk -o c.warren", &[&["bad.ldtk"], words].concat());
    }
    folder.write("cut.ldtk", &project.to_string()[..900]);
    folder.refused("convert cut.ldtk -o c.warren", &["cut.ldtk", "column 900"]);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn every_sample_shows_its_saved_tiles_retiles_exactly_and_goes_back() {
    let (folder, samples) = (Folder::new(), corpus("ldtk/samples"));
    let files = std::fs::read_dir(&samples)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.extension().is_some_and(|it| it == "ldtk"));
    let files: Vec<_> = files.collect();
    assert!(files.len() >= 7);
    for file in files {
        let mut original: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        for level in original["levels"].as_array_mut().unwrap() {
            if let Some(path) = level["externalRelPath"].as_str() {
                *level = serde_json::from_slice(&std::fs::read(samples.join(path)).unwrap()).unwrap();
            }
        }
        folder.ok(&format!("convert {} -o a.warren", file.display()));
        folder.ok("convert a.warren -o a.ldtk");
        folder.ok("convert a.warren --retile -o b.ldtk");
        folder.ok("convert a.warren -o {level}.png");
        assert_passes_the_schema(&folder.path("a.ldtk"));
        let (kept, retiled) = (folder.json("a.ldtk"), folder.json("b.ldtk"));
        let rules_of = |project: &Value, layer: &Value| {
            let def = list(&project["defs"]["layers"])
                .iter()
                .find(|def| def["uid"] == layer["layerDefUid"])
                .unwrap();
            list(&def["autoRuleGroups"])
                .iter()
                .flat_map(|group| list(&group["rules"]).to_vec())
                .collect::<Vec<_>>()
        };
        assert_same_tiles(&kept, &original, |_| true);
        assert_same_tiles(&retiled, &original, |layer| {
            rules_of(&original, layer).iter().all(|rule| rule["perlinActive"] == false)
        });
        for ((level, ours), (their_level, theirs)) in layers(&kept).zip(layers(&original)) {
            let gist = |project, layer| {
                rules_of(project, layer)
                    .iter()
                    .map(|it| json!([it["uid"], it["tileRectsIds"], it["active"], it["perlinActive"]]))
                    .collect::<Vec<_>>()
            };
            assert_eq!(gist(&kept, ours), gist(&original, theirs));
            assert_eq!(
                ["iid", "pxWid", "pxHei"].map(|key| &level[key]),
                ["iid", "pxWid", "pxHei"].map(|key| &their_level[key])
            );
            let entity = |it: &Value| {
                json!([
                    it["iid"],
                    it["px"],
                    it["width"],
                    it["defUid"],
                    list(&it["fieldInstances"])
                        .iter()
                        .map(|it| it["__value"].as_f64().map_or(it["__value"].clone(), Value::from))
                        .collect::<Vec<_>>()
                ])
            };
            let entities = |layer: &Value| {
                list(&layer["entityInstances"])
                    .iter()
                    .map(|it| entity(it).to_string())
                    .collect::<std::collections::BTreeSet<_>>()
            };
            assert_eq!(entities(ours), entities(theirs));
        }
        for level in list(&original["levels"]).iter().filter(|level| level["bgRelPath"].is_null()) {
            assert_shows(
                &folder,
                &format!("{}.png", level["identifier"].as_str().unwrap()),
                &original,
                level,
                &samples,
            );
        }
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn our_own_projects_and_old_ones_go_out_as_the_schema_wants() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    folder.ok("generate --preset keys -o b.warren");
    random::write_sheets(&folder);
    folder.write("c.ldtk", random::project(1, "0.9.3", true).to_string());
    for project in ["v2/a.warren", "b.warren", "c.ldtk"] {
        folder.ok(&format!("convert {project} -o out.ldtk"));
        assert_passes_the_schema(&folder.path("out.ldtk"));
    }
}
