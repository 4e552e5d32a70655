//! One layer of an LDtk level: its entities, or its terrain and tiles.

use super::importer::Importer;
use super::stored_tiles::{Placements, paint_tiles, read_placements};
use super::tile_text;
use crate::error::{Result, ensure};
use crate::formats::ldtk::conventions::pivot_shift;
use crate::formats::ldtk::metadata::LevelMetadata;
use crate::formats::ldtk::schema::{FieldInstance, LayerDef, LayerInstance, LayerType};
use crate::grid::{Cell, Grid, PixelOffset, PixelSize, Size};
use crate::project::{
    EntityLayer, Layer, LayerContent, LayerGrid, Level, Overlap, Style, TerrainLayer, TileLayer,
};
use crate::rules::{LayerSpec, Role, TerrainCode};

impl<'a> Importer<'a> {
    /// Returns the tiles that LDtk's rules had placed on the layer, if it has rules and the file stores their tiles.
    pub fn add_layer(
        &mut self,
        def: &'a LayerDef,
        instance: &LayerInstance,
        level_fields: &[FieldInstance],
        level: &mut Level,
        metadata: &mut LevelMetadata,
    ) -> Result<Option<Placements>> {
        let name = &def.identifier;
        let id = level.unused_layer_id(name);
        metadata.set_layer(id, instance.iid.clone(), [instance.px_offset_x, instance.px_offset_y]);
        let mut style = style_of(def, instance);
        if def.kind == LayerType::Entities {
            let entities = self.entities(def, &instance.entity_instances, level.id, metadata)?;
            let grid = LayerGrid { seed: instance.seed, ..LayerGrid::default() };
            let content = LayerContent::Entities(EntityLayer { grid, entities, ..EntityLayer::default() });
            level.layers.push(Layer { style, ..Layer::new(id, name, content) });
            return Ok(None);
        }

        LayerSpec { opacity: style.opacity, ..LayerSpec::new(name, Role::Stack) }.validate()?;
        let size = Size::new(instance.columns.into(), instance.rows.into()).max(Size::square(1));
        let mut tiles = TileLayer::blank(grid_of(def, instance, size, level)?, Overlap::Stack, size);
        if def.kind == LayerType::IntGrid {
            let codes = self.terrain_grid(def, instance, size)?;
            let terrain_name = self.terrain_codes.layer_name(def);
            *level.terrain_mut(terrain_name) =
                TerrainLayer::from_strata(terrain_name.into(), codes, Grid::new(size)).on(Some(id));
            if self.terrain_codes.main_layer == Some(def.uid) {
                // Warren's own terrain is solid where there is none.
                level.open_ground = false;
            }
        }
        let tileset_uid = instance.override_tileset_uid.or(instance.tileset).or(def.usual_tileset());
        if let (Some(uid), Some(origin)) = (tileset_uid, &mut metadata.origin)
            && tileset_uid != def.usual_tileset()
        {
            origin.tilesets.insert(def.uid, uid);
        }
        let Some(tileset_uid) = tileset_uid.filter(|_| shows_tiles(def, instance)) else {
            // Tiles that are painted later must stand where LDtk will put them.
            if let Some(tile_size) = tileset_uid.and_then(|uid| self.tilesets.tile_size_of(uid)) {
                style.offset += pivot_shift(def.tile_pivot(), def.grid_size, tile_size);
            }
            level.layers.push(Layer { style, ..Layer::new(id, name, LayerContent::Tiles(tiles)) });
            return Ok(None);
        };
        let sheet = self.tilesets.use_sheet(tileset_uid, &mut self.report)?;
        let cell_size = PixelSize::splat(def.grid_size);
        style.offset += pivot_shift(def.tile_pivot(), def.grid_size, sheet.layout.tile_size);
        if let Some(list) = instance.grid_tiles {
            paint_tiles(&mut tiles, list, &sheet, cell_size)?;
        }
        level.layers.push(Layer { style, ..Layer::new(id, name, LayerContent::Tiles(tiles)) });

        self.add_rules(def, instance, tileset_uid, level_fields, level)?;
        match instance.auto_layer_tiles {
            Some(stored) if def.kind != LayerType::Tiles => {
                Ok(Some(read_placements(stored, &sheet, cell_size, size)?))
            }
            _ => Ok(None),
        }
    }

    fn terrain_grid(
        &mut self,
        def: &LayerDef,
        instance: &LayerInstance,
        size: Size,
    ) -> Result<Grid<TerrainCode>> {
        let Some(values) = &instance.int_grid_csv else { return self.old_terrain_grid(def, instance, size) };
        ensure!(values.len() == size.area(), "it has {} values for {size} cells", values.len());
        let mut codes = Vec::with_capacity(values.len());
        // Neighbouring cells mostly have the same value, so each run of them is looked up once.
        for run in values.chunk_by(|first, second| first == second) {
            let code = self.terrain_codes.code_of(def, run[0], &mut self.rules, &mut self.metadata)?;
            codes.extend(std::iter::repeat_n(code, run.len()));
        }
        Ok(Grid::from_rows(size, &codes))
    }

    /// The oldest files list only the cells that have a value.
    fn old_terrain_grid(
        &mut self,
        def: &LayerDef,
        instance: &LayerInstance,
        size: Size,
    ) -> Result<Grid<TerrainCode>> {
        let mut grid = Grid::new(size);
        for old in instance.int_grid.iter().flatten() {
            ensure!(old.coord_id < size.area(), "cell {} lies outside it", old.coord_id);
            let cell = Cell::new(old.coord_id as i32 % size.width, old.coord_id as i32 / size.width);
            let value = i32::from(old.v) + 1;
            grid.set(cell, self.terrain_codes.code_of(def, value, &mut self.rules, &mut self.metadata)?);
        }
        Ok(grid)
    }
}

fn style_of(def: &LayerDef, instance: &LayerInstance) -> Style {
    let shared_offset = PixelOffset::new(def.px_offset_x.into(), def.px_offset_y.into());
    let own_offset = PixelOffset::new(instance.px_offset_x.into(), instance.px_offset_y.into());
    Style {
        visible: instance.visible != Some(false),
        opacity: def.display_opacity.unwrap_or(1.0),
        offset: shared_offset + own_offset,
        parallax: [1.0 - def.parallax_factor_x, 1.0 - def.parallax_factor_y],
        ..Style::PLAIN
    }
}

/// The grid that gives the layer `size` columns and rows.
fn grid_of(def: &LayerDef, instance: &LayerInstance, size: Size, level: &Level) -> Result<LayerGrid> {
    let mut grid = LayerGrid { seed: instance.seed, ..LayerGrid::default() };
    let cell_size = PixelSize::splat(def.grid_size);
    if cell_size != level.cell_size {
        grid.cell_size = Some(cell_size);
    }
    let covering = level.checked_size(&def.identifier, &grid)?;
    grid.spare = size.rect().max - covering.rect().max;
    level.checked_size(&def.identifier, &grid)?;
    Ok(grid)
}

fn shows_tiles(def: &LayerDef, instance: &LayerInstance) -> bool {
    let has_rules = def.kind != LayerType::Tiles && !def.auto_rule_groups.is_empty();
    has_rules || instance.grid_tiles.is_some_and(|list| !tile_text::is_empty(list))
}
