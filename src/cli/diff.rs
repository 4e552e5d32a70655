//! `warren diff`: says what differs between two versions of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::level_choice::level_index;
use super::output::say;
use super::timings::Timings;
use crate::diff::{self, Change};
use crate::error::{Context, Result};
use crate::formats::{self, Bundle, Guard, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren, .tmx, .tmj, .ldtk or .ldtkl file, a Tiled world or a Tiled project
    old: PathBuf,
    new: PathBuf,
    /// Print the changes as JSON
    #[arg(long)]
    json: bool,
    /// Tell only of the level that has this name
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Also draw the old and the new side by side, with the changes marked
    #[arg(short, long, value_name = "PICTURE.png")]
    output: Option<PathBuf>,
}

/// The status is 0 if nothing differs, and 1 otherwise.
pub fn run(arguments: &Arguments, timings: &Timings) -> Result<ExitCode> {
    let old = timings.stage("read", || formats::open_for_comparing(&arguments.old, &arguments.new))?;
    let new = timings.stage("read", || formats::open_for_comparing(&arguments.new, &arguments.old))?;
    let mut changes = timings.stage("compare", || diff::changes(&old, &new))?;
    if let Some(name) = &arguments.level {
        if !old.has_level_named(name) {
            level_index(&new, Some(name)).in_file(&arguments.new)?;
        }
        changes.retain(|change| change.place.level.as_ref() == Some(name));
    }
    if let Some(path) = &arguments.output {
        formats::ensure_extension(path, "png").in_file(path)?;
        let picture = timings.stage("draw", || diff::picture(&old, &new, &changes)).in_file(path)?;
        let mut guard = Guard::new(&new, &Sources::default());
        guard.protect_images(&old.tilesets);
        Bundle::single(path, formats::encode_png(&picture)?).write(&guard)?;
    }
    if arguments.json {
        say(json!({"changes": changes.iter().map(Change::to_json).collect::<Vec<_>>()}));
    } else {
        changes.iter().for_each(say);
    }
    Ok(if changes.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
