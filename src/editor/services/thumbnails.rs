//! Draws pictures of levels for the world view, on a worker, as they come into view.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::ColorImage;

use super::job::{Job, Workers};
use crate::editor::model::{LevelPictures, thumbnail_image};
use crate::error::Result;
use crate::id::LevelId;
use crate::project::{Document, LazyLevel, Level, Project, TiledLevel};
use crate::rules::RuleSet;
use crate::tileset::Sheets;

/// How many levels one job draws.
const BATCH: usize = 8;
/// A project with more levels than this gets small pictures, so that their memory stays about the same.
const MAX_LARGE_PICTURES: usize = 40;
const LARGE_SIDE: i32 = 640;
const SMALL_SIDE: i32 = 160;

/// What a picture is drawn from.
struct Subject {
    level: Arc<LazyLevel>,
    rules: Arc<RuleSet>,
    sheets: Sheets,
}

impl Subject {
    /// Moving a level in the world does not change its picture.
    fn matches(&self, project: &Project, level: &Arc<LazyLevel>, sheets: &Sheets) -> bool {
        let is_same_level = Arc::ptr_eq(&self.level, level)
            || level
                .if_read()
                .is_some_and(|new| Level { position: new.position, ..Level::clone(&self.level) } == *new);
        self.sheets.is_same(sheets) && self.rules == project.rules && is_same_level
    }
}

#[derive(Default)]
pub struct Thumbnails {
    /// What each level's picture was last started for. One that failed is tried again only after a change.
    subjects: HashMap<LevelId, Subject>,
    /// A level that cannot be tiled has no picture.
    job: Job<Vec<(LevelId, ColorImage)>>,
    /// How large the pictures are that were last started.
    side: i32,
    /// The revision and the sheets for which every level has its picture, so that none needs looking at.
    complete_for: Option<(u64, Sheets)>,
}

impl Thumbnails {
    /// Starts on the pictures that are missing or out of date. `in_view` are indices into the project's levels.
    pub fn follow(&mut self, workers: &Workers, document: &Document, sheets: &Sheets, in_view: &[usize]) {
        let project = document.project();
        let is_complete =
            |(revision, drawn): &(u64, Sheets)| *revision == document.revision() && drawn.is_same(sheets);
        if self.job.is_running() || self.complete_for.as_ref().is_some_and(is_complete) {
            return;
        }
        let side = if project.levels.len() > MAX_LARGE_PICTURES { SMALL_SIDE } else { LARGE_SIDE };
        if std::mem::replace(&mut self.side, side) != side {
            self.subjects.clear();
        }
        let stale: Vec<_> = in_view
            .iter()
            .copied()
            .filter(|&index| self.is_stale(project, index, sheets))
            .take(BATCH)
            .collect();
        if stale.is_empty() {
            let shows_all = in_view.len() == project.levels.len();
            self.complete_for = shows_all.then(|| (document.revision(), sheets.clone()));
            return;
        }
        self.complete_for = None;
        for &index in &stale {
            let level = project.levels[index].clone();
            self.subjects.insert(
                level.outline().id,
                Subject { level, rules: project.rules.clone(), sheets: sheets.clone() },
            );
        }
        let project = project.clone();
        let sheets = sheets.clone();
        self.job.start(workers, "Drawing the levels", move |_| {
            let mut pictures = Vec::new();
            for index in stale {
                if let Ok(tiles) = TiledLevel::new(project.clone(), index) {
                    pictures.push((tiles.level().id, thumbnail_image(&tiles, &sheets, side)));
                }
            }
            Ok(pictures)
        });
    }

    /// Puts the pictures that are finished into `shown`.
    pub fn poll(&mut self, workers: &Workers, shown: &mut LevelPictures) -> Result<()> {
        for (level, image) in self.job.poll().transpose()?.unwrap_or_default() {
            shown.put(workers.context(), level, image, self.side as usize);
        }
        Ok(())
    }

    fn is_stale(&self, project: &Project, index: usize, sheets: &Sheets) -> bool {
        let Some(level) = project.levels.get(index) else { return false };
        self.subjects.get(&level.outline().id).is_none_or(|subject| !subject.matches(project, level, sheets))
    }
}
