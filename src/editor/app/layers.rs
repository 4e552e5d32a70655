//! The commands that add, copy and remove levels and layers.

use std::path::Path;

use super::Editor;
use super::commands::{LayerCommand, LevelCommand};
use super::dock::Pane;
use super::panels::{Dialog, ResizeDialog};
use crate::error::{Result, ensure, error};
use crate::formats;
use crate::id::Id;
use crate::project::{Edit, Form, Layer, Level};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{IMAGE_EXTENSIONS, Paint, Tileset};

impl Editor {
    pub(super) fn run_on_level(&mut self, command: LevelCommand) -> Result<()> {
        let (project, level) = (self.document.project(), self.document.level());
        match command {
            LevelCommand::Add => self.add_level(project.blank_level(level, level.size)),
            LevelCommand::Duplicate => self.add_level(project.copy_of_level(level)),
            LevelCommand::Remove => self.document.apply(&Edit::RemoveLevel(level.id)),
            LevelCommand::Resize => {
                self.state.dialog = Some(Dialog::Resize(ResizeDialog::new(level.size)));
                Ok(())
            }
            LevelCommand::Crop => {
                let bounds = self.selection()?;
                self.state.select(None);
                self.viewport.fit();
                self.document.apply(&Edit::Resize(bounds))
            }
            LevelCommand::Step(by) => {
                let index =
                    self.document.level_index().saturating_add_signed(by).min(project.levels.len() - 1);
                self.document.show_level(project.levels[index].id)
            }
        }
    }

    fn add_level(&mut self, level: Level) -> Result<()> {
        let id = level.id;
        self.document.apply(&Edit::AddLevel(Box::new(level)))?;
        self.state.preferences.dock.reveal(Pane::Levels);
        self.document.show_level(id)
    }

    /// Lets go of what belonged to the level that was shown, if another is now.
    pub(super) fn follow_level(&mut self) {
        let id = self.document.level().id;
        let old = std::mem::replace(&mut self.state.level, id);
        if old != id {
            self.tasks.stop_generating();
            self.state.leave_level();
            self.viewport.change_level(old, id);
        }
    }

    fn selected_layer(&self) -> Result<&Layer> {
        self.state
            .layer
            .and_then(|id| self.document.level().layer(id))
            .ok_or_else(|| error!("first select a layer"))
    }

    /// The edit that adds a layer above the selected one, which it then is.
    fn layer_above(&mut self, name: &str, role: Role, form: Form) -> Edit {
        let (level, below) = (self.document.level(), self.selected_layer().ok());
        let blank = level.new_layer(Id::random(), LayerSpec::new(level.unused_layer_name(name), role));
        let layer = Box::new(Layer { form, parent: below.and_then(|layer| layer.parent), ..blank });
        let position =
            below.and_then(|layer| level.layer_index(layer.id).ok()).map_or(usize::MAX, |index| index + 1);
        self.state.layer = Some(layer.id);
        Edit::AddLayer { layer, position }
    }

    pub(super) fn run_on_layer(&mut self, command: LayerCommand) -> Result<()> {
        let edit = match command {
            LayerCommand::Add => self.layer_above("layer", Role::Replace, Form::Cells),
            LayerCommand::AddForEntities => self.layer_above("entities", Role::Entities, Form::Cells),
            LayerCommand::AddImage => {
                self.choose_file("Add image layer", IMAGE_EXTENSIONS, None, |editor, path| {
                    editor.add_image_layer(&path)
                });
                return Ok(());
            }
            LayerCommand::Group => {
                let id = self.selected_layer()?.id;
                let (position, group) = (
                    self.document.level().layer_index(id)?,
                    self.layer_above("group", Role::Replace, Form::Group),
                );
                Edit::Named(
                    "group layer",
                    vec![group, Edit::MoveLayer { id, position, parent: self.state.layer }],
                )
            }
            LayerCommand::Ungroup => self.ungroup()?,
            LayerCommand::Duplicate => {
                let (id, copy) = (self.selected_layer()?.id, Id::random());
                self.state.layer = Some(copy);
                Edit::DuplicateLayer { id, copy }
            }
            LayerCommand::Remove => Edit::RemoveLayer(self.selected_layer()?.id),
            LayerCommand::Solo => {
                self.state.solo = self.state.layer.filter(|_| self.state.solo != self.state.layer);
                return Ok(());
            }
            LayerCommand::ClearHandWork => {
                let layer = self.selected_layer()?;
                let painted = layer.tiles.painted().filled().map(|(cell, _)| cell);
                let cells: Vec<_> = painted
                    .filter(|&cell| self.state.selection.as_ref().is_none_or(|it| it.contains(cell)))
                    .collect();
                ensure!(!cells.is_empty(), "nothing is painted there on layer \"{}\"", layer.name());
                Edit::Named(
                    "clear painted tiles",
                    vec![Edit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED }],
                )
            }
        };
        self.document.apply(&edit)
    }

    /// Takes away the selected group, or the selected layer's, and leaves its members.
    fn ungroup(&self) -> Result<Edit> {
        let level = self.document.level();
        let group = level.lineage(self.selected_layer()?).find(|layer| layer.form == Form::Group);
        let group = group.ok_or_else(|| error!("that layer is in no group"))?;
        let position = level.layer_index(group.id)?;
        let members = level.layers.iter().filter(|layer| layer.parent == Some(group.id));
        let moves = members.map(|layer| Edit::MoveLayer { id: layer.id, position, parent: group.parent });
        Ok(Edit::Named("ungroup", moves.chain([Edit::RemoveLayer(group.id)]).collect()))
    }

    pub(super) fn add_image_layer(&mut self, path: &Path) -> Result<()> {
        let (tileset, _) = formats::tileset_for_image(path, self.document.level().cell_size)?;
        let tileset = Tileset { id: Id::random(), is_picture: true, ..tileset };
        let layer = self.layer_above(&tileset.name, Role::Replace, Form::Image(tileset.id));
        self.document.apply(&Edit::Several(vec![layer, Edit::PutTileset(tileset)]))
    }
}
