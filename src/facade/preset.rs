//! Generating: a new project from a preset, or one more level of a map's project.

use std::path::Path;
use std::sync::Arc;

use super::files::Files;
use super::image_files::ImageFiles;
use super::layout::Layout;
use super::map::Map;
use crate::error::Error;
use crate::formats::{self, Added, dot, native};
use crate::generate::{Catalogue, ensure_can_be_finished, generate_floors, graph_of};
use crate::project::{Recipe, Sample, TiledLevel};
use crate::read::Storage;

/// A generator with its settings.
#[derive(Clone, Debug)]
pub struct Preset {
    file: Arc<native::Preset>,
    catalogue: Catalogue,
    image_files: ImageFiles,
}

impl Preset {
    /// Loads a built-in preset, such as `rooms`, or a preset file.
    ///
    /// # Errors
    /// If there is no such preset, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        let preset = Storage::Disk.run(|| native::load_preset(name_or_file.as_ref()))?;
        Self::new(preset, ImageFiles::default())
    }

    /// Like [`Preset::load`], from a game's own files. The images of its templates are read now.
    ///
    /// # Errors
    /// If there is no such preset, or the file is not a valid one.
    pub fn load_in(files: &Files, name_or_file: &str) -> Result<Self, Error> {
        files.load(|| {
            let mut preset = native::load_preset(Path::new(name_or_file))?;
            let image_files = ImageFiles::embed(&mut preset.tilesets);
            Self::new(preset, image_files)
        })
    }

    fn new(preset: native::Preset, image_files: ImageFiles) -> Result<Self, Error> {
        let catalogue = preset.catalogue()?;
        Ok(Self { file: Arc::new(preset), catalogue, image_files })
    }

    /// Changes one setting, as `--set` does.
    ///
    /// # Errors
    /// If the generator has no such setting, or the value is out of its range.
    pub fn with(mut self, key: &str, value: impl std::fmt::Display) -> Result<Self, Error> {
        Arc::make_mut(&mut self.file).recipe.set(key, &value.to_string())?;
        Ok(self)
    }

    /// Makes the level follow a room graph in Graphviz's DOT language, as `--graph` does. Settings that the
    /// generator `graph` lacks are dropped.
    ///
    /// # Errors
    /// If the text is not DOT, or the graph cannot be finished; the message names the line or the room.
    pub fn with_graph(mut self, dot: &str) -> Result<Self, Error> {
        let graph = dot::parse_graph(dot)?.graph;
        ensure_can_be_finished(&graph)?;
        let preset = Arc::make_mut(&mut self.file);
        preset.recipe = preset.recipe.clone().with_graph(graph);
        Ok(self)
    }

    /// Makes the level more like a map, as `--example` does: like its terrain or, if it has none, like its tiles.
    /// The rules that tile the result must have the map's terrains.
    ///
    /// # Errors
    /// If the map is empty, or too large to be an example.
    pub fn with_example(mut self, example: &Map) -> Result<Self, Error> {
        let sample = Sample::cut(&example.tiled, example.tiled.level().size.rect())?;
        Arc::make_mut(&mut self.file).take_example(sample, example.tiled.project());
        self.image_files.add(&example.image_files);
        Ok(self)
    }

    /// Lays out and populates a level, or with the setting `floors` several. The same preset and seed always give the same.
    ///
    /// # Errors
    /// If the settings cannot be met; the message names the setting.
    pub fn generate(&self, seed: u64) -> Result<Layout, Error> {
        let dungeon = generate_floors(&Recipe { seed, ..self.file.recipe.clone() }, &self.catalogue)?;
        Ok(Layout { dungeon, preset: Some(self.file.clone()), image_files: self.image_files.clone() })
    }
}

impl Map {
    /// Adds a generated level to the map's project, with that project's layers, rules and kinds, as `--into` does.
    /// The map is then that level. Returns warnings.
    ///
    /// # Errors
    /// If the settings cannot be met, or the project lacks a terrain that the preset names.
    pub fn add_level(&mut self, preset: &Preset, seed: u64) -> Result<Vec<String>, Error> {
        let Added { project, level, warnings } =
            formats::add_level(self.tiled.project(), self.tiled.level_index(), &preset.file, seed)?;
        self.replace(TiledLevel::new(project, level)?);
        self.image_files.add(&preset.image_files);
        Ok(warnings)
    }

    /// The rooms and links of a generated level, with its keys and locks, as DOT.
    ///
    /// # Errors
    /// If the level was not generated.
    pub fn room_graph(&self) -> Result<String, Error> {
        Ok(dot::write_graph(&graph_of(self.tiled.project(), self.tiled.level())?))
    }
}
