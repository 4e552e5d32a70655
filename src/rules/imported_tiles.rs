//! The tiles that an imported file had, where the rules would place others or where a cell has several.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::limits::MAX_OUTPUT_REACH;
use crate::grid::{Cell, CellSize, PixelOffset, PixelSize, Rect, chunk_of, chunks_over};
use crate::id::RuleId;
use crate::tileset::Tile;

/// One tile of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// The rule that placed the tile, or `None` for hand work.
    pub rule: Option<RuleId>,
    pub tile: Tile,
    /// How far the tile is from the anchor's cell.
    pub shift: PixelOffset,
    pub alpha: u8,
}

impl Placement {
    /// Hand work that is neither shifted nor faded.
    pub fn plain(tile: Tile) -> Self {
        Self { rule: None, tile, shift: PixelOffset::zero(), alpha: u8::MAX }
    }

    /// The cell of `area` that the tile counts as being on.
    pub fn cell(&self, anchor: Cell, cell_size: PixelSize, area: Rect) -> Cell {
        if self.shift == PixelOffset::zero() {
            return area.nearest(anchor);
        }
        let centre = self.shift.to_point() + cell_size / 2;
        let steps = Rect::of(Cell::ZERO).grown(MAX_OUTPUT_REACH).nearest(cell_size.cell_at(centre));
        area.nearest(anchor + steps)
    }
}

/// The stacks of one chunk, by anchor.
type Page = BTreeMap<Cell, Vec<Placement>>;

/// For some anchors, the whole stack that is placed from there, bottom first. It shows in place of the rules' tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImportedTiles {
    /// By chunk, so that an edit copies little. No page is empty.
    pages: Arc<BTreeMap<Cell, Arc<Page>>>,
}

impl FromIterator<(Cell, Vec<Placement>)> for ImportedTiles {
    fn from_iter<I: IntoIterator<Item = (Cell, Vec<Placement>)>>(stacks: I) -> Self {
        let mut pages = BTreeMap::<Cell, Arc<Page>>::new();
        for (anchor, stack) in stacks {
            let page = pages.entry(chunk_of(anchor)).or_default();
            Arc::make_mut(page).insert(anchor, stack);
        }
        Self { pages: Arc::new(pages) }
    }
}

impl ImportedTiles {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Whether the two share their storage.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pages, &other.pages)
    }

    pub fn get(&self, anchor: Cell) -> Option<&[Placement]> {
        self.pages.get(&chunk_of(anchor))?.get(&anchor).map(Vec::as_slice)
    }

    /// Each anchor with its stack, chunk by chunk.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &[Placement])> {
        self.pages.values().flat_map(|page| page.iter()).map(|(&anchor, stack)| (anchor, stack.as_slice()))
    }

    pub fn within(&self, area: Rect) -> impl Iterator<Item = (Cell, &[Placement])> {
        let pages = chunks_over(area).cells().filter_map(|chunk| self.pages.get(&chunk));
        let in_rows = pages.flat_map(move |page| page.range(area.min..area.max));
        let stacks = in_rows.map(|(&anchor, stack)| (anchor, stack.as_slice()));
        stacks.filter(move |&(anchor, _)| area.contains(anchor))
    }

    /// The anchors whose stacks differ from those of `earlier`. An anchor may come twice.
    pub fn changes(&self, earlier: &Self) -> Vec<Cell> {
        let mut anchors = Vec::new();
        for (these, those) in [(self, earlier), (earlier, self)] {
            for chunk in these.chunks_not_shared_with(those) {
                for (&anchor, stack) in these.pages[&chunk].iter() {
                    if those.get(anchor) != Some(stack) {
                        anchors.push(anchor);
                    }
                }
            }
        }
        anchors
    }

    /// How many anchors are in storage that `other` does not share.
    pub fn anchors_not_shared_with(&self, other: Option<&Self>) -> usize {
        match other {
            Some(other) => {
                self.chunks_not_shared_with(other).iter().map(|chunk| self.pages[chunk].len()).sum()
            }
            None => self.pages.values().map(|page| page.len()).sum(),
        }
    }

    /// The chunks that have anchors here, in storage that `other` does not share.
    pub(super) fn chunks_not_shared_with(&self, other: &Self) -> Vec<Cell> {
        if self.is_same(other) {
            return Vec::new();
        }
        let mut chunks = Vec::new();
        for (chunk, page) in self.pages.iter() {
            let is_shared = other.pages.get(chunk).is_some_and(|other_page| Arc::ptr_eq(page, other_page));
            if !is_shared {
                chunks.push(*chunk);
            }
        }
        chunks
    }

    /// Whether a rule placed the stack. Only such a stack can be handed back to the rules.
    pub fn is_by_rule(stack: &[Placement]) -> bool {
        stack.first().is_none_or(|placement| placement.rule.is_some())
    }

    /// Hands anchors back to the rules. Hand work stays.
    pub fn release(&mut self, anchors: impl IntoIterator<Item = Cell>) {
        for anchor in anchors {
            if self.get(anchor).is_some_and(Self::is_by_rule) {
                self.remove(anchor);
            }
        }
    }

    fn remove(&mut self, anchor: Cell) {
        let chunk = chunk_of(anchor);
        let pages = Arc::make_mut(&mut self.pages);
        let Some(page) = pages.get_mut(&chunk) else { return };
        Arc::make_mut(page).remove(&anchor);
        if page.is_empty() {
            pages.remove(&chunk);
        }
    }
}
