//! One level of a project, with the tiles that the rules make for it. Drawing, exports and Play start from this.

use std::borrow::Cow;

use super::edit::{Edit, LevelEdit};
use super::level::Level;
use super::model::Project;
use crate::error::Result;
use crate::grid::{Cell, Rect};
use crate::id::{LayerId, LevelId};
use crate::rules::{Input, Mark, Tiler};
use crate::tileset::Paint;

/// A snapshot: it is cheap to clone, and can be sent to another thread.
#[derive(Clone, Debug)]
pub struct TiledLevel {
    project: Project,
    index: usize,
    tiler: Tiler,
}

fn rule_input(project: &Project, index: usize) -> Input {
    project.rule_input(&project.levels[index])
}

impl TiledLevel {
    /// Tiles the level at `index` of a valid project.
    pub fn new(project: Project, index: usize) -> Result<Self> {
        project.levels[index].ensure_readable()?;
        let tiler = Tiler::new(rule_input(&project, index))?;
        Ok(Self { project, index, tiler })
    }

    /// Tiles only the cells of `area`, which is quick. Elsewhere it has the tiles of `old`, or none.
    pub fn preview(project: Project, index: usize, area: Rect, old: Option<&Self>) -> Result<Self> {
        project.levels[index].ensure_readable()?;
        let tiler = Tiler::preview(rule_input(&project, index), area, old.map(Self::tiler))?;
        Ok(Self { project, index, tiler })
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn level(&self) -> &Level {
        &self.project.levels[self.index]
    }

    pub fn level_index(&self) -> usize {
        self.index
    }

    pub fn tiler(&self) -> &Tiler {
        &self.tiler
    }

    /// Moves on to another state of the project, or to another level, and re-tiles only what differs.
    /// On failure nothing changes.
    pub fn follow(&mut self, project: Project, index: usize) -> Result<()> {
        project.levels[index].ensure_readable()?;
        self.tiler.update(rule_input(&project, index))?;
        self.project = project;
        self.index = index;
        Ok(())
    }

    /// About how many cells [`Self::follow`] would tile.
    pub fn cells_to_retile(&self, project: &Project, index: usize) -> usize {
        self.tiler.cells_to_retile(&rule_input(project, index))
    }

    /// The index that this level has in another state of the project or, if it is gone, that of the level which
    /// took its place.
    pub fn index_in(&self, project: &Project) -> usize {
        project.level_index(self.level().id).unwrap_or(self.index.min(project.levels.len() - 1))
    }

    /// Applies an edit with no undo, and re-tiles what it reaches. An edit that fails changes nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<()> {
        let project = self.project.edited(&*self.with_minimal_erasing(edit)?)?;
        let index = self.index_in(&project);
        self.follow(project, index)
    }

    /// Rewrites an edit so that it marks a cell as erased only where the rules would place a tile. Elsewhere,
    /// taking the painted tile away is enough, and leaves no hand work behind.
    pub fn with_minimal_erasing<'a>(&self, edit: &'a Edit) -> Result<Cow<'a, Edit>> {
        let level = self.level().id;
        let parts = edit.parts();
        if parts.iter().all(|part| erasure_in(part, level).is_none()) {
            return Ok(Cow::Borrowed(edit));
        }
        let mut project = self.project.clone();
        let mut tiler = self.tiler.clone();
        let mut rewritten = Vec::new();
        for part in parts {
            let Some((layer, cells)) = erasure_in(part, level) else {
                project.apply(part)?;
                rewritten.push(part.clone());
                continue;
            };
            let paint = |cells, paint| LevelEdit::PaintTiles { layer, cells, paint }.in_level(level);
            let clear = paint(cells.to_vec(), Paint::UNTOUCHED);
            project.apply(&clear)?;
            let index = project.level_index(level)?;
            tiler.update(rule_input(&project, index))?;
            let tiles = project.levels[index].layer(layer).and_then(|layer| tiler.layer(&layer.name));
            let has_tile = |cell: &Cell| tiles.is_some_and(|tiles| *tiles.mark_at(*cell) != Mark::Empty);
            let erase = paint(cells.iter().copied().filter(has_tile).collect(), Paint::ERASED);
            project.apply(&erase)?;
            rewritten.extend([clear, erase]);
        }
        Ok(Cow::Owned(Edit::Named(edit.label(), rewritten)))
    }
}

/// The layer and the cells, if an edit erases tiles in this level.
fn erasure_in(edit: &Edit, level: LevelId) -> Option<(LayerId, &[Cell])> {
    match edit {
        Edit::Level(id, LevelEdit::PaintTiles { layer, cells, paint: Paint::ERASED }) if *id == level => {
            Some((*layer, cells))
        }
        _ => None,
    }
}
