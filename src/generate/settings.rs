//! Typed settings with ranges, from which the command line's checks and the editor's sliders both come.

use std::collections::BTreeMap;

use super::Generator;
use crate::error::{Error, Result, error};
use crate::project::{Recipe, Setting};

#[derive(Clone, Copy, Debug)]
pub enum SettingKind {
    /// A slider covers `min` to `usual_max`; more can be typed.
    Whole {
        default: i32,
        min: i32,
        usual_max: i32,
        max: i32,
    },
    Flag {
        default: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct SettingSpec {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: SettingKind,
}

impl SettingSpec {
    /// `range` is the least value, the slider's end and the greatest value.
    pub const fn whole(
        key: &'static str,
        label: &'static str,
        default: i32,
        range: [i32; 3],
        help: &'static str,
    ) -> Self {
        let [min, usual_max, max] = range;
        Self { key, label, help, kind: SettingKind::Whole { default, min, usual_max, max } }
    }

    pub const fn flag(key: &'static str, label: &'static str, default: bool, help: &'static str) -> Self {
        Self { key, label, help, kind: SettingKind::Flag { default } }
    }

    pub fn value_in(&self, recipe: &Recipe) -> Setting {
        recipe.settings.get(self.key).copied().unwrap_or(match self.kind {
            SettingKind::Whole { default, .. } => Setting::Whole(default),
            SettingKind::Flag { default } => Setting::Flag(default),
        })
    }

    pub(super) fn parse(&self, text: &str) -> Result<Setting> {
        let value =
            text.trim().parse().map(Setting::Whole).or_else(|_| text.trim().parse().map(Setting::Flag));
        self.check(value.map_err(|_| self.refusal(text))?)
    }

    fn check(&self, value: Setting) -> Result<Setting> {
        match (self.kind, value) {
            (SettingKind::Whole { min, max, .. }, Setting::Whole(number))
                if (min..=max).contains(&number) =>
            {
                Ok(value)
            }
            (SettingKind::Flag { .. }, Setting::Flag(_)) => Ok(value),
            _ => Err(self.refusal(&value.to_string())),
        }
    }

    fn refusal(&self, given: &str) -> Error {
        match self.kind {
            SettingKind::Whole { min, max, .. } => {
                error!("setting `{}` must be a whole number from {min} to {max}, not \"{given}\"", self.key)
            }
            SettingKind::Flag { .. } => {
                error!("setting `{}` must be true or false, not \"{given}\"", self.key)
            }
        }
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
pub struct Settings(BTreeMap<&'static str, Setting>);

impl Settings {
    pub fn of(generator: &Generator, recipe: &Recipe) -> Result<Self> {
        for (key, &value) in &recipe.settings {
            generator.setting(key)?.check(value)?;
        }
        Ok(Self(generator.settings.iter().map(|spec| (spec.key, spec.value_in(recipe))).collect()))
    }

    /// A flag reads as 0 or 1, and a setting that the generator lacks as 0.
    pub fn get(&self, spec: &SettingSpec) -> i32 {
        match self.0.get(spec.key) {
            Some(Setting::Whole(number)) => *number,
            Some(Setting::Flag(flag)) => i32::from(*flag),
            None => 0,
        }
    }
}
