//! The time and memory of converting large maps: beside Tiled's own export, and to and from each format.

use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::cost::Cost;
use crate::measure::{Target, report};
use crate::support::{WARREN, judge, terrain};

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

pub fn beside_tiled() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    write_large_map(folder);
    let by_tiled = || Cost::of(&judge("tiled"), &["--export-map", "json", "a.tmx", "theirs.tmj"], folder);
    let by_warren = || Cost::of(WARREN.as_ref(), &["convert", "a.tmx", "-o", "ours.tmj"], folder);
    let [tiled, warren] = Cost::medians(9, [&by_tiled, &by_warren]);
    println!("A 1024×1024 .tmx to .tmj: Tiled {tiled}; Warren {warren}");
    report("  times as fast as Tiled", tiled.milliseconds / warren.milliseconds, Target::AtLeast(10.0));
    report("  times its memory", warren.megabytes / tiled.megabytes, Target::Under(1.0));
}

/// Large levels with `keep`, to each format and back. `WARREN_BASELINE` may name another build to compare with.
pub fn dense_levels() {
    let temporary = tempfile::tempdir().unwrap();
    let folder = temporary.path();
    for side in [810, 2048] {
        std::fs::write(folder.join(format!("{side}.txt")), terrain(side)).unwrap();
    }
    for file in ["a.tmx", "a.tmj", "a.ldtk"] {
        time_conversion("2048.txt", file, folder);
        time_conversion(file, "back.txt", folder);
    }
    time_conversion("810.txt", "a.png", folder);
}

fn time_conversion(from: &str, to: &str, folder: &Path) {
    let cost_of = |program: &Path| Cost::of(program, &["convert", from, "-o", to], folder);
    let Some(baseline) = std::env::var_os("WARREN_BASELINE") else {
        let [cost] = Cost::medians(3, [&|| cost_of(WARREN.as_ref())]);
        return println!("{from} to {to}: {cost}");
    };
    let [before, now] = Cost::medians(3, [&|| cost_of(baseline.as_ref()), &|| cost_of(WARREN.as_ref())]);
    println!("{from} to {to}: {now}; the baseline {before}");
    report("  times the time", now.milliseconds / before.milliseconds, Target::AtMost(0.2));
    report("  times the memory", now.megabytes / before.megabytes, Target::AtMost(0.33));
}
