use std::path::PathBuf;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::convert::Export;
use super::output::{Timings, bad_usage};
use crate::error::{Context, Result};
use crate::formats::exports::{fill_in, mentions};
use crate::formats::{self, Format, native};
use crate::generate::generate;
use crate::project::{LEVEL_PATTERN, Recipe};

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
    /// The extension picks the format; {seed} stands for the seed
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

fn key_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.trim().into(), value.into()))
        .ok_or("write KEY=VALUE, such as rooms=20")
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let Arguments { seed, count, output, .. } = arguments;
    if *count > 1 && !mentions(output, SEED_PATTERN) {
        bad_usage(format!(
            "with --count, OUT needs {SEED_PATTERN} in it, or each level would overwrite the last"
        ));
    }
    let Some(last) = seed.checked_add(count - 1) else {
        bad_usage("--seed and --count go past the greatest seed")
    };
    let format = Format::of(output)?;
    let (mut preset, stock, look) = timings.stage("read", || -> Result<_> {
        let preset = arguments.preset.as_deref().map_or_else(native::default_preset, native::load_preset)?;
        let look = arguments.rules.as_deref().map_or_else(|| preset.look(), native::load_look)?;
        preset.stock().map(|stock| (preset, stock, look))
    })?;
    arguments.set.iter().try_for_each(|(key, value)| preset.recipe.set(key, value))?;
    let progress = if *count > 1 { ProgressBar::new(*count) } else { ProgressBar::hidden() };
    let make = |seed: u64| {
        let generated =
            timings.stage("generate", || generate(&Recipe { seed, ..preset.recipe.clone() }, &stock));
        let project =
            formats::project_from_preset(&generated.within(|| format!("seed {seed}"))?, &look, &preset)?;
        let path = fill_in(output, SEED_PATTERN, &seed.to_string())?;
        let path = fill_in(&path, LEVEL_PATTERN, &formats::file_name_from(&project.levels[0].name))?;
        let mut export = Export::new(&project, format, timings);
        export.add(project, 0, &path)?;
        progress.inc(1);
        export.write()
    };
    let result = (*seed..=last).into_par_iter().find_map_first(|seed| make(seed).err());
    progress.finish_and_clear();
    result.map_or(Ok(()), Err)
}
