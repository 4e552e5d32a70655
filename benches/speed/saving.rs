//! The time to save one edit in place, against the time to open the same files.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::json;

use crate::converting::{SIDE, gid_at, write_large_map};
use crate::growth::write_levels;
use crate::measure::{Target, medians, report};
use crate::support::{WARREN, number_after};

const LEVEL_COUNT: usize = 600;
const SMALL_SIDE: usize = 64;

/// Each run takes the edit of the run before it back, so every run has something to save.
const TILE_EDIT: &str = "
    let layer = project.levels[project.levels.len() / 2].layers[0];
    layer.set_tile(5, 5, if layer.tile(5, 5) == () { layer.tile(6, 5) } else { () });
";
const TERRAIN_EDIT: &str = r#"
    let layer = project.levels[project.levels.len() / 2].layers.filter(|layer| layer.kind == "terrain")[0];
    layer.set_terrain(5, 5, if layer.terrain(5, 5) == () { "room" } else { () });
"#;

pub fn run() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_large_map(folder);
    compare("A 1024×1024 .tmx", &folder.join("a.tmx"), TILE_EDIT);

    let mut convert = Command::new(WARREN);
    assert!(
        convert.args(["convert", "a.tmx", "-o", "a.tmj"]).current_dir(folder).status().unwrap().success()
    );
    compare("A 1024×1024 .tmj", &folder.join("a.tmj"), TILE_EDIT);

    write_compressed_map(&folder.join("zlib.tmx"));
    compare("A 1024×1024 .tmx of one zlib layer", &folder.join("zlib.tmx"), TILE_EDIT);

    write_world(folder);
    compare("A .world of 600 maps", &folder.join("all.world"), TILE_EDIT);

    write_levels(LEVEL_COUNT, &folder.join("all.ldtk"));
    compare("An .ldtk of 600 levels", &folder.join("all.ldtk"), TERRAIN_EDIT);
}

fn compare(what: &str, file: &Path, edit: &str) {
    let script = file.with_extension("rhai");
    std::fs::write(&script, edit).unwrap();
    let time_of = |stage: &str| {
        let output =
            Command::new(WARREN).args(["script", "--timings"]).arg(file).arg(&script).output().unwrap();
        number_after(stage, &output.stderr)
    };
    let [opening, saving] = medians(3, [&mut || time_of("read "), &mut || time_of("save ")]);
    println!("{what}: opening {opening:.0} ms, saving one edit {saving:.0} ms");
    report("  saving against opening", saving / opening, Target::AtMost(1.0));
}

fn write_compressed_map(path: &Path) {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    let gids: Vec<_> = (0..SIDE * SIDE).flat_map(|index| (gid_at(index, 1) as u32).to_le_bytes()).collect();
    encoder.write_all(&gids).unwrap();
    let data = BASE64_STANDARD.encode(encoder.finish().unwrap());
    let size = format!(r#"width="{SIDE}" height="{SIDE}""#);
    let map = format!(
        r#"<map version="1.8" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="s" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>
        <layer name="ground" {size}><data encoding="base64" compression="zlib">{data}</data></layer></map>"#
    );
    std::fs::write(path, map).unwrap();
}

/// The maps share one tileset file, of the image that [`write_large_map`] wrote.
fn write_world(folder: &Path) {
    let tileset = r#"<tileset name="s" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>"#;
    std::fs::write(folder.join("s.tsx"), tileset).unwrap();
    let csv = vec![vec!["7"; SMALL_SIDE].join(","); SMALL_SIDE].join(",\n");
    let size = format!(r#"width="{SMALL_SIDE}" height="{SMALL_SIDE}""#);
    let map = format!(
        r#"<map version="1.8" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
        <tileset firstgid="1" source="s.tsx"/>
        <layer id="1" name="ground" {size}><data encoding="csv">{csv}</data></layer></map>"#
    );
    let mut entries = Vec::new();
    for index in 0..LEVEL_COUNT {
        let name = format!("map-{index}.tmx");
        std::fs::write(folder.join(&name), &map).unwrap();
        entries.push(json!({"fileName": name, "x": index * SMALL_SIDE * 16, "y": 0}));
    }
    std::fs::write(folder.join("all.world"), json!({"type": "world", "maps": entries}).to_string()).unwrap();
}
