//! `warren generate`: makes levels from a preset, and writes them.

use std::path::PathBuf;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::output::warn;
use super::timings::Timings;
use super::writer::LevelWriter;
use crate::error::{Context, Result, ensure};
use crate::formats::exports::{ExportFile, expand_and_create_folder, mentions};
use crate::formats::native::{self, Preset};
use crate::formats::{self, Format, Guard, Sources};
use crate::generate::{Catalogue, generate};
use crate::grid::{Lattice, PixelSize, StaggerAxis};
use crate::project::{LEVEL_PATTERN, Recipe};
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
    /// A built-in rule set or a rule file [default: the preset's]
    #[arg(long, value_name = "R")]
    rules: Option<PathBuf>,
    /// The grid, which also picks a built-in rule set for it [default: that of the rule set]
    #[arg(long, value_enum)]
    grid: Option<GridName>,
    /// Refer to your own images and tileset files where they lie, in place of copying them
    #[arg(long)]
    link_files: bool,
    /// The extension picks the format; {seed} stands for the seed
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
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
        Some(name) => native::load_look(name)?,
        None => preset.look()?,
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
        if self.count > 1 && !mentions(&self.output, SEED_PATTERN) {
            Some(format!(
                "with --count, OUT needs {SEED_PATTERN} in it, or each level would overwrite the last"
            ))
        } else if self.seed.checked_add(self.count - 1).is_none() {
            Some("--seed and --count go past the greatest seed".into())
        } else {
            None
        }
    }
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let batch = timings.stage("read", || Batch::read(arguments))?;
    let progress =
        if arguments.count > 1 { ProgressBar::new(arguments.count) } else { ProgressBar::hidden() };
    let seeds = arguments.seed..=arguments.seed.saturating_add(arguments.count - 1);
    // Of the seeds that fail, the lowest is the one reported, whichever thread gets there first.
    let failure = seeds.into_par_iter().find_map_first(|seed| {
        let result = batch.write_level(seed, timings);
        progress.inc(1);
        result.err()
    });
    progress.finish_and_clear();
    failure.map_or(Ok(()), Err)
}

/// What the levels of all seeds share.
struct Batch {
    output: PathBuf,
    format: Format,
    links_files: bool,
    preset: Preset,
    catalogue: Catalogue,
    look: Look,
    sources: Sources,
}

impl Batch {
    fn read(arguments: &Arguments) -> Result<Self> {
        let format = Format::of(&arguments.output)?;
        let mut preset = match &arguments.preset {
            Some(name) => native::load_preset(name)?,
            None => native::default_preset()?,
        };
        let look = look_for(arguments, &preset)?;
        let catalogue = preset.catalogue()?;
        for (key, value) in &arguments.set {
            preset.recipe.set(key, value)?;
        }
        let included = arguments.preset.iter().chain(&arguments.rules).cloned().collect();
        let sources = Sources { origin: None, included };
        Ok(Self {
            output: arguments.output.clone(),
            format,
            links_files: arguments.link_files,
            preset,
            catalogue,
            look,
            sources,
        })
    }

    fn write_level(&self, seed: u64, timings: &Timings) -> Result<()> {
        let recipe = Recipe { seed, ..self.preset.recipe.clone() };
        let generated = timings.stage("generate", || generate(&recipe, &self.catalogue));
        let project = formats::project_from_preset(
            &generated.within(|| format!("seed {seed}"))?,
            &self.look,
            &self.preset,
        )?;
        let path = expand_and_create_folder(&self.output, SEED_PATTERN, &seed.to_string())?;
        let path = expand_and_create_folder(
            &path,
            LEVEL_PATTERN,
            &formats::file_name_from(&project.levels[0].name),
        )?;
        let guard = Guard::new(&project, &self.sources);
        let mut writer = LevelWriter::new(&project, self.format, timings);
        writer.add(ExportFile { path, project, level_index: 0, links_files: self.links_files })?;
        writer.write(&guard)
    }
}
