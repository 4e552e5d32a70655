//! The companion files of one opening: finding and reading them, and the changes that saving makes to them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::file::{CompanionFile, Definitions, LevelEntry, path_beside};
use super::host::Host;
use super::patch::object_in;
use crate::error::{Context, Error, Result, error};
use crate::formats::shared::{
    Changes, Report, SourceFile, folder_of, line_end_of, own_file_text, reference, resolve,
    resolve_in_own_file,
};
use crate::id::LevelId;
use crate::project::Project;
use crate::read;

/// What each companion holds, by its path.
pub type Contents = BTreeMap<PathBuf, CompanionFile>;

#[derive(Debug)]
pub struct Store {
    /// The companion of the file that was opened.
    pub root: PathBuf,
    /// The companion that has the definitions, or will have them.
    pub definitions_path: PathBuf,
    /// The companions that are in use.
    pub contents: Contents,
    files: BTreeMap<PathBuf, SourceFile>,
    /// The companions that are there and cannot be used. They are never written.
    set_aside: BTreeSet<PathBuf>,
    absent: BTreeSet<PathBuf>,
    /// Whether maps that are not open may use the definitions too.
    pub are_definitions_shared: bool,
}

impl Store {
    /// `path` is the absolute path of the file that was opened as `project`.
    pub fn read(path: &Path, project: &Project, host: &Host, report: &mut Report) -> Self {
        let root = path_beside(path);
        let mut store = Self {
            definitions_path: root.clone(),
            root: root.clone(),
            contents: Contents::new(),
            files: BTreeMap::new(),
            set_aside: BTreeSet::new(),
            absent: BTreeSet::new(),
            are_definitions_shared: false,
        };
        let maps = project.levels.iter().filter_map(|level| host.map_path(level.id)).map(path_beside);
        let paths: Vec<_> = std::iter::once(root).chain(maps).collect();
        for path in &paths {
            store.read_file(path, report);
        }
        store.choose_definitions(&paths, report);
        store
    }

    fn read_file(&mut self, path: &Path, report: &mut Report) {
        if self.files.contains_key(path) || self.set_aside.contains(path) {
            return;
        }
        if !read::exists(path) {
            self.absent.insert(path.into());
            return;
        }
        let content = SourceFile::read(path).and_then(|file| {
            let resolved = resolve_in_own_file(&file.text, &folder_of(path)?);
            let content = CompanionFile::parse(resolved.as_deref().unwrap_or(&file.text));
            self.files.insert(path.into(), file);
            content
        });
        match content {
            Ok(content) => {
                self.contents.insert(path.into(), content);
            }
            Err(problem) => self.put_aside(path, &problem, report),
        }
    }

    /// A project has one set of definitions: those of the first companion that has or names any.
    fn choose_definitions(&mut self, paths: &[PathBuf], report: &mut Report) {
        let mut chosen = None;
        for path in paths {
            let Some(wanted) = self.definitions_wanted_by(path) else { continue };
            self.read_file(&wanted, report);
            let is_there = self.contents.get(&wanted).is_some_and(|content| content.definitions.is_some());
            if !is_there {
                self.put_aside(
                    path,
                    &error!("its rules are in {}, which is missing or damaged", wanted.display()),
                    report,
                );
            } else if *chosen.get_or_insert_with(|| wanted.clone()) != wanted {
                self.put_aside(
                    path,
                    &error!("it has other rules than the other maps; open its map alone to use them"),
                    report,
                );
            }
        }
        if let Some(chosen) = chosen {
            self.are_definitions_shared = !paths.contains(&chosen);
            self.definitions_path = chosen;
        }
    }

    fn definitions_wanted_by(&self, path: &Path) -> Option<PathBuf> {
        let content = self.contents.get(path)?;
        if content.definitions.is_some() {
            return Some(path.into());
        }
        resolve(content.definitions_in.as_ref()?, path.parent()?).ok()
    }

    /// Stops using a companion, and any that need its definitions.
    pub fn put_aside(&mut self, path: &Path, problem: &Error, report: &mut Report) {
        report.note(format!(
            "{}: {}. Warren has opened the map without it, and leaves that file as it is",
            path.display(),
            problem.cause()
        ));
        let has_definitions = self.contents.contains_key(path) && path == self.definitions_path;
        let unusable: Vec<_> =
            if has_definitions { self.contents.keys().cloned().collect() } else { vec![path.into()] };
        for path in unusable {
            self.contents.remove(&path);
            self.set_aside.insert(path);
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.values()
    }

    pub fn absent_files(&self) -> impl Iterator<Item = &Path> {
        self.absent.iter().map(PathBuf::as_path)
    }

    pub fn definitions(&self) -> Option<&Definitions> {
        self.contents.get(&self.definitions_path)?.definitions.as_ref()
    }

    /// The folder that the paths in the definitions start from.
    pub fn definitions_folder(&self) -> Result<PathBuf> {
        folder_of(&self.definitions_path)
    }

    /// The companion that a level's entry is in.
    pub fn path_for(&self, level: LevelId, host: &Host) -> PathBuf {
        host.map_path(level).map_or_else(|| self.root.clone(), path_beside)
    }

    pub fn entry_of(&self, level: LevelId, host: &Host) -> Option<&LevelEntry> {
        let entries = &self.contents.get(&self.path_for(level, host))?.levels;
        // A map's id follows from its name, and it may have been renamed together with its companion.
        entries.iter().find(|entry| host.is_tiled() || entry.id == level.to_string())
    }

    /// Adds the changes that make the files hold `contents`.
    pub fn write(&self, mut contents: Contents, changes: &mut Changes) -> Result<()> {
        let has_definitions =
            contents.get(&self.definitions_path).is_some_and(|content| content.definitions.is_some());
        for (path, content) in &mut contents {
            content.definitions_in = None;
            if has_definitions && *path != self.definitions_path {
                content.definitions_in = Some(reference(&self.definitions_path, &folder_of(path)?)?);
            }
            if !self.contents.get(path).is_some_and(|old| is_same(old, content)) {
                self.write_file(path, content, changes)?;
            }
        }
        Ok(())
    }

    fn write_file(&self, path: &Path, content: &CompanionFile, changes: &mut Changes) -> Result<()> {
        if self.set_aside.contains(path) {
            if content.is_empty() {
                return Ok(());
            }
            let cause = "this save has something to keep here, and would lose what the file holds. \
                Repair it or move it away and open the map again, or save as a project of its own";
            return Err(Error::new(cause)).in_file(path);
        }
        let text = own_file_text(content, &folder_of(path)?)?;
        match (self.files.get(path), content.is_empty()) {
            (Some(file), true) => changes.remove(file),
            (Some(file), false) => changes.edit(file, &text.replace('\n', line_end_of(&file.text))),
            (None, false) => changes.create(path.into(), text.into_bytes()),
            (None, true) => {}
        }
        Ok(())
    }
}

/// Comparing two JSON objects passes over the order of their members, and that is the order of the lists of rules.
fn is_same(old: &CompanionFile, new: &CompanionFile) -> bool {
    let list_names = |file: &CompanionFile| -> Vec<String> {
        let lists = file
            .definitions
            .iter()
            .flat_map(|definitions| object_in(&definitions.rule_changes.warren, "lists"));
        lists.map(|(name, _)| name).collect()
    };
    old == new && list_names(old) == list_names(new)
}
