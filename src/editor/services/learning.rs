//! Learns rules from hand-painted tiles, or reads terrain back from them, on a worker.

use std::sync::Arc;

use eframe::egui::{self, Color32};

use super::job::{Job, Workers};
use crate::editor::model::{LearnedOffer, Tint, thumbnail_texture};
use crate::editor::ui::theme;
use crate::error::Result;
use crate::grid::{Grid, Rect};
use crate::paint::{LearningPlan, ReadBack, read_back};
use crate::project::{Edit, Scope, TiledLevel};
use crate::tileset::Sheets;

const PREVIEW_SIDE: i32 = 600;

pub struct Learned {
    pub offer: LearnedOffer,
    /// The cells of the patch that the rules do not explain, and those of the level whose tiles are guesses.
    pub unexplained: Tint,
}

pub enum Patch {
    /// The painted tiles, within this selection if there is one.
    Painted(Option<Rect>),
    Planned(Box<LearningPlan>),
}

pub struct Reading {
    pub read: ReadBack,
    pub revision: u64,
}

#[derive(Default)]
pub struct Learner {
    job: Job<Learned>,
    reading: Job<Reading>,
}

impl Learner {
    /// `tiles` are those of `revision`.
    pub fn start(
        &mut self,
        workers: &Workers,
        tiles: TiledLevel,
        revision: u64,
        patch: Patch,
        sheets: Sheets,
    ) {
        let context = workers.context().clone();
        self.job.start(workers, "Learning", move |_| learn_from(&context, tiles, revision, patch, sheets));
    }

    pub fn poll(&mut self) -> Option<Result<Learned>> {
        self.job.poll()
    }

    /// `first` is an edit to make before the terrain is read.
    pub fn start_reading(
        &mut self,
        workers: &Workers,
        mut tiles: TiledLevel,
        revision: u64,
        first: Option<Box<Edit>>,
    ) {
        self.reading.start(workers, "Reading terrain", move |_| {
            if let Some(edit) = &first {
                tiles.apply(edit)?;
            }
            let mut read = read_back(&tiles)?;
            read.edits.splice(..0, first.map(|edit| *edit));
            Ok(Reading { read, revision })
        });
    }

    pub fn poll_reading(&mut self) -> Option<Result<Reading>> {
        self.reading.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work().or_else(|| self.reading.slow_work())
    }
}

fn learn_from(
    context: &egui::Context,
    mut tiles: TiledLevel,
    revision: u64,
    patch: Patch,
    mut sheets: Sheets,
) -> Result<Learned> {
    let plan = match patch {
        Patch::Painted(selection) => LearningPlan::propose(&tiles, selection)?,
        Patch::Planned(plan) => *plan,
    };
    let (rules, unshown) = plan.learn(&tiles)?;

    let mut grid = Grid::new(tiles.level().size);
    for kind in &unshown {
        grid.update(&kind.cells, |_, _| 2);
    }
    for (_, cells) in &rules.unexplained {
        grid.update(cells, |_, _| 1);
    }
    let colours = vec![Color32::TRANSPARENT, theme::BAD.gamma_multiply(0.5), theme::INFO.gamma_multiply(0.5)];

    let level = tiles.level().id;
    tiles.apply(&Edit::AddRules { look: Arc::new(rules.look.clone()), level, scope: Scope::ThisLevel })?;
    sheets.follow(&tiles.project().tilesets);
    let preview = thumbnail_texture(context, &tiles, &sheets, PREVIEW_SIDE);
    let offer = LearnedOffer { rules, level, plan, unshown, preview, revision };
    Ok(Learned { offer, unexplained: Tint { grid, colours } })
}
