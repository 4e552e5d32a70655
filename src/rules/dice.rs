//! A rule's randomness. Each roll is a function of the level's seed, the rule's id and the cell, and nothing else.

use super::ldtk::LdtkDice;
use crate::grid::{Cell, PixelOffset};
use crate::hash;
use crate::id::RuleId;

/// The number of values that a roll can have.
const ROLLS: f64 = 4_294_967_296.0;

/// Each use of randomness has a key of its own, so that the rolls for one cell are independent.
#[derive(Clone, Copy, Debug)]
pub struct Dice {
    pub level_seed: u64,
    /// The world's cell that the level's first one is, if the world is seamless.
    pub origin: Cell,
    chance_key: u64,
    variant_key: u64,
    jitter_key: u64,
    priority_key: u64,
    /// In a list from LDtk, these roll the chance, the variant and the jitter.
    pub ldtk: Option<LdtkDice>,
}

impl Dice {
    pub fn new(level_seed: u64, rule: RuleId, ldtk: Option<LdtkDice>) -> Self {
        let rule_key = hash::combine(level_seed, rule.0.into());
        Self {
            level_seed,
            origin: Cell::ZERO,
            chance_key: hash::combine(rule_key, 1),
            variant_key: hash::combine(rule_key, 2),
            jitter_key: hash::combine(rule_key, 3),
            priority_key: hash::combine(rule_key, 4),
            ldtk,
        }
    }

    pub fn counting_from(self, origin: Cell) -> Self {
        Self { origin, ..self }
    }

    #[inline]
    fn roll(&self, key: u64, anchor: Cell) -> u32 {
        hash::roll(key, anchor.x + self.origin.x, anchor.y + self.origin.y)
    }

    /// How many of the possible rolls pass a chance: of 2³², or of LDtk's 100.
    pub fn odds(&self, chance: f64) -> u64 {
        if self.ldtk.is_some() { (chance * 100.0).ceil() as u64 } else { (chance * ROLLS) as u64 }
    }

    #[inline]
    pub fn beats(&self, odds: u64, anchor: Cell) -> bool {
        let roll = match &self.ldtk {
            Some(dice) => dice.percentile(anchor),
            None => self.roll(self.chance_key, anchor),
        };
        u64::from(roll) < odds
    }

    /// A number below `total_weight`.
    #[inline]
    pub fn pick(&self, total_weight: u32, anchor: Cell) -> u32 {
        if let Some(dice) = &self.ldtk {
            return dice.pick(total_weight, anchor);
        }
        let roll = self.roll(self.variant_key, anchor);
        ((u64::from(roll) * u64::from(total_weight)) >> 32) as u32
    }

    #[inline]
    pub fn jitter(&self, most: PixelOffset, anchor: Cell) -> PixelOffset {
        if let Some(dice) = &self.ldtk {
            return dice.jitter(most, anchor);
        }
        let roll = self.roll(self.jitter_key, anchor);
        PixelOffset::new(spread(roll as u16, most.x), spread((roll >> 16) as u16, most.y))
    }

    /// Where two stamps of one rule overlap, the one with the lower number fires.
    #[inline]
    pub fn priority(&self, anchor: Cell) -> u32 {
        self.roll(self.priority_key, anchor)
    }
}

/// Scales a roll to a number from `-most` to `most`.
#[inline]
fn spread(roll: u16, most: i32) -> i32 {
    let count = 2 * most as u32 + 1;
    ((u32::from(roll) * count) >> 16) as i32 - most
}
