//! Undo by snapshots. A snapshot shares all that an edit left alone, and no kind of edit can be missed.

use std::collections::VecDeque;

use super::model::Project;
use crate::id::LevelId;

/// When the history passes either limit, its oldest steps are dropped. The latest step always stays.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: usize,
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1000, bytes: 512 << 20 }
    }
}

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub project: Project,
    /// No two snapshots with different projects have the same revision.
    pub revision: u64,
}

#[derive(Debug)]
struct Step {
    label: &'static str,
    /// The level that was shown when the step was taken. It is shown again when the step is undone or redone.
    level: LevelId,
    /// What undoing or redoing the step leads to.
    snapshot: Snapshot,
    /// The memory that only this step holds. It is measured when the step's gesture ends.
    bytes: usize,
}

/// The edits of one gesture, such as a drag, are one step.
#[derive(Debug, Default)]
pub struct History {
    undo: VecDeque<Step>,
    redo: VecDeque<Step>,
    /// While a gesture is going on, what Redo held before it, in case the gesture is abandoned.
    gesture: Option<VecDeque<Step>>,
    limits: Limits,
}

impl History {
    #[cfg(test)]
    pub(super) fn with_limits(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Notes the snapshot from before an edit, unless the edit continues a gesture.
    pub(super) fn record(&mut self, label: &'static str, level: LevelId, snapshot: Snapshot) {
        if self.gesture.is_none() {
            self.undo.push_back(Step { label, level, snapshot, bytes: 0 });
            self.gesture = Some(std::mem::take(&mut self.redo));
        }
    }

    pub(super) fn end_gesture(&mut self, current: &Project) {
        if self.gesture.is_none() {
            return;
        }
        self.close_step(current);
        let mut bytes = self.bytes();
        while self.undo.len() > 1 && (self.undo.len() > self.limits.steps || bytes > self.limits.bytes) {
            bytes -= self.undo.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    fn close_step(&mut self, current: &Project) {
        if self.gesture.take().is_some()
            && let Some(step) = self.undo.back_mut()
        {
            step.bytes = step.snapshot.project.bytes_not_in(current);
        }
    }

    /// Returns the snapshot from before the gesture, if one is going on.
    pub(super) fn abandon_gesture(&mut self) -> Option<Snapshot> {
        self.redo = self.gesture.take()?;
        self.undo.pop_back().map(|step| step.snapshot)
    }

    /// Undoes or redoes until `done` steps are done, and returns the level of the last step passed.
    pub(super) fn travel(&mut self, done: usize, current: &mut Snapshot) -> Option<LevelId> {
        self.close_step(&current.project);
        let mut level = None;
        while self.undo.len() != done {
            let (from, to) = if self.undo.len() > done {
                (&mut self.undo, &mut self.redo)
            } else {
                (&mut self.redo, &mut self.undo)
            };
            let Some(mut step) = from.pop_back() else { break };
            std::mem::swap(&mut step.snapshot, current);
            level = Some(step.level);
            to.push_back(step);
        }
        level
    }

    /// How many steps were done when the project had this revision, if Undo can still go back to it.
    pub(super) fn steps_at(&self, revision: u64) -> Option<usize> {
        self.undo.iter().position(|step| step.snapshot.revision == revision)
    }

    pub(super) fn forget_redo(&mut self) {
        self.redo.clear();
    }

    pub(super) fn snapshots_mut(&mut self) -> impl Iterator<Item = &mut Snapshot> {
        let steps = self.undo.iter_mut().chain(&mut self.redo).chain(self.gesture.iter_mut().flatten());
        steps.map(|step| &mut step.snapshot)
    }

    /// About how much memory the steps that can be undone hold.
    pub(super) fn bytes(&self) -> usize {
        self.undo.iter().map(|step| step.bytes).sum()
    }

    /// How many steps can be undone.
    pub fn done(&self) -> usize {
        self.undo.len()
    }

    /// The label of every step, oldest first, whether it is done or undone.
    pub fn labels(&self) -> Vec<&'static str> {
        self.undo.iter().chain(self.redo.iter().rev()).map(|step| step.label).collect()
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.undo.back().map(|step| step.label)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.redo.back().map(|step| step.label)
    }
}
