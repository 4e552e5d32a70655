//! The recipe that a generated level stores.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::content::ContentFile;
use super::room_graph::GraphFile;
use super::sample::SampleFile;
use super::tile::TileReader;
use crate::error::Result;
use crate::id::LevelId;
use crate::project::{Floor, Recipe};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecipeFile {
    pub generator: String,
    /// The version of the generator's algorithm.
    pub algorithm: u32,
    pub seed: u64,
    pub settings: BTreeMap<String, i32>,
    /// What is added to a setting for each floor below the first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub per_floor: BTreeMap<String, i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<SampleFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<ContentFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor: Option<FloorFile>,
}

/// Which floor a level is, in a dungeon of several.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FloorFile {
    /// The floors of one dungeon share this id.
    dungeon: String,
    /// The first floor has 0.
    depth: u16,
}

impl RecipeFile {
    pub fn of(recipe: &Recipe) -> Self {
        Self {
            generator: recipe.generator.clone(),
            algorithm: recipe.version,
            seed: recipe.seed,
            settings: recipe.settings.clone(),
            per_floor: recipe.per_floor.clone(),
            graph: recipe.graph.as_deref().map(GraphFile::of),
            example: recipe.example.as_deref().map(SampleFile::of),
            content: ContentFile::of(&recipe.content),
            floor: recipe
                .floor
                .map(|floor| FloorFile { dungeon: floor.dungeon.to_string(), depth: floor.depth as u16 }),
        }
    }

    pub fn into_model(self, tiles: &TileReader) -> Result<Recipe> {
        Ok(Recipe {
            generator: self.generator,
            version: self.algorithm,
            seed: self.seed,
            settings: self.settings,
            per_floor: self.per_floor,
            graph: self.graph.map(GraphFile::into_model).transpose()?.map(Arc::new),
            example: self.example.map(|sample| sample.into_model(tiles)).transpose()?.map(Arc::new),
            content: self.content.unwrap_or_default().into_model()?,
            floor: self
                .floor
                .map(|floor| Floor { dungeon: LevelId::named(&floor.dungeon), depth: floor.depth.into() }),
        })
    }
}
