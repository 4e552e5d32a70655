//! A weighted choice among values, such as the variants of an output.

use crate::grid::Cell;
use crate::rules::dice::Dice;

/// Up to this total weight, a choice is one look-up in a table.
const MAX_TABLE_LENGTH: u32 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Choices<T> {
    total_weight: u32,
    /// The value for each number below the total weight. It is empty if that would be too many.
    table: Vec<T>,
    /// Each value, after the sum of the weights up to and including its own.
    running_totals: Vec<(u32, T)>,
}

impl<T: Copy> Choices<T> {
    pub fn add(&mut self, value: T, weight: u32) {
        self.total_weight += weight;
        self.running_totals.push((self.total_weight, value));
        if self.total_weight <= MAX_TABLE_LENGTH {
            self.table.resize(self.total_weight as usize, value);
        } else {
            self.table.clear();
        }
    }

    /// The value, if there is only one and so no need to roll.
    #[inline]
    pub fn only(&self) -> Option<T> {
        match self.running_totals[..] {
            [(_, value)] => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn choose(&self, dice: &Dice, anchor: Cell) -> T {
        let pick = dice.pick(self.total_weight, anchor);
        if let Some(&value) = self.table.get(pick as usize) {
            return value;
        }
        let index = self.running_totals.partition_point(|&(total, _)| total <= pick);
        let (_, value) = self.running_totals[index];
        value
    }
}
