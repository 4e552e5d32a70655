//! Edits, undo and the level that is shown, and keeping the tiles and the workspace in step with them.

use super::editor::Editor;
use crate::editor::model::HistoryAction;
use crate::error::{Error, Result};
use crate::id::LevelId;
use crate::project::{Edit, LevelEdit};

impl Editor {
    /// Edits the project. An edit that is quick to tile is refused here if it cannot be tiled. Any other is made at
    /// once, and taken back if the worker cannot tile it.
    pub(super) fn apply(&mut self, edit: &Edit) -> Result<()> {
        let open = &mut self.open;
        let edited = match open.current_tiles() {
            Some(tiles) => open.project().edited(&*tiles.with_minimal_erasing(edit)?)?,
            None => open.project().edited(edit)?,
        };
        let tiles = open.tiling.tile_if_quick(&edited, open.workspace.index_in(&edited))?;
        open.document.commit(edited, edit.label(), open.workspace.level_id());
        if let Some(tiles) = tiles {
            open.tiling.accept(&open.document, tiles);
        }
        self.follow_project();
        Ok(())
    }

    /// For the edits of the tools.
    pub(super) fn apply_and_automap(&mut self, edit: &Edit) -> Result<()> {
        self.apply(edit)?;
        self.automap_while_drawing(edit)
    }

    /// Edits the level that is shown.
    pub(super) fn edit_level(&mut self, edit: LevelEdit) -> Result<()> {
        self.apply(&edit.in_level(self.open.workspace.level_id()))
    }

    pub(super) fn on_history(&mut self, action: HistoryAction) -> Result<()> {
        match action {
            HistoryAction::EditInstead(edit) => {
                self.open.document.abandon_gesture();
                self.follow_project();
                self.apply_and_automap(&edit)?;
            }
            HistoryAction::EndGesture => self.open.document.end_gesture(),
            HistoryAction::AbandonGesture => self.open.document.abandon_gesture(),
            HistoryAction::Travel(done) => self.travel(done),
        }
        Ok(())
    }

    /// Undoes or redoes until that many steps are done, and shows the level of the last step passed.
    pub(super) fn travel(&mut self, done: usize) {
        if let Some(level) = self.open.document.travel(done) {
            self.show_level(level);
        }
    }

    /// Clears references to what the project no longer has, and makes the tiles current if that is quick.
    pub(super) fn follow_project(&mut self) {
        self.show_level(self.open.workspace.level_id());
    }

    /// Shows a level or, if the project does not have it, the one that took the shown level's place.
    pub(super) fn show_level(&mut self, level: LevelId) {
        self.point_workspace_at(level);
        let open = &mut self.open;
        if let Err(refusal) = open.tiling.catch_up(&open.document, open.workspace.level_index()) {
            self.take_back_untileable(refusal);
        }
        self.clip_selection();
    }

    /// Takes what the tiling workers have made.
    pub(super) fn poll_tiling(&mut self) {
        let open = &mut self.open;
        if let Err(refusal) = open.tiling.poll(&open.document, open.workspace.level_index()) {
            self.take_back_untileable(refusal);
        }
        if self.open.current_tiles().is_none() {
            self.follow_project();
        }
        self.clip_selection();
    }

    fn point_workspace_at(&mut self, level: LevelId) {
        let open = &mut self.open;
        let old = open.workspace.level_id();
        open.workspace.show_level(open.document.project(), level);
        let new = open.workspace.level_id();
        if new != old {
            open.services.generation.cancel();
            open.services.analyser.cancel();
            open.results.analysis = None;
            self.views.map.change_level(old, new);
            self.views.gesture.cancel();
            self.queue.drop_input();
            open.show_own_tileset();
            open.carry_neighbours_over();
        }
        let rules = &open.document.project().rules;
        let lattice = open.level().lattice;
        open.services.rule_statistics.drop_stale_check(
            rules,
            open.workspace.rules.list,
            lattice,
            &mut open.results,
        );
    }

    fn clip_selection(&mut self) {
        if self.open.workspace.selection.cells.is_some()
            && let Some(tiles) = self.open.current_tiles()
        {
            let area = self.open.workspace.surface(self.open.project()).area(tiles);
            self.open.workspace.selection.clip_to(area);
        }
    }

    /// Goes back to the last state that had all its tiles, since the present one cannot have any.
    fn take_back_untileable(&mut self, refusal: Error) {
        let open = &mut self.open;
        let checkpoint = open.tiling.checkpoint();
        let tiles = checkpoint.tiles.clone();
        let level = tiles.level().id;
        let document = &mut open.document;
        let steps_before = document.history().done();
        if document.revision() != checkpoint.revision && !document.revert_to(checkpoint.revision) {
            // The checkpoint was left by Undo or Redo, or it lies within a step.
            document.travel(checkpoint.steps_done);
            if document.revision() != checkpoint.revision {
                let label = document.history().undo_label().unwrap_or("edit");
                document.undo();
                document.commit(tiles.project().clone(), label, level);
                document.end_gesture();
            }
        }
        let steps_taken_back = steps_before.saturating_sub(document.history().done());
        open.tiling.accept(&open.document, tiles);
        self.views.gesture.cancel();
        self.point_workspace_at(level);
        self.notices.report(Err(refusal));
        if steps_taken_back > 1 {
            let text =
                format!("The last {steps_taken_back} steps were taken back, since they could not be tiled.");
            self.notices.toasts.error(text);
        }
    }
}
