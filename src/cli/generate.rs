//! `warren generate`: makes levels from a preset, and writes them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::input::{load_rules, open, warn_of_mistakes_in_rules};
use super::level_choice::level_index;
use super::output::{say, warn, warn_about};
use super::progress;
use super::timings::Timings;
use super::writer::LevelWriter;
use crate::error::{Context, Result, ensure, error};
use crate::formats::dot::{self, ReadGraph};
use crate::formats::exports::{expand_and_create_folder, files_of, mentions};
use crate::formats::native::{self, Preset};
use crate::formats::{self, Format, Guard, Opened, Sources, Target};
use crate::generate::{Catalogue, FLOORS, ensure_can_be_finished, generate_floors};
use crate::grid::{Lattice, PixelSize, StaggerAxis};
use crate::project::{Content, Export, LEVEL_PATTERN, Part, Project, Recipe, Sample, TiledLevel};
use crate::rules::Look;

const SEED_PATTERN: &str = "{seed}";

#[derive(clap::Args)]
pub struct Arguments {
    /// A built-in preset or a preset file [default: rooms]
    #[arg(long, value_name = "P")]
    preset: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Make this many levels, with the seeds from --seed up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    count: u64,
    /// Change one of the preset's settings; `warren presets` lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Follow a room graph in Graphviz's DOT language
    #[arg(long, value_name = "G.dot", conflicts_with = "example")]
    graph: Option<PathBuf>,
    /// Make more of a level: of its terrain or, if it has none, of its tiles
    #[arg(long, value_name = "FILE")]
    example: Option<PathBuf>,
    /// Add the level to a project, with that project's rules and kinds, and save it in place
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "rules", "grid", "count", "link_files"])]
    into: Option<PathBuf>,
    /// The level of --example, or else the level of --into whose layers the new one gets [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// A built-in rule set or a rule file [default: the example's, or else the preset's]
    #[arg(long, value_name = "R")]
    rules: Option<PathBuf>,
    /// The grid, which also picks a built-in rule set for it [default: that of the rule set]
    #[arg(long, value_enum)]
    grid: Option<GridName>,
    /// Refer to your own images and tileset files where they lie, in place of copying them
    #[arg(long)]
    link_files: bool,
    /// The extension picks the format; {seed} stands for the seed, and {level} for each floor's name
    #[arg(short, long, value_name = "OUT", required_unless_present = "into")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GridName {
    Orthogonal,
    Isometric,
    Hexagonal,
}

impl GridName {
    fn lattice(self, cell_size: PixelSize) -> Lattice {
        match self {
            Self::Orthogonal => Lattice::Orthogonal,
            Self::Isometric => Lattice::Isometric,
            Self::Hexagonal => Lattice::usual_hexagons(StaggerAxis::Y, cell_size),
        }
    }
}

/// The rules that were asked for are used on any grid. The preset's give way to a built-in set that suits it.
fn look_for(arguments: &Arguments, preset: &Preset) -> Result<Look> {
    let look = match &arguments.rules {
        Some(name) => load_rules(name)?,
        None => preset.rules.as_ref().map_or_else(native::default_look, |name| load_rules(name.as_ref()))?,
    };
    let lattice = arguments.grid.map_or(look.lattice, |grid| grid.lattice(look.cell_size));
    ensure!(
        !matches!(lattice, Lattice::Staggered(_)),
        "the rules are for a staggered grid, on which no level can be generated; add --grid isometric"
    );
    if lattice.name() == look.lattice.name() {
        return Ok(look);
    }
    if lattice.has_cells_of(look.lattice) {
        return Ok(Look { lattice, ..look });
    }
    if arguments.rules.is_none() {
        return native::look_for_grid(lattice);
    }
    warn(format!(
        "the rules \"{}\" are made for a grid that is {}, and this one is {lattice}",
        look.rules.name, look.lattice
    ));
    Ok(Look { lattice, ..look })
}

fn key_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write KEY=VALUE, such as rooms=20")?;
    Ok((key.trim().into(), value.into()))
}

impl Arguments {
    pub fn usage_error(&self) -> Option<String> {
        if self.count > 1 && self.output.as_ref().is_some_and(|output| !mentions(output, SEED_PATTERN)) {
            Some(format!(
                "with --count, OUT needs {SEED_PATTERN} in it, or each level would overwrite the last"
            ))
        } else if self.seed.checked_add(self.count - 1).is_none() {
            Some("--seed and --count go past the greatest seed".into())
        } else if self.level.is_some() && self.example.is_none() && self.into.is_none() {
            Some("--level picks a level of --example or of --into".into())
        } else {
            None
        }
    }
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    match (&arguments.into, &arguments.output) {
        (Some(file), _) => add_to_project(arguments, file, timings),
        (None, Some(output)) => write_levels(arguments, output, timings),
        (None, None) => Err(error!("give --output or --into")),
    }
}

fn add_to_project(arguments: &Arguments, file: &Path, timings: &Timings) -> Result<()> {
    let Input { preset, .. } = timings.stage("read", || Input::read(arguments))?;
    let opened = timings.stage("read", || open(file, None))?;
    let model =
        chosen_level(&opened.project, arguments.level.as_deref().filter(|_| arguments.example.is_none()))
            .in_file(file)?;
    let added = timings
        .stage("generate", || formats::add_level(&opened.project, model, &preset, arguments.seed))
        .in_file(file)?;
    for warning in added.warnings.into_iter().chain(timings.stage("write", || opened.save(&added.project))?) {
        warn_about(file, warning);
    }
    if ["tmx", "tmj"].iter().any(|extension| formats::has_extension(file, extension)) {
        warn_about(
            file,
            "a map holds one level, so the new one is in the companion file, which Tiled does not read; use --into with a .world or a .tiled-project",
        );
    }
    say(format!("added \"{}\"", added.project.levels[added.level].name));
    Ok(())
}

fn chosen_level(project: &Project, name: Option<&str>) -> Result<usize> {
    if name.is_some() { level_index(project, name) } else { Ok(0) }
}

fn write_levels(arguments: &Arguments, output: &Path, timings: &Timings) -> Result<()> {
    let batch = timings.stage("read", || Batch::read(arguments, output))?;
    let step = progress::count(arguments.count as usize);
    let seeds = arguments.seed..=arguments.seed.saturating_add(arguments.count - 1);
    // Of the seeds that fail, the lowest is the one reported, whichever thread gets there first.
    let failure = seeds.into_par_iter().find_map_first(|seed| {
        let result = batch.write_level(seed, timings);
        step();
        result.err()
    });
    failure.map_or(Ok(()), Err)
}

/// The preset with all that the arguments change in it.
struct Input {
    preset: Preset,
    look: Look,
    /// A project with the example's own rules, art and kinds, unless the levels are to have the look.
    like_example: Option<Project>,
    /// The files that were read.
    files: Vec<PathBuf>,
}

impl Input {
    fn read(arguments: &Arguments) -> Result<Self> {
        let preset = match &arguments.preset {
            Some(name) => native::load_preset(name)?,
            None => native::default_preset()?,
        };
        let files = [&arguments.preset, &arguments.rules, &arguments.graph, &arguments.example];
        let files = files.into_iter().flatten().cloned().collect();
        let mut input = Self { look: look_for(arguments, &preset)?, preset, like_example: None, files };
        if let Some(file) = &arguments.graph {
            input.take_graph(file)?;
        }
        if let Some(file) = &arguments.example {
            input.take_example(file, arguments)?;
        }
        for (key, value) in &arguments.set {
            input.preset.recipe.set(key, value)?;
        }
        Ok(input)
    }

    fn take_graph(&mut self, file: &Path) -> Result<()> {
        let ReadGraph { graph, warnings } = dot::read_graph(file)?;
        for warning in warnings {
            warn_about(file, warning);
        }
        ensure_can_be_finished(&graph).in_file(file)?;
        self.preset.recipe = self.preset.recipe.clone().with_graph(graph);
        Ok(())
    }

    fn take_example(&mut self, file: &Path, arguments: &Arguments) -> Result<()> {
        let is_text = formats::has_extension(file, "txt");
        let Opened { project, sources, .. } = open(file, is_text.then_some(&self.look))?;
        let tiled = TiledLevel::new(
            project.clone(),
            chosen_level(&project, arguments.level.as_deref()).in_file(file)?,
        )
        .in_file(file)?;
        let level = tiled.level();
        self.preset.take_example(Sample::cut(&tiled, level.size.rect()).in_file(file)?, &project);
        self.files.extend(sources.included);
        if is_text || arguments.rules.is_some() || arguments.grid.is_some() {
            return Ok(());
        }
        let recipe = &mut self.preset.recipe;
        if recipe.content == Content::default() && arguments.into.is_none() {
            recipe.content = formats::guess_content(&project, level, recipe).unwrap_or_default();
            // A new project can be played at once, with Warren's start and exit if the example has no kinds for them.
            recipe
                .content
                .parts
                .retain(|part, kind| kind.is_some() || ![Part::Start, Part::Exit].contains(part));
        }
        self.like_example = Some(formats::project_like(&project, level));
        Ok(())
    }
}

/// What the levels of all seeds share.
struct Batch {
    output: PathBuf,
    format: Format,
    links_files: bool,
    input: Input,
    catalogue: Catalogue,
    sources: Sources,
    /// The graph or the example, which a message about generating names.
    subject: Option<PathBuf>,
    /// The file that the rules came from, unless they are built in.
    rule_file: Option<PathBuf>,
    first_seed: u64,
    /// A warning that many seeds have is printed once.
    warned: Mutex<HashSet<String>>,
}

impl Batch {
    fn read(arguments: &Arguments, output: &Path) -> Result<Self> {
        let format = Format::of(output)?;
        let input = Input::read(arguments)?;
        input.preset.recipe.ensure_suits_grid(input.look.lattice)?;
        ensure!(
            FLOORS.value_in(&input.preset.recipe) == 1
                || format.holds_all_levels()
                || mentions(output, LEVEL_PATTERN),
            "{}: a .{} file holds one floor; put {LEVEL_PATTERN} in its name",
            output.display(),
            format.extension()
        );
        Ok(Self {
            output: output.into(),
            format,
            links_files: arguments.link_files,
            catalogue: input.preset.catalogue_with(&input.look.rules)?,
            sources: Sources { origin: None, included: input.files.clone() },
            subject: arguments.graph.clone().or_else(|| arguments.example.clone()),
            rule_file: arguments
                .rules
                .clone()
                .or(input.preset.rules.clone().map(PathBuf::from))
                .filter(|name| name.exists()),
            first_seed: arguments.seed,
            warned: Mutex::default(),
            input,
        })
    }

    fn write_level(&self, seed: u64, timings: &Timings) -> Result<()> {
        let project = self.generate(seed, timings);
        let project = match &self.subject {
            Some(file) => project.in_file(file)?,
            None => project?,
        };
        if seed == self.first_seed
            && let Some(file) = &self.rule_file
        {
            warn_of_mistakes_in_rules(&project, file);
        }
        let path = expand_and_create_folder(&self.output, SEED_PATTERN, &seed.to_string())?;
        let mut writer = LevelWriter::new(&project, self.format, timings);
        for file in files_of(&project, &Export { links_files: self.links_files, ..Export::new(path, None) })?
        {
            writer.add(file)?;
        }
        writer.write(&Guard::new(&project, &self.sources))
    }

    fn generate(&self, seed: u64, timings: &Timings) -> Result<Project> {
        let Input { preset, look, like_example, .. } = &self.input;
        let place = || format!("seed {seed}");
        if let Some(blank) = like_example {
            let target = Target::Level(blank.levels[0].id);
            let added = timings
                .stage("generate", || formats::run_preset(blank, preset, seed, target))
                .within(place)?;
            self.warn_once(added.warnings);
            return Ok(added.project);
        }
        let recipe = Recipe { seed, ..preset.recipe.clone() };
        let dungeon =
            timings.stage("generate", || generate_floors(&recipe, &self.catalogue)).within(place)?;
        self.warn_once(dungeon.warnings);
        formats::project_from_preset(&dungeon.floors, look, preset)
    }

    fn warn_once(&self, warnings: Vec<String>) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        for warning in warnings.into_iter().filter(|warning| warned.insert(warning.clone())) {
            match &self.subject {
                Some(file) => warn_about(file, warning),
                None => warn(warning),
            }
        }
    }
}
