//! Reading and painting terrain.

use super::changes::Changes;
use super::map::Map;
use super::surface::Surface;
use crate::error::{Error, error};
use crate::grid::Cell;
use crate::paint::wang::rules_from_wang_set;
use crate::project::{Edit, LevelEdit, TerrainLayer, TiledLevel};
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, TerrainCode};

/// What a cell can mean, such as room or water.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terrain {
    /// What [`Map::terrain`] and [`Map::change_terrain`] call it.
    pub name: String,
    /// The terrain layer that it is painted on. A cell has one terrain on each.
    pub layer: String,
    /// The red, green and blue that it has in the editor.
    pub colour: [u8; 3],
    /// It does not block the way.
    pub walkable: bool,
    /// What else the designer has said that it is to a player.
    pub surface: Surface,
    /// The names of the groups that it is in.
    pub groups: Vec<String>,
}

impl Map {
    /// Every terrain of the project.
    pub fn terrains(&self) -> Vec<Terrain> {
        let terrains = self.tiled.project().rules.terrains.iter().map(|terrain| Terrain {
            name: terrain.name.clone(),
            layer: terrain.layer.clone(),
            colour: terrain.color,
            walkable: terrain.walkable,
            surface: Surface::of(terrain.surface),
            groups: terrain.groups.clone(),
        });
        terrains.collect()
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

    /// The name of the terrain on a cell of one [terrain layer](Terrain::layer). That may be the biomes, or one with a
    /// grid of its own.
    pub fn terrain_on(&self, layer: &str, x: i32, y: i32) -> Option<&str> {
        let code = self.tiled.level().terrain(layer)?.cells().get(Cell::new(x, y));
        Some(&self.tiled.project().rules.terrain_coded(code)?.name)
    }

    /// Paints one cell, and re-tiles only what that reaches. `None` erases. The colours of a Tiled map's Wang sets
    /// are terrains too: the first that is painted gives each set rules, and a layer `NAME (auto)`.
    ///
    /// # Errors
    /// If there is no terrain of that name.
    pub fn set_terrain(&mut self, x: i32, y: i32, terrain: Option<&str>) -> Result<(), Error> {
        self.replace(self.painted(&[Cell::new(x, y)], terrain)?);
        Ok(())
    }

    /// Like [`Map::set_terrain`], for any number of cells, and returns only what now looks different.
    /// Cells outside the level are passed over.
    ///
    /// ```
    /// let mut map = warren::Layout::from_text("...\n...\n")?.tile(&warren::Rules::load("keep")?)?;
    /// assert!(!map.change_terrain([(1, 1)], None)?.tiles.is_empty());
    /// assert!(map.change_terrain([(1, 1)], None)?.tiles.is_empty());
    /// # Ok::<(), warren::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no terrain of that name. Nothing has changed then.
    pub fn change_terrain(
        &mut self,
        cells: impl IntoIterator<Item = (i32, i32)>,
        terrain: Option<&str>,
    ) -> Result<Changes, Error> {
        let cells: Vec<_> = cells.into_iter().map(|(x, y)| Cell::new(x, y)).collect();
        let earlier = self.replace(self.painted(&cells, terrain)?);
        Ok(self.changes_since(&earlier))
    }

    fn painted(&self, cells: &[Cell], terrain: Option<&str>) -> Result<TiledLevel, Error> {
        let mut tiled = self.tiled.clone();
        let level = tiled.level().id;
        let paint = |layer: &str, terrain: TerrainCode| {
            LevelEdit::PaintTerrain { layer: layer.into(), cells: cells.to_vec(), terrain }.in_level(level)
        };
        let edit = match terrain {
            Some(name) => {
                if tiled.project().rules.terrain_named(name).is_none() {
                    add_wang_rules_for(&mut tiled, name)?;
                }
                let found = tiled.project().rules.terrain_named(name);
                let terrain = found.ok_or_else(|| error!("there is no terrain \"{name}\""))?;
                paint(&terrain.layer, terrain.code)
            }
            None => Edit::Several(self.terrain_layers().map(|layer| paint(&layer.name, 0)).collect()),
        };
        tiled.apply(&edit)?;
        Ok(tiled)
    }
}

/// Changes nothing unless the rules of the Wang sets bring a terrain of this name.
fn add_wang_rules_for(tiled: &mut TiledLevel, terrain: &str) -> Result<(), Error> {
    let mut project = tiled.project().clone();
    let index = project.level_index(tiled.level().id)?;
    let mut edits = Vec::new();
    for tileset in tiled.project().tilesets.iter() {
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
        tiled.apply(&Edit::Several(edits))?;
    }
    Ok(())
}
