//! Sounds as events, placed against the player.

use super::Resources;
use crate::grid::{Point, length, minus};

/// How far a sound carries, in cells.
const EARSHOT: f64 = 14.0;
/// How far to one side a sound is in one ear only.
const FULLY_ASIDE: f64 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    StartMusic,
    StopMusic,
    /// `name` is that of the asset. `gain` is from 0 to 1, and `pan` from -1 on the left to 1.
    Effect {
        name: &'static str,
        gain: f32,
        pan: f32,
    },
    /// Of everything, from 0 to 1.
    Volume(f32),
}

impl Resources {
    pub(super) fn sound(&mut self, name: &'static str, at: Point) {
        let offset = minus(at, self.listener);
        let gain = (1.0 - length(offset) / EARSHOT) as f32;
        if gain > 0.0 {
            self.sounds.push(Sound::Effect {
                name,
                gain: gain * gain,
                pan: (offset[0] / FULLY_ASIDE).clamp(-1.0, 1.0) as f32,
            });
        }
    }

    /// One sound for many at once, from the nearest.
    pub(super) fn sound_nearest(&mut self, name: &'static str, places: impl IntoIterator<Item = Point>) {
        let distance = |at: &Point| length(minus(*at, self.listener));
        if let Some(at) = places.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            self.sound(name, at);
        }
    }
}
