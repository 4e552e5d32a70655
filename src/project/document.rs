//! An open project: its present state, its history, and whether it differs from its file.

use std::sync::atomic::{AtomicU64, Ordering};

use super::export::Export;
use super::history::{History, Snapshot};
use super::model::Project;
use crate::id::LevelId;

#[derive(Debug)]
pub struct Document {
    current: Snapshot,
    history: History,
    saved_revision: u64,
}

/// Revisions are unique across documents too, so a cache that is keyed by one is safe when another project opens.
fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    /// The project must be valid.
    pub fn new(project: Project) -> Self {
        let revision = new_revision();
        Self {
            current: Snapshot { project, revision },
            history: History::default(),
            saved_revision: revision,
        }
    }

    #[cfg(test)]
    pub(super) fn with_history(project: Project, history: History) -> Self {
        Self { history, ..Self::new(project) }
    }

    pub fn project(&self) -> &Project {
        &self.current.project
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn revision(&self) -> u64 {
        self.current.revision
    }

    pub fn is_modified(&self) -> bool {
        self.current.revision != self.saved_revision
    }

    /// Notes that the file holds this revision. The project may have been edited since it was written.
    pub fn mark_saved(&mut self, revision: u64) {
        self.saved_revision = revision;
    }

    /// Notes that no file holds any revision of the project.
    pub fn mark_unsaved(&mut self) {
        self.saved_revision = new_revision();
    }

    #[cfg(test)]
    pub fn apply(&mut self, edit: &super::edit::Edit, shown: LevelId) -> crate::error::Result<()> {
        let project = self.project().edited(edit)?;
        self.commit(project, edit.label(), shown);
        Ok(())
    }

    /// Takes the result of [`Project::edited`]. The commits up to [`Self::end_gesture`] are one undo step, and undoing
    /// it shows the level `shown` again.
    pub fn commit(&mut self, project: Project, label: &'static str, shown: LevelId) {
        if project != self.current.project {
            let before = std::mem::replace(&mut self.current, Snapshot { project, revision: new_revision() });
            self.history.record(label, shown, before);
        }
    }

    /// Adds an export to those that the project remembers. This is no step of the history, which would end
    /// Redo, so every snapshot gets it.
    pub fn remember(&mut self, export: &Export) {
        if remember_in(&mut self.current, export) {
            for snapshot in self.history.snapshots_mut() {
                remember_in(snapshot, export);
            }
        }
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture(&self.current.project);
    }

    /// Takes back the edits of the gesture that is going on, and leaves no step for them.
    pub fn abandon_gesture(&mut self) {
        if let Some(before) = self.history.abandon_gesture() {
            self.current = before;
        }
    }

    /// Returns the level to show, if there was a step to undo. That level may no longer exist.
    pub fn undo(&mut self) -> Option<LevelId> {
        self.travel(self.history.done().saturating_sub(1))
    }

    #[cfg(test)]
    pub fn redo(&mut self) -> Option<LevelId> {
        self.travel(self.history.done() + 1)
    }

    /// Undoes or redoes until that many steps are done, and returns the level of the last step passed.
    pub fn travel(&mut self, done: usize) -> Option<LevelId> {
        self.history.travel(done, &mut self.current)
    }

    /// Takes back every step since a revision, for good. Returns whether Undo could still reach that revision.
    pub fn revert_to(&mut self, revision: u64) -> bool {
        let Some(done) = self.history.steps_at(revision) else { return false };
        self.travel(done);
        self.history.forget_redo();
        true
    }
}

/// Returns whether the snapshot changed.
fn remember_in(snapshot: &mut Snapshot, export: &Export) -> bool {
    let exports = &mut snapshot.project.exports;
    match exports.iter_mut().find(|known| known.file == export.file) {
        Some(known) if known.level == export.level && known.links_files == export.links_files => {
            return false;
        }
        Some(known) => *known = Export { on_save: known.on_save, ..export.clone() },
        None => exports.push(export.clone()),
    }
    snapshot.revision = new_revision();
    true
}
