//! Shared by the unit tests.

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

use crate::formats::{self, native, text};
use crate::grid::Cell;
use crate::project::{Document, Edit};
use crate::rules::{Look, MAIN_TERRAIN, TerrainId};

pub const EXAMPLE: &str = include_str!("../tests/fixtures/classic/terrain.txt");

pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}

pub fn look(name: &str) -> Look {
    native::load_look(Path::new(name)).unwrap()
}

pub fn document(terrain: &str, look: &Look) -> Document {
    Document::new(formats::new_project(&text::parse(terrain).unwrap(), look).unwrap(), 0).unwrap()
}

pub fn classic(terrain: &str) -> Document {
    document(terrain, &look("classic"))
}

pub fn paint(cells: impl IntoIterator<Item = Cell>, terrain: TerrainId) -> Edit {
    Edit::PaintTerrain { layer: MAIN_TERRAIN.into(), cells: cells.into_iter().collect(), terrain }
}

impl Document {
    /// Applies an edit as a gesture of its own.
    pub fn step(&mut self, edit: &Edit) {
        self.apply(edit).unwrap();
        self.end_gesture();
    }

    /// The name of the topmost tile on a cell, or "".
    pub fn name_at(&self, layer: &str, x: i32, y: i32) -> &str {
        self.tiler().layer(layer).unwrap().mark_at(Cell::new(x, y)).name(&self.project().rules).unwrap_or("")
    }

    /// Every cell's name on every layer.
    pub fn names(&self) -> Vec<(String, Cell, String)> {
        let on_layer = |layer: &str| -> Vec<_> {
            let cells = self.tiler().layer(layer).unwrap().cells.filled();
            cells.map(|(cell, _)| (layer.into(), cell, self.name_at(layer, cell.x, cell.y).into())).collect()
        };
        let mut names: Vec<_> = self.level().cell_layers().flat_map(|layer| on_layer(layer.name())).collect();
        names.sort();
        names
    }
}

/// An Aseprite file of one layer, with each frame in one colour, as the format's specification lays it out.
pub fn aseprite(width: u16, height: u16, frames: &[[u8; 4]]) -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let sized = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat();
    let layer =
        sized([words(&[0x2004, 1, 0, 0, 0, 0, 0]), vec![255, 0, 0, 0], words(&[1]), b"a".into()].concat());
    let mut file = words(&[0xa5e0, frames.len() as u16, width, height, 32, 1, 0]);
    file.resize(124, 0);
    for (index, colour) in frames.iter().enumerate() {
        let pixels = colour.repeat(usize::from(width) * usize::from(height));
        let cel = sized(
            [words(&[0x2005, 0, 0, 0]), vec![255], vec![0; 9], words(&[width, height]), pixels].concat(),
        );
        let chunks = if index == 0 { vec![layer.clone(), cel] } else { vec![cel] };
        file.extend(sized([words(&[0xf1fa, chunks.len() as u16, 100, 0, 0, 0]), chunks.concat()].concat()));
    }
    sized(file)
}

/// All that can be seen of a game.
pub fn state_of(game: &crate::play::Game) -> String {
    let entities: Vec<_> =
        game.entities().into_iter().map(|(serial, kind, _)| (kind, game.inspect(serial))).collect();
    let crate::play::Carried { keys, treasure, kills, deaths, .. } = game.carried();
    format!(
        "{:?}",
        (game.ticks(), game.outcome(), game.is_no_clip(), keys, treasure, kills, deaths, entities)
    )
}
