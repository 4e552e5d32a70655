//! Why a cell has its tile, and why the rules before that one did not fire.

use super::input::{Beyond, SourceIndex};
use super::output::{EMPTY, Mark};
use super::tiler::Tiler;
use crate::grid::{Cell, Rect};
use crate::rules::{Outside, Role, Rule, RuleList, RulePlace, Source, TerrainCode, Test};
use crate::tileset::{Flips, Paint};

/// What a rule sees on one cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Terrain(TerrainCode),
    Mark(Mark),
    /// The cell is beyond the map, where the rule fails.
    Outside,
}

/// What became of one rule at one anchor.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Fired(Flips),
    Disabled,
    /// The rule has match bits outside its mask.
    Impossible,
    GroupOff,
    /// The first test that failed, in the orientation that came nearest. The test's steps are as on the map.
    Failed {
        test: Test,
        seen: Seen,
    },
    /// The gate of this name is shut.
    GateShut(&'static str),
    /// The rule matches, but a stamp has the cell.
    Outranked,
}

/// The firing that placed the topmost tile of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Author {
    pub list: usize,
    pub rule: usize,
    pub anchor: Cell,
}

impl Tiler {
    /// `None` where the cell is empty or painted by hand, or where a preview still has the old tiles.
    pub fn author(&self, layer: &str, cell: Cell) -> Option<Author> {
        let index = self.tiling.input.target_index(layer)?;
        let target = &self.tiling.input.targets[index];
        let tiled = &self.tiling.layers[index];
        let is_stale = self.previewed.is_some_and(|area| !area.contains(cell));
        if is_stale || target.painted.get(cell) != Paint::UNTOUCHED || tiled.cells.get(cell) == EMPTY {
            return None;
        }
        if target.role == Role::Replace {
            return self.last_writer(index, cell);
        }
        let topmost = tiled.extras_in(Rect::of(cell)).pop()?;
        let RulePlace { list, rule } = topmost.rank.rule()?;
        Some(Author { list, rule, anchor: topmost.anchor })
    }

    /// A replacing layer does not record its authors, so its writes are tried again, strongest first.
    fn last_writer(&self, target: usize, cell: Cell) -> Option<Author> {
        let program = &self.tiling.program;
        let layer =
            program.stages.iter().flat_map(|stage| &stage.layers).find(|layer| layer.target == target)?;
        let by_anchor =
            layer.writes.chunk_by(|first, second| first.list == second.list && first.at == second.at);
        for writes in by_anchor.rev() {
            let list = writes[0].list;
            let anchor = cell - writes[0].at;
            let fired = self.cases_fired_at(list, anchor);
            if let Some(write) = writes.iter().rfind(|write| fired.contains(&write.case)) {
                return Some(Author { list, rule: program.case_of(write).rule, anchor });
            }
        }
        None
    }

    /// A verdict for each rule of a list, up to the one that ends the search at `anchor`.
    pub fn explain(&self, list_index: usize, anchor: Cell) -> Vec<Verdict> {
        let Some(list) = self.rules().lists.get(list_index) else { return Vec::new() };
        let cases = &self.tiling.program.lists[list_index].cases;
        let fired = self.cases_fired_at(list_index, anchor);
        let mut verdicts = Vec::new();
        for (index, rule) in list.rules.iter().enumerate() {
            let Some(case) = fired.iter().map(|&case| &cases[case]).find(|case| case.rule == index) else {
                verdicts.push(self.why_not(list, rule, anchor));
                continue;
            };
            verdicts.push(Verdict::Fired(case.flips));
            if rule.stop || rule.reserve {
                break;
            }
        }
        verdicts
    }

    fn why_not(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> Verdict {
        let input = &self.tiling.input;
        if !rule.enabled {
            return Verdict::Disabled;
        }
        if rule.stray_bits() != 0 {
            return Verdict::Impossible;
        }
        if input.group_test(rule).is_some_and(|test| self.failure(list, rule, test, anchor).is_some()) {
            return Verdict::GroupOff;
        }
        if let Some(failure) = self.nearest_failure(list, rule, anchor) {
            return failure;
        }
        match rule.gates.shut_at(&input.dice(list, rule, Flips::NONE), anchor) {
            Some(gate) => Verdict::GateShut(gate),
            None => Verdict::Outranked,
        }
    }

    /// The failed test nearest to the anchor, in the orientation with the fewest. `None` if one has none.
    fn nearest_failure(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> Option<Verdict> {
        let mut pattern = rule.pattern(&list.on);
        let lattice = self.tiling.input.lattice;
        pattern.sort_by_key(|test| lattice.reach(test.at));
        let mut by_orientation = Vec::new();
        for flips in rule.symmetry.orientations(lattice) {
            let turned =
                pattern.iter().map(|test| Test { at: flips.turn_steps(lattice, test.at), ..test.clone() });
            let failures: Vec<_> = turned.filter_map(|test| self.failure(list, rule, test, anchor)).collect();
            by_orientation.push(failures);
        }
        by_orientation.into_iter().min_by_key(Vec::len)?.into_iter().next()
    }

    /// [`Verdict::Failed`], unless the test holds.
    fn failure(&self, list: &RuleList, rule: &Rule, test: Test, anchor: Cell) -> Option<Verdict> {
        let source = test.source.as_ref().unwrap_or(&list.source);
        let seen = self.see_with(
            list,
            list.outside_for(rule),
            source,
            self.tiling.input.lattice.step(anchor, test.at),
        );
        let holds = match &seen {
            Seen::Terrain(code) => self.rules().terrain_is(*code, &test.values) != test.negated,
            Seen::Mark(mark) => mark.is(&test.values, self.rules()) != test.negated,
            Seen::Outside => false,
        };
        if holds { None } else { Some(Verdict::Failed { test, seen }) }
    }

    /// What the rules of `list` see on a cell of `source`.
    pub fn see(&self, list: &RuleList, source: &Source, cell: Cell) -> Seen {
        self.see_with(list, &list.outside, source, cell)
    }

    fn see_with(&self, list: &RuleList, outside: &Outside, source: &Source, cell: Cell) -> Seen {
        let input = &self.tiling.input;
        let source = input.index_of(source);
        let area = input.size_of(source).rect();
        if area.contains(cell) {
            return self.read(source, cell);
        }
        if input.sees_neighbours(list)
            && let Some(number) = self.tiling.number_in_world(source, input.beyond(outside, source), cell)
        {
            return match source {
                SourceIndex::Layer(index) => {
                    Seen::Mark(self.tiling.layers[index].marks[usize::from(number)].clone())
                }
                SourceIndex::Terrain(_) | SourceIndex::Missing => Seen::Terrain(number as TerrainCode),
            };
        }
        if *outside == Outside::Fail {
            return Seen::Outside;
        }
        match (input.beyond(outside, source), source) {
            (Beyond::Edge, _) => self.read(source, area.nearest(cell)),
            (Beyond::Value(_), SourceIndex::Layer(_)) => Seen::Mark(Mark::Empty),
            (Beyond::Value(code), _) => Seen::Terrain(code),
        }
    }

    fn read(&self, source: SourceIndex, cell: Cell) -> Seen {
        match source {
            SourceIndex::Terrain(index) => Seen::Terrain(self.tiling.input.terrain(index).get(cell)),
            SourceIndex::Layer(index) => Seen::Mark(self.tiling.layers[index].mark_at(cell).clone()),
            SourceIndex::Missing => Seen::Terrain(0),
        }
    }
}
