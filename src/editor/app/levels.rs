//! The commands that add, remove, resize and step through levels.

use super::editor::Editor;
use crate::editor::model::{DialogRequest, LevelCommand, Pane};
use crate::error::Result;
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
            LevelCommand::Step(by) => {
                let index =
                    self.open.workspace.level_index().saturating_add_signed(by).min(project.levels.len() - 1);
                self.show_level(project.levels[index].id);
            }
        }
        Ok(())
    }

    fn add_level(&mut self, level: Level) -> Result<()> {
        let id = level.id;
        self.apply(&Edit::AddLevel(Box::new(level)))?;
        self.preferences.reveal(Pane::Levels);
        self.show_level(id);
        Ok(())
    }
}
