//! Whole-number settings with ranges. The command line's checks and the editor's sliders both come from them.

use std::collections::BTreeMap;

use crate::error::{Error, Result, ensure, error};
use crate::grid::MAX_SIDE;
use crate::project::Recipe;

#[derive(Clone, Copy, Debug)]
pub struct SettingSpec {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub default: i32,
    pub min: i32,
    /// Where a slider ends. A larger value can be typed.
    pub usual_max: i32,
    pub max: i32,
}

impl SettingSpec {
    pub const fn with_default(self, default: i32) -> Self {
        Self { default, ..self }
    }

    pub const fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub fn value_in(&self, recipe: &Recipe) -> i32 {
        recipe.settings.get(self.key).copied().unwrap_or(self.default)
    }

    /// Whether the setting is only on or off.
    pub fn is_switch(&self) -> bool {
        (self.min, self.max) == (0, 1)
    }

    /// Whether the setting can change from floor to floor.
    pub fn may_rise(&self) -> bool {
        self.key != FLOORS.key && !self.is_switch()
    }

    pub(super) fn ensure_may_rise_by(&self, rise: i32) -> Result<()> {
        let Self { key, max, .. } = *self;
        ensure!(self.may_rise(), "setting `{key}` cannot change from floor to floor");
        ensure!(
            (-max..=max).contains(&rise),
            "setting `{key}` can change by at most {max} from floor to floor"
        );
        Ok(())
    }

    pub(super) fn parse(&self, text: &str) -> Result<i32> {
        let value = match text.trim().parse::<bool>() {
            Ok(is_on) if self.is_switch() => i32::from(is_on),
            _ => text.trim().parse().map_err(|_| self.refusal(text))?,
        };
        self.ensure_in_range(value)?;
        Ok(value)
    }

    pub(super) fn ensure_in_range(&self, value: i32) -> Result<()> {
        if (self.min..=self.max).contains(&value) { Ok(()) } else { Err(self.refusal(&value.to_string())) }
    }

    fn refusal(&self, given: &str) -> Error {
        if self.is_switch() {
            return error!("setting `{}` must be true or false, not \"{given}\"", self.key);
        }
        error!(
            "setting `{}` must be a whole number from {} to {}, not \"{given}\"",
            self.key, self.min, self.max
        )
    }
}

/// A recipe's settings, with the defaults filled in.
pub struct Settings(BTreeMap<&'static str, i32>);

impl Settings {
    pub fn new(specs: &[SettingSpec], recipe: &Recipe) -> Result<Self> {
        let settings = Self(specs.iter().map(|spec| (spec.key, spec.value_in(recipe))).collect());
        let min = settings.get(&ROOM_MIN);
        let max = settings.get(&ROOM_MAX);
        ensure!(min <= max, "setting `room_min` ({min}) is more than `room_max` ({max})");
        Ok(settings)
    }

    /// A setting that the generator lacks reads as 0.
    pub fn get(&self, spec: &SettingSpec) -> i32 {
        self.0.get(spec.key).copied().unwrap_or(0)
    }

    /// The side of an average room, with its share of the rock round it.
    pub fn mean_pitch(&self) -> i64 {
        i64::from(i32::midpoint(self.get(&ROOM_MIN), self.get(&ROOM_MAX)) + self.get(&SPACING))
    }
}

pub const ROOMS: SettingSpec = SettingSpec {
    key: "rooms",
    label: "Rooms",
    help: "How many main rooms or chambers there are",
    default: 9,
    min: 1,
    usual_max: 60,
    max: 20_000,
};

pub const ROOM_MIN: SettingSpec = SettingSpec {
    key: "room_min",
    label: "Smallest",
    help: "The shortest side of a room",
    default: 6,
    min: 3,
    usual_max: 20,
    max: 200,
};

pub const ROOM_MAX: SettingSpec = SettingSpec {
    key: "room_max",
    label: "Largest",
    help: "The longest side of a room",
    default: 11,
    min: 3,
    usual_max: 30,
    max: 200,
};

pub const SPACING: SettingSpec = SettingSpec {
    key: "spacing",
    label: "Spacing",
    help: "The least rock between two rooms",
    default: 4,
    min: 3,
    usual_max: 12,
    max: 50,
};

pub const HALLWAY_WIDTH: SettingSpec = SettingSpec {
    key: "hallway_width",
    label: "Hallway",
    help: "How wide hallways are",
    default: 2,
    min: 1,
    usual_max: 5,
    max: 20,
};

pub const LOOPS: SettingSpec = SettingSpec {
    key: "loops",
    label: "Loops",
    help: "The percentage of spare links that are made",
    default: 25,
    min: 0,
    usual_max: 100,
    max: 100,
};

pub const SHAPES: SettingSpec = SettingSpec {
    key: "shapes",
    label: "Shapes",
    help: "The percentage of rooms that are not rectangles",
    default: 40,
    min: 0,
    usual_max: 100,
    max: 100,
};

pub const TEMPLATES: SettingSpec = SettingSpec {
    key: "templates",
    label: "Templates",
    help: "The percentage of rooms made from templates",
    default: 30,
    min: 0,
    usual_max: 100,
    max: 100,
};

pub const KEYS: SettingSpec = SettingSpec {
    key: "keys",
    label: "Keys",
    help: "How many keys the exit is behind",
    default: 3,
    min: 1,
    usual_max: 8,
    max: 8,
};

pub const OPENNESS: SettingSpec = SettingSpec {
    key: "openness",
    label: "Openness",
    help: "The percentage of rock that starts hollow",
    default: 42,
    min: 30,
    usual_max: 60,
    max: 70,
};

pub const SMOOTHING: SettingSpec = SettingSpec {
    key: "smoothing",
    label: "Smoothing",
    help: "Rounds of the cellular automaton",
    default: 4,
    min: 1,
    usual_max: 8,
    max: 12,
};

pub const POCKETS: SettingSpec = SettingSpec {
    key: "pockets",
    label: "Pockets",
    help: "Pockets of fewer cells are filled, others joined",
    default: 20,
    min: 0,
    usual_max: 100,
    max: 10_000,
};

pub const MONSTERS: SettingSpec = SettingSpec {
    key: "monsters",
    label: "Monsters",
    help: "Monsters per 1,000 cells, at the far end",
    default: 30,
    min: 0,
    usual_max: 100,
    max: 100,
};

pub const TREASURE: SettingSpec = SettingSpec {
    key: "treasure",
    label: "Treasure",
    help: "The percentage of rooms with treasure, besides dead ends",
    default: 20,
    min: 0,
    usual_max: 100,
    max: 100,
};

pub const PROPS: SettingSpec = SettingSpec {
    key: "props",
    label: "Props",
    help: "The percentage of wall-side cells with a prop",
    default: 5,
    min: 0,
    usual_max: 40,
    max: 100,
};

pub const WIDTH: SettingSpec = SettingSpec {
    key: "width",
    label: "Width",
    help: "In cells; 0 fits the rooms",
    default: 0,
    min: 0,
    usual_max: 256,
    max: MAX_SIDE,
};

pub const HEIGHT: SettingSpec = SettingSpec {
    key: "height",
    label: "Height",
    help: "In cells; 0 fits the rooms",
    default: 0,
    min: 0,
    usual_max: 256,
    max: MAX_SIDE,
};

pub const FLOORS: SettingSpec = SettingSpec {
    key: "floors",
    label: "Floors",
    help: "How many levels the dungeon has, joined by stairs",
    default: 1,
    min: 1,
    usual_max: 10,
    max: 100,
};

pub const PATTERN: SettingSpec = SettingSpec {
    key: "pattern",
    label: "Pattern",
    help: "Every square of this side is one of the example's",
    default: 3,
    min: 2,
    usual_max: 5,
    max: 8,
};

pub const SYMMETRY: SettingSpec = SettingSpec {
    key: "symmetry",
    label: "Symmetry",
    help: "Whether the example's squares may be turned and mirrored",
    default: 0,
    min: 0,
    usual_max: 1,
    max: 1,
};
