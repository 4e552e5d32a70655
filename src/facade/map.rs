//! The [`Map`]: one tiled level, and what it was read from.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::art::Art;
use super::image::Image;
use super::image_files::ImageFiles;
use crate::error::{Error, ensure, error};
use crate::formats::Sources;
use crate::formats::in_place::Source;
use crate::project::TiledLevel;
use crate::scene::{self, LayerView};

/// A level with its finished tiles, and the project that it is part of.
/// x grows to the right and y downwards, in cells.
#[derive(Debug)]
pub struct Map {
    pub(super) tiled: TiledLevel,
    /// The files that the map was read from, which saving must not replace by accident. There are none on the disk if it
    /// came through a game's reader.
    pub(super) sources: Option<Sources>,
    /// The files of another editor's project, as the last save in place left them.
    pub(super) source: Mutex<Option<Source>>,
    pub(super) warnings: Vec<String>,
    pub(super) image_files: ImageFiles,
    /// The images are decoded when they are first needed, once for all levels.
    art: Arc<OnceLock<Art>>,
}

impl Map {
    pub(super) fn new(tiled: TiledLevel, image_files: ImageFiles) -> Self {
        Self {
            tiled,
            sources: Some(Sources::default()),
            source: Mutex::default(),
            warnings: Vec::new(),
            image_files,
            art: Arc::default(),
        }
    }

    /// Moves on to another state of the project, and returns the earlier one.
    pub(super) fn replace(&mut self, tiled: TiledLevel) -> TiledLevel {
        if tiled.project().tilesets != self.tiled.project().tilesets {
            self.art = Arc::default();
        }
        std::mem::replace(&mut self.tiled, tiled)
    }

    pub(super) fn art(&self) -> &Art {
        self.art.get_or_init(|| Art::load(&self.tiled.project().tilesets, &self.image_files))
    }

    pub(super) fn view_of(&self, layer: &str) -> Result<LayerView<'_>, Error> {
        let view = scene::layers(&self.tiled).find(|view| view.layer.name == layer);
        view.ok_or_else(|| error!("level \"{}\" has no layer \"{layer}\"", self.tiled.level().name))
    }

    /// How many levels the map's project has.
    pub fn level_count(&self) -> usize {
        self.tiled.project().levels.len()
    }

    /// Another level of the map's project, counting from 0. It has a copy of the project, so later changes to one map
    /// are not in the other.
    ///
    /// # Errors
    /// If there is no such level.
    pub fn level(&self, index: usize) -> Result<Self, Error> {
        ensure!(index < self.level_count(), "there is no level {index}; there are {}", self.level_count());
        let source = self.source.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let tiled = TiledLevel::new(self.tiled.project().clone(), index)?;
        Ok(Self {
            tiled,
            sources: self.sources.clone(),
            source: Mutex::new(source),
            warnings: self.warnings.clone(),
            image_files: self.image_files.clone(),
            art: self.art.clone(),
        })
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.tiled.level().size.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.tiled.level().size.height
    }

    /// The images that the project's tiles are cut from, built-in ones too. Every level of a project has the same.
    pub fn images(&self) -> &[Image] {
        &self.art().images
    }
}
