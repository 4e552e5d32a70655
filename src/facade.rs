//! The library's whole public surface. What is here keeps working in every later release.

use std::path::Path;
use std::sync::Arc;

use crate::error::{Context, Error, error};
use crate::formats::{self, native, text};
use crate::generate::{Stock, generate};
use crate::grid::Cell;
use crate::project::{Collision, Document, Edit, Generated, Recipe, TerrainLayer};
use crate::rules::{BIOME_TERRAIN, Look, MAIN_TERRAIN};
use crate::scene;
use crate::tileset::{Flips, Sheets};

/// A rule set with its tilesets and layers: what turns terrain into tiles.
#[derive(Clone, Debug)]
pub struct Rules(Look);

impl Rules {
    /// Loads a built-in rule set, such as `classic`, or a rule file.
    ///
    /// # Errors
    /// If there is no such rule set, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        native::load_look(name_or_file.as_ref()).map(Self)
    }
}

/// A generator with its settings.
#[derive(Clone, Debug)]
pub struct Preset(Arc<native::Preset>, Stock);

impl Preset {
    /// Loads a built-in preset, such as `rooms`, or a preset file.
    ///
    /// # Errors
    /// If there is no such preset, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        let preset = native::load_preset(name_or_file.as_ref())?;
        preset.stock().map(|stock| Self(Arc::new(preset), stock))
    }

    /// Changes one setting, as `--set` does.
    ///
    /// # Errors
    /// If the generator has no such setting, or the value is out of its range.
    pub fn with(mut self, key: &str, value: impl std::fmt::Display) -> Result<Self, Error> {
        Arc::make_mut(&mut self.0).recipe.set(key, &value.to_string()).map(|()| self)
    }

    /// Lays out and populates a level. The same preset and seed always give the same one.
    ///
    /// # Errors
    /// If the settings cannot be met; the message names the setting.
    pub fn generate(&self, seed: u64) -> Result<Layout, Error> {
        let generated = generate(&Recipe { seed, ..self.0.recipe.clone() }, &self.1)?;
        Ok(Layout(generated, Some(self.0.clone())))
    }
}

/// Terrain and entities, not yet tiled.
#[derive(Clone, Debug)]
pub struct Layout(Generated, Option<Arc<native::Preset>>);

impl Layout {
    /// Reads text terrain: one character a cell.
    ///
    /// # Errors
    /// On a character that means nothing, with its line and column.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        text::parse(text).map(|generated| Self(generated, None))
    }

    /// Runs the rules.
    ///
    /// # Errors
    /// If the level would be past one of Warren's limits.
    pub fn tile(&self, rules: &Rules) -> Result<Map, Error> {
        let project = match &self.1 {
            Some(preset) => formats::project_from_preset(&self.0, &rules.0, preset),
            None => formats::new_project(&self.0, &rules.0),
        };
        Document::new(project?, 0).map(Map)
    }
}

/// A level with its finished tiles, and the project that it is part of.
/// x grows to the right and y downwards, in cells.
#[derive(Debug)]
pub struct Map(Document);

/// A tile on a [`Map`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The slot that placed it or is bound to it, or else its own name.
    pub name: Option<&'a str>,
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its column on the sheet.
    pub column: u32,
    /// Its row on the sheet.
    pub row: u32,
    /// Mirrored left to right.
    pub flip_x: bool,
    /// Mirrored top to bottom.
    pub flip_y: bool,
    /// x and y swapped, before either mirror.
    pub transpose: bool,
}

/// An entity on a [`Map`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entity {
    /// Such as `start`, `exit` or `key`.
    pub kind: String,
    /// The column under its centre.
    pub x: i32,
    /// The row under its centre.
    pub y: i32,
    /// What a key shares with the doors that it opens.
    pub lock: Option<String>,
}

impl Map {
    /// Opens the first level of a `.warren` or LDtk project, a Tiled map, or a `.txt` terrain with the default rules.
    /// What an import approximates is not told; `warren convert` prints that.
    ///
    /// # Errors
    /// If the file cannot be read; the message names it and the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Document::new(formats::open(path.as_ref(), None)?, 0).map(Self).in_file(path)
    }

    /// Writes the format that the extension names, and returns warnings about what it could not hold.
    /// A `.warren` or `.ldtk` file gets all of the project's levels, and an export may put images beside itself.
    ///
    /// # Errors
    /// If the file cannot be written, which leaves an existing one as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        formats::save(&self.0, &Sheets::load(&self.0.project().tilesets), path.as_ref())
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.0.level().size.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.0.level().size.height
    }

    /// The names of the tile and entity layers, bottom to top.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.0.level().cell_layers().map(crate::project::Layer::name)
    }

    /// The topmost tile on a cell of a layer.
    pub fn tile(&self, layer: &str, x: i32, y: i32) -> Option<Tile<'_>> {
        let project = self.0.project();
        let mark = self.0.tiler().layer(layer)?.mark_at(Cell::new(x, y));
        let tile = mark.tile(&project.rules)?;
        Some(Tile {
            name: mark.name(&project.rules).or_else(|| project.tile_name(tile)),
            tileset: &project.tilesets.iter().find(|tileset| tileset.id == tile.tileset)?.name,
            column: tile.column.into(),
            row: tile.row.into(),
            flip_x: tile.flips.has(Flips::HORIZONTAL),
            flip_y: tile.flips.has(Flips::VERTICAL),
            transpose: tile.flips.has(Flips::DIAGONAL),
        })
    }

    /// The main terrain layer and, in an import, the others on the level's own grid.
    fn terrain_layers(&self) -> impl Iterator<Item = &TerrainLayer> {
        let level = self.0.level();
        let is_imported = level.foreign.is_some() || self.0.project().ldtk.is_some();
        level.terrains.iter().filter(move |layer| {
            let is_alike = layer.name != BIOME_TERRAIN && layer.cells().size() == level.size;
            layer.name == MAIN_TERRAIN || is_imported && is_alike
        })
    }

    /// The name of the terrain on a cell; `None` is nothing. Biomes do not count.
    pub fn terrain(&self, x: i32, y: i32) -> Option<&str> {
        let rules = &self.0.project().rules;
        let terrain =
            self.terrain_layers().find_map(|layer| rules.terrain(layer.cells().get(Cell::new(x, y))))?;
        Some(&terrain.name)
    }

    /// Paints one cell, and re-tiles only what that reaches. `None` erases.
    ///
    /// # Errors
    /// If there is no terrain of that name.
    pub fn set_terrain(&mut self, x: i32, y: i32, terrain: Option<&str>) -> Result<(), Error> {
        let find = |name| {
            self.0.project().rules.terrain_named(name).ok_or_else(|| error!("there is no terrain \"{name}\""))
        };
        let paint = |layer: &str, terrain| Edit::PaintTerrain {
            layer: layer.into(),
            cells: vec![Cell::new(x, y)],
            terrain,
        };
        let edit = match terrain.map(find).transpose()? {
            Some(terrain) => paint(&terrain.layer, terrain.id),
            None => Edit::Several(self.terrain_layers().map(|layer| paint(&layer.name, 0)).collect()),
        };
        self.0.apply_for_good(&edit)
    }

    /// Whether each cell blocks the way, row by row.
    pub fn solid_cells(&self) -> Vec<bool> {
        let collision = Collision::of_document(&self.0);
        self.0.level().size.rect().cells().map(|cell| collision.is_solid(cell)).collect()
    }

    /// Stored entities and those that rules place.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = scene::layers(&self.0).flat_map(|view| view.entities(scene::everywhere()));
        let public = |entity: crate::project::Entity| {
            let (Cell { x, y }, lock) =
                (entity.cell(), Some(entity.lock().to_owned()).filter(|lock| !lock.is_empty()));
            Entity { kind: entity.kind, x, y, lock }
        };
        entities.map(public).collect()
    }
}
