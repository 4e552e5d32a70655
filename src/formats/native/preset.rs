//! Generator presets, and the recipe that a level keeps.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::assets;
use crate::error::Result;
use crate::formats::json;
use crate::project::{Recipe, Setting};

const FORMAT: &str = "warren-generator";
const VERSION: u32 = 1;
const FIRST_SEED: u64 = 1;

#[derive(Clone, Debug)]
pub struct Preset {
    pub description: String,
    pub recipe: Recipe,
}

/// Settings for one of Warren's generators.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PresetFile {
    format: String,
    version: u32,
    #[serde(default)]
    description: String,
    generator: String,
    /// The version of the generator's algorithm.
    algorithm: u32,
    #[serde(default)]
    settings: BTreeMap<String, SettingFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeFile {
    generator: String,
    algorithm: u32,
    seed: u64,
    settings: BTreeMap<String, SettingFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a setting must be a whole number, true or false")]
enum SettingFile {
    Whole(i32),
    Flag(bool),
}

impl From<&Recipe> for RecipeFile {
    fn from(recipe: &Recipe) -> Self {
        let setting = |(key, setting): (&String, &Setting)| match *setting {
            Setting::Whole(value) => (key.clone(), SettingFile::Whole(value)),
            Setting::Flag(value) => (key.clone(), SettingFile::Flag(value)),
        };
        let settings = recipe.settings.iter().map(setting).collect();
        Self { generator: recipe.generator.clone(), algorithm: recipe.version, seed: recipe.seed, settings }
    }
}

impl From<RecipeFile> for Recipe {
    fn from(RecipeFile { generator, algorithm, seed, settings }: RecipeFile) -> Self {
        let setting = |(key, setting)| match setting {
            SettingFile::Whole(value) => (key, Setting::Whole(value)),
            SettingFile::Flag(value) => (key, Setting::Flag(value)),
        };
        Self { generator, version: algorithm, seed, settings: settings.into_iter().map(setting).collect() }
    }
}

pub fn default_preset() -> Result<Preset> {
    load_preset(Path::new(assets::GENERATORS[0].0))
}

/// A built-in name or a file.
pub fn load_preset(name: &Path) -> Result<Preset> {
    super::load(name, "preset", assets::GENERATORS, |text, _| {
        let PresetFile { description, generator, algorithm, settings, .. } =
            json::parse(text, FORMAT, VERSION)?;
        let recipe = Recipe::from(RecipeFile { generator, algorithm, seed: FIRST_SEED, settings });
        recipe.validate().map(|()| Preset { description, recipe })
    })
}
