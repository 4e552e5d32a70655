//! `warren export`: repeats the exports that a project remembers.

use std::path::PathBuf;

use super::output::{say, warn};
use super::timings::Timings;
use crate::error::{Context, Result, error};
use crate::formats::exports::{Prepared, prepare_all};
use crate::formats::{Guard, Sources, native};
use crate::tileset::Sheets;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project
    #[arg(value_name = "FILE")]
    project: PathBuf,
    /// Also run the exports that lie outside the project's folder
    #[arg(long)]
    anywhere: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let path = &arguments.project;
    let project = timings.stage("read", || native::read_project(path))?;
    if project.exports.is_empty() {
        return Err(error!("it remembers no export; make one in the editor")).in_file(path);
    }
    let mut guard = Guard::new(&project, &Sources::of_file(path));
    if !arguments.anywhere {
        guard.confine_exports(path, Vec::new(), "--anywhere allows that");
    }
    let sheets = timings.stage("images", || Sheets::load(&project.tilesets));
    let Prepared { bundle, files, warnings } =
        timings.stage("export", || prepare_all(&project, &project.exports, &sheets, &guard))?;
    timings.stage("write", || bundle.write(&guard))?;
    for warning in warnings {
        warn(warning);
    }
    for file in files {
        say(file.display());
    }
    Ok(())
}
