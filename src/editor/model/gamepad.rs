//! What a gamepad holds, and the keys that stand for it.

use crate::play::Keys;

/// A stick counts as pushed along an axis from this far out. Eight directions then have about equal shares.
const STICK_THRESHOLD: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gamepad {
    /// The left stick and the direction pad together. Right and up are positive.
    pub stick: [f32; 2],
    /// The lower and the left of the four buttons.
    pub south: bool,
    pub west: bool,
}

impl Gamepad {
    /// In side view the lower button jumps, and the stick goes up only at a ladder, so that running never jumps by accident.
    pub fn keys(self, is_side_view: bool, is_at_ladder: bool) -> Keys {
        let [x, y] = self.stick;
        let is_pushed_up = y > STICK_THRESHOLD;
        Keys {
            left: x < -STICK_THRESHOLD,
            right: x > STICK_THRESHOLD,
            up: if is_side_view { self.south || (is_pushed_up && is_at_ladder) } else { is_pushed_up },
            down: y < -STICK_THRESHOLD && (!is_side_view || -y > x.abs()),
            space: self.west || (self.south && !is_side_view),
        }
    }
}
