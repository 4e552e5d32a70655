//! `warren check`: lists missing files, broken references and what would stop a player, in any number of files.

use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::output::say;
use super::progress;
use super::side_view::PlayOptions;
use super::timings::Timings;
use crate::checks::Problem;
use crate::error::{Context, Result, error};
use crate::formats::{self, Opened};
use crate::proof;

#[derive(clap::Args)]
pub struct Arguments {
    /// Projects of Warren, Tiled or LDtk, or .txt terrains
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: PlayOptions,
    /// Exit 1 for a warning too
    #[arg(long)]
    strict: bool,
    #[arg(long)]
    json: bool,
}

struct FileReport<'a> {
    file: &'a Path,
    findings: Vec<Finding>,
}

struct Finding {
    /// The level's name, if the project has several.
    level: Option<String>,
    problem: Problem,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let step = progress::count(arguments.files.len());
    let checked = arguments.files.par_iter().map(|file| check_file(file, &arguments.options, timings));
    let reports: Vec<_> = checked.inspect(|_| step()).collect();
    if arguments.json {
        say(json!({"files": reports.iter().map(FileReport::to_json).collect::<Vec<_>>()}));
    } else {
        for report in &reports {
            report.print();
        }
    }
    fail_on_first_error(&reports, arguments.strict)
}

/// A file that cannot be read is a problem too, so that the other files are still checked.
fn check_file<'a>(file: &'a Path, options: &PlayOptions, timings: &Timings) -> FileReport<'a> {
    let findings = match timings.stage("read", || options.open(file, None)) {
        Ok(opened) => timings.stage("check", || check_project(&opened)),
        Err(failure) => {
            vec![Finding { level: None, problem: Problem::error("unreadable", failure.cause(), None) }]
        }
    };
    FileReport { file, findings }
}

fn check_project(opened: &Opened) -> Vec<Finding> {
    let project = &opened.project;
    // Only the levels that have been read are searched for mistakes. A damaged one is reported with its own problems.
    for level in &project.levels {
        let _ = level.ensure_readable();
    }
    let mut findings = Vec::new();
    for problem in formats::project_problems(opened) {
        findings.push(Finding { level: None, problem });
    }
    for problem in proof::script_problems(project) {
        findings.push(Finding { level: None, problem });
    }
    let step = progress::count(project.levels.len());
    for (index, level) in project.levels.iter().enumerate() {
        let name = (project.levels.len() > 1).then(|| level.name.clone());
        for problem in proof::level_problems(project, index) {
            findings.push(Finding { level: name.clone(), problem });
        }
        step();
    }
    findings
}

fn fail_on_first_error(reports: &[FileReport], is_strict: bool) -> Result<()> {
    let findings =
        reports.iter().flat_map(|report| report.findings.iter().map(|finding| (report.file, finding)));
    let mut errors = findings.filter(|(_, finding)| is_strict || finding.problem.is_error());
    let Some((file, first)) = errors.next() else { return Ok(()) };
    let failure = match errors.count() {
        0 => error!("{first}"),
        more => error!("{first} (and {more} more)"),
    };
    Err(failure).in_file(file)
}

impl FileReport<'_> {
    fn print(&self) {
        let file = self.file.display();
        if self.findings.is_empty() {
            say(format_args!("{file}: no problems"));
        }
        for finding in &self.findings {
            say(format_args!("{file}: {}: {finding}", finding.severity()));
        }
    }

    fn to_json(&self) -> Value {
        let problems: Vec<_> = self.findings.iter().map(Finding::to_json).collect();
        json!({"file": self.file.to_string_lossy(), "problems": problems})
    }
}

impl Finding {
    fn severity(&self) -> &'static str {
        if self.problem.is_error() { "error" } else { "warning" }
    }

    fn to_json(&self) -> Value {
        let Problem { kind, message, cell, .. } = &self.problem;
        json!({
            "severity": self.severity(),
            "kind": kind,
            "message": message,
            "level": self.level,
            "x": cell.map(|cell| cell.x),
            "y": cell.map(|cell| cell.y),
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(level) = &self.level {
            write!(f, "level \"{level}\": ")?;
        }
        f.write_str(&self.problem.message)?;
        if let Some(cell) = self.problem.cell {
            write!(f, ", at {cell}")?;
        }
        Ok(())
    }
}
