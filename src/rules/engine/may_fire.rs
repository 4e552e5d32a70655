//! Tries one rule at one anchor from the terrain alone, without tiling anything.

use super::input::{Input, SourceIndex};
use crate::grid::Cell;
use crate::rules::{Outside, Rule, RuleList, Source, TerrainCode, Test};
use crate::tileset::Flips;

impl Input {
    /// Whether a rule fires at an anchor if no other comes first. Its tests on tile layers are taken to hold.
    pub fn may_fire(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> bool {
        if !rule.enabled {
            return false;
        }
        let tests = self.tests_of(list, rule);
        let matches = |flips: Flips| {
            let cell_of = |test: &Test| self.lattice.step(anchor, flips.turn_steps(self.lattice, test.at));
            tests.iter().all(|test| self.may_hold(list, rule, test, cell_of(test)))
        };
        rule.symmetry.orientations(self.lattice).into_iter().any(matches)
            && rule.gates.shut_at(&self.dice(list, rule, Flips::NONE), anchor).is_none()
    }

    fn may_hold(&self, list: &RuleList, rule: &Rule, test: &Test, cell: Cell) -> bool {
        let source = test.source.as_ref().unwrap_or(&list.source);
        if matches!(source, Source::Layer(_)) {
            return true;
        }
        let code = self.code_at(self.index_of(source), list.outside_for(rule), cell);
        code.is_some_and(|code| self.rules.terrain_is(code, &test.values) != test.negated)
    }

    /// The terrain that a rule sees on a cell. `None` beyond the map, if the rule fails there.
    fn code_at(&self, source: SourceIndex, outside: &Outside, cell: Cell) -> Option<TerrainCode> {
        let area = self.size_of(source).rect();
        let read = |cell| match source {
            SourceIndex::Terrain(index) => self.terrain(index).get(cell),
            SourceIndex::Layer(_) | SourceIndex::Missing => 0,
        };
        if area.contains(cell) {
            return Some(read(cell));
        }
        match outside {
            Outside::Nothing => Some(0),
            Outside::Extend => Some(read(area.nearest(cell))),
            Outside::Terrain(id) => Some(self.rules.code_of(*id)),
            Outside::Fail => None,
        }
    }
}
