//! A layout, and tiling it.

use std::sync::Arc;

use super::image_files::ImageFiles;
use super::map::Map;
use super::rules::Rules;
use crate::error::Error;
use crate::formats::{self, native, text};
use crate::generate::Dungeon;
use crate::project::TiledLevel;

/// Terrain and entities, not yet tiled.
#[derive(Clone, Debug)]
pub struct Layout {
    pub(super) dungeon: Dungeon,
    /// The preset that made the layout. Its templates go into the project.
    pub(super) preset: Option<Arc<native::Preset>>,
    pub(super) image_files: ImageFiles,
}

impl Layout {
    /// Reads text terrain: one character a cell.
    ///
    /// # Errors
    /// On a character that means nothing, with its line and column.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let dungeon = Dungeon { floors: vec![text::parse(text)?], warnings: Vec::new() };
        Ok(Self { dungeon, preset: None, image_files: ImageFiles::default() })
    }

    /// Where the layout departs from what was asked, as when a room graph needs stairs.
    pub fn warnings(&self) -> &[String] {
        &self.dungeon.warnings
    }

    /// Runs the rules. Of several floors the map is the first, and [`Map::level`] gives the others.
    ///
    /// # Errors
    /// If the level would be past one of Warren's limits, or the rules lack a terrain that the preset names.
    pub fn tile(&self, rules: &Rules) -> Result<Map, Error> {
        let project = match &self.preset {
            Some(preset) => formats::project_from_preset(&self.dungeon.floors, &rules.look, preset)?,
            None => formats::new_project(&self.dungeon.floors[0], &rules.look)?,
        };
        let mut image_files = rules.image_files.clone();
        image_files.add(&self.image_files);
        Ok(Map::new(TiledLevel::new(project, 0)?, image_files))
    }
}
