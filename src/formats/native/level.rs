use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entity::EntityFile;
use super::field::{FieldsFile, colour_text, fields_file, fields_model, parse_colour};
use super::look::LayerSpecFile;
use super::preset::RecipeFile;
use super::rows::{self, Legend, SparseRows};
use super::{convert_all, is_default, unless};
use crate::error::{Context, Result, ensure};
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::project::{Form, Layer, Level, Plan, Style, TerrainLayer, TileStrata};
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
    /// Its top-left corner in the world, in pixels. Without it, it lies to the right of the level before.
    position: Option<[i32; 2]>,
    size: [i32; 2],
    cell_size: [i32; 2],
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
    /// Cells with no terrain can be walked on.
    #[serde(default, skip_serializing_if = "is_default")]
    open_ground: bool,
    /// It is played from the side, with gravity.
    #[serde(default, skip_serializing_if = "is_default")]
    side_view: bool,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: crate::foreign::Foreign,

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
    /// The id of the layer whose grid it lies on, in place of the level's.
    #[serde(skip_serializing_if = "Option::is_none")]
    grid_of: Option<String>,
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
    #[serde(default, skip_serializing_if = "is_default")]
    locked: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_group: bool,
    /// The id of the group that it is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    /// For an image layer, the id of the tileset that is its picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parallax: Option<[f64; 2]>,
    /// Whether an image is repeated across, and down.
    #[serde(default, skip_serializing_if = "is_default")]
    repeat: [bool; 2],
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: crate::foreign::Foreign,

    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size: Option<[i32; 2]>,
    /// Columns and rows more than the level's size calls for.
    #[serde(default, skip_serializing_if = "is_default")]
    spare: [i16; 2],
    /// For rules from LDtk.
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u32,
    /// Tiles that an import had saved, by the row of their anchors.
    #[serde(default, skip_serializing_if = "is_default")]
    saved: SparseRows,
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
            grid_of: terrain.grid_of.map(|id| id.to_string()),
            generated: rows::write_generated(terrain.generated()),
            painted: rows::write_painted(terrain.painted()),
        };
        let layer = |layer: &Layer| LayerFile {
            id: layer.id.to_string(),
            settings: (&layer.spec).into(),
            hidden: !layer.visible,
            locked: layer.locked,
            repeat: layer.repeat,
            tiled: layer.foreign.clone(),
            is_group: layer.form == Form::Group,
            parent: layer.parent.map(|id| id.to_string()),
            picture: if let Form::Image(id) = layer.form { Some(id.to_string()) } else { None },
            tint: unless(layer.tint, &Style::PLAIN.tint).map(|tint| colour_text(&tint)),
            parallax: unless(layer.parallax, &Style::PLAIN.parallax),
            cell_size: layer.cell_size.map(Into::into),
            spare: [layer.spare.x as i16, layer.spare.y as i16],
            seed: layer.seed,
            saved: rows::write_saved(&layer.saved),
            generated: rows::write_tiles(layer.tiles.generated()),
            painted: rows::write_tiles(layer.tiles.painted()),
            entities: layer.entities.iter().map(Into::into).collect(),
        };
        Self {
            id: level.id.to_string(),
            name: level.name.clone(),
            position: Some(level.position.into()),
            fields: fields_file(&level.fields),
            open_ground: level.open_ground,
            side_view: level.side_view,
            tiled: level.foreign.clone(),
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

    pub fn into_model(self, legend: &Legend, free_place: Cell) -> Result<Level> {
        let mut level = Level {
            id: Id::named(&self.id),
            name: self.name,
            position: self.position.map_or(free_place, Into::into),
            fields: fields_model(self.fields)?,
            open_ground: self.open_ground,
            side_view: self.side_view,
            foreign: self.tiled,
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
        level.layers = convert_all(self.layers, |layer| layer.into_model(&level))?;
        level.terrains =
            convert_all(self.terrains, |TerrainLayerFile { name, grid_of, generated, painted }| {
                let (place, grid_of) =
                    (|| format!("terrain layer \"{name}\""), grid_of.as_deref().map(Id::named));
                let generated =
                    legend.read_generated(&generated, level.terrain_size(grid_of)).within(place)?;
                let painted = legend.read_painted(&painted, level.terrain_size(grid_of)).within(place)?;
                Ok(TerrainLayer::from_strata(name, generated, painted).on(grid_of))
            })?;
        level.tell_entities_apart();
        Ok(level)
    }
}

impl LayerFile {
    fn into_model(self, level: &Level) -> Result<Layer> {
        let (spec, cell_size) = (LayerSpec::from(self.settings), self.cell_size.map(Into::into));
        level.validate_layer(&spec, cell_size)?;
        let spare = Cell::from(self.spare.map(i32::from));
        let size =
            level.checked_size(&Layer { cell_size, spare, ..level.new_layer(level.id, spec.clone()) })?;
        let place = || format!("layer \"{}\"", spec.name);
        let read = |rows| rows::read_tiles(rows, size).within(place);
        let (tiles, saved) = (
            TileStrata::new(read(&self.generated)?, read(&self.painted)?),
            rows::read_saved(&self.saved, size).within(place)?,
        );
        let [tint @ .., _] = self.tint.as_deref().map_or(Ok([u8::MAX; 4]), parse_colour)?;
        let cells_or_image = self.picture.map_or(Form::Cells, |id| Form::Image(Id::named(&id)));
        let layer = Layer {
            id: Id::named(&self.id),
            spec,
            form: if self.is_group { Form::Group } else { cells_or_image },
            parent: self.parent.as_deref().map(Id::named),
            visible: !self.hidden,
            locked: self.locked,
            repeat: self.repeat,
            foreign: self.tiled,
            tint,
            parallax: self.parallax.unwrap_or(Style::PLAIN.parallax),
            cell_size,
            spare,
            seed: self.seed,
            saved,
            tiles,
            entities: convert_all(self.entities, EntityFile::into_model)?.into_iter().collect(),
        };
        let has_tiles = !self.painted.is_empty() || !self.generated.is_empty();
        let misplaced =
            has_tiles && !layer.holds_tiles() || !layer.entities.is_empty() && !layer.holds_entities();
        ensure!(
            !misplaced,
            "layer \"{}\" can hold only one of tiles, entities, an image and other layers",
            layer.name()
        );
        Ok(layer)
    }
}
