//! Sounds as events, which `audio` plays.

use crate::grid::Vector;

/// How far a sound carries, in cells.
const EARSHOT: f64 = 14.0;
/// A sound that is this many cells to one side is in one ear only.
const FULLY_ASIDE: f64 = 9.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    StartMusic,
    StopMusic,
    Effect {
        /// The name of the built-in sound.
        name: &'static str,
        /// From 0 to 1.
        gain: f32,
        /// From -1 on the left to 1 on the right.
        pan: f32,
    },
    /// Sets the volume of everything, from 0 to 1.
    Volume(f32),
}

impl Sound {
    /// An effect that is made at this offset from the listener, or `None` if that is out of earshot.
    pub(super) fn effect_at(name: &'static str, offset: Vector) -> Option<Self> {
        let nearness = (1.0 - offset.length() / EARSHOT) as f32;
        let pan = (offset.x / FULLY_ASIDE).clamp(-1.0, 1.0) as f32;
        (nearness > 0.0).then_some(Self::Effect { name, gain: nearness * nearness, pan })
    }
}
