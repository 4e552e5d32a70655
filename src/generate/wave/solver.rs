//! Chooses a pattern for each place of a window, so that neighbours agree.
//!
//! Each place has the set of patterns that it could still take. The solver settles places in reading order, strikes
//! out what each choice rules out, and backs up when a place has none left.

use std::collections::VecDeque;

use super::patterns::{DIRECTIONS, Patterns, insert, intersect, members};
use crate::generate::dice::Dice;
use crate::grid::{Cell, Size};

/// The solver gives up on a window after backing up this often.
const MOST_SETBACKS: usize = 40;
/// The place at which no pattern was left.
pub struct DeadEnd(pub Cell);

/// Picks a pattern for a place from those that it can take, or leaves that to the dice.
pub trait Wish: Copy + Fn(Cell, &[u64]) -> Option<usize> {}

impl<T: Copy + Fn(Cell, &[u64]) -> Option<usize>> Wish for T {}

/// A place that was settled, and how long the trail was before.
#[derive(Clone, Copy)]
struct Choice {
    place: usize,
    trail_length: usize,
}

pub struct Solver<'a> {
    patterns: &'a Patterns,
    words: usize,
    size: Size,
    /// The set of each place, one after another, in reading order.
    sets: Vec<u64>,
    is_used: Vec<bool>,
    /// The places whose sets have shrunk, and whose neighbours have not heard of it.
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
    /// Each place that has changed, and in `old_sets` what it was.
    trail: Vec<usize>,
    old_sets: Vec<u64>,
    /// Places from this one on stay pending.
    horizon: usize,
    /// What the place at hand allows its neighbours.
    allowed: Vec<u64>,
}

impl<'a> Solver<'a> {
    pub fn new(patterns: &'a Patterns) -> Self {
        let words = patterns.words();
        Self {
            patterns,
            words,
            size: Size::default(),
            sets: Vec::new(),
            is_used: Vec::new(),
            pending: VecDeque::new(),
            is_pending: Vec::new(),
            trail: Vec::new(),
            old_sets: Vec::new(),
            horizon: 0,
            allowed: vec![0; DIRECTIONS * words],
        }
    }

    /// Starts a window in which each place may take any pattern of `set`. Unless that `is_endless`, some of them rule
    /// out others from the beginning.
    pub fn begin(&mut self, size: Size, set: &[u64], is_endless: bool) {
        self.size = size;
        self.horizon = size.area();
        self.sets = set.repeat(size.area());
        self.is_used = vec![true; size.area()];
        self.is_pending = vec![!is_endless; size.area()];
        self.pending.clear();
        self.pending.extend(0..if is_endless { 0 } else { size.area() });
    }

    fn index(&self, place: Cell) -> usize {
        (place.y * self.size.width + place.x) as usize
    }

    fn place(&self, index: usize) -> Cell {
        Cell::new(index as i32 % self.size.width, index as i32 / self.size.width)
    }

    fn set(&self, index: usize) -> &[u64] {
        &self.sets[index * self.words..][..self.words]
    }

    /// The place gets no pattern, and binds none of its neighbours.
    pub fn leave_out(&mut self, place: Cell) {
        let index = self.index(place);
        self.is_used[index] = false;
    }

    pub fn restrict(&mut self, place: Cell, allowed: &[u64]) {
        let index = self.index(place);
        if intersect(&mut self.sets[index * self.words..][..self.words], allowed) {
            self.note_change(index);
        }
    }

    fn note_change(&mut self, index: usize) {
        if !std::mem::replace(&mut self.is_pending[index], true) && index < self.horizon {
            self.pending.push_back(index);
        }
    }

    /// The pattern of a place, once the window is solved.
    pub fn pattern_at(&self, place: Cell) -> Option<usize> {
        let index = self.index(place);
        members(self.set(index)).next().filter(|_| self.is_used[index])
    }

    pub fn solve(&mut self, wish: impl Wish, dice: &mut Dice) -> Result<(), DeadEnd> {
        self.propagate()?;
        self.trail.clear();
        self.old_sets.clear();
        if self.solve_hastily(wish, dice).is_ok() {
            return Ok(());
        }
        self.undo_to(0);
        self.is_pending.fill(false);
        self.horizon = self.size.area();
        self.solve_with_care(wish, dice)
    }

    fn is_open(&self, place: usize) -> bool {
        self.is_used[place] && members(self.set(place)).nth(1).is_some()
    }

    /// Looks only a row or two ahead, and gives up at the first dead end. That mostly does, and is several times as fast.
    fn solve_hastily(&mut self, wish: impl Wish, dice: &mut Dice) -> Result<(), DeadEnd> {
        let width = self.size.width as usize;
        let rows_in_sight = (self.patterns.side as usize - 1).max(2);
        self.horizon = 0;
        for row_start in (0..self.size.area()).step_by(width) {
            let horizon = (row_start + rows_in_sight * width).min(self.size.area());
            self.pending.extend((self.horizon..horizon).filter(|&place| self.is_pending[place]));
            self.horizon = horizon;
            self.propagate()?;
            for place in row_start..row_start + width {
                if self.is_open(place) {
                    let pattern =
                        wish(self.place(place), self.set(place)).unwrap_or_else(|| self.draw(place, dice));
                    self.choose(place, pattern)?;
                }
            }
        }
        Ok(())
    }

    fn solve_with_care(&mut self, wish: impl Wish, dice: &mut Dice) -> Result<(), DeadEnd> {
        let mut choices = Vec::new();
        let mut setbacks = 0;
        // The solver backs up twice as far each time that it fails short of its farthest place.
        let mut farthest = 0;
        let mut reach = 1;
        let mut place = 0;
        while place < self.size.area() {
            if !self.is_open(place) {
                place += 1;
                continue;
            }
            // What led to a dead end must not be chosen again just because it is wished for.
            let follows_wish = place >= farthest || dice.percent(70);
            let choice = Choice { place, trail_length: self.trail.len() };
            let Err(dead_end) = self.settle(place, follows_wish.then_some(wish), dice) else {
                choices.push(choice);
                continue;
            };
            setbacks += 1;
            if choices.is_empty() || setbacks > MOST_SETBACKS {
                return Err(dead_end);
            }
            reach = if place > farthest { 2 } else { (2 * reach).min(choices.len()) };
            farthest = farthest.max(place);
            let resumed = choices.len().saturating_sub(reach);
            place = choices[resumed].place;
            self.undo_to(choices[resumed].trail_length);
            choices.truncate(resumed);
        }
        Ok(())
    }

    /// Tries the patterns of a place until one leaves every other place with some.
    fn settle(&mut self, place: usize, wish: Option<impl Wish>, dice: &mut Dice) -> Result<(), DeadEnd> {
        loop {
            let wished = wish.and_then(|wish| wish(self.place(place), self.set(place)));
            let pattern = wished.unwrap_or_else(|| self.draw(place, dice));
            let before = self.trail.len();
            if self.choose(place, pattern).is_ok() {
                return Ok(());
            }
            self.undo_to(before);
            self.remember(place);
            self.sets[place * self.words + pattern / 64] &= !(1 << (pattern % 64));
            self.note_change(place);
            self.propagate()?;
        }
    }

    fn choose(&mut self, place: usize, pattern: usize) -> Result<(), DeadEnd> {
        self.remember(place);
        let set = &mut self.sets[place * self.words..][..self.words];
        set.fill(0);
        insert(set, pattern);
        self.note_change(place);
        self.propagate()
    }

    /// A pattern is as likely as it is common in the example.
    fn draw(&self, place: usize, dice: &mut Dice) -> usize {
        let weight = |pattern: usize| self.patterns.weight(pattern) as usize;
        let mut roll = dice.below(members(self.set(place)).map(weight).sum());
        for pattern in members(self.set(place)) {
            if roll < weight(pattern) {
                return pattern;
            }
            roll -= weight(pattern);
        }
        0
    }

    fn remember(&mut self, index: usize) {
        self.trail.push(index);
        self.old_sets.extend_from_slice(&self.sets[index * self.words..][..self.words]);
    }

    fn undo_to(&mut self, trail_length: usize) {
        for (index, old_set) in self
            .trail
            .drain(trail_length..)
            .zip(self.old_sets[trail_length * self.words..].chunks(self.words))
            .rev()
        {
            self.sets[index * self.words..][..self.words].copy_from_slice(old_set);
        }
        self.old_sets.truncate(trail_length * self.words);
    }

    /// Strikes out every pattern that has lost all its partners on some side.
    fn propagate(&mut self) -> Result<(), DeadEnd> {
        while let Some(index) = self.pending.pop_front() {
            self.is_pending[index] = false;
            if !self.is_used[index] {
                continue;
            }
            let place = self.place(index);
            if self.set(index).iter().all(|&word| word == 0) {
                for index in self.pending.drain(..) {
                    self.is_pending[index] = false;
                }
                return Err(DeadEnd(place));
            }
            self.patterns.allowed_beside(&self.sets[index * self.words..][..self.words], &mut self.allowed);
            for (direction, neighbour) in place.neighbours().into_iter().enumerate() {
                if self.size.rect().contains(neighbour) {
                    self.narrow(self.index(neighbour), direction);
                }
            }
        }
        Ok(())
    }

    fn narrow(&mut self, index: usize, direction: usize) {
        let allowed = direction * self.words..(direction + 1) * self.words;
        if self.set(index).iter().zip(&self.allowed[allowed.clone()]).any(|(word, kept)| word & !kept != 0) {
            self.remember(index);
            intersect(&mut self.sets[index * self.words..][..self.words], &self.allowed[allowed]);
            self.note_change(index);
        }
    }
}
