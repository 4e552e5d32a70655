//! Gives a project the names that LDtk has made identifiers of, where keeping Warren's would be no gain.

use std::sync::Arc;

use super::held::Describer;
use super::terrains::held_terrain;
use crate::formats::companion::host::are_alike;
use crate::formats::companion::names::{carry_layer_names, carry_terrain_layer_names, named_by};
use crate::project::Project;

/// LDtk's own rules come back with its names for layers and terrains, so the companion must use those too. A name
/// that differs only in case and spaces is no reason for a companion either.
pub fn with_ldtk_names(describer: Describer) -> Project {
    let Describer { project, held, .. } = describer;
    let named_by_ldtk = named_by(project.rules.lists.iter().filter(|list| list.ldtk.is_some()));
    let named_by_any = named_by(&project.rules.lists);
    let mut renamed = project.clone();
    let mut layer_renames = Vec::new();
    let mut terrain_renames = Vec::new();
    for (level, new_level) in project.levels.iter().zip(&mut renamed.levels) {
        let Some(held_level) = held.level(level.id) else { continue };
        let new_level = Arc::make_mut(new_level);
        if is_respelling(&level.name, &held_level.name) {
            new_level.name.clone_from(&held_level.name);
        }
        let (pairs, _) = describer.pair_layers(level, held_level);
        for layer in &mut new_level.layers {
            let Some(pair) = pairs.iter().find(|pair| pair.layer.id == layer.id) else { continue };
            let is_trivial =
                is_respelling(&layer.name, &pair.held.name) && !named_by_any.contains(&layer.name);
            if (is_trivial || named_by_ldtk.contains(&layer.name))
                && level.layer_named(&pair.held.name).is_none()
            {
                rename(&mut layer.name, &pair.held.name, &mut layer_renames);
            }
        }
        for terrain in new_level.terrains.iter_mut().filter(|terrain| terrain.grid_of.is_some()) {
            if let Some(held) = held_terrain(terrain, held_level, &pairs) {
                rename(&mut terrain.name, &held.name, &mut terrain_renames);
            }
        }
    }
    carry_layer_names(&mut renamed, &layer_renames);
    carry_terrain_layer_names(&mut renamed, &terrain_renames);
    for (index, terrain) in project.rules.terrains.iter().enumerate() {
        let is_free = |name: &str| renamed.rules.terrain_named(name).is_none();
        let alike = held
            .rules
            .terrains
            .iter()
            .find(|held| is_free(&held.name) && are_alike(&held.name, &terrain.name));
        if let (None, Some(alike)) = (held.rules.terrain_named(&terrain.name), alike) {
            Arc::make_mut(&mut renamed.rules).terrains[index].name.clone_from(&alike.name);
        }
    }
    renamed
}

fn rename(name: &mut String, new: &str, renames: &mut Vec<(String, String)>) {
    let old = std::mem::replace(name, new.into());
    if old != new && renames.iter().all(|(known, _)| *known != old) {
        renames.push((old, new.into()));
    }
}

pub fn is_respelling(name: &str, identifier: &str) -> bool {
    name.replace(' ', "_").eq_ignore_ascii_case(identifier)
}
