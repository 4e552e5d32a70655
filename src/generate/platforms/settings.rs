//! The settings of the generator `platforms`.

use crate::generate::settings::{self, SettingSpec};

const fn percentage(key: &'static str, label: &'static str, default: i32, help: &'static str) -> SettingSpec {
    SettingSpec { key, label, help, default, min: 0, usual_max: 100, max: 100 }
}

pub const DIFFICULTY: SettingSpec =
    percentage("difficulty", "Difficulty", 50, "How wide and how many the gaps are; at 0 nothing kills");
pub const RELIEF: SettingSpec = percentage("relief", "Relief", 50, "How far the ground rises and drops");
pub const CAVES: SettingSpec = percentage("caves", "Caves", 50, "How common tunnels and cellars are");
pub const TREASURE: SettingSpec =
    percentage("treasure", "Treasure", 50, "How common side routes with treasure are");
pub const MONSTERS: SettingSpec =
    percentage("monsters", "Monsters", 0, "The percentage of stretches with one");
pub const KEYS: SettingSpec = SettingSpec { default: 1, min: 0, ..settings::KEYS };

/// The search takes time and memory in proportion to the level, which limits its sides.
pub const WIDTH: SettingSpec =
    SettingSpec { help: "In cells; 0 fits the keys", usual_max: 400, max: 1000, ..settings::WIDTH };
pub const HEIGHT: SettingSpec =
    SettingSpec { help: "In cells; 0 fits the player", usual_max: 64, max: 200, ..settings::HEIGHT };
