//! An open project: the one place that applies edits, records them and keeps the tiles in step.

use std::sync::atomic::{AtomicU64, Ordering};

use super::history::{History, State, Step};
use super::{Edit, Export, Level, Project};
use crate::error::Result;
use crate::id::Id;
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

    pub fn level_index(&self) -> usize {
        self.level
    }

    /// Which level is shown is no part of the project, and no step of its history.
    pub fn show_level(&mut self, id: Id) -> Result<()> {
        let level = self.state.project.level_index(id)?;
        self.tiler.update(self.state.project.levels[level].rule_input(&self.state.project.rules))?;
        self.level = level;
        Ok(())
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

    /// For a project that is not as any file has it.
    pub fn mark_unsaved(&mut self) {
        self.saved_revision = new_revision();
    }

    /// Edits up to [`Self::end_gesture`] are one undo step. One that fails changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let (mut project, shown) = (self.state.project.clone(), self.level().id);
        let applied = self.apply_to(&mut project, edit).map(|()| project.release_saved(&self.state.project));
        let level = match applied.and_then(|()| self.retile(&project, shown)) {
            Ok(level) => level,
            Err(refusal) => return self.show_level(shown).and(Err(refusal)),
        };
        if project != self.state.project {
            let state = std::mem::replace(&mut self.state, State { project, revision: new_revision() });
            self.history.record(Step { label: edit.label(), level: shown, state });
        }
        self.level = level;
        Ok(())
    }

    fn apply_to(&mut self, project: &mut Project, edit: &Edit) -> Result<()> {
        let shown = self.level().id;
        let level = self.index_in(project, shown);
        match edit {
            Edit::Several(edits) | Edit::Named(_, edits) => {
                edits.iter().try_for_each(|edit| self.apply_to(project, edit))
            }
            // Only where rules place something is there anything for hand work to hold back.
            Edit::PaintTiles { layer, cells, paint: Paint::ERASED } => {
                let paint = |cells, paint| Edit::PaintTiles { layer: *layer, cells, paint };
                paint(cells.clone(), Paint::UNTOUCHED).apply(project, level)?;
                self.retile(project, shown)?;
                let tiled =
                    project.levels[level].layer(*layer).and_then(|layer| self.tiler.layer(layer.name()));
                let placed =
                    cells.iter().filter(|&&cell| tiled.is_some_and(|it| *it.mark_at(cell) != Mark::Empty));
                paint(placed.copied().collect(), Paint::ERASED).apply(project, level)
            }
            _ => edit.apply(project, level),
        }
    }

    /// Applies an edit that cannot be undone, for callers with no use for a history.
    pub fn apply_for_good(&mut self, edit: &Edit) -> Result<()> {
        self.apply(edit)?;
        self.history = History::default();
        Ok(())
    }

    /// Exporting is no step of the history, which would end Redo, so every state remembers it.
    pub fn remember(&mut self, export: &Export) {
        let remember = |state: &mut State| {
            let exports = &mut state.project.exports;
            match exports.iter_mut().find(|known| known.file == export.file) {
                Some(known) if known.level == export.level => return false,
                Some(known) => known.level = export.level,
                None => exports.push(export.clone()),
            }
            state.revision = new_revision();
            true
        };
        if remember(&mut self.state) {
            self.history.states_mut().for_each(|state| _ = remember(state));
        }
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn abandon_gesture(&mut self) -> Result<()> {
        let (shown, Some(state)) = (self.level().id, self.history.abandon_gesture()) else { return Ok(()) };
        self.state = state;
        self.follow_state(shown)
    }

    pub fn undo(&mut self) -> Result<()> {
        self.travel(self.history.done().saturating_sub(1))
    }

    pub fn redo(&mut self) -> Result<()> {
        self.travel(self.history.done() + 1)
    }

    /// Undoes or redoes until that many steps are done.
    pub fn travel(&mut self, done: usize) -> Result<()> {
        self.history.travel(done, &mut self.state).map_or(Ok(()), |level| self.follow_state(level))
    }

    fn follow_state(&mut self, shown: Id) -> Result<()> {
        self.level = self.index_in(&self.state.project, shown);
        self.show_level(self.level().id)
    }

    /// Where a level is in `project` or, if it is gone, the one that took its place.
    fn index_in(&self, project: &Project, level: Id) -> usize {
        project.level_index(level).unwrap_or(self.level.min(project.levels.len() - 1))
    }

    fn retile(&mut self, project: &Project, shown: Id) -> Result<usize> {
        let level = self.index_in(project, shown);
        self.tiler.update(project.levels[level].rule_input(&project.rules)).map(|()| level)
    }
}
