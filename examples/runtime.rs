//! Generates and tiles a level as a game would at run time:
//! `cargo run --no-default-features --example runtime -- 7`

use warren::{Preset, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    // Load these once, at start-up.
    let (preset, rules) = (Preset::load("keys")?.with("rooms", 12)?, Rules::load("keep")?);

    let map = preset.generate(seed)?.tile(&rules)?;
    for layer in map.layers() {
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        // A game would draw each from its column and row on the sheet.
        println!("{layer}: {} tiles", cells.filter_map(|(x, y)| map.tile(layer, x, y)).count());
    }
    for row in map.solid_cells().chunks(map.width() as usize) {
        println!("{}", row.iter().map(|&solid| if solid { '#' } else { '.' }).collect::<String>());
    }
    for entity in map.entities() {
        println!("{} {} at {}, {}", entity.kind, entity.lock.unwrap_or_default(), entity.x, entity.y);
    }
    Ok(())
}
