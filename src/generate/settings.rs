//! Whole-number settings with ranges, from which the command line's checks and the editor's sliders both come.

use std::collections::BTreeMap;

use super::Generator;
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
    /// Where a slider ends; more can be typed.
    pub usual_max: i32,
    pub max: i32,
}

const fn spec(
    key: &'static str,
    label: &'static str,
    default: i32,
    range: [i32; 3],
    help: &'static str,
) -> SettingSpec {
    SettingSpec { key, label, help, default, min: range[0], usual_max: range[1], max: range[2] }
}

const PERCENT: [i32; 3] = [0, 100, 100];

pub const ROOMS: SettingSpec =
    spec("rooms", "Rooms", 9, [1, 60, 20_000], "How many main rooms or chambers there are");
pub const ROOM_MIN: SettingSpec =
    spec("room_min", "Smallest", 6, [3, 20, 200], "The shortest side of a room");
pub const ROOM_MAX: SettingSpec = spec("room_max", "Largest", 11, [3, 30, 200], "The longest side of a room");
pub const SPACING: SettingSpec =
    spec("spacing", "Spacing", 4, [3, 12, 50], "The least rock between two rooms");
pub const HALLWAY_WIDTH: SettingSpec =
    spec("hallway_width", "Hallway", 2, [1, 5, 20], "How wide hallways are");
pub const LOOPS: SettingSpec =
    spec("loops", "Loops", 25, PERCENT, "The percentage of spare links that are made");
pub const SHAPES: SettingSpec =
    spec("shapes", "Shapes", 40, PERCENT, "The percentage of rooms that are not rectangles");
pub const TEMPLATES: SettingSpec =
    spec("templates", "Templates", 30, PERCENT, "The percentage of rooms made from templates");
pub const KEYS: SettingSpec = spec("keys", "Keys", 3, [1, 8, 8], "How many keys the exit is behind");
pub const OPENNESS: SettingSpec =
    spec("openness", "Openness", 42, [30, 60, 70], "The percentage of rock that starts hollow");
pub const SMOOTHING: SettingSpec =
    spec("smoothing", "Smoothing", 4, [1, 8, 12], "Rounds of the cellular automaton");
pub const POCKETS: SettingSpec =
    spec("pockets", "Pockets", 20, [0, 100, 10_000], "Pockets of fewer cells are filled, others joined");
pub const MONSTERS: SettingSpec =
    spec("monsters", "Monsters", 30, PERCENT, "Monsters per 1,000 cells, at the far end");
pub const TREASURE: SettingSpec =
    spec("treasure", "Treasure", 20, PERCENT, "The percentage of rooms with treasure, besides dead ends");
pub const PROPS: SettingSpec =
    spec("props", "Props", 5, [0, 40, 100], "The percentage of wall-side cells with a prop");
pub const WIDTH: SettingSpec = spec("width", "Width", 0, [0, 256, MAX_SIDE], "In cells; 0 fits the rooms");
pub const HEIGHT: SettingSpec = spec("height", "Height", 0, [0, 256, MAX_SIDE], "In cells; 0 fits the rooms");

impl SettingSpec {
    pub const fn with_default(self, default: i32) -> Self {
        Self { default, ..self }
    }

    pub fn value_in(&self, recipe: &Recipe) -> i32 {
        recipe.settings.get(self.key).copied().unwrap_or(self.default)
    }

    pub(super) fn parse(&self, text: &str) -> Result<i32> {
        self.check(text.trim().parse().map_err(|_| self.refusal(text))?)
    }

    fn check(&self, value: i32) -> Result<i32> {
        if (self.min..=self.max).contains(&value) { Ok(value) } else { Err(self.refusal(&value.to_string())) }
    }

    fn refusal(&self, given: &str) -> Error {
        error!(
            "setting `{}` must be a whole number from {} to {}, not \"{given}\"",
            self.key, self.min, self.max
        )
    }
}

impl Generator {
    pub(super) fn setting(&self, key: &str) -> Result<&SettingSpec> {
        self.settings.iter().find(|spec| spec.key == key).ok_or_else(|| {
            let known: Vec<_> = self.settings.iter().map(|spec| spec.key).collect();
            error!("generator \"{}\" has no setting `{key}`; it has: {}", self.name, known.join(", "))
        })
    }
}

/// A recipe's settings, checked and with the defaults filled in.
pub struct Settings(BTreeMap<&'static str, i32>);

impl Settings {
    pub fn of(generator: &Generator, recipe: &Recipe) -> Result<Self> {
        for (key, &value) in &recipe.settings {
            generator.setting(key)?.check(value)?;
        }
        let settings =
            Self(generator.settings.iter().map(|spec| (spec.key, spec.value_in(recipe))).collect());
        let (min, max) = (settings.get(&ROOM_MIN), settings.get(&ROOM_MAX));
        ensure!(min <= max, "setting `room_min` ({min}) is more than `room_max` ({max})");
        Ok(settings)
    }

    /// One that the generator lacks reads as 0.
    pub fn get(&self, spec: &SettingSpec) -> i32 {
        self.0.get(spec.key).copied().unwrap_or(0)
    }

    /// The side of a middling room with its share of the rock round it.
    pub fn mean_pitch(&self) -> i64 {
        i64::from(i32::midpoint(self.get(&ROOM_MIN), self.get(&ROOM_MAX)) + self.get(&SPACING))
    }
}
