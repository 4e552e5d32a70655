use std::path::{Path, PathBuf};

use super::output::{Timings, note, say};
use crate::error::{Context, Result, ensure, error};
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
    let check = |file: &Path| {
        ensure!(
            *anywhere || exports::stays_in(file, &folder),
            "it would write {}, outside its folder; --anywhere allows that",
            file.display()
        );
        Ok(())
    };
    project.exports.iter().try_for_each(|export| check(&export.file)).in_file(path)?;
    let sheets = timings.stage("images", || Sheets::load(&project.tilesets));
    let all = timings.stage("export", || exports::prepare_all(&project, &project.exports, &sheets))?;
    // Any file that comes along may be a link.
    all.bundle.files().iter().try_for_each(|(file, _)| check(file)).in_file(path)?;
    timings.stage("write", || all.bundle.write())?;
    all.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    all.files.iter().for_each(|file| say(file.display()));
    Ok(())
}
