//! A project with a file for each level reads and writes only those that it must.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::error::Error;
use crate::formats::in_place::OnChange;
use crate::formats::native::{LevelFiles, read_project, read_project_lazily};
use crate::formats::{ProjectSave, Sources, save_project, save_project_over};
use crate::grid::Cell;
use crate::project::{Edit, Project, TiledLevel};
use crate::testing::{EXAMPLE, classic, paint};

struct Game {
    _folder: TempDir,
    path: PathBuf,
    project: Project,
    files: LevelFiles,
}

impl Game {
    /// Three levels, just opened.
    fn new() -> Self {
        let mut made = classic(EXAMPLE);
        made.step(&Edit::SetFilePerLevel(true));
        for _ in 0..2 {
            made.step(&Edit::AddLevel(Box::new(made.project().copy_of_level(made.level()))));
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.warren");
        save_project(made.project(), &path, &Sources::default()).unwrap();
        assert_eq!(read_project(&path).unwrap(), *made.project());
        let crate::formats::native::ReadProject { project, level_files: files, .. } =
            read_project_lazily(&path).unwrap();
        Self { _folder: folder, path, project, files }
    }

    fn file_of(&self, index: usize) -> PathBuf {
        self.files.path_of(self.project.levels[index].outline().id).unwrap().into()
    }

    fn paint(&mut self, index: usize) -> Result<(), Error> {
        let edit = paint([Cell::ZERO], 1).in_level(self.project.levels[index].outline().id);
        self.project = self.project.edited(&edit)?;
        Ok(())
    }

    /// The files that were written or removed, or else those that another program has changed.
    fn save(&mut self) -> Result<Vec<PathBuf>, Vec<PathBuf>> {
        match save_project_over(&self.project, &self.path, &Sources::default(), &self.files, OnChange::Stop)
            .unwrap()
        {
            ProjectSave::Saved { files, level_files } => {
                self.files = level_files;
                Ok(files)
            }
            ProjectSave::ChangedOnDisk(files) => Err(files),
        }
    }
}

#[test]
fn only_the_edited_level_is_read_and_written() {
    let mut game = Game::new();
    TiledLevel::new(game.project.clone(), 0).unwrap();
    assert_eq!(game.save(), Ok(Vec::new()));
    game.paint(2).unwrap();
    assert_eq!(game.save(), Ok(vec![game.file_of(2)]));
    assert!(game.project.levels[1].if_read().is_none());
    assert_eq!(read_project(&game.path).unwrap(), game.project);
}

#[test]
fn a_removed_level_loses_its_file_and_undo_brings_it_back() {
    let mut game = Game::new();
    let before = game.project.clone();
    let file = game.file_of(1);
    let bytes = fs::read(&file).unwrap();
    game.project = before.edited(&Edit::RemoveLevel(before.levels[1].outline().id)).unwrap();
    game.save().unwrap();
    assert!(!file.exists());
    game.project = before;
    game.save().unwrap();
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

#[test]
fn nothing_is_written_over_a_level_that_another_program_has_changed() {
    let mut game = Game::new();
    game.paint(0).unwrap();
    game.paint(1).unwrap();
    let first = fs::read(game.file_of(0)).unwrap();
    fs::write(game.file_of(1), "theirs").unwrap();
    assert_eq!(game.save(), Err(vec![game.file_of(1)]));
    assert_eq!(fs::read(game.file_of(0)).unwrap(), first);
    assert_eq!(fs::read(game.file_of(1)).unwrap(), b"theirs");
}

#[test]
fn a_damaged_level_takes_no_edits_and_its_file_stays() {
    let mut game = Game::new();
    let damaged = game.file_of(1);
    fs::write(&damaged, "<<<<<<< HEAD").unwrap();
    assert_eq!(game.paint(1).unwrap_err().file(), Some(&*damaged));
    game.paint(0).unwrap();
    game.project = game.project.edited(&Edit::Retile).unwrap();
    assert_eq!(game.save(), Ok(vec![game.file_of(0)]));
    assert_eq!(fs::read(&damaged).unwrap(), b"<<<<<<< HEAD");
    assert!(read_project(&game.path).is_err());
}

#[test]
fn going_back_to_one_file_removes_the_others() {
    let mut game = Game::new();
    let files = [0, 1, 2].map(|index| game.file_of(index));
    game.project = game.project.edited(&Edit::SetFilePerLevel(false)).unwrap();
    game.save().unwrap();
    assert!(files.iter().all(|file| !file.exists()));
    assert_eq!(read_project(&game.path).unwrap(), game.project);
}

#[test]
fn the_fixture_with_level_files_opens_whole() {
    let [split, whole] = ["split/world.warren", "world.warren"]
        .map(|name| read_project(&super::support::fixture_path("v6").join(name)).unwrap());
    assert!(split.has_file_per_level);
    assert_eq!(Project { has_file_per_level: false, ..split }, whole);
}
