//! Draws one stretch of a side view, a column at a time from left to right.

use std::ops::Range;

use super::style::Style;
use crate::generate::dice::Dice;
use crate::grid::Cell;
use crate::tileset::Surface;

/// The columns that a way straight up needs, beside those of a wide player.
const ASCENT_COLUMNS: i32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Block {
    Rock,
    Cave,
    Fixture(Surface),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Thing {
    Start,
    /// The way back to the floor before.
    Stairs,
    Exit,
    Treasure,
    Key(char),
    Door(char),
}

/// Whole columns of a level. The first and the last are plain ground with nothing overhead.
#[derive(Default)]
pub struct Stretch {
    pub columns: Range<i32>,
    /// The row of the top of the ground in the last column.
    pub floor: i32,
    /// That row for each column. All below it is rock, and all above it sky.
    pub ground: Vec<i32>,
    /// What is drawn over that, in order.
    pub blocks: Vec<(Cell, Block)>,
    pub things: Vec<(Cell, Thing)>,
    /// Cells on level ground, where something else could stand.
    pub spots: Vec<Cell>,
}

pub struct Builder<'a> {
    pub style: &'a Style,
    pub dice: &'a mut Dice,
    /// The next column, and the row of the top of the ground there.
    pub x: i32,
    pub floor: i32,
    stretch: Stretch,
}

impl<'a> Builder<'a> {
    pub fn new(style: &'a Style, dice: &'a mut Dice, x: i32, floor: i32) -> Self {
        Self { style, dice, x, floor, stretch: Stretch { columns: x..x, ..Stretch::default() } }
    }

    pub fn finish(self) -> Stretch {
        Stretch { columns: self.stretch.columns.start..self.x, floor: self.floor, ..self.stretch }
    }

    /// How far the ground may still rise.
    pub fn rows_above(&self) -> i32 {
        (self.floor - self.style.floors.start()).max(0)
    }

    pub fn rows_below(&self) -> i32 {
        (self.style.floors.end() - self.floor).max(0)
    }

    /// How far above the ground a side route may lie.
    pub fn rows_of_sky(&self) -> i32 {
        self.floor - self.style.strides.headroom()
    }

    pub fn ground_at(&self, x: i32) -> i32 {
        self.stretch.ground[(x - self.stretch.columns.start) as usize]
    }

    /// Adds columns whose ground begins at `top`.
    pub fn columns(&mut self, count: i32, top: i32) {
        for _ in 0..count {
            self.stretch.ground.push(top);
            self.x += 1;
        }
    }

    pub fn flat(&mut self, count: i32) {
        for x in self.x + 1..self.x + count - 1 {
            self.stretch.spots.push(Cell::new(x, self.floor - 1));
        }
        self.columns(count, self.floor);
    }

    /// Level ground on which a jump can end.
    pub fn landing(&mut self) {
        let width = self.roll_landing();
        self.flat(width);
    }

    pub fn fill(&mut self, columns: Range<i32>, rows: Range<i32>, block: Block) {
        for y in rows {
            self.stretch.blocks.extend(columns.clone().map(|x| (Cell::new(x, y), block)));
        }
    }

    pub fn fill_row(&mut self, columns: Range<i32>, y: i32, block: Block) {
        self.fill(columns, y..y + 1, block);
    }

    pub fn fill_column(&mut self, x: i32, rows: Range<i32>, block: Block) {
        self.fill(x..x + 1, rows, block);
    }

    /// Makes a cave behind all that has been drawn in these cells.
    pub fn hollow(&mut self, x: i32, rows: Range<i32>) {
        self.stretch.blocks.splice(..0, rows.map(|y| (Cell::new(x, y), Block::Cave)));
    }

    /// Stands a thing on whatever has its top in the row `floor`.
    pub fn stand(&mut self, thing: Thing, x: i32, floor: i32) {
        self.stretch.things.push((Cell::new(x, floor - 1), thing));
    }

    /// Takes the ground down by `rows`, or up if they are negative: on a slope, or else by single steps.
    pub fn incline(&mut self, rows: i32) {
        for _ in 0..rows.abs() {
            if !self.style.has_slopes() {
                self.floor += rows.signum();
                self.flat(1 + self.style.strides.width);
            } else if rows < 0 {
                self.slope(Surface::SlopeRight);
                self.floor -= 1;
            } else {
                self.floor += 1;
                self.slope(Surface::SlopeLeft);
            }
        }
    }

    fn slope(&mut self, surface: Surface) {
        self.fill_column(self.x, self.floor - 1..self.floor, Block::Fixture(surface));
        self.columns(1, self.floor);
    }

    /// Takes the ground down or up by a sheer face, with a way to climb it.
    pub fn cliff(&mut self, rows: i32) {
        let width = ASCENT_COLUMNS + self.style.strides.width;
        let upper = self.floor.min(self.floor + rows);
        self.flat(1);
        if rows < 0 {
            self.flat(width);
            self.ascent(self.x, -1, upper..self.floor);
            self.floor += rows;
        } else {
            self.floor += rows;
            self.ascent(self.x, 1, upper..self.floor);
            self.flat(width);
        }
        self.flat(1);
    }

    /// A way up through `rows`, to whatever has its top in the first of them. It lies beside the left edge of the
    /// column `edge`, on the side that `side` is the sign of.
    pub fn ascent(&mut self, edge: i32, side: i32, rows: Range<i32>) {
        let beside =
            |near: i32, far: i32| if side < 0 { edge - far..edge - near } else { edge + near..edge + far };
        let strides = self.style.strides;
        let wants_scaffold = self.dice.percent(50) || !self.style.has_ladders();
        if self.style.has_scaffolds() && wants_scaffold {
            let mut y = rows.start + strides.rise;
            let mut inset = 0;
            while y < rows.end {
                self.fill_row(beside(inset, inset + 2 + strides.width), y, Block::Fixture(Surface::OneWay));
                y += strides.rise;
                inset = 2 - inset;
            }
        } else if self.style.has_ladders() {
            self.fill(beside(0, strides.width), rows, Block::Fixture(Surface::Ladder));
        }
    }

    /// Something to stand on in the air: planks, or else an island.
    pub fn perch(&mut self, columns: Range<i32>, y: i32, wants_planks: bool) {
        if wants_planks && self.style.has_planks() {
            self.fill_row(columns, y, Block::Fixture(Surface::OneWay));
        } else {
            self.fill_row(columns.clone(), y, Block::Rock);
            self.fill_row(columns.start + 1..columns.end - 1, y + 1, Block::Rock);
        }
    }

    /// Columns with spikes in the row `y`.
    pub fn spike_pit(&mut self, count: i32, y: i32) {
        self.fill_row(self.x..self.x + count, y, Block::Fixture(Surface::Deadly));
        self.columns(count, y + 1);
    }

    /// A change of the ground's row, of at most `most` either way.
    pub fn roll_shift(&mut self, most: i32) -> i32 {
        self.dice.between(-most.min(self.rows_above()), most.min(self.rows_below()))
    }

    /// 1 for down or -1 for up. The ground tends to where there is more space.
    pub fn roll_direction(&mut self) -> i32 {
        if self.dice.between(1, self.rows_above() + self.rows_below()) <= self.rows_above() { -1 } else { 1 }
    }

    pub fn rows_towards(&self, direction: i32) -> i32 {
        if direction < 0 { self.rows_above() } else { self.rows_below() }
    }

    /// The width of a gap whose sides are `shift` rows apart.
    pub fn roll_gap(&mut self, shift: i32) -> i32 {
        let safe = self.style.strides.gap(shift.abs());
        let widest = (safe * (100 + self.style.difficulty) + 150) / 200;
        self.dice.between(widest - 1, widest).max(2).min(safe)
    }

    /// The width of a bed of spikes under a low roof, which may be none.
    pub fn roll_cave_gap(&mut self) -> i32 {
        if self.style.has_spikes() { self.roll_gap(0).min(2) } else { 0 }
    }

    pub fn roll_landing(&mut self) -> i32 {
        let spare = (100 - self.style.difficulty) / 34;
        self.style.strides.landing + self.dice.between(spare / 2, spare + 1)
    }
}
