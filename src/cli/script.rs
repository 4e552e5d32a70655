//! `warren script`: opens a project, runs a script on it, and saves it in place.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::input;
use super::level_choice::level_index;
use super::output::{say, warn, warn_about};
use super::timings::Timings;
use crate::error::{Context, Result};
use crate::formats::Opened;
use crate::project::Project;
use crate::script::{self, ExportRequest, Outcome, Run};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project, a Tiled map, world or project, or an LDtk project
    #[arg(value_name = "FILE")]
    project: PathBuf,
    /// A script in Rhai
    #[arg(value_name = "SCRIPT.rhai")]
    script: PathBuf,
    /// The only level that project.levels has, and the one in the variable `level`
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Let the script run this long, in place of the usual limits on its time and steps
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u64>,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let file = &arguments.project;
    let text = script::read_script(&arguments.script)?;
    let opened = timings.stage("read", || input::open(file, None))?;
    opened.project.ensure_readable()?;
    let outcome = run_script(arguments, &text, &opened.project, timings)?;
    for warning in &outcome.warnings {
        warn_about(file, warning);
    }
    write(file, &opened, outcome, timings)
}

fn run_script(arguments: &Arguments, text: &str, project: &Project, timings: &Timings) -> Result<Outcome> {
    let mut level = None;
    if arguments.level.is_some() || project.levels.len() == 1 {
        let index = level_index(project, arguments.level.as_deref()).in_file(&arguments.project)?;
        level = Some(project.levels[index].id);
    }
    let run = Run {
        file: Some(&arguments.project),
        level,
        is_for_one_level: arguments.level.is_some(),
        time_limit: arguments.time_limit.map(Duration::from_secs),
        ..Run::new(text, project)
    };
    timings.stage("script", || run.run(say, || false)).in_file(&arguments.script)
}

/// The exports are prepared first, so that one that is refused leaves the project as it was too.
fn write(file: &Path, opened: &Opened, outcome: Outcome, timings: &Timings) -> Result<()> {
    let Outcome { project, mut exports, .. } = outcome;
    let is_changed = project != opened.project;
    if is_changed {
        for export in project.exports.iter().filter(|export| export.on_save) {
            exports.push(ExportRequest { export: export.clone(), project: project.clone() });
        }
    }
    let guard = script::export_guard(&opened.project, &project, &opened.sources, file);
    let prepared = timings.stage("export", || script::prepare_exports(&exports, &guard, || Ok(())))?;
    if is_changed {
        for warning in timings.stage("save", || opened.save(&project))? {
            warn_about(file, warning);
        }
    }
    timings.stage("write", || prepared.bundle.write(&guard))?;
    for warning in prepared.warnings {
        warn(warning);
    }
    Ok(())
}
