//! The maps of a world or a project are its levels.

use serde_json::json;

use crate::formats::shared::FileRole;
use crate::formats::tiled::notes::map_origin;
use crate::formats::tiled::test_folder::TestFolder;
use crate::grid::Cell;
use crate::project::Project;

fn places(project: &Project) -> Vec<(&str, [i32; 2])> {
    project.levels.iter().map(|level| (level.name.as_str(), level.position.to_array())).collect()
}

#[test]
fn a_world_places_its_listed_maps() {
    let (imported, source) = TestFolder::with_cases().open("two-maps.world");
    assert_eq!(places(&imported.project), [("plain", [0, 0]), ("objects", [64, 0])]);
    assert!(imported.warnings.is_empty());
    assert_eq!(source.files().len(), 3);
}

#[test]
fn a_pattern_places_the_maps_beside_the_world_by_their_names() {
    let folder = TestFolder::with_cases();
    for name in ["m_0_0.tmx", "m_-1_2.tmx", "m_3_1.tmx", "below/m_5_5.tmx"] {
        folder.write_map(name, "", "");
    }
    folder.write("m_0_0.tmx.warren", "{}");
    folder.write("m_0_0.png", [0xff, 0]);
    let pattern =
        json!({"regexp": r"m_(-?\d+)_(-?\d+)", "multiplierX": 64, "multiplierY": -48, "offsetX": 5});
    let listed = json!({"fileName": "m_3_1.tmx", "x": 7, "y": 8});
    folder.write_json("a.world", &json!({"maps": [listed], "patterns": [{"regexp": "(x)"}, pattern]}));
    let (imported, _) = folder.open("a.world");
    assert_eq!(places(&imported.project), [("m_3_1", [7, 8]), ("m_-1_2", [-59, -96]), ("m_0_0", [5, 0])]);
    assert_eq!(imported.warnings, ["the pattern \"(x)\" is passed over: it must capture two numbers"]);
}

#[test]
fn an_infinite_map_has_its_origin_at_its_place_in_the_world() {
    let folder = TestFolder::with_cases();
    let chunk = r#"<chunk x="-16" y="32" width="1" height="1">1</chunk>"#;
    folder.write_map(
        "a.tmx",
        r#"infinite="1""#,
        &format!(r#"<layer><data encoding="csv">{chunk}</data></layer>"#),
    );
    folder.write_json("a.world", &json!({"maps": [{"fileName": "a.tmx", "x": 1000, "y": 3}]}));
    let (imported, _) = folder.open("a.world");
    assert_eq!(places(&imported.project), [("a", [1000 - 256, 3 + 512])]);
    assert_eq!(map_origin(&imported.project.levels[0]), Cell::new(-16, 32));
}

#[test]
fn a_map_that_cannot_be_opened_is_left_out_with_a_warning() {
    let folder = TestFolder::with_cases();
    folder.write("skew.tmx", folder.text("plain.tmx").replace("orthogonal", "oblique"));
    let maps = ["skew.tmx", "gone.tmx", "plain.tmx"].map(|name| json!({"fileName": name}));
    folder.write_json("a.world", &json!({"maps": maps}));
    let (imported, source) = folder.open("a.world");
    assert_eq!(places(&imported.project), [("plain", [0, 0])]);
    assert!(imported.warnings[0].starts_with("skew.tmx: the map is oblique"), "{:?}", imported.warnings);
    assert_eq!(*source.skipped, [folder.path("skew.tmx"), folder.path("gone.tmx")]);
    assert_eq!(source.missing_files().iter().map(|file| file.role).collect::<Vec<_>>(), [FileRole::Map]);

    folder.write_json("a.world", &json!({"maps": maps[..1]}));
    assert!(folder.refusal("a.world").contains("oblique"));
}

#[test]
fn a_file_that_is_no_world_or_project_is_refused_by_name() {
    let folder = TestFolder::with_cases();
    for (name, text, words) in [
        ("a.world", "", "empty"),
        ("a.world", "{}", "no maps"),
        ("a.world", r#"{"maps": 3}"#, "not a Tiled world"),
        ("a.world", r#"{"maps": [{"fileName": "plain.tmx", "x": 1e12}]}"#, "limit"),
        ("a.tiled-project", "[]", "not a Tiled project"),
        ("a.tiled-project", r#"{"folders": []}"#, "no maps"),
    ] {
        folder.write(name, text);
        let refusal = folder.refusal(name);
        assert!(refusal.contains(name) && refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_project_has_each_map_of_its_folders_once_and_passes_over_other_files() {
    let folder = TestFolder::with_cases();
    let json_map = json!({"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": []});
    folder.write_json("game/maps/b.json", &json_map);
    for name in ["game/maps/a.tmx", "game/maps/cave/a.tmx", "game/maps/.old/c.tmx", "game/unlisted.tmx"] {
        folder.write_map(name, "", "");
    }
    folder.write("game/maps/items.json", "[1, 2");
    folder.write_json(
        "game/maps/tileset.json",
        &json!({"tilewidth": 8, "grid": {"orientation": "oblique"}, "name": "layer"}),
    );
    folder.write_json("game/game.tiled-project", &json!({"folders": ["maps", "maps/cave"]}));
    let (imported, _) = folder.open("game/game.tiled-project");
    let levels = &imported.project.levels;
    assert_eq!(levels.iter().map(|level| &level.name).collect::<Vec<_>>(), ["a", "b", "a (cave)"]);
    assert!(imported.warnings.is_empty(), "{:?}", imported.warnings);
    for (index, level) in levels.iter().enumerate() {
        assert!(levels[..index].iter().all(|other| !other.area().intersects(&level.area())));
    }
}

#[test]
fn a_tileset_that_many_maps_use_or_embed_is_listed_once() {
    let folder = TestFolder::with_cases();
    let tileset = r#"tilewidth="16" tileheight="16"><image source="../sheet.png"/></tileset>"#;
    folder.write("many/s.tsx", format!("<tileset {tileset}"));
    for number in 0..40 {
        let entries =
            format!(r#"<tileset firstgid="{}" source="s.tsx"/><tileset firstgid="99" {tileset}"#, number + 1);
        folder.write_map(&format!("many/{number}.tmx"), "", &entries);
    }
    folder.write_json("many/game.tiled-project", &json!({"folders": ["."]}));
    let (imported, source) = folder.open("many/game.tiled-project");
    assert_eq!((imported.project.levels.len(), imported.project.tilesets.len()), (40, 2));
    assert_eq!(source.files().len(), 42);
    assert_eq!(folder.open("many/game.tiled-project").0.project, imported.project);
}
