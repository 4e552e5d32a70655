//! What the window knows of scripts: the project's own, and how the latest run went.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::script::Failure;

/// The console keeps only the last lines that a script prints, and only the start of a long one.
const MAX_LINES: usize = 10_000;
const MAX_LINE_LENGTH: usize = 1000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The file that it was read from or saved in.
    pub file: Option<PathBuf>,
    pub text: String,
}

/// The name of a project's script in menus.
pub fn script_name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into()
}

pub enum ScriptAction {
    Run(Script),
    /// Reads one of the project's scripts, and runs it.
    RunFile(PathBuf),
    Cancel,
    /// Reads one of the project's scripts into the console.
    Open(PathBuf),
    /// Saves the console's script in the project's folder of scripts, under this name.
    Save {
        script: Script,
        name: String,
    },
    /// Looks for the project's scripts again.
    List,
}

#[derive(Default)]
pub enum ScriptStatus {
    #[default]
    NotRun,
    Running,
    /// It says what the script did.
    Done(String),
    Failed(Box<Script>, Failure),
}

#[derive(Default)]
pub struct ScriptResults {
    pub files: Vec<PathBuf>,
    /// The script that was last read or saved for the console.
    pub opened: Option<Arc<Script>>,
    pub status: ScriptStatus,
    pub printed: Printed,
}

#[derive(Default)]
pub struct Printed {
    pub lines: VecDeque<String>,
    /// How many earlier lines are not kept.
    pub dropped: usize,
}

impl Printed {
    pub fn add(&mut self, text: &str) {
        for line in text.split('\n') {
            if self.lines.len() == MAX_LINES {
                self.lines.pop_front();
                self.dropped += 1;
            }
            self.lines.push_back(match line.char_indices().nth(MAX_LINE_LENGTH) {
                Some((end, _)) => format!("{}…", &line[..end]),
                None => line.into(),
            });
        }
    }

    pub fn append(&mut self, later: Self) {
        self.dropped += later.dropped;
        for line in later.lines {
            self.add(&line);
        }
    }
}
