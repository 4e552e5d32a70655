use std::path::Path;
use std::process::Command;

use crate::{by_turns, milliseconds, report};

/// Three layers of CSV: full, a third full and sparse.
fn write_map(path: &Path, side: usize) {
    let layer = |every: usize| {
        let gid = |index: usize| {
            if (index * 2_654_435_761) >> 7 & 63 < 64 / every { 1 + ((index * 40_503) >> 5) % 256 } else { 0 }
        };
        let rows: Vec<_> = (0..side)
            .map(|y| (0..side).map(|x| gid(y * side + x).to_string()).collect::<Vec<_>>().join(","))
            .collect();
        format!(
            r#"<layer name="{every}" width="{side}" height="{side}"><data encoding="csv">{}</data></layer>"#,
            rows.join(",\n")
        )
    };
    let text = format!(
        r#"<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="s" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>{}</map>"#,
        [1, 3, 16].map(layer).concat()
    );
    std::fs::write(path, text).unwrap();
}

fn time(program: &str, arguments: &[&str], folder: &Path) -> f64 {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).env("QT_QPA_PLATFORM", "offscreen");
    milliseconds(|| assert!(command.output().unwrap().status.success(), "{program} failed"))
}

pub fn beside_tiled() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, warren) = (folder.path(), env!("CARGO_BIN_EXE_warren"));
    image::RgbaImage::from_pixel(256, 256, image::Rgba([9; 4])).save(folder.join("s.png")).unwrap();
    write_map(&folder.join("a.tmx"), 1024);
    let [tiled, ours] = by_turns(
        7,
        [&mut || time("tiled", &["--export-map", "json", "a.tmx", "theirs.tmj"], folder), &mut || {
            time(warren, &["convert", "a.tmx", "-o", "ours.tmj"], folder)
        }],
    );
    println!("A 1024×1024 .tmx to .tmj: Tiled {tiled:.0} ms, Warren {ours:.0} ms");
    report("times as fast as Tiled", tiled / ours, "3", tiled / ours >= 3.0);
}
