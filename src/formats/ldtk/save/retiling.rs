//! Which levels can have other cells or tiles than their file has. Only those are tiled.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::source::Opening;
use crate::project::{Layer, LazyLevel, Level, Project, TerrainLayer};
use crate::rules::{RuleList, RuleSet, Terrain};

/// The indices of those levels.
pub fn levels_to_tile(project: &Project, opening: &Opening) -> Vec<usize> {
    let baseline = &opening.baseline;
    let every_level = 0..project.levels.len();
    let has_biomes = opening.metadata.has_biome_field();
    let has_same_biomes =
        !has_biomes || project.level_fields == baseline.level_fields && project.enums == baseline.enums;
    let rewritten = layers_with_other_rules(project, baseline);
    let Some(rewritten) = rewritten
        .filter(|_| has_same_biomes && has_same_sheets(project, baseline) && project.seamless.is_none())
    else {
        return every_level.collect();
    };
    let opened: HashMap<_, _> = baseline.levels.iter().map(|level| (level.id, level)).collect();
    let ruled = baseline.rules.written_layers();
    let is_empty = |layer: &Layer| !layer.has_content() && !ruled.contains(layer.name.as_str());
    let is_as_opened = |level: &Arc<LazyLevel>| {
        let Some(&old) = opened.get(&level.id) else { return false };
        let has_same_biome = !has_biomes || level.fields == old.fields;
        level.layers.iter().all(|layer| !rewritten.contains(&layer.name))
            && (Arc::ptr_eq(level, old) || has_same_biome && has_same_cells(level, old, is_empty))
    };
    every_level.filter(|&index| !is_as_opened(&project.levels[index])).collect()
}

/// The names of the layers that a list writes which is new, changed or gone. Returns `None` after a change to the
/// rules that can reach any layer. The names of layers and terrains, and their colours, change no tile.
fn layers_with_other_rules(project: &Project, baseline: &Project) -> Option<BTreeSet<String>> {
    let rules = &project.rules;
    if *rules == baseline.rules {
        return Some(BTreeSet::new());
    }
    let mut opened = RuleSet::clone(&baseline.rules);
    for old in &baseline.levels[0].layers {
        let new = project.levels.iter().find_map(|level| level.layer(old.id));
        if let Some(new) = new.filter(|new| new.name != old.name) {
            opened.rename_layer(&old.name, &new.name);
        }
    }
    let has_same_meaning = |old: &Terrain| {
        let new = rules.terrain(old.id);
        new.is_some_and(|new| (new.code, new.walkable, &new.groups) == (old.code, old.walkable, &old.groups))
    };
    let (kept, changed): (Vec<&RuleList>, Vec<_>) =
        rules.lists.iter().partition(|list| opened.lists.contains(list));
    let (still_there, gone): (Vec<&RuleList>, Vec<_>) =
        opened.lists.iter().partition(|list| rules.lists.contains(list));
    let has_same_parts = opened.terrains.iter().all(has_same_meaning)
        && opened.groups.iter().all(|group| rules.groups.contains(group))
        && opened.slots.iter().all(|slot| rules.slots.tile_of(slot.id) == slot.tile());
    let outputs = changed.into_iter().chain(gone).flat_map(|list| &list.rules).flat_map(|rule| &rule.outputs);
    (has_same_parts && kept == still_there).then(|| outputs.map(|output| output.layer.clone()).collect())
}

fn has_same_sheets(project: &Project, baseline: &Project) -> bool {
    let mut sheets = baseline.tilesets.iter().filter(|old| old.layout().is_some());
    sheets.all(|old| {
        project.tileset(old.id).is_none_or(|new| new.images == old.images && new.offset == old.offset)
    })
}

/// A layer that is gone does not count if it was empty, since that is what the file has in its place.
fn has_same_cells(level: &Level, old: &Level, is_empty: impl Fn(&Layer) -> bool) -> bool {
    let is_as_opened = |layer: &Layer| {
        old.layer(layer.id).is_some_and(|opened| {
            let has_same_place = level.style_of(layer).offset == old.style_of(opened).offset;
            let has_same_look = layer.style.tint == opened.style.tint && layer.grid() == opened.grid();
            has_same_place && has_same_look && layer.tiles() == opened.tiles()
        })
    };
    (level.size, level.cell_size, level.seed, &level.switches)
        == (old.size, old.cell_size, old.seed, &old.switches)
        && level.terrains.iter().all(|terrain| is_blank_or_in(terrain, old))
        && old.terrains.iter().all(|terrain| is_blank_or_in(terrain, level))
        && level.layers.iter().all(is_as_opened)
        && old.layers.iter().all(|layer| level.layer(layer.id).is_some() || is_empty(layer))
}

fn is_blank_or_in(terrain: &TerrainLayer, level: &Level) -> bool {
    let is_same = |other: &TerrainLayer| other.grid_of == terrain.grid_of && other.cells() == terrain.cells();
    level.terrain(&terrain.name).is_some_and(is_same) || terrain.cells().is_blank()
}
