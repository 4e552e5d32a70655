//! Generates and tiles a level as a game would at run time:
//! `cargo run --no-default-features --example runtime -- 7`

use warren::{Preset, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = match std::env::args().nth(1) {
        Some(argument) => argument.parse()?,
        None => 1,
    };
    // A game loads these once, at start-up.
    let preset = Preset::load("keys")?.with("rooms", 12)?;
    let rules = Rules::load("keep")?;

    let map = preset.generate(seed)?.tile(&rules)?;
    for layer in map.layers() {
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        // A game would draw each tile from its column and row on the sheet.
        let tiles = cells.filter_map(|(x, y)| map.tile(layer, x, y));
        println!("{layer}: {} tiles", tiles.count());
    }
    for row in map.solid_cells().chunks(map.width() as usize) {
        let line: String = row.iter().map(|&is_solid| if is_solid { '#' } else { '.' }).collect();
        println!("{line}");
    }
    for entity in map.entities() {
        println!("{} {} at {}, {}", entity.kind, entity.lock.unwrap_or_default(), entity.x, entity.y);
    }
    Ok(())
}
