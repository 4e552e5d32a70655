//! The generator's settings as its panel shows them, which may be ahead of the level.

use crate::formats::guess_content;
use crate::formats::native::Preset;
use crate::generate::Generator;
use crate::grid::Size;
use crate::id::LevelId;
use crate::project::{Content, Level, Project, Recipe};

pub struct GeneratorSettings {
    pub recipe: Recipe,
    /// Whether a run may make fewer rooms than the recipe asks for, to fit the recipe's size.
    pub may_drop_rooms: bool,
    /// Why the last run made no level.
    pub refusal: Option<String>,
    /// Where the last run departed from what was asked.
    pub warnings: Vec<String>,
    /// The name of the look that the last preset asked for.
    pub preset_look: Option<String>,
    /// The stage that the stepper shows, while it is open.
    pub stage: Option<usize>,
    /// Whether the Seeds window is open.
    pub browses_seeds: bool,
    /// Whether the window "Your game's things" is open.
    pub shows_content: bool,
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
            warnings: Vec::new(),
            preset_look: preset.rules,
            stage: None,
            browses_seeds: false,
            shows_content: false,
            level_id: None,
            level_recipe: None,
            hand_made_size: None,
        }
    }

    /// Takes the level's recipe when that changes, as it does on Undo. A level that has none is to keep its size.
    pub fn follow(&mut self, project: &Project, level: &Level) {
        if self.level_id.is_none() {
            self.guess_content(project, level);
        }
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

    /// Another editor's project is generated with its own terrains and kinds, unless the recipe names some already.
    pub fn guess_content(&mut self, project: &Project, level: &Level) {
        if self.recipe.content == Content::default() {
            self.recipe.content = guess_content(project, level, &self.recipe).unwrap_or_default();
        }
    }

    /// Whether Generate adds a level. It does where the recipe would write over a level that another editor made.
    pub fn adds_level(&self, project: &Project, level: &Level) -> bool {
        // Terrain that is read from a file lies in the generated stratum, and its tiles in the painted one.
        let has_terrain = level.terrains.iter().any(|terrain| !terrain.generated().is_blank());
        let is_imported_work =
            project.is_imported() && (has_terrain || level.painted_tile_cells().next().is_some());
        self.recipe.has_own_ground() && level.recipe.is_none() && is_imported_work
    }

    /// Notes a recipe that the panel itself asked for, so that its arrival in the level does not pull a slider back.
    pub fn expect_recipe(&mut self, recipe: Option<Recipe>) {
        self.level_recipe = recipe;
        self.refusal = None;
    }
}
