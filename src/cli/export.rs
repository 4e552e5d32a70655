use std::path::PathBuf;

use super::output::{Timings, note, say};
use crate::error::{Context, Result, error};
use crate::formats::{exports, folder_of, native};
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

pub fn run(Arguments { project: path, anywhere }: &Arguments, timings: &Timings) -> Result<()> {
    let (project, folder) = (timings.stage("read", || native::read_project(path))?, folder_of(path)?);
    if project.exports.is_empty() {
        return Err(error!("it remembers no export; make one in the editor")).in_file(path);
    }
    if let Some(stray) = project.exports.iter().find(|export| !anywhere && !export.stays_in(&folder)) {
        return Err(error!(
            "it would write {}, outside its folder; --anywhere allows that",
            stray.file.display()
        ))
        .in_file(path);
    }
    let sheets = timings.stage("images", || Sheets::load(&project.tilesets));
    let (files, warnings) = timings.stage("export", || exports::run(&project, &project.exports, &sheets))?;
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    files.iter().for_each(|file| say(file.display()));
    Ok(())
}
