use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::output::{Timings, say};
use crate::error::{Context, Result, error};
use crate::formats;
use crate::project::{Problem, Survey, problems};

#[derive(clap::Args)]
pub struct Arguments {
    /// .warren projects or .txt terrains
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[arg(long)]
    json: bool,
}

/// Each problem with its level's name. A file that cannot be read is a problem too, so that the rest are checked.
fn problems_in(file: &Path, timings: &Timings) -> Vec<(Option<String>, Problem)> {
    match timings.stage("read", || formats::open(file, None)) {
        Ok(project) => timings.stage("check", || {
            let each = project
                .levels
                .iter()
                .map(|level| (level, problems(&project, level, &Survey::of(&project, level))));
            let name = |name: &str| (project.levels.len() > 1).then(|| name.to_owned());
            each.flat_map(|(level, found)| found.into_iter().map(|problem| (name(&level.name), problem)))
                .collect()
        }),
        Err(failure) => vec![(None, Problem::error("unreadable", failure.cause(), None))],
    }
}

fn line(level: Option<&String>, problem: &Problem) -> String {
    let level = level.map_or_else(String::new, |level| format!("level \"{level}\": "));
    format!(
        "{level}{}{}",
        problem.message,
        problem.cell.map_or_else(String::new, |cell| format!(", at {cell}"))
    )
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let reports: Vec<_> = arguments.files.par_iter().map(|file| (file, problems_in(file, timings))).collect();
    let severity = |problem: &Problem| if problem.is_error { "error" } else { "warning" };
    if arguments.json {
        let entry = |(level, problem): &(Option<String>, Problem)| {
            let (x, y) = problem.cell.map(|cell| (cell.x, cell.y)).unzip();
            json!({"severity": severity(problem), "kind": problem.kind, "message": problem.message, "level": level, "x": x, "y": y})
        };
        let files = reports.iter().map(|(file, found)| json!({"file": file.to_string_lossy(), "problems": found.iter().map(entry).collect::<Vec<_>>()}));
        say(json!({"files": files.collect::<Vec<_>>()}));
    }
    for (file, found) in reports.iter().filter(|_| !arguments.json) {
        if found.is_empty() {
            say(format_args!("{}: no problems", file.display()));
        }
        found.iter().for_each(|(level, problem)| {
            say(format_args!("{}: {}: {}", file.display(), severity(problem), line(level.as_ref(), problem)))
        });
    }
    let mut errors = reports.iter().flat_map(|(file, found)| {
        found.iter().filter(|found| found.1.is_error).map(move |found| (file, found))
    });
    let Some((file, (level, first))) = errors.next() else { return Ok(()) };
    let more = Some(errors.count())
        .filter(|&more| more > 0)
        .map_or_else(String::new, |more| format!(" (and {more} more)"));
    Err(error!("{}{more}", line(level.as_ref(), first))).in_file(file)
}
