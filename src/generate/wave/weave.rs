//! A level that is being filled with patterns, one window at a time.
//!
//! A *place* is the top-left cell of a pattern. A window is solved so that it agrees with the places round it.

use super::patterns::{Demand, DemandSets, PatternSet, Patterns, contains, insert, members};
use super::solver::{DeadEnd, Solver};
use crate::error::Result;
use crate::generate::dice::Dice;
use crate::generate::progress::Progress;
use crate::grid::{Cell, Rect, Size};
use crate::hash;

/// Windows are this far apart. Each is solved some way beyond that, so that the next is not left with a dead end.
const STRIDE: i32 = 40;
const LOOKAHEAD: i32 = 5;
/// A window that fails is tried again this often, each time reaching farther back into what is solved.
const RETRIES: i32 = 6;
const RETRIES_WITH_ALL_DEMANDS: i32 = 2;
const RETRY_GROWTH: i32 = 5;

/// What a cell is bound to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hold {
    /// This is given up where the example cannot meet it.
    pub demand: Demand,
    /// A cell that stays as it is has whether it is ground.
    pub locked: Option<bool>,
}

/// What an area had, for taking a change back.
pub struct Backup {
    window: Rect,
    chosen: Vec<Option<u16>>,
    swatches: Vec<u16>,
}

pub struct Weave<'a> {
    pub patterns: &'a Patterns,
    pub size: Size,
    /// These have an entry for each cell, in reading order.
    holds: Vec<Hold>,
    chosen: Vec<Option<u16>>,
    swatches: Vec<u16>,
    /// Whether the square at each place has a cell that is not locked, and whether it has one with a demand.
    is_needed: Vec<bool>,
    is_bound: Vec<bool>,
    usable: PatternSet,
    is_endless: bool,
    solver: Solver<'a>,
    demand_sets: DemandSets,
    /// How many locked cells the result does not meet as the example would.
    pub unmet: usize,
}

impl<'a> Weave<'a> {
    /// Patterns that lead only to the example's edge are of use only in a small level. With `is_endless` they are left out.
    pub fn new(patterns: &'a Patterns, size: Size, holds: Vec<Hold>, is_endless: bool) -> Self {
        let endless = Some(patterns.endless()).filter(|set| is_endless && members(set).next().is_some());
        let mut weave = Self {
            patterns,
            size,
            holds,
            chosen: vec![None; size.area()],
            swatches: vec![0; size.area()],
            is_needed: vec![true; size.area()],
            is_bound: vec![false; size.area()],
            is_endless: endless.is_some(),
            usable: endless.unwrap_or_else(|| patterns.all()),
            solver: Solver::new(patterns),
            demand_sets: DemandSets::default(),
            unmet: 0,
        };
        for cell in size.rect().cells() {
            weave.note_demand(cell);
            if weave.hold(cell).locked.is_some() && weave.all_places().contains(cell) {
                let index = weave.index(cell);
                weave.is_needed[index] =
                    patterns.square_at(cell).cells().any(|cell| weave.hold(cell).locked.is_none());
            }
        }
        weave
    }

    fn note_demand(&mut self, cell: Cell) {
        if self.hold(cell).demand != Demand::Anything {
            for place in self.places_over(Rect::of(cell)).cells() {
                let index = self.index(place);
                self.is_bound[index] = true;
            }
        }
    }

    pub fn index(&self, cell: Cell) -> usize {
        index_within(self.size.rect(), cell)
    }

    pub fn hold(&self, cell: Cell) -> Hold {
        self.holds[self.index(cell)]
    }

    pub fn swatch(&self, cell: Cell) -> u16 {
        self.swatches[self.index(cell)]
    }

    pub fn is_ground(&self, cell: Cell) -> bool {
        self.hold(cell).locked.unwrap_or_else(|| self.patterns.is_ground(self.swatch(cell)))
    }

    fn all_places(&self) -> Rect {
        let overhang = self.patterns.side - 1;
        Size::new(self.size.width - overhang, self.size.height - overhang).rect()
    }

    /// The places whose squares have a cell of `area`.
    pub fn places_over(&self, area: Rect) -> Rect {
        let overhang = self.patterns.side - 1;
        Rect { min: area.min - Cell::new(overhang, overhang), max: area.max }.intersection(self.all_places())
    }

    pub fn cells_under(&self, window: Rect) -> Rect {
        window.union(self.patterns.square_at(window.max - Cell::new(1, 1)))
    }

    /// Returns the place at which the example ran out, if it did.
    pub fn fill(&mut self, dice: &mut Dice, progress: &Progress) -> Result<Option<Cell>> {
        let needed = self.all_places().cells().filter(|&place| self.is_needed[self.index(place)]);
        let places = needed.map(Rect::of).reduce(Rect::union).unwrap_or_default();
        for y in (places.min.y..places.max.y).step_by(STRIDE as usize) {
            for x in (places.min.x..places.max.x).step_by(STRIDE as usize) {
                progress.report(0..60, (y - places.min.y) as usize, places.size().height as usize)?;
                let window = Rect::at(Cell::new(x, y), Size::square(STRIDE + LOOKAHEAD));
                if let Some(place) = self.fill_window(window, places, dice, progress)? {
                    return Ok(Some(place));
                }
            }
        }
        Ok(None)
    }

    fn fill_window(
        &mut self,
        window: Rect,
        places: Rect,
        dice: &mut Dice,
        progress: &Progress,
    ) -> Result<Option<Cell>> {
        let mut retries = 0;
        loop {
            let area = window.grown(retries * RETRY_GROWTH).intersection(places);
            let Err(DeadEnd(place)) = self.solve(area, None, dice) else { return Ok(None) };
            progress.ensure_not_cancelled()?;
            // What the row of windows above has guessed for the next window must not hold this one back.
            let guessed = Rect { min: window.min, max: Cell::new(places.max.x, window.min.y + LOOKAHEAD) };
            for place in guessed.intersection(places).cells() {
                let index = self.index(place);
                self.chosen[index] = None;
            }
            let square = self.patterns.square_at(place);
            let mut near_to_far = (0..=2 * self.patterns.side).map(|reach| square.grown(reach));
            if retries >= RETRIES_WITH_ALL_DEMANDS && near_to_far.any(|near| self.give_up_demands(near)) {
                continue;
            }
            if retries < RETRIES {
                retries += 1;
            } else if !self.give_up_demands(self.cells_under(area)) {
                return Ok(Some(place));
            }
        }
    }

    /// Returns whether the area had any.
    fn give_up_demands(&mut self, area: Rect) -> bool {
        let mut had_any = false;
        for cell in area.intersection(self.size.rect()).cells() {
            let index = self.index(cell);
            let hold = &mut self.holds[index];
            if std::mem::take(&mut hold.demand) != Demand::Anything {
                self.unmet += usize::from(hold.locked.is_some());
                had_any = true;
            }
        }
        had_any
    }

    /// Solves the places within `reach` of `cells` again so that those cells meet a demand, and changes as little else
    /// as it can. `window` holds those places.
    pub fn mend(
        &mut self,
        window: Rect,
        cells: &[Cell],
        reach: i32,
        demand: Demand,
        dice: &mut Dice,
    ) -> bool {
        let mut is_open = vec![false; window.size().area()];
        let old_holds: Vec<_> = cells.iter().map(|&cell| self.hold(cell)).collect();
        for &cell in cells {
            let index = self.index(cell);
            self.holds[index].demand = demand;
            self.note_demand(cell);
            for place in self.places_over(Rect::of(cell).grown(reach)).cells() {
                is_open[index_within(window, place)] = true;
            }
        }
        let is_solved = self.solve(window, Some(&is_open), dice).is_ok();
        for (&cell, hold) in cells.iter().zip(old_holds) {
            let index = self.index(cell);
            self.holds[index] = hold;
        }
        is_solved
    }

    /// With `mended`, only those places of the window are solved, and each as like its old cells as it can be.
    /// After a failure the level is as it was.
    fn solve(
        &mut self,
        window: Rect,
        mended: Option<&[bool]>,
        dice: &mut Dice,
    ) -> std::result::Result<(), DeadEnd> {
        let is_open = |place: Cell| {
            window.contains(place) && mended.is_none_or(|mended| mended[index_within(window, place)])
        };
        self.solver.begin(window.size(), &self.usable, self.is_endless);
        for place in window.cells() {
            if is_open(place) && self.is_needed[self.index(place)] {
                self.bind(place, place - window.min, is_open);
            } else {
                self.solver.leave_out(place - window.min);
            }
        }
        let (patterns, size, chosen, swatches) = (self.patterns, self.size, &self.chosen, &self.swatches);
        let salt = dice.below(usize::from(u16::MAX)) as u64;
        let most_alike = |in_window: Cell, set: &[u64]| {
            mended?;
            let place = in_window + window.min;
            let old = chosen[index_within(size.rect(), place)].map(usize::from);
            old.filter(|&old| contains(set, old)).or_else(|| {
                members(set).min_by_key(|&pattern| {
                    let pairs = patterns.square_at(place).cells().zip(patterns.swatches_of(pattern));
                    let changes =
                        pairs.filter(|&(cell, &swatch)| swatches[index_within(size.rect(), cell)] != swatch);
                    (changes.count(), hash::combine(salt, pattern as u64))
                })
            })
        };
        self.solver.solve(most_alike, dice).map_err(|DeadEnd(place)| DeadEnd(place + window.min))?;
        for place in window.cells() {
            if let Some(pattern) = self.solver.pattern_at(place - window.min) {
                self.put(place, pattern);
            }
        }
        Ok(())
    }

    fn put(&mut self, place: Cell, pattern: usize) {
        let first = self.index(place);
        self.chosen[first] = Some(pattern as u16);
        for (row, swatches) in
            self.patterns.swatches_of(pattern).chunks(self.patterns.side as usize).enumerate()
        {
            self.swatches[first + row * self.size.width as usize..][..swatches.len()]
                .copy_from_slice(swatches);
        }
    }

    /// Tells the solver what the demands on a place's cells, and its neighbours that are not open, leave it.
    fn bind(&mut self, place: Cell, in_window: Cell, is_open: impl Fn(Cell) -> bool) {
        if self.is_bound[self.index(place)] {
            for cell in self.patterns.square_at(Cell::ZERO).cells() {
                let demand = self.hold(place + cell).demand;
                if demand != Demand::Anything {
                    self.solver.restrict(in_window, self.demand_sets.meeting(self.patterns, cell, demand));
                }
            }
        }
        for (direction, step) in Cell::STEPS.into_iter().enumerate() {
            let neighbour = place - step;
            if !is_open(neighbour)
                && self.all_places().contains(neighbour)
                && let Some(pattern) = self.chosen[self.index(neighbour)]
            {
                let mut allowed = vec![0; self.patterns.words()];
                for &fitting in self.patterns.neighbours_of(pattern.into(), direction) {
                    insert(&mut allowed, fitting.into());
                }
                self.solver.restrict(in_window, &allowed);
            }
        }
    }

    pub fn back_up(&self, window: Rect) -> Backup {
        Backup {
            window,
            chosen: window.cells().map(|place| self.chosen[self.index(place)]).collect(),
            swatches: self.cells_under(window).cells().map(|cell| self.swatch(cell)).collect(),
        }
    }

    pub fn restore(&mut self, Backup { window, chosen, swatches }: Backup) {
        for (place, pattern) in window.cells().zip(chosen) {
            let index = self.index(place);
            self.chosen[index] = pattern;
        }
        for (cell, swatch) in self.cells_under(window).cells().zip(swatches) {
            let index = self.index(cell);
            self.swatches[index] = swatch;
        }
    }
}

/// A cell's place in the reading order of an area.
pub fn index_within(area: Rect, cell: Cell) -> usize {
    ((cell.y - area.min.y) * area.size().width + cell.x - area.min.x) as usize
}
