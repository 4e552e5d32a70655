//! Finds the anchors at which each case of a list fires, a row of bits at a time.

use std::ops::Range;

use super::compile::{Case, List};
use super::window::{Frame, Row, Rows, SIDE, Window, for_each_bit, for_each_bit_of_word, narrow, shifted};
use super::{Tiler, imported};
use crate::grid::{Cell, Rect};
use crate::rules::gates::{Gates, NoiseRow};

/// Rule, roll, anchor and case: the lowest takes a contested cell.
type Rank = (usize, u32, Cell, usize);
const UNCLAIMED: Rank = (usize::MAX, 0, Cell::ZERO, 0);

#[derive(Default)]
pub struct Matcher {
    window: Window,
    /// For each list and case, an index into `fired`, if it fired at all.
    found: Vec<Vec<Option<usize>>>,
    fired: Vec<Rows>,
    used: usize,
    /// For each cell of the window, the best stamp that wants it.
    claims: Vec<Rank>,
}

impl Matcher {
    /// Matches `lists` at every anchor from which they can write into `piece`, which lies in one chunk.
    pub fn run(&mut self, tiler: &Tiler, lists: &[usize], piece: Rect) {
        let all = &tiler.program.lists;
        let anchor_reach = |list: &List| list.output_reach + list.rivalry_reach;
        let reach = lists.iter().map(|&index| anchor_reach(&all[index]) + all[index].pattern_reach).max();
        self.window.open(tiler, piece, reach.unwrap_or(0));
        self.found.resize(all.len(), Vec::new());
        self.used = 0;
        for &index in lists {
            self.run_list(tiler, index, piece.grown(anchor_reach(&all[index])));
        }
    }

    pub fn frame(&self) -> Frame {
        self.window.frame
    }

    /// The anchors at which a case fired, in the last run.
    pub fn fired(&self, list: usize, case: usize) -> Option<&Rows> {
        self.found[list][case].map(|index| &self.fired[index])
    }

    fn run_list(&mut self, tiler: &Tiler, index: usize, anchors: Rect) {
        let cases = &tiler.program.lists[index].cases;
        let rows = self.frame().rows(anchors);
        self.found[index].clear();
        self.found[index].resize(cases.len(), None);
        // Anchors that no rule has taken, and cells under stamps. Stamps compete without regard to the
        // latter, which is what keeps one from setting off a chain across the map.
        let mut open = [Row::MAX; SIDE];
        let mut covered = None;
        let mut first = 0;
        for rule in cases.chunk_by(|a, b| a.rule == b.rule) {
            let numbered = (first..).zip(rule);
            first += rule.len();
            let reserves = !rule[0].footprint.is_empty();
            for (number, case) in numbered.clone() {
                let Some(slot) = self.match_case(tiler, case, anchors, &open) else { continue };
                self.found[index][number] = Some(slot);
                if reserves {
                    continue;
                }
                let fired = &mut self.fired[slot][rows.clone()];
                if case.stop {
                    remove(&mut open[rows.clone()], fired);
                }
                if let Some::<&Rows>(covered) = covered.as_ref() {
                    remove(fired, &covered[rows.clone()]);
                }
            }
            if let Some(version) = tiler.input.rules.lists[index].ldtk {
                let found =
                    numbered.clone().filter_map(|(number, case)| Some((case, self.found[index][number]?)));
                imported::settle_rule(
                    version,
                    found,
                    self.window.frame,
                    rows.clone(),
                    &mut self.fired,
                    &mut open,
                );
            }
            if reserves {
                let covered = covered.get_or_insert_with(|| {
                    self.claims.resize(SIDE * SIDE, UNCLAIMED);
                    self.claims[rows.start * SIDE..rows.end * SIDE].fill(UNCLAIMED);
                    [0; SIDE]
                });
                let found =
                    numbered.filter_map(|(number, case)| Some((number, case, self.found[index][number]?)));
                self.settle_stamps(&found.collect::<Vec<_>>(), anchors, covered);
            }
        }
    }

    /// The open anchors at which a case's pattern and gates pass, as an index into `fired`.
    fn match_case(&mut self, tiler: &Tiler, case: &Case, anchors: Rect, open: &Rows) -> Option<usize> {
        let frame = self.frame();
        let area = anchors.intersection(case.bounds);
        if area.is_empty() {
            return None;
        }
        if self.fired.len() == self.used {
            self.fired.push([0; SIDE]);
        }
        let (rows, columns) = (frame.rows(area), frame.columns(area));
        let all = &mut self.fired[self.used];
        let passing = &mut all[rows.clone()];
        for (row, open) in passing.iter_mut().zip(&open[rows.clone()]) {
            *row = open & columns;
        }
        for probe in &case.probes {
            let Some(plane) = self.window.plane(tiler, probe.plane) else {
                if probe.inverted {
                    continue;
                }
                return None;
            };
            let plane = &plane[rows.start.wrapping_add_signed(probe.dy as isize)..];
            if !narrow(passing, plane, probe.inverted) {
                return None;
            }
        }
        if !case.gates.always_pass() {
            apply_gates(case, frame, rows.clone(), all);
        }
        if !case.must_be_near.is_empty() {
            imported::apply_presence(tiler, case, frame, rows.clone(), all);
        }
        let anchor_rows = frame.rows(anchors);
        all[anchor_rows.start..rows.start].fill(0);
        all[rows.end..anchor_rows.end].fill(0);
        self.used += 1;
        Some(self.used - 1)
    }

    /// Keeps, of one rule's candidates, those that outrank every candidate that they overlap.
    fn settle_stamps(&mut self, candidates: &[(usize, &Case, usize)], anchors: Rect, covered: &mut Rows) {
        let frame = self.frame();
        let rank =
            |number: usize, case: &Case, anchor: Cell| (case.rule, case.dice.rank(anchor), anchor, number);
        // Cells beyond the anchors matter only to stamps too far out to touch the piece.
        let claim = |cell: Cell| {
            let at = cell - frame.origin;
            anchors.contains(cell).then(|| at.y as usize * SIDE + at.x as usize)
        };
        for &(number, case, slot) in candidates {
            for row in frame.rows(anchors) {
                for_each_bit(self.fired[slot][row], |column| {
                    let anchor = frame.cell(column, row);
                    let rank = rank(number, case, anchor);
                    for index in case.footprint.iter().filter_map(|&at| claim(anchor + at)) {
                        self.claims[index] = self.claims[index].min(rank);
                    }
                });
            }
        }
        for &(number, case, slot) in candidates {
            for row in frame.rows(anchors) {
                let fired = &mut self.fired[slot][row];
                for_each_bit(*fired, |column| {
                    let anchor = frame.cell(column, row);
                    let rank = rank(number, case, anchor);
                    let mut cells = case.footprint.iter().filter_map(|&at| claim(anchor + at));
                    if cells.any(|index| self.claims[index] != rank) {
                        *fired &= !(1 << column);
                    }
                });
                for at in &case.footprint {
                    if let Some(cover) = covered.get_mut(row.wrapping_add_signed(at.y as isize)) {
                        *cover |= shifted(*fired, at.x);
                    }
                }
            }
        }
    }
}

fn remove(from: &mut [Row], bits: &[Row]) {
    narrow(from, bits, true);
}

/// The cheapest gate first, and each only on what the last let through.
fn apply_gates(case: &Case, frame: Frame, rows: Range<usize>, passing: &mut Rows) {
    let Gates { chance, noise, modulo } = case.gates;
    let mut field = noise.map(|noise| (NoiseRow::new(noise, case.dice.level_seed), noise.above));
    for (row, passing) in
        passing.iter_mut().enumerate().take(rows.end).skip(rows.start).filter(|row| *row.1 != 0)
    {
        let start = frame.cell(0, row);
        if let Some(modulo) = modulo {
            keep(passing, |column| case.dice.is_on_lattice(modulo, start + Cell::new(column, 0)));
        }
        if chance < 1.0 {
            let odds = case.dice.odds(chance);
            keep(passing, |column| case.dice.beats(odds, start + Cell::new(column, 0)));
        }
        if let Some((field, above)) = &mut field {
            keep(passing, |column| f64::from(field.value(start + Cell::new(column, 0))) >= *above);
        }
    }
}

#[inline]
pub fn keep(row: &mut Row, mut passes: impl FnMut(i32) -> bool) {
    let mut half = |word: u64, base: i32| {
        let mut kept = 0;
        for_each_bit_of_word(word, |bit| kept |= u64::from(passes(base + bit as i32)) << bit);
        Row::from(kept) << base
    };
    *row = half(*row as u64, 0) | half((*row >> 64) as u64, 64);
}
