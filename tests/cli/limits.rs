//! Small files that ask for a great deal are refused by a limit, before they take much memory.

use std::io::Write;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use crate::Folder;

/// Converting `file` must exit with 1 and name all of `words`, with only 2 GiB to allocate from.
#[track_caller]
fn assert_refused(folder: &Folder, file: &str, words: &[&str]) {
    let mut command = Command::new("sh");
    command.args(["-c", "ulimit -d 2097152; exec \"$@\"", "sh"]);
    command.args([env!("CARGO_BIN_EXE_warren"), "convert", file, "-o", "out.png"]);
    let output = command.env("RAYON_NUM_THREADS", "2").current_dir(folder.path("")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{file}: {errors}");
    assert!(words.iter().all(|word| errors.contains(word)), "{file}: {errors}");
}

fn tmx(side: u32, body: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{side}" height="{side}" tilewidth="8" tileheight="8">{body}</map>"#
    )
}

/// A layer of any stated size, whose data unpacks to 2048×2048 empty cells.
fn packed_layer(side: u32) -> String {
    let mut zeros = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![0; 1 << 24]).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.encode(zeros.finish().unwrap());
    let data = format!(r#"<data encoding="base64" compression="zlib">{packed}</data>"#);
    format!(r#"<layer name="l" width="{side}" height="{side}">{data}</layer>"#)
}

fn nested_groups(depth: usize) -> String {
    format!("{}{}", "<group>".repeat(depth), "</group>".repeat(depth))
}

#[test]
fn a_map_past_a_limit_is_refused_by_that_limit() {
    let folder = Folder::new();
    for (text, word) in [
        (tmx(9000, ""), "8191"),
        (tmx(2048, &packed_layer(2048).repeat(40)), "134217728"),
        (tmx(2, &packed_layer(2)), "does not fill"),
        (tmx(2, &"<group/>".repeat(2000)), "1024"),
        (tmx(2, &nested_groups(40)), "32"),
        (tmx(2, &nested_groups(200_000)), "limit"),
        (tmx(2, r#"<tileset firstgid="1" source="/dev/zero"/>"#), "limit of 64 MiB"),
    ] {
        folder.write("a.tmx", text);
        assert_refused(&folder, "a.tmx", &["a.tmx", word]);
    }
}

#[test]
fn a_file_that_is_too_deep_too_long_or_too_wide_is_refused_by_that_limit() {
    let folder = Folder::new();
    let nested = format!("{}1{}", r#"{"a":"#.repeat(100_000), "}".repeat(100_000));
    for name in ["deep.tmj", "deep.ldtk", "deep.warren"] {
        folder.write(name, format!(r#"{{"format": "warren-project", "ldtk": {nested}}}"#));
        assert_refused(&folder, name, &[name, "limit"]);
    }
    std::fs::File::create(folder.path("long.txt")).unwrap().set_len(3 << 30).unwrap();
    assert_refused(&folder, "long.txt", &["long.txt", "1024 MiB"]);
    image::GrayImage::new(8193, 1).save(folder.path("wide.png")).unwrap();
    folder.refused(
        "rules from-sheet wide.png --layout edge-4x4 --tile-size 8 -o r.json",
        &["wide.png", "8192"],
    );
}

/// One list of rules that each place a tile on every cell.
fn rules_that_always_fire(count: usize) -> Value {
    let place = json!([{"layer": "floor", "slot": "floor"}]);
    let rule = json!({"name": "r", "mask": 0, "match": 0, "stop": false, "place": place});
    json!([{"name": "l", "rules": vec![rule; count]}])
}

#[test]
fn rules_that_ask_for_too_much_are_refused_by_that_limit() {
    let folder = Folder::new();
    folder.write("a.txt", ".");
    folder.ok("convert a.txt --rules classic -o a.warren");
    folder.edit_json("a.warren", |project| project["rules"]["lists"] = rules_that_always_fire(20_001));
    assert_refused(&folder, "a.warren", &["a.warren", "20000"]);

    folder.edit_json("a.warren", |project| {
        let level = &mut project["levels"][0];
        level["size"] = json!([8191, 8191]);
        level["terrains"] = json!([]);
        level["layers"][1]["settings"]["stack"] = json!(true);
        project["rules"]["lists"] = rules_that_always_fire(5000);
    });
    assert_refused(&folder, "a.warren", &["80 MiB"]);
    folder.edit_json("a.warren", |project| project["rules"]["lists"] = rules_that_always_fire(16));
    assert_refused(&folder, "a.warren", &["limit of 8 GiB"]);
}

/// The last cell has a tile that does not exist, so the warning shows that the whole map was read.
#[test]
fn a_large_map_in_json_is_read() {
    let folder = Folder::new();
    let cells = "0,".repeat(4096 * 4096 - 1);
    let size = r#""width": 4096, "height": 4096"#;
    let layer = format!(r#"{{"type": "tilelayer", "name": "l", {size}, "data": [{cells}9]}}"#);
    let head = r#""orientation": "orthogonal", "tilewidth": 8, "tileheight": 8"#;
    folder.write("a.tmj", format!(r#"{{{head}, {size}, "layers": [{layer}]}}"#));
    // It is the picture that is refused.
    assert_refused(&folder, "a.tmj", &["tile 9", "16384×16384"]);
}

/// Nine layers have more cells than compressed ones may. The warning shows that the last of them was read.
#[test]
fn the_limit_on_compressed_cells_spares_a_map_that_spells_its_cells_out() {
    let folder = Folder::new();
    let cells = "0,".repeat(4096 * 4096 - 1);
    let layer = |last| {
        format!(r#"<layer width="4096" height="4096"><data encoding="csv">{cells}{last}</data></layer>"#)
    };
    folder.write("a.tmx", tmx(4096, &[layer(0).repeat(8), layer(9)].concat()));
    assert_refused(&folder, "a.tmx", &["tile 9", "16384×16384"]);
}
