//! Where the orientations of one rule match, before they are weighed against each other.

use crate::grid::Rect;
use crate::rules::engine::bits::{Frame, Rows};
use crate::rules::engine::program::Case;

pub struct Candidates<'a> {
    /// One for each orientation.
    pub cases: &'a [Case],
    /// For each case, an index into `buffers`, unless it matches nowhere.
    pub buffer_indices: &'a [Option<usize>],
    pub buffers: &'a mut [Rows],
    pub frame: Frame,
    /// The anchors that were tried. The buffers hold nothing of use in other rows.
    pub anchors: Rect,
}

impl<'a> Candidates<'a> {
    /// The case of an orientation with the anchors at which it matches, unless there are none.
    #[inline]
    pub fn get_mut(&mut self, orientation: usize) -> Option<(&'a Case, &mut Rows)> {
        let buffer = self.buffer_indices[orientation]?;
        Some((&self.cases[orientation], &mut self.buffers[buffer]))
    }
}
