//! The library's whole public surface. What is here keeps working in every later release.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Context, Error, ensure, error};
use crate::formats::in_place::Source;
use crate::formats::{self, Added, Opened, Sources, dot, native, text};
use crate::generate::{Catalogue, Dungeon, ensure_can_be_finished, generate_floors, graph_of};
use crate::grid::Cell;
use crate::paint::wang::rules_from_wang_set;
use crate::project::{self, Collision, Edit, LevelEdit, Recipe, Sample, TerrainLayer, TiledLevel};
use crate::rules::{BIOME_TERRAIN, Look, MAIN_TERRAIN, TerrainCode};
use crate::scene;
use crate::tileset::{Flips, Sheets};

/// A rule set with its tilesets and layers: what turns terrain into tiles.
#[derive(Clone, Debug)]
pub struct Rules {
    look: Look,
}

impl Rules {
    /// Loads a built-in rule set, such as `classic`, or a rule file.
    ///
    /// # Errors
    /// If there is no such rule set, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self { look: native::load_look(name_or_file.as_ref())? })
    }
}

/// A generator with its settings.
#[derive(Clone, Debug)]
pub struct Preset {
    preset: Arc<native::Preset>,
    catalogue: Catalogue,
}

impl Preset {
    /// Loads a built-in preset, such as `rooms`, or a preset file.
    ///
    /// # Errors
    /// If there is no such preset, or the file is not a valid one.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self, Error> {
        let preset = native::load_preset(name_or_file.as_ref())?;
        let catalogue = preset.catalogue()?;
        Ok(Self { preset: Arc::new(preset), catalogue })
    }

    /// Changes one setting, as `--set` does.
    ///
    /// # Errors
    /// If the generator has no such setting, or the value is out of its range.
    pub fn with(mut self, key: &str, value: impl std::fmt::Display) -> Result<Self, Error> {
        Arc::make_mut(&mut self.preset).recipe.set(key, &value.to_string())?;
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
        let preset = Arc::make_mut(&mut self.preset);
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
        Arc::make_mut(&mut self.preset).take_example(sample, example.tiled.project());
        Ok(self)
    }

    /// Lays out and populates a level, or with the setting `floors` several. The same preset and seed always give the same.
    ///
    /// # Errors
    /// If the settings cannot be met; the message names the setting.
    pub fn generate(&self, seed: u64) -> Result<Layout, Error> {
        let dungeon = generate_floors(&Recipe { seed, ..self.preset.recipe.clone() }, &self.catalogue)?;
        Ok(Layout { dungeon, preset: Some(self.preset.clone()) })
    }
}

/// Terrain and entities, not yet tiled.
#[derive(Clone, Debug)]
pub struct Layout {
    dungeon: Dungeon,
    /// The preset that made the layout. Its templates go into the project.
    preset: Option<Arc<native::Preset>>,
}

impl Layout {
    /// Reads text terrain: one character a cell.
    ///
    /// # Errors
    /// On a character that means nothing, with its line and column.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Ok(Self { dungeon: Dungeon { floors: vec![text::parse(text)?], warnings: Vec::new() }, preset: None })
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
        Ok(Map { tiled: TiledLevel::new(project, 0)?, sources: Sources::default(), source: Mutex::default() })
    }
}

/// A level with its finished tiles, and the project that it is part of.
/// x grows to the right and y downwards, in cells.
#[derive(Debug)]
pub struct Map {
    tiled: TiledLevel,
    /// The files that the map was read from, which saving must not replace by accident.
    sources: Sources,
    /// The files of another editor's project, as the last save in place left them.
    source: Mutex<Option<Source>>,
}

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
    /// Opens the first level of a `.warren` or LDtk project, of a Tiled map, world or project, or of a `.txt` terrain
    /// with the default rules.
    /// It does not say what an import approximates; `warren convert` prints that.
    ///
    /// # Errors
    /// If the file cannot be read; the message names it and the cause.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let Opened { project, sources, source, .. } = formats::open_with_report(path.as_ref(), None)?;
        Ok(Self { tiled: TiledLevel::new(project, 0).in_file(path)?, sources, source: Mutex::new(source) })
    }

    /// Writes the format that the extension names, and returns warnings about what it could not hold.
    /// A `.warren` or `.ldtk` file gets all of the project's levels, and an export may put images beside itself.
    /// Saving to the Tiled or LDtk file that was opened is a save in place, which changes only what was edited.
    ///
    /// # Errors
    /// If the file cannot be written, which leaves an existing one as it was. A save in place also fails if another
    /// program has changed the project's files.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        let path = path.as_ref();
        let mut sources = self.sources.clone();
        if let Some(source) = &mut *self.source.lock().unwrap_or_else(PoisonError::into_inner) {
            if source.is_opened_file(path) {
                let saved = source.save(self.tiled.project())?;
                *source = saved.source;
                return Ok(saved.warnings);
            }
            sources.included.extend(source.paths());
        }
        let sheets = Sheets::load(&self.tiled.project().tilesets);
        formats::save(&self.tiled, &sheets, path, &sources)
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
        Ok(Self { tiled, sources: self.sources.clone(), source: Mutex::new(source) })
    }

    /// Adds a generated level to the map's project, with that project's layers, rules and kinds, as `--into` does.
    /// The map is then that level. Returns warnings.
    ///
    /// # Errors
    /// If the settings cannot be met, or the project lacks a terrain that the preset names.
    pub fn add_level(&mut self, preset: &Preset, seed: u64) -> Result<Vec<String>, Error> {
        let Added { project, level, warnings } =
            formats::add_level(self.tiled.project(), self.tiled.level_index(), &preset.preset, seed)?;
        self.tiled = TiledLevel::new(project, level)?;
        Ok(warnings)
    }

    /// The rooms and links of a generated level, with its keys and locks, as DOT.
    ///
    /// # Errors
    /// If the level was not generated.
    pub fn room_graph(&self) -> Result<String, Error> {
        Ok(dot::write_graph(&graph_of(self.tiled.project(), self.tiled.level())?))
    }

    /// The number of columns.
    pub fn width(&self) -> i32 {
        self.tiled.level().size.width
    }

    /// The number of rows.
    pub fn height(&self) -> i32 {
        self.tiled.level().size.height
    }

    /// The names of the tile and entity layers, bottom to top.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.tiled.level().cell_layers().map(|layer| layer.name.as_str())
    }

    /// The topmost tile on a cell of a layer.
    pub fn tile(&self, layer: &str, x: i32, y: i32) -> Option<Tile<'_>> {
        let project = self.tiled.project();
        let mark = self.tiled.tiler().layer(layer)?.mark_at(Cell::new(x, y));
        let tile = mark.tile(&project.rules)?;
        let tileset = project.tileset(tile.tileset)?;
        // A picture of a collection is a sheet of one tile.
        let at = if tileset.layout().is_some() { tile.at() } else { Cell::ZERO };
        Some(Tile {
            name: mark.name(&project.rules).or_else(|| project.tile_name(tile)),
            tileset: &tileset.name,
            column: at.x as u32,
            row: at.y as u32,
            flip_x: tile.flips.has(Flips::HORIZONTAL),
            flip_y: tile.flips.has(Flips::VERTICAL),
            transpose: tile.flips.has(Flips::DIAGONAL),
        })
    }

    /// The main terrain layer and, in an import, the others on the level's own grid.
    fn terrain_layers(&self) -> impl Iterator<Item = &TerrainLayer> {
        let level = self.tiled.level();
        let is_imported = level.foreign.is_some() || self.tiled.project().foreign.is_some();
        level.terrains.iter().filter(move |layer| {
            let is_like_main = layer.name != BIOME_TERRAIN && layer.cells().size() == level.size;
            layer.name == MAIN_TERRAIN || is_imported && is_like_main
        })
    }

    /// The name of the terrain on a cell; `None` is nothing. Biomes do not count.
    pub fn terrain(&self, x: i32, y: i32) -> Option<&str> {
        let rules = &self.tiled.project().rules;
        let cell = Cell::new(x, y);
        let terrain = self.terrain_layers().find_map(|layer| rules.terrain_coded(layer.cells().get(cell)))?;
        Some(&terrain.name)
    }

    /// Paints one cell, and re-tiles only what that reaches. `None` erases. The colours of a Tiled map's Wang sets
    /// are terrains too: the first that is painted gives each set rules, and a layer `NAME (auto)`.
    ///
    /// # Errors
    /// If there is no terrain of that name.
    pub fn set_terrain(&mut self, x: i32, y: i32, terrain: Option<&str>) -> Result<(), Error> {
        if let Some(name) = terrain
            && self.tiled.project().rules.terrain_named(name).is_none()
        {
            self.add_wang_rules_for(name)?;
        }
        let level = self.tiled.level().id;
        let paint = |layer: &str, terrain: TerrainCode| {
            LevelEdit::PaintTerrain { layer: layer.into(), cells: vec![Cell::new(x, y)], terrain }
                .in_level(level)
        };
        let edit = match terrain {
            Some(name) => {
                let found = self.tiled.project().rules.terrain_named(name);
                let terrain = found.ok_or_else(|| error!("there is no terrain \"{name}\""))?;
                paint(&terrain.layer, terrain.code)
            }
            None => Edit::Several(self.terrain_layers().map(|layer| paint(&layer.name, 0)).collect()),
        };
        self.tiled.apply(&edit)
    }

    /// Changes nothing unless the rules of the Wang sets bring a terrain of this name.
    fn add_wang_rules_for(&mut self, terrain: &str) -> Result<(), Error> {
        let mut project = self.tiled.project().clone();
        let index = project.level_index(self.tiled.level().id)?;
        let mut edits = Vec::new();
        for tileset in self.tiled.project().tilesets.iter() {
            for set in tileset.wang_sets.iter() {
                // A set with no marks has no terrain to offer.
                let Ok(edit) = rules_from_wang_set(&project, &project.levels[index], tileset, set) else {
                    continue;
                };
                project = project.edited(&edit)?;
                edits.push(edit);
            }
        }
        if project.rules.terrain_named(terrain).is_some() {
            self.tiled.apply(&Edit::Several(edits))?;
        }
        Ok(())
    }

    /// Whether each cell blocks the way, row by row.
    pub fn solid_cells(&self) -> Vec<bool> {
        let collision = Collision::of_tiled(&self.tiled);
        self.tiled.level().size.rect().cells().map(|cell| collision.is_solid(cell)).collect()
    }

    /// Stored entities and those that rules place.
    pub fn entities(&self) -> Vec<Entity> {
        let entities = scene::layers(&self.tiled).flat_map(|view| view.entities(scene::everywhere()));
        entities.map(|entity| self.public_entity(&entity)).collect()
    }

    fn public_entity(&self, entity: &project::Entity) -> Entity {
        let Cell { x, y } = entity.cell();
        let lock = entity.lock();
        Entity {
            kind: self.tiled.project().kind_name(entity.kind).into(),
            x,
            y,
            lock: (!lock.is_empty()).then(|| lock.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    use super::*;

    /// A program can rely on these traits without naming them, so losing one would break it.
    const fn has_released_traits<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}

    const _: () = {
        has_released_traits::<Rules>();
        has_released_traits::<Preset>();
        has_released_traits::<Layout>();
        has_released_traits::<Map>();
        has_released_traits::<Tile>();
        has_released_traits::<Entity>();
        has_released_traits::<Error>();
    };
}
