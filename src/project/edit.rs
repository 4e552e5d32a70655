//! Every change that can be made to a project.

use std::sync::Arc;

use super::{Entity, Generated, Level, Project, Template};
use crate::error::{Result, ensure};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::rules::{LayerSpec, Look, RuleSet, TerrainId};
use crate::tileset::{Paint, Tileset};

#[derive(Clone, Debug)]
pub enum Edit {
    PaintTerrain {
        layer: String,
        cells: Vec<Cell>,
        terrain: TerrainId,
    },
    PaintTiles {
        layer: Id,
        cells: Vec<Cell>,
        paint: Paint,
    },
    /// Adds it, or replaces the one with its id. Either way it becomes hand work.
    PutEntity(Entity),
    RemoveEntities(Vec<Id>),
    Generate(Box<Generated>),
    SetPins(Vec<Rect>),
    SetTemplates(Vec<Template>),
    SetTileSeed(u64),
    SwitchGroup {
        group: String,
        on: bool,
    },
    AddLayer {
        id: Id,
        spec: LayerSpec,
        position: usize,
    },
    RemoveLayer(Id),
    MoveLayer {
        id: Id,
        position: usize,
    },
    ShowLayer {
        id: Id,
        visible: bool,
    },
    /// A new name is carried into the rules, and into the other levels.
    SetLayer {
        id: Id,
        spec: LayerSpec,
    },
    SetRules(Arc<RuleSet>),
    Adopt(Arc<Look>),
    /// Adds it, or replaces the one with its id.
    PutTileset(Tileset),
    RemoveTileset(Id),
    SetCellSize(Size),
    /// One undo step, and all or nothing.
    Several(Vec<Edit>),
}

impl Edit {
    /// What Undo says that it will undo.
    pub fn label(&self) -> &'static str {
        match self {
            Self::PaintTerrain { terrain: 0, .. } => "erase terrain",
            Self::PaintTerrain { .. } => "paint terrain",
            Self::PaintTiles { .. } => "paint tiles",
            Self::PutEntity(_) => "place entity",
            Self::RemoveEntities(_) => "remove entity",
            Self::Generate(_) => "generate",
            Self::SetPins(_) => "change pins",
            Self::SetTemplates(_) => "change templates",
            Self::SetTileSeed(_) => "reshuffle variants",
            Self::SwitchGroup { .. } => "switch rule group",
            Self::AddLayer { .. } => "add layer",
            Self::RemoveLayer(_) => "remove layer",
            Self::MoveLayer { .. } => "move layer",
            Self::ShowLayer { visible: true, .. } => "show layer",
            Self::ShowLayer { .. } => "hide layer",
            Self::SetLayer { .. } => "change layer",
            Self::SetRules(_) => "change rules",
            Self::Adopt(_) => "change look",
            Self::PutTileset(_) => "set tileset",
            Self::RemoveTileset(_) => "remove tileset",
            Self::SetCellSize(_) => "change cell size",
            Self::Several(edits) => edits.first().map_or("edit", Self::label),
        }
    }

    /// After a failure the project may be half changed: apply to a clone.
    pub fn apply(&self, project: &mut Project, level: usize) -> Result<()> {
        match self {
            Self::SetRules(rules) => {
                project.rules = rules.clone();
                return project.validate_rules();
            }
            Self::Several(edits) => return edits.iter().try_for_each(|edit| edit.apply(project, level)),
            Self::SetLayer { id, spec } => set_layer(project, level, *id, spec)?,
            Self::SetTemplates(templates) => project.templates = Arc::new(templates.clone()),
            Self::Adopt(look) => project.adopt(look)?,
            Self::SetCellSize(size) => project.set_cell_size(*size),
            Self::PutTileset(tileset) => {
                let tilesets = Arc::make_mut(&mut project.tilesets);
                match tilesets.iter_mut().find(|own| own.id == tileset.id) {
                    Some(own) => *own = tileset.clone(),
                    None => tilesets.push(tileset.clone()),
                }
            }
            Self::RemoveTileset(id) => {
                ensure!(
                    !project.tilesets_in_use().contains(id),
                    "slots, sprites or painted tiles still use it"
                );
                Arc::make_mut(&mut project.tilesets).retain(|tileset| tileset.id != *id);
            }
            _ => return self.apply_to_level(Arc::make_mut(&mut project.levels[level]), &project.rules),
        }
        project.validate()?;
        project.levels_mut().for_each(Level::fit_layers);
        Ok(())
    }

    fn apply_to_level(&self, level: &mut Level, rules: &RuleSet) -> Result<()> {
        match self {
            Self::PaintTerrain { layer, cells, terrain }
                if *terrain != 0 || level.terrain(layer).is_some() =>
            {
                let layer = level.terrain_mut(layer);
                cells.iter().for_each(|&cell| layer.paint(cell, *terrain));
            }
            Self::PaintTiles { layer, cells, paint } => {
                let index = level.layer_index(*layer)?;
                let layer = &mut level.layers[index];
                ensure!(
                    !layer.holds_entities(),
                    "layer \"{}\" holds entities; pick a tile layer",
                    layer.name()
                );
                cells.iter().for_each(|&cell| layer.tiles.paint(cell, *paint));
                // Painted anew, a cell is where the designer wants it.
                if *paint != Paint::UNTOUCHED && cells.iter().any(|cell| level.stranded.contains(cell)) {
                    let stranded = Arc::make_mut(&mut level.stranded);
                    cells.iter().for_each(|cell| _ = stranded.remove(cell));
                }
            }
            Self::PutEntity(entity) => put_entity(level, Entity { by_hand: true, ..entity.clone() }),
            Self::RemoveEntities(ids) => level.retain_entities(|entity| !ids.contains(&entity.id)),
            Self::Generate(generated) => level.regenerate(generated, rules),
            Self::SetPins(pins) => level.pins.clone_from(pins),
            Self::SetTileSeed(seed) => level.seed = *seed,
            Self::SwitchGroup { group, on } => drop(level.switches.insert(group.clone(), *on)),
            Self::AddLayer { id, spec, position } => {
                level.layers.insert((*position).min(level.layers.len()), level.new_layer(*id, spec.clone()));
                level.validate()?;
            }
            Self::RemoveLayer(id) => level.layers.retain(|layer| layer.id != *id),
            Self::MoveLayer { id, position } => {
                let layer = level.layers.remove(level.layer_index(*id)?);
                level.layers.insert((*position).min(level.layers.len()), layer);
            }
            Self::ShowLayer { id, visible } => {
                let index = level.layer_index(*id)?;
                level.layers[index].visible = *visible;
            }
            _ => {}
        }
        Ok(())
    }
}

fn put_entity(level: &mut Level, entity: Entity) {
    for layer in &mut level.layers {
        if let Some(index) = layer.entities.iter().position(|own| own.id == entity.id) {
            Arc::make_mut(&mut layer.entities)[index] = entity;
            return;
        }
    }
    level.entities_mut().push(entity);
}

fn set_layer(project: &mut Project, level: usize, id: Id, spec: &LayerSpec) -> Result<()> {
    let level = Arc::make_mut(&mut project.levels[level]);
    let index = level.layer_index(id)?;
    let old = std::mem::replace(&mut level.layers[index].spec, spec.clone());
    if old.name != spec.name {
        Arc::make_mut(&mut project.rules).rename_layer(&old.name, &spec.name);
        let tiles = Arc::make_mut(&mut project.templates).iter_mut().flat_map(|template| &mut template.tiles);
        tiles.filter(|tile| tile.0 == old.name).for_each(|tile| tile.0.clone_from(&spec.name));
        let namesakes = project.levels_mut().flat_map(|level| &mut level.layers);
        namesakes
            .filter(|layer| layer.name() == old.name)
            .for_each(|layer| layer.spec.name.clone_from(&spec.name));
    }
    Ok(())
}
