//! Conditions on a cell's position alone, and the other uses of a rule's randomness.

use super::ldtk::{self, LdtkDice};
use crate::grid::{Cell, Size};
use crate::hash;
use crate::id::Id;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gates {
    /// From 0 to 1.
    pub chance: f64,
    pub noise: Option<Noise>,
    pub modulo: Option<Modulo>,
}

impl Default for Gates {
    fn default() -> Self {
        Self { chance: 1.0, noise: None, modulo: None }
    }
}

impl Gates {
    pub fn always_pass(&self) -> bool {
        *self == Self::default()
    }

    /// The first gate that is shut at `cell`.
    pub fn shut_at(&self, dice: &Dice, cell: Cell) -> Option<&'static str> {
        if self.modulo.is_some_and(|modulo| !dice.is_on_lattice(modulo, cell)) {
            Some("modulo")
        } else if self.chance < 1.0 && !dice.beats(dice.odds(self.chance), cell) {
            Some("chance")
        } else if self
            .noise
            .is_some_and(|noise| f64::from(NoiseRow::new(noise, dice.level_seed).value(cell)) < noise.above)
        {
            Some("noise")
        } else {
            None
        }
    }
}

/// Smooth value noise. Rules with the same seed and scale see the same field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    /// Cells between two random heights.
    pub scale: i32,
    pub seed: u32,
    /// From 0 to 1.
    pub above: f64,
}

/// Reads a noise field. It keeps the heights either side of the last cell, which the next mostly shares.
pub struct NoiseRow {
    scale: i32,
    key: u64,
    /// The lattice column's first cell on the last row read, and the heights there and one column on.
    last: Option<(Cell, [f32; 2])>,
}

impl NoiseRow {
    pub fn new(noise: Noise, level_seed: u64) -> Self {
        Self { scale: noise.scale, key: hash::combine(level_seed, noise.seed.into()), last: None }
    }

    /// From 0 to 1.
    #[inline]
    pub fn value(&mut self, cell: Cell) -> f32 {
        let shared = self
            .last
            .filter(|(first, _)| first.y == cell.y && (first.x..first.x + self.scale).contains(&cell.x));
        let (first, [left, right]) = shared.unwrap_or_else(|| {
            let (x, y) = (cell.x / self.scale, cell.y / self.scale);
            let height = |x, y| (hash::roll(self.key, x, y) >> 8) as f32 / 16_777_216.0;
            let column = |x| self.blend(height(x, y), height(x, y + 1), cell.y % self.scale);
            (Cell::new(x * self.scale, cell.y), [column(x), column(x + 1)])
        });
        self.last = Some((first, [left, right]));
        self.blend(left, right, cell.x - first.x)
    }

    /// Only IEEE arithmetic, which is the same on every platform.
    fn blend(&self, from: f32, to: f32, cells_along: i32) -> f32 {
        let t = cells_along as f32 / self.scale as f32;
        from + (to - from) * (t * t * (3.0 - 2.0 * t))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Checker {
    #[default]
    None,
    /// Every other row that passes is shifted by half a period.
    Rows,
    /// Every other column that passes is shifted by half a period.
    Columns,
}

/// Passes on a regular lattice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Modulo {
    pub every: Size,
    pub offset: Cell,
    pub checker: Checker,
}

impl Modulo {
    pub fn passes(self, cell: Cell) -> bool {
        let Size { width, height } = self.every;
        let Cell { mut x, mut y } = cell - self.offset;
        match self.checker {
            Checker::None => {}
            Checker::Rows => x += (y.div_euclid(height) & 1) * (width / 2),
            Checker::Columns => y += (x.div_euclid(width) & 1) * (height / 2),
        }
        x % width == 0 && y % height == 0
    }
}

/// A rule's randomness: a function of the level's seed, the rule's id and the cell, and nothing else.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    pub level_seed: u64,
    chance: u64,
    variant: u64,
    jitter: u64,
    rank: u64,
    /// In place of the first three.
    pub ldtk: Option<LdtkDice>,
}

impl Dice {
    pub fn new(level_seed: u64, rule: Id) -> Self {
        let key = hash::combine(level_seed, rule.0.into());
        let [chance, variant, jitter, rank] = [1, 2, 3, 4].map(|purpose| hash::combine(key, purpose));
        Self { level_seed, chance, variant, jitter, rank, ldtk: None }
    }

    pub fn is_on_lattice(&self, modulo: Modulo, cell: Cell) -> bool {
        if self.ldtk.is_some() { ldtk::is_on_lattice(modulo, cell) } else { modulo.passes(cell) }
    }

    /// How many of the rolls pass: of 2³², or of LDtk's 100.
    pub fn odds(&self, chance: f64) -> u64 {
        if self.ldtk.is_some() { (chance * 100.0).ceil() as u64 } else { (chance * 4_294_967_296.0) as u64 }
    }

    #[inline]
    pub fn beats(&self, odds: u64, anchor: Cell) -> bool {
        if let Some(dice) = &self.ldtk {
            return u64::from(dice.percentile(anchor)) < odds;
        }
        u64::from(hash::roll(self.chance, anchor.x, anchor.y)) < odds
    }

    /// A number below `total_weight`.
    #[inline]
    pub fn pick(&self, total_weight: u32, anchor: Cell) -> u32 {
        if let Some(dice) = &self.ldtk {
            return dice.pick(total_weight, anchor);
        }
        ((u64::from(hash::roll(self.variant, anchor.x, anchor.y)) * u64::from(total_weight)) >> 32) as u32
    }

    pub fn jitter(&self, most: Cell, anchor: Cell) -> Cell {
        if let Some(dice) = &self.ldtk {
            return dice.jitter(most, anchor);
        }
        let roll = hash::roll(self.jitter, anchor.x, anchor.y);
        let stray = |bits: u32, most: i32| (((bits & 0xffff) * (2 * most as u32 + 1)) >> 16) as i32 - most;
        Cell::new(stray(roll, most.x), stray(roll >> 16, most.y))
    }

    /// Of two overlapping stamps of one rule, the lower rank fires.
    pub fn rank(&self, anchor: Cell) -> u32 {
        hash::roll(self.rank, anchor.x, anchor.y)
    }
}
