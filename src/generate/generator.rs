//! What an algorithm declares about itself: its name, version and settings, and the functions that it runs.

use super::draft::Draft;
use super::layout::Layout;
use super::settings::{SettingSpec, Settings, TEMPLATES};
use super::sizing::FootprintFn;
use crate::error::{Result, error};
use crate::project::Recipe;

pub struct Generator {
    pub name: &'static str,
    /// Any change to the generator's output needs a new version.
    pub version: u32,
    pub settings: &'static [SettingSpec],
    /// A generator that has none gives the draft its size itself.
    pub(super) footprint: Option<FootprintFn>,
    pub(super) carve: fn(&mut Draft) -> Result<Layout>,
}

impl Generator {
    pub fn places_templates(&self) -> bool {
        self.setting(TEMPLATES.key).is_ok()
    }

    pub(super) fn setting(&self, key: &str) -> Result<&SettingSpec> {
        self.settings.iter().find(|spec| spec.key == key).ok_or_else(|| {
            let known: Vec<_> = self.settings.iter().map(|spec| spec.key).collect();
            error!("generator \"{}\" has no setting `{key}`; it has: {}", self.name, known.join(", "))
        })
    }

    /// Checks a recipe's settings, and fills in this generator's defaults.
    pub(super) fn settings_of(&self, recipe: &Recipe) -> Result<Settings> {
        for (key, &value) in &recipe.settings {
            self.setting(key)?.ensure_in_range(value)?;
        }
        for (key, &rise) in &recipe.per_floor {
            self.setting(key)?.ensure_may_rise_by(rise)?;
        }
        Settings::new(self.settings, recipe)
    }
}
