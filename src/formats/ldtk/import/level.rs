//! One LDtk level, and the tiles that it had saved.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::Importer;
use super::entities::fields_of;
use super::sheets::Numbered;
use crate::error::{Context, Result, ensure, error};
use crate::formats::ldtk::WALKABLE;
use crate::formats::ldtk::kept::KeptLevel;
use crate::formats::ldtk::schema::{self, FieldInstance, LayerDef, LayerInstance, LayerType};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::Id;
use crate::project::{Form, Layer, Level, TerrainLayer, TileStrata};
use crate::rules::{LayerSpec, MAIN_TERRAIN, Placement, Role, RuleSet, Tiler};
use crate::tileset::Flips;

/// What is placed from each anchor, bottom first.
type Stacks = BTreeMap<Cell, Vec<Placement>>;

/// A level, and what LDtk's rules had placed on each layer that has them.
pub struct Imported(pub Level, Vec<(String, Stacks)>);

fn stacks_of(placements: impl IntoIterator<Item = (Cell, Placement)>) -> Stacks {
    let mut stacks = Stacks::new();
    placements.into_iter().for_each(|(anchor, placement)| stacks.entry(anchor).or_default().push(placement));
    stacks
}

impl<'a> Importer<'a> {
    pub(super) fn level(&mut self, file: schema::Level, name: &str, position: Cell) -> Result<Imported> {
        let cells = |pixels: u32| pixels.div_ceil(self.cell_size.width as u32).min(i32::MAX as u32) as i32;
        let size = Size::new(cells(file.px_wid), cells(file.px_hei));
        crate::grid::ensure_level_size(size)?;
        let id = Id::named(file.rest.get("iid").and_then(|iid| iid.as_str()).unwrap_or(name));
        let mut level =
            Level { id, position, cell_size: self.cell_size, open_ground: true, ..Level::new(name, size) };
        level.validate_measures()?;
        level.fields = fields_of(&file.field_instances, 1.0, &mut self.report);
        let mut kept = KeptLevel { settings: file.rest, ..KeptLevel::default() };
        kept.settings.shift_remove("__neighbours");
        kept.settings.extend([("pxWid".into(), file.px_wid.into()), ("pxHei".into(), file.px_hei.into())]);
        if kept.settings.get("worldDepth").is_some_and(|depth| *depth != 0) {
            self.report.push("levels at several depths lie on one plane here, where they may overlap".into());
        }
        let mut placed = Vec::new();
        for instance in file.layer_instances.unwrap_or_default().into_iter().rev() {
            let def = self.defs.layers.iter().find(|def| def.uid == instance.layer_def_uid);
            let def = def.ok_or_else(|| error!("there is no layer with uid {}", instance.layer_def_uid))?;
            kept.layers.insert(
                def.identifier.clone(),
                (instance.iid.clone(), [instance.px_offset_x, instance.px_offset_y]),
            );
            let stacks = self.add_layer(def, &instance, &file.field_instances, &mut level, &mut kept);
            placed.extend(
                stacks
                    .within(|| format!("layer \"{}\"", def.identifier))?
                    .map(|it| (def.identifier.clone(), it)),
            );
            level.validate_count()?;
        }
        if let Some((image, place)) = file.bg_rel_path.zip(file.background) {
            let (name, offset) = (
                level.unused_layer_name("background"),
                place.top_left_px.map(|it| i32::from(it as i16)).into(),
            );
            let layer = level.new_layer(
                level.unused_layer_id(&name),
                LayerSpec { offset, ..LayerSpec::new(name, Role::Replace) },
            );
            let picture = self.atlas.background(&image, &place, self.folder, &mut self.report)?;
            level.layers.insert(0, Layer { form: Form::Image(picture), ..layer });
            if kept.settings.get("bgPos").is_some_and(|mode| mode == "Repeat") {
                level.layers[0].repeat = [true; 2];
            }
        }
        level.tell_entities_apart();
        self.kept.levels.insert(id.to_string(), kept);
        level.validate().map(|()| Imported(level, placed))
    }

    /// Returns what rules had placed, if it has any and the file says.
    fn add_layer(
        &mut self,
        def: &'a LayerDef,
        instance: &LayerInstance,
        fields: &[FieldInstance],
        level: &mut Level,
        kept: &mut KeptLevel,
    ) -> Result<Option<Stacks>> {
        let (name, grid) = (&def.identifier, Size::square(def.grid_size));
        let offset = Cell::new(def.px_offset_x.into(), def.px_offset_y.into())
            + Cell::new(instance.px_offset_x.into(), instance.px_offset_y.into());
        let role = if def.kind == LayerType::Entities { Role::Entities } else { Role::Stack };
        let spec =
            LayerSpec { offset, opacity: def.display_opacity.unwrap_or(1.0), ..LayerSpec::new(name, role) };
        let mut layer = Layer {
            visible: instance.visible != Some(false),
            parallax: [1.0 - def.parallax_factor_x, 1.0 - def.parallax_factor_y],
            ..level.new_layer(level.unused_layer_id(name), spec)
        };
        if def.kind == LayerType::Entities {
            layer.entities = self.entities(def, instance, kept)?.into_iter().collect();
            level.layers.push(layer);
            return Ok(None);
        }
        let size = Size::new(instance.columns.into(), instance.rows.into()).max(Size::square(1));
        (layer.cell_size, layer.seed) = (Some(grid).filter(|&it| it != level.cell_size), instance.seed);
        level.validate_layer(&layer.spec, layer.cell_size)?;
        layer.spare = size.rect().max - level.size_of(&layer).rect().max;
        layer.tiles.resize(level.checked_size(&layer)?, Cell::ZERO);
        if def.kind == LayerType::IntGrid {
            *level.terrain_mut(name) = self.terrain_layer(def, instance, size)?.on(Some(layer.id));
            // Warren's own terrain is solid where there is none.
            level.open_ground &= name != MAIN_TERRAIN
                || def.int_grid_values_groups.iter().all(|it| it.identifier.as_deref() != Some(WALKABLE));
        }
        let tileset = instance
            .override_tileset_uid
            .or(instance.tileset)
            .or(def.tileset_def_uid)
            .or(def.auto_tileset_def_uid);
        let is_used = !instance.grid_tiles.is_empty()
            || def.kind != LayerType::Tiles && !def.auto_rule_groups.is_empty();
        let Some(uid) = tileset.filter(|_| is_used) else {
            level.layers.push(layer);
            return Ok(None);
        };
        let sheet = self.atlas.sheet(uid, &mut self.report)?;
        // LDtk holds a tile of another size than the grid by its pivot, and Warren by its bottom-left corner.
        let excess = f64::from(sheet.tileset.tile_size.width - def.grid_size);
        let shift =
            [-def.tile_pivot_x, 1.0 - def.tile_pivot_y].map(|share| (share.clamp(-1.0, 1.0) * excess) as i32);
        layer.spec.offset = offset + shift.into();
        paint(&mut layer, stacks_of(placements(&instance.grid_tiles, &sheet, grid, size)?));
        level.layers.push(layer);
        self.add_rules(def, instance, uid, fields, level)?;
        let by_rule = instance.auto_layer_tiles.as_deref().filter(|_| def.kind != LayerType::Tiles);
        by_rule.map(|tiles| placements(tiles, &sheet, grid, size).map(stacks_of)).transpose()
    }

    fn terrain_layer(
        &mut self,
        def: &LayerDef,
        instance: &LayerInstance,
        size: Size,
    ) -> Result<TerrainLayer> {
        let Some(values) = &instance.int_grid_csv else {
            let mut grid = Grid::new(size);
            for old in instance.int_grid.iter().flatten() {
                ensure!(old.coord_id < size.area(), "cell {} lies outside it", old.coord_id);
                let cell = Cell::new(old.coord_id as i32 % size.width, old.coord_id as i32 / size.width);
                grid.set(
                    cell,
                    self.values.terrain(def, i32::from(old.v) + 1, &mut self.rules, &mut self.kept)?,
                );
            }
            return Ok(TerrainLayer::from_strata(def.identifier.clone(), grid, Grid::new(size)));
        };
        ensure!(values.len() == size.area(), "it has {} values for {size} cells", values.len());
        let mut last = (0, 0);
        let terrain = |value: i32| {
            if value != last.0 {
                last = (value, self.values.terrain(def, value, &mut self.rules, &mut self.kept)?);
            }
            Ok(last.1)
        };
        let ids = values.iter().copied().map(terrain).collect::<Result<Vec<_>>>()?;
        Ok(TerrainLayer::from_strata(def.identifier.clone(), Grid::from_rows(size, &ids), Grid::new(size)))
    }

    /// Keeps the saved tiles wherever Warren's run of the rules gives others.
    pub(super) fn keep_saved_tiles(&mut self, levels: &mut [Imported], rules: &Arc<RuleSet>) -> Result<()> {
        let keep = |Imported(level, placed): &mut Imported| {
            let tiler = Tiler::new(level.rule_input(rules))?;
            let mut counts = Vec::new();
            for (name, saved) in std::mem::take(placed) {
                let ours = stacks_of(tiler.placements(&name));
                let anchors: BTreeSet<_> =
                    saved.keys().chain(ours.keys()).filter(|it| saved.get(it) != ours.get(it)).collect();
                let differing =
                    anchors.iter().map(|&&anchor| (anchor, saved.get(&anchor).cloned().unwrap_or_default()));
                let layer = level.layers.iter_mut().find(|layer| layer.name() == name);
                layer.into_iter().for_each(|layer| layer.saved = differing.clone().collect());
                counts.push((name, anchors.len()));
            }
            Ok(counts)
        };
        let mut totals = BTreeMap::<String, usize>::new();
        let counts = levels.par_iter_mut().map(keep).collect::<Result<Vec<_>>>()?;
        counts.into_iter().flatten().for_each(|(name, count)| *totals.entry(name).or_default() += count);
        for (name, count) in totals {
            let writers = rules.lists.iter().flat_map(crate::rules::RuleList::enabled_rules);
            let has_noise = writers
                .filter(|rule| rule.outputs.iter().any(|it| it.layer == name))
                .any(|rule| rule.gates.noise.is_some());
            let cause = if has_noise {
                "has Perlin rules, which use Warren's own noise"
            } else {
                "was saved with other tiles than its rules give"
            };
            if has_noise || count > 0 {
                self.report.push(format!("layer \"{name}\" {cause}: {count} cell(s) keep their saved tiles until an edit reaches them"));
            }
        }
        Ok(())
    }
}

/// A tile's anchor is the cell that its rule matched or, with no rule, the one that it is on.
fn placements(
    tiles: &[schema::Tile],
    sheet: &Numbered,
    grid: Size,
    size: Size,
) -> Result<Vec<(Cell, Placement)>> {
    let placement = |file: &schema::Tile| {
        let pixel = Cell::from(file.px);
        let (rule, anchor) = match file.d[..] {
            [rule, index] => (
                Some(Id(rule)),
                Cell::new(
                    (index % size.width as u32) as i32,
                    (index / size.width as u32).min(1 << 20) as i32,
                ),
            ),
            _ => (None, grid.cells_under(Rect::of(Rect::of(Cell::ZERO).grown(1 << 30).nearest(pixel))).min),
        };
        let anchor = size.rect().nearest(anchor);
        let near = Rect::of(grid.scale(anchor)).grown(i16::MAX.into());
        ensure!(near.contains(pixel), "the tile at {pixel} lies far from its cell");
        let (tile, alpha) = (
            sheet.tile(file.t)?.flipped(Flips::from_bits(file.f & 3)),
            (file.a.unwrap_or(1.0) * 255.0).round() as u8,
        );
        Ok((anchor, Placement { rule, tile, shift: pixel - grid.scale(anchor), alpha }))
    };
    tiles.iter().map(placement).collect()
}

/// A plain tile is painted; a stack is kept as it is, until it is painted over.
fn paint(layer: &mut Layer, mut stacks: Stacks) {
    let mut painted = layer.tiles.painted().clone();
    stacks.retain(|&cell, stack| match stack[..] {
        [Placement { tile, shift: Cell::ZERO, alpha: u8::MAX, .. }] => {
            painted.set(cell, tile.into());
            false
        }
        _ => true,
    });
    stacks.values_mut().flatten().for_each(|placement| placement.rule = None);
    (layer.tiles, layer.saved) =
        (TileStrata::new(layer.tiles.generated().clone(), painted), stacks.into_iter().collect());
}
