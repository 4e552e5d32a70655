//! A side view, sized to the project's player. The work is done in [`crate::generate::platforms`].

use crate::generate::generator::Generator;
use crate::generate::platforms::lay_out;
use crate::generate::platforms::settings::{
    CAVES, DIFFICULTY, HEIGHT, KEYS, MONSTERS, RELIEF, TREASURE, WIDTH,
};
use crate::generate::settings::FLOORS;
use crate::project::SIDE_VIEW_GENERATOR;

pub const GENERATOR: Generator = Generator {
    name: SIDE_VIEW_GENERATOR,
    version: 1,
    settings: &[DIFFICULTY, RELIEF, CAVES, TREASURE, KEYS, MONSTERS, WIDTH, HEIGHT, FLOORS],
    footprint: None,
    carve: lay_out,
};
