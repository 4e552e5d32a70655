//! Prepares a project for LDtk's saver, so that it writes what an earlier session wrote in the same way again.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::formats::companion::opening::Opening;
use crate::id::LayerId;
use crate::project::{Layer, Level, Project};

/// The saver translates Warren's lists only for a layer that it has not read. So the layers that an earlier save
/// has translated them for get other ids, and take their definitions over by name.
pub fn with_translated_layers_as_new(mut project: Project, opening: &Opening) -> Project {
    let run_by_ldtk = opening.baseline.rules.written_layers();
    let own_at_opening = written_by(&opening.lifted, false);
    let held_at_opening = written_by(&opening.lifted, true);
    let mut translated = BTreeSet::new();
    for (as_read, opened) in
        opening.baseline.levels.iter().filter_map(|map| Some((map, opening.lifted.level(map.id)?)))
    {
        for layer in as_read.layers.iter().filter(|layer| run_by_ldtk.contains(layer.name.as_str())) {
            let Some(Layer { name, .. }) = opened.layer(layer.id) else { continue };
            if own_at_opening.contains(name)
                && !held_at_opening.contains(name)
                && !has_terrain(opened, layer.id)
            {
                translated.insert(layer.id);
            }
        }
    }
    for level in &mut project.levels {
        for index in 0..level.layers.len() {
            let id = level.layers[index].id;
            if translated.contains(&id) && !has_terrain(level, id) {
                Arc::make_mut(level).layers[index].id = LayerId::nth(id.0.into(), 1);
            }
        }
    }
    project
}

/// The layers that LDtk's own lists write to, or else those that Warren's do.
fn written_by(project: &Project, is_ldtks: bool) -> BTreeSet<&String> {
    let lists = project.rules.lists.iter().filter(|list| list.ldtk.is_some() == is_ldtks);
    lists.flat_map(|list| &list.rules).flat_map(|rule| &rule.outputs).map(|output| &output.layer).collect()
}

fn has_terrain(level: &Level, layer: LayerId) -> bool {
    level.terrains.iter().any(|terrain| terrain.grid_of == Some(layer))
}

/// Built-in art that an earlier save has made a file of is that file.
pub fn with_images_as_read(mut project: Project, opening: &Opening) -> Project {
    for index in 0..project.tilesets.len() {
        let tileset = &project.tilesets[index];
        let is_as_opened =
            opening.lifted.tileset(tileset.id).is_some_and(|opened| opened.images == tileset.images);
        let as_read = opening.baseline.tileset(tileset.id).filter(|as_read| as_read.images != tileset.images);
        if let Some(as_read) = as_read.filter(|_| is_as_opened) {
            Arc::make_mut(&mut project.tilesets)[index].images = as_read.images.clone();
        }
    }
    project
}
