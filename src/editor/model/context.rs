//! The read-only view of the editor that panels, dialogs, tools and the viewport get, and their way to emit actions.

use std::cell::RefCell;
use std::path::Path;

use eframe::egui::Ui;

use super::action::{Action, HistoryAction};
use super::art::Art;
use super::play::PlayState;
use super::preferences::Preferences;
use super::results::Results;
use super::workspace::Workspace;
use crate::formats::in_place::Source;
use crate::grid::Rect;
use crate::id::LayerId;
use crate::paint::Surface;
use crate::project::{Document, Edit, Entity, Layer, Level, LevelEdit, Pose, Project, TiledLevel};
use crate::rules::{RuleEdit, RuleSet};

/// The actions that have been emitted and not yet taken.
#[derive(Default)]
pub struct ActionQueue(RefCell<Vec<Action>>);

impl ActionQueue {
    pub fn push(&self, action: impl Into<Action>) {
        self.0.borrow_mut().push(action.into());
    }

    pub fn take(&self) -> Vec<Action> {
        self.0.take()
    }
}

/// Nothing that it shows changes while it is held: an action takes effect after the panels have been drawn.
pub struct Context<'a> {
    pub document: &'a Document,
    /// The file that the project is saved in.
    pub file: Option<&'a Path>,
    /// The files of a project that is saved in place.
    pub source: Option<&'a Source>,
    /// The latest tiles, with the project that they were made from. Unless `tiles_are_current`, that project is an
    /// older one, its level may be another, and the tiles may be right only where they are in view.
    pub tiles: &'a TiledLevel,
    pub tiles_are_current: bool,
    /// The images may lag behind the project's tilesets while they are decoded.
    pub art: &'a Art,
    pub workspace: &'a Workspace,
    pub results: &'a Results,
    pub play: &'a PlayState,
    pub preferences: &'a Preferences,
    /// Whether a dialog is open. The Coverage and Seeds windows do not count.
    pub has_dialog: bool,
    pub actions: &'a ActionQueue,
}

impl<'a> Context<'a> {
    pub fn project(&self) -> &'a Project {
        self.document.project()
    }

    /// The level that is shown.
    pub fn level(&self) -> &'a Level {
        self.workspace.level(self.project())
    }

    pub fn rules(&self) -> &'a RuleSet {
        &self.project().rules
    }

    /// The tiles of the shown level exactly as the project has it, unless they are still being worked out.
    pub fn current_tiles(&self) -> Option<&'a TiledLevel> {
        self.tiles_are_current.then_some(self.tiles)
    }

    /// What the tools read and clear.
    pub fn surface(&self) -> Surface {
        self.workspace.surface(self.project())
    }

    pub fn selected_layer(&self) -> Option<&'a Layer> {
        self.level().layer(self.workspace.layers.selected?)
    }

    /// An entity of the shown level, on the grid of its layer.
    pub fn pose<'e>(&self, layer: LayerId, entity: &'e Entity) -> Pose<'e> {
        let level = self.level();
        self.project()
            .pose(entity, level.layer(layer).map_or(level.projection(), |layer| level.projection_of(layer)))
    }

    pub fn selected_poses(&self) -> Vec<Pose<'a>> {
        self.workspace.selection.entities().iter().map(|(layer, entity)| self.pose(*layer, entity)).collect()
    }

    /// Whether the shown level is saved in a Tiled map.
    pub fn is_on_tiled_map(&self) -> bool {
        self.source.is_some_and(|source| source.file_of(self.level().id).is_some())
    }

    /// The box round the selected cells, within the level.
    pub fn selected_area(&self) -> Option<Rect> {
        self.workspace.selection.area_in(self.level())
    }

    /// Whether a layer of `level` is drawn.
    pub fn shows(&self, level: &Level, layer: &Layer) -> bool {
        self.workspace.layers.shows(level, layer)
    }

    pub fn is_playing(&self) -> bool {
        self.play.session.is_some()
    }

    /// Takes an [`Edit`], a command, or the action of any topic.
    pub fn emit(&self, action: impl Into<Action>) {
        self.actions.push(action);
    }

    /// Edits the level that is shown.
    pub fn edit_level(&self, edit: LevelEdit) {
        self.emit(edit.in_level(self.level().id));
    }

    pub fn edit_rules(&self, edit: RuleEdit) {
        self.emit(Edit::Rules(edit));
    }

    /// Makes an edit in place of what the gesture has done so far.
    pub fn edit_instead(&self, edit: Edit) {
        self.emit(HistoryAction::EditInstead(Box::new(edit)));
    }

    /// For an edit that is carried into other values: while a number is dragged, only where it ends up counts.
    pub fn edit_afresh(&self, ui: &Ui, edit: Edit) {
        if ui.ctx().dragged_id().is_some() {
            self.edit_instead(edit);
        } else {
            self.emit(edit);
        }
    }
}
