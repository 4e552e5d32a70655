//! The speed of converting a large `.tmx` map to `.tmj`, beside Tiled's own export.

use std::path::Path;
use std::process::Command;

use image::{Rgba, RgbaImage};

use crate::measure::{Target, medians, milliseconds, report};
use crate::support::WARREN;

pub const SIDE: usize = 1024;

/// The gid on a cell of a layer on which about one cell in `one_in` has a tile. The multipliers only scramble.
pub fn gid_at(index: usize, one_in: usize) -> usize {
    let has_tile = (index * 2_654_435_761) >> 7 & 63 < 64 / one_in;
    if has_tile { 1 + ((index * 40_503) >> 5) % 256 } else { 0 }
}

fn csv_layer(one_in: usize) -> String {
    let mut rows = Vec::new();
    for y in 0..SIDE {
        let gids: Vec<_> = (0..SIDE).map(|x| gid_at(y * SIDE + x, one_in).to_string()).collect();
        rows.push(gids.join(","));
    }
    let csv = rows.join(",\n");
    format!(
        r#"<layer name="{one_in}" width="{SIDE}" height="{SIDE}"><data encoding="csv">{csv}</data></layer>"#
    )
}

/// A map of three layers: one full, one a third full and one sparse.
fn map_text() -> String {
    let layers = [1, 3, 16].map(csv_layer).concat();
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="s" tilewidth="16" tileheight="16"><image source="s.png"/></tileset>{layers}</map>"#
    )
}

/// Writes `a.tmx`, and its sheet `s.png`.
pub fn write_large_map(folder: &Path) {
    RgbaImage::from_pixel(256, 256, Rgba([9; 4])).save(folder.join("s.png")).unwrap();
    std::fs::write(folder.join("a.tmx"), map_text()).unwrap();
}

fn time_of(program: &str, arguments: &[&str], folder: &Path) -> f64 {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(folder).env("QT_QPA_PLATFORM", "offscreen");
    milliseconds(|| assert!(command.output().unwrap().status.success(), "{program} failed"))
}

pub fn beside_tiled() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_large_map(folder);
    let mut time_tiled = || time_of("tiled", &["--export-map", "json", "a.tmx", "theirs.tmj"], folder);
    let mut time_warren = || time_of(WARREN, &["convert", "a.tmx", "-o", "ours.tmj"], folder);
    let [tiled, warren] = medians(7, [&mut time_tiled, &mut time_warren]);
    println!("A 1024×1024 .tmx to .tmj: Tiled {tiled:.0} ms, Warren {warren:.0} ms");
    report("times as fast as Tiled", tiled / warren, Target::AtLeast(3.0));
}
