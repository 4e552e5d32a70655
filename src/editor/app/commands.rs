//! What each command does.

use std::sync::Arc;

use super::commands::Command;
use super::dock::{Dock, Pane};
use super::panels::{Browser, Dialog, PaletteDialog};
use super::questions::Leaving;

use super::state::{Ink, MAX_BRUSH};
use super::tools::Tool;
use super::{Editor, Result};

impl Editor {
    pub(super) fn run(&mut self, command: Command) -> Result<()> {
        let state = &mut self.state;
        match command {
            Command::New => self.confirm(Leaving::New)?,
            Command::NewEmpty => self.confirm(Leaving::NewEmpty)?,
            Command::Open => self.confirm(Leaving::Open(None))?,
            Command::Quit => self.confirm(Leaving::Quit)?,
            Command::Recover => {
                if !self.offer_recovery() {
                    self.toasts.info("There is no work to recover.".into());
                }
            }
            Command::Save => self.save(None)?,
            Command::SaveAs => self.save_as(None),
            Command::Export(format) => self.export(format),
            Command::ExportAgain => self.export_again(),
            Command::Exports => state.dialog = Some(Dialog::Exports(self.path.clone())),
            Command::Relink => state.dialog = Some(Dialog::Relink),
            Command::Retile => self.document.apply(&crate::project::Edit::Retile)?,
            Command::LoadTileset => self.load_tileset(),
            Command::LoadRules => self.load_rules(),
            Command::SaveRules => self.save_rules(),
            Command::Undo | Command::Cancel if self.tasks.is_generating() => self.cancel_generating(),
            Command::Undo => self.document.undo()?,
            Command::Redo => self.document.redo()?,
            Command::Selection(command) => self.run_on_selection(command)?,
            Command::Level(command) => self.run_on_level(command)?,
            Command::Layer(command) => self.run_on_layer(command)?,
            Command::Generate => self.generate_another()?,
            Command::LoadPreset => {
                self.choose_file("Load preset", &["json"], None, |editor, path| editor.use_preset(&path))
            }
            Command::SavePreset => self.save_preset(),
            Command::BrowseSeeds => state.browser = state.browser.take().xor(Some(Browser::default())),
            Command::Stages => state.insight.stage = state.insight.stage.xor(Some(0)),
            Command::Pin | Command::Unpin => self.set_pinned(command == Command::Pin)?,
            Command::RegenerateSelection => self.regenerate(Some(self.selection()?))?,
            Command::MakeTemplate => self.make_template()?,
            Command::Overlay(overlay) => state.insight.overlays = &state.insight.overlays ^ &[overlay].into(),
            Command::Play | Command::Cancel if state.play.session.is_some() => self.stop_playing(),
            Command::Play => self.play(None, false)?,
            Command::Game(command) => self.run_in_play(command)?,
            Command::PlayOverlay(overlay) => state.play.overlays = &state.play.overlays ^ &[overlay].into(),
            Command::Cancel => state.let_go(),
            Command::Tool(tool) => {
                (state.tool, state.world) = (tool, false);
                if tool == Tool::Inspect {
                    state.preferences.dock.reveal(Pane::Why);
                }
            }
            Command::Flip(flips) => {
                if let Ink::Stamp(stamp) = &mut state.ink {
                    *stamp = Arc::new(stamp.turned(flips));
                }
            }
            Command::GrowBrush(by) => state.brush.size = (state.brush.size + by).clamp(1, MAX_BRUSH),
            Command::SaveStamp => self.save_stamp()?,
            Command::Switch(switch) => *state.switch(switch) ^= true,
            Command::Fit if state.world => self.world.fit(),
            Command::Fit => self.viewport.fit(),
            Command::ZoomIn | Command::ZoomOut => self.zoom(command == Command::ZoomIn),
            Command::Pane(pane) => state.preferences.dock.reveal(pane),
            Command::ResetLayout => state.preferences.dock = Dock::default(),
            Command::Palette => state.dialog = Some(Dialog::Palette(PaletteDialog::default())),
            Command::Hints => state.preferences.hints_read = 0,
            Command::Shortcuts => state.dialog = Some(Dialog::Shortcuts),
        }
        Ok(())
    }

    fn zoom(&mut self, inwards: bool) {
        if self.state.world { &mut self.world.navigator } else { &mut self.viewport.navigator }
            .step_zoom(inwards);
    }

    fn cancel_generating(&mut self) {
        self.tasks.stop_generating();
        // The panel goes back to the recipe of the level that stays.
        self.state.expect_recipe(None);
    }
}
