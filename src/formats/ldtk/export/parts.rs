//! Cutting a level's layers into parts that each fit one of LDtk's layers, and placing them in the stack.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::exporter::Exporter;
use super::layer_rules::LayerRules;
use super::stack::{Part, Stack, Tiles, grid_tiles};
use super::uids::uid_in;
use crate::error::Result;
use crate::formats::ldtk::metadata::GroupMetadata;
use crate::formats::ldtk::schema::LayerType;
use crate::grid::{CellSize, Grid, PixelOffset};
use crate::id::{LayerId, RuleId};
use crate::project::{Layer, LayerContent, Level, Style, TerrainLayer, TileLayer, TiledLevel};
use crate::rules::{LdtkDice, Placement, Role, Tiler};
use crate::scene::{self, LayerView};
use crate::tileset::{Paint, Tile};

/// Tiles that are all of one LDtk tileset, and so fit on one layer.
pub struct SheetTiles {
    /// The index of that tileset in the atlas.
    pub entry: usize,
    pub tiles: Tiles,
}

impl<'a> Exporter<'a> {
    /// A level's parts, from the bottom one to the top one.
    pub fn level_parts(&mut self, tiled: &TiledLevel, stack: &mut Stack) -> Result<Vec<Part>> {
        let level = tiled.level();
        stack.start_level();
        let mut parts = Vec::new();
        for terrain in &level.terrains {
            if !is_hosted(level, terrain, stack) {
                parts.push(place_terrain_alone(level, terrain, stack));
            }
        }
        for view in scene::layers(tiled) {
            if view.style.tint != Style::PLAIN.tint {
                self.report.note("LDtk shows no tints");
            }
            match view.layer.content {
                LayerContent::Group => {
                    self.report.note("LDtk has no groups, so their layers take on their opacity and offset");
                }
                // The level's background is written with the level.
                LayerContent::Image(_) => {}
                LayerContent::Tiles(_) | LayerContent::Entities(_) => {
                    parts.extend(match stack.imported_index(level, view.layer) {
                        Some(index) => self.place_imported(tiled, &view, index, stack)?,
                        None if stack.has_imported(&view.layer.name) && is_blank(tiled, &view) => Vec::new(),
                        None => self.layer_parts(tiled, &view, stack)?,
                    });
                }
            }
        }
        Ok(parts)
    }

    fn place_imported(
        &mut self,
        tiled: &TiledLevel,
        view: &LayerView,
        def_index: usize,
        stack: &mut Stack,
    ) -> Result<Vec<Part>> {
        let mut parts = self.imported_parts(tiled, view, &stack.defs[def_index])?;
        for part in &mut parts {
            if part.key.number == 0 {
                let def = stack.place(&part.key, view.layer.id, view.style);
                def.entry = def.entry.or(part.entry);
            } else {
                self.place_part(part, view, None, stack);
            }
        }
        if parts.len() > 1 {
            let name = &view.layer.name;
            self.report
                .note(format!("tiles that layer \"{name}\" cannot hold in LDtk are on further layers"));
        }
        Ok(parts)
    }

    fn layer_parts(&mut self, tiled: &TiledLevel, view: &LayerView, stack: &mut Stack) -> Result<Vec<Part>> {
        let level = tiled.level();
        let blank = self.blank_part(level, view);
        let lies_on_layer =
            |terrain: &&TerrainLayer| host_layer(level, terrain).is_some_and(|host| host.id == view.layer.id);
        let terrain = level.terrains.iter().find(lies_on_layer);
        let mut parts = Vec::new();
        if let Some(terrain) = terrain {
            parts.push(Part { terrain: Some(terrain.cells().clone()), ..blank.of_type(LayerType::IntGrid) });
        }
        if let Some(content) = view.layer.tiles() {
            let rules = self.cached_rules(view, stack);
            let other_tiles = match rules {
                None => all_tiles(tiled, view),
                Some(rules) => {
                    // An `IntGrid` can run the rules that read it. Any others need an auto layer.
                    let hosts_source = terrain.is_some_and(|terrain| terrain.name == rules.source);
                    let own_grid = if hosts_source { parts.pop() } else { None };
                    let part = own_grid.unwrap_or_else(|| blank.of_type(LayerType::AutoLayer));
                    let (by_rule, by_hand) = self.tiles_by_origin(tiled, view.layer, content, &rules)?;
                    parts.push(Part {
                        entry: Some(rules.entry),
                        rules: Some(rules),
                        tiles: by_rule.into(),
                        ..part
                    });
                    by_hand
                }
            };
            for SheetTiles { entry, tiles } in self.split_by_sheet(other_tiles, view)? {
                parts.push(Part { entry: Some(entry), tiles: tiles.into(), ..blank.clone() });
            }
            if parts.is_empty() {
                parts.push(blank);
            }
        } else {
            let mut entities = view.layer.entities().clone();
            entities.extend(view.derived_entities(scene::everywhere()));
            // An export lists them in drawing order, since LDtk draws them as they are listed.
            if !self.is_in_place() {
                entities = view.entities(scene::everywhere()).into_iter().collect();
            }
            parts.push(Part { entities, ..blank.of_type(LayerType::Entities) });
        }
        for (number, part) in parts.iter_mut().enumerate() {
            part.key.number = number;
            self.place_part(part, view, terrain, stack);
        }
        Ok(parts)
    }

    /// A part of type `Tiles` with a layer's settings, and nothing on it.
    pub fn blank_part(&self, level: &Level, view: &LayerView) -> Part {
        let grid = view.layer.grid().copied().unwrap_or_default();
        let side = view.projection.cell_size.width;
        let offset = view.style.offset;
        let own_offset = if grid.overhang {
            // LDtk gives a layer an extra column and row where the level's own offset is negative.
            PixelOffset::new(offset.x.min(-1) % side, offset.y.min(-1) % side)
        } else {
            self.metadata
                .level(level.id)
                .and_then(|metadata| metadata.layer_offset(view.layer.id))
                .unwrap_or_default()
        };
        let mut part = Part::empty(&view.layer.name, LayerType::Tiles, side);
        part.key.offset = offset - own_offset;
        Part { visible: view.style.visible, own_offset, seed: LdtkDice::seed(grid.seed, level.seed), ..part }
    }

    /// `terrain` is the one that the layer hosts.
    fn place_part(
        &mut self,
        part: &mut Part,
        view: &LayerView,
        terrain: Option<&TerrainLayer>,
        stack: &mut Stack,
    ) {
        if let Some(entry) = part.entry {
            part.key.offset += self.atlas.entries[entry].image.shift(view.projection.cell_size.width);
        }
        let is_out_of_order = stack.is_out_of_order(&part.key);
        let def = stack.place(&part.key, view.layer.id, view.style);
        let has_other_style =
            def.style.opacity != view.style.opacity || def.style.parallax != view.style.parallax;
        if is_out_of_order || has_other_style {
            let name = &view.layer.name;
            self.report.note(format!("layer \"{name}\" has one order, opacity and parallax for all levels"));
        }
        def.is_needed = true;
        def.entry = def.entry.or(part.entry);
        if def.terrain.is_none() && part.terrain.is_some() {
            def.terrain = terrain.map(|terrain| terrain.name.clone());
        }
        if def.rules.is_none() {
            def.rules.clone_from(&part.rules);
        }
    }

    /// A layer's rules, if it has any and LDtk can run them.
    fn cached_rules(&mut self, view: &LayerView, stack: &mut Stack) -> Option<Rc<LayerRules>> {
        let name = &view.layer.name;
        let key = (name.clone(), view.projection.cell_size.width);
        if let Some(known) = stack.rules_cache.get(&key) {
            return known.clone();
        }
        let written = if stack
            .defs
            .iter()
            .any(|def| def.imported.is_some() && def.key.name == *name && def.rules.is_some())
        {
            Err("some levels give it other cells than it has in LDtk")
        } else {
            let earlier_groups = self.earlier_translation(name, stack);
            self.layer_rules(view.layer, view.projection.cell_size.width, &stack.int_grids, earlier_groups)
        };
        let rules = match written {
            Ok(rules) => rules.map(Rc::new),
            Err(reason) => {
                self.report.note(format!("layer \"{name}\" has its tiles but not its rules: {reason}"));
                None
            }
        };
        stack.rules_cache.insert(key, rules.clone());
        rules
    }

    /// The groups that a save before this opening wrote for a layer. Their definition stands for no layer of the
    /// project, and has the layer's identifier, perhaps with a number after it.
    fn earlier_translation(&self, layer: &str, stack: &Stack) -> &'a [GroupMetadata] {
        if !self.is_in_place() {
            return &[];
        }
        let metadata = self.metadata;
        let style = metadata.identifier_style();
        let plain = style.clean(layer);
        let numbered =
            (2..=metadata.layer_order.len()).map(|number| style.clean(&format!("{plain}_{number}")));
        for identifier in std::iter::once(plain.clone()).chain(numbered) {
            let uid = metadata.layer(LayerId::named(&identifier)).and_then(uid_in);
            let unused_uid = uid.filter(|&uid| stack.imported_with_uid(Some(uid)).is_none());
            let groups = unused_uid.and_then(|uid| metadata.rule_groups.get(&uid));
            if let Some(groups) = groups.filter(|groups| !groups.is_empty()) {
                return groups;
            }
        }
        &[]
    }

    /// The tiles that LDtk's rules account for, and those that were placed by hand.
    fn tiles_by_origin(
        &mut self,
        tiled: &TiledLevel,
        layer: &Layer,
        content: &TileLayer,
        rules: &LayerRules,
    ) -> Result<(Tiles, Tiles)> {
        let name = &layer.name;
        let mut by_rule = if rules.is_rewritten {
            let mut input = tiled.level().rule_input(&rules.rules);
            // Only a layer that stacks remembers which rule placed each tile.
            for target in input.targets.iter_mut().filter(|target| target.name == *name) {
                target.role = Role::Stack;
            }
            Tiler::new(input)?.placements(name)
        } else {
            tiled.tiler().placements(name)
        };
        let painted = content.strata.merged();
        if painted.filled().any(|(_, paint)| paint == Paint::ERASED) {
            self.note_erased_cells(layer);
        }
        let stacked: Tiles = by_rule.extract_if(.., |(_, placement)| placement.rule.is_none()).collect();
        for (_, placement) in &mut by_rule {
            placement.rule = placement.rule.map(|id| RuleId(LdtkDice::uid(id)));
        }
        let mut by_hand: Tiles = painted
            .filled()
            .filter_map(|(cell, paint)| Some((cell, Placement::plain(paint.tile()?))))
            .collect();
        by_hand.extend(stacked);
        Ok((by_rule, by_hand))
    }

    pub fn note_erased_cells(&mut self, layer: &Layer) {
        let name = &layer.name;
        self.report.note(format!(
            "LDtk will fill the erased cells of layer \"{name}\" when it runs the rules again"
        ));
    }

    /// Spreads tiles over as few layers of one tileset each as keep every cell's order. Each tile's anchor becomes
    /// the cell that it is on.
    pub fn split_by_sheet(&mut self, mut tiles: Tiles, view: &LayerView) -> Result<Vec<SheetTiles>> {
        let size = view.grid().size();
        let mut layers = Vec::<SheetTiles>::new();
        // The index of the highest of those layers that has a tile on each cell.
        let mut top_layers = Grid::<u16>::new(size);
        let mut known_places = FxHashMap::default();
        // The first layer mostly gets all tiles, so its own stay where they are, at the front of `tiles`.
        let mut first_layer_length = 0;
        let mut has_uneven_tiles = false;
        for position in 0..tiles.len() {
            let (anchor, placement) = tiles[position];
            let place = match known_places.entry(Paint::from(placement.tile)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(self.locate(placement.tile)?),
            };
            let Some(located) = place else { continue };
            let cell = placement.cell(anchor, view.projection.cell_size, size.rect());
            let shift = placement.shift - view.projection.cell_size.offset_of(cell - anchor);
            has_uneven_tiles |= shift != PixelOffset::zero() || placement.alpha != u8::MAX;
            let mut high_enough = usize::from(top_layers.get(cell))..layers.len();
            let index =
                high_enough.find(|&index| layers[index].entry == located.entry).unwrap_or(layers.len());
            if index == layers.len() {
                layers.push(SheetTiles { entry: located.entry, tiles: Vec::new() });
            }
            let tile = Tile { flips: located.flips, ..placement.tile };
            let placed = (cell, Placement { rule: None, tile, shift, alpha: placement.alpha });
            if index == 0 {
                tiles[first_layer_length] = placed;
                first_layer_length += 1;
            } else {
                layers[index].tiles.push(placed);
                top_layers.set(cell, index as u16);
            }
        }
        tiles.truncate(first_layer_length);
        if let Some(first) = layers.first_mut() {
            first.tiles = tiles;
        }
        if has_uneven_tiles {
            self.report.note(format!(
                "layer \"{}\" has shifted or faded tiles, which games get as they are but LDtk's editor evens out",
                view.layer.name
            ));
        }
        Ok(layers)
    }
}

/// The layer that a terrain layer becomes one with, as an `IntGrid`.
fn host_layer<'a>(level: &'a Level, terrain: &TerrainLayer) -> Option<&'a Layer> {
    if let Some(layer) = level.grid_under(terrain) {
        return Some(layer);
    }
    let namesake = level.layer_named(&terrain.name)?;
    let is_aligned =
        level.size_of(namesake) == level.size && level.style_of(namesake).offset == PixelOffset::zero();
    (namesake.holds_tiles() && is_aligned).then_some(namesake)
}

/// Whether a layer shows nothing, and has no terrain on its grid.
fn is_blank(tiled: &TiledLevel, view: &LayerView) -> bool {
    let mut terrains = tiled.level().terrains.iter().filter(|terrain| terrain.grid_of == Some(view.layer.id));
    !view.layer.has_content()
        && terrains.all(|terrain| terrain.cells().is_blank())
        && all_tiles(tiled, view).is_empty()
}

/// An imported layer holds no terrain but its own.
fn is_hosted(level: &Level, terrain: &TerrainLayer, stack: &Stack) -> bool {
    host_layer(level, terrain).is_some_and(|host| {
        let imported = stack.imported_index(level, host).map(|index| &stack.defs[index]);
        imported.is_none_or(|def| def.terrain.as_ref() == Some(&terrain.name))
    })
}

fn place_terrain_alone(level: &Level, terrain: &TerrainLayer, stack: &mut Stack) -> Part {
    let mut part = Part::empty(&terrain.name, LayerType::IntGrid, level.cell_size.width);
    part.terrain = Some(terrain.cells().clone());
    // If a layer has the terrain's name, that layer takes number 0 and the terrain takes 1.
    if level.layer_named(&terrain.name).is_some() {
        part.key.number = 1;
    }
    let def = stack.place(&part.key, LayerId::named(&terrain.name), Style::PLAIN);
    def.is_needed |= !terrain.cells().is_blank();
    def.terrain = Some(terrain.name.clone());
    part
}

/// Every tile that a layer shows: those on its grid, and then the stacked and shifted ones.
fn all_tiles(tiled: &TiledLevel, view: &LayerView) -> Tiles {
    let mut tiles = grid_tiles(view);
    let mut stacked = tiled.tiler().placements(&view.layer.name);
    if tiles.is_empty() {
        return stacked;
    }
    tiles.append(&mut stacked);
    tiles
}
