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

    /// Like [`Self::retain`], a row at a time. `passing` gets the cell of the lowest bit, which has the same column in
    /// every row, and a bit for each anchor. It returns a bit for each cell that passes.
    fn retain_rows(&mut self, passing: impl FnMut(Cell, u128) -> u128);
}

impl Anchors for Option<Cell> {
    fn retain(&mut self, mut passes: impl FnMut(Cell) -> bool) {
        *self = self.filter(|&anchor| passes(anchor));
    }

    fn retain_rows(&mut self, mut passing: impl FnMut(Cell, u128) -> u128) {
        self.retain(|anchor| passing(anchor, 1) & 1 == 1);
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
                let passing = modulo.passing_in_rows();
                anchors.retain_rows(|first, _| passing(first + dice.origin));
            }
            Self::Modulo(modulo) => anchors.retain(|cell| modulo.passes(cell + dice.origin)),
            Self::Chance(chance) => {
                let odds = dice.odds(chance);
                // A copy stays in registers, and lets the compiler take the choice of dice out of the loop.
                let dice = *dice;
                anchors.retain(move |cell| dice.beats(odds, cell));
            }
            Self::Noise(noise) => {
                let mut field = noise.field(dice.level_seed);
                anchors.retain_rows(|first, asked| field.high_cells(first + dice.origin, asked));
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
