//! `warren generate` with a room graph, an example, floors, or a project to add to; and the same through the library.

use std::collections::HashSet;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use warren::{Layout, Map, Preset, Rules};

use crate::{Folder, corpus, int, list};

const TERRAIN: &str = include_str!("../fixtures/classic/terrain.txt");
const GAME: &str = include_str!("../fixtures/foreign/game.ldtk");
const GRAPH: &str = "digraph { gate [tag=start]; vault [key=a]; gate -> hall -> vault; hall -> gate; hall -> throne [lock=a] }";
const FIVE_LINKED: &str = "graph { a -- {b c d e}; b -- {c d e}; c -- {d e}; d -- e }";

/// A map of grass with paths across it, on a sheet of four tiles.
const MEADOW: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="8" height="7" tilewidth="8" tileheight="8" infinite="0" nextlayerid="2" nextobjectid="1">
 <tileset firstgid="1" name="meadow" tilewidth="8" tileheight="8" tilecount="4" columns="4">
  <image source="meadow.png" width="32" height="8"/>
  <wangsets>
   <wangset name="land" type="corner" tile="-1">
    <wangcolor name="cliff" color="red" tile="-1" probability="1"/>
    <wangcolor name="grass" color="green" tile="-1" probability="1"/>
    <wangtile tileid="0" wangid="0,2,0,2,0,2,0,2"/>
    <wangtile tileid="3" wangid="0,1,0,1,0,1,0,1"/>
   </wangset>
  </wangsets>
 </tileset>
 <layer id="1" name="ground" width="8" height="7">
  <data encoding="csv">
1,1,1,2,1,1,1,1,
1,1,1,2,1,1,4,1,
1,1,1,2,1,1,1,1,
3,3,3,3,3,3,3,3,
1,1,1,2,1,1,1,1,
1,1,1,2,1,1,1,1,
1,1,1,2,1,1,1,1
</data>
 </layer>
</map>
"#;

fn folder_with_meadow() -> Folder {
    let folder = Folder::new();
    folder.write("meadow.tmx", MEADOW);
    folder
        .write_image("meadow.png", &RgbaImage::from_fn(32, 8, |x, _| Rgba([x as u8 / 8 * 60, 128, 0, 255])));
    folder
}

fn folder_with_game() -> Folder {
    let folder = Folder::new();
    folder.write("game.ldtk", GAME);
    folder.write_image("a.png", &RgbaImage::from_pixel(20, 20, Rgba([9, 9, 9, 255])));
    folder
}

fn squares<T: Clone + Eq + std::hash::Hash>(rows: &[Vec<T>], side: usize) -> HashSet<Vec<T>> {
    let mut found = HashSet::new();
    for band in rows.windows(side) {
        for x in 0..=band[0].len() - side {
            found.insert(band.iter().flat_map(|row| row[x..x + side].to_vec()).collect());
        }
    }
    found
}

/// An entity's symbol stands on room.
fn terrain_rows(text: &str) -> Vec<Vec<char>> {
    text.lines()
        .map(|line| line.chars().map(|symbol| if "#,".contains(symbol) { symbol } else { '.' }).collect())
        .collect()
}

fn tile_rows(map: &Map, layer: &str) -> Vec<Vec<Option<u32>>> {
    (0..map.height())
        .map(|y| (0..map.width()).map(|x| map.tile(layer, x, y).map(|tile| tile.column)).collect())
        .collect()
}

#[test]
fn a_graph_gives_a_level_that_the_bot_wins_and_the_library_gives_the_same() {
    let folder = Folder::new();
    folder.write("g.dot", GRAPH);
    folder.ok("generate --graph g.dot --seed 4 --set hallway_width=1 -o a.warren");
    folder.ok("check a.warren");
    folder.ok("play a.warren --bot");
    assert_eq!(
        folder.json("a.warren")["levels"][0]["room_names"],
        json!(["gate", "vault", "hall", "throne"])
    );

    let preset = Preset::load("rooms").unwrap().with_graph(GRAPH).unwrap().with("hallway_width", 1).unwrap();
    let map = preset.generate(4).unwrap().tile(&Rules::load("keep").unwrap()).unwrap();
    map.save(folder.path("b.warren")).unwrap();
    assert_eq!(folder.text("a.warren"), folder.text("b.warren"));
    assert!(map.room_graph().unwrap().contains(r#""hall" -- "throne""#));
}

#[test]
fn a_graph_that_is_not_planar_warns_once_and_its_stairs_survive_an_export() {
    let folder = Folder::new();
    folder.write("k5.dot", FIVE_LINKED);
    let run = folder.run("generate --graph k5.dot --count 3 -o {seed}.warren");
    assert_eq!((run.status, run.errors.lines().count()), (0, 1), "{}", run.errors);
    assert!(run.errors.contains("k5.dot") && run.errors.contains("not planar"), "{}", run.errors);
    folder.ok("play 1.warren --bot");
    folder.ok("convert 1.warren -o 1.tmx");
    assert_eq!(folder.text("1.tmx").matches(r#"type="stairs""#).count(), 2);
    assert_eq!(
        Preset::load("graph").unwrap().with_graph(FIVE_LINKED).unwrap().generate(1).unwrap().warnings().len(),
        1
    );
}

#[test]
fn faulty_input_is_refused_with_its_file_and_nothing_is_written() {
    let folder = Folder::new();
    folder.write("locked.dot", "graph { a -- b [lock=a]; b [key=a] }");
    folder.write("broken.dot", "graph {\n a -- \n}");
    folder.write("g.dot", GRAPH);
    folder.write("tiny.txt", "..#\n#.,\n,##\n");
    folder.refused(
        "generate --graph locked.dot -o a.txt",
        &["locked.dot", "room \"b\"", "behind its own lock"],
    );
    folder.refused("generate --graph broken.dot -o a.txt", &["broken.dot", "line 3"]);
    folder.refused("generate --graph g.dot --set width=12 -o a.txt", &["g.dot", "`width`"]);
    folder.refused("generate --graph g.dot --set rooms=4 -o a.txt", &["has no setting `rooms`"]);
    folder.refused("generate --example tiny.txt -o a.txt", &["tiny.txt", "cannot fill"]);
    folder.refused("generate --example tiny.txt --set symmetry=maybe -o a.txt", &["true or false"]);
    folder.refused("generate --preset floors -o a.txt", &["a.txt", "{level}"]);
    folder.refused("generate --preset lair --rules keep -o a.txt", &["terrain \"water\""]);
    assert!(!folder.path("a.txt").exists());
    assert_eq!(folder.run("generate --graph g.dot --example tiny.txt -o a.txt").status, 2);

    folder.write("example.txt", TERRAIN);
    folder.refused("generate --example example.txt -o example.txt", &["example.txt"]);
    assert_eq!(folder.text("example.txt"), TERRAIN);
}

#[test]
fn an_example_of_terrain_gives_only_its_own_squares() {
    let folder = Folder::new();
    folder.write("example.txt", TERRAIN);
    folder.ok("generate --example example.txt --set width=90 --set height=40 --set symmetry=false -o a.txt");
    folder.ok("check a.txt");
    let rows = terrain_rows(&folder.text("a.txt"));
    assert_eq!((rows[0].len(), rows.len()), (90, 40));
    assert!(squares(&rows, 3).is_subset(&squares(&terrain_rows(TERRAIN), 3)));

    let rules = Rules::load("keep").unwrap();
    let example = Layout::from_text(TERRAIN).unwrap().tile(&rules).unwrap();
    let preset = Preset::load("rooms")
        .unwrap()
        .with_example(&example)
        .unwrap()
        .with("width", 90)
        .unwrap()
        .with("height", 40)
        .unwrap();
    preset.generate(1).unwrap().tile(&rules).unwrap().save(folder.path("b.txt")).unwrap();
    assert_eq!(folder.text("a.txt"), folder.text("b.txt"));
}

#[test]
fn an_example_of_tiles_alone_gives_only_its_own_squares_of_tiles() {
    let folder = folder_with_meadow();
    folder.ok("generate --example meadow.tmx --set pattern=2 --set width=30 --set height=20 -o more.tmx");
    let [example, more] =
        ["meadow.tmx", "more.tmx"].map(|name| tile_rows(&Map::open(folder.path(name)).unwrap(), "ground"));
    assert_eq!((more[0].len(), more.len()), (30, 20));
    assert!(squares(&more, 2).is_subset(&squares(&example, 2)));
    assert!(squares(&more, 2).len() > 4);
    folder.ok("generate --example meadow.tmx --set pattern=2 -o more.warren");
    folder.ok("play more.warren --bot");
    assert_eq!(folder.text("meadow.tmx"), MEADOW);
}

#[test]
fn floors_go_to_one_project_or_a_file_each_and_the_bot_gets_through_them_all() {
    let folder = Folder::new();
    folder.ok("generate --preset bsp --set floors=4 --set per_floor.rooms=2 -o deep.warren");
    let project = folder.json("deep.warren");
    assert_eq!(
        list(&project["levels"]).iter().map(|level| list(&level["rooms"]).len()).collect::<Vec<_>>(),
        [12, 14, 16, 18]
    );
    folder.ok("check deep.warren");
    folder.ok("play deep.warren --bot");

    folder.ok("generate --preset floors -o {level}.txt");
    folder.ok("check Level_3.txt");
    let first =
        Preset::load("floors").unwrap().generate(1).unwrap().tile(&Rules::load("keep").unwrap()).unwrap();
    assert_eq!(first.level_count(), 3);
    first.level(2).unwrap().save(folder.path("last.txt")).unwrap();
    assert_eq!(folder.text("last.txt"), folder.text("Level_3.txt"));
    assert!(first.level(3).is_err());
}

fn layer<'a>(level: &'a Value, name: &str) -> &'a Value {
    list(&level["layerInstances"]).iter().find(|layer| layer["__identifier"] == name).unwrap()
}

#[test]
fn a_level_is_added_to_an_ldtk_project_with_its_own_values_rules_and_entities() {
    let folder = folder_with_game();
    let preset = json!({
        "format": "warren-generator", "version": 4, "generator": "keys", "algorithm": 1, "settings": {"rooms": 6, "keys": 1},
        "content": {
            "terrains": {"rock": "rock"},
            "parts": {"start": null, "exit": null, "key": null, "door": null},
            "spawns": [{"entries": [{"kind": "Hero", "fields": {"life": 2}}], "tags": ["boss"]}],
        },
    });
    folder.write("mine.json", preset.to_string());
    let before = folder.json("game.ldtk");
    assert!(folder.ok("generate --preset mine.json --into game.ldtk").starts_with("added"));

    let after = folder.json("game.ldtk");
    let (added, others) = list(&after["levels"]).split_last().unwrap();
    assert_eq!(others, list(&before["levels"]));
    assert_eq!(after["defs"]["layers"], before["defs"]["layers"]);
    assert_eq!(list(&after["defs"]["entities"]).len(), 2);
    let walls = layer(added, "Walls");
    assert_eq!(
        list(&walls["intGridCsv"]).iter().map(|value| value.as_i64().unwrap()).collect::<HashSet<_>>(),
        [0, 1].into()
    );
    assert!(!list(&walls["autoLayerTiles"]).is_empty());
    let heroes: Vec<_> = list(&layer(added, "Actors")["entityInstances"])
        .iter()
        .filter(|entity| entity["__identifier"] == "Hero")
        .collect();
    assert_eq!(heroes.len(), 1);
    assert_eq!(heroes[0]["fieldInstances"][0]["__value"], 2);

    // The recipe is in the companion file, so the level can be rerolled after it is opened again.
    folder.write("reroll.rhai", "project.levels[-1].reroll(9)");
    folder.ok("script game.ldtk reroll.rhai");
    let rerolled = folder.json("game.ldtk");
    let rerolled = list(&rerolled["levels"]).last().unwrap();
    assert_ne!(layer(rerolled, "Walls")["intGridCsv"], walls["intGridCsv"]);
    assert_eq!(
        list(&layer(rerolled, "Actors")["entityInstances"])
            .iter()
            .filter(|entity| entity["__identifier"] == "Hero")
            .count(),
        1
    );
}

#[test]
fn a_new_level_fits_the_grid_of_its_world_and_a_field_that_is_new_to_a_kind_is_warned_of() {
    let folder = folder_with_game();
    folder.edit_json("game.ldtk", |game| {
        game["worldLayout"] = "GridVania".into();
        game["worldGridWidth"] = 70.into();
        game["worldGridHeight"] = 45.into();
    });
    let content = json!({"terrains": {"rock": "rock"}, "parts": {"door": "Door"}});
    let preset = json!({"format": "warren-generator", "version": 4, "generator": "keys", "algorithm": 1, "content": content});
    folder.write("mine.json", preset.to_string());
    let run = folder.run("generate --preset mine.json --into game.ldtk");
    assert!(run.errors.contains(r#"kind "Door" does not define the field "lock""#), "{}", run.errors);
    let game = folder.json("game.ldtk");
    let added = list(&game["levels"]).last().unwrap();
    let remainders = [("worldX", 70), ("pxWid", 70), ("worldY", 45), ("pxHei", 45)]
        .map(|(key, step)| int(&added[key]) % step);
    assert_eq!(remainders, [0; 4]);
}

#[test]
fn a_side_view_that_is_fitted_to_the_grid_of_its_world_keeps_its_pits_open() {
    let folder = folder_with_game();
    folder.edit_json("game.ldtk", |game| {
        game["worldLayout"] = "GridVania".into();
        game["worldGridWidth"] = 70.into();
        game["worldGridHeight"] = 450.into();
    });
    let run = folder.run("generate --preset platforms --set keys=0 --set difficulty=100 --into game.ldtk");
    assert_eq!(run.status, 0, "{}", run.errors);
    let game = folder.json("game.ldtk");
    let added = list(&game["levels"]).last().unwrap();
    assert_eq!(int(&added["pxHei"]), 450);
    let level = added["identifier"].as_str().unwrap();
    folder.run(&format!("convert game.ldtk --level {level} -o added.txt"));
    assert!(folder.text("added.txt").lines().last().unwrap().contains("#."));
}

#[test]
fn a_side_view_has_its_own_look_and_does_without_the_terrains_that_another_lacks() {
    let folder = Folder::new();
    folder.ok("generate --preset platforms --set width=60 -o a.warren");
    let project = folder.json("a.warren");
    assert_eq!(project["rules"]["name"], "cliffs");
    assert_eq!(project["levels"][0]["side_view"], true);
    folder.ok("check a.warren");

    let run = folder.run("generate --preset platforms --set width=60 --rules keep -o b.warren");
    assert_eq!(run.status, 0);
    assert!(run.errors.contains("does without these surfaces"), "{}", run.errors);
    folder
        .refused("generate --preset platforms --set width=30 --grid isometric -o c.warren", &["orthogonal"]);

    let preset = Preset::load("platforms").unwrap().with("width", 60).unwrap();
    preset.generate(1).unwrap().tile(&Rules::load("cliffs").unwrap()).unwrap();
}

#[test]
fn a_level_is_added_to_a_tiled_project_from_its_wang_set() {
    let folder = folder_with_meadow();
    folder.write("game.tiled-project", r#"{"folders": ["."]}"#);
    folder.ok("generate --preset caves --into game.tiled-project");
    assert_eq!(folder.text("meadow.tmx"), MEADOW);
    let added = folder
        .entries(".")
        .into_iter()
        .find(|file| file.extension().is_some_and(|end| end == "tmx") && !file.ends_with("meadow.tmx"));
    let map = Map::open(added.unwrap()).unwrap();
    let tiles: HashSet<_> = tile_rows(&map, "land (auto)").concat().into_iter().flatten().collect();
    assert_eq!(tiles, [0, 3].into());
    assert_eq!(map.terrain(0, 0), Some("cliff"));
    assert_eq!(map.entities(), []);
}

#[test]
fn a_level_that_tiled_will_not_see_or_that_lacks_a_start_is_warned_of() {
    let run = folder_with_meadow().run("generate --preset keys --into meadow.tmx");
    assert!(run.errors.contains("which Tiled does not read"), "{}", run.errors);
    assert!(run.errors.contains("has no start, no exit, no key, no door"), "{}", run.errors);
}

#[test]
fn the_library_adds_a_level_and_saves_it_in_place() {
    let folder = folder_with_game();
    let mut map = Map::open(folder.path("game.ldtk")).unwrap();
    let count = map.level_count();
    map.add_level(&Preset::load("bsp").unwrap(), 3).unwrap();
    assert_eq!(map.terrain(0, 0), Some("rock"));
    assert_eq!(map.entities().iter().map(|entity| entity.kind.as_str()).collect::<Vec<_>>(), ["Hero"]);
    map.save(folder.path("game.ldtk")).unwrap();
    assert_eq!(list(&folder.json("game.ldtk")["levels"]).len(), count + 1);
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn ldtks_own_samples_are_examples_to_make_more_of() {
    let folder = Folder::new();
    for name in ["AutoLayers_1_basic", "AutoLayers_2_stamps", "Typical_TopDown_example"] {
        let file = corpus(&format!("ldtk/samples/{name}.ldtk")).display().to_string().replace(' ', "~");
        folder.ok(&format!("generate --example {file} -o unturned.warren"));
        folder.ok(&format!("generate --example {file} --set symmetry=true -o {name}.ldtk"));
        let map = Map::open(folder.path(&format!("{name}.ldtk"))).unwrap();
        assert_eq!((map.width(), map.height(), map.level_count()), (64, 48, 1));
        assert_eq!(map.solid_cells().into_iter().collect::<HashSet<_>>().len(), 2, "{name}");
    }
}
