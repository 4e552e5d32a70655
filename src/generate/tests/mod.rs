//! Tests of the generators, and the helpers that they share.

mod content;
mod examples;
mod floors;
mod graph_judge;
mod graphs;
mod judge;
mod new_levels;
mod pins_and_rerolls;
mod problems;
mod side_views;

use std::path::Path;

use super::{Catalogue, Progress, generate};
use crate::checks::{self, Problem, Reachability};
use crate::error::Result;
use crate::formats::{self, Request, Target, native, text};
use crate::project::{Edit, Generated, Recipe, TiledLevel};
use crate::testing::{TestProject, look};

const GENERATOR_NAMES: [&str; 4] = ["rooms", "bsp", "caves", "keys"];

fn preset(name: &str) -> native::Preset {
    native::load_preset(Path::new(name)).unwrap()
}

fn recipe(name: &str, seed: u64, settings: &[(&str, i32)]) -> Recipe {
    let mut recipe = Recipe { seed, ..preset(name).recipe };
    recipe.settings.extend(settings.iter().map(|&(key, value)| (key.into(), value)));
    recipe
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

/// Generates as the editor does, as one undo step. Returns the warnings.
fn generate_into(project: &mut TestProject, recipe: &Recipe, target: Target) -> Result<Vec<String>> {
    let request = Request { recipe, target, may_drop_rooms: false, progress: &Progress::default() };
    let generation = formats::generate_in(project.project(), &request)?;
    project.step(&Edit::Several(generation.edits));
    Ok(generation.warnings)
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
