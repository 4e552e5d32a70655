//! Layouts from settings and a seed.
//!
//! Only whole numbers and a named generator are used, so a seed gives the same level on every platform.

mod canvas;
mod dice;
mod graph;
mod populate;
mod rooms;
mod scatter;
mod settings;
#[cfg(test)]
mod tests;

pub use settings::{SettingKind, SettingSpec};

use self::dice::Dice;
use self::settings::Settings;
use crate::error::{Result, ensure, error};
use crate::project::{Generated, Recipe};

pub struct Generator {
    pub name: &'static str,
    /// Changed output is a new version.
    pub version: u32,
    pub settings: &'static [SettingSpec],
    run: fn(&Settings, &mut Dice) -> Result<populate::Layout>,
}

const GENERATORS: &[Generator] = &[rooms::GENERATOR];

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

pub fn generate(recipe: &Recipe) -> Result<Generated> {
    let generator = Generator::of(recipe)?;
    let settings = Settings::of(generator, recipe)?;
    let mut dice = Dice::new(recipe.seed);
    let layout = (generator.run)(&settings, &mut dice)?;
    let entities = populate::populate(&layout, recipe.seed, &mut dice);
    Ok(Generated { terrain: layout.canvas.to_grid(), entities, recipe: Some(recipe.clone()) })
}
