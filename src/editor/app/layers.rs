//! The commands that add, group, copy and remove layers.

use super::editor::Editor;
use super::file_tasks::FilePurpose;
use crate::editor::model::{FileToLoad, LayerCommand};
use crate::error::{Result, ensure, error};
use crate::grid::Cell;
use crate::id::{LayerId, TilesetId};
use crate::paint::{Brush, Painter, Surface};
use crate::project::{Edit, ImageLayer, Layer, LayerContent, LevelEdit, copies};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{ImageSource, Images, Paint, Picture, Tileset};

/// What becomes of the tiles or entities that a new layer is made of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Originals {
    Stay,
    Go,
}

impl Editor {
    pub(super) fn run_on_layer(&mut self, command: LayerCommand) -> Result<()> {
        match command {
            LayerCommand::Add => self.add_blank_layer("layer", Role::Replace)?,
            LayerCommand::AddForEntities => self.add_blank_layer("entities", Role::Entities)?,
            LayerCommand::AddImage => self.choose_file(FilePurpose::Load(FileToLoad::ImageLayer)),
            LayerCommand::Group => self.group_layer()?,
            LayerCommand::Ungroup => self.ungroup()?,
            LayerCommand::Duplicate => self.duplicate_layers()?,
            LayerCommand::Remove => self.remove_layers()?,
            LayerCommand::ViaCopy => self.add_layer_of_selection(Originals::Stay)?,
            LayerCommand::ViaCut => self.add_layer_of_selection(Originals::Go)?,
            LayerCommand::SelectNext(direction) => self.select_next_layer(direction)?,
            LayerCommand::SelectAll => {
                let all: Vec<_> = self.open.level().layers.iter().map(|layer| layer.id).collect();
                self.open.workspace.layers.select(&all);
                self.open.workspace.work_on_layers(self.open.document.project());
            }
            LayerCommand::Move(direction) => self.move_layers(direction)?,
            LayerCommand::MergeDown => self.merge_down()?,
            LayerCommand::Toggle(flag) => self.toggle_selected_layers(flag)?,
            LayerCommand::ToggleOthers(flag) => self.toggle_other_layers(flag)?,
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

    pub(super) fn selected_layer(&self) -> Result<&Layer> {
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

    /// Adds a layer like the current one, with the selected entities or else with its tiles on the selected cells.
    fn add_layer_of_selection(&mut self, originals: Originals) -> Result<()> {
        let level = self.open.level();
        let selection = &self.open.workspace.selection;
        let source = match selection.entities().first() {
            Some(&(layer, _)) => &level.layers[level.layer_index(layer)?],
            None => self.selected_layer()?,
        };
        let spec = source.spec().ok_or_else(|| error!("\"{}\" is a group or an image", source.name))?;
        let id = LayerId::random();
        let mut layer = level.new_layer(id, &LayerSpec { name: level.unused_layer_name(&spec.name), ..spec });
        if let (Some(grid), Some(source_grid)) = (layer.grid_mut(), source.grid()) {
            *grid = *source_grid;
        }
        if let (LayerContent::Entities(new), LayerContent::Entities(old)) =
            (&mut layer.content, &source.content)
        {
            new.order = old.order;
        }
        if let Some(tiles) = layer.tiles_mut() {
            tiles.strata.resize(level.size_of(source), Cell::ZERO);
        }
        let layer = Box::new(Layer { parent: source.parent, style: source.style, ..layer });
        let add = LevelEdit::AddLayer { layer, position: level.layer_index(source.id)? + 1 };
        let mut edits = vec![add.in_level(level.id)];
        if selection.entities().is_empty() {
            edits.extend(self.tiles_onto(id, source, originals)?);
        } else {
            edits.extend(self.entities_onto(id, originals));
        }
        self.apply(&Edit::Named("add layer", edits))?;
        self.open.workspace.layers.select(&[id]);
        Ok(())
    }

    fn tiles_onto(&self, target: LayerId, source: &Layer, originals: Originals) -> Result<Vec<Edit>> {
        let tiles = self.open.awaited_tiles()?;
        let selection = self.open.workspace.selection.cells.as_ref();
        let selection = selection.ok_or_else(|| error!("first select something"))?;
        let surface = Surface::Tiles(source.id);
        let stamp = surface.copy(tiles, selection);
        ensure!(!stamp.is_empty(), "layer \"{}\" has no tiles in the selection", source.name);
        let painter =
            Painter { level: tiles.level(), brush: Brush::default(), layer: Some(target), selection: None };
        let mut edits = painter.place(&stamp, selection.bounds.min);
        if originals == Originals::Go {
            edits.extend(surface.clear(tiles, selection));
        }
        Ok(edits)
    }

    /// Entities that are moved keep their ids, so that references to them hold.
    fn entities_onto(&self, target: LayerId, originals: Originals) -> Vec<Edit> {
        let level = self.open.workspace.level_id();
        let selected = self.open.workspace.selection.entities();
        let mut entities: Vec<_> = selected.iter().map(|(_, entity)| entity.clone()).collect();
        let mut edits = Vec::new();
        match originals {
            Originals::Stay => entities = copies(&entities, Some(level), level),
            Originals::Go => {
                edits.push(LevelEdit::RemoveEntities(entities.iter().map(|entity| entity.id).collect()))
            }
        }
        edits.push(LevelEdit::PutEntities { layer: Some(target), entities });
        edits.into_iter().map(|edit| edit.in_level(level)).collect()
    }

    /// Puts the selected layers in a new group where the topmost was, and selects the group.
    fn group_layer(&mut self) -> Result<()> {
        let level = self.open.level();
        let members = self.outermost_layers()?;
        let topmost = level.layer_index(members[members.len() - 1])?;
        let group = LayerId::random();
        let mut layer = Box::new(Layer::new(group, level.unused_layer_name("group"), LayerContent::Group));
        layer.parent = level.layers[topmost].parent;
        let mut edits = vec![LevelEdit::AddLayer { layer, position: topmost + 1 }];
        for id in members {
            edits.push(LevelEdit::MoveLayer { id, position: usize::MAX, parent: Some(group) });
        }
        self.edit_layers(Some("group layer"), edits)?;
        self.open.workspace.layers.select(&[group]);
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

    /// Lets the rules decide again on the selected layers, within the selection if there is one.
    fn clear_painted_tiles(&mut self) -> Result<()> {
        let selection = self.open.workspace.selection.cells.as_ref();
        let mut edits = Vec::new();
        for layer in self.open.workspace.layers.all(self.open.level()) {
            let painted = layer.tiles().into_iter().flat_map(|tiles| tiles.strata.painted().filled());
            let cells: Vec<_> = painted
                .map(|(cell, _)| cell)
                .filter(|&cell| selection.is_none_or(|selection| selection.contains(cell)))
                .collect();
            if !cells.is_empty() {
                edits.push(LevelEdit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED });
            }
        }
        ensure!(!edits.is_empty(), "nothing is painted there on layer \"{}\"", self.selected_layer()?.name);
        self.edit_layers(Some("clear painted tiles"), edits)
    }
}
