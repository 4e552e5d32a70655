//! A script sees a Tiled map as Tiled shows it, and changes only the lines that it is about.

use super::{OBJECTS, PLAIN, tiled_folder};
use crate::Folder;

const DOOR: &str = include_str!("../../fixtures/cases/classes/door.tmx");
const CLASSES: &str = include_str!("../../fixtures/cases/classes/game.tiled-project");
const GROUND: &str = r#" <layer id="1" name="ground" width="4" height="3">"#;

fn infinite_map() -> String {
    let (head, _) = PLAIN.split_once(GROUND).unwrap();
    let rows = format!("5{}", ",0".repeat(255));
    let data = format!(
        r#"<data encoding="csv"><chunk x="-16" y="-32" width="16" height="16">{rows}</chunk></data>"#
    );
    let objects = r#"<objectgroup id="2" name="things"><object id="1" x="-250" y="-500.5"/></objectgroup>
        <imagelayer id="3" name="sky" offsetx="3" offsety="4"><image source="sheet.png"/></imagelayer>"#;
    format!("{}{GROUND}{data}</layer>\n{objects}</map>", head.replace(r#"infinite="0""#, r#"infinite="1""#))
}

fn folder_with_classes() -> Folder {
    let folder = tiled_folder();
    folder.write("classes/door.tmx", DOOR);
    folder.write("classes/game.tiled-project", CLASSES);
    folder
}

#[test]
fn one_tile_is_one_line_of_one_map() {
    let folder = tiled_folder();
    folder.script(
        "game.world",
        "let ground = project.levels[0].layer(\"ground\"); ground.set_tile(1, 1, ground.tile(0, 0));",
    );
    assert_eq!(folder.text("plain.tmx"), PLAIN.replace("4,5,6,7,", "4,1,6,7,"));
    assert_eq!(folder.text("objects.tmx"), OBJECTS);
    folder.script("plain.tmx", "level.layers[0].set_tile(1, 1, project.tile(\"sheet\", 4))");
    assert_eq!(folder.text("plain.tmx"), PLAIN);
}

#[test]
fn objects_have_the_files_order_names_and_positions() {
    let folder = tiled_folder();
    let expected = r#"[object "route" at (20, 24), player at (8, 8), chest at (40, 24), object "note" at (0, 0)]|5|sheet.png"#;
    let text = r#"let all = project.levels[-1].entities; print(all); print(all[2]["gold"]); print(all[3]["picture"]);"#;
    assert_eq!(folder.script("objects.tmx", text), expected);
    assert_eq!(folder.script("game.world", text), expected);
}

#[test]
fn changing_an_object_changes_just_that() {
    let folder = tiled_folder();
    let text = r#"
        project.levels[0].entities[0].x += 8;
        level.entities[1].kind = "hero";
        level.entities[2].y = 0.5;
        level.entities[2].width = 32;
        level.entities[2]["gold"] = 5;
        level.entities[3].name = "<a> & b";"#;
    folder.script("objects.tmx", text);
    let expected = OBJECTS
        .replace(r#"x="20" y="24""#, r#"x="28" y="24""#)
        .replace(r#"type="player""#, r#"type="hero""#)
        .replace(r#"x="40" y="24" width="16""#, r#"x="40" y="0.5" width="32""#)
        .replace(r#"name="note""#, r#"name="&lt;a&gt; &amp; b""#);
    assert_eq!(folder.text("objects.tmx"), expected);
}

#[test]
fn a_turned_object_keeps_its_position() {
    let folder = tiled_folder();
    folder.script("objects.tmx", "for entity in level.entities { entity.rotation = 30; }");
    assert_eq!(folder.text("objects.tmx").replace(r#" rotation="30""#, ""), OBJECTS);
    assert_eq!(
        folder.script("objects.tmx", "print(level.entities.map(|entity| [entity.x, entity.y]))"),
        "[[20, 24], [8, 8], [40, 24], [0, 0]]"
    );
}

#[test]
fn an_infinite_map_has_its_own_coordinates_and_grows() {
    let folder = tiled_folder();
    folder.write("map.tmx", infinite_map());
    let look = "let ground = level.layers[0];
        print([level.left, level.top, level.width, ground.tile(-16, -32), ground.tile(-40, 3), level.entities[0]]);";
    assert_eq!(folder.script("map.tmx", look), "[-16, -32, 16, sheet:4, (), object at (-250, -500.5)]");

    let grown = "[-48, -32, 48, sheet:4, sheet:1, object at (-250, -500.5)]";
    let paint = "level.layers[0].set_tile(999, 999, ()); level.layers[0].set_tile(-40, 3, project.tile(\"sheet\", 1));";
    assert_eq!(folder.script("map.tmx", &format!("{paint}{look}")), grown);
    assert_eq!(folder.script("map.tmx", look), grown);
    assert!(folder.text("map.tmx").contains(r#"name="sky" offsetx="3" offsety="4""#));
}

#[test]
fn layers_have_the_files_names_even_where_those_are_alike() {
    let folder = tiled_folder();
    let more = r#"<group id="2" name="ground"><objectgroup id="3" name="ground"/><imagelayer id="4" name=""/></group></map>"#;
    folder.write("map.tmx", PLAIN.replace("</map>", more));
    let text = r#"print(level.layers.map(|layer| layer.name + ":" + layer.kind)); print(level.layer("ground").kind);"#;
    assert_eq!(folder.script("map.tmx", text), r#"["ground:tiles", "ground:entities", ":image"]|tiles"#);
}

#[test]
fn a_class_gives_typed_defaults_that_are_written_only_when_changed() {
    let folder = folder_with_classes();
    let text = r#"let gate = level.entities[0]; print([gate["locked"], gate["strength"]]); gate["locked"] = true; gate["strength"] += 1;"#;
    assert_eq!(folder.script("classes/door.tmx", text), "[true, 30]");
    let saved = folder.text("classes/door.tmx");
    assert!(
        saved.contains(r#"<property name="strength" type="int" value="31"/>"#) && !saved.contains("locked"),
        "{saved}"
    );
}

#[test]
fn a_kind_that_is_made_by_naming_it_is_what_reading_the_map_gives() {
    let folder = tiled_folder();
    folder.script("objects.tmx", r#"level.entities[1].kind = "npc";"#);
    folder.script("objects.tmx", r#"level.entities[1].kind = "player";"#);
    assert_eq!(folder.text("objects.tmx"), OBJECTS);
    assert!(!folder.path("objects.tmx.warren").exists());

    for (name, component) in [("player", "Start"), ("Player", "Start"), ("SPAWN", "Start"), ("npc", "Sprite")]
    {
        folder.write("plain.tmx", PLAIN);
        let add = format!(r#"level.add_entity("{name}", 8, 8);"#);
        let look = format!(r#"print(project.kind("{name}").components);"#);
        let expected = format!(r#"["{component}"]"#);
        assert_eq!(folder.script("plain.tmx", &format!("{add}{look}")), expected);
        assert!(!folder.path("plain.tmx.warren").exists(), "{}", folder.text("plain.tmx.warren"));
        assert_eq!(folder.script("plain.tmx", &look), expected);
    }
}

#[test]
fn a_kind_becomes_a_class_only_with_its_first_field() {
    let folder = folder_with_classes();
    let assert_only_map_is = |expected: &str| {
        assert_eq!(folder.text("classes/door.tmx"), expected);
        assert_eq!(folder.text("classes/game.tiled-project"), CLASSES);
        assert_eq!(folder.entries("classes").len(), 2, "{:?}", folder.entries("classes"));
    };
    let misspell = r#"level.entities[0].kind = "Dor";"#;
    let correct = r#"level.entities[0].kind = "Door";"#;
    for file in ["classes/door.tmx", "classes/game.tiled-project"] {
        folder.script(file, misspell);
        assert_only_map_is(&DOOR.replace("Door", "Dor"));
        folder.script(file, correct);
        assert_only_map_is(DOOR);
        folder.script(file, &format!("{misspell}{correct}"));
        assert_only_map_is(DOOR);
    }

    folder.script("classes/door.tmx", &format!(r#"{misspell} project.kind("Dor").define_field("hp", 3);"#));
    let class = &folder.json("classes/game.tiled-project")["propertyTypes"][1];
    assert_eq!([&class["name"], &class["members"][0]["name"]], ["Dor", "hp"]);
}

#[test]
fn a_property_keeps_its_type() {
    let folder = tiled_folder();
    let map = OBJECTS
        .replace(r#""picture" type="file" value="sheet.png""#, r##""glow" type="color" value="#80ff0000""##);
    folder.write("objects.tmx", &map);
    for (statement, words) in [
        (r#"level.entities[3]["glow"] = "red""#, ["glow", "\"red\" is not #rrggbb"]),
        (r#"level.entities[2]["gold"] = "lots""#, ["gold", "expected a whole number"]),
        (
            r#"let tile = project.tile("sheet", 2); tile["gold"] = "lots""#,
            ["gold", "expected a whole number"],
        ),
    ] {
        folder.script_fails("objects.tmx", statement, &words);
    }
    let text = r##"
        let tile = project.tile("sheet", 2);
        tile["gold"] = 6.0;
        print(level.entities[3]["glow"]);
        level.entities[3]["glow"] = "#00ff0040";"##;
    assert_eq!(folder.script("objects.tmx", text), "#ff000080");
    let expected = map.replace(r#"value="5""#, r#"value="6""#).replace("#80ff0000", "#4000ff00");
    assert_eq!(folder.text("objects.tmx"), expected);
}

#[test]
fn terrain_on_a_wang_layer_is_read_from_the_tiles_and_painted_on_corners() {
    let folder = tiled_folder();
    // Tile n has water at the corners whose bits are set: north-east 1, south-east 2, south-west 4, north-west 8.
    let colour = |tile: u32, bit: u32| 1 + (tile >> bit & 1);
    let tiles: Vec<_> = (0..16)
        .map(|tile| {
            let corners = [0, 1, 2, 3].map(|bit| format!("0,{}", colour(tile, bit))).join(",");
            format!(r#"<wangtile tileid="{tile}" wangid="{corners}"/>"#)
        })
        .collect();
    let colours = r##"<wangcolor name="sand" color="#ff0000" tile="-1"/><wangcolor name="water" color="#0000ff" tile="-1"/>"##;
    let set = format!(
        r#"<wangsets><wangset name="shore" type="corner" tile="-1">{colours}{}</wangset></wangsets>"#,
        tiles.concat()
    );
    let map = PLAIN
        .replace(
            r#"tilewidth="16" tileheight="16" tilecount="8" columns="4""#,
            r#"tilewidth="8" tileheight="16" tilecount="16" columns="8""#,
        )
        .replace(" </tileset>", &format!("{set}</tileset>"))
        .replace("1,2,3,4,\n4,5,6,7,\n7,8,1,2", "1,1,1,1,\n1,1,1,1,\n1,1,1,1");
    folder.write("map.tmx", &map);
    let text = r#"let ground = level.layers[0];
        ground.set_terrain(1, 1, "water");
        ground.set_terrain(4, 3, "water");
        print([ground.terrain(1, 1), ground.terrain(2, 1), ground.terrain(4, 3), ground.terrain(9, 9)]);"#;
    assert_eq!(folder.script("map.tmx", text), r#"["water", "sand", "water", ()]"#);
    assert_eq!(
        folder.text("map.tmx"),
        map.replace("1,1,1,1,\n1,1,1,1,\n1,1,1,1", "3,5,1,1,\n2,9,1,1,\n1,1,1,3")
    );
    folder.script_fails("map.tmx", r#"level.layers[0].set_terrain(0, 0, "lava")"#, &["lava", "sand, water"]);
}

#[test]
fn a_tile_of_a_missing_tileset_or_image_has_its_id_and_can_be_copied() {
    let folder = tiled_folder();
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    folder.write("missing.tmx", include_str!("../../fixtures/cases/missing-tileset.tmx"));
    for map in ["plain.tmx", "missing.tmx"] {
        let before = folder.text(map);
        let text = "let ground = level.layers[0]; print(ground.tile(1, 1).id); ground.set_tile(0, 0, ground.tile(1, 1));";
        assert_eq!(folder.script(map, text), "4");
        assert_eq!(folder.text(map), before.replace("1,2,3,4,", "5,2,3,4,"));
    }
}
