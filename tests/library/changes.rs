//! A game that follows the changes of terrain has the tiles that it would get by asking for all of them again.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};
use warren::{Changes, DrawOrder, Files, Layout, Map, Object, PlacedTile, Preset, Rules};

use crate::{contents_of, corpus_folders, fixture, levels_of, projects_in};

/// What a game keeps of a level.
#[derive(Debug, PartialEq)]
struct Scene {
    tiles: BTreeMap<(String, DrawOrder), PlacedTile>,
    objects: BTreeMap<u32, Vec<Object>>,
}

impl Scene {
    fn of(map: &Map) -> Self {
        let mut scene = Self { tiles: BTreeMap::new(), objects: BTreeMap::new() };
        for layer in map.layers() {
            for tile in map.tiles(layer).unwrap() {
                assert_eq!(
                    scene.tiles.insert((layer.into(), tile.order), tile),
                    None,
                    "two tiles have one order"
                );
            }
        }
        for object in map.objects() {
            scene.objects.entry(object.id).or_default().push(object);
        }
        scene
    }

    fn follow(&mut self, changes: Changes) {
        for change in changes.tiles {
            assert_ne!(change.old, change.new);
            for tile in change.old {
                assert_eq!(self.tiles.remove(&(change.layer.clone(), tile.order)), Some(tile));
            }
            for tile in change.new {
                assert_eq!((tile.x, tile.y), (change.x, change.y));
                self.tiles.insert((change.layer.clone(), tile.order), tile);
            }
        }
        for object in changes.removed {
            self.objects.get_mut(&object.id).unwrap().retain(|own| *own != object);
        }
        for object in changes.added {
            self.objects.entry(object.id).or_default().push(object);
        }
        self.objects.retain(|_, objects| !objects.is_empty());
    }
}

/// Paints a few cells at a time, and returns how many cells and entities changed in all.
fn assert_follows_strokes(map: &mut Map, stroke_count: usize, what: &str) -> [usize; 2] {
    let mut dice = Pcg64::seed_from_u64(1);
    let mut scene = Scene::of(map);
    let terrains = map.terrains();
    let mut counts = [0; 2];
    for _ in 0..stroke_count {
        let terrain =
            terrains.get(dice.random_range(0..=terrains.len())).map(|terrain| terrain.name.as_str());
        let x = dice.random_range(-1..map.width());
        let y = dice.random_range(0..map.height());
        let changes = map.change_terrain([(x, y), (x + 1, y), (y, x)], terrain).unwrap();
        counts[0] += changes.tiles.len();
        counts[1] += changes.added.len() + changes.removed.len();
        scene.follow(changes);
    }
    assert!(scene == Scene::of(map), "{what}");
    counts
}

#[test]
fn changes_keep_a_game_in_step_under_every_built_in_look() {
    // It is wider than a chunk.
    let layout = Preset::load("caves")
        .unwrap()
        .with("width", 70)
        .unwrap()
        .with("height", 30)
        .unwrap()
        .generate(4)
        .unwrap();
    for name in ["keep", "classic", "cave", "crypt", "isles"] {
        let [cells, _] =
            assert_follows_strokes(&mut layout.tile(&Rules::load(name).unwrap()).unwrap(), 80, name);
        assert!(cells > 80, "{name}");
    }
}

#[test]
fn entities_that_rules_place_come_and_go_with_the_terrain() {
    let mut rules: Value = serde_json::from_str(include_str!("../../presets/rules/classic.json")).unwrap();
    let rule = json!({"name": "ball", "when": [{"at": [0, 0], "is": ["hallway"]}], "place": [{"layer": "object", "slot": "ball"}]});
    rules["lists"].as_array_mut().unwrap().push(json!({"name": "toys", "rules": [rule]}));
    let rules = Rules::load_in(&Files::from_bytes([("toys.json", rules.to_string())]), "toys.json").unwrap();
    let mut map = Layout::from_text("@.,.\n....").unwrap().tile(&rules).unwrap();
    let places = |objects: &[Object]| objects.iter().map(|object| (object.x, object.y)).collect::<Vec<_>>();

    let changes = map.change_terrain([(2, 0), (3, 1)], Some("hallway")).unwrap();
    assert_eq!((places(&changes.added), places(&changes.removed)), (vec![(3, 1)], vec![]));
    assert!(changes.added[0].kind == "ball" && changes.added[0].sprite.is_some());
    let changes = map.change_terrain([(2, 0)], None).unwrap();
    assert_eq!((places(&changes.added), places(&changes.removed)), (vec![], vec![(2, 0)]));
    assert!(assert_follows_strokes(&mut map, 30, "toys")[1] > 0);
}

#[test]
fn changes_keep_a_game_in_step_in_stored_projects() {
    for path in [
        "v3/everything.warren",
        "v3/grids.warren",
        "v2/from-ldtk.warren",
        "foreign/game.ldtk",
        "companion/map.tmx",
    ] {
        let project = fixture(path);
        let counts = levels_of(&project).map(|mut map| assert_follows_strokes(&mut map, 30, path)[0]);
        assert!(counts.sum::<usize>() > 0, "{path}");
    }
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn changes_keep_a_game_in_step_in_ldtks_samples() {
    let [ldtk, _] = corpus_folders();
    let contents = contents_of(ldtk);
    let files = Files::from_bytes(contents.clone());
    let mut cell_count = 0;
    for path in projects_in(&contents).filter(|path| path.contains(".ldtk")) {
        cell_count += assert_follows_strokes(&mut Map::open_in(&files, path).unwrap(), 30, path)[0];
    }
    assert!(cell_count > 500, "{cell_count}");
}

#[test]
fn the_first_colour_of_a_wang_set_brings_a_layer() {
    let mut map = fixture("cases/old-wang.tmx");
    let mut scene = Scene::of(&map);
    let cells = [(0, 0), (1, 0), (0, 1), (1, 1)];
    let changes = map.change_terrain(cells, Some("water")).unwrap();
    assert!(changes.has_new_layers && !changes.tiles.is_empty());
    scene.follow(changes);
    assert_eq!(scene, Scene::of(&map));
    assert!(!map.change_terrain(cells, Some("sand")).unwrap().has_new_layers);
}

#[test]
fn one_cell_changes_only_the_tiles_near_it() {
    let rock = vec!["#".repeat(130); 130].join("\n");
    let mut map = Layout::from_text(&rock).unwrap().tile(&Rules::load("keep").unwrap()).unwrap();
    assert!(map.collision().is_wall(64, 64));
    let changes = map.change_terrain([(64, 64)], Some("hallway")).unwrap();
    assert!(changes.tiles.iter().any(|change| change.layer == "floor" && change.old.is_empty()));
    assert!(changes.tiles.iter().all(|change| (change.x - 64).abs() <= 3 && (change.y - 64).abs() <= 3));
    assert!(!map.collision().is_wall(64, 64));
    assert_eq!(map.terrain_on("terrain", 64, 64), Some("hallway"));
}

#[test]
fn an_unknown_terrain_and_cells_outside_change_nothing() {
    let mut map = fixture("classic/terrain.txt");
    let scene = Scene::of(&map);
    let problem = map.change_terrain([(1, 1)], Some("lava")).unwrap_err();
    assert_eq!(problem.to_string(), "there is no terrain \"lava\"");
    let outside = [(-1, 0), (map.width(), 0), (i32::MIN, i32::MAX), (i32::MAX, i32::MIN)];
    assert_eq!(map.change_terrain(outside, Some("room")), Ok(Changes::default()));
    assert_eq!(map.change_terrain([], None), Ok(Changes::default()));
    assert_eq!(Scene::of(&map), scene);
}
