//! The generator's settings as its panel shows them, which may be ahead of the level.

use crate::formats::native::Preset;
use crate::generate::Generator;
use crate::project::{Level, Recipe};

pub struct GeneratorSettings {
    pub recipe: Recipe,
    /// Why the last run made no level.
    pub refusal: Option<String>,
    /// The name of the look that the last preset asked for.
    pub preset_look: Option<String>,
    /// The stage that the stepper shows, while it is open.
    pub stage: Option<usize>,
    /// Whether the Seeds window is open.
    pub browses_seeds: bool,
    /// The level's recipe when it was last looked at.
    level_recipe: Option<Recipe>,
}

impl GeneratorSettings {
    pub fn new(preset: Preset) -> Self {
        Self {
            recipe: preset.recipe,
            refusal: None,
            preset_look: preset.rules,
            stage: None,
            browses_seeds: false,
            level_recipe: None,
        }
    }

    /// Takes the level's recipe when that changes, as it does on Undo.
    pub fn follow(&mut self, level: &Level) {
        if level.recipe == self.level_recipe {
            return;
        }
        self.level_recipe.clone_from(&level.recipe);
        if let Some(recipe) = &level.recipe
            && Generator::of(recipe).is_ok()
        {
            self.recipe = recipe.clone();
            self.refusal = None;
        }
    }

    /// Notes a recipe that the panel itself asked for, so that its arrival in the level does not pull a slider back.
    pub fn expect_recipe(&mut self, recipe: Option<Recipe>) {
        self.level_recipe = recipe;
        self.refusal = None;
    }
}
