//! The commands that add, group, copy and remove layers.

use super::editor::Editor;
use super::file_tasks::FilePurpose;
use crate::editor::model::{FileToLoad, LayerCommand};
use crate::error::{Result, ensure, error};
use crate::id::{LayerId, TilesetId};
use crate::project::{Edit, ImageLayer, Layer, LayerContent, LevelEdit};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{ImageSource, Images, Paint, Picture, Tileset};

impl Editor {
    pub(super) fn run_on_layer(&mut self, command: LayerCommand) -> Result<()> {
        match command {
            LayerCommand::Add => self.add_blank_layer("layer", Role::Replace)?,
            LayerCommand::AddForEntities => self.add_blank_layer("entities", Role::Entities)?,
            LayerCommand::AddImage => self.choose_file(FilePurpose::Load(FileToLoad::ImageLayer)),
            LayerCommand::Group => self.group_layer()?,
            LayerCommand::Ungroup => self.ungroup()?,
            LayerCommand::Duplicate => {
                let copy = LayerId::random();
                self.edit_level(LevelEdit::DuplicateLayer { id: self.selected_layer()?.id, copy })?;
                self.open.workspace.layers.selected = Some(copy);
            }
            LayerCommand::Remove => self.edit_level(LevelEdit::RemoveLayer(self.selected_layer()?.id))?,
            LayerCommand::Solo => {
                let layers = &mut self.open.workspace.layers;
                layers.solo = if layers.solo == layers.selected { None } else { layers.selected };
            }
            LayerCommand::ClearHandWork => self.clear_painted_tiles()?,
        }
        Ok(())
    }

    pub(super) fn add_image_layer(&mut self, name: &str, image: ImageSource) -> Result<()> {
        let picture = Picture::new(image, self.open.level().cell_size);
        let tileset = Tileset::new(TilesetId::random(), name, Images::Picture(picture));
        let content = LayerContent::Image(ImageLayer { picture: Some(tileset.id), ..ImageLayer::default() });
        let layer = Layer::new(LayerId::random(), self.open.level().unused_layer_name(name), content);
        let id = layer.id;
        let edits = vec![Edit::PutTileset(Box::new(tileset)), self.edit_to_add(layer)];
        self.apply(&Edit::Named("add layer", edits))?;
        self.open.workspace.layers.selected = Some(id);
        Ok(())
    }

    fn selected_layer(&self) -> Result<&Layer> {
        self.context().selected_layer().ok_or_else(|| error!("first select a layer"))
    }

    /// The edit that puts a layer just above the selected one, in the same group.
    fn edit_to_add(&self, mut layer: Layer) -> Edit {
        let level = self.open.level();
        let below = self.selected_layer().ok();
        layer.parent = below.and_then(|below| below.parent);
        let position =
            below.and_then(|below| level.layer_index(below.id).ok()).map_or(usize::MAX, |index| index + 1);
        LevelEdit::AddLayer { layer: Box::new(layer), position }.in_level(level.id)
    }

    fn add_blank_layer(&mut self, name: &str, role: Role) -> Result<()> {
        let level = self.open.level();
        let id = LayerId::random();
        let layer = level.new_layer(id, &LayerSpec::new(level.unused_layer_name(name), role));
        self.apply(&self.edit_to_add(layer))?;
        self.open.workspace.layers.selected = Some(id);
        Ok(())
    }

    /// Puts the selected layer in a new group, and selects the group.
    fn group_layer(&mut self) -> Result<()> {
        let level = self.open.level();
        let member = self.selected_layer()?.id;
        let group = LayerId::random();
        let add = self.edit_to_add(Layer::new(group, level.unused_layer_name("group"), LayerContent::Group));
        let enter =
            LevelEdit::MoveLayer { id: member, position: level.layer_index(member)?, parent: Some(group) };
        self.apply(&Edit::Named("group layer", vec![add, enter.in_level(level.id)]))?;
        self.open.workspace.layers.selected = Some(group);
        Ok(())
    }

    /// Removes the selected group, or the group of the selected layer, and leaves its members.
    fn ungroup(&mut self) -> Result<()> {
        let level = self.open.level();
        let group = level.lineage(self.selected_layer()?).find(|layer| layer.is_group());
        let group = group.ok_or_else(|| error!("that layer is in no group"))?;
        let position = level.layer_index(group.id)?;
        let mut edits = Vec::new();
        for member in level.layers.iter().filter(|layer| layer.parent == Some(group.id)) {
            edits.push(
                LevelEdit::MoveLayer { id: member.id, position, parent: group.parent }.in_level(level.id),
            );
        }
        edits.push(LevelEdit::RemoveLayer(group.id).in_level(level.id));
        self.apply(&Edit::Named("ungroup", edits))
    }

    /// Lets the rules decide again on the selected layer, within the selection if there is one.
    fn clear_painted_tiles(&mut self) -> Result<()> {
        let layer = self.selected_layer()?;
        let selection = self.open.workspace.selection.cells.as_ref();
        let painted = layer.tiles().into_iter().flat_map(|tiles| tiles.strata.painted().filled());
        let cells: Vec<_> = painted
            .map(|(cell, _)| cell)
            .filter(|&cell| selection.is_none_or(|selection| selection.contains(cell)))
            .collect();
        ensure!(!cells.is_empty(), "nothing is painted there on layer \"{}\"", layer.name);
        let clear = LevelEdit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED };
        self.apply(&Edit::Named("clear painted tiles", vec![clear.in_level(self.open.workspace.level_id())]))
    }
}
