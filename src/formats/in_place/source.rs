//! An opened project's files, and saving the project in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::commit::commit;
use super::format_source::FormatSource;
use super::keep_mine;
use super::known_files::{KnownFiles, Plan};
use super::recovery::recover;
use crate::error::{Context, Error, Result, error};
use crate::formats::shared::{
    Changes, FileChange, Imported, MissingFile, Report, absolute, has_extension, is_same_file, real_path,
    time_of_change,
};
use crate::id::{LevelId, TilesetId};
use crate::project::Project;

/// The files of a project that was opened from another editor's format. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file that was opened.
    path: PathBuf,
    format: Arc<FormatSource>,
    known: Arc<KnownFiles>,
    /// The files that were missing or unreadable, with the time of their last change. No save replaces them, but
    /// the project reads differently once they change.
    unread: Arc<BTreeMap<PathBuf, Option<SystemTime>>>,
    /// The project as it was read, or last saved.
    latest: Arc<Project>,
}

/// What a save does about files that another program has changed since they were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnChange {
    Stop,
    Replace,
}

pub enum Outcome {
    Saved(Saved),
    /// Nothing was written, since another program has changed these files.
    ChangedOnDisk(Vec<PathBuf>),
}

pub struct Saved {
    /// The source for the next save.
    pub source: Source,
    /// The files that were written or removed.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

pub struct Preview {
    pub bytes: Vec<u8>,
    /// The images and tileset files that the save would make.
    pub new_files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Vec<String>,
}

/// Reads another editor's project, after ending any save of its files that was interrupted.
pub fn open(path: &Path) -> Result<(Imported, Source)> {
    let mut notes = Report::default();
    recover_folders([path], &mut notes);
    let (mut imported, mut format) = FormatSource::import(path)?;
    // Only now is it known in which other folders the project has files.
    if recover_folders(format.files().into_iter().map(|file| file.path.as_path()), &mut notes) {
        (imported, format) = FormatSource::import(path)?;
    }
    imported.warnings.splice(..0, notes.into_lines());
    let known = KnownFiles::new(format.files());
    let mut unread = BTreeMap::new();
    for file in format.awaited_files().iter().chain(&imported.included) {
        if !known.contains(file) {
            unread.insert(file.clone(), time_of_change(file));
        }
    }
    let source = Source {
        path: absolute(path)?,
        known: Arc::new(known),
        unread: Arc::new(unread),
        format: Arc::new(format),
        latest: Arc::new(imported.project.clone()),
    };
    Ok((imported, source))
}

/// Returns whether there was a save in the folder of any of the files.
pub fn recover_folders<'a>(files: impl IntoIterator<Item = &'a Path>, notes: &mut Report) -> bool {
    let mut folders = BTreeSet::new();
    for file in files {
        folders.extend(real_path(file).ok().as_deref().and_then(Path::parent).map(PathBuf::from));
    }
    let mut has_found_any = false;
    for folder in folders {
        match recover(&folder) {
            Ok(None) => {}
            Ok(Some(recovery)) => {
                has_found_any = true;
                if let Some(warning) = recovery.warning() {
                    notes.note(warning);
                }
            }
            Err(cause) => {
                notes.note(format!("a save was interrupted, and cannot be finished or undone: {cause}"))
            }
        }
    }
    has_found_any
}

impl Source {
    /// Whether `path` is the file that was opened, by any spelling.
    pub fn is_opened_file(&self, path: &Path) -> bool {
        is_same_file(&self.path, path)
    }

    /// Every file that was read or saved, and those that could not be read.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.known.paths().chain(self.unread.keys()).cloned().collect()
    }

    /// The files that the project names and that were not there, apart from images.
    pub fn missing_files(&self) -> &[MissingFile] {
        self.format.missing_files()
    }

    /// Why each damaged map of a world or a project is no level.
    pub fn damaged_maps(&self) -> &[Error] {
        self.format.damaged_maps()
    }

    /// The map that a level was read from, if each level is a file of the designer's own naming.
    pub fn file_of(&self, level: LevelId) -> Option<&Path> {
        self.format.file_of(level)
    }

    /// The tilesets that a level's map listed when it was read. In a format without such a list, there are none.
    pub fn tilesets_of(&self, level: LevelId) -> Vec<TilesetId> {
        self.format.tilesets_of(level)
    }

    /// A number that stands for what the files held when they were last read or saved.
    pub fn fingerprint(&self) -> u64 {
        self.known.fingerprint()
    }

    /// The files that another program has changed, removed or supplied since they were last read or saved.
    pub fn changed_on_disk(&self) -> Vec<PathBuf> {
        let mut changed = self.known.changed_on_disk();
        for (file, time) in self.unread.iter() {
            if !self.known.contains(file) && time_of_change(file) != *time {
                changed.push(file.clone());
            }
        }
        changed
    }

    /// A file that was read for `earlier`, is still there, and has now been left out as unreadable.
    pub fn unreadable_since(&self, earlier: &Self) -> Option<&Path> {
        let mut present = self.unread.iter().filter(|(_, time)| time.is_some());
        Some(present.find(|(file, _)| earlier.known.contains(file))?.0)
    }

    /// `mine`, with every part that has not been edited since the last save as `theirs` has it.
    pub fn keep_mine(&self, mine: &Project, theirs: &Project) -> Project {
        keep_mine::merge(&self.latest, mine, theirs)
    }

    /// The bytes that the opened file would have after a save of `project`. It writes nothing.
    pub fn preview(&self, project: &Project) -> Result<Preview> {
        let mut changes = Changes::default();
        let mut report = Report::default();
        self.format.save(project, &mut changes, &mut report).in_file(&self.path)?;
        let bytes = match changes.get(&self.path) {
            Some(FileChange::Edited(bytes)) => bytes.clone(),
            _ => crate::read::bytes(&self.path)?,
        };
        let created = changes.iter().filter_map(|(path, change)| match change {
            FileChange::Created(bytes) if !has_extension(path, "warren") => {
                Some((path.into(), bytes.clone()))
            }
            _ => None,
        });
        Ok(Preview { bytes, new_files: created.collect(), warnings: report.into_lines() })
    }

    /// Saves `project` in the files, and fails if another program has changed any of them.
    pub fn save(&self, project: &Project) -> Result<Saved> {
        match self.try_save(project, OnChange::Stop)? {
            Outcome::Saved(saved) => Ok(saved),
            Outcome::ChangedOnDisk(files) => {
                let cause = if self.known.contains(&files[0]) {
                    "another program has changed it since it was read"
                } else {
                    "the save needs a new file of this name, and there is one already"
                };
                Err(error!("{cause}, so nothing was saved")).in_file(&files[0])
            }
        }
    }

    pub fn try_save(&self, project: &Project, on_change: OnChange) -> Result<Outcome> {
        let mut changes = Changes::default();
        let mut report = Report::default();
        let format = self.format.save(project, &mut changes, &mut report).in_file(&self.path)?;
        let Plan { writes, changed_by_others, known } = self.known.plan(&changes)?;
        if on_change == OnChange::Stop && !changed_by_others.is_empty() {
            return Ok(Outcome::ChangedOnDisk(changed_by_others));
        }
        commit(&writes)?;
        let source = Self {
            path: self.path.clone(),
            format: Arc::new(format),
            known: Arc::new(known),
            unread: self.unread.clone(),
            latest: Arc::new(project.clone()),
        };
        let files = writes.into_iter().map(|write| write.path).collect();
        Ok(Outcome::Saved(Saved { source, files, warnings: report.into_lines() }))
    }
}
