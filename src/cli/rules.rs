use std::path::{Path, PathBuf};

use serde_json::json;

use super::convert::level_index;
use super::output::{Timings, note, say};
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Bundle, Format, native, text, tiled};
use crate::grid::{Cell, Size};
use crate::project::{Document, ground_terrains};
use crate::rules::{Example, LAYOUTS, LayerCheck, LayerSpec, Layout, Look, Role, SheetPlan, learn};
use crate::tileset::{Tileset, size_of};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Count the neighbourhoods that no rule takes, and find rules that can never fire (which exits 1)
    Check {
        /// A built-in rule set or a rule file
        #[arg(value_name = "R")]
        rules: PathBuf,
        #[arg(long)]
        json: bool,
    },
    /// Make rules for all walkable cells from an autotile sheet
    FromSheet(FromSheet),
    /// Infer rules from a tiled map and its terrain
    Learn(Learn),
}

#[derive(clap::Args)]
pub struct FromSheet {
    #[arg(value_name = "SHEET.png")]
    sheet: PathBuf,
    #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(LAYOUTS.iter().map(|layout| layout.name)))]
    layout: String,
    /// In pixels
    #[arg(long, value_name = "N")]
    tile_size: u16,
    /// The layout's top-left tile on the sheet [default: the first at which none of its tiles is blank]
    #[arg(long, value_name = "COLUMN,ROW", value_parser = column_and_row)]
    corner: Option<Cell>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    margin: u16,
    #[arg(long, value_name = "N", default_value_t = 0)]
    spacing: u16,
    /// For blob-gamemaker: tiles a row
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    columns: u16,
    /// For blob-gamemaker: the first tile is left blank
    #[arg(long)]
    blank_first: bool,
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct Learn {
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

fn column_and_row(text: &str) -> std::result::Result<Cell, &'static str> {
    let number = |text: &str| text.trim().parse::<u16>().ok().map(i32::from);
    text.split_once(',')
        .and_then(|(x, y)| Some(Cell::new(number(x)?, number(y)?)))
        .ok_or("write COLUMN,ROW, such as 0,4")
}

pub fn run(command: &Command, timings: &Timings) -> Result<()> {
    let (look, output) = match command {
        Command::Check { rules, json } => return check(rules, *json, timings),
        Command::FromSheet(arguments) => {
            (timings.stage("read", || from_sheet(arguments))?, &arguments.output)
        }
        Command::Learn(arguments) => (learn_from(arguments, timings)?, &arguments.output),
    };
    formats::ensure_extension(output, "json")?;
    timings.stage("write", || Bundle::single(output, native::write_look(&look, output)?).write())
}

fn check(rules: &Path, json: bool, timings: &Timings) -> Result<()> {
    let look = timings.stage("read", || native::load_look(rules))?;
    let mut layers = timings.stage("check", || look.rules.check());
    layers.sort_by_key(|layer| look.layers.iter().position(|spec| spec.name == layer.name));
    if json {
        let entry = |layer: &LayerCheck| {
            let dead: Vec<_> = layer.dead_rules.iter().map(|dead| &dead.0).collect();
            json!({"name": layer.name, "uncovered": layer.uncovered, "dead_rules": dead})
        };
        say(json!({"layers": layers.iter().map(entry).collect::<Vec<_>>()}));
    }
    for LayerCheck { name, uncovered, dead_rules } in layers.iter().filter(|_| !json) {
        say(format_args!("{name}: {uncovered} of 256 neighbourhoods get no rule"));
        dead_rules
            .iter()
            .for_each(|(rule, reason)| say(format_args!("  \"{rule}\" can never fire: {reason}")));
    }
    match layers.iter().flat_map(|layer| &layer.dead_rules).next() {
        Some((rule, reason)) => Err(error!("rule \"{rule}\" can never fire: {reason}")).in_file(rules),
        None => Ok(()),
    }
}

fn from_sheet(arguments: &FromSheet) -> Result<Look> {
    let FromSheet { sheet, corner, blank_first, .. } = arguments;
    let (tileset, image) = formats::tileset_for_image(sheet, Size::square(arguments.tile_size.into()))?;
    let tileset = Tileset { margin: arguments.margin.into(), spacing: arguments.spacing.into(), ..tileset };
    let plan = SheetPlan::new(Layout::named(&arguments.layout)?, tileset);
    let plan = SheetPlan { columns: arguments.columns.into(), blank_first: *blank_first, ..plan };
    plan.tileset.validate().in_file(sheet)?;
    let plan = SheetPlan { corner: corner.unwrap_or_else(|| plan.likely_corner(&image)), ..plan };
    let mut look = plan.look(size_of(&image)).in_file(sheet)?;
    look.rules.terrains = ground_terrains();
    look.layers.push(LayerSpec::new("object", Role::Entities));
    Ok(look)
}

fn learn_from(arguments: &Learn, timings: &Timings) -> Result<Look> {
    let example = timings.stage("read", || read_example(arguments))?;
    let lesson = timings.stage("learn", || learn(&example)).in_file(&arguments.example)?;
    for (list, (layer, cells)) in lesson.look.rules.lists.iter().zip(&lesson.unexplained) {
        say(format_args!("{layer}: {} rule(s), {} cell(s) unexplained", list.rules.len(), cells.len()));
        if !cells.is_empty() {
            let first: Vec<_> = cells.iter().take(8).map(Cell::to_string).collect();
            note(format_args!(
                "warning: {}: the rules do not explain layer \"{layer}\" at {}{}",
                arguments.example.display(),
                first.join(" "),
                if cells.len() > 8 { " …" } else { "" }
            ));
        }
    }
    Ok(lesson.look)
}

fn read_example(Learn { example: path, terrain: terrain_path, level, .. }: &Learn) -> Result<Example> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let mut example = match Format::of(path).ok() {
        Some(Format::Warren) => {
            let project = formats::open(path, None)?;
            let level = level_index(&project, level.as_deref()).in_file(path)?;
            Document::new(project, level).in_file(path)?.finished_example()
        }
        Some(Format::Tmx | Format::Tmj) => tiled::read_example(path)?,
        _ if is_json => tiled::read_example(path)?,
        _ => return Err(error!("an example must be a .warren, .tmx or .tmj map")).in_file(path),
    };
    example.terrain = text::parse(&formats::read_text(terrain_path)?).in_file(terrain_path)?.terrain;
    example.known.terrains = ground_terrains();
    let (map, terrain) = (example.area.size(), example.terrain.size());
    // A dual grid's map is one cell larger each way than its terrain.
    if map == Size::new(terrain.width + 1, terrain.height + 1) {
        example.layers.iter_mut().for_each(|(spec, _)| spec.overhang = spec.offset != Cell::ZERO);
    }
    ensure!(
        map == terrain
            || example.layers.iter().any(|(spec, _)| spec.overhang) && map.width == terrain.width + 1,
        "{}: the terrain is {terrain} cells, but {} is {map}",
        terrain_path.display(),
        path.display()
    );
    Ok(example)
}
