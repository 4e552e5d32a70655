//! How a level was generated. The level stores it, so that the designer can carry on from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::content::Content;
use super::room_graph::RoomGraph;
use super::sample::Sample;
use crate::error::{Result, ensure};
use crate::grid::{Lattice, Size};
use crate::id::LevelId;

/// The settings that every generator has for the level's size. Where one is 0 or left out, the generator chooses.
const WIDTH: &str = "width";
const HEIGHT: &str = "height";

/// The one generator whose levels are played from the side.
pub const SIDE_VIEW_GENERATOR: &str = "platforms";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    pub generator: String,
    /// The version of the generator's algorithm. A version's output never changes.
    pub version: u32,
    pub seed: u64,
    /// The settings that differ from the generator's defaults.
    pub settings: BTreeMap<String, i32>,
    /// What is added to a setting for each floor below the first.
    pub per_floor: BTreeMap<String, i32>,
    /// The input of the generators `graph` and `example`.
    pub graph: Option<Arc<RoomGraph>>,
    pub example: Option<Arc<Sample>>,
    pub content: Content,
    /// Which floor the level is, in a dungeon of several.
    pub floor: Option<Floor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Floor {
    /// The floors of one dungeon share this. It is the id that the first of them had when they were made.
    pub dungeon: LevelId,
    /// The first floor has 0.
    pub depth: u32,
}

impl Recipe {
    pub fn depth(&self) -> u32 {
        self.floor.map_or(0, |floor| floor.depth)
    }

    pub fn is_side_view(&self) -> bool {
        self.generator == SIDE_VIEW_GENERATOR
    }

    pub fn ensure_suits_grid(&self, lattice: Lattice) -> Result<()> {
        ensure!(
            lattice.is_orthogonal() || !self.is_side_view(),
            "a side view needs an orthogonal grid, and this one is {lattice}"
        );
        Ok(())
    }

    /// The terrains that the recipe asks for by name. Some may come more than once.
    pub fn terrain_names(&self) -> impl Iterator<Item = &String> {
        let swatches = self.example.iter().flat_map(|sample| &sample.swatches);
        self.content.terrain_names().chain(swatches.flat_map(|swatch| &swatch.terrains))
    }

    /// Whether the level's ground is other than the two terrains that every project has.
    pub fn has_own_ground(&self) -> bool {
        self.content.terrains.is_some() || self.example.is_some()
    }

    /// Checks all but the settings, which only the generator knows.
    pub fn validate_inputs(&self) -> Result<()> {
        if let Some(graph) = &self.graph {
            graph.validate()?;
        }
        if let Some(sample) = &self.example {
            sample.validate()?;
        }
        self.content.validate()
    }

    /// The size that the level is to have, unless the generator chooses a side.
    pub fn size(&self) -> Option<Size> {
        let side = |key: &str| self.settings.get(key).copied().filter(|&side| side > 0);
        Some(Size::new(side(WIDTH)?, side(HEIGHT)?))
    }

    /// With `None`, the generator chooses the size.
    pub fn set_size(&mut self, size: Option<Size>) {
        if let Some(size) = size {
            self.settings.insert(WIDTH.into(), size.width);
            self.settings.insert(HEIGHT.into(), size.height);
        } else {
            self.settings.remove(WIDTH);
            self.settings.remove(HEIGHT);
        }
    }
}
