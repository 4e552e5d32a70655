//! An open project: the one place that applies edits, records them and keeps the tiles in step.

use std::sync::atomic::{AtomicU64, Ordering};

use super::history::{History, State};
use super::{Edit, Level, Project};
use crate::error::Result;
use crate::rules::{Mark, Tiler};
use crate::tileset::Paint;

#[derive(Debug)]
pub struct Document {
    state: State,
    level: usize,
    tiler: Tiler,
    history: History,
    saved_revision: u64,
}

/// Unique across documents too, so that a cache keyed by it is safe when another project is opened.
fn new_revision() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Ordering::Relaxed)
}

impl Document {
    /// Tiles one level of a valid project.
    pub fn new(project: Project, level: usize) -> Result<Self> {
        let tiler = Tiler::new(project.levels[level].rule_input(&project.rules))?;
        let revision = new_revision();
        let state = State { project, revision };
        Ok(Self { state, level, tiler, history: History::default(), saved_revision: revision })
    }

    /// A copy with no history, for work on another thread.
    pub fn snapshot(&self) -> Self {
        Self { state: self.state.clone(), tiler: self.tiler.clone(), history: History::default(), ..*self }
    }

    pub fn project(&self) -> &Project {
        &self.state.project
    }

    pub fn level(&self) -> &Level {
        &self.state.project.levels[self.level]
    }

    pub fn tiler(&self) -> &Tiler {
        &self.tiler
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn revision(&self) -> u64 {
        self.state.revision
    }

    pub fn is_modified(&self) -> bool {
        self.state.revision != self.saved_revision
    }

    pub fn mark_saved(&mut self) {
        self.history.end_gesture();
        self.saved_revision = self.state.revision;
    }

    /// Edits up to [`Self::end_gesture`] are one undo step. One that fails changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let mut project = self.state.project.clone();
        if let Edit::PaintTiles { layer, cells, paint: Paint::ERASED } = edit {
            // Only where rules place something is there anything for hand work to hold back.
            let paint = |cells, paint| Edit::PaintTiles { layer: *layer, cells, paint };
            paint(cells.clone(), Paint::UNTOUCHED).apply(&mut project, self.level)?;
            self.retile(&project)?;
            let tiled = self.level().layer(*layer).and_then(|layer| self.tiler.layer(layer.name()));
            let placed =
                cells.iter().filter(|&&cell| tiled.is_some_and(|it| *it.mark_at(cell) != Mark::Empty));
            paint(placed.copied().collect(), Paint::ERASED).apply(&mut project, self.level)?;
        } else {
            edit.apply(&mut project, self.level)?;
        }
        self.retile(&project)?;
        if project != self.state.project {
            let before = std::mem::replace(&mut self.state, State { project, revision: new_revision() });
            self.history.record(edit.label(), before);
        }
        Ok(())
    }

    /// Applies an edit that cannot be undone, for callers with no use for a history.
    pub fn apply_for_good(&mut self, edit: &Edit) -> Result<()> {
        self.apply(edit)?;
        self.history = History::default();
        Ok(())
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn abandon_gesture(&mut self) -> Result<()> {
        let state = self.history.abandon_gesture();
        self.restore(state)
    }

    pub fn undo(&mut self) -> Result<()> {
        let state = self.history.undo(&self.state);
        self.restore(state)
    }

    pub fn redo(&mut self) -> Result<()> {
        let state = self.history.redo(&self.state);
        self.restore(state)
    }

    fn restore(&mut self, state: Option<State>) -> Result<()> {
        let Some(state) = state else { return Ok(()) };
        self.retile(&state.project)?;
        self.state = state;
        Ok(())
    }

    fn retile(&mut self, project: &Project) -> Result<()> {
        self.tiler.update(project.levels[self.level].rule_input(&project.rules))
    }
}
