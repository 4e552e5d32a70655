//! Describes a whole project: what each of its companions has to hold.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::definitions::{describe_definitions, describe_tilesets};
use super::held::Describer;
use super::level::describe_level;
use crate::error::{Context, Error, Result, error};
use crate::formats::companion::file::Definitions;
use crate::formats::companion::store::Contents;
use crate::formats::native::parts::LevelFile;

use crate::id::LevelId;
use crate::project::{LazyLevel, Level};

/// The entries of all but the `changed` levels stay as they are.
pub fn describe(describer: Describer, changed: &HashSet<LevelId>) -> Result<Contents> {
    let Describer { project, host, opening, .. } = describer;
    let store = &opening.store;
    let mut contents = store.contents.clone();
    let (mut definitions, named) = describe_definitions(describer)?;
    drop_removed_levels(describer, &mut contents);
    for level in project.levels.iter().filter(|level| changed.contains(&level.id)) {
        put_level(describer, level, &named, &mut contents).within(|| format!("level \"{}\"", level.name))?;
    }

    let root = contents.entry(store.root.clone()).or_default();
    root.level_order = level_order(describer);
    root.further_levels.clear();
    for level in project.levels.iter().filter(|level| !opening.has_file(level.id, host)) {
        root.further_levels.push(describer.value_of(&LevelFile::of(level, &project.kinds))?);
    }

    contents.entry(store.definitions_path.clone()).or_default().definitions = Some(definitions.clone());
    let text = serde_json::to_string(&contents.values().collect::<Vec<_>>()).map_err(Error::new)?;
    definitions.tilesets = describe_tilesets(describer, &text)?;
    // Maps that are not open may still name this file.
    let is_needed = definitions != Definitions::default() || store.are_definitions_shared;
    contents.entry(store.definitions_path.clone()).or_default().definitions =
        is_needed.then_some(definitions);
    Ok(contents)
}

/// A map that leaves its world stays on the disk, and so does its companion.
fn drop_removed_levels(describer: Describer, contents: &mut Contents) {
    let Describer { project, host, opening, .. } = describer;
    let Some(root) = contents.get_mut(&opening.store.root).filter(|_| !host.is_tiled()) else { return };
    for removed in opening.baseline.levels.iter().filter(|level| project.level(level.id).is_none()) {
        root.levels.retain(|entry| entry.id != removed.id.to_string());
    }
}

fn put_level(
    describer: Describer,
    level: &Level,
    named: &BTreeSet<String>,
    contents: &mut Contents,
) -> Result<()> {
    let Describer { host, held, opening, .. } = describer;
    let held = held.level(level.id).ok_or_else(|| error!("the files do not hold it"))?;
    let entry = describe_level(describer, level, held, named)?;
    let entries = &mut contents.entry(opening.store.path_for(level.id, host)).or_default().levels;
    match entries.iter().position(|entry| host.is_tiled() || entry.id == level.id.to_string()) {
        Some(index) => drop(entries.splice(index..=index, entry)),
        None => entries.extend(entry),
    }
    Ok(())
}

/// The names of all levels, unless the designer has left their order to the files.
fn level_order(Describer { project, host, opening, .. }: Describer) -> Vec<String> {
    let holds_order = host.holds_level_order();
    let rank = |level: &Arc<LazyLevel>| {
        let place =
            if holds_order { 0 } else { opening.baseline.level_index(level.id).unwrap_or(usize::MAX) };
        (!opening.has_file(level.id, host), place)
    };
    if project.levels.is_sorted_by_key(rank) {
        return Vec::new();
    }
    project.levels.iter().map(|level| level.name.clone()).collect()
}
