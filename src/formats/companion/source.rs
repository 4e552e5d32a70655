//! Opens and saves Tiled's and LDtk's files together with their companions.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::describe::{Describer, describe_definitions, describe_level, describe_tilesets, with_ldtk_names};
use super::file::{Definitions, TilesetKey};
use super::host::Host;
use super::lift::lift;
use super::lower::{CreatedImages, lower};
use super::opening::Opening;
use super::renaming::{Renaming, find_tilesets};
use super::store::{Contents, Store};
use crate::error::{Context, Error, Result};
use crate::field::{self, Reference};
use crate::formats::native::parts::LevelFile;
use crate::formats::shared::{Changes, FileChange, Imported, Report, SourceFile, absolute};
use crate::formats::{ldtk, tiled};
use crate::id::{LevelId, TilesetId};
use crate::project::{Level, Project};

/// Another editor's files and their companions, as they were opened.
#[derive(Clone, Debug)]
pub struct Source {
    host: Host,
    opening: Arc<Opening>,
    created_images: CreatedImages,
}

/// Opens a Tiled map, world or project.
pub fn open_tiled(path: &Path) -> Result<(Imported, Source)> {
    let (imported, source) = tiled::import(path)?;
    with_companions(path, imported, Host::Tiled(source))
}

pub fn open_ldtk(path: &Path) -> Result<(Imported, Source)> {
    let (imported, source) = ldtk::import(path)?;
    with_companions(path, imported, Host::Ldtk(source))
}

fn with_companions(path: &Path, mut imported: Imported, host: Host) -> Result<(Imported, Source)> {
    let mut report = Report::default();
    let store = Store::read(&absolute(path)?, &imported.project, &host, &mut report);
    let opening = lift(imported.project, store, &host, &mut report);
    imported.project = opening.lifted.clone();
    imported.warnings.extend(report.into_lines());
    imported.included.extend(opening.store.files().map(|file| file.path.clone()));
    Ok((imported, Source { host, opening: Arc::new(opening), created_images: CreatedImages::new() }))
}

impl Source {
    pub fn tiled(&self) -> Option<&tiled::Source> {
        self.host.tiled()
    }

    /// Every text file that was read.
    pub fn files(&self) -> Vec<&SourceFile> {
        let mut files = self.host.files();
        files.extend(self.opening.store.files());
        files
    }

    /// The companions that were looked for and are not there.
    pub fn absent_files(&self) -> Vec<&Path> {
        self.opening.store.absent_files().collect()
    }

    /// The tilesets that a level's map listed when it was opened.
    pub fn tilesets_of(&self, level: LevelId) -> Vec<TilesetId> {
        let map = self.tiled().and_then(|source| source.maps.get(&level));
        let entries = map.into_iter().flat_map(|map| &map.ids.entries);
        entries.filter_map(|entry| Some(self.opening.renaming.tileset(entry.numbering?.tileset))).collect()
    }

    /// Adds to `changes` how the files must differ from their state at the opening. It writes nothing. Returns the
    /// source for the next save.
    pub fn save(&self, project: &Project, changes: &mut Changes, report: &mut Report) -> Result<Self> {
        let opening = &*self.opening;
        let mut next = self.clone();
        if *project == opening.lifted {
            return Ok(next);
        }
        let (project, stand_in) = self.with_level_for_lone_map(project);
        let has_same_definitions = opening.has_same_definitions(&project);
        let mut changed = HashSet::new();
        for level in project.levels.iter().filter(|level| self.has_file(level.id)) {
            let as_opened = opening.lifted.level_index(level.id).map(|index| &opening.lifted.levels[index]);
            if !has_same_definitions || as_opened != Ok(level) {
                changed.insert(level.id);
            }
        }
        let plain = match self.host {
            Host::Tiled(_) => {
                let has_map = |level| self.has_file(level);
                lower(&project, has_map, &changed, (opening, &self.host), &mut next.created_images, changes)?
            }
            Host::Ldtk(_) => project.clone(),
        };
        next.host = self.host.save(&self.with_ids_as_read(&plain), changes, report)?;

        let mut ids_in_files: HashMap<_, _> = stand_in.into_iter().collect();
        let (held, held_host) = match &next.host {
            Host::Tiled(_) => (plain, next.host.clone()),
            Host::Ldtk(source) => {
                let (mut held, held_host) = self.read_back(source, &project, &changed, changes)?;
                ids_in_files = take_level_ids(&mut held, &project);
                (held, held_host)
            }
        };
        let describer = Describer {
            project: &project,
            host: &next.host,
            held: &held,
            held_host: &held_host,
            opening,
            ids_in_files: &ids_in_files,
        };
        let renamed = if self.host.is_tiled() { project.clone() } else { with_ldtk_names(describer) };
        let contents = self.describe(Describer { project: &renamed, ..describer }, &changed, changes)?;
        self.warn_of_shared_rules(&project, report);
        opening.store.write(contents, changes)?;
        Ok(next)
    }

    /// Whether a level is in the other editor's files, and not only in the companion.
    fn has_file(&self, level: LevelId) -> bool {
        if self.host.is_lone_map() {
            return self.opening.baseline.level(level).is_some();
        }
        !self.opening.further_levels.contains(&level)
    }

    /// If the level of a lone map has been removed, the first level takes its id. Also returns its own id and that one.
    fn with_level_for_lone_map(&self, project: &Project) -> (Project, Option<(LevelId, LevelId)>) {
        let mut project = project.clone();
        let id = self.opening.baseline.levels[0].id;
        if !self.host.is_lone_map() || project.level(id).is_some() {
            return (project, None);
        }
        let level = Arc::make_mut(&mut project.levels[0]);
        let own_id = std::mem::replace(&mut level.id, id);
        let moved = |old: Reference| if old.level == own_id { Reference { level: id, ..old } } else { old };
        field::change_references(&mut level.fields, moved);
        for entities in level.entity_lists_mut() {
            entities.rewrite(
                |entity| field::references(&entity.fields).next().is_some(),
                |mut entity| {
                    field::change_references(&mut entity.fields, moved);
                    Some(entity)
                },
            );
        }
        (project, Some((own_id, id)))
    }

    /// The project with the ids that the reader gave. A level that is as it was read is that very one.
    fn with_ids_as_read(&self, plain: &Project) -> Project {
        let Opening { read, baseline, renaming, .. } = &*self.opening;
        let inverse = renaming.inverse();
        let mut project = inverse.definitions(plain);
        for level in &mut project.levels {
            *level = match baseline.levels.iter().position(|as_read| Arc::ptr_eq(as_read, level)) {
                Some(index) => read.levels[index].clone(),
                None => inverse.level(level),
            };
        }
        project
    }

    /// What opening the saved LDtk project gives for the `changed` levels, with the project's ids for its tilesets.
    fn read_back(
        &self,
        saved: &ldtk::Source,
        project: &Project,
        changed: &HashSet<LevelId>,
        changes: &Changes,
    ) -> Result<(Project, Host)> {
        let levels: Vec<_> = changed.iter().copied().collect();
        let (held, source) = saved.read_back(changes, &levels)?;
        let folder = self.opening.store.definitions_folder()?;
        let key_of = |id| {
            self.opening
                .baseline
                .tileset(id)
                .filter(|_| self.opening.lifted.tileset(id) == project.tileset(id))
        };
        let keys: Vec<_> = project
            .tilesets
            .iter()
            .map(|tileset| Some(TilesetKey::of(key_of(tileset.id).unwrap_or(tileset), &folder)))
            .collect();
        let ids: Vec<_> = project.tilesets.iter().map(|tileset| tileset.id).collect();
        let found = find_tilesets(&keys, &held.tilesets, &folder).into_iter().zip(&ids);
        let wanted = found.filter_map(|(found, &id)| Some((found?, id))).collect();
        Ok((Renaming::of_tilesets(&held.tilesets, wanted, &ids).project(&held), Host::Ldtk(source)))
    }

    /// What each companion has to hold.
    fn describe(
        &self,
        describer: Describer,
        changed: &HashSet<LevelId>,
        changes: &Changes,
    ) -> Result<Contents> {
        let Describer { project, host, held, opening, .. } = describer;
        let store = &opening.store;
        let mut contents = store.contents.clone();
        let (mut definitions, named) = describe_definitions(describer)?;
        for removed in opening.baseline.levels.iter().filter(|level| project.level(level.id).is_none()) {
            // A map that only leaves its world keeps its companion.
            let is_gone = self
                .host
                .map_path(removed.id)
                .is_none_or(|map| changes.get(map) == Some(&FileChange::Removed));
            if let Some(content) =
                contents.get_mut(&store.path_for(removed.id, &self.host)).filter(|_| is_gone)
            {
                content.levels.retain(|entry| !host.is_tiled() && entry.id != removed.id.to_string());
            }
        }
        for level in project.levels.iter().filter(|level| changed.contains(&level.id)) {
            let place = || format!("level \"{}\"", level.name);
            let held = held.level(level.id).ok_or_else(|| Error::new("it was not saved")).within(place)?;
            let entry = describe_level(describer, level, held, &named).within(place)?;
            let entries = &mut contents.entry(store.path_for(level.id, host)).or_default().levels;
            let earlier =
                entries.iter().position(|entry| host.is_tiled() || entry.id == level.id.to_string());
            entries.splice(earlier.map_or(entries.len()..entries.len(), |index| index..index + 1), entry);
        }

        let root = contents.entry(store.root.clone()).or_default();
        let further = project.levels.iter().filter(|level| !self.has_file(level.id));
        root.further_levels = further
            .map(|level| describer.value_of(&LevelFile::of(level, &project.kinds)))
            .collect::<Result<_>>()?;
        root.level_order = self.level_order(project);

        contents.entry(store.definitions_path.clone()).or_default().definitions = Some(definitions.clone());
        let text = serde_json::to_string(&contents.values().collect::<Vec<_>>()).map_err(Error::new)?;
        definitions.tilesets = describe_tilesets(describer, &text)?;
        // Maps that are not open may still name this file.
        let is_needed = definitions != Definitions::default() || store.are_definitions_shared;
        contents.entry(store.definitions_path.clone()).or_default().definitions =
            is_needed.then_some(definitions);
        Ok(contents)
    }

    /// The names of all levels, unless opening gives them in this order anyway.
    fn level_order(&self, project: &Project) -> Vec<String> {
        let rank = |level: &Arc<Level>| {
            let place_in_files = match self.opening.baseline.level_index(level.id) {
                _ if self.host.holds_level_order() => 0,
                Ok(index) => index,
                Err(_) => usize::MAX,
            };
            (!self.has_file(level.id), place_in_files)
        };
        if project.levels.is_sorted_by_key(rank) {
            return Vec::new();
        }
        project.levels.iter().map(|level| level.name.clone()).collect()
    }

    fn warn_of_shared_rules(&self, project: &Project, report: &mut Report) {
        let store = &self.opening.store;
        if store.are_definitions_shared && project.rules != self.opening.lifted.rules {
            report.note(format!(
                "the rules are in {}, and other maps share them. Those maps keep their tiles, as hand work; \
                 to re-tile them all, change the rules with their world or project open",
                store.definitions_path.display()
            ));
        }
    }
}

/// Before LDtk had iids, a level's id follows from its name. Gives such levels of `held` the ids of `project`, and
/// returns the ones that they had.
fn take_level_ids(held: &mut Project, project: &Project) -> HashMap<LevelId, LevelId> {
    let mut ids = HashMap::new();
    if held.levels.len() == project.levels.len()
        && held.levels.iter().any(|level| project.level(level.id).is_none())
    {
        for (held, level) in held.levels.iter_mut().zip(&project.levels) {
            ids.insert(level.id, std::mem::replace(&mut Arc::make_mut(held).id, level.id));
        }
    }
    ids
}
