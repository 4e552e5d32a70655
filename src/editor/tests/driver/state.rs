//! Reading the editor's state, and changing it where clicks would be a long way round.

use std::path::Path;

use image::RgbaImage;

use super::window::Window;
use crate::editor::app::Editor;
use crate::editor::model::{Action, Context, PlayState, Preferences, Question, Results, Session, Workspace};
use crate::editor::render::{Camera, Lens};
use crate::formats::text;
use crate::grid::Point;
use crate::project::{Document, Edit, Entity, Level, LevelEdit, Project, Recipe, TiledLevel};
use crate::rules::Rule;
use crate::scene::{Flat, compose};
use crate::tileset::Sheets;

/// The project.
impl Window {
    fn editor(&self) -> &Editor {
        self.harness.state()
    }

    fn context(&self) -> Context<'_> {
        self.editor().context()
    }

    pub fn document(&self) -> &Document {
        self.context().document
    }

    pub fn project(&self) -> &Project {
        self.document().project()
    }

    pub fn is_modified(&self) -> bool {
        self.document().is_modified()
    }

    /// The level that is shown.
    pub fn level(&self) -> &Level {
        self.context().level()
    }

    pub fn entities(&self) -> Vec<Entity> {
        self.level().entities().cloned().collect()
    }

    #[track_caller]
    pub fn rule(&self, name: &str) -> &Rule {
        self.project().rules.rules().find(|rule| rule.name == name).unwrap()
    }

    /// The tiles that the editor has worked out for the level that is shown.
    #[track_caller]
    pub fn tiles(&self) -> &TiledLevel {
        self.context().current_tiles().expect("the tiles are still being worked out")
    }

    /// The name of the topmost tile on a cell, or "".
    #[track_caller]
    pub fn tile_name(&self, layer: &str, x: i32, y: i32) -> &str {
        self.tiles().name_at(layer, x, y)
    }

    /// The level as text terrain, with a space between rows.
    pub fn terrain_text(&self) -> String {
        text::write(self.tiles(), &mut Vec::new()).trim().replace('\n', " ")
    }

    pub fn sheets(&self) -> &Sheets {
        &self.context().art.sheets
    }

    /// The level as a PNG export would show it.
    pub fn picture(&self) -> RgbaImage {
        compose(&Flat::of(self.tiles(), self.sheets()), self.sheets()).unwrap()
    }
}

/// The rest of the editor.
impl Window {
    pub fn workspace(&self) -> &Workspace {
        self.context().workspace
    }

    pub fn results(&self) -> &Results {
        self.context().results
    }

    pub fn preferences(&self) -> &Preferences {
        self.context().preferences
    }

    pub fn play(&self) -> &PlayState {
        self.context().play
    }

    pub fn is_playing(&self) -> bool {
        self.context().is_playing()
    }

    #[track_caller]
    pub fn session(&self) -> &Session {
        self.play().session.as_ref().unwrap()
    }

    /// Where the player is at the latest tick.
    #[track_caller]
    pub fn player(&self) -> Point {
        self.session().game.player(1.0)
    }

    /// The file that the project is saved in.
    pub fn file(&self) -> Option<&Path> {
        self.context().file
    }

    pub fn title(&self) -> &str {
        self.editor().title()
    }

    pub fn has_dialog(&self) -> bool {
        self.context().has_dialog
    }

    pub fn question(&self) -> Option<Question> {
        self.editor().question()
    }

    /// Whether the editor has agreed to quit.
    pub fn may_close(&self) -> bool {
        self.editor().may_close()
    }

    pub fn rescue_work(&self) {
        self.editor().rescue().write_now().unwrap();
    }

    pub fn is_generating(&self) -> bool {
        self.editor().is_generating()
    }

    /// How the map was laid on the screen in the last frame.
    pub fn lens(&self) -> Lens {
        self.editor().map().lens().unwrap()
    }
}

/// Changes.
impl Window {
    fn editor_mut(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    /// Carries out an action at once, even behind a modal dialog, and runs no frame.
    pub fn dispatch(&mut self, action: impl Into<Action>) {
        self.editor_mut().dispatch(action);
    }

    /// Makes an edit as an undo step of its own, and runs no frame.
    pub fn apply_at_once(&mut self, edit: Edit) {
        self.editor_mut().step(edit);
    }

    /// Makes an edit as an undo step of its own.
    pub fn apply(&mut self, edit: Edit) {
        self.apply_at_once(edit);
        self.settle();
    }

    pub fn apply_to_level(&mut self, edit: LevelEdit) {
        self.apply(edit.in_level(self.level().id));
    }

    /// The toasts that have come since the last call.
    pub fn take_toasts(&mut self) -> Vec<String> {
        self.editor_mut().take_toasts()
    }

    /// Takes the toasts, and returns whether any of them has this text in it.
    pub fn has_toasted(&mut self, text: &str) -> bool {
        self.take_toasts().concat().contains(text)
    }

    pub fn close_dialog(&mut self) {
        self.editor_mut().close_dialog();
    }

    /// Changes the Generator panel's settings without generating.
    pub fn set_recipe(&mut self, recipe: Recipe) {
        self.editor_mut().set_recipe(recipe);
    }

    pub fn set_camera(&mut self, camera: Camera) {
        self.editor_mut().map_mut().set_camera(camera);
    }

    #[track_caller]
    pub fn session_mut(&mut self) -> &mut Session {
        self.editor_mut().session_mut().unwrap()
    }
}
