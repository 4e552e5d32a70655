//! `automap`, on small maps and on the cases of Tiled's own tests. `scripts/judges` compares it with Tiled itself.

use std::fmt::Write;

use image::{Rgba, RgbaImage};

use crate::{Folder, corpus};

/// A map whose layers are rows of digits, which are gids. `.` is empty, and `E`, `I`, `N`, `O` and `!` are the special
/// tiles `Empty`, `Ignore`, `NonEmpty`, `Other` and `Negate`.
fn map(extra: &str, layers: &[(&str, &str)]) -> String {
    let rows: Vec<_> = layers[0].1.split(' ').collect();
    let size = format!("width=\"{}\" height=\"{}\"", rows[0].len(), rows.len());
    let mut text = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16" nextlayerid="50" nextobjectid="50">
        <tileset firstgid="1" source="art.tsx"/><tileset firstgid="100" source=":/automap-tiles.tsx"/>"#
    );
    for (id, (name, cells)) in (1..).zip(layers) {
        let gid = |symbol: char| {
            "!INEO".find(symbol).map_or(symbol.to_digit(10).unwrap_or(0), |index| 100 + index as u32)
        };
        let gids: Vec<_> = cells.replace(' ', "").chars().map(|symbol| gid(symbol).to_string()).collect();
        write!(
            text,
            r#"<layer id="{id}" name="{name}" {size}><data encoding="csv">{}</data></layer>"#,
            gids.join(",")
        )
        .unwrap();
    }
    format!("{text}{extra}</map>")
}

fn property(name: &str, value: &str) -> String {
    let sort = if value == "true" { "bool" } else { "float" };
    format!(r#"<properties><property name="{name}" type="{sort}" value="{value}"/></properties>"#)
}

fn game(ground: &str, rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write_image("art.png", &RgbaImage::from_pixel(160, 16, Rgba([9, 9, 9, 255])));
    let tileset = r#"<tileset name="art" tilewidth="16" tileheight="16" tilecount="10" columns="10"><image source="art.png" width="160" height="16"/></tileset>"#;
    folder.write("art.tsx", tileset);
    folder.write("map.tmx", map("", &[("a", ground)]));
    folder.write("rules.tmx", rules);
    folder.write("rules.txt", "rules.tmx\n");
    folder
}

/// A layer of `map.tmx`, written as [`map`] takes it.
fn layer(folder: &Folder, name: &str) -> String {
    let script = format!(
        r#"let layer = level.layer("{name}");
        for y in 0..level.height {{
            let row = "";
            for x in 0..level.width {{ row += if layer == () || layer.tile(x, y) == () {{ "." }} else {{ `${{layer.tile(x, y).id + 1}}` }}; }}
            print(row);
        }}"#
    );
    folder.write("list.rhai", script);
    folder.ok("script map.tmx list.rhai").trim().replace('\n', " ")
}

#[track_caller]
fn assert_gives(ground: &str, extra: &str, rules: &[(&str, &str)], output: &str, expected: &str) {
    let folder = game(ground, &map(extra, rules));
    folder.ok("automap map.tmx");
    assert_eq!(layer(&folder, output), expected, "{extra} {rules:?}");
}

#[test]
fn inputs_allow_and_forbid_tiles() {
    let gives = |rules: &[_], expected| {
        assert_gives("1213.", "", &[rules, &[("output_b", "5.")]].concat(), "b", expected)
    };
    gives(&[("input_a", "12")], "5....");
    gives(&[("input_a", "12"), ("input_a", ".3")], "5.5..");
    gives(&[("input_a", "12"), ("input2_a", "21")], "55...");
    gives(&[("input_a", "1."), ("inputnot_a", ".2")], "..5..");
    gives(&[("input_a", "NE")], "...5.");
    gives(&[("input_a", "1."), ("input_a", "!.")], ".5.55");
    gives(&[("input_a", "2O")], ".5...");
    gives(&[("input_a", "I.")], "55555");
    gives(&[("input_a", "2."), ("input2_a", "..")], ".5...");
}

#[test]
fn a_cell_of_a_region_with_no_tile_asks_for_any_other() {
    assert_gives("11213", "", &[("regions", "11"), ("input_a", "1."), ("output_b", "5.")], "b", ".5.5.");
}

#[test]
fn the_options_of_a_rule_map_decide_where_it_applies() {
    let pair = [("input_a", "11"), ("output_b", "56")];
    assert_gives("1111", "", &pair, "b", "5556");
    assert_gives("1111", &property("NoOverlappingOutput", "true"), &pair, "b", "5656");
    assert_gives("11111", &property("ModX", "3"), &pair, "b", "56.56");
    assert_gives("1221", &property("WrapBorder", "true"), &pair, "b", "6..5");
    assert_gives("1222", &property("OverflowBorder", "true"), &pair, "b", "6...");
    assert_gives("1111", &property("Probability", "0"), &pair, "b", "....");
    let spreading = [("input_a", "21"), ("output_a", ".2")];
    assert_gives("2111", "", &spreading, "a", "2211");
    assert_gives("2111", &property("MatchInOrder", "true"), &spreading, "a", "2222");
}

#[test]
fn an_output_index_is_chosen_by_chance_and_a_seed_repeats_it() {
    let rules = map("", &[("input_a", "1"), ("output1_b", "5"), ("output2_b", "6")]);
    let [first, second] = [(); 2].map(|()| {
        let folder = game(&"1".repeat(40), &rules);
        folder.ok("automap map.tmx --seed 3");
        layer(&folder, "b")
    });
    assert_eq!(first, second);
    assert!(first.contains('5') && first.contains('6') && !first.contains('.'), "{first}");
}

#[test]
fn objects_are_placed_at_each_match() {
    let objects = r#"<objectgroup id="9" name="output_things"><object id="1" name="torch" x="4" y="2" width="8" height="8"/></objectgroup>"#;
    let folder = game("121", &map(objects, &[("input_a", "1")]));
    folder.ok("automap map.tmx");
    folder.write(
        "list.rhai",
        "for entity in level.entities { print(`${entity.name} ${entity.x} ${entity.y}`); }",
    );
    assert_eq!(folder.ok("script map.tmx list.rhai"), "torch 4 2\ntorch 36 2\n");
}

#[test]
fn a_rules_file_may_list_others_and_filter_by_the_maps_name() {
    let folder = game("12", &map("", &[("input_a", "1"), ("output_b", "5")]));
    folder.write("other.tmx", map("", &[("input_a", "2"), ("output_b", "6")]));
    folder.write("more/list.txt", "../rules.tmx");
    folder.write("rules.txt", "# Caves\r\n[cave*]\r\nother.tmx\r\n[ma?.tmx]\r\n// All\r\nmore/list.txt\r\n");
    let before = folder.bytes("map.tmx");
    folder.ok("automap map.tmx -o out.tmx");
    assert_eq!(folder.bytes("map.tmx"), before);
    folder.ok("automap map.tmx");
    assert_eq!(folder.bytes("map.tmx"), folder.bytes("out.tmx"));
    assert_eq!(layer(&folder, "b"), "5.");
}

#[test]
fn bad_rules_are_named_and_change_nothing() {
    let folder = game("12", &map("", &[("input_a", "1")]));
    let before = folder.bytes("map.tmx");
    folder.refused("automap map.tmx", &["rules.tmx", "output"]);
    folder.write("rules.txt", "rules.txt");
    folder.refused("automap map.tmx", &["rules.txt", "lists itself"]);
    std::fs::remove_file(folder.path("rules.txt")).unwrap();
    folder.refused("automap map.tmx", &["map.tmx", "no rules.txt"]);
    assert_eq!(folder.bytes("map.tmx"), before);
}

#[test]
fn a_rule_map_that_makes_no_sense_is_passed_over_with_a_warning() {
    let folder = game("12", &map("", &[("input_a", "1"), ("output_b", "5")]));
    folder.write("broken.tmx", map("", &[("input_a", "2")]));
    folder.write("rules.txt", "broken.tmx\rrules.tmx\r");
    let run = folder.run("automap map.tmx");
    assert!(run.status == 0 && run.errors.contains("broken.tmx"), "{}", run.errors);
    assert_eq!(layer(&folder, "b"), "5.");
}

#[test]
#[ignore = "needs WARREN_CORPUS"]
fn the_cases_of_tileds_own_tests_give_their_results() {
    let folder = Folder::new();
    let mut count = 0;
    for case in std::fs::read_dir(corpus("tiled/automapping/tests/automapping")).unwrap() {
        let case = case.unwrap().path();
        if case.join("map-result.tmx").exists() {
            let case = case.display().to_string().replace(' ', "~");
            folder.ok(&format!("automap {case}/map.tmx -o out.tmx"));
            let changes = folder.run(&format!("diff {case}/map-result.tmx out.tmx"));
            assert_eq!((changes.status, changes.out.as_str()), (0, ""), "{case}");
            count += 1;
        }
    }
    assert!(count >= 8);
}
