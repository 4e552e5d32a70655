//! `warren git`: sets a repository up to merge with Warren, and finishes a merge of an LDtk project.

use std::path::PathBuf;

use super::output::say;
use crate::error::Result;
use crate::formats::{self, Bundle, Guard};
use crate::git::Repository;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make git merge the maps of a repository with this program
    Setup {
        /// Any folder of the repository
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    /// After a merge that has renumbered an LDtk project's definitions, make its level files follow
    Finish {
        #[arg(value_name = "PROJECT.ldtk")]
        project: PathBuf,
    },
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Setup { folder } => {
            Repository::around(folder)?.set_up()?.into_iter().for_each(say);
            Ok(())
        }
        Command::Finish { project } => {
            let mut bundle = Bundle::default();
            for (path, bytes) in formats::repaired_level_files(project)? {
                bundle.add(path, bytes);
            }
            let count = bundle.files().len();
            bundle.write(&Guard::default())?;
            say(format_args!("{count} level file(s) changed"));
            Ok(())
        }
    }
}
