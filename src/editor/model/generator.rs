//! The generator's settings as its panel shows them, which may be ahead of the level.

use crate::formats::native::Preset;
use crate::generate::Generator;
use crate::grid::Size;
use crate::id::LevelId;
use crate::project::{Level, Recipe};

pub struct GeneratorSettings {
    pub recipe: Recipe,
    /// Whether a run may make fewer rooms than the recipe asks for, to fit the recipe's size.
    pub may_drop_rooms: bool,
    /// Why the last run made no level.
    pub refusal: Option<String>,
    /// The name of the look that the last preset asked for.
    pub preset_look: Option<String>,
    /// The stage that the stepper shows, while it is open.
    pub stage: Option<usize>,
    /// Whether the Seeds window is open.
    pub browses_seeds: bool,
    /// The level that was last looked at.
    level_id: Option<LevelId>,
    /// The level's recipe when it was last looked at.
    level_recipe: Option<Recipe>,
    /// The level's size when it was last looked at, if it was never generated.
    hand_made_size: Option<Size>,
}

impl GeneratorSettings {
    pub fn new(preset: Preset) -> Self {
        Self {
            recipe: preset.recipe,
            may_drop_rooms: false,
            refusal: None,
            preset_look: preset.rules,
            stage: None,
            browses_seeds: false,
            level_id: None,
            level_recipe: None,
            hand_made_size: None,
        }
    }

    /// Takes the level's recipe when that changes, as it does on Undo. A level that has none is to keep its size.
    pub fn follow(&mut self, level: &Level) {
        let hand_made_size = level.recipe.is_none().then_some(level.size);
        if hand_made_size.is_some()
            && (hand_made_size != self.hand_made_size || self.level_id != Some(level.id))
        {
            self.recipe.set_size(hand_made_size);
            self.refusal = None;
        }
        self.hand_made_size = hand_made_size;
        self.level_id = Some(level.id);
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
