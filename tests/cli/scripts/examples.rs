//! The example scripts, as they are shipped.

use super::{OBJECTS, PLAIN, tiled_folder, warren_folder};

const REPLACE_TILE: &str = include_str!("../../../presets/scripts/replace-tile.rhai");
const CHECK_FIELDS: &str = include_str!("../../../presets/scripts/check-fields.rhai");
const GENERATE_LEVELS: &str = include_str!("../../../presets/scripts/generate-levels.rhai");

#[test]
fn replacing_a_tile_reaches_every_map_and_keeps_flips() {
    let folder = tiled_folder();
    folder.write("plain.tmx", PLAIN.replace("7,8,1,2", "7,8,2147483649,2"));
    let printed = folder.script("game.world", REPLACE_TILE);
    assert_eq!(printed, "plain: 2|objects: 2|Replaced tile 0 of sheet with 1 on 4 cell(s).");
    assert_eq!(
        folder.text("plain.tmx"),
        PLAIN.replace("1,2,3,4,", "2,2,3,4,").replace("7,8,1,2", "7,8,2147483650,2")
    );
    assert_eq!(
        folder.text("objects.tmx"),
        OBJECTS.replace("1,2,3,4,", "2,2,3,4,").replace("7,8,1,2", "7,8,2,2")
    );
}

#[test]
fn checking_fields_names_each_fault_and_fails() {
    let folder = tiled_folder();
    assert_eq!(folder.script("game.world", CHECK_FIELDS), "All fields are right.");
    folder.write("objects.tmx", OBJECTS.replace(r#"value="5""#, r#"value="0""#).replace("player", "door"));
    let run = folder.run("script game.world s.rhai");
    assert_eq!(
        run.out,
        "objects: door at (8, 8): \"lock\" is missing\nobjects: chest at (40, 24): \"gold\" is 0, below 1\n"
    );
    assert!(run.status == 1 && run.errors.contains("2 field(s)"), "{}", run.errors);
}

#[test]
fn generating_levels_gives_the_same_exports_each_time() {
    let folder = warren_folder();
    folder.script("game.warren", GENERATE_LEVELS);
    let first = folder.text("generated/Floor_2.tmx");
    folder.script("game.warren", GENERATE_LEVELS);
    assert_eq!(folder.text("generated/Floor_2.tmx"), first);
    assert_eq!(folder.script("game.warren", "print(project.levels)"), "[Level 1, Floor 1, Floor 2, Floor 3]");
    folder.ok("check game.warren");
    folder.assert_tiled_draws("generated/Floor_1.tmx", "generated/Floor_1.png", 1);
}

#[test]
fn generating_levels_in_a_tiled_world_adds_maps_and_changes_none() {
    let folder = tiled_folder();
    folder.script("game.world", GENERATE_LEVELS);
    assert_eq!([folder.text("plain.tmx"), folder.text("objects.tmx")], [PLAIN, OBJECTS]);
    assert_eq!(folder.script("game.world", "print(project.levels.len())"), "5");
    assert!(folder.image("generated/Floor_1.png").pixels().any(|pixel| pixel[3] != 0));
}
