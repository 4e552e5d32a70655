//! `warren merge`: merges two branches' versions of a file, as a merge driver of git's does.

use std::path::PathBuf;
use std::process::ExitCode;

use super::output::{note, warn_about};
use super::timings::Timings;
use crate::error::Result;
use crate::formats::merge::{Choices, Sides};
use crate::formats::{self, Bundle, Guard, SourceFile};

#[derive(clap::Args)]
pub struct Arguments {
    /// The version that both branches began with
    base: PathBuf,
    ours: PathBuf,
    theirs: PathBuf,
    /// The file's real path, which gives its format and the folder that its paths start from
    #[arg(long, value_name = "PATH")]
    name: Option<PathBuf>,
    /// The file to write, in place of OURS
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

/// The status is 0 if the merge is clean, and 1 with conflicts.
pub fn run(arguments: &Arguments, timings: &Timings) -> Result<ExitCode> {
    let paths = Sides { base: &arguments.base, ours: &arguments.ours, theirs: &arguments.theirs };
    let name = arguments.name.as_ref().unwrap_or(paths.ours);
    let files = timings.stage("read", || paths.try_map(|path| SourceFile::read(path)))?;
    let merged = timings.stage("merge", || formats::merge_files(name, files.as_ref(), &Choices::new()))?;
    let output = arguments.output.as_ref().unwrap_or(paths.ours);
    timings.stage("write", || Bundle::single(output, merged.bytes).write(&Guard::default()))?;
    for warning in &merged.warnings {
        warn_about(name, warning);
    }
    for conflict in &merged.conflicts {
        note(format_args!("conflict: {}: {conflict}", name.display()));
    }
    Ok(if merged.conflicts.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
