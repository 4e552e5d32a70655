//! Tiles that an imported file had saved, where the rules would place others or a cell has several.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Input, MAX_OUTPUT_REACH, Outside, Rule, RuleList, Source, Test};
use crate::grid::{CHUNK, Cell, Rect, Size, chunks_over};
use crate::id::Id;
use crate::tileset::{Flips, Tile};

/// One tile of a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    /// `None` for hand work.
    pub rule: Option<Id>,
    pub tile: Tile,
    /// From the anchor's cell, in pixels.
    pub shift: Cell,
    pub alpha: u8,
}

impl Placement {
    /// The cell of `area` that it counts as being on.
    pub fn cell(&self, anchor: Cell, cell_size: Size, area: Rect) -> Cell {
        let middle = self.shift + Cell::new(cell_size.width / 2, cell_size.height / 2);
        let steps = cell_size.cells_under(Rect::of(middle)).min;
        area.nearest(anchor + Rect::of(Cell::ZERO).grown(MAX_OUTPUT_REACH).nearest(steps))
    }
}

type Page = BTreeMap<Cell, Vec<Placement>>;

/// For each anchor that is kept, all that is placed from it, bottom first. It is paged by chunk, so an edit copies little.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Saved(Arc<BTreeMap<Cell, Arc<Page>>>);

fn chunk_of(cell: Cell) -> Cell {
    Size::square(CHUNK).cells_under(Rect::of(cell)).min
}

impl FromIterator<(Cell, Vec<Placement>)> for Saved {
    fn from_iter<I: IntoIterator<Item = (Cell, Vec<Placement>)>>(anchors: I) -> Self {
        let mut pages = BTreeMap::<Cell, Arc<Page>>::new();
        for (anchor, tiles) in anchors {
            Arc::make_mut(pages.entry(chunk_of(anchor)).or_default()).insert(anchor, tiles);
        }
        Self(Arc::new(pages))
    }
}

impl Saved {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn get(&self, anchor: Cell) -> Option<&[Placement]> {
        self.0.get(&chunk_of(anchor))?.get(&anchor).map(Vec::as_slice)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Cell, &[Placement])> {
        self.0.values().flat_map(|page| page.iter()).map(|(&anchor, tiles)| (anchor, &tiles[..]))
    }

    pub fn within(&self, area: Rect) -> impl Iterator<Item = (Cell, &[Placement])> {
        let pages = chunks_over(area).cells().filter_map(|chunk| self.0.get(&chunk));
        let rows = pages.flat_map(move |page| page.range(area.min..area.max));
        rows.filter(move |(anchor, _)| area.contains(**anchor)).map(|(&anchor, tiles)| (anchor, &tiles[..]))
    }

    /// The anchors that differ from those of `earlier`.
    pub fn changes(&self, earlier: &Self) -> Vec<Cell> {
        let differing = |these: &Self, those: &Self| -> Vec<Cell> {
            let pages = these
                .0
                .iter()
                .filter(|(chunk, page)| those.0.get(chunk).is_none_or(|it| !Arc::ptr_eq(it, page)));
            let anchors = pages.flat_map(|(_, page)| page.iter());
            anchors.filter(|(anchor, tiles)| those.get(**anchor) != Some(tiles)).map(|it| *it.0).collect()
        };
        if self.is_same(earlier) {
            Vec::new()
        } else {
            [differing(self, earlier), differing(earlier, self)].concat()
        }
    }

    /// Whether the rules may take the anchor back, which they never do with hand work.
    pub fn is_by_rule(tiles: &[Placement]) -> bool {
        tiles.first().is_none_or(|tile| tile.rule.is_some())
    }

    /// Hands anchors back to the rules.
    pub fn release(&mut self, anchors: impl IntoIterator<Item = Cell>) {
        for anchor in anchors {
            if self.get(anchor).is_some_and(Self::is_by_rule) {
                let pages = Arc::make_mut(&mut self.0);
                pages.entry(chunk_of(anchor)).and_modify(|page| _ = Arc::make_mut(page).remove(&anchor));
                if pages[&chunk_of(anchor)].is_empty() {
                    pages.remove(&chunk_of(anchor));
                }
            }
        }
    }
}

impl Input {
    /// Whether a rule fires at an anchor if no other comes first. What it asks of tile layers is taken to hold.
    pub fn may_fire(&self, list: &RuleList, rule: &Rule, anchor: Cell) -> bool {
        let holds = |test: &Test, flips: Flips| {
            let Source::Terrain(name) = test.source.as_ref().unwrap_or(&list.source) else { return true };
            let (grid, cell) = (self.terrains.iter().find(|it| it.0 == *name), anchor + flips.turn(test.at));
            let area = grid.map_or(self.size, |it| it.1.size()).rect();
            let at = |cell| grid.map_or(0, |it| it.1.get(cell));
            let terrain = match list.outside_for(rule) {
                Outside::Fail if !area.contains(cell) => return false,
                Outside::Terrain(name) if !area.contains(cell) => {
                    self.rules.terrain_named(name).map_or(0, |it| it.id)
                }
                Outside::Extend => at(area.nearest(cell)),
                _ => at(cell),
            };
            self.rules.terrain_is(terrain, &test.values) != test.negated
        };
        let pattern: Vec<_> = rule.pattern(&list.on).into_iter().chain(self.group_test(rule)).collect();
        let matches = |flips| pattern.iter().all(|test| holds(test, flips));
        rule.enabled
            && rule.symmetry.orientations().into_iter().any(matches)
            && rule.gates.shut_at(&self.dice(list, rule, Flips::NONE), anchor).is_none()
    }
}
