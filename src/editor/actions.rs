//! What each command does.

use super::commands::Command;
use super::files::Question;
use super::session::Session;
use super::state::{Ink, Tab, Tool};
use super::{Editor, Result};
use crate::generate::generate;
use crate::play::Game;
use crate::project::Edit;

/// Rolled seeds stay short enough to note down.
const SEEDS: u64 = 1_000_000;

impl Editor {
    pub(super) fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::New => self.confirm(Question::New)?,
            Command::Open => self.confirm(Question::Open(None))?,
            Command::Quit => self.confirm(Question::Quit)?,
            Command::Save => self.save(None)?,
            Command::SaveAs => self.save_as(None),
            Command::Export(format) => self.export(format),
            Command::LoadTileset => self.load_tileset(),
            Command::LoadRules => self.load_rules(),
            Command::SaveRules => self.save_rules(),
            Command::Undo => self.document.undo()?,
            Command::Redo => self.document.redo()?,
            Command::Generate => {
                // Asked for the level that is already there, the designer wants another.
                if self.document.level().recipe.as_ref() == Some(&self.state.recipe) {
                    self.state.recipe.seed = rand::random_range(1..SEEDS);
                }
                self.regenerate();
            }
            Command::Play | Command::Cancel if self.session.is_some() => self.session = None,
            Command::Play => self.start_playing()?,
            Command::Cancel => {
                (self.state.selection, self.state.slot, self.state.workbench.pinned) = (None, None, None)
            }
            Command::Tool(tool) => {
                self.state.tool = tool;
                if tool == Tool::Inspect {
                    self.state.tab = Tab::Why;
                }
            }
            Command::Flip(flips) => {
                if let Ink::Tile(tile) = &mut self.state.ink {
                    *tile = tile.flipped(flips);
                }
            }
            Command::Fit => self.viewport.fit(),
            Command::ZoomIn => self.viewport.zoom_by(2.0),
            Command::ZoomOut => self.viewport.zoom_by(0.5),
            Command::Grid => self.state.show_grid ^= true,
            Command::Terrain => self.state.show_terrain ^= true,
        }
        Ok(())
    }

    /// Runs the generator panel's recipe, in place of any run that is still going.
    pub(super) fn regenerate(&mut self) {
        let recipe = self.state.recipe.clone();
        let apply = |editor: &mut Self, generated: crate::project::Generated| {
            let (size, recipe) = (editor.document.level().size, generated.recipe.clone());
            editor.document.apply(&Edit::Generate(generated))?;
            editor.state.expect_recipe(recipe);
            if editor.document.level().size != size {
                editor.viewport.fit();
            }
            Ok(())
        };
        self.tasks.generate(move || generate(&recipe), apply);
    }

    fn start_playing(&mut self) -> Result<()> {
        let game = Game::start(&self.document)?;
        let speakers = self.host.open_speakers();
        if let Err(cause) = &speakers
            && !std::mem::replace(&mut self.told_of_silence, true)
        {
            self.toasts.info(format!("No sound device, so Play is silent ({cause})"));
        }
        self.session = Some(Session::new(game, speakers.ok()));
        Ok(())
    }
}
