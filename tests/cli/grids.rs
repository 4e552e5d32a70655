//! Isometric, staggered and hexagonal levels, from the command line.

use image::RgbaImage;

use crate::Folder;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/cases");

#[test]
fn a_generated_level_is_sound_is_won_and_is_drawn_alike_by_tiled_on_each_grid() {
    let folder = Folder::new();
    for grid in ["isometric", "hexagonal"] {
        let generate = format!("generate --grid {grid} --preset keys --seed 2");
        for output in ["a.warren", "a.tmj", "a.png"] {
            folder.ok(&format!("{generate} -o {grid}-{output}"));
        }
        assert_eq!(folder.json(&format!("{grid}-a.tmj"))["orientation"], grid);
        assert!(folder.ok(&format!("check {grid}-a.warren")).ends_with("no problems\n"));
        assert!(folder.ok(&format!("play {grid}-a.warren --bot")).starts_with("won"));
        folder.assert_tiled_draws(&format!("{grid}-a.tmj"), &format!("{grid}-a.png"), 3);
    }
}

#[test]
fn a_format_with_no_such_grid_says_so() {
    let folder = Folder::new();
    folder.refused("generate --grid hexagonal -o a.ldtk", &["hexagonal"]);
    let run = folder.run("generate --grid isometric -o a.txt");
    assert!(run.status == 0 && run.errors.contains("isometric"), "{}", run.errors);
}

#[test]
fn one_tile_is_one_changed_line_on_each_grid() {
    let folder = Folder::new();
    folder.write("sheet.png", std::fs::read(format!("{CASES}/sheet.png")).unwrap());
    for grid in ["isometric", "staggered", "hexagonal"] {
        let original = std::fs::read_to_string(format!("{CASES}/{grid}.tmx")).unwrap();
        folder.write("a.tmx", &original);
        folder.script("a.tmx", r#"level.layer("ground").set_tile(1, 1, project.tile("sheet", 0));"#);
        assert_eq!(folder.text("a.tmx"), original.replace("4,5,6,7,", "4,1,6,7,"), "{grid}");
    }
}

#[test]
fn rules_from_a_sheet_of_hexagons_cover_every_neighbourhood() {
    let folder = Folder::new();
    folder.write_image("sheet.png", &RgbaImage::from_pixel(128, 128, [0, 99, 0, 255].into()));
    for layout in ["pointy-8x8", "pointy-7x2", "flat-8x8", "flat-7x2"] {
        folder.ok(&format!("rules from-sheet sheet.png --layout {layout} --tile-size 16 -o {layout}.json"));
        let check: serde_json::Value =
            serde_json::from_str(&folder.ok(&format!("rules check {layout}.json --json"))).unwrap();
        assert_eq!(check["layers"][0]["uncovered"], 0, "{layout}");
        assert_eq!(check["layers"][0]["dead_rules"], serde_json::json!([]), "{layout}");
    }
}
