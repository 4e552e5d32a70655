//! How a rule from LDtk that does not stop the search still keeps other firings off its anchors.

use super::candidates::Candidates;
use crate::rules::LdtkVersion;
use crate::rules::engine::bits::{Rows, SIDE, filtered};

/// Closes the anchors at which the rule places an opaque tile. In the oldest versions, it also leaves each
/// anchor to the first orientation that matches there.
pub fn settle_rule(version: LdtkVersion, candidates: &mut Candidates<'_>, open: &mut Rows) {
    let frame = candidates.frame;
    let rows = frame.rows(candidates.anchors);
    let mut taken = [0; SIDE];
    for orientation in 0..candidates.cases.len() {
        let Some((case, fired)) = candidates.get_mut(orientation) else { continue };
        if case.stop {
            continue;
        }
        for row in rows.clone() {
            if version == LdtkVersion::Oldest {
                fired[row] &= !taken[row];
                taken[row] |= fired[row];
            }
            for is_opaque in &case.opaque_variants {
                let is_hidden = |column| is_opaque.choose(&case.dice, frame.cell(column, row));
                open[row] &= !filtered(fired[row] & open[row], is_hidden);
            }
        }
    }
}
