//! Marking a sheet from a script, painting with it, and reading the terrain back.

use super::{PLAIN, tiled_folder};
use crate::Folder;

/// Tile n gets water at the corners whose bits are set, clockwise from the top right.
const MARK_AND_PAINT: &str = r##"
    let sheet = project.tilesets[0];
    let set = sheet.add_wang_set("shore", "corner");
    set.add_terrain("sand");
    set.add_terrain("lava");
    set.add_terrain("sea");
    set.remove_terrain("lava");
    set.change_terrain("sea", #{ name: "water", colour: "#0000ff" });
    for id in 0..16 {
        let marks = [];
        for bit in 0..4 { marks.push(if (id >> bit) % 2 == 1 { "water" } else { "sand" }); }
        set.set_marks(sheet.tile(id), marks);
    }
    set.set_probability(sheet.tile(15), 0.5);
    set.flips = "horizontal";
    set.prefers_unflipped = true;
    level.layers[0].fill_terrain(#{ x: 0, y: 0, width: 4, height: 3 }, "sand");
    level.layers[0].set_terrain(1, 1, "water");"##;

fn marked_folder() -> Folder {
    let folder = tiled_folder();
    let sixteen_tiles = r#"tilewidth="8" tileheight="16" tilecount="16" columns="8""#;
    folder.write(
        "map.tmx",
        PLAIN.replace(r#"tilewidth="16" tileheight="16" tilecount="8" columns="4""#, sixteen_tiles),
    );
    folder.script("map.tmx", MARK_AND_PAINT);
    folder
}

#[test]
fn a_marked_set_is_saved_in_place_and_goes_through_every_file_that_can_hold_it() {
    let folder = marked_folder();
    assert!(folder.text("map.tmx").contains("3,5,1,1,\n2,9,1,1,\n1,1,1,1"));
    folder.ok("convert map.tmx -o own.warren");
    folder.script("own.warren", r#"let set = project.tilesets[0].wang_sets[0]; set.name = "coast""#);
    folder.ok("convert own.warren -o out.tmj");
    let describe = "let sheet = project.tilesets[0]; let set = sheet.wang_sets[0];
        print(`${set.name} ${set.kind} ${set.flips} ${set.terrains[1].colour} ${set.probability(sheet.tile(15))}`);
        print(set.marks(sheet.tile(1).flipped_x()))";
    for (file, name) in [("map.tmx", "shore"), ("own.warren", "coast"), ("out.tmj", "coast")] {
        let expected = format!(r#"{name} corner horizontal #0000ff 0.5|["sand", "sand", "sand", "water"]"#);
        assert_eq!(folder.script(file, describe), expected, "{file}");
    }
    folder.script("own.warren", "project.tilesets[0].wang_sets[0].remove()");
    folder.ok("convert own.warren -o bare.tmx");
    assert!(!folder.text("bare.tmx").contains("<wangset"));
    let wrong_count = "let sheet = project.tilesets[0]; sheet.wang_sets[0].set_marks(sheet.tile(0), [()])";
    folder.script_fails("map.tmx", wrong_count, &["4 marks"]);
}

#[test]
fn reading_terrain_back_changes_no_tile_and_later_terrain_is_tiled_by_rules() {
    let folder = marked_folder();
    let before = folder.text("map.tmx");
    let read = "project.tilesets[0].wang_sets[0].add_rules(level.layers[0]); print(level.read_terrain())";
    assert_eq!(folder.script("map.tmx", read), "12");
    assert_eq!(folder.text("map.tmx"), before);
    folder.script("map.tmx", r#"level.layer("ground").set_terrain(1, 1, "sand")"#);
    assert!(folder.text("map.tmx").contains("1,1,1,1,\n1,1,1,1,\n1,1,1,1"));
}
