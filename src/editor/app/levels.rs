//! The commands that add, remove, resize and step through levels.

use super::editor::Editor;
use crate::editor::model::{DialogRequest, LevelCommand, Pane};
use crate::error::Result;
use crate::id::LevelId;
use crate::project::{Edit, Level, LevelEdit};

impl Editor {
    pub(super) fn run_on_level(&mut self, command: LevelCommand) -> Result<()> {
        let project = self.open.project();
        let level = self.open.level();
        match command {
            LevelCommand::Add => self.add_level(project.blank_level(level, level.size))?,
            LevelCommand::Duplicate => self.add_level(project.copy_of_level(level))?,
            LevelCommand::Remove => self.apply(&Edit::RemoveLevel(level.id))?,
            LevelCommand::Resize => self.open_dialog(DialogRequest::Resize),
            LevelCommand::Crop => {
                let bounds = self.selected_area()?;
                self.open.workspace.selection.select_only(None);
                self.views.map.fit();
                self.edit_level(LevelEdit::Resize(bounds))?;
            }
            LevelCommand::Cut => {
                let edit = project.cutting(level, self.selected_area()?.min)?;
                self.open.workspace.selection.select_only(None);
                self.views.map.hold_still();
                self.apply(&edit)?;
            }
            LevelCommand::Step(by) => {
                let index =
                    self.open.workspace.level_index().saturating_add_signed(by).min(project.levels.len() - 1);
                self.enter_level(project.levels[index].outline().id)?;
            }
        }
        Ok(())
    }

    /// Shows a level that the designer has asked for, unless its file is damaged.
    pub(super) fn enter_level(&mut self, id: LevelId) -> Result<()> {
        let project = self.open.project();
        project.levels[project.level_index(id)?].ensure_readable()?;
        self.show_level(id);
        Ok(())
    }

    pub(super) fn enter_neighbour(&mut self, id: LevelId) -> Result<()> {
        let project = self.open.project();
        let apart = project.levels[project.level_index(id)?].position - self.open.level().position;
        self.views.map.share_camera(id, apart);
        self.enter_level(id)
    }

    fn add_level(&mut self, level: Level) -> Result<()> {
        let id = level.id;
        self.apply(&Edit::AddLevel(Box::new(level)))?;
        self.preferences.reveal(Pane::Levels);
        self.show_level(id);
        Ok(())
    }
}
