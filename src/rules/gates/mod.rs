//! Gates: conditions on the position of an anchor alone, whatever the map holds there.
//!
//! A new kind of gate gets a file here, a field in [`Gates`] and a variant of `Gate`. The compiler then points
//! to each place in this file that must handle it. The engine knows no kind of gate.

mod modulo;
mod noise;

pub use self::modulo::{Checker, Modulo};
pub use self::noise::Noise;
use super::dice::Dice;
use crate::error::{Result, ensure};
use crate::grid::Cell;

/// The gates of one rule. The rule fires only where all of them are open.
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

/// A set of anchors that gates can thin out.
pub trait Anchors {
    /// Asks about each anchor in reading order, and drops those that do not pass.
    fn retain(&mut self, passes: impl FnMut(Cell) -> bool);

    /// Keeps the anchors on every `period`th column. `column_in_row` gives one such column for a row, if it has any.
    fn retain_columns(&mut self, period: i32, column_in_row: impl Fn(i32) -> Option<i32>) {
        self.retain(|cell| column_in_row(cell.y).is_some_and(|column| (cell.x - column) % period == 0));
    }
}

impl Anchors for Option<Cell> {
    fn retain(&mut self, mut passes: impl FnMut(Cell) -> bool) {
        *self = self.filter(|&anchor| passes(anchor));
    }
}

#[derive(Clone, Copy)]
enum Gate {
    Modulo(Modulo),
    Chance(f64),
    Noise(Noise),
}

impl Gate {
    /// The word for the gate in an explanation.
    fn name(self) -> &'static str {
        match self {
            Self::Modulo(_) => "modulo",
            Self::Chance(_) => "chance",
            Self::Noise(_) => "noise",
        }
    }

    fn apply(self, dice: &Dice, anchors: &mut impl Anchors) {
        match self {
            Self::Modulo(modulo) if dice.ldtk.is_some() => anchors.retain(|cell| modulo.passes_in_ldtk(cell)),
            Self::Modulo(modulo) if modulo.checker == Checker::None => {
                let Cell { x, y: first_row } = modulo.offset - dice.origin;
                let every = modulo.every;
                anchors.retain_columns(every.width, |y| ((y - first_row) % every.height == 0).then_some(x));
            }
            Self::Modulo(modulo) => anchors.retain(|cell| modulo.passes(cell + dice.origin)),
            Self::Chance(chance) => {
                let odds = dice.odds(chance);
                anchors.retain(|cell| dice.beats(odds, cell));
            }
            Self::Noise(noise) => {
                let mut field = noise.field(dice.level_seed);
                anchors.retain(|cell| f64::from(field.height(cell + dice.origin)) >= noise.above);
            }
        }
    }
}

impl Gates {
    /// The gates that can be shut, cheapest first.
    fn each(self) -> impl Iterator<Item = Gate> {
        let Self { chance, noise, modulo } = self;
        let chance = (chance < 1.0).then_some(chance);
        [modulo.map(Gate::Modulo), chance.map(Gate::Chance), noise.map(Gate::Noise)].into_iter().flatten()
    }

    pub(super) fn validate(self) -> Result<()> {
        let Self { chance, noise, modulo } = self;
        ensure!((0.0..=1.0).contains(&chance), "chance must be from 0 to 1");
        if let Some(noise) = noise {
            noise.validate()?;
        }
        if let Some(modulo) = modulo {
            modulo.validate()?;
        }
        Ok(())
    }

    pub fn always_pass(&self) -> bool {
        *self == Self::default()
    }

    /// Drops the anchors at which a gate is shut. Each gate sees only what the one before it let through.
    pub(super) fn apply(&self, dice: &Dice, anchors: &mut impl Anchors) {
        for gate in self.each() {
            gate.apply(dice, anchors);
        }
    }

    /// The name of the first gate that is shut at a cell.
    pub(super) fn shut_at(&self, dice: &Dice, cell: Cell) -> Option<&'static str> {
        let mut anchor = Some(cell);
        for gate in self.each() {
            gate.apply(dice, &mut anchor);
            if anchor.is_none() {
                return Some(gate.name());
            }
        }
        None
    }
}
