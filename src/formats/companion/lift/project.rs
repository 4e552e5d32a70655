//! Lifts a whole project: its definitions, each level, and the levels that only the companion holds.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::definitions::{lift_definitions, renaming_for};
use super::level::LevelLifter;
use crate::error::{Context, Error, Result};
use crate::formats::companion::file::LayerEntry;
use crate::formats::companion::host::Host;
use crate::formats::companion::members::from_value;
use crate::formats::companion::names::{carry_layer_names, carry_terrain_layer_names};
use crate::formats::companion::opening::{Opening, Parts};
use crate::formats::companion::patch::object_in;
use crate::formats::companion::renaming::Renaming;
use crate::formats::companion::store::Store;
use crate::formats::companion::tiles::legend;
use crate::formats::native::parts::{LevelFile, Reader, TileReader};
use crate::formats::shared::Report;
use crate::id::LevelId;
use crate::names::unused;
use crate::project::{LazyLevel, Project};

/// A companion that cannot be used, and why.
type Failure = (PathBuf, Error);

/// Lifts `read` by the companions of `store`. Any that cannot be used is put aside, with a warning.
pub fn lift(read: Project, mut store: Store, host: &Host, report: &mut Report) -> Opening {
    while !store.contents.is_empty() {
        let mut notes = Report::default();
        match try_lift(&read, &store, host, &mut notes) {
            Ok(Lifted { renaming, baseline, project, parts, further_levels }) => {
                for line in notes.into_lines() {
                    report.note(line);
                }
                return Opening { store, read, renaming, baseline, lifted: project, parts, further_levels };
            }
            Err((path, problem)) => {
                let is_in_use = store.contents.contains_key(&path);
                let culprit = if is_in_use { Some(path) } else { store.contents.keys().next().cloned() };
                store.put_aside(&culprit.unwrap_or_default(), &problem, report);
            }
        }
    }
    Opening {
        store,
        renaming: Renaming::default(),
        baseline: read.clone(),
        lifted: read.clone(),
        read,
        parts: HashMap::new(),
        further_levels: HashSet::new(),
    }
}

struct Lifted {
    renaming: Renaming,
    baseline: Project,
    project: Project,
    parts: HashMap<LevelId, Parts>,
    further_levels: HashSet<LevelId>,
}

fn try_lift(
    read: &Project,
    store: &Store,
    host: &Host,
    report: &mut Report,
) -> std::result::Result<Lifted, Failure> {
    let in_definitions = |problem| (store.definitions_path.clone(), problem);
    let renaming = renaming_for(read, store).map_err(in_definitions)?;
    let baseline = renaming.project(read);
    let mut project = lift_definitions(&baseline, store, report).map_err(in_definitions)?;
    let follows_renames = follow_renamed_layers(&mut project, store, host);

    let entries = store.contents.values().flat_map(|content| &content.levels);
    let mut all_parts = HashSet::new();
    // In LDtk every level has every layer, so the parts of one level's layers are in all the others too.
    if !host.is_tiled() {
        all_parts.extend(entries.flat_map(|entry| &entry.layers).flat_map(|layer| &layer.parts));
    }
    let mut parts = HashMap::new();
    let mut reader = Reader::new(TileReader::default(), project.kinds.to_vec());
    let in_root = |problem| (store.root.clone(), problem);
    // What is hand work near a seamless border shows only once the neighbours have their terrain, in a second pass.
    let passes = if project.seamless.is_some() { 2 } else { 1 };
    let mut further_levels = HashSet::new();
    for pass in 1..=passes {
        let mut notes = Report::default();
        let notes = if pass == passes { &mut *report } else { &mut notes };
        let lifter = LevelLifter {
            project: &project,
            baseline: &baseline,
            host,
            follows_renames,
            all_parts: &all_parts,
        };
        let mut levels = Vec::new();
        for map in &baseline.levels {
            let lifted = lifter.lift(map, store.entry_of(map.id, host), &mut reader, notes);
            let lifted = lifted.within(|| format!("level \"{}\"", map.name));
            let (level, level_parts) = lifted.map_err(|problem| (store.path_for(map.id, host), problem))?;
            levels.push(level);
            parts.insert(map.id, level_parts);
        }
        project.levels = levels;
        further_levels = add_further_levels(&mut project, store, &mut reader).map_err(in_root)?;
    }
    project.kinds = Arc::new(reader.into_kinds());
    drop_kinds_of_baked_objects(&mut project, &baseline, store, host);
    tell_levels_apart(&mut project.levels);
    if let Some(root) = store.contents.get(&store.root) {
        let place_of = |level: &Arc<LazyLevel>| root.level_order.iter().position(|name| *name == level.name);
        project.levels.sort_by_key(|level| place_of(level).unwrap_or(usize::MAX));
    }
    project.validate().map_err(in_definitions)?;
    Ok(Lifted { renaming, baseline, project, parts, further_levels })
}

/// Where a colleague's new name for a layer holds for every level, the rules take it on. Returns whether they do.
fn follow_renamed_layers(project: &mut Project, store: &Store, host: &Host) -> bool {
    let has_one_level = host.is_lone_map()
        && store.definitions_path == store.root
        && store.contents.len() == 1
        && store.contents.values().all(|content| content.further_levels.is_empty());
    if host.is_tiled() && !has_one_level {
        return false;
    }
    let mut renames = Vec::new();
    let mut terrain_renames = Vec::new();
    for map in &project.levels {
        let entries = store.entry_of(map.id, host).map_or(&[][..], |entry| &entry.layers);
        for layer in &map.layers {
            let Some(entry) = entries.iter().find(|entry| Some(entry.id) == host.layer_key(map.id, layer))
            else {
                continue;
            };
            let rename = (entry.name.clone(), layer.name.clone());
            if layer.name != name_in_file(entry) && layer.name != entry.name && !renames.contains(&rename) {
                if map.terrains.iter().any(|terrain| terrain.grid_of == Some(layer.id)) {
                    terrain_renames.push(rename.clone());
                }
                renames.push(rename);
            }
        }
    }
    carry_layer_names(project, &renames);
    carry_terrain_layer_names(project, &terrain_renames);
    true
}

/// The name that the file had for a layer when it was saved.
fn name_in_file(entry: &LayerEntry) -> String {
    let settings = object_in(&entry.changes.file, "settings");
    settings.get("name").and_then(|name| name.as_str()).unwrap_or(&entry.name).into()
}

fn add_further_levels(project: &mut Project, store: &Store, reader: &mut Reader) -> Result<HashSet<LevelId>> {
    let names = store.definitions().map(|definitions| definitions.terrain_names.clone()).unwrap_or_default();
    let legend = legend(&names, &project.rules);
    let mut ids = HashSet::new();
    for value in store.contents.get(&store.root).into_iter().flat_map(|root| &root.further_levels) {
        let file: LevelFile = from_value(value.clone())?;
        let place = format!("level \"{}\"", file.name);
        let free_place = project.levels.last().map(|level| level.beside()).unwrap_or_default();
        let mut level = file.into_model(free_place, &legend, reader).within(|| place.clone())?;
        level.validate().within(|| place)?;
        level.gather_groups();
        while project.level(level.id).is_some() {
            level.id = LevelId::nth(level.id.0.into(), 1);
        }
        ids.insert(level.id);
        project.levels.push(level.shared());
    }
    Ok(ids)
}

/// Loose tiles, and entities that rules place, are objects in a map. Their classes need not be kinds.
fn drop_kinds_of_baked_objects(project: &mut Project, baseline: &Project, store: &Store, host: &Host) {
    if !host.is_tiled() {
        return;
    }
    let on_maps = baseline.levels.iter().flat_map(|level| level.entities());
    let mut unneeded: HashSet<_> = on_maps.map(|entity| entity.kind).collect();
    let in_levels = project.levels.iter().flat_map(|level| level.entities());
    let in_stamps = project.stamps.iter().flat_map(|stamp| &stamp.entities);
    let in_templates = project.templates.iter().flat_map(|template| &template.entities);
    for entity in in_levels.chain(in_stamps).chain(in_templates) {
        unneeded.remove(&entity.kind);
    }
    let entries = store.definitions().map_or(&[][..], |definitions| &definitions.kinds);
    Arc::make_mut(&mut project.kinds).retain(|kind| {
        !unneeded.contains(&kind.id)
            || !kind.fields.is_empty()
            || entries.iter().any(|entry| entry.name == kind.name)
    });
}

/// A colleague's new map may have the name that a level was given in Warren.
fn tell_levels_apart(levels: &mut [Arc<LazyLevel>]) {
    let mut names = HashSet::new();
    for level in levels {
        let name = unused(&level.name, |name| names.contains(name));
        if name != level.name {
            Arc::make_mut(level).name.clone_from(&name);
        }
        names.insert(name);
    }
}
