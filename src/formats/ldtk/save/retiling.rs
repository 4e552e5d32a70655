//! Which levels can have other cells or tiles than their file has. Only those are tiled.

use std::collections::HashMap;
use std::sync::Arc;

use super::source::Opening;
use crate::project::{Layer, Level, Project};
use crate::rules::{RuleSet, Terrain};

/// The indices of those levels.
pub fn levels_to_tile(project: &Project, opening: &Opening) -> Vec<usize> {
    let baseline = &opening.baseline;
    let has_biomes = opening.metadata.has_biome_field();
    let has_same_biomes = project.level_fields == baseline.level_fields && project.enums == baseline.enums;
    if !has_same_rules(project, baseline)
        || !has_same_sheets(project, baseline)
        || has_biomes && !has_same_biomes
    {
        return (0..project.levels.len()).collect();
    }
    let opened: HashMap<_, _> = baseline.levels.iter().map(|level| (level.id, level)).collect();
    let is_as_opened = |level: &Arc<Level>| {
        opened.get(&level.id).is_some_and(|old| {
            Arc::ptr_eq(level, old)
                || has_same_cells(level, old) && (!has_biomes || level.fields == old.fields)
        })
    };
    (0..project.levels.len()).filter(|&index| !is_as_opened(&project.levels[index])).collect()
}

/// Names and colours change no tile.
fn has_same_rules(project: &Project, baseline: &Project) -> bool {
    if project.rules == baseline.rules {
        return true;
    }
    let mut renamed = RuleSet::clone(&baseline.rules);
    for old in &baseline.levels[0].layers {
        let new = project.levels.iter().find_map(|level| level.layer(old.id));
        if let Some(new) = new.filter(|new| new.name != old.name) {
            renamed.rename_layer(&old.name, &new.name);
        }
    }
    let rules = &project.rules;
    let has_same_meaning = |old: &Terrain| {
        let new = rules.terrain(old.id);
        new.is_some_and(|new| (new.code, new.walkable, &new.groups) == (old.code, old.walkable, &old.groups))
    };
    let has_no_new_member =
        rules.terrains.iter().all(|new| renamed.terrain(new.id).is_some() || new.groups.is_empty());
    (&rules.lists, &rules.groups, &rules.slots) == (&renamed.lists, &renamed.groups, &renamed.slots)
        && renamed.terrains.iter().all(has_same_meaning)
        && has_no_new_member
}

fn has_same_sheets(project: &Project, baseline: &Project) -> bool {
    let mut sheets = baseline.tilesets.iter().filter(|old| old.layout().is_some());
    sheets.all(|old| {
        project.tileset(old.id).is_some_and(|new| new.images == old.images && new.offset == old.offset)
    })
}

fn has_same_cells(level: &Level, old: &Level) -> bool {
    let has_same_terrain =
        level.terrains.len() == old.terrains.len()
            && level.terrains.iter().zip(&old.terrains).all(|(new, old)| {
                (&new.name, new.grid_of, new.cells()) == (&old.name, old.grid_of, old.cells())
            });
    let is_as_opened = |layer: &Layer| {
        old.layer(layer.id).is_some_and(|opened| {
            let has_same_place = level.style_of(layer).offset == old.style_of(opened).offset;
            let has_same_look = layer.style.tint == opened.style.tint && layer.grid() == opened.grid();
            has_same_place && has_same_look && layer.tiles() == opened.tiles()
        })
    };
    (level.size, level.cell_size, level.seed, &level.switches)
        == (old.size, old.cell_size, old.seed, &old.switches)
        && has_same_terrain
        && level.layers.len() == old.layers.len()
        && level.layers.iter().all(is_as_opened)
}
