//! Counts how often a list's rules fire, checks the list, and finds where one rule fires, each on a worker.

use std::sync::Arc;

use eframe::egui::Color32;

use super::job::{Job, Workers};
use crate::editor::model::{Results, Tint};
use crate::editor::ui::theme;
use crate::error::Result;
use crate::grid::{Grid, Lattice, Rect};
use crate::id::LevelId;
use crate::project::TiledLevel;
use crate::rules::{FiringCounts, ListCheck, RulePlace, RuleSet};

/// The cells at which the highlighted rule does not fire are dimmed with this.
const DIMMED: Color32 = Color32::from_black_alpha(110);

#[derive(Clone, Copy, PartialEq, Eq)]
struct CountRequest {
    revision: u64,
    level: LevelId,
    list: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct HighlightRequest {
    revision: u64,
    level: LevelId,
    rule: RulePlace,
    area: Rect,
}

/// Each job is followed by what it was last started for. A job that failed is tried again only after a change.
#[derive(Default)]
pub struct RuleStatistics {
    /// The counter recounts only what has changed, so it goes to the job and comes back with the counts.
    counter: FiringCounts,
    count: Job<(FiringCounts, Vec<u64>)>,
    counted: Option<CountRequest>,
    check: Job<ListCheck>,
    checked: Option<(Arc<RuleSet>, usize, Lattice)>,
    highlight: Job<Tint>,
    highlighted: Option<HighlightRequest>,
}

impl RuleStatistics {
    /// Puts what the workers have finished into `results`.
    pub fn poll(&mut self, results: &mut Results) -> Result<()> {
        if let Some((counter, counts)) = self.count.poll().transpose()? {
            self.counter = counter;
            results.list.firing_counts = counts;
        }
        if let Some(check) = self.check.poll().transpose()? {
            results.list.check = Some(Arc::new(check));
        }
        if let Some(tint) = self.highlight.poll().transpose()? {
            results.rule_highlight = Some(tint);
        }
        Ok(())
    }

    /// Drops a check that is not of this very list, since a check holds indices into its list.
    pub fn drop_stale_check(
        &mut self,
        rules: &Arc<RuleSet>,
        list: usize,
        lattice: Lattice,
        results: &mut Results,
    ) {
        let is_stale = self.checked.as_ref().is_some_and(|(old_rules, old_list, old_lattice)| {
            !Arc::ptr_eq(old_rules, rules) || *old_list != list || *old_lattice != lattice
        });
        if is_stale {
            self.check.cancel();
            self.checked = None;
            results.list.check = None;
        }
    }

    pub fn check_list(&mut self, workers: &Workers, rules: &Arc<RuleSet>, list: usize, lattice: Lattice) {
        if self.checked.is_some() || list >= rules.lists.len() {
            return;
        }
        self.checked = Some((rules.clone(), list, lattice));
        let rules = rules.clone();
        self.check
            .start(workers, "Checking the rules", move |_| Ok(rules.check_list(&rules.lists[list], lattice)));
    }

    /// `tiles` are those of `revision`.
    pub fn count_firings(&mut self, workers: &Workers, tiles: &TiledLevel, revision: u64, list: usize) {
        let request = CountRequest { revision, level: tiles.level().id, list };
        if self.count.is_running()
            || self.counted == Some(request)
            || list >= tiles.project().rules.lists.len()
        {
            return;
        }
        self.counted = Some(request);
        let mut counter = std::mem::take(&mut self.counter);
        let tiler = tiles.tiler().clone();
        self.count.start(workers, "Counting where rules fire", move |_| {
            let counts = counter.counts(&tiler, list).to_vec();
            Ok((counter, counts))
        });
    }

    /// Finds the cells of `area` at which a rule fires. `tiles` are those of `revision`.
    pub fn highlight(
        &mut self,
        workers: &Workers,
        tiles: &TiledLevel,
        revision: u64,
        rule: RulePlace,
        area: Rect,
    ) {
        let request = HighlightRequest { revision, level: tiles.level().id, rule, area };
        let list_exists = rule.list < tiles.project().rules.lists.len();
        if self.highlight.is_running() || self.highlighted == Some(request) || !list_exists {
            return;
        }
        self.highlighted = Some(request);
        let tiler = tiles.tiler().clone();
        self.highlight.start(workers, "Finding where the rule fires", move |_| {
            let mut grid = Grid::new(tiler.area().size());
            tiler.for_each_firing(rule.list, area, |fired, cell| {
                if fired == rule.rule {
                    grid.set(cell, 1);
                }
            });
            Ok(Tint { grid, colours: vec![DIMMED, theme::INFO.gamma_multiply(0.5)] })
        });
    }

    pub fn clear_highlight(&mut self, workers: &Workers, results: &mut Results) {
        self.highlight.cancel();
        self.highlighted = None;
        if results.rule_highlight.take().is_some() {
            workers.context().request_repaint();
        }
    }
}
