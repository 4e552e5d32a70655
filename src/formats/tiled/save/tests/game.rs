//! A game's files in a temporary folder, with one of them open for editing and saving.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::formats::shared::{Changes, FileChange, Report};
use crate::formats::tiled::{Source, import, map_origin};
use crate::grid::Cell;
use crate::id::{EntityId, LayerId};
use crate::project::{Edit, Entity, Level, LevelEdit, Project};
use crate::tileset::{Paint, Tile, Tileset};

pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// A temporary copy of a folder.
pub fn copy_of(folder: &Path) -> Arc<TempDir> {
    let copy = tempfile::tempdir().unwrap();
    for file in files_in(folder) {
        let target = copy.path().join(file.strip_prefix(folder).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(target, fs::read(file).unwrap()).unwrap();
    }
    Arc::new(copy)
}

/// The files in a folder at any depth, in the order of their paths.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path).collect()
}

pub struct Game {
    folder: Arc<TempDir>,
    pub source: Source,
    pub project: Project,
    /// Those of the last save.
    pub warnings: Vec<String>,
    /// What each file that the last save changed had at the opening. A new file had nothing.
    changed: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Game {
    /// Opens one of the small cases.
    pub fn case(name: &str) -> Self {
        Self::with_files(name, &[])
    }

    /// Opens one of the files that Tiled 1.12 wrote. Other files are then named from their folder.
    pub fn team(name: &str) -> Self {
        Self::open(&copy_of(&fixtures()), &Path::new("team").join(name)).unwrap()
    }

    /// Opens a file among the small cases and these.
    pub fn with_files(name: &str, files: &[(&str, &str)]) -> Self {
        let folder = copy_of(&fixtures().join("cases"));
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self::open(&folder, Path::new(name)).unwrap()
    }

    pub fn open(folder: &Arc<TempDir>, file: &Path) -> crate::error::Result<Self> {
        let (imported, source) = import(&folder.path().join(file))?;
        let project = imported.project;
        Ok(Self { folder: folder.clone(), source, project, warnings: Vec::new(), changed: BTreeMap::new() })
    }

    /// The same file, opened afresh.
    pub fn reopened(&self) -> Self {
        Self::open(&self.folder, &self.source.path).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.source.path.with_file_name(name)
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn level(&self) -> &Level {
        &self.project.levels[0]
    }

    pub fn layer(&self, name: &str) -> LayerId {
        self.level().layer_named(name).unwrap().id
    }

    pub fn tileset(&self, name: &str) -> Tileset {
        self.project.tilesets.iter().find(|tileset| tileset.name == name).unwrap().clone()
    }

    pub fn tile(&self, tileset: &str, column: i32, row: i32) -> Tile {
        Tile::new(self.tileset(tileset).id, Cell::new(column, row))
    }

    pub fn entity(&self, id: u32) -> Entity {
        self.level().entity(EntityId(id)).unwrap().clone()
    }

    pub fn edit(&mut self, edit: &Edit) {
        self.project = self.project.edited(edit).unwrap();
    }

    pub fn edit_level(&mut self, edit: LevelEdit) {
        self.edit(&edit.in_level(self.level().id));
    }

    /// `cell` is as Tiled counts it.
    pub fn paint(&mut self, layer: &str, cell: [i32; 2], tile: Option<Tile>) {
        let cells = vec![Cell::from(cell) - map_origin(self.level())];
        let paint = tile.map_or(Paint::ERASED, Paint::from);
        self.edit_level(LevelEdit::PaintTiles { layer: self.layer(layer), cells, paint });
    }

    pub fn change_entity(&mut self, id: u32, change: impl FnOnce(&mut Entity)) {
        let mut entity = self.entity(id);
        change(&mut entity);
        self.edit_level(LevelEdit::put_entity(entity));
    }

    pub fn change_tileset(&mut self, name: &str, change: impl FnOnce(&mut Tileset)) {
        let mut tileset = self.tileset(name);
        change(&mut tileset);
        self.edit(&Edit::PutTileset(Box::new(tileset)));
    }

    pub fn save(&mut self) {
        let mut changes = Changes::default();
        let mut report = Report::default();
        self.source = self.source.save(&self.project, &mut changes, &mut report).unwrap();
        self.warnings = report.into_lines();
        self.restore_files();
        for (path, change) in changes.iter() {
            self.changed.insert(path.into(), fs::read(path).ok());
            match change {
                FileChange::Edited(bytes) | FileChange::Created(bytes) => fs::write(path, bytes).unwrap(),
                FileChange::Removed => fs::remove_file(path).unwrap(),
            }
        }
    }

    /// Puts the files back as they were at the opening.
    pub fn restore_files(&mut self) {
        for (path, bytes) in std::mem::take(&mut self.changed) {
            match bytes {
                Some(bytes) => fs::write(path, bytes).unwrap(),
                None => fs::remove_file(path).unwrap(),
            }
        }
    }

    /// The names of the files that the last save changed or made.
    pub fn changed_files(&self) -> Vec<&str> {
        self.changed.keys().map(|path| path.file_name().unwrap().to_str().unwrap()).collect()
    }

    /// The text that a file had at the opening.
    pub fn first_text(&self, name: &str) -> String {
        match self.changed.get(&self.path(name)) {
            Some(bytes) => String::from_utf8(bytes.clone().unwrap()).unwrap(),
            None => self.text(name),
        }
    }

    /// Saves, and expects that only this file changes, by these replacements.
    #[track_caller]
    pub fn assert_saves(&mut self, name: &str, replacements: &[(&str, &str)]) {
        self.save();
        self.assert_replaced(name, replacements);
        assert_eq!(self.changed_files(), [name]);
    }

    /// Each old text must be in the file once.
    #[track_caller]
    pub fn assert_replaced(&self, name: &str, replacements: &[(&str, &str)]) {
        let mut expected = self.first_text(name);
        for (old, new) in replacements {
            assert_eq!(expected.matches(old).count(), 1, "{old}");
            expected = expected.replace(old, new);
        }
        let saved = self.text(name);
        assert!(saved == expected, "{name} was saved as\n{saved}\nand not as\n{expected}");
    }

    /// Opens what was saved afresh, edits it back and saves it. All files must have their first text again, but for
    /// counters of ids.
    #[track_caller]
    pub fn assert_edits_back(&self, edit: impl FnOnce(&mut Self)) {
        let mut again = self.reopened();
        edit(&mut again);
        again.save();
        self.assert_first_texts();
    }

    #[track_caller]
    pub fn assert_first_texts(&self) {
        for name in self.changed_files() {
            let first = without_counters(&self.first_text(name));
            let now = without_counters(&self.text(name));
            let difference = first.lines().zip(now.lines()).find(|(first, now)| first != now);
            assert!(first == now, "{name} did not come back: {difference:?}");
        }
    }
}

/// The text without `nextlayerid` and `nextobjectid`, and the whitespace before them.
fn without_counters(text: &str) -> String {
    let mut text = text.to_owned();
    for (counter, end) in [
        ("nextlayerid=\"", '"'),
        ("nextobjectid=\"", '"'),
        ("\"nextlayerid\":", ','),
        ("\"nextobjectid\":", ','),
    ] {
        if let Some((before, rest)) = text.split_once(counter) {
            text = format!("{}{}", before.trim_end(), rest.split_once(end).unwrap().1);
        }
    }
    text
}

/// A map of 4×3 cells on the cases' sheet, with this text after its tileset.
pub fn xml_map(layers: &str) -> String {
    let plain = fs::read_to_string(fixtures().join("cases/plain.tmx")).unwrap();
    format!("{}{layers}\n</map>\n", plain.split(" <layer").next().unwrap())
}
