use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entity::EntityFile;
use super::look::LayerSpecFile;
use super::preset::RecipeFile;
use super::rows::{self, Legend, SparseRows};
use super::{convert_all, is_default};
use crate::error::{Context, Result, ensure};
use crate::grid::Rect;
use crate::id::Id;
use crate::project::{Layer, Level, Plan, TerrainLayer, TileStrata};
use crate::rules::LayerSpec;

type RectFile = [[i32; 2]; 2];

fn rects_file(rects: &[Rect]) -> Vec<RectFile> {
    rects.iter().map(|rect| [rect.min.into(), rect.max.into()]).collect()
}

fn rects_model(rects: Vec<RectFile>) -> Vec<Rect> {
    rects.into_iter().map(|[min, max]| Rect { min: min.into(), max: max.into() }).collect()
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LevelFile {
    id: String,
    pub name: String,
    size: [i32; 2],
    cell_size: [i32; 2],
    /// For the rules' randomness.
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u64,
    /// Rule groups switched on or off in this level.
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pins: Vec<RectFile>,
    /// Painted cells under which generating has changed the ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stranded: Vec<[i32; 2]>,
    terrains: Vec<TerrainLayerFile>,
    /// Bottom to top.
    layers: Vec<LayerFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TerrainLayerFile {
    name: String,
    #[serde(default)]
    generated: Vec<String>,
    #[serde(default)]
    painted: SparseRows,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LayerFile {
    id: String,
    settings: LayerSpecFile,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size: Option<[i32; 2]>,
    /// The tiles of templates.
    #[serde(default, skip_serializing_if = "is_default")]
    generated: SparseRows,
    #[serde(default)]
    painted: SparseRows,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entities: Vec<EntityFile>,
}

impl LevelFile {
    pub fn of(level: &Level) -> Self {
        let terrain = |terrain: &TerrainLayer| TerrainLayerFile {
            name: terrain.name.clone(),
            generated: rows::write_generated(terrain.generated()),
            painted: rows::write_painted(terrain.painted()),
        };
        let layer = |layer: &Layer| LayerFile {
            id: layer.id.to_string(),
            settings: (&layer.spec).into(),
            hidden: !layer.visible,
            cell_size: layer.cell_size.map(Into::into),
            generated: rows::write_tiles(layer.tiles.generated()),
            painted: rows::write_tiles(layer.tiles.painted()),
            entities: layer.entities.iter().map(Into::into).collect(),
        };
        Self {
            id: level.id.to_string(),
            name: level.name.clone(),
            size: level.size.into(),
            cell_size: level.cell_size.into(),
            seed: level.seed,
            switches: level.switches.clone(),
            recipe: level.recipe.as_ref().map(Into::into),
            rooms: rects_file(&level.plan.rooms),
            links: level.plan.links.clone(),
            pins: rects_file(&level.pins),
            stranded: level.stranded.iter().map(|&cell| cell.into()).collect(),
            terrains: level.terrains.iter().map(terrain).collect(),
            layers: level.layers.iter().map(layer).collect(),
        }
    }

    pub fn into_model(self, legend: &Legend) -> Result<Level> {
        let mut level = Level {
            id: Id::named(&self.id),
            name: self.name,
            size: self.size.into(),
            cell_size: self.cell_size.into(),
            seed: self.seed,
            switches: self.switches,
            recipe: self.recipe.map(Into::into),
            plan: Arc::new(Plan { rooms: rects_model(self.rooms), links: self.links }),
            pins: rects_model(self.pins),
            stranded: Arc::new(self.stranded.into_iter().map(Into::into).collect()),
            terrains: Vec::new(),
            layers: Vec::new(),
        };
        level.validate_measures()?;
        level.terrains = convert_all(self.terrains, |TerrainLayerFile { name, generated, painted }| {
            let place = || format!("terrain layer \"{name}\"");
            let generated = legend.read_generated(&generated, level.size).within(place)?;
            let painted = legend.read_painted(&painted, level.size).within(place)?;
            Ok(TerrainLayer::from_strata(name, generated, painted))
        })?;
        level.layers = convert_all(self.layers, |layer| layer.into_model(&level))?;
        Ok(level)
    }
}

impl LayerFile {
    fn into_model(self, level: &Level) -> Result<Layer> {
        let (spec, cell_size) = (LayerSpec::from(self.settings), self.cell_size.map(Into::into));
        level.validate_layer(&spec, cell_size)?;
        let read = |rows| {
            rows::read_tiles(rows, level.layer_size(spec.overhang, cell_size))
                .within(|| format!("layer \"{}\"", spec.name))
        };
        let tiles = TileStrata::new(read(&self.generated)?, read(&self.painted)?);
        let entities = Arc::new(self.entities.into_iter().map(Into::into).collect());
        let layer =
            Layer { id: Id::named(&self.id), spec, visible: !self.hidden, cell_size, tiles, entities };
        let misplaced = if layer.holds_entities() {
            !self.painted.is_empty() || !self.generated.is_empty()
        } else {
            !layer.entities.is_empty()
        };
        ensure!(!misplaced, "layer \"{}\" can hold either tiles or entities, not both", layer.name());
        Ok(layer)
    }
}
