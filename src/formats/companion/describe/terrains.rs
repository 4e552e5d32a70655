//! Describes a level's terrain layers, but for those that are just one of LDtk's `IntGrid` layers.

use super::held::{Describer, Pair};
use crate::formats::companion::file::TerrainEntry;
use crate::formats::companion::host::are_alike;
use crate::formats::companion::tiles::{digest_of_terrain, terrain_names};
use crate::formats::native::parts::{write_generated, write_painted};
use crate::project::{Level, TerrainLayer};
use crate::rules::MAIN_TERRAIN;

pub fn describe_terrains(
    describer: Describer,
    level: &Level,
    held: &Level,
    pairs: &[Pair],
) -> Vec<TerrainEntry> {
    let rules = &describer.project.rules;
    let generated_layers = level.generated_layers(rules);
    let mut entries = Vec::new();
    for terrain in &level.terrains {
        let held_terrain = held_terrain(terrain, held, pairs);
        let digest = held_terrain.map(|held| digest_of_terrain(held.cells(), &describer.held.rules));
        // The two strata matter only in a layer that is generated again.
        let has_strata = generated_layers.contains(terrain.name.as_str());
        let is_held = terrain.grid_of.is_some()
            && !has_strata
            && digest.as_ref().is_some_and(|digest| *digest == digest_of_terrain(terrain.cells(), rules));
        let is_blank = terrain.generated().is_blank() && terrain.painted().is_blank();
        if is_held || (is_blank && terrain.name == MAIN_TERRAIN && terrain.grid_of.is_none()) {
            continue;
        }
        let generated = terrain.generated().filled().map(|(_, code)| code);
        let painted = terrain.painted().filled().filter_map(|(_, code)| code);
        let holder = held_terrain.and_then(|terrain| held.grid_under(terrain));
        entries.push(TerrainEntry {
            name: terrain.name.clone(),
            grid_of: level.grid_under(terrain).map(|layer| layer.name.clone()),
            held_by: holder.and_then(|layer| describer.held_host.layer_key(held.id, layer)),
            digest,
            terrain_names: terrain_names(generated.chain(painted), rules),
            generated: write_generated(terrain.generated()),
            painted: write_painted(terrain.painted()),
        });
    }
    entries
}

/// The terrain of the `IntGrid` that holds `terrain`.
pub fn held_terrain<'a>(terrain: &TerrainLayer, held: &'a Level, pairs: &[Pair]) -> Option<&'a TerrainLayer> {
    let mut on_layers = held.terrains.iter().filter(|held| held.grid_of.is_some());
    match pairs.iter().find(|pair| Some(pair.layer.id) == terrain.grid_of) {
        Some(pair) => on_layers.find(|held| held.grid_of == Some(pair.held.id)),
        None => on_layers.find(|held| are_alike(&held.name, &terrain.name)),
    }
}
