//! What a player can do, as a designer states it, and the speeds that follow from that.

use crate::field::{Field, Fields};
use crate::grid::{Extent, Vector};

pub const TICKS_PER_SECOND: u32 = 60;
const SECOND: f64 = TICKS_PER_SECOND as f64;

/// Speed is in cells a second, height in cells, and times in seconds.
pub mod defaults {
    pub const SPEED: f64 = 6.0;
    pub const JUMP: f64 = 3.3;
    pub const JUMP_TIME: f64 = 0.4;
    pub const RUN_UP: f64 = 0.1;
}

/// The fields that say how the player moves, with their defaults.
const PLAYER_FIELDS: [(&str, Field); 6] = [
    ("speed", Field::Float(defaults::SPEED)),
    ("jump", Field::Float(defaults::JUMP)),
    ("jump_time", Field::Float(defaults::JUMP_TIME)),
    ("run_up", Field::Float(defaults::RUN_UP)),
    ("air_jumps", Field::Integer(0)),
    ("wall_jump", Field::Bool(false)),
];

const LARGEST_SETTING: f64 = 1e6;
/// Nothing moves further than this in a tick.
pub const FASTEST: f64 = 2.0;
/// A jump goes this much higher than is stated, so that one of three cells gets onto a ledge of three.
const CLEARANCE: f64 = 0.03;
const SHORTEST_JUMP_TICKS: f64 = 3.0;
const LONGEST_JUMP_TICKS: f64 = 600.0;
/// The fastest fall, as a multiple of the speed at which a jump begins.
const FALL_OF_LAUNCH: f64 = 1.6;
/// A body is smaller than its sprite by this much on each side.
const INSET: f64 = 0.1;
/// A sprite up to this wide has a body that fits a gap of one cell.
const WIDEST_IN_ONE_CELL: f64 = 2.0;
const TALLEST_USUAL: f64 = 2.0;
const SMALLEST_HALF: f64 = 0.05;
const LARGEST_HALF: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Abilities {
    /// In cells a tick.
    pub speed: f64,
    /// The height of a held jump.
    pub jump: f64,
    /// The ticks to the top of that jump.
    pub jump_time: f64,
    /// The ticks from standing to full speed.
    pub run_up: f64,
    pub air_jumps: u8,
    pub wall_jump: bool,
    /// Half of the body's width and height.
    pub half: Vector,
}

impl Abilities {
    /// The abilities of a player with these fields, whose sprite has this size.
    pub fn of(fields: &Fields, size: Extent) -> Self {
        let [speed, jump, jump_time, run_up, air_jumps, wall_jump] = PLAYER_FIELDS.map(|(name, default)| {
            let scale = if matches!(name, "speed" | "jump") { Self::scale_of(size) } else { 1.0 };
            let usual = number_in(&default).unwrap_or(0.0) * scale;
            let own = fields.get(name).and_then(number_in);
            own.unwrap_or(usual).clamp(0.0, LARGEST_SETTING)
        });
        let width = if size.width <= WIDEST_IN_ONE_CELL { size.width.min(1.0) } else { size.width / 2.0 };
        let half_of = |side: f64| (side / 2.0 - INSET * side.min(1.0)).clamp(SMALLEST_HALF, LARGEST_HALF);
        Self {
            speed: speed / SECOND,
            jump,
            jump_time: jump_time * SECOND,
            run_up: run_up * SECOND,
            air_jumps: air_jumps as u8,
            wall_jump: wall_jump > 0.0,
            half: Vector::new(half_of(width), half_of(size.height)),
        }
    }

    /// How many times as large as a usual one a player's sprite is. The default speed and jump grow with that.
    pub fn scale_of(size: Extent) -> f64 {
        (size.height / TALLEST_USUAL).max(1.0)
    }

    /// The fields that give these abilities.
    pub fn fields(&self) -> Fields {
        let rounded = |value: f64| Field::Float((value * 1e6).round() / 1e6);
        let values = [
            rounded(self.speed * SECOND),
            rounded(self.jump),
            rounded(self.jump_time / SECOND),
            rounded(self.run_up / SECOND),
            Field::Integer(self.air_jumps.into()),
            Field::Bool(self.wall_jump),
        ];
        PLAYER_FIELDS.iter().map(|(name, _)| (*name).to_owned()).zip(values).collect()
    }

    pub fn top_speed(&self) -> f64 {
        self.speed.min(FASTEST)
    }

    /// A player who can hardly jump falls like one who jumps a cell.
    pub fn gravity(&self) -> f64 {
        let ticks = self.jump_time.clamp(SHORTEST_JUMP_TICKS, LONGEST_JUMP_TICKS);
        let height = self.jump.max(1.0);
        (2.0 * height / (ticks * ticks)).min(FASTEST * FASTEST / (2.0 * height))
    }

    /// The upward speed at which a jump begins.
    pub fn launch(&self) -> f64 {
        if self.jump > 0.0 { (2.0 * self.gravity() * (self.jump + CLEARANCE)).sqrt() } else { 0.0 }
    }

    /// About the speed of [`Self::launch`], but never zero.
    pub(super) fn pace_of_jump(&self) -> f64 {
        (2.0 * self.gravity() * self.jump.max(1.0)).sqrt()
    }

    pub fn fastest_fall(&self) -> f64 {
        (FALL_OF_LAUNCH * self.pace_of_jump()).min(FASTEST)
    }
}

fn number_in(field: &Field) -> Option<f64> {
    match *field {
        Field::Bool(is_set) => Some(f64::from(u8::from(is_set))),
        _ => field.number(),
    }
}
