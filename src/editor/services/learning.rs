//! Learns rules from hand-painted tiles, and draws the level as they would tile it, on a worker.

use std::sync::Arc;

use eframe::egui::{self, Color32};

use super::job::{Job, Workers};
use crate::editor::model::{LearnedOffer, Tint, thumbnail_texture};
use crate::editor::ui::theme;
use crate::error::{Result, error};
use crate::grid::{Grid, Rect};
use crate::project::{Edit, Level, Scope, TiledLevel};
use crate::rules::learn;
use crate::tileset::Sheets;

const PREVIEW_SIDE: i32 = 600;

pub struct Learned {
    pub offer: LearnedOffer,
    /// The cells of the patch that the rules do not explain.
    pub unexplained: Tint,
}

#[derive(Default)]
pub struct Learner {
    job: Job<Learned>,
}

impl Learner {
    /// `tiles` are those of `revision`. With no `area`, the patch is the box round all painted tiles.
    pub fn start(
        &mut self,
        workers: &Workers,
        tiles: TiledLevel,
        revision: u64,
        area: Option<Rect>,
        sheets: Sheets,
    ) {
        let context = workers.context().clone();
        self.job.start(workers, "Learning", move |_| learn_from(&context, tiles, revision, area, sheets));
    }

    pub fn poll(&mut self) -> Option<Result<Learned>> {
        self.job.poll()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.job.slow_work()
    }
}

fn learn_from(
    context: &egui::Context,
    mut tiles: TiledLevel,
    revision: u64,
    area: Option<Rect>,
    mut sheets: Sheets,
) -> Result<Learned> {
    let area = area
        .or_else(|| painted_area(tiles.level()))
        .ok_or_else(|| error!("first tile a patch by hand, as you would have the rules do it"))?;
    let rules = learn(&tiles.painted_example(area))?;

    let mut grid = Grid::new(tiles.level().size);
    for (_, cells) in &rules.unexplained {
        for &cell in cells {
            grid.set(cell, 1);
        }
    }
    let unexplained = Tint { grid, colours: vec![Color32::TRANSPARENT, theme::BAD.gamma_multiply(0.5)] };

    let level = tiles.level().id;
    tiles.apply(&Edit::AddRules { look: Arc::new(rules.look.clone()), level, scope: Scope::ThisLevel })?;
    sheets.follow(&tiles.project().tilesets);
    let preview = thumbnail_texture(context, &tiles, &sheets, PREVIEW_SIDE);
    Ok(Learned { offer: LearnedOffer { rules, level, area, preview, revision }, unexplained })
}

fn painted_area(level: &Level) -> Option<Rect> {
    let painted = level.tile_layers().flat_map(|layer| layer.strata.painted().filled());
    painted.filter(|(_, paint)| paint.tile().is_some()).map(|(cell, _)| Rect::of(cell)).reduce(Rect::union)
}
