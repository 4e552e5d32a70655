//! A level and its terrain layers, as they are stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, foreign_file, foreign_model, is_default};
use super::field::{FieldsFile, fields_file, fields_model};
use super::lattice::LatticeFile;
use super::layer::LayerFile;
use super::reader::Reader;
use super::recipe::RecipeFile;
use super::terrain_rows::{Legend, write_generated, write_painted};
use super::tile_rows::SparseRows;
use super::word::Word;
use crate::error::{Context, Error, Result};
use crate::formats::shared::Members;
use crate::grid::{Pixel, PixelSize, Rect};
use crate::id::{LayerId, LevelId, TilesetId};
use crate::project::{EntityKind, Level, Plan, RenderOrder, TerrainLayer};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelFile {
    id: String,
    pub name: String,
    /// The top-left corner in the world, in pixels. Without it, the level lies to the right of the one before.
    position: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    grid: LatticeFile,
    size: [i32; 2],
    cell_size: [i32; 2],
    /// The size in pixels that an imported file stated, which need not be whole cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_size: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
    /// Cells with no terrain can be walked on.
    #[serde(default, skip_serializing_if = "is_default")]
    open_ground: bool,
    /// The level is played from the side, with gravity.
    #[serde(default, skip_serializing_if = "is_default")]
    side_view: bool,
    /// The order in which each layer's cells are drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    render_order: Word<RenderOrder>,
    /// Parallax moves no layer while the middle of the view is on this pixel of the level.
    #[serde(default, skip_serializing_if = "is_default")]
    parallax_origin: [f64; 2],
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Members>,
    /// The seed of the rules' randomness.
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u64,
    /// The rule groups that are switched on or off in this level.
    #[serde(default, skip_serializing_if = "is_default")]
    switches: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recipe: Option<RecipeFile>,
    /// The generated rooms, each as its top-left cell and the cell past its bottom-right one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rooms: Vec<RectFile>,
    /// Pairs of indices into `rooms`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    links: Vec<[usize; 2]>,
    /// The names that the first of `rooms` have in the recipe's room graph.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    room_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pins: Vec<RectFile>,
    /// Painted cells under which generating has changed the ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stranded: Vec<[i32; 2]>,
    terrains: Vec<TerrainLayerFile>,
    /// From the bottom layer to the top one.
    layers: Vec<LayerFile>,
}

type RectFile = [[i32; 2]; 2];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TerrainLayerFile {
    name: String,
    /// The id of the layer whose grid the terrain lies on, in place of the level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    grid_of: Option<String>,
    #[serde(default)]
    generated: Vec<String>,
    #[serde(default)]
    painted: SparseRows,
}

impl LevelFile {
    pub fn of(level: &Level, kinds: &[EntityKind]) -> Self {
        Self {
            id: level.id.to_string(),
            name: level.name.clone(),
            position: Some(level.position.to_array()),
            grid: LatticeFile::of(level.lattice),
            size: level.size.into(),
            cell_size: level.cell_size.to_array(),
            exact_size: level.exact_size.map(PixelSize::to_array),
            fields: fields_file(&level.fields),
            open_ground: level.open_ground,
            side_view: level.side_view,
            render_order: Word(level.render_order),
            parallax_origin: level.parallax_origin.to_array(),
            tiled: foreign_file(&level.foreign),
            seed: level.seed,
            switches: level.switches.clone(),
            recipe: level.recipe.as_ref().map(RecipeFile::of),
            rooms: rects_file(&level.plan.rooms),
            links: level.plan.links.clone(),
            room_names: level.plan.names.clone(),
            pins: rects_file(&level.pins),
            stranded: level.stranded.iter().map(|&cell| cell.into()).collect(),
            terrains: level.terrains.iter().map(TerrainLayerFile::of).collect(),
            layers: level.layers.iter().map(|layer| LayerFile::of(layer, kinds)).collect(),
        }
    }

    /// The tilesets that the level's image layers show.
    pub fn pictures(&self) -> impl Iterator<Item = TilesetId> {
        self.layers.iter().filter_map(LayerFile::picture)
    }

    /// `free_place` is where the level goes if the file gives it no position.
    pub fn into_model(self, free_place: Pixel, legend: &Legend, reader: &mut Reader) -> Result<Level> {
        let mut level = Level {
            id: LevelId::named(&self.id),
            name: self.name,
            position: self.position.map_or(free_place, Into::into),
            fields: fields_model(self.fields)?,
            open_ground: self.open_ground,
            side_view: self.side_view,
            render_order: self.render_order.0,
            parallax_origin: self.parallax_origin.into(),
            foreign: foreign_model(self.tiled),
            lattice: self.grid.to_model(),
            size: self.size.into(),
            cell_size: self.cell_size.into(),
            exact_size: self.exact_size.map(Into::into),
            seed: self.seed,
            switches: self.switches,
            recipe: self
                .recipe
                .map(|recipe| recipe.into_model(&reader.tiles))
                .transpose()
                .within(|| "its recipe".into())?,
            plan: Arc::new(Plan {
                rooms: rects_model(self.rooms),
                links: self.links,
                names: self.room_names,
            }),
            pins: rects_model(self.pins),
            stranded: Arc::new(self.stranded.into_iter().map(Into::into).collect()),
            terrains: Vec::new(),
            layers: Vec::new(),
        };
        level.validate_measures()?;
        level.layers = convert_all(self.layers, |layer| layer.into_model(&level, reader))?;
        level.terrains = convert_all(self.terrains, |terrain| terrain.into_model(&level, legend))?;
        level.tell_entities_apart();
        Ok(level)
    }
}

/// A level as a project's file has it, without its cells and its entities.
pub fn level_settings(level: &Level) -> Result<serde_json::Value> {
    let layers = level.layers.iter().map(|layer| level.emptied(layer)).collect();
    let bare = Level { terrains: Vec::new(), layers, ..level.clone() };
    serde_json::to_value(LevelFile::of(&bare, &[])).map_err(Error::new)
}

fn rects_file(rects: &[Rect]) -> Vec<RectFile> {
    rects.iter().map(|rect| [rect.min.into(), rect.max.into()]).collect()
}

fn rects_model(rects: Vec<RectFile>) -> Vec<Rect> {
    rects.into_iter().map(|[min, max]| Rect { min: min.into(), max: max.into() }).collect()
}

impl TerrainLayerFile {
    fn of(terrain: &TerrainLayer) -> Self {
        Self {
            name: terrain.name.clone(),
            grid_of: terrain.grid_of.map(|id| id.to_string()),
            generated: write_generated(terrain.generated()),
            painted: write_painted(terrain.painted()),
        }
    }

    fn into_model(self, level: &Level, legend: &Legend) -> Result<TerrainLayer> {
        let place = || format!("terrain layer \"{}\"", self.name);
        let grid_of = self.grid_of.as_deref().map(LayerId::named);
        let size = level.terrain_size(grid_of);
        let generated = legend.read_generated(&self.generated, size).within(place)?;
        let painted = legend.read_painted(&self.painted, size).within(place)?;
        Ok(TerrainLayer::from_strata(self.name, generated, painted).on(grid_of))
    }
}
