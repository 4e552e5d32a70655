//! Opens and saves Tiled's and LDtk's files together with their companions.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::describe::{Describer, describe, with_ldtk_names};
use super::file::TilesetKey;
use super::host::Host;
use super::lift::lift;
use super::lower::{CreatedImages, lower, with_images_as_read, with_translated_layers_as_new};
use super::opening::Opening;
use super::renaming::{Renaming, find_tilesets};
use super::store::Store;
use crate::error::Result;
use crate::field::{self, Reference};

use crate::formats::shared::{Changes, Imported, Report, SourceFile, absolute};
use crate::formats::{ldtk, tiled};
use crate::id::{LevelId, TilesetId};
use crate::project::Project;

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
    with_companions(path, imported, Host::Tiled(Arc::new(source)))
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
        let (mut project, stand_in) = self.with_level_for_lone_map(project);
        if !self.host.is_tiled() {
            project = with_translated_layers_as_new(project, opening);
        }
        let changed = self.changed_levels(&project);
        let plain = match self.host {
            Host::Tiled(_) => {
                lower(&project, &changed, opening, &self.host, &mut next.created_images, changes)?
            }
            Host::Ldtk(_) => with_images_as_read(project.clone(), opening),
        };
        next.host = self.host.save(&self.with_ids_as_read(&plain), changes, report)?;

        let mut ids_in_files: HashMap<_, _> = stand_in.into_iter().collect();
        let (held, held_host) = match &next.host {
            Host::Tiled(_) => (self.without_unlisted_tilesets(plain), next.host.clone()),
            Host::Ldtk(source) => {
                let (mut held, held_host) = self.read_back(source, &plain, &changed, changes)?;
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
        let contents = describe(Describer { project: &renamed, ..describer }, &changed)?;
        self.warn_of_shared_rules(&project, report);
        opening.store.write(contents, changes)?;
        Ok(next)
    }

    /// The levels of the other editor's files that may come out differently from how they were read.
    fn changed_levels(&self, project: &Project) -> HashSet<LevelId> {
        let opening = &*self.opening;
        let has_same_definitions = opening.has_same_definitions(project);
        // In a seamless world, a change to one level can reach the tiles of its neighbours.
        let has_same_definitions = has_same_definitions && project.seamless.is_none();
        let mut changed = HashSet::new();
        for level in project.levels.iter().filter(|level| opening.has_file(level.id, &self.host)) {
            let is_as_in =
                |other: &Project| other.levels.iter().any(|other| other.id == level.id && other == level);
            // LDtk's saver writes each level that is not the one that it read.
            let is_skipped = self.host.is_tiled() || is_as_in(&opening.baseline);
            if !(has_same_definitions && is_as_in(&opening.lifted) && is_skipped) {
                changed.insert(level.id);
            }
        }
        changed
    }

    /// A tileset that only removed maps had is not read again.
    fn without_unlisted_tilesets(&self, mut plain: Project) -> Project {
        if self.opening.baseline.levels.iter().all(|level| plain.level(level.id).is_some()) {
            return plain;
        }
        let mut listed = plain.tilesets_in_use();
        listed.extend(plain.levels.iter().flat_map(|level| self.tilesets_of(level.id)));
        Arc::make_mut(&mut plain.tilesets).retain(|tileset| listed.contains(&tileset.id));
        plain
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
        let keys: Vec<_> =
            project.tilesets.iter().map(|tileset| Some(TilesetKey::of(tileset, &folder))).collect();
        let ids: Vec<_> = project.tilesets.iter().map(|tileset| tileset.id).collect();
        let found = find_tilesets(&keys, &held.tilesets, &folder).into_iter().zip(&ids);
        let wanted = found.filter_map(|(found, &id)| Some((found?, id))).collect();
        Ok((Renaming::of_tilesets(&held.tilesets, wanted, &ids).project(&held), Host::Ldtk(source)))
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
