//! Whether a command can be given, and whether what it switches is on.

use super::brush::Ink;
use super::command::{
    ChangesCommand, Command, LayerCommand, LevelCommand, ObjectCommand, PlayCommand, SelectionCommand, Switch,
};
use super::context::Context;
use crate::formats::tiled::ObjectTemplate;

impl Context<'_> {
    pub fn is_available(&self, command: Command) -> bool {
        let workspace = self.workspace;
        let has_stamp = matches!(workspace.brush.ink, Ink::Stamp(_));
        match command {
            Command::Undo => self.document.history().undo_label().is_some(),
            Command::Redo => self.document.history().redo_label().is_some(),
            Command::Game(PlayCommand::Replay) => self.is_playing() || !self.play.runs.is_empty(),
            Command::Game(
                PlayCommand::Pause | PlayCommand::Step | PlayCommand::Speed(_) | PlayCommand::NoClip,
            ) => self.is_playing(),
            Command::Hints => !self.project().is_imported(),
            Command::Relink => self.art.sheets.iter().any(|sheet| sheet.missing_image().is_some()),
            Command::EditAsGraph => !self.level().plan.rooms.is_empty(),
            Command::SaveGraph => {
                workspace.generator.recipe.graph.is_some() || !self.level().plan.rooms.is_empty()
            }
            Command::Changes(ChangesCommand::MarkResolved) => self.results.conflicts.is_some(),
            Command::Retile => self.project().has_imported_tiles(),
            Command::Flip(_) => has_stamp || self.flips_entities(),
            Command::Object(command) => self.can_do_to_entities(command),
            Command::Selection(SelectionCommand::NudgeByPixel(_)) => {
                !workspace.selection.entities().is_empty()
            }
            Command::SaveStamp => has_stamp || !workspace.selection.is_empty(),
            Command::Selection(SelectionCommand::Paste) => workspace.clipboard.is_some(),
            Command::Selection(SelectionCommand::All | SelectionCommand::Invert) => true,
            Command::Selection(_) | Command::Layer(LayerCommand::ViaCopy | LayerCommand::ViaCut) => {
                !workspace.selection.is_empty()
            }
            Command::Pin
            | Command::Unpin
            | Command::RegenerateSelection
            | Command::MakeTemplate
            | Command::Level(LevelCommand::Crop | LevelCommand::Cut) => workspace.selection.cells.is_some(),
            Command::Level(LevelCommand::Remove | LevelCommand::Step(_)) => self.project().levels.len() > 1,
            _ => true,
        }
    }

    /// Whether Mirror, Flip and Turn are for the selected entities, and not for the stamp on the brush.
    pub fn flips_entities(&self) -> bool {
        let brush = &self.workspace.brush;
        let paints_stamp = brush.tool.inks() && matches!(brush.ink, Ink::Stamp(_));
        !paints_stamp && !self.workspace.selection.entities().is_empty()
    }

    fn can_do_to_entities(&self, command: ObjectCommand) -> bool {
        let selected = self.workspace.selection.entities();
        let Some((layer, first)) = selected.first() else { return false };
        let has_sprite = self.pose(*layer, first).sprite.is_some();
        let is_instance = ObjectTemplate::of(self.project(), first).is_some();
        match command {
            ObjectCommand::Restack(_) => true,
            ObjectCommand::NaturalSize => has_sprite,
            ObjectCommand::TakeBrushTile => has_sprite && self.workspace.brush.ink.single_tile().is_some(),
            ObjectCommand::MakeTemplate => selected.len() == 1 && self.is_on_tiled_map(),
            ObjectCommand::UpdateTemplate => selected.len() == 1 && is_instance,
            ObjectCommand::ResetToTemplate | ObjectCommand::Detach => is_instance,
        }
    }

    pub fn is_on(&self, command: Command) -> bool {
        let workspace = self.workspace;
        let session = self.play.session.as_ref();
        match command {
            Command::Tool(tool) => workspace.brush.tool == tool && !workspace.view.world,
            Command::Switch(switch) => self.is_switched_on(switch),
            Command::Overlay(overlay) => workspace.view.overlays.contains(&overlay),
            Command::Layer(LayerCommand::Solo) => workspace.layers.solo.is_some(),
            Command::PlayOverlay(overlay) => self.play.overlays.contains(&overlay),
            Command::Game(PlayCommand::Pause) => session.is_some_and(|session| session.is_paused),
            Command::Game(PlayCommand::NoClip) => session.is_some_and(|session| session.game.is_no_clip()),
            _ => false,
        }
    }

    fn is_switched_on(&self, switch: Switch) -> bool {
        let view = &self.workspace.view;
        let tip = &self.workspace.brush.tip;
        match switch {
            Switch::World => view.world,
            Switch::Grid => view.grid,
            Switch::PaletteGrid => self.preferences.palette_grid,
            Switch::DimOthers => view.dims_others,
            Switch::Terrain => view.terrain,
            Switch::HandWork => view.hand_work,
            Switch::Neighbours => view.neighbours,
            Switch::Automap => self.workspace.brush.automaps,
            Switch::Minimap => view.minimap,
            Switch::Animation => view.animation,
            Switch::LinkFiles => self.preferences.links_files,
            Switch::OwnFileDialog => self.preferences.uses_own_file_dialog,
            Switch::Mute => self.preferences.volume.is_muted,
            Switch::Random => tip.random,
            Switch::MirrorX => tip.mirror[0],
            Switch::MirrorY => tip.mirror[1],
        }
    }
}
