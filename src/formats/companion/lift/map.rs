//! A level as it was read, sorted into the layers that are the level's own and the parts that they were dealt onto.

use std::collections::HashSet;

use crate::formats::companion::file::{LayerEntry, LevelEntry};
use crate::formats::companion::host::Host;
use crate::formats::companion::tiles::{digest_of_tiles, is_bare};
use crate::project::{Layer, Level};

pub struct MapLayer<'a> {
    pub layer: &'a Layer,
    pub entry: Option<&'a LayerEntry>,
    pub parts: Vec<&'a Layer>,
}

impl MapLayer<'_> {
    /// Whether the layer and its parts are known to have the tiles that they were saved with.
    pub fn is_as_saved(&self) -> bool {
        let digest = self.entry.and_then(|entry| entry.digest.as_ref());
        digest.is_some_and(|digest| {
            *digest == digest_of_tiles(std::iter::once(self.layer).chain(self.parts.iter().copied()))
        })
    }
}

/// `hidden` are the ids of further layers that are left out while they are empty.
pub fn sort_layers<'a>(
    map: &'a Level,
    entry: &'a LevelEntry,
    hidden: &HashSet<u32>,
    host: &Host,
) -> Vec<MapLayer<'a>> {
    let keyed: Vec<_> = map.layers.iter().map(|layer| (host.layer_key(map.id, layer), layer)).collect();
    let mut layers = Vec::new();
    let mut part_ids = HashSet::new();
    for &(key, layer) in &keyed {
        let layer_entry = entry.layers.iter().find(|layer| Some(layer.id) == key);
        let is_absent = key.is_some_and(|key| hidden.contains(&key) || entry.absent_layers.contains(&key));
        if is_absent && layer_entry.is_none() && is_bare(layer) {
            continue;
        }
        let mut parts = Vec::new();
        for &part_key in layer_entry.into_iter().flat_map(|entry| &entry.parts) {
            let part = keyed.iter().find(|(key, part)| *key == Some(part_key) && part.grid().is_some());
            let is_owner = entry.layers.iter().any(|other| other.id == part_key);
            if let Some(&(_, part)) = part.filter(|_| layer.holds_tiles() && !is_owner)
                && part_ids.insert(part.id)
            {
                parts.push(part);
            }
        }
        layers.push(MapLayer { layer, entry: layer_entry, parts });
    }
    layers.retain(|sorted| !part_ids.contains(&sorted.layer.id));
    layers
}
