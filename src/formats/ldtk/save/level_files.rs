//! Where the levels that have files of their own lie after a save. As in LDtk, a file follows its level's name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::saver::Saver;
use crate::error::Result;
use crate::formats::ldtk::export::LevelFileNames;
use crate::formats::shared::{Changes, SourceFile, folder_of, reference, resolve};

pub struct LevelFiles {
    /// The project's own folder.
    folder: PathBuf,
    /// For each level that is new or moves, the path of its file from that folder.
    new_paths: Vec<Option<String>>,
    written: HashSet<PathBuf>,
}

impl LevelFiles {
    pub fn plan(saver: &Saver) -> Result<Self> {
        let opening = saver.opening;
        let folder = folder_of(&opening.file.path)?;
        let mut names = LevelFileNames::new(&opening.metadata, opening.version);
        let usual_folder = match opening.level_files.iter().flatten().next() {
            Some(file) => folder_from(file, &folder)?,
            None => LevelFileNames::folder_for(&opening.file.path),
        };
        // The paths that stay are all taken before any new one is chosen.
        let mut new_folders = Vec::new();
        for (index, level) in saver.after.project().levels.iter().enumerate() {
            let Some(old) = saver.before.level_index(level.id) else {
                new_folders.push(opening.metadata.is_set("externalLevels").then(|| usual_folder.clone()));
                continue;
            };
            let Some(file) = &opening.level_files[old] else {
                new_folders.push(None);
                continue;
            };
            let old_name = names.usual(old, saver.before.level_identifier(old));
            let new_name = names.usual(index, saver.after.level_identifier(index));
            if file.path.ends_with(&old_name) && !old_name.eq_ignore_ascii_case(&new_name) {
                new_folders.push(Some(folder_from(file, &folder)?));
            } else {
                names.take(&reference(&file.path, &folder)?);
                new_folders.push(None);
            }
        }
        let mut new_paths = Vec::new();
        for (index, new_folder) in new_folders.into_iter().enumerate() {
            new_paths
                .push(new_folder.map(|own| names.unused(&own, index, saver.after.level_identifier(index))));
        }
        Ok(Self { folder, new_paths, written: HashSet::new() })
    }

    pub fn new_path(&self, level: usize) -> Option<&str> {
        self.new_paths[level].as_deref()
    }

    /// Notes that a level stays in its file, with `text` if that has changed.
    pub fn keep(&mut self, file: &SourceFile, text: Option<&str>, changes: &mut Changes) {
        self.written.insert(file.path.clone());
        if let Some(text) = text {
            changes.edit(file, text);
        }
    }

    /// Writes a level at a new path, where another level may have been. `model` gives the encoding.
    pub fn write(
        &mut self,
        path: &str,
        text: &str,
        model: &SourceFile,
        saver: &Saver,
        changes: &mut Changes,
    ) -> Result<()> {
        let path = resolve(path, &self.folder)?;
        match saver.opening.level_files.iter().flatten().find(|file| file.path == path) {
            Some(file) => changes.edit(file, text),
            None => changes.create(path.clone(), model.encode(text)),
        }
        self.written.insert(path);
        Ok(())
    }

    /// Removes the files that no level has any more.
    pub fn finish(self, saver: &Saver, changes: &mut Changes) {
        for file in
            saver.opening.level_files.iter().flatten().filter(|file| !self.written.contains(&file.path))
        {
            changes.remove(file);
        }
    }
}

fn folder_from(file: &SourceFile, project_folder: &Path) -> Result<String> {
    reference(&folder_of(&file.path)?, project_folder)
}
