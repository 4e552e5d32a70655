//! Helpers that the unit tests share.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use proptest::test_runner::{Config, RngSeed};

use crate::error::Result;
use crate::formats::merge::{Choices, Sides};
use crate::formats::{self, SourceFile, native, text};
use crate::grid::{Cell, Lattice, Parity, Stagger, StaggerAxis};
use crate::id::LevelId;
use crate::play::{Carried, Game};
use crate::project::{Document, Edit, LevelEdit, Project, TiledLevel};
use crate::rules::{Look, MAIN_TERRAIN, RuleSet, TerrainCode};

pub const EXAMPLE: &str = include_str!("../tests/fixtures/classic/terrain.txt");

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 20_000,
        ..Config::default()
    }
}

pub fn look(name: &str) -> Look {
    native::load_look(Path::new(name)).unwrap()
}

/// Each kind of grid that is not orthogonal, with each stagger.
pub fn other_grids() -> Vec<Lattice> {
    let mut lattices = vec![Lattice::Isometric];
    for axis in [StaggerAxis::X, StaggerAxis::Y] {
        for index in [Parity::Odd, Parity::Even] {
            let stagger = Stagger { axis, index };
            lattices.extend([Lattice::Staggered(stagger), Lattice::Hexagonal { stagger, side: 8 }]);
        }
    }
    lattices
}

/// A project of one level, from text terrain.
pub fn project(terrain: &str, look: &Look) -> TestProject {
    TestProject::new(formats::new_project(&text::parse(terrain).unwrap(), look).unwrap(), 0)
}

pub fn classic(terrain: &str) -> TestProject {
    project(terrain, &look("classic"))
}

/// A project of one side view, from the rows of a text terrain.
pub fn side_view(rows: &[&str]) -> TestProject {
    let mut project = classic(&rows.join("\n"));
    project.step_level(LevelEdit::SetSideView(true));
    project
}

pub fn paint(cells: impl IntoIterator<Item = Cell>, terrain: TerrainCode) -> LevelEdit {
    LevelEdit::PaintTerrain { layer: MAIN_TERRAIN.into(), cells: cells.into_iter().collect(), terrain }
}

/// The merge of the base, ours and theirs: with our side of each conflict and then, if there are any, with theirs.
/// One that says that it has left a reference leading nowhere is left out.
pub fn merged_both_ways(name: &Path, [base, ours, theirs]: &[String; 3]) -> Vec<String> {
    let files = Sides { base, ours, theirs }.map(|text| SourceFile::new(name, text));
    let mut merges = vec![formats::merge_files(name, files.as_ref(), &Choices::new()).unwrap()];
    assert!(
        !merges[0].conflicts.iter().any(|conflict| conflict.cause.contains("do not fit together")),
        "{:?}",
        merges[0].conflicts
    );
    let all: Choices = merges[0].conflicts.iter().map(ToString::to_string).collect();
    if !all.is_empty() {
        merges.push(formats::merge_files(name, files.as_ref(), &all).unwrap());
    }
    merges.retain(|merged| !merged.conflicts.iter().any(|conflict| conflict.cause.contains("leads nowhere")));
    merges.into_iter().map(|merged| String::from_utf8(merged.bytes).unwrap()).collect()
}

/// A document with one level on show, whose tiles are always up to date. It derefs to that [`TiledLevel`].
pub struct TestProject {
    pub document: Document,
    tiled: TiledLevel,
}

impl Deref for TestProject {
    type Target = TiledLevel;

    fn deref(&self) -> &TiledLevel {
        &self.tiled
    }
}

impl TestProject {
    pub fn new(project: Project, level: usize) -> Self {
        Self { document: Document::new(project.clone()), tiled: TiledLevel::new(project, level).unwrap() }
    }

    /// Applies an edit as part of the gesture that is going on.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let shown = self.level().id;
        self.tiled.apply(edit)?;
        self.document.commit(self.tiled.project().clone(), edit.label(), shown);
        Ok(())
    }

    /// Applies an edit as a gesture of its own.
    pub fn step(&mut self, edit: &Edit) {
        self.apply(edit).unwrap();
        self.document.end_gesture();
    }

    /// Applies an edit to the level on show, as a gesture of its own.
    pub fn step_level(&mut self, edit: LevelEdit) {
        self.step(&edit.in_level(self.level().id));
    }

    /// Changes the rules in any way at all, as a step.
    pub fn change_rules(&mut self, change: impl FnOnce(&mut RuleSet)) {
        let mut project = self.project().clone();
        change(Arc::make_mut(&mut project.rules));
        self.step(&Edit::Reload(Box::new(project)));
    }

    pub fn undo(&mut self) {
        let level = self.document.undo();
        self.follow_document(level);
    }

    pub fn redo(&mut self) {
        let level = self.document.redo();
        self.follow_document(level);
    }

    pub fn abandon_gesture(&mut self) {
        self.document.abandon_gesture();
        self.follow_document(None);
    }

    pub fn show_level(&mut self, level: LevelId) {
        self.follow_document(Some(level));
    }

    fn follow_document(&mut self, level: Option<LevelId>) {
        let project = self.document.project().clone();
        let wanted = level.and_then(|id| project.level_index(id).ok());
        let index = wanted.unwrap_or_else(|| self.tiled.index_in(&project));
        self.tiled.follow(project, index).unwrap();
    }
}

impl TiledLevel {
    /// The name of the topmost tile on a cell, or "".
    pub fn name_at(&self, layer: &str, x: i32, y: i32) -> &str {
        let mark = self.tiler().layer(layer).unwrap().mark_at(Cell::new(x, y));
        mark.name(&self.project().rules).unwrap_or("")
    }

    /// The layer, the cell and the name of every tile, sorted.
    pub fn names(&self) -> Vec<(String, Cell, String)> {
        let mut names = Vec::new();
        for layer in self.level().cell_layers() {
            for (cell, _) in self.tiler().layer(&layer.name).unwrap().cells.filled() {
                names.push((layer.name.clone(), cell, self.name_at(&layer.name, cell.x, cell.y).into()));
            }
        }
        names.sort();
        names
    }
}

/// An Aseprite file of one layer, with each frame in one colour, as the format's specification lays it out.
pub fn aseprite(width: u16, height: u16, frames: &[[u8; 4]]) -> Vec<u8> {
    const FILE: u16 = 0xa5e0;
    const FRAME: u16 = 0xf1fa;
    const LAYER_CHUNK: u16 = 0x2004;
    const CEL_CHUNK: u16 = 0x2005;
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let with_length = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat();

    let layer_parts = [words(&[LAYER_CHUNK, 1, 0, 0, 0, 0, 0]), vec![255, 0, 0, 0], words(&[1]), b"a".into()];
    let layer = with_length(layer_parts.concat());
    let mut file = words(&[FILE, frames.len() as u16, width, height, 32, 1, 0]);
    file.resize(124, 0);
    for (index, colour) in frames.iter().enumerate() {
        let pixels = colour.repeat(usize::from(width) * usize::from(height));
        let cel_parts =
            [words(&[CEL_CHUNK, 0, 0, 0]), vec![255], vec![0; 9], words(&[width, height]), pixels];
        let cel = with_length(cel_parts.concat());
        let chunks = if index == 0 { vec![layer.clone(), cel] } else { vec![cel] };
        let header = words(&[FRAME, chunks.len() as u16, 100, 0, 0, 0]);
        file.extend(with_length([header, chunks.concat()].concat()));
    }
    with_length(file)
}

/// Everything that can be seen of a game, as text to compare.
pub fn state_of(game: &Game) -> String {
    let entities: Vec<_> =
        game.entities().into_iter().map(|entity| (entity.kind, game.inspect(entity.serial))).collect();
    let Carried { keys, treasure, kills, deaths, .. } = game.carried();
    format!(
        "{:?}",
        (game.ticks(), game.outcome(), game.is_no_clip(), keys, treasure, kills, deaths, entities)
    )
}
