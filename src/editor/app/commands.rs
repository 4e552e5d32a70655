//! What each command does.

use std::sync::Arc;

use super::editor::Editor;
use super::file_tasks::{FilePurpose, FileTask, Leaving, SaveTarget};
use super::workspace::toggle;
use crate::editor::model::{Command, DialogRequest, FileToLoad, Ink, MAX_BRUSH, Pane, Tool, usual_layout};
use crate::error::Result;
use crate::project::Edit;
use crate::tileset::Flips;

impl Editor {
    pub(super) fn run_command(&mut self, command: Command) -> Result<()> {
        let is_generating = self.open.services.generation.is_running();
        let is_running_script = self.open.services.scripts.is_running();
        let is_playing = self.open.play.session.is_some();
        let steps_done = self.open.document.history().done();
        let workspace = &mut self.open.workspace;
        match command {
            Command::New => self.confirm(Leaving::New),
            Command::NewEmpty => self.open_dialog(DialogRequest::NewProject),
            Command::Open => self.confirm(Leaving::Open(None)),
            Command::Quit => self.confirm(Leaving::Quit),
            Command::Recover => self.offer_recovery_or_say_so(),
            Command::Save => {
                self.files.tasks.push_back(FileTask::Save { target: SaveTarget::OwnFile, then: None })
            }
            Command::SaveAs => self.choose_file(FilePurpose::Save { then: None }),
            Command::Export(format) => self.choose_export_file(format),
            Command::ExportAgain => self.export_again(),
            Command::Exports => self.open_dialog(DialogRequest::Exports),
            Command::Relink => self.open_dialog(DialogRequest::Relink),
            Command::LoadTileset => self.choose_file(FilePurpose::Load(FileToLoad::Tileset)),
            Command::LoadRules => self.choose_file(FilePurpose::Load(FileToLoad::Rules)),
            Command::LoadPreset => self.choose_file(FilePurpose::Load(FileToLoad::Preset)),
            Command::SaveRules => self.choose_file(FilePurpose::SaveRules),
            Command::LoadGraph => self.choose_file(FilePurpose::Load(FileToLoad::RoomGraph)),
            Command::SaveGraph => self.choose_file(FilePurpose::SaveGraph(self.graph_to_save()?)),
            Command::SavePreset => self.choose_file(FilePurpose::SavePreset),

            Command::Undo | Command::Cancel if is_generating => self.cancel_generating(),
            Command::Play | Command::Cancel if is_playing => self.stop_playing(),
            Command::Cancel if is_running_script => self.cancel_script(),
            Command::Cancel => self.deselect(),
            Command::Undo => self.travel(steps_done.saturating_sub(1)),
            Command::Redo => self.travel(steps_done + 1),
            Command::Retile => self.apply(&Edit::Retile)?,
            Command::Automap => self.automap()?,
            Command::Changes(command) => self.run_on_changes(command)?,
            Command::Selection(command) => self.run_on_selection(command)?,
            Command::Object(command) => self.run_on_objects(command)?,
            Command::Level(command) => self.run_on_level(command)?,
            Command::Layer(command) => self.run_on_layer(command)?,

            Command::Generate => self.generate_another()?,
            Command::GenerateNewLevel => self.generate_new_level()?,
            Command::ShowContent => workspace.generator.shows_content = !workspace.generator.shows_content,
            Command::EditAsGraph => self.edit_as_graph()?,
            Command::UseAsExample => self.use_as_example()?,
            Command::MoreLikeThis => self.make_more_like_this()?,
            Command::BrowseSeeds => workspace.generator.browses_seeds = !workspace.generator.browses_seeds,
            Command::Stages => workspace.generator.stage = workspace.generator.stage.xor(Some(0)),
            Command::Pin => self.pin_selection()?,
            Command::Unpin => self.unpin_selection()?,
            Command::RegenerateSelection => self.regenerate_selection()?,
            Command::MakeTemplate => self.make_template()?,

            Command::Play => self.play()?,
            Command::Game(command) => self.run_in_play(command)?,
            Command::PlayOverlay(overlay) => toggle(&mut self.open.play.overlays, overlay),

            Command::Tool(tool) => self.take_tool(tool),
            Command::Flip(flips) => self.flip(flips)?,
            Command::GrowBrush(by) => {
                workspace.brush.tip.size = (workspace.brush.tip.size + by).clamp(1, MAX_BRUSH)
            }
            Command::SaveStamp => self.save_stamp()?,

            Command::Switch(switch) => self.flip_switch(switch),
            Command::Overlay(overlay) => toggle(&mut workspace.view.overlays, overlay),
            Command::Fit if workspace.view.world => self.views.world.fit(),
            Command::Fit => self.views.map.fit(),
            Command::ZoomIn => self.step_zoom(1),
            Command::ZoomOut => self.step_zoom(-1),
            Command::Pane(pane) => self.preferences.reveal(pane),
            Command::ResetLayout => self.preferences.dock = usual_layout(),
            Command::Palette => {
                self.list_scripts();
                self.open_dialog(DialogRequest::Palette);
            }
            Command::Shortcuts => self.open_dialog(DialogRequest::Shortcuts),
            Command::Hints => self.preferences.hints_read = 0,
        }
        Ok(())
    }

    fn take_tool(&mut self, tool: Tool) {
        self.open.workspace.brush.tool = tool;
        self.open.workspace.view.world = false;
        if tool == Tool::Inspect {
            self.preferences.reveal(Pane::Why);
        }
    }

    fn flip(&mut self, flips: Flips) -> Result<()> {
        if self.context().flips_entities() {
            return self.flip_objects(flips);
        }
        let lattice = self.open.level().lattice;
        let flips = if flips == Flips::CLOCKWISE { Flips::least_turn(lattice) } else { flips };
        if let Ink::Stamp(stamp) = &mut self.open.workspace.brush.ink {
            *stamp = Arc::new(stamp.turned(flips, lattice));
        }
        Ok(())
    }

    fn step_zoom(&mut self, steps: i32) {
        if self.open.workspace.view.world {
            self.views.world.step_zoom(steps);
        } else {
            self.views.map.step_zoom(steps);
        }
    }
}
