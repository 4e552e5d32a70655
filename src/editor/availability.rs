//! Whether a command can be given now, and whether what it switches is on.

use super::View;
use super::commands::{Command, LayerCommand, LevelCommand, PlayCommand, SelectionCommand};
use super::state::Ink;

impl View<'_> {
    pub(super) fn is_available(&self, command: Command) -> bool {
        let (state, history) = (&self.state, self.document.history());
        let has_selection = state.selection.is_some() || !state.roster.chosen().is_empty();
        match command {
            Command::Undo => history.undo_label().is_some(),
            Command::Redo => history.redo_label().is_some(),
            Command::Game(PlayCommand::Replay) => state.play.session.is_some() || !state.play.runs.is_empty(),
            Command::Game(
                PlayCommand::Pause | PlayCommand::Step | PlayCommand::Speed(_) | PlayCommand::NoClip,
            ) => state.play.session.is_some(),
            Command::Relink => self.art.sheets.iter().any(|sheet| sheet.problem.is_some()),
            Command::Retile => self.document.project().has_saved_tiles(),
            Command::Flip(_) => matches!(state.ink, Ink::Stamp(_)),
            Command::SaveStamp => has_selection || matches!(state.ink, Ink::Stamp(_)),
            Command::Selection(SelectionCommand::Paste) => state.clipboard.is_some(),
            Command::Selection(SelectionCommand::All | SelectionCommand::Invert) => true,
            Command::Selection(_) => has_selection,
            Command::Pin
            | Command::Unpin
            | Command::RegenerateSelection
            | Command::MakeTemplate
            | Command::Level(LevelCommand::Crop) => state.selection.is_some(),
            Command::Level(LevelCommand::Remove | LevelCommand::Step(_)) => {
                self.document.project().levels.len() > 1
            }
            _ => true,
        }
    }

    pub(super) fn is_on(&mut self, command: Command) -> bool {
        match command {
            Command::Tool(tool) => self.state.tool == tool && !self.state.world,
            Command::Switch(switch) => *self.state.switch(switch),
            Command::Overlay(overlay) => self.state.insight.overlays.contains(&overlay),
            Command::Layer(LayerCommand::Solo) => self.state.solo.is_some(),
            Command::PlayOverlay(overlay) => self.state.play.overlays.contains(&overlay),
            Command::Game(PlayCommand::Pause) => {
                self.state.play.session.as_ref().is_some_and(|session| session.is_paused)
            }
            Command::Game(PlayCommand::NoClip) => {
                self.state.play.session.as_ref().is_some_and(|session| session.game.is_no_clip())
            }
            _ => false,
        }
    }
}
