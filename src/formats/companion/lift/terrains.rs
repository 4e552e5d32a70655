//! Lifts a level's terrain layers.

use std::collections::BTreeMap;

use crate::error::{Context, Result};
use crate::formats::companion::file::{LevelEntry, TerrainEntry};
use crate::formats::companion::host::Host;
use crate::formats::companion::tiles::{digest_of_terrain, legend};
use crate::grid::Cell;
use crate::project::{Level, Project, TerrainLayer};
use crate::rules::{MAIN_TERRAIN, RuleSet, Terrain, TerrainCode};

/// The terrain layers that the companion holds, for the level as it was saved.
pub fn read_terrains(level: &Level, entry: &LevelEntry, rules: &RuleSet) -> Result<Vec<TerrainLayer>> {
    let mut terrains = Vec::new();
    for TerrainEntry { name, grid_of, terrain_names, generated, painted, .. } in &entry.terrains {
        let place = || format!("terrain layer \"{name}\"");
        let grid_of = grid_of.as_ref().and_then(|name| level.layer_named(name)).map(|layer| layer.id);
        let size = level.terrain_size(grid_of);
        let legend = legend(terrain_names, rules);
        let generated = legend.read_generated(generated, size).within(place)?;
        let painted = legend.read_painted(painted, size).within(place)?;
        terrains.push(TerrainLayer::from_strata(name.clone(), generated, painted).on(grid_of));
    }
    Ok(terrains)
}

/// Adds the terrain that LDtk holds. Where the companion has the same, a colleague's painting becomes hand work.
pub fn take_terrains(
    level: &mut Level,
    map: &Level,
    entry: &LevelEntry,
    (baseline, project): (&Project, &Project),
    host: &Host,
) {
    let mut own = std::mem::take(&mut level.terrains);
    let new_codes = new_terrain_codes(&baseline.rules, &project.rules);
    for as_read in &map.terrains {
        let key = map.grid_under(as_read).and_then(|layer| host.layer_key(map.id, layer));
        let stored = entry
            .terrains
            .iter()
            .find(|stored| (key.is_some() && stored.held_by == key) || stored.name == as_read.name);
        let position = stored.and_then(|stored| own.iter().position(|terrain| terrain.name == stored.name));
        if let (Some(stored), Some(index)) = (stored, position) {
            let mut terrain = own.remove(index);
            if key.is_some() && stored.digest != Some(digest_of_terrain(as_read.cells(), &baseline.rules)) {
                paint_differences(&mut terrain, &recoded(as_read, &new_codes));
            }
            level.terrains.push(terrain);
            continue;
        }
        let grid_of = as_read.grid_of.filter(|&id| level.layer(id).is_some());
        let has_lost_its_layer = as_read.grid_of.is_some() && grid_of.is_none();
        if !has_lost_its_layer || as_read.name == MAIN_TERRAIN || !as_read.cells().is_blank() {
            level.terrains.push(
                recoded(as_read, &new_codes).resized(level.terrain_size(grid_of), Cell::ZERO).on(grid_of),
            );
        }
    }
    level.terrains.append(&mut own);
}

/// The terrains that have other codes in `lifted` than they were read with. One that is gone has code 0.
pub fn new_terrain_codes(as_read: &RuleSet, lifted: &RuleSet) -> BTreeMap<TerrainCode, TerrainCode> {
    let new_code = |old: &Terrain| lifted.terrain_named(&old.name).map_or(0, |new| new.code);
    as_read.terrains.iter().map(|old| (old.code, new_code(old))).filter(|(old, new)| old != new).collect()
}

fn recoded(as_read: &TerrainLayer, new_codes: &BTreeMap<TerrainCode, TerrainCode>) -> TerrainLayer {
    if new_codes.is_empty() {
        return as_read.clone();
    }
    let mut cells = as_read.cells().clone();
    for (cell, code) in as_read.cells().filled() {
        cells.set(cell, new_codes.get(&code).copied().unwrap_or(code));
    }
    as_read.with_generated(cells)
}

fn paint_differences(terrain: &mut TerrainLayer, as_read: &TerrainLayer) {
    let mut differences = BTreeMap::<_, Vec<_>>::new();
    for cell in terrain.cells().size().rect().intersection(as_read.cells().size().rect()).cells() {
        let code = as_read.cells().get(cell);
        if code != terrain.cells().get(cell) {
            differences.entry(code).or_default().push(cell);
        }
    }
    for (code, cells) in differences {
        terrain.paint(&cells, code);
    }
}
