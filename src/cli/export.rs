//! `warren export`: repeats the exports that a project remembers.

use std::path::{Path, PathBuf};

use super::output::{say, warn, warn_about};
use super::timings::Timings;
use crate::error::{Context, Result, error};
use crate::formats::exports::{Prepared, prepare_all};
use crate::formats::native::ReadProject;
use crate::formats::{self, Guard, Opened, Sources, in_place, native};
use crate::project::Project;
use crate::tileset::Sheets;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project, or a Tiled or LDtk one that was saved in place
    #[arg(value_name = "FILE")]
    project: PathBuf,
    /// Also run the exports that lie outside the project's folder
    #[arg(long)]
    anywhere: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let path = &arguments.project;
    let (project, sources) = timings.stage("read", || read(path))?;
    if project.exports.is_empty() {
        return Err(error!("it remembers no export; make one in the editor")).in_file(path);
    }
    let mut guard = Guard::new(&project, &sources);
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

fn read(path: &Path) -> Result<(Project, Sources)> {
    if in_place::is_saved_in_place(path) {
        let Opened { project, sources, .. } = formats::open_with_report(path, None)?;
        Ok((project, sources))
    } else {
        let ReadProject { project, slips, .. } = native::read_project_lazily(path)?;
        project.ensure_readable()?;
        for mistake in slips.into_iter().chain(formats::mistakes(&project)) {
            warn_about(path, mistake);
        }
        Ok((project, Sources::of_file(path)))
    }
}
