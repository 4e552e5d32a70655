//! A layer of a level as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{foreign_file, foreign_model, is_default, unless};
use super::entity::{EntityFile, entities_file, entities_model};
use super::layer_spec::LayerSpecFile;
use super::reader::Reader;
use super::tile::TileReader;
use super::tile_rows::{SparseRows, read_imported, read_tiles, write_imported, write_tiles};
use super::word::Word;
use crate::error::{Context, Result, ensure};
use crate::formats::shared::{Members, colour_text, parse_colour};
use crate::grid::{Cell, PixelSize, PixelVector, Size};
use crate::id::{LayerId, TilesetId};
use crate::project::{
    BlendMode, DrawOrder, EntityKind, EntityLayer, ImageLayer, Layer, LayerContent, LayerGrid, Level,
    Overlap, Style, TileLayer, TileStrata,
};
use crate::rules::{LayerSpec, Role};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
pub struct LayerFile {
    id: String,
    settings: LayerSpecFile,
    #[serde(default, skip_serializing_if = "is_default")]
    hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    locked: bool,
    /// Every tile or object on it is in the way.
    #[serde(default, skip_serializing_if = "is_default")]
    solid: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    is_group: bool,
    /// It is an image layer, although it has no `picture`.
    #[serde(default, skip_serializing_if = "is_default")]
    is_image: bool,
    /// The id of the group that the layer is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<String>,
    /// For an image layer, the id of the tileset that is its picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    picture: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tint: Option<String>,
    /// The opacity of the tint, if it is less than 255.
    #[serde(skip_serializing_if = "Option::is_none")]
    tint_alpha: Option<u8>,
    /// How the layer's colours mix with those under it.
    #[serde(default, skip_serializing_if = "is_default")]
    blend: Word<BlendMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parallax: Option<[f64; 2]>,
    /// The offset that an imported file stated, if it has a fraction of a pixel.
    #[serde(skip_serializing_if = "Option::is_none")]
    exact_offset: Option<[f64; 2]>,
    /// Whether an image is repeated across, and whether it is repeated down.
    #[serde(default, skip_serializing_if = "is_default")]
    repeat: [bool; 2],
    /// Entities are drawn in the order of their list, and not from far to near.
    #[serde(default, skip_serializing_if = "is_default")]
    draw_as_listed: bool,
    /// Entities are drawn in the order of the y that Tiled gives them.
    #[serde(default, skip_serializing_if = "is_default")]
    draw_top_down: bool,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Members>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell_size: Option<[i32; 2]>,
    /// Columns and rows more than the level's size calls for.
    #[serde(default, skip_serializing_if = "is_default")]
    spare: [i16; 2],
    /// The seed that rules from LDtk use on this layer.
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u32,
    /// The tiles that an imported file had stored, by the row of their anchors.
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

impl LayerFile {
    pub fn of(layer: &Layer, kinds: &[EntityKind]) -> Self {
        let Style { visible, opacity, offset, tint, tint_alpha, blend, parallax } = layer.style;
        let spec = layer.spec().unwrap_or_else(|| LayerSpec {
            opacity,
            offset,
            ..LayerSpec::new(&layer.name, Role::Replace)
        });
        let grid = layer.grid().copied().unwrap_or_default();
        let mut file = Self {
            id: layer.id.to_string(),
            settings: LayerSpecFile::of(&spec),
            hidden: !visible,
            locked: layer.locked,
            solid: layer.solid,
            is_group: false,
            is_image: false,
            parent: layer.parent.map(|id| id.to_string()),
            picture: None,
            tint: unless(tint, &Style::PLAIN.tint).map(|tint| colour_text(&tint)),
            tint_alpha: unless(tint_alpha, &u8::MAX),
            blend: Word(blend),
            parallax: unless(parallax, &Style::PLAIN.parallax),
            exact_offset: layer.exact_offset.map(PixelVector::to_array),
            repeat: [false; 2],
            draw_as_listed: false,
            draw_top_down: false,
            tiled: foreign_file(&layer.foreign),
            cell_size: grid.cell_size.map(PixelSize::to_array),
            spare: [grid.spare.x as i16, grid.spare.y as i16],
            seed: grid.seed,
            saved: SparseRows::new(),
            generated: SparseRows::new(),
            painted: SparseRows::new(),
            entities: Vec::new(),
        };
        match &layer.content {
            LayerContent::Tiles(tiles) => {
                file.saved = write_imported(&tiles.imported);
                file.generated = write_tiles(tiles.strata.generated());
                file.painted = write_tiles(tiles.strata.painted());
            }
            LayerContent::Entities(content) => {
                file.draw_as_listed = content.order == DrawOrder::AsListed;
                file.draw_top_down = content.order == DrawOrder::TopDown;
                file.entities = entities_file(content.entities.iter(), kinds);
            }
            LayerContent::Image(image) => {
                file.is_image = image.picture.is_none();
                file.picture = image.picture.map(|id| id.to_string());
                file.repeat = image.repeat;
            }
            LayerContent::Group => file.is_group = true,
        }
        file
    }

    pub fn picture(&self) -> Option<TilesetId> {
        self.picture.as_deref().map(TilesetId::named)
    }

    pub fn into_model(mut self, level: &Level, reader: &mut Reader) -> Result<Layer> {
        let spec = self.settings.to_model();
        spec.validate()?;
        let has_tiles = !self.painted.is_empty() || !self.generated.is_empty() || !self.saved.is_empty();
        let has_entities = !self.entities.is_empty();
        let [tint @ .., _alpha] = self.tint.as_deref().map_or(Ok([u8::MAX; 4]), parse_colour)?;
        let content = self.take_content(&spec, level, reader)?;
        let layer = Layer {
            id: LayerId::named(&self.id),
            name: spec.name,
            parent: self.parent.as_deref().map(LayerId::named),
            locked: self.locked,
            solid: self.solid,
            style: Style {
                visible: !self.hidden,
                opacity: spec.opacity,
                offset: spec.offset,
                tint,
                tint_alpha: self.tint_alpha.unwrap_or(u8::MAX),
                blend: self.blend.0,
                parallax: self.parallax.unwrap_or(Style::PLAIN.parallax),
            },
            exact_offset: self.exact_offset.map(Into::into),
            foreign: foreign_model(self.tiled),
            content,
        };
        let would_lose_tiles = has_tiles && !layer.holds_tiles();
        let would_lose_entities = has_entities && !layer.holds_entities();
        ensure!(
            !would_lose_tiles && !would_lose_entities,
            "layer \"{}\" can hold only one of tiles, entities, an image and other layers",
            layer.name
        );
        Ok(layer)
    }

    fn take_content(&mut self, spec: &LayerSpec, level: &Level, reader: &mut Reader) -> Result<LayerContent> {
        if self.is_group {
            return Ok(LayerContent::Group);
        }
        if self.is_image || self.picture.is_some() {
            return Ok(LayerContent::Image(ImageLayer { picture: self.picture(), repeat: self.repeat }));
        }
        let grid = LayerGrid {
            cell_size: self.cell_size.map(Into::into),
            overhang: spec.overhang,
            spare: Cell::from(self.spare.map(i32::from)),
            seed: self.seed,
        };
        let size = level.checked_size(&spec.name, &grid)?;
        let overlap = match spec.role {
            Role::Replace => Overlap::Replace,
            Role::Stack => Overlap::Stack,
            Role::Entities => {
                let order = self.draw_order();
                let entities = entities_model(std::mem::take(&mut self.entities), reader)?;
                let entities = entities.into_iter().collect();
                return Ok(LayerContent::Entities(EntityLayer { grid, order, entities }));
            }
        };
        let tiles = self.read_tile_layer(grid, overlap, size, &reader.tiles);
        Ok(LayerContent::Tiles(tiles.within(|| format!("layer \"{}\"", spec.name))?))
    }

    fn draw_order(&self) -> DrawOrder {
        if self.draw_top_down {
            DrawOrder::TopDown
        } else if self.draw_as_listed {
            DrawOrder::AsListed
        } else {
            DrawOrder::FarToNear
        }
    }

    fn read_tile_layer(
        &self,
        grid: LayerGrid,
        overlap: Overlap,
        size: Size,
        tiles: &TileReader,
    ) -> Result<TileLayer> {
        let generated = read_tiles(&self.generated, size, tiles)?;
        let painted = read_tiles(&self.painted, size, tiles)?;
        let imported = read_imported(&self.saved, size, tiles)?;
        Ok(TileLayer { grid, overlap, strata: TileStrata::new(generated, painted), imported })
    }
}
