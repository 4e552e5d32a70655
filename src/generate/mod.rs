//! Layouts from settings and a seed.
//!
//! Only whole numbers and a named generator are used, so a seed gives the same level on every platform. Every
//! layout is then joined up, populated and walked; one that cannot be finished is made again.

mod bsp;
mod canvas;
mod caves;
mod connect;
mod dice;
mod graph;
mod hallways;
mod keep;
mod keys;
mod populate;
mod progress;
mod rooms;
mod scatter;
mod settings;
mod shapes;
mod site;
mod stamp;
#[cfg(test)]
mod tests;
mod trace;

pub use keep::Base;
pub use progress::Progress;
pub use settings::SettingSpec;
pub use trace::{Emphasis, Stage};

use self::keep::Kept;
use self::settings::Settings;
use self::site::{Layout, Site};
use crate::error::{Result, ensure, error};
use crate::project::{EntityKind, Generated, Recipe, Survey, Template};

/// With nothing kept and the built-in templates, one attempt nearly always does.
const ATTEMPTS: u64 = 24;

pub struct Generator {
    pub name: &'static str,
    /// Changed output is a new version.
    pub version: u32,
    pub settings: &'static [SettingSpec],
    /// The cells that one room takes up in a level that is sized to fit.
    area_per_room: fn(&Settings, &[&Template]) -> i64,
    /// Where rooms lie on a lattice, its pitch, so that a level sized to fit is a whole number of slots.
    slot_pitch: fn(&Settings, &[&Template]) -> Option<i32>,
    run: fn(&mut Site) -> Result<Layout>,
}

const GENERATORS: &[Generator] = &[rooms::GENERATOR, bsp::GENERATOR, caves::GENERATOR, keys::GENERATOR];

impl Generator {
    pub fn of(recipe: &Recipe) -> Result<&'static Self> {
        let generator =
            GENERATORS.iter().find(|generator| generator.name == recipe.generator).ok_or_else(|| {
                let known: Vec<_> = GENERATORS.iter().map(|generator| generator.name).collect();
                error!("there is no generator \"{}\"; there are: {}", recipe.generator, known.join(", "))
            })?;
        ensure!(
            recipe.version == generator.version,
            "generator \"{}\" has no algorithm version {}; this Warren has version {}",
            generator.name,
            recipe.version,
            generator.version
        );
        Ok(generator)
    }

    pub fn places_templates(&self) -> bool {
        self.setting(settings::TEMPLATES.key).is_ok()
    }
}

impl Recipe {
    /// Sets one setting from text, as `--set` does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let value = Generator::of(self)?.setting(key)?.parse(value)?;
        self.settings.insert(key.into(), value);
        Ok(())
    }

    /// Refuses unknown settings and values out of range.
    pub fn validate(&self) -> Result<()> {
        Settings::of(Generator::of(self)?, self).map(drop)
    }
}

/// What generators furnish a level from.
#[derive(Clone, Debug)]
pub struct Stock {
    pub kinds: Vec<EntityKind>,
    /// The designer's, which are placed before any built-in one.
    pub own_templates: Vec<Template>,
    pub builtin_templates: Vec<Template>,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub recipe: &'a Recipe,
    pub stock: &'a Stock,
    /// The level to keep pins and hand work from.
    pub base: Option<&'a Base>,
    pub progress: &'a Progress,
}

pub struct Outcome {
    pub generated: Generated,
    pub survey: Survey,
    /// Empty for generators that have none to show.
    pub stages: Vec<Stage>,
}

/// A whole new level.
pub fn generate(recipe: &Recipe, stock: &Stock) -> Result<Generated> {
    Job { recipe, stock, base: None, progress: &Progress::default() }.run().map(|outcome| outcome.generated)
}

impl Job<'_> {
    /// Where what is kept makes a sound level impossible, it is the one with least wrong, and Problems says what.
    pub fn run(self) -> Result<Outcome> {
        let generator = Generator::of(self.recipe)?;
        let settings = Settings::of(generator, self.recipe)?;
        let kept = self.base.map(Kept::of).transpose()?.unwrap_or_default();
        // A selection holds no whole mission, so it is filled with plain rooms.
        let generator = if kept.selection.is_some() && generator.name == keys::GENERATOR.name {
            &rooms::GENERATOR
        } else {
            generator
        };
        let attempts = if kept.is_flawed { 1 } else { ATTEMPTS };
        let mut best: Option<(usize, Outcome)> = None;
        for attempt in 0..attempts {
            let mut site = Site::new(self, generator, &settings, &kept, attempt)?;
            let layout = (generator.run)(&mut site)?;
            let (faults, outcome) = site.finish(&layout)?;
            if faults == 0 {
                return Ok(outcome);
            } else if best.as_ref().is_none_or(|best| faults < best.0) {
                best = Some((faults, outcome));
            }
        }
        let cause = if self.stock.own_templates.is_empty() {
            "`rooms`: it has too little space"
        } else {
            "`templates`: one of yours may block its own way"
        };
        best.map(|best| best.1)
            .filter(|_| !kept.is_empty())
            .ok_or_else(|| error!("no level could be finished; see setting {cause}"))
    }
}
