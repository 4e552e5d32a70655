//! Applying edits. This is the only place where a project changes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::edit::{Edit, LevelEdit};
use super::layer::Style;
use super::model::Project;
use crate::error::{Result, ensure, error};
use crate::id::{LayerId, LevelId, TerrainId, TilesetId};
use crate::rules::{RuleEdit, RuleSet};
use crate::tileset::{Tile, TileInfo, Tileset};

impl Project {
    /// The project after an edit, which shares with this one all that the edit leaves alone. It is valid.
    pub fn edited(&self, edit: &Edit) -> Result<Self> {
        let mut project = self.clone();
        project.apply(edit)?;
        if !Arc::ptr_eq(&project.rules, &self.rules) {
            project.drop_stray_slots();
        }
        project.release_imported_tiles(self);
        Ok(project)
    }

    /// After a failure the project may be half changed.
    pub(super) fn apply(&mut self, edit: &Edit) -> Result<()> {
        for part in edit.parts() {
            if let Edit::Level(level, stroke) = part
                && stroke.is_stroke()
            {
                self.apply_to_level(*level, stroke)?;
            } else {
                let before = self.clone();
                self.apply_unchecked(part)?;
                self.settle(&before)?;
            }
        }
        Ok(())
    }

    fn apply_unchecked(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::Level(level, edit) => self.apply_to_level(*level, edit)?,
            Edit::Rules(edit) => self.apply_to_rules(edit)?,
            Edit::Adopt(look) => self.adopt(look)?,
            Edit::AddRules { look, level, scope } => self.add_rules(look, *level, *scope)?,
            Edit::Retile => self.retile(),
            Edit::RenameLayer { level, id, name } => self.rename_layer(*level, *id, name)?,
            Edit::PutTileset(tileset) => self.put_tileset(tileset),
            Edit::RemoveTileset(id) => self.remove_tileset(*id)?,
            Edit::SetTile(tile, info) => self.set_tile(*tile, info)?,
            Edit::SetCellSize(size) => self.set_cell_size(*size),
            Edit::PutKind(kind) => self.put_kind(kind)?,
            Edit::RemoveKind(id) => self.remove_kind(*id)?,
            Edit::PutField(owner, def) => self.redefine_field(*owner, def.id, Some(def))?,
            Edit::RemoveField(owner, id) => self.redefine_field(*owner, *id, None)?,
            Edit::SetEnum(name, options) => self.set_enum(name, options),
            Edit::AddLevel(level) => self.levels.push(level.clone().shared()),
            Edit::RemoveLevel(id) => self.remove_level(*id)?,
            Edit::MoveLevel { id, position } => self.move_level(*id, *position)?,
            Edit::SetSeamless(is_seamless) => {
                self.seamless =
                    is_seamless.then(|| self.seamless.unwrap_or_else(|| self.levels[0].own_dice()));
            }
            Edit::SetFilePerLevel(has_files) => self.has_file_per_level = *has_files,
            Edit::SetTemplates(templates) => self.templates = Arc::new(templates.clone()),
            Edit::SetStamps(stamps) => self.stamps.clone_from(stamps),
            Edit::SetSound(name, file) => self.set_sound(name, file.clone()),
            Edit::SetExports(exports) => self.exports.clone_from(exports),
            Edit::Reload(project) => self.clone_from(project),
            Edit::Several(_) | Edit::Named(..) => self.apply(edit)?,
        }
        Ok(())
    }

    fn apply_to_level(&mut self, id: LevelId, edit: &LevelEdit) -> Result<()> {
        if let LevelEdit::PutEntities { entities, .. } = edit {
            for entity in entities {
                entity.validate()?;
            }
            self.ensure_kinds_exist(entities)?;
        }
        let index = self.level_index(id)?;
        self.levels[index].ensure_readable()?;
        let level = &mut **Arc::make_mut(&mut self.levels[index]);
        match edit {
            LevelEdit::PaintTerrain { layer, cells, terrain } => {
                ensure!(
                    *terrain == 0 || self.rules.terrain_coded(*terrain).is_some(),
                    "that terrain is gone"
                );
                level.paint_terrain(layer, cells, *terrain);
            }
            LevelEdit::PaintTiles { layer, cells, paint } => {
                level.paint_tiles(*layer, cells, paint.held_on(level.lattice))?
            }
            LevelEdit::PutEntities { layer, entities } => {
                level.put_entities(*layer, entities, &self.kinds)?
            }
            LevelEdit::RemoveEntities(ids) => level.remove_entities(ids)?,
            LevelEdit::OrderEntities { layer, order, entities } => {
                level.order_entities(*layer, *order, entities)?
            }
            LevelEdit::Generate(generated) => level.regenerate(generated, &self.rules),
            LevelEdit::SetGraph(graph) => level.set_graph(graph)?,
            LevelEdit::SetPins(pins) => level.pins.clone_from(pins),
            LevelEdit::SetTileSeed(seed) => {
                level.seed = *seed;
                if let Some(seamless) = &mut self.seamless {
                    seamless.seed = *seed;
                }
            }
            LevelEdit::SwitchGroup { group, on } => {
                level.switches.insert(group.clone(), *on);
            }
            LevelEdit::AddLayer { layer, position } => level.insert_layer(*layer.clone(), *position)?,
            LevelEdit::EnsureLayer(name) => level.ensure_layer(name),
            LevelEdit::DuplicateLayer { id, copy } => level.duplicate_layer(*id, *copy)?,
            LevelEdit::ReplaceLayer(layer) => level.layer_mut(layer.id)?.clone_from(layer),
            LevelEdit::RemoveLayer(id) => level.remove_layer(*id),
            LevelEdit::MoveLayer { id, position, parent } => level.move_layer(*id, *position, *parent)?,
            LevelEdit::ShowLayer { id, visible } => level.layer_mut(*id)?.style.visible = *visible,
            LevelEdit::LockLayer { id, locked } => level.layer_mut(*id)?.locked = *locked,
            LevelEdit::SetSolid { id, solid } => level.layer_mut(*id)?.solid = *solid,
            LevelEdit::StyleLayer { id, style } => {
                let layer = level.layer_mut(*id)?;
                layer.style = Style { visible: layer.style.visible, ..*style };
            }
            LevelEdit::SetOverlap { id, overlap } => {
                let tiles = level.layer_mut(*id)?.tiles_mut();
                tiles.ok_or_else(|| error!("only a tile layer can stack tiles"))?.overlap = *overlap;
            }
            LevelEdit::Rename(name) => level.name.clone_from(name),
            LevelEdit::Place(position) => level.position = *position,
            LevelEdit::SetFields(fields) => level.fields.clone_from(fields),
            LevelEdit::SetOpenGround(is_open) => level.open_ground = *is_open,
            LevelEdit::SetSideView(is_side_view) => level.side_view = *is_side_view,
            LevelEdit::SetGrid { lattice, cell_size } => level.set_grid(*lattice, *cell_size)?,
            LevelEdit::Resize(bounds) => level.resize(*bounds)?,
        }
        Ok(())
    }

    /// Applies a rule edit, along with what it means for the levels.
    fn apply_to_rules(&mut self, edit: &RuleEdit) -> Result<()> {
        match edit {
            RuleEdit::RemoveTerrain(id) => self.ensure_terrain_is_unused(*id)?,
            RuleEdit::RenameGroup { old, new } => self.change_levels(|level| {
                if let Some(is_on) = level.switches.remove(old) {
                    level.switches.insert(new.clone(), is_on);
                }
            }),
            RuleEdit::RemoveGroup(name) => self.change_levels(|level| {
                level.switches.remove(name);
            }),
            RuleEdit::RenameSlot { id, .. } => {
                // A tile's slot may share its name with an entity kind, which rules must go on placing.
                let old_name = self.rules.slots.name_of(*id).to_owned();
                edit.apply(Arc::make_mut(&mut self.rules))?;
                if self.kind_named(&old_name).is_some() {
                    self.place_kind_in_place_of(*id, &old_name);
                }
                return Ok(());
            }
            _ => {}
        }
        edit.apply(Arc::make_mut(&mut self.rules))
    }

    fn ensure_terrain_is_unused(&self, id: TerrainId) -> Result<()> {
        if let Some(terrain) = self.rules.terrain(id) {
            ensure!(
                !self.uses_terrain(terrain.code),
                "\"{}\" is on the map, or is one of the two that generators use",
                terrain.name
            );
        }
        Ok(())
    }

    /// Validates what an edit has changed since `before`, and fits the layers of the levels that it changed.
    fn settle(&mut self, before: &Self) -> Result<()> {
        if !Arc::ptr_eq(&self.rules, &before.rules) || !Arc::ptr_eq(&self.templates, &before.templates) {
            self.link_templates(&before.rules);
        }
        self.validate_definitions()?;
        self.carry_names_into_recipes(before);
        let unchanged: HashSet<_> = before.levels.iter().map(Arc::as_ptr).collect();
        for index in 0..self.levels.len() {
            let level = &self.levels[index];
            if !unchanged.contains(&Arc::as_ptr(level)) && level.if_read().is_some() {
                self.validate_level(&self.levels[index])?;
                Arc::make_mut(&mut self.levels[index]).fit_layers();
            }
        }
        Ok(())
    }

    /// Makes the templates refer by id to every terrain that the project has, and by name to any other.
    pub fn link_templates(&mut self, earlier_rules: &RuleSet) {
        let mut templates = self.templates.to_vec();
        for template in &mut templates {
            template.link_terrains(&self.rules, earlier_rules);
        }
        if templates != *self.templates {
            self.templates = Arc::new(templates);
        }
    }

    fn drop_stray_slots(&mut self) {
        for id in self.rules.stray_slots() {
            Arc::make_mut(&mut self.rules).slots.remove(id);
        }
    }

    fn rename_layer(&mut self, level: LevelId, id: LayerId, new: &str) -> Result<()> {
        let level = &self.levels[self.level_index(level)?];
        let old = level.layers[level.layer_index(id)?].name.clone();
        if old == new {
            return Ok(());
        }
        self.carry_layer_name(&old, new);
        self.change_levels(|level| {
            for layer in level.layers.iter_mut().filter(|layer| layer.name == old) {
                layer.name = new.into();
            }
        });
        Ok(())
    }

    /// Carries a layer's new name into the rules, the recipes, the templates and the stamps.
    pub fn carry_layer_name(&mut self, old: &str, new: &str) {
        let rename = |name: &mut String| {
            if name == old {
                *name = new.into();
            }
        };
        Arc::make_mut(&mut self.rules).rename_layer(old, new);
        self.carry_layer_name_into_recipes(old, new);
        for template in Arc::make_mut(&mut self.templates) {
            for tile in &mut template.tiles {
                rename(&mut tile.layer);
            }
        }
        for stamp in &mut self.stamps {
            for layer in Arc::make_mut(stamp).tiles.iter_mut().filter_map(|(layer, _)| layer.as_mut()) {
                rename(layer);
            }
        }
    }

    fn put_tileset(&mut self, tileset: &Tileset) {
        let tilesets = Arc::make_mut(&mut self.tilesets);
        match tilesets.iter_mut().find(|own| own.id == tileset.id) {
            Some(own) => own.clone_from(tileset),
            None => tilesets.push(tileset.clone()),
        }
    }

    fn remove_tileset(&mut self, id: TilesetId) -> Result<()> {
        ensure!(
            !self.tilesets_in_use().contains(&id),
            "slots, sprites, stamps or painted tiles still use it"
        );
        Arc::make_mut(&mut self.tilesets).retain(|tileset| tileset.id != id);
        Ok(())
    }

    fn set_tile(&mut self, tile: Tile, info: &TileInfo) -> Result<()> {
        let tileset = Arc::make_mut(&mut self.tilesets).iter_mut().find(|own| own.id == tile.tileset);
        let tileset = tileset.ok_or_else(|| error!("that tileset is gone"))?;
        let tiles = Arc::make_mut(&mut tileset.tiles);
        if *info == TileInfo::default() {
            tiles.remove(&tile.at());
        } else {
            tiles.insert(tile.at(), info.clone());
        }
        Ok(())
    }

    fn set_sound(&mut self, name: &str, file: Option<PathBuf>) {
        let sounds = Arc::make_mut(&mut self.sounds);
        match file {
            Some(file) => sounds.insert(name.into(), file),
            None => sounds.remove(name),
        };
    }
}
