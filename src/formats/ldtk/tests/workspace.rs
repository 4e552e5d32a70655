//! An LDtk project in a folder of its own, which is opened, edited and saved as the program does it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::random;
use crate::formats::ldtk::{Source, import, write};
use crate::formats::shared::{Bundle, Changes, FileChange, Report, SourceFile};
use crate::project::{Edit, Project, TiledLevel};
use crate::tileset::Sheets;

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

pub struct Workspace {
    folder: TempDir,
    pub path: PathBuf,
    pub project: Project,
    source: Source,
    opened: (Project, Source),
    opened_files: Files,
    /// The warnings of the last save.
    pub warnings: Vec<String>,
}

fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path));
        } else {
            files.insert(path.clone(), std::fs::read(path).unwrap());
        }
    }
    files
}

fn put(path: &Path, bytes: &[u8]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

fn changed(mut files: Files, changes: &Changes) -> Files {
    for (path, change) in changes.iter() {
        let earlier = match change {
            FileChange::Edited(bytes) | FileChange::Created(bytes) => {
                files.insert(path.into(), bytes.clone())
            }
            FileChange::Removed => files.remove(path),
        };
        assert_eq!(earlier.is_none(), matches!(change, FileChange::Created(_)), "{}", path.display());
    }
    files
}

fn read_json(path: &Path) -> Value {
    serde_json::from_str(&SourceFile::read(path).unwrap().text).unwrap()
}

/// A project's JSON, with the layers of each level that has a file of its own read in.
pub fn whole_json(path: &Path) -> Value {
    let read_in = |world: &mut Value| {
        for level in world.get_mut("levels").and_then(Value::as_array_mut).into_iter().flatten() {
            let Some(file) = level["externalRelPath"].as_str() else { continue };
            let own = read_json(&path.with_file_name(file));
            for (key, value) in level.as_object_mut().unwrap() {
                match key.as_str() {
                    "layerInstances" => *value = own[key].clone(),
                    "externalRelPath" => assert!(own[key].is_null()),
                    _ => assert_eq!(*value, own[key], "{key}"),
                }
            }
        }
    };
    let mut project = read_json(path);
    read_in(&mut project);
    for world in project.get_mut("worlds").and_then(Value::as_array_mut).into_iter().flatten() {
        read_in(world);
    }
    project
}

/// The sample game in `tests/fixtures`, which states only what a designer chooses.
pub fn game() -> Value {
    read_json(Path::new("tests/fixtures/foreign/game.ldtk"))
}

impl Workspace {
    fn open(folder: TempDir, name: &Path) -> Self {
        let path = folder.path().join(name);
        let (imported, source) = import(&path).unwrap();
        let opened_files = files_in(folder.path());
        let opened = (imported.project.clone(), source.clone());
        Self { folder, path, project: imported.project, source, opened, opened_files, warnings: Vec::new() }
    }

    /// A copy of all that is in `root`, in which `name` is the project.
    pub fn copy_of(root: &Path, name: &Path) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in files_in(root) {
            put(&folder.path().join(path.strip_prefix(root).unwrap()), &bytes);
        }
        Self::open(folder, name)
    }

    /// A project whose images are the sheets of the random projects, or those of the fixtures.
    pub fn with_text(text: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        put(&folder.path().join("game/a.ldtk"), text.as_ref());
        put(
            &folder.path().join("v1/art/sheet.png"),
            &std::fs::read("tests/fixtures/v1/art/sheet.png").unwrap(),
        );
        random::write_sheets(&folder.path().join("game"));
        Self::open(folder, Path::new("game/a.ldtk"))
    }

    /// The export of a project, which has every member that LDtk writes.
    pub fn complete(project: &Value) -> Self {
        Self::with_text(project.to_string()).exported()
    }

    /// Exports the project over its own file, and opens that.
    pub fn exported(self) -> Self {
        let mut bundle = Bundle::default();
        let sheets = Sheets::load(&self.project.tilesets);
        let mut report = Report::default();
        put(
            &self.path,
            &write(
                &TiledLevel::new(self.project.clone(), 0).unwrap(),
                &sheets,
                &self.path,
                &mut bundle,
                &mut report,
            )
            .unwrap()
            .bytes()
            .unwrap(),
        );
        for (path, contents) in bundle.files() {
            put(path, &contents.bytes().unwrap());
        }
        Self { warnings: report.into_lines(), ..self.reopened() }
    }

    pub fn reopened(self) -> Self {
        Self::open(self.folder, &self.path)
    }

    pub fn read_again(&self) -> Project {
        import(&self.path).unwrap().0.project
    }

    pub fn files(&self) -> Files {
        files_in(self.folder.path())
    }

    pub fn text(&self) -> String {
        std::fs::read_to_string(&self.path).unwrap()
    }

    pub fn json(&self) -> Value {
        whole_json(&self.path)
    }

    /// Applies an edit and saves.
    pub fn edit(&mut self, edit: impl Into<Edit>) -> Changes {
        self.project = self.project.edited(&edit.into()).unwrap();
        self.save()
    }

    pub fn save(&mut self) -> Changes {
        let mut changes = Changes::default();
        let mut report = Report::default();
        self.source = self.source.save(&self.project, &mut changes, &mut report).unwrap();
        self.warnings = report.into_lines();
        self.make_files(&changed(self.opened_files.clone(), &changes));
        changes
    }

    /// The files that there would be if another session opened the project, edited it and saved it.
    pub fn files_after(&self, edit: impl Fn(&Project) -> Edit) -> Files {
        let (imported, source) = import(&self.path).unwrap();
        let mut changes = Changes::default();
        let project = imported.project.edited(&edit(&imported.project)).unwrap();
        source.save(&project, &mut changes, &mut Report::default()).unwrap();
        changed(self.files(), &changes)
    }

    /// Starts again from the files as they were opened.
    pub fn put_back(&mut self) {
        self.make_files(&self.opened_files);
        self.project = self.opened.0.clone();
        self.source = self.opened.1.clone();
    }

    fn make_files(&self, wanted: &Files) {
        let present = self.files();
        for path in present.keys().filter(|&path| !wanted.contains_key(path)) {
            std::fs::remove_file(path).unwrap();
        }
        for (path, bytes) in wanted.iter().filter(|&(path, bytes)| present.get(path) != Some(bytes)) {
            put(path, bytes);
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    #[track_caller]
    pub fn assert_warns(&self, words: &str) {
        assert!(self.warnings.iter().any(|line| line.contains(words)), "{:?}", self.warnings);
    }
}
