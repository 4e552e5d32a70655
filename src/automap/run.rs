//! Runs all the rule maps on a level, and turns the outcome into an edit.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rand::SeedableRng;
use rand_pcg::Pcg64;
use serde_json::Value;

use super::applying::Pass;
use super::bits::Bits;
use super::canvas::Canvas;
use super::options::{Border, properties_of};
use super::rule_map::RuleMap;
use super::rules_file::Rules;
use super::tilesets::SharedIds;
use crate::error::{Result, ensure};
use crate::foreign::Foreign;
use crate::formats::in_place::Source;
use crate::formats::members_of;
use crate::formats::tiled::{cells_of_chunks, chunks_under, map_origin, stated_name, was_infinite};
use crate::grid::{Cell, Rect};
use crate::project::{
    DrawOrder, Edit, Layer, LayerContent, Level, LevelEdit, Project, TileStrata, TiledLevel,
};
use crate::rules::{LayerSpec, Role};
use crate::tileset::Paint;

/// The rules may work on this many cells, those round the map included.
const MAX_CELLS: usize = 1 << 27;

/// The part of a level that the rules are run on.
pub enum Extent<'a> {
    Whole,
    Cells(&'a [Cell]),
    /// The cells that a stroke has just painted, with their layers' names. A rule map that reads none of those is
    /// passed over, unless an earlier one has written to what it reads.
    Stroke {
        cells: &'a [Cell],
        layers: &'a [&'a Layer],
    },
}

/// The edit that Automapping makes to a level, if it makes any. `source` has the level's map.
pub fn automap(
    tiled: &TiledLevel,
    source: Option<&Source>,
    rules: &mut Rules,
    extent: &Extent,
    seed: u64,
) -> Result<Option<Edit>> {
    let level = tiled.level();
    let file = source.and_then(|source| source.file_of(level.id)?.file_name());
    let maps = rules.maps_for(&file.map_or(level.name.as_str().into(), |name| name.to_string_lossy()))?;
    let listed = source.map(|source| source.tilesets_of(level.id)).unwrap_or_default();
    let mut project = tiled.project().clone();
    let ids: Vec<_> = maps.iter().map(|map| SharedIds::add_to(&mut project, &map.project, &listed)).collect();

    let bounds = (!was_infinite(level)).then_some(level.size.rect());
    let area = working_area(level, bounds, &maps, extent);
    ensure!(
        area.size().area() <= MAX_CELLS,
        "the rules would work on more cells than the limit of {MAX_CELLS}"
    );
    let mut canvas = Canvas::new(tiled, area, bounds);
    let mut region = Bits::new(area);
    match extent {
        Extent::Whole => region = Bits::filled(area, level.size.rect()),
        Extent::Cells(cells) | Extent::Stroke { cells, .. } => {
            cells.iter().for_each(|&cell| region.set(cell))
        }
    }
    // Each rule map also works where the earlier ones have placed anything.
    let can_grow = bounds.is_none() || !matches!(extent, Extent::Whole);
    let mut dice = Pcg64::seed_from_u64(seed);
    for (map, ids) in maps.iter().zip(&ids) {
        if is_passed_over(map, extent, &canvas) {
            continue;
        }
        let mut placed = Bits::new(area);
        Pass {
            map,
            ids,
            project: &project,
            canvas: &mut canvas,
            dice: &mut dice,
            placed: can_grow.then_some(&mut placed),
        }
        .run(&region)?;
        placed.keep(&Bits::filled(area, bounds.unwrap_or(area)), Cell::ZERO);
        region.add(&placed, Cell::ZERO);
    }
    edit_of(&canvas, &project)
}

/// All the cells that the rules can read or write.
fn working_area(level: &Level, bounds: Option<Rect>, maps: &[Arc<RuleMap>], extent: &Extent) -> Rect {
    let margins = || maps.iter().map(|map| map.options.radius + 2 * map.reach());
    let wraps = bounds.is_some() && maps.iter().any(|map| map.options.border == Border::Wrap);
    let start = match extent {
        Extent::Cells(cells) | Extent::Stroke { cells, .. } if !wraps => {
            cells.iter().copied().map(Rect::of).reduce(Rect::union)
        }
        _ => None,
    };
    let reached = start.unwrap_or(level.size.rect()).grown(margins().sum::<i32>() + 1);
    bounds.map_or(reached, |bounds| {
        reached
            .intersection(bounds.grown(margins().max().unwrap_or(0)))
            .union(Rect::of(bounds.nearest(reached.min)))
    })
}

fn is_passed_over(map: &RuleMap, extent: &Extent, canvas: &Canvas) -> bool {
    let Extent::Stroke { layers, .. } = extent else { return false };
    let written =
        canvas.tile_layers.iter().filter(|(_, plane)| plane.before.is_some()).map(|(name, _)| name.as_str());
    !layers.iter().map(|layer| stated_name(layer)).chain(written).any(|name| map.read.contains(name))
}

/// `project` has all the rule maps' tilesets and kinds, of which the edit adds those that were used.
fn edit_of(canvas: &Canvas, project: &Project) -> Result<Option<Edit>> {
    let old = canvas.tiled.level();
    let mut level = old.clone();
    let mut edits = Vec::new();
    let bounds = grown_bounds(canvas);
    if bounds != old.size.rect() {
        level.resize(bounds)?;
        edits.push(LevelEdit::Resize(bounds));
    }
    let resized = level.clone();
    let mut tilesets = HashSet::new();
    for (name, plane) in &canvas.tile_layers {
        if plane.layer.is_none() && canvas.changes(plane).next().is_none() {
            continue;
        }
        let is_ruled =
            plane.layer.is_some_and(|layer| project.rules.rules().any(|rule| rule.writes_to(&layer.name)));
        let layer = layer_in(&mut level, plane.layer, name, Role::Replace);
        add_properties(layer, &plane.properties);
        let Some(tiles) = layer.tiles_mut() else { continue };
        let is_erased_by_hand = is_ruled || !tiles.strata.generated().is_blank();
        let blank = if is_erased_by_hand { Paint::ERASED } else { Paint::UNTOUCHED };
        let paints: Vec<_> = canvas.tiles.iter().map(|tile| tile.map_or(blank, Paint::from)).collect();
        let mut is_placed = vec![false; paints.len()];
        let mut painted = tiles.strata.painted().clone();
        let mut cells = Vec::new();
        for y in canvas.area.min.y..canvas.area.max.y {
            cells.clear();
            for (cell, number) in canvas.changes_in_row(plane, y) {
                cells.push(cell - bounds.min);
                is_placed[number as usize] = true;
            }
            painted
                .update(&cells, |cell, _| paints[plane.numbers[canvas.index_of(cell + bounds.min)] as usize]);
        }
        let placed = canvas.tiles.iter().zip(is_placed).filter(|(_, is_placed)| *is_placed);
        tilesets.extend(placed.filter_map(|(tile, _)| tile.map(|tile| tile.tileset)));
        tiles.strata = TileStrata::new(tiles.strata.generated().clone(), painted);
    }
    let mut kinds = HashSet::new();
    for (name, list) in
        canvas.object_layers.iter().filter(|(_, list)| list.layer.is_some() || !list.added.is_empty())
    {
        kinds.extend(list.added.iter().map(|object| object.kind));
        tilesets.extend(list.added.iter().filter_map(|object| Some(object.sprite.own()?.tileset)));
        let layer = layer_in(&mut level, list.layer, name, Role::Entities);
        add_properties(layer, &list.properties);
        if let Some(entities) = layer.entities_mut() {
            *entities =
                list.kept.iter().chain(&list.added).map(|object| object.clone().moved(-bounds.min)).collect();
        }
    }
    for (position, layer) in level.layers.into_iter().enumerate() {
        match resized.layer(layer.id) {
            Some(old) if *old == layer => {}
            Some(_) => edits.push(LevelEdit::ReplaceLayer(Box::new(layer))),
            None => edits.push(LevelEdit::AddLayer { layer: Box::new(layer), position }),
        }
    }
    let before = canvas.tiled.project();
    let new_tilesets =
        project.tilesets.iter().skip(before.tilesets.len()).filter(|tileset| tilesets.contains(&tileset.id));
    let new_kinds = project.kinds.iter().skip(before.kinds.len()).filter(|kind| kinds.contains(&kind.id));
    let mut all: Vec<_> = new_tilesets.map(|tileset| Edit::PutTileset(Box::new(tileset.clone()))).collect();
    all.extend(new_kinds.map(|kind| Edit::PutKind(Box::new(kind.clone()))));
    all.extend(edits.into_iter().map(|edit| edit.in_level(old.id)));
    Ok((!all.is_empty()).then_some(Edit::Named("automap", all)))
}

/// An infinite map grows by whole chunks to hold what was placed beyond it.
fn grown_bounds(canvas: &Canvas) -> Rect {
    let level = canvas.tiled.level();
    if let Some(bounds) = canvas.bounds {
        return bounds;
    }
    let origin = map_origin(level);
    let placed = canvas.tile_layers.values().flat_map(|plane| canvas.changes(plane)).map(Rect::of);
    cells_of_chunks(chunks_under(placed.fold(level.size.rect(), Rect::union).moved(origin))).moved(-origin)
}

/// The level's own state of a layer or, if there is none, a new layer on top.
fn layer_in<'a>(level: &'a mut Level, existing: Option<&Layer>, name: &str, role: Role) -> &'a mut Layer {
    let found = existing.and_then(|layer| level.layer_index(layer.id).ok());
    if found.is_none() {
        let name = level.unused_layer_name(name);
        let mut layer = level.new_layer(level.unused_layer_id(&name), &LayerSpec::new(name, role));
        if let LayerContent::Entities(objects) = &mut layer.content {
            objects.order = DrawOrder::TopDown;
        }
        level.layers.push(layer);
    }
    let index = found.unwrap_or(level.layers.len() - 1);
    &mut level.layers[index]
}

fn add_properties(layer: &mut Layer, added: &[Value]) {
    let own = properties_of(layer);
    if added.iter().all(|property| own.contains(property)) {
        return;
    }
    let by_name: BTreeMap<_, _> =
        own.iter().chain(added).map(|property| (property["name"].as_str(), property.clone())).collect();
    let mut members = members_of(&layer.foreign).cloned().unwrap_or_default();
    members.insert("properties".into(), by_name.into_values().collect());
    layer.foreign = Foreign::new(members);
}
