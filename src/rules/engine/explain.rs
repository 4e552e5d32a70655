//! Why a cell has its tile, and where each rule fires. The answers come from the matcher that tiles the map.

use super::compile::{Beyond, SourceIndex};
use super::window::for_each_bit;
use super::{MATCHER, Mark, Tiler};
use crate::grid::{Cell, Rect, chunk_area, chunks_over};

use crate::rules::{Outside, Role, Rule, RuleList, Source, TerrainId, Test};
use crate::tileset::{Flips, Paint};

/// What a rule sees on one cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Terrain(TerrainId),
    Mark(Mark),
    /// Beyond the map, where the list's rules fail.
    Outside,
}

/// What became of one rule at one anchor.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Fired(Flips),
    Disabled,
    /// It has match bits outside its mask.
    Impossible,
    GroupOff,
    /// The first test that failed, in the orientation that came nearest. Its offset is as on the map.
    Failed {
        test: Test,
        seen: Seen,
    },
    GateShut(&'static str),
    /// It matches, but a stamp has the cell.
    Outranked,
}

/// The rule behind the topmost tile of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Author {
    pub list: usize,
    pub rule: usize,
    pub anchor: Cell,
}

impl Tiler {
    /// Calls `visit` with the rule and the anchor of each firing of a list within `area`.
    pub fn for_each_firing(&self, list: usize, area: Rect, mut visit: impl FnMut(usize, Cell)) {
        let cases = &self.program.lists[list].cases;
        self.for_each_case_row(list, area, |case, first, bits| {
            for_each_bit(bits, |column| visit(cases[case].rule, first + Cell::new(column, 0)));
        });
    }

    /// How often each rule of a list fires within `area`.
    pub fn count_firings(&self, list: usize, area: Rect) -> Vec<u64> {
        let cases = &self.program.lists[list].cases;
        let mut counts = vec![0; self.input.rules.lists[list].rules.len()];
        self.for_each_case_row(list, area, |case, _, bits| {
            counts[cases[case].rule] += u64::from(bits.count_ones())
        });
        counts
    }

    /// `visit` gets a case, the cell of a row's lowest bit, and the row.
    fn for_each_case_row(&self, list: usize, area: Rect, mut visit: impl FnMut(usize, Cell, u128)) {
        let area = area.intersection(self.program.lists[list].anchors);
        MATCHER.with_borrow_mut(|matcher| {
            for piece in chunks_over(area).cells().map(|chunk| chunk_area(chunk).intersection(area)) {
                matcher.run(self, &[list], piece);
                let frame = matcher.frame();
                for case in 0..self.program.lists[list].cases.len() {
                    let Some(fired) = matcher.fired(list, case) else { continue };
                    frame
                        .rows(piece)
                        .for_each(|row| visit(case, frame.cell(0, row), fired[row] & frame.columns(piece)));
                }
            }
        });
    }

    fn cases_fired_at(&self, list: usize, anchor: Cell) -> Vec<usize> {
        let mut cases = Vec::new();
        self.for_each_case_row(list, Rect::of(anchor), |case, _, bits| {
            cases.extend((bits != 0).then_some(case))
        });
        cases
    }

    /// `None` where the cell is empty or painted by hand.
    pub fn author(&self, layer: &str, cell: Cell) -> Option<Author> {
        let target = self.input.targets.iter().position(|target| target.name == layer)?;
        let tiled = &self.layers[target];
        if self.input.targets[target].painted.get(cell) != Paint::UNTOUCHED || tiled.cells.get(cell) == 0 {
            return None;
        }
        if self.input.targets[target].role != Role::Replace {
            let top = tiled.extras_in(Rect::of(cell)).pop()?;
            return super::emit::ranked(top.rank).map(|(list, rule)| Author {
                list,
                rule,
                anchor: top.anchor,
            });
        }
        let writes = &self
            .program
            .stages
            .iter()
            .flat_map(|stage| &stage.layers)
            .find(|it| it.target == target)?
            .writes;
        writes.chunk_by(|a, b| (a.list, a.at) == (b.list, b.at)).rev().find_map(|writes| {
            let (list, anchor) = (writes[0].list, cell - writes[0].at);
            let fired = self.cases_fired_at(list, anchor);
            let write = writes.iter().rfind(|write| fired.contains(&write.case))?;
            Some(Author { list, rule: self.program.lists[list].cases[write.case].rule, anchor })
        })
    }

    /// A verdict for each rule of a list, up to the one that ends the search at `anchor`.
    pub fn explain(&self, list: usize, anchor: Cell) -> Vec<Verdict> {
        let (model, cases) = (&self.input.rules.lists[list], &self.program.lists[list].cases);
        let fired = self.cases_fired_at(list, anchor);
        let mut verdicts = Vec::new();
        for (index, rule) in model.rules.iter().enumerate() {
            let case = fired.iter().map(|&case| &cases[case]).find(|case| case.rule == index);
            verdicts.push(
                case.map_or_else(|| self.why_not(model, rule, anchor), |case| Verdict::Fired(case.flips)),
            );
            if case.is_some() && (rule.stop || rule.reserve) {
                break;
            }
        }
        verdicts
    }

    fn why_not(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> Verdict {
        let failure = |test: &Test, flips: Flips| {
            let test = Test { at: flips.turn(test.at), ..test.clone() };
            let seen = self.see_with(
                list.outside_for(rule),
                test.source.as_ref().unwrap_or(&list.source),
                anchor + test.at,
            );
            let holds = match &seen {
                Seen::Terrain(id) => self.input.rules.terrain_is(*id, &test.values) != test.negated,
                Seen::Mark(mark) => mark.is(&test.values, &self.input.rules) != test.negated,
                Seen::Outside => false,
            };
            (!holds).then_some(Verdict::Failed { test, seen })
        };
        if !rule.enabled {
            return Verdict::Disabled;
        } else if rule.stray_bits() != 0 {
            return Verdict::Impossible;
        } else if self.input.group_test(rule).is_some_and(|test| failure(&test, Flips::NONE).is_some()) {
            return Verdict::GroupOff;
        }
        let mut pattern = rule.pattern(&list.on);
        pattern.sort_by_key(|test| test.at.reach());
        let failures = |flips| pattern.iter().filter_map(|test| failure(test, flips)).collect::<Vec<_>>();
        let nearest = rule.symmetry.orientations().into_iter().map(failures).min_by_key(Vec::len);
        let gate =
            || rule.gates.shut_at(&self.input.dice(list, rule, Flips::NONE), anchor).map(Verdict::GateShut);
        nearest.into_iter().flatten().next().or_else(gate).unwrap_or(Verdict::Outranked)
    }

    /// What the rules of `list` see on a cell of `source`.
    pub fn see(&self, list: &RuleList, source: &Source, cell: Cell) -> Seen {
        self.see_with(&list.outside, source, cell)
    }

    fn see_with(&self, outside: &Outside, source: &Source, cell: Cell) -> Seen {
        let index = self.input.index_of(source);
        let size = self.input.size_of(index);
        let nearest = size.rect().nearest(cell);
        match (index, self.input.beyond(outside, index)) {
            _ if cell != nearest && *outside == Outside::Fail => Seen::Outside,
            (SourceIndex::Terrain(_), Beyond::Value(terrain)) if cell != nearest => Seen::Terrain(terrain),
            (SourceIndex::Terrain(index), _) => Seen::Terrain(self.input.terrains[index].1.get(nearest)),
            (SourceIndex::Layer(index), Beyond::Edge) => {
                Seen::Mark(self.layers[index].mark_at(nearest).clone())
            }
            (SourceIndex::Layer(index), _) => Seen::Mark(self.layers[index].mark_at(cell).clone()),
            (SourceIndex::Missing, _) => Seen::Terrain(0),
        }
    }
}
