//! Running scripts from the console and the command palette. A run is one undo step.

use std::path::PathBuf;
use std::sync::Arc;

use super::editor::Editor;
use crate::editor::model::{Pane, Printed, Script, ScriptAction, ScriptStatus};
use crate::editor::services::{ScriptEnd, ScriptSuccess, ScriptTarget, read_script};
use crate::error::{Context, Result, ensure, error};
use crate::project::Edit;

const STEP_LABEL: &str = "run script";

impl Editor {
    pub(super) fn on_script(&mut self, action: ScriptAction) -> Result<()> {
        match action {
            ScriptAction::Run(script) => self.start_script(move || Ok(script))?,
            ScriptAction::RunFile(file) => self.start_script(move || read_script(file))?,
            ScriptAction::Cancel => self.cancel_script(),
            ScriptAction::Open(file) => self.open.services.scripts.open(&self.workers, file),
            ScriptAction::Save { script, name } => {
                let file = self
                    .project_file()
                    .ok_or_else(|| error!("save the project first; its scripts go beside it"))?;
                self.open.services.scripts.save(&self.workers, script, name, file);
            }
            ScriptAction::List => self.list_scripts(),
        }
        Ok(())
    }

    fn project_file(&self) -> Option<PathBuf> {
        self.open.file.path.clone().or_else(|| self.open.file.opened_from.clone())
    }

    pub(super) fn list_scripts(&mut self) {
        if let Some(file) = self.project_file() {
            self.open.services.scripts.list(&self.workers, file);
        }
    }

    fn start_script(&mut self, read: impl FnOnce() -> Result<Script> + Send + 'static) -> Result<()> {
        ensure!(!self.open.services.scripts.is_running(), "a script is running already");
        let target = ScriptTarget {
            project: self.open.project().clone(),
            revision: self.open.document.revision(),
            level: self.open.workspace.level_id(),
            file: self.project_file(),
            sources: self.open.file.sources.clone(),
        };
        self.open.services.scripts.start(&self.workers, target, read);
        self.open.results.script.status = ScriptStatus::Running;
        self.open.results.script.printed = Printed::default();
        Ok(())
    }

    pub(super) fn cancel_script(&mut self) {
        if self.open.services.scripts.is_running() {
            self.open.services.scripts.cancel();
            self.open.results.script.status = ScriptStatus::Done("Cancelled. Nothing was changed.".into());
        }
    }

    pub(super) fn poll_scripts(&mut self) {
        // An edit that landed within a drag would join its undo step.
        let is_dragging = self.is_in_gesture() || self.egui().dragged_id().is_some();
        let ended = if is_dragging { None } else { self.open.services.scripts.poll() };
        let printed = self.open.services.scripts.take_printed(&self.workers);
        self.open.results.script.printed.append(printed);
        if let Some(ended) = ended {
            self.finish_script(ended);
            self.conclude(Ok(()));
        }
        match self.open.services.scripts.listing.poll() {
            Some(Ok(files)) => self.open.results.script.files = files,
            Some(Err(failure)) => self.notices.report(Err(failure)),
            None => {}
        }
        match self.open.services.scripts.file.poll() {
            Some(Ok(script)) => {
                self.open.results.script.opened = Some(Arc::new(script));
                self.list_scripts();
            }
            Some(Err(failure)) => self.notices.report(Err(failure)),
            None => {}
        }
    }

    /// The console opens if it has anything to show. Otherwise a toast says that the script is done.
    fn finish_script(&mut self, ended: Result<ScriptEnd>) {
        let status = ended.and_then(|ended| match ended {
            ScriptEnd::Succeeded(success) => self.take_script_success(*success).map(ScriptStatus::Done),
            ScriptEnd::Failed(script, failure) => Ok(ScriptStatus::Failed(script, failure)),
        });
        let status = status.unwrap_or_else(|cause| ScriptStatus::Failed(Box::default(), cause.into()));
        let is_silent = self.open.results.script.printed.lines.is_empty();
        match &status {
            ScriptStatus::Done(summary) if is_silent && !self.preferences.dock.is_shown(Pane::Console) => {
                self.notices.toasts.info(summary.clone());
            }
            _ => self.preferences.reveal(Pane::Console),
        }
        self.open.results.script.status = status;
    }

    /// Returns a summary of what the script did.
    fn take_script_success(&mut self, success: ScriptSuccess) -> Result<String> {
        let ScriptSuccess { revision, outcome, exported, warnings } = success;
        for warning in outcome.warnings.iter().chain(&warnings) {
            self.open.results.script.printed.add(&format!("warning: {warning}"));
        }
        let revision_before = self.open.document.revision();
        // What the designer has done meanwhile stays, so the script's edits are made again on top of it.
        let edits = if revision_before == revision {
            vec![Edit::Reload(Box::new(outcome.project))]
        } else {
            outcome.edits
        };
        self.open.document.end_gesture();
        self.apply(&Edit::Named(STEP_LABEL, edits))
            .within(|| "the script's changes cannot be made".into())?;
        self.open.document.end_gesture();

        let is_changed = self.open.document.revision() != revision_before;
        let change =
            if is_changed { "Done. Undo takes all of it back." } else { "Done. Nothing was changed." };
        Ok(match exported.as_slice() {
            [] => change.into(),
            [file] => format!("Exported {}. {change}", file.display()),
            [first, others @ ..] => {
                format!("Exported {} and {} more. {change}", first.display(), others.len())
            }
        })
    }
}
