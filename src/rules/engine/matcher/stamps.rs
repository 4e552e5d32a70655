//! Settles which stamps fire where they would overlap. A stamp is a firing of a rule that reserves its cells.

use super::candidates::Candidates;
use crate::grid::{Cell, Rect};
use crate::rules::engine::bits::{Frame, Rows, SIDE, filtered, for_each_bit, shifted};
use crate::rules::engine::program::Case;

/// One stamp's bid for a cell. The lowest bid wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    rule: usize,
    priority: u32,
    anchor: Cell,
    orientation: usize,
}

impl Claim {
    const NONE: Self = Self { rule: usize::MAX, priority: 0, anchor: Cell::ZERO, orientation: 0 };

    #[inline]
    fn new(case: &Case, orientation: usize, anchor: Cell) -> Self {
        Self { rule: case.rule, priority: case.dice.priority(anchor), anchor, orientation }
    }
}

/// The best claim of one list on each cell of a frame.
#[derive(Default)]
pub struct Claims {
    /// In reading order.
    best: Vec<Claim>,
    /// The indices that have a claim. They are few, so clearing only them is much quicker than clearing all.
    claimed: Vec<usize>,
}

impl Claims {
    pub fn clear(&mut self) {
        self.best.resize(SIDE * SIDE, Claim::NONE);
        for index in self.claimed.drain(..) {
            self.best[index] = Claim::NONE;
        }
    }

    /// Keeps those of a rule's candidates that outbid every candidate that they overlap, of this rule or an
    /// earlier one. Their cells are added to `covered`.
    pub fn settle(&mut self, candidates: &mut Candidates<'_>, covered: &mut Rows) {
        let frame = candidates.frame;
        let anchors = candidates.anchors;
        self.add_claims(candidates);
        for orientation in 0..candidates.cases.len() {
            let Some((case, fired)) = candidates.get_mut(orientation) else { continue };
            for row in frame.rows(anchors) {
                fired[row] = filtered(fired[row], |column| {
                    let claim = Claim::new(case, orientation, frame.cell(column, row));
                    footprint_indices(case, claim.anchor, frame, anchors)
                        .all(|index| self.best[index] == claim)
                });
                for at in &case.footprint {
                    if let Some(covered_row) = covered.get_mut(row.wrapping_add_signed(at.y as isize)) {
                        *covered_row |= shifted(fired[row], at.x);
                    }
                }
            }
        }
    }

    fn add_claims(&mut self, candidates: &mut Candidates<'_>) {
        let frame = candidates.frame;
        let anchors = candidates.anchors;
        for orientation in 0..candidates.cases.len() {
            let Some((case, matched)) = candidates.get_mut(orientation) else { continue };
            for row in frame.rows(anchors) {
                for_each_bit(matched[row], |column| {
                    let claim = Claim::new(case, orientation, frame.cell(column, row));
                    for index in footprint_indices(case, claim.anchor, frame, anchors) {
                        if self.best[index] == Claim::NONE {
                            self.claimed.push(index);
                        }
                        self.best[index] = self.best[index].min(claim);
                    }
                });
            }
        }
    }
}

/// Where a stamp's cells are in [`Claims`]. Cells beyond `anchors` are left out: they matter only to stamps
/// that are too far out to touch the piece.
#[inline]
fn footprint_indices(case: &Case, anchor: Cell, frame: Frame, anchors: Rect) -> impl Iterator<Item = usize> {
    let cells = case.footprint.iter().map(move |&at| anchor + at).filter(move |&cell| anchors.contains(cell));
    cells.map(move |cell| (cell.y - frame.origin.y) as usize * SIDE + (cell.x - frame.origin.x) as usize)
}
