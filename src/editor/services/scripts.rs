//! Runs a script on a worker, and lists, reads and saves the project's scripts there.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::job::{Job, Workers};
use crate::editor::model::{Printed, Script};
use crate::error::{Context, Result, ensure, error};
use crate::formats::exports::Prepared;
use crate::formats::{Bundle, Guard, Sources, file_name_from};
use crate::generate::Progress;
use crate::id::LevelId;
use crate::project::Project;
use crate::script::{self, Failure, Outcome, Run};

/// How often the window shows what a running script has printed.
const OUTPUT_INTERVAL: Duration = Duration::from_millis(100);

/// The project as it was when a script was started.
pub struct ScriptTarget {
    pub project: Project,
    pub revision: u64,
    pub level: LevelId,
    pub file: Option<PathBuf>,
    pub sources: Sources,
}

pub enum ScriptEnd {
    Succeeded(Box<ScriptSuccess>),
    Failed(Box<Script>, Failure),
}

pub struct ScriptSuccess {
    /// The revision that the script began with.
    pub revision: u64,
    pub outcome: Outcome,
    /// The main files of the exports, which have been written.
    pub exported: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Scripts {
    run: Job<ScriptEnd>,
    /// Each run has its own, since one that was cancelled may print a little more.
    printed: Arc<Mutex<Printed>>,
    pub listing: Job<Vec<PathBuf>>,
    /// Reads or saves the console's script.
    pub file: Job<Script>,
}

fn locked(printed: &Mutex<Printed>) -> MutexGuard<'_, Printed> {
    printed.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Scripts {
    /// `read` gives the script, on the worker.
    pub fn start(
        &mut self,
        workers: &Workers,
        target: ScriptTarget,
        read: impl FnOnce() -> Result<Script> + Send + 'static,
    ) {
        self.printed = Arc::default();
        let printed = self.printed.clone();
        self.run.start(workers, "Running the script", move |progress| {
            let script = read()?;
            Ok(match target.run(&script.text, &printed, progress) {
                Ok(success) => ScriptEnd::Succeeded(Box::new(success)),
                Err(failure) => ScriptEnd::Failed(Box::new(script), failure),
            })
        });
    }

    pub fn is_running(&self) -> bool {
        self.run.is_running()
    }

    pub fn cancel(&mut self) {
        self.run.cancel();
    }

    pub fn poll(&mut self) -> Option<Result<ScriptEnd>> {
        self.run.poll()
    }

    /// What has been printed since the last call. It asks for a frame to show the next lines in.
    pub fn take_printed(&self, workers: &Workers) -> Printed {
        if self.is_running() {
            workers.context().request_repaint_after(OUTPUT_INTERVAL);
        }
        std::mem::take(&mut locked(&self.printed))
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.run.slow_work()
    }

    pub fn list(&mut self, workers: &Workers, project_file: PathBuf) {
        self.listing.start(workers, "Looking for scripts", move |_| Ok(script::scripts_of(&project_file)));
    }

    pub fn open(&mut self, workers: &Workers, file: PathBuf) {
        self.file.start(workers, "Reading the script", move |_| read_script(file));
    }

    pub fn save(&mut self, workers: &Workers, script: Script, name: String, project_file: PathBuf) {
        self.file.start(workers, "Saving the script", move |_| save_script(script, &name, &project_file));
    }
}

pub fn read_script(file: PathBuf) -> Result<Script> {
    let text = script::read_script(&file)?.replace("\r\n", "\n");
    Ok(Script { file: Some(file), text })
}

/// Under its own name a script goes back to its file. Under another, it replaces none.
fn save_script(script: Script, name: &str, project_file: &Path) -> Result<Script> {
    ensure!(!name.is_empty(), "give the script a name first");
    let file = if let Some(own) = script.file.filter(|own| own.file_stem().is_some_and(|stem| stem == name)) {
        own
    } else {
        let folder = script::scripts_folder(project_file)?;
        let file = folder.join(format!("{}.rhai", file_name_from(name)));
        if file.exists() {
            return Err(error!("there is a script of that name already")).in_file(file);
        }
        std::fs::create_dir_all(&folder).in_file(folder)?;
        file
    };
    Bundle::single(&file, script.text.as_str()).write(&Guard::default())?;
    Ok(Script { file: Some(file), text: script.text })
}

impl ScriptTarget {
    fn run(
        &self,
        text: &str,
        printed: &Mutex<Printed>,
        progress: &Progress,
    ) -> std::result::Result<ScriptSuccess, Failure> {
        let keep_going = || progress.report(0..0, 0, 0);
        let run =
            Run { file: self.file.as_deref(), level: Some(self.level), ..Run::new(text, &self.project) };
        let outcome = run.run(|line| locked(printed).add(&line), || keep_going().is_err())?;
        let mut success =
            ScriptSuccess { revision: self.revision, outcome, exported: Vec::new(), warnings: Vec::new() };
        // A script can ask for an export only if the project has a file.
        if let Some(file) = &self.file {
            let Outcome { project, exports, .. } = &success.outcome;
            let guard = script::export_guard(&self.project, project, &self.sources, file);
            let Prepared { bundle, files, warnings } = script::prepare_exports(exports, &guard, keep_going)?;
            keep_going()?;
            bundle.write(&guard)?;
            success.exported = files;
            success.warnings = warnings;
        }
        Ok(success)
    }
}
