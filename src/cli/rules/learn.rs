//! `warren rules learn`: infers rules from a tiled map and its terrain.

use std::path::{Path, PathBuf};

use super::rule_file;
use crate::cli::level_choice::level_index;
use crate::cli::output::{say, warn_about};
use crate::cli::timings::Timings;
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Guard, has_extension, text, tiled};
use crate::grid::{Cell, PixelOffset, Size};
use crate::project::{TiledLevel, ground_terrains};
use crate::rules::{Example, LearnedRules, learn};

/// A warning names no more cells than this.
const MAX_LISTED_CELLS: usize = 8;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren, .tmx or .tmj map
    example: PathBuf,
    /// The text terrain that the example's tiles are for
    #[arg(long, value_name = "TERRAIN.txt")]
    terrain: PathBuf,
    /// The level to learn from, of a project with several
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let mut guard = Guard::default();
    let example = timings.stage("read", || read_example(arguments, &mut guard))?;
    let learned = timings.stage("learn", || learn(&example)).in_file(&arguments.example)?;
    print_summary(&learned, &arguments.example);
    rule_file::write(&learned.look, &arguments.output, &guard, timings)
}

fn print_summary(learned: &LearnedRules, example: &Path) {
    for (list, (layer, cells)) in learned.look.rules.lists.iter().zip(&learned.unexplained) {
        say(format_args!("{layer}: {} rule(s), {} cell(s) unexplained", list.rules.len(), cells.len()));
        if cells.is_empty() {
            continue;
        }
        let mut listed: Vec<_> = cells.iter().take(MAX_LISTED_CELLS).map(Cell::to_string).collect();
        if cells.len() > MAX_LISTED_CELLS {
            listed.push("…".into());
        }
        warn_about(
            example,
            format_args!("the rules do not explain layer \"{layer}\" at {}", listed.join(" ")),
        );
    }
}

/// Reads the map and its terrain, and has `guard` protect every file that they come from.
fn read_example(arguments: &Arguments, guard: &mut Guard) -> Result<Example> {
    let mut example = read_tiles(arguments, guard)?;
    let terrain = text::parse(&formats::read_text(&arguments.terrain)?).in_file(&arguments.terrain)?;
    example.terrain = terrain.terrain;
    example.known.terrains = ground_terrains();
    line_up(&mut example, arguments)?;
    guard.protect_input(&arguments.example);
    guard.protect_input(&arguments.terrain);
    guard.protect_images(&example.tilesets);
    Ok(example)
}

fn read_tiles(arguments: &Arguments, guard: &mut Guard) -> Result<Example> {
    let path = &arguments.example;
    if has_extension(path, "warren") {
        let formats::Opened { project, sources, .. } = formats::open_with_report(path, None)?;
        *guard = Guard::new(&project, &sources);
        let index = level_index(&project, arguments.level.as_deref()).in_file(path)?;
        Ok(TiledLevel::new(project, index).in_file(path)?.finished_example())
    } else if ["tmx", "tmj", "json"].iter().any(|extension| has_extension(path, extension)) {
        let (example, included) = tiled::read_example(path)?;
        for file in &included {
            guard.protect_input(file);
        }
        Ok(example)
    } else {
        Err(error!("an example must be a .warren, .tmx or .tmj map")).in_file(path)
    }
}

/// Checks that the map and the terrain have one size. A dual grid's map is one cell larger each way, and its
/// shifted layers are marked as overhanging.
fn line_up(example: &mut Example, arguments: &Arguments) -> Result<()> {
    let map = example.area.size();
    let terrain = example.terrain.size();
    if map == Size::new(terrain.width + 1, terrain.height + 1) {
        for (spec, _) in &mut example.layers {
            spec.overhang = spec.offset != PixelOffset::zero();
        }
    }
    let is_dual_grid = example.layers.iter().any(|(spec, _)| spec.overhang) && map.width == terrain.width + 1;
    ensure!(
        map == terrain || is_dual_grid,
        "{}: the terrain is {terrain} cells, but {} is {map}",
        arguments.terrain.display(),
        arguments.example.display()
    );
    Ok(())
}
