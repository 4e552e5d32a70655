//! Tests of the generators, and the helpers that they share.

mod judge;
mod new_levels;
mod pins_and_rerolls;
mod problems;

use std::path::Path;

use super::{Catalogue, generate};
use crate::checks::{self, Problem, Reachability};
use crate::formats::{self, native, text};
use crate::project::{Generated, Recipe, TiledLevel};
use crate::testing::{TestProject, look};

const GENERATOR_NAMES: [&str; 4] = ["rooms", "bsp", "caves", "keys"];

fn preset(name: &str) -> native::Preset {
    native::load_preset(Path::new(name)).unwrap()
}

fn recipe(name: &str, seed: u64, settings: &[(&str, i32)]) -> Recipe {
    let settings = settings.iter().map(|&(key, value)| (key.into(), value)).collect();
    Recipe { seed, settings, ..preset(name).recipe }
}

fn catalogue() -> Catalogue {
    preset("rooms").catalogue().unwrap()
}

/// The project has no rules, so that it is quick to tile.
fn project_of(generated: &Generated) -> TestProject {
    let mut bare = look("classic");
    bare.rules.lists.clear();
    TestProject::new(formats::new_project(generated, &bare).unwrap(), 0)
}

fn default_level(name: &str, seed: u64) -> TestProject {
    project_of(&generate(&recipe(name, seed, &[]), &catalogue()).unwrap())
}

fn text_of(tiled: &TiledLevel) -> String {
    text::write(tiled, &mut Vec::new())
}

fn reachability_of(tiled: &TiledLevel) -> Reachability {
    Reachability::of(tiled.project(), tiled.level())
}

fn problems_of(tiled: &TiledLevel) -> Vec<Problem> {
    checks::problems(tiled.project(), tiled.level(), &reachability_of(tiled))
}

fn problem_kinds(tiled: &TiledLevel) -> Vec<&'static str> {
    problems_of(tiled).iter().map(|problem| problem.kind).collect()
}
