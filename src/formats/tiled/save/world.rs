//! Saves which levels there are and where they lie. A map's file is never deleted or renamed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::qt_json::{change_file, list_of, set_list};
use crate::error::{Result, error};
use crate::formats::shared::{Changes, Report, folder_of, reference, resolve};
use crate::formats::tiled::notes::map_corner;
use crate::formats::tiled::source::{Root, Source};
use crate::formats::tiled::world::World;
use crate::grid::{Pixel, PixelSize};
use crate::id::LevelId;
use crate::names::unused;
use crate::project::{Level, Project};

/// The most characters of a level's name that go into its file's name.
const MAX_STEM_LENGTH: usize = 60;

/// The files of the levels that have been added since the opening.
pub type NewMaps = BTreeMap<LevelId, PathBuf>;

/// A file for a new level, which is named after it. It lies in the folder that has the most maps, and has the extension
/// of the last map there.
pub fn new_map_path(source: &Source, level: &Level, taken: &NewMaps) -> Result<PathBuf> {
    let maps: Vec<_> = source.baseline.levels.iter().filter_map(|level| source.file_of(level.id)).collect();
    let mut counts = BTreeMap::<_, usize>::new();
    for map in &maps {
        *counts.entry(map.parent()).or_default() += 1;
    }
    let last = maps.iter().max_by_key(|map| counts[&map.parent()]);
    let last = last.ok_or_else(|| error!("there is no map to put level \"{}\" beside", level.name))?;
    let extension = last.extension().unwrap_or_default().to_string_lossy();
    let folder = folder_of(last)?;
    let path_of = |stem: &str| folder.join(format!("{stem}.{extension}"));
    // Some file systems do not tell capitals from small letters.
    let is_taken = |stem: &str| {
        let path = path_of(stem);
        path.symlink_metadata().is_ok()
            || taken.values().any(|other| other.as_os_str().eq_ignore_ascii_case(&path))
    };
    Ok(path_of(&unused(&stem_for(&level.name), is_taken)))
}

/// The name itself wherever every system allows it, since the level has the stem as its name when it is next opened.
fn stem_for(name: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let stem: String = name.replace(is_forbidden, "_").chars().take(MAX_STEM_LENGTH).collect();
    let stem = stem.trim_matches(['.', ' ']);
    if stem.is_empty() { "level".into() } else { stem.into() }
}

pub fn save(
    source: &Source,
    project: &Project,
    new_maps: &NewMaps,
    changes: &mut Changes,
    report: &mut Report,
) -> Result<()> {
    let before = placements(source, &source.baseline, new_maps);
    let after = placements(source, project, new_maps);
    match &source.root {
        Root::World(_) if before == after => Ok(()),
        Root::World(world) => change_file(&world.file, changes, |file| {
            let folder = folder_of(&world.file.path)?;
            WorldChange { world, folder, skipped: &source.skipped, before: &before, after: &after }
                .apply(file, report)
        }),
        Root::Project => {
            for level in source.baseline.levels.iter().filter(|level| project.level(level.id).is_none()) {
                let Some(path) = source.file_of(level.id) else { continue };
                report.note(format!(
                    "level \"{}\" is in the project for as long as {} is in its folders; Warren deletes no map",
                    level.name,
                    path.display()
                ));
            }
            Ok(())
        }
        Root::Map => Ok(()),
    }
}

/// What a world says of one level.
#[derive(PartialEq)]
struct Placement<'a> {
    path: &'a Path,
    /// Where the map's pixel (0, 0) lies.
    position: Pixel,
    size: PixelSize,
}

fn placements<'a>(source: &'a Source, project: &Project, new_maps: &'a NewMaps) -> Vec<Placement<'a>> {
    let mut placements = Vec::new();
    for level in &project.levels {
        let Some(path) = source.file_of(level.id).or(new_maps.get(&level.id).map(PathBuf::as_path)) else {
            continue;
        };
        let position = level.position - map_corner(level);
        placements.push(Placement { path, position, size: level.pixels().size() });
    }
    placements
}

struct WorldChange<'a> {
    world: &'a World,
    folder: PathBuf,
    skipped: &'a [PathBuf],
    before: &'a [Placement<'a>],
    after: &'a [Placement<'a>],
}

impl WorldChange<'_> {
    fn apply(&self, file: &mut Value, report: &mut Report) -> Result<()> {
        let before = by_path(self.before);
        let after = by_path(self.after);
        let mut entries = Vec::new();
        for entry in list_of(file, "maps") {
            entries.push((resolve(entry["fileName"].as_str().unwrap_or_default(), &self.folder)?, entry));
        }
        let outgrown = self.outgrown_patterns(&before, &after);
        for map in &self.world.maps {
            let loses_its_pattern = map.patterns.iter().any(|index| outgrown.contains(index));
            // A pattern may match other files too, which are no maps.
            let is_map = before.contains_key(&*map.path) || self.skipped.contains(&map.path);
            if loses_its_pattern && !map.is_listed && is_map {
                entries.push(self.entry(&Placement {
                    path: &map.path,
                    position: map.position,
                    size: map.size,
                })?);
            }
        }
        remove_patterns(file, &outgrown, report);

        entries.retain(|(path, _)| after.contains_key(&**path) || !before.contains_key(&**path));
        for (path, entry) in &mut entries {
            if let (Some(old), Some(new), Value::Object(_)) =
                (before.get(&**path), after.get(&**path), &entry)
            {
                update_entry(entry, old, new);
            }
        }
        for placement in self.after.iter().filter(|placement| !before.contains_key(placement.path)) {
            entries.retain(|(path, _)| path != placement.path);
            entries.push(self.entry(placement)?);
        }
        self.put_in_order(&mut entries);
        set_list(file, "maps", entries.into_iter().map(|(_, entry)| entry).collect());
        Ok(())
    }

    /// The patterns that would bring a removed map back, or put a moved one where its name says.
    fn outgrown_patterns(&self, before: &ByPath, after: &ByPath) -> BTreeSet<usize> {
        let mut outgrown = BTreeSet::new();
        for map in &self.world.maps {
            let Some(old) = before.get(&*map.path) else { continue };
            if after.get(&*map.path).is_none_or(|new| new.position != old.position && !map.is_listed) {
                outgrown.extend(&map.patterns);
            }
        }
        outgrown
    }

    fn entry(&self, Placement { path, position, size }: &Placement) -> Result<(PathBuf, Value)> {
        let name = reference(path, &self.folder)?;
        let entry = json!({"fileName": name, "height": size.height, "width": size.width, "x": position.x, "y": position.y});
        Ok((path.to_path_buf(), entry))
    }

    /// Gives the levels' entries the levels' order. Any other entry, such as a skipped map's, keeps its place.
    fn put_in_order(&self, entries: &mut [(PathBuf, Value)]) {
        let mut ranks: HashMap<_, _> =
            self.after.iter().enumerate().map(|(rank, placement)| (placement.path, rank)).collect();
        let mut places = Vec::new();
        let mut ranked = Vec::new();
        for (place, entry) in entries.iter().enumerate() {
            if let Some(rank) = ranks.remove(&*entry.0) {
                places.push(place);
                ranked.push((rank, entry.clone()));
            }
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        for (place, (_, entry)) in places.into_iter().zip(ranked) {
            entries[place] = entry;
        }
    }
}

type ByPath<'a> = HashMap<&'a Path, &'a Placement<'a>>;

fn by_path<'a>(placements: &'a [Placement<'a>]) -> ByPath<'a> {
    placements.iter().map(|placement| (placement.path, placement)).collect()
}

/// An entry that states no size goes on without one.
fn update_entry(entry: &mut Value, old: &Placement, new: &Placement) {
    for (key, old, new) in [("x", old.position.x, new.position.x), ("y", old.position.y, new.position.y)] {
        if old != new {
            entry[key] = new.into();
        }
    }
    for (key, old, new) in
        [("width", old.size.width, new.size.width), ("height", old.size.height, new.size.height)]
    {
        if old != new && entry.get(key).is_some() {
            entry[key] = new.into();
        }
    }
}

fn remove_patterns(file: &mut Value, outgrown: &BTreeSet<usize>, report: &mut Report) {
    let mut patterns = list_of(file, "patterns");
    for &index in outgrown.iter().rev() {
        let pattern = patterns.remove(index);
        report.note(format!(
            "the world now lists the maps of the pattern {} one by one, since a pattern cannot move or leave out a map",
            pattern["regexp"]
        ));
    }
    let is_emptied = patterns.is_empty() && !outgrown.is_empty();
    set_list(file, "patterns", patterns);
    if is_emptied && let Value::Object(members) = file {
        members.shift_remove("patterns");
    }
}

#[cfg(test)]
mod tests;
