//! The files of a project that has one for each level: what they held, and which of them a save must write.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::level_file::{OwnLevelFile, folder_of_levels, level_text};
use crate::error::{Context, Result};
use crate::formats::shared::{SourceFile, absolute, file_name_from, folder_of};
use crate::hash;
use crate::id::LevelId;
use crate::project::{LazyLevel, Level, Project};
use crate::read::{self, Storage};

/// A longer name is cut short in the name of its level's file.
const MAX_NAME_LETTERS: usize = 40;

/// The level files as they were opened or last saved. A project that is one file has none.
#[derive(Clone, Debug, Default)]
pub struct LevelFiles(Arc<BTreeMap<LevelId, KnownLevel>>);

#[derive(Clone, Debug)]
struct KnownLevel {
    path: PathBuf,
    level: Arc<LazyLevel>,
    /// That of the file's bytes, once they have been read or written.
    fingerprint: Arc<OnceLock<u64>>,
}

/// What a save does to one level's file.
pub struct LevelWrite {
    pub path: PathBuf,
    /// `None` removes the file.
    pub text: Option<String>,
    /// The fingerprint that the file has unless another program has changed it.
    pub expected: Option<u64>,
}

impl LevelFiles {
    /// Gives `project`, which has its definitions, these levels to read on demand.
    pub(super) fn open(project: &mut Project, outlines: Vec<(Level, PathBuf)>) -> Self {
        let definitions = Arc::new(Project { levels: Vec::new(), ..project.clone() });
        let mut known = BTreeMap::new();
        for (outline, path) in outlines {
            let id = outline.id;
            let fingerprint = Arc::new(OnceLock::new());
            let reader = {
                let (definitions, path, fingerprint) =
                    (definitions.clone(), path.clone(), fingerprint.clone());
                let name = outline.name.clone();
                // The project's file has the last word on these, since no two levels may share them.
                move || Ok(Level { id, name: name.clone(), ..read_level(&path, &definitions, &fingerprint)? })
            };
            let level = Arc::new(LazyLevel::stored(outline, reader));
            // Only the disk can be read later, and from any thread.
            if !matches!(Storage::current(), Storage::Disk) {
                level.damage();
            }
            project.levels.push(level.clone());
            known.insert(id, KnownLevel { path, level, fingerprint });
        }
        Self(Arc::new(known))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.values().map(|known| &known.path)
    }

    pub fn path_of(&self, level: LevelId) -> Option<&Path> {
        Some(&self.0.get(&level)?.path)
    }

    /// The files that were read, and no longer hold what they did.
    pub fn changed_on_disk(&self) -> Vec<PathBuf> {
        let has_changed = |known: &&KnownLevel| {
            let is_as_read =
                |&old: &u64| read::bytes(&known.path).is_ok_and(|bytes| hash::bytes(&bytes) == old);
            known.fingerprint.get().is_some_and(|old| !is_as_read(old))
        };
        self.0.values().filter(has_changed).map(|known| known.path.clone()).collect()
    }

    /// What makes the level files hold `project`, whose own file is `path`, and the files as they are afterwards.
    pub fn plan(&self, project: &Project, path: &Path) -> Result<(Vec<LevelWrite>, Self)> {
        let mut writes = Vec::new();
        let mut next = BTreeMap::new();
        let folder = folder_of_levels(&absolute(path)?);
        let mut files_by_id = None;
        for level in project.levels.iter().filter(|_| project.has_file_per_level) {
            let id = level.outline().id;
            let known = self.0.get(&id);
            if let Some(known) =
                known.filter(|known| Arc::ptr_eq(&known.level, level) || level.damage().is_some())
            {
                next.insert(id, known.clone());
                continue;
            }
            level.ensure_readable()?;
            let path = match known {
                Some(known) => known.path.clone(),
                None => path_for(level, &folder, files_by_id.get_or_insert_with(|| files_in(&folder))),
            };
            let text = level_text(level, project, &folder_of(&path)?)?;
            let fingerprint = hash::bytes(text.as_bytes());
            let expected = known.and_then(KnownLevel::read_fingerprint);
            if expected != Some(fingerprint) {
                writes.push(LevelWrite { path: path.clone(), text: Some(text), expected });
            }
            next.insert(
                id,
                KnownLevel { path, level: level.clone(), fingerprint: Arc::new(fingerprint.into()) },
            );
        }
        for (_, gone) in self.0.iter().filter(|(id, _)| !next.contains_key(id)) {
            if gone.level.damage().is_none() {
                writes.push(LevelWrite {
                    path: gone.path.clone(),
                    text: None,
                    expected: gone.read_fingerprint(),
                });
            }
        }
        Ok((writes, Self(Arc::new(next))))
    }
}

impl KnownLevel {
    /// This reads the level, which Undo needs once its file is replaced.
    fn read_fingerprint(&self) -> Option<u64> {
        self.level.ensure_readable().ok()?;
        self.fingerprint.get().copied()
    }
}

fn read_level(path: &Path, definitions: &Project, fingerprint: &OnceLock<u64>) -> Result<Level> {
    let file = SourceFile::read(path)?;
    fingerprint.get_or_init(|| hash::bytes(&file.bytes()));
    OwnLevelFile::parse(&file.text, &folder_of(path)?)
        .and_then(|file| file.into_model(definitions))
        .in_file(path)
}

/// The files of a folder, by the id that ends each one's name.
fn files_in(folder: &Path) -> HashMap<String, PathBuf> {
    let with_id = |path: PathBuf| {
        let (_, id) = path.file_name()?.to_str()?.strip_suffix(".warren")?.rsplit_once('-')?;
        Some((id.to_owned(), path.clone()))
    };
    read::files_in(folder).unwrap_or_default().into_iter().filter_map(with_id).collect()
}

/// The id keeps apart the levels that two branches have named alike. A renamed level keeps its file.
fn path_for(level: &Level, folder: &Path, files_by_id: &HashMap<String, PathBuf>) -> PathBuf {
    let name: String = file_name_from(&level.name).chars().take(MAX_NAME_LETTERS).collect();
    let new_path = || folder.join(format!("{name}-{}.warren", level.id));
    files_by_id.get(&level.id.to_string()).cloned().unwrap_or_else(new_path)
}
