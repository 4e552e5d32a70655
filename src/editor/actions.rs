//! What each command does.

use super::commands::Command;
use super::files::Question;
use super::panels::Browser;
use super::session::Session;
use super::state::{Ink, Tab, Tool};
use super::{Editor, Result};
use crate::play::Game;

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
            Command::Undo | Command::Cancel if self.tasks.is_generating() => self.cancel_generating(),
            Command::Undo => self.document.undo()?,
            Command::Redo => self.document.redo()?,
            Command::Generate => self.generate_another()?,
            Command::LoadPreset => {
                self.choose_file("Load preset", &["json"], None, |editor, path| editor.use_preset(&path))
            }
            Command::SavePreset => self.save_preset(),
            Command::BrowseSeeds => {
                self.state.browser = self.state.browser.take().xor(Some(Browser::default()))
            }
            Command::Stages => self.state.insight.stage = self.state.insight.stage.xor(Some(0)),
            Command::Pin | Command::Unpin => self.set_pinned(command == Command::Pin)?,
            Command::RegenerateSelection => self.regenerate(Some(self.selection()?))?,
            Command::MakeTemplate => self.make_template()?,
            Command::Overlay(overlay) => {
                self.state.insight.overlays = &self.state.insight.overlays ^ &[overlay].into()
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

    fn cancel_generating(&mut self) {
        self.tasks.stop_generating();
        // The panel goes back to the recipe of the level that stays.
        self.state.expect_recipe(None);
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
