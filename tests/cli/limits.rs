//! Small files that ask for a great deal, and ordinary files saved in other ways.

use std::io::Write;
use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use crate::Folder;

/// As `refused`, with 2 GiB to allocate from.
#[track_caller]
fn refused_in_little_memory(folder: &Folder, file: &str, words: &[&str]) {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        "ulimit -d 2097152; exec \"$@\"",
        "sh",
        env!("CARGO_BIN_EXE_warren"),
        "convert",
        file,
        "-o",
        "out.png",
    ]);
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

#[test]
#[cfg(target_os = "linux")]
fn what_is_past_a_limit_is_refused_by_that_limit_in_little_memory() {
    let folder = Folder::new();
    let mut zeros = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&vec![0; 1 << 24]).unwrap();
    let packed = base64::engine::general_purpose::STANDARD.encode(zeros.finish().unwrap());
    let layer = |side: u32| {
        format!(
            r#"<layer name="l" width="{side}" height="{side}"><data encoding="base64" compression="zlib">{packed}</data></layer>"#
        )
    };
    for (text, word) in [
        (tmx(9000, ""), "8191"),
        (tmx(2048, &layer(2048).repeat(40)), "134217728"),
        (tmx(2, &layer(2)), "does not fill"),
        (tmx(2, &"<group/>".repeat(2000)), "1024"),
        (tmx(2, &("<group>".repeat(40) + &"</group>".repeat(40))), "32"),
        (tmx(2, &("<group>".repeat(200_000) + &"</group>".repeat(200_000))), "limit"),
        (tmx(2, r#"<tileset firstgid="1" source="/dev/zero"/>"#), "limit of 64 MiB"),
    ] {
        folder.write("a.tmx", text);
        refused_in_little_memory(&folder, "a.tmx", &["a.tmx", word]);
    }
    for name in ["deep.tmj", "deep.ldtk", "deep.warren"] {
        folder.write(
            name,
            format!(
                r#"{{"format": "warren-project", "ldtk": {}1{}}}"#,
                r#"{"a":"#.repeat(100_000),
                "}".repeat(100_000)
            ),
        );
        refused_in_little_memory(&folder, name, &[name, "limit"]);
    }
    std::fs::File::create(folder.path("long.txt")).unwrap().set_len(3 << 30).unwrap();
    refused_in_little_memory(&folder, "long.txt", &["long.txt", "1024 MiB"]);
    image::GrayImage::new(8193, 1).save(folder.path("wide.png")).unwrap();
    folder.refused(
        "rules from-sheet wide.png --layout edge-4x4 --tile-size 8 -o r.json",
        &["wide.png", "8192"],
    );

    folder.write("a.txt", ".");
    folder.ok("convert a.txt --rules classic -o a.warren");
    let everywhere = |count: usize| json!([{"name": "l", "rules": vec![json!({"name": "r", "mask": 0, "match": 0, "stop": false, "place": [{"layer": "floor", "slot": "floor"}]}); count]}]);
    folder.edit_json("a.warren", |project| project["rules"]["lists"] = everywhere(20_001));
    refused_in_little_memory(&folder, "a.warren", &["a.warren", "20000"]);
    folder.edit_json("a.warren", |project| {
        let level = &mut project["levels"][0];
        (level["size"], level["terrains"], level["layers"][1]["settings"]["stack"]) =
            (json!([8191, 8191]), json!([]), json!(true));
        project["rules"]["lists"] = everywhere(5000);
    });
    refused_in_little_memory(&folder, "a.warren", &["80 MiB"]);
    folder.edit_json("a.warren", |project| project["rules"]["lists"] = everywhere(16));
    refused_in_little_memory(&folder, "a.warren", &["limit of 8 GiB"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_large_map_in_json_is_read_in_little_memory() {
    let folder = Folder::new();
    let cells = "0,".repeat(4096 * 4096 - 1);
    let size = r#""width": 4096, "height": 4096"#;
    let layer = format!(r#"{{"type": "tilelayer", "name": "l", {size}, "data": [{cells}9]}}"#);
    let head = r#""orientation": "orthogonal", "tilewidth": 8, "tileheight": 8"#;
    folder.write("a.tmj", format!(r#"{{{head}, {size}, "layers": [{layer}]}}"#));
    refused_in_little_memory(&folder, "a.tmj", &["(4095, 4095)", "tile 9"]);
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            Value::Object(members.iter().rev().map(|(key, it)| (key.clone(), reversed(it))).collect())
        }
        Value::Array(items) => items.iter().map(reversed).collect(),
        _ => value.clone(),
    }
}

#[test]
fn a_file_saved_another_way_gives_the_same_and_one_cut_short_is_refused() {
    let folder = Folder::new();
    folder.write_everything("a.warren");
    for (extension, text) in [
        ("warren", include_str!("../fixtures/v2/from-ldtk.warren")),
        ("ldtk", include_str!("../fixtures/foreign/old.ldtk")),
        ("tmx", include_str!("../fixtures/foreign/everything.tmx")),
        ("tmj", include_str!("../fixtures/foreign/everything.tmj")),
    ] {
        let picture = |extension: &str, text: &str| {
            folder.write(&format!("v2/b.{extension}"), text);
            folder.ok(&format!("convert v2/b.{extension} -o b.png"));
            folder.bytes("b.png")
        };
        let (clean, mut others) =
            (picture(extension, text), vec![format!("\u{feff}{text}"), text.replace('\n', "\r\n")]);
        others.push(
            text.replace("../v1/art/", if extension == "tmx" { r"..\v1\art\" } else { r"..\\v1\\art\\" }),
        );
        others.extend(serde_json::from_str(text).ok().map(|json| reversed(&json).to_string()));
        assert!(others.iter().all(|other| picture(&extension.to_uppercase(), other) == clean), "{extension}");
        for cut in ["", &text[..text.len() / 2], "#.@\n"] {
            folder.write(&format!("cut.{extension}"), cut);
            folder.refused(&format!("convert cut.{extension} -o b.png"), &[&format!("cut.{extension}")]);
        }
    }
}
