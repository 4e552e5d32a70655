//! The recipe that a generated level stores.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::project::Recipe;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeFile {
    generator: String,
    /// The version of the generator's algorithm.
    algorithm: u32,
    seed: u64,
    settings: BTreeMap<String, i32>,
}

impl From<Recipe> for RecipeFile {
    fn from(Recipe { generator, version, seed, settings }: Recipe) -> Self {
        Self { generator, algorithm: version, seed, settings }
    }
}

impl From<RecipeFile> for Recipe {
    fn from(RecipeFile { generator, algorithm, seed, settings }: RecipeFile) -> Self {
        Self { generator, version: algorithm, seed, settings }
    }
}
