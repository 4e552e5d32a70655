//! Ordinary files that other programs saved in other ways, or that were cut short.

use serde_json::Value;

use crate::Folder;

fn with_keys_reversed(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            members.iter().rev().map(|(key, member)| (key.clone(), with_keys_reversed(member))).collect()
        }
        Value::Array(items) => items.iter().map(with_keys_reversed).collect(),
        _ => value.clone(),
    }
}

/// The same file with a byte-order mark, with Windows line ends, with Windows paths and with its keys reordered.
fn other_spellings(extension: &str, text: &str) -> Vec<String> {
    let windows_folder = if extension == "tmx" { r"..\v1\art\" } else { r"..\\v1\\art\\" };
    let mut spellings = vec![
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace("../v1/art/", windows_folder),
    ];
    if let Ok(json) = serde_json::from_str(text) {
        spellings.push(with_keys_reversed(&json).to_string());
    }
    spellings
}

fn picture_of(folder: &Folder, extension: &str, text: &str) -> Vec<u8> {
    folder.write(&format!("v2/b.{extension}"), text);
    folder.ok(&format!("convert v2/b.{extension} -o b.png"));
    folder.bytes("b.png")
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
        let clean = picture_of(&folder, extension, text);
        for (index, spelling) in other_spellings(extension, text).iter().enumerate() {
            let is_same = picture_of(&folder, &extension.to_uppercase(), spelling) == clean;
            assert!(is_same, "{extension}, spelling {index}");
        }
        let name = format!("cut.{extension}");
        for broken in ["", &text[..text.len() / 2], "#.@\n"] {
            folder.write(&name, broken);
            folder.refused(&format!("convert {name} -o b.png"), &[&name]);
        }
    }
}
