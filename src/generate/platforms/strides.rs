//! What a player can do with ease, in whole cells. It stays well short of the most that they can do.

use crate::error::{Result, ensure};
use crate::motion::{Abilities, TICKS_PER_SECOND};

/// A step is at most this part of a jump's height, and leaves at least `SPARE_HEIGHT` cells to spare.
const PART_OF_HEIGHT: f64 = 0.8;
const SPARE_HEIGHT: f64 = 0.3;
/// A gap is at most this part of a jump's length from a standing start.
const PART_OF_LENGTH: f64 = 0.9;
/// However strong the player, the far side of a step or a gap is in view.
const HIGHEST_RISE: i32 = 5;
const WIDEST_GAP: i32 = 9;
const HIGHEST_JUMP: f64 = 8.0;
/// A player has this many ticks in which to stop on a landing.
const TICKS_TO_STOP: f64 = 10.0;
const WIDEST_LANDING: i32 = 8;
/// In cells a second.
const SLOWEST: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct Strides {
    abilities: Abilities,
    /// The cells that the body takes up.
    pub width: i32,
    pub height: i32,
    /// The highest step.
    pub rise: i32,
    /// The narrowest ground to land on.
    pub landing: i32,
}

impl Strides {
    pub fn of(abilities: &Abilities) -> Result<Self> {
        ensure!(
            abilities.speed >= SLOWEST / f64::from(TICKS_PER_SECOND),
            "the player is too slow to cross a level; its field `speed` must be at least {SLOWEST}"
        );
        let width = (2.0 * abilities.half.x).ceil() as i32;
        let rise = (abilities.jump * PART_OF_HEIGHT).min(abilities.jump - SPARE_HEIGHT) as i32;
        let skid = abilities.top_speed() * (TICKS_TO_STOP + abilities.run_up / 2.0);
        Ok(Self {
            abilities: *abilities,
            width,
            height: (2.0 * abilities.half.y).ceil() as i32,
            rise: rise.min(HIGHEST_RISE),
            landing: width + (skid as i32).clamp(1, WIDEST_LANDING),
        })
    }

    /// The rows that a jump needs over the ground.
    pub fn headroom(&self) -> i32 {
        self.height + self.abilities.jump.min(HIGHEST_JUMP).ceil() as i32
    }

    /// The widest gap whose far side is `rise` rows higher. A player who cannot get up a step jumps no gap.
    pub fn gap(&self, rise: i32) -> i32 {
        if self.rise < rise.max(1) {
            return 0;
        }
        let launch = self.abilities.launch();
        let gravity = self.abilities.gravity();
        let landing_speed = (launch * launch - 2.0 * gravity * f64::from(rise)).sqrt();
        let ticks = (launch + landing_speed) / gravity - self.abilities.run_up / 2.0;
        ((ticks * self.abilities.top_speed() * PART_OF_LENGTH) as i32).clamp(0, WIDEST_GAP)
    }

    /// How much higher the far side of a gap may be.
    pub fn rise_over_a_gap(&self) -> i32 {
        (1..=self.rise).rfind(|&rise| self.gap(rise) > 0).unwrap_or(0)
    }
}
