//! What background work has found out about the project. Any of it may lag a moment behind a very large level.

use std::sync::Arc;

use eframe::egui::TextureHandle;

use super::colours::Tint;
use super::script::ScriptResults;
use super::team::{Comparison, Conflicts, Found};
use super::thumbnails::LevelPictures;
use crate::checks::{FoundKey, Problem};
use crate::generate::Stage;
use crate::grid::{Cell, Point};
use crate::motion::Course;
use crate::project::TiledLevel;
use crate::rules::ListCheck;

#[derive(Default)]
pub struct Results {
    /// The analysis of the level that is shown. There is none until the first one ends.
    pub analysis: Option<Analysis>,
    /// The statistics of the selected rule list, while the Rules panel or the Coverage window shows.
    pub list: ListStatistics,
    /// The cells in view at which the rule under the pointer fires.
    pub rule_highlight: Option<Tint>,
    /// The cells that the learned rules on offer do not explain.
    pub unexplained: Option<Tint>,
    pub seeds: SeedSamples,
    pub script: ScriptResults,
    /// Pictures of levels for the world view. An old one stands in until the new one is ready.
    pub thumbnails: LevelPictures,
    /// The tiles of the levels round the one that is shown.
    pub neighbours: Vec<TiledLevel>,
    pub found: Option<Found>,
    pub comparison: Option<Comparison>,
    pub conflicts: Option<Conflicts>,
    /// The percentage done of a run of the generator that is taking a while.
    pub generator_progress: Option<u32>,
}

impl Results {
    /// The tints of the rule tools, bottom to top.
    pub fn rule_tints(&self) -> impl Iterator<Item = &Tint> {
        self.rule_highlight.iter().chain(&self.unexplained)
    }

    /// The generator's stages, while the stepper is open.
    pub fn stages(&self) -> &[Stage] {
        self.analysis.as_ref().map_or(&[], |analysis| &analysis.stages)
    }
}

/// A level's problems, its overlays and its generator's stages.
pub struct Analysis {
    /// The project's revision that was analysed. A problem's remedy is safe to apply only to that revision.
    pub revision: u64,
    pub problems: Vec<Problem>,
    /// The shortest way from the start to the exit.
    pub path: Option<Vec<Cell>>,
    /// In side view, the player's place after each tick of a run that wins.
    pub run: Option<Vec<Point>>,
    /// In side view, what the overlay of the player's reach shows besides its tint.
    pub reach: Option<Reach>,
    /// The keys, in the order in which a player finds them.
    pub keys: Vec<FoundKey>,
    /// The overlays that are on and that colour cells.
    pub tints: Vec<Tint>,
    pub stages: Vec<Stage>,
}

pub struct Reach {
    /// Jumps are drawn on it.
    pub course: Course,
    pub dead_ends: Vec<Cell>,
    pub is_cut_short: bool,
}

#[derive(Default)]
pub struct ListStatistics {
    /// At how many cells each rule fires. Until a recount ends these are the old numbers, and may be too few or too many.
    pub firing_counts: Vec<u64>,
    /// The check of the list exactly as it is, or none while it is being checked.
    pub check: Option<Arc<ListCheck>>,
}

/// The levels in the Seeds window.
#[derive(Default)]
pub struct SeedSamples {
    pub samples: Vec<SeedSample>,
    /// How many seeds were tried, including those that made no level.
    pub tried: u64,
    pub is_making_more: bool,
}

pub struct SeedSample {
    pub seed: u64,
    pub rooms: usize,
    pub path_length: usize,
    pub loops: usize,
    pub dead_ends: usize,
    pub picture: TextureHandle,
}
