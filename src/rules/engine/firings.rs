//! Where each rule of a list fires. The answers come from the same matcher that tiles the map.
//!
//! Lists are given by their index in the tiler's own rules. A list that is not there fires nowhere, since the
//! editor may ask about a new list while it still shows the old tiles.

use super::bits::{Row, for_each_bit};
use super::matcher::Matcher;
use super::pieces::pieces_over;
use super::tiler::Tiler;
use crate::grid::{Cell, Rect};

/// The anchors of one row at which one case fires.
struct FiredRow {
    /// An index into the list's cases.
    case: usize,
    /// An index into the list's rules.
    rule: usize,
    /// The cell of the lowest bit.
    origin: Cell,
    anchors: Row,
}

impl Tiler {
    /// Calls `visit` with the rule's index and the anchor of each firing of a list within `area`.
    pub fn for_each_firing(&self, list: usize, area: Rect, mut visit: impl FnMut(usize, Cell)) {
        self.for_each_fired_row(list, area, |row| {
            for_each_bit(row.anchors, |column| visit(row.rule, row.origin + Cell::new(column, 0)));
        });
    }

    /// How often each rule of a list fires within `area`.
    pub fn count_firings(&self, list: usize, area: Rect) -> Vec<u64> {
        let mut counts = vec![0; self.rule_count(list)];
        self.for_each_fired_row(list, area, |row| counts[row.rule] += u64::from(row.anchors.count_ones()));
        counts
    }

    pub(in crate::rules) fn rule_count(&self, list: usize) -> usize {
        self.rules().lists.get(list).map_or(0, |list| list.rules.len())
    }

    /// The indices of the cases of a list that fire at one anchor.
    pub(super) fn cases_fired_at(&self, list: usize, anchor: Cell) -> Vec<usize> {
        let mut cases = Vec::new();
        self.for_each_fired_row(list, Rect::of(anchor), |row| {
            if row.anchors != 0 {
                cases.push(row.case);
            }
        });
        cases
    }

    fn for_each_fired_row(&self, list: usize, area: Rect, mut visit: impl FnMut(FiredRow)) {
        let Some(compiled) = self.tiling.program.lists.get(list) else { return };
        Matcher::with(|matcher| {
            for piece in pieces_over([area.intersection(compiled.anchors)]) {
                matcher.run(&self.tiling, &[list], piece);
                let frame = matcher.frame();
                let columns = frame.columns(piece);
                for (index, case) in compiled.cases.iter().enumerate() {
                    let Some(fired) = matcher.fired(list, index) else { continue };
                    for row in frame.rows(piece) {
                        let origin = frame.cell(0, row);
                        visit(FiredRow {
                            case: index,
                            rule: case.rule,
                            origin,
                            anchors: fired[row] & columns,
                        });
                    }
                }
            }
        });
    }
}
