//! Tilesets and the settings of their tiles, as they are stored.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, foreign_file, foreign_model, is_default};
use super::field::{FieldsFile, fields_file, fields_model};
use super::image::ImageFile;
use super::migrate::{Membership, merge_collections};
use super::shape::OutlineFile;
use super::tile::TileReader;
use super::wang::WangSetFile;
use super::word::Word;
use crate::error::{Result, ensure, error};
use crate::formats::shared::{Members, colour_text, parse_colour};
use crate::grid::{Cell, Pixel, PixelRect, PixelSize};
use crate::id::TilesetId;
use crate::names::ensure_distinct;
use crate::tileset::{
    Alignment, AnimationFrame, FillMode, Images, Picture, RenderSize, SheetLayout, TileInfo, Tileset,
};

/// A sheet or one picture, which has `image` and `tile_size`, or else a collection, which has `pictures`.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesetFile {
    id: String,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<ImageFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tile_size: Option<[i32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    margin: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    spacing: i32,
    /// The top-left pixel of an RPG Maker A2 block, whose 47 tiles are assembled into the sheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    a2_block: Option<[i32; 2]>,
    /// The whole image is one picture, for image layers.
    #[serde(default, skip_serializing_if = "is_default")]
    picture: bool,
    /// The part of the image that the picture is: its top-left pixel, and the one past its bottom-right.
    #[serde(skip_serializing_if = "Option::is_none")]
    crop: Option<CropFile>,
    /// The size that the picture is stretched to, after cropping.
    #[serde(skip_serializing_if = "Option::is_none")]
    stretch: Option<[i32; 2]>,
    /// Before version 3, for a picture in a collection: the id of its first picture, and this one's number.
    #[serde(skip_serializing)]
    #[schemars(skip)]
    member: Option<(String, u32)>,
    /// The pictures of a collection. Picture n is the tile in column n % 16384 of row n / 16384.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<PictureFile>,
    /// How far its tiles are drawn from where they stand, in pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    offset: [i32; 2],
    /// Whether a tile on a grid is drawn at its own size or at the cell's.
    #[serde(default, skip_serializing_if = "is_default")]
    render_size: Word<RenderSize>,
    /// How a tile fills a box of another size than its own.
    #[serde(default, skip_serializing_if = "is_default")]
    fill_mode: Word<FillMode>,
    /// The point of an entity's box that Tiled calls its position.
    #[serde(default, skip_serializing_if = "is_default")]
    alignment: Word<Alignment>,
    /// Pixels of this colour are transparent.
    #[serde(skip_serializing_if = "Option::is_none")]
    key_color: Option<String>,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Members>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<TileFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wang_sets: Vec<WangSetFile>,
}

type CropFile = [[i32; 2]; 2];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PictureFile {
    number: u32,
    image: ImageFile,
    /// The size of the stripes that stand in for an image that cannot be read.
    size: [i32; 2],
    /// The part of the image that the picture is: its top-left pixel, and the one past its bottom-right.
    #[serde(skip_serializing_if = "Option::is_none")]
    crop: Option<CropFile>,
    /// The size that the picture is stretched to, after cropping.
    #[serde(skip_serializing_if = "Option::is_none")]
    stretch: Option<[i32; 2]>,
    /// Pixels of this colour are transparent.
    #[serde(skip_serializing_if = "Option::is_none")]
    key_color: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TileFile {
    /// The tile's column and row.
    at: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    solid: bool,
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
    /// Each frame's column and row, and its milliseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    animation: Vec<([i32; 2], u32)>,
    /// Collision shapes, in the tile's pixels.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    shapes: Vec<OutlineFile>,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: Option<Members>,
}

/// The tilesets of a file, and the reader for its tiles. `shown_by_layers` are the pictures of its image layers.
pub fn read_tilesets(
    files: Vec<TilesetFile>,
    folder: &Path,
    shown_by_layers: &HashSet<TilesetId>,
) -> Result<(Vec<Tileset>, TileReader)> {
    let mut stored = Vec::new();
    for mut file in files {
        let membership = file
            .member
            .take()
            .map(|(collection, number)| Membership { collection: TilesetId::named(&collection), number });
        let tileset = file.into_model(folder)?;
        // An image layer needs a tileset that is only its picture, so that one joins no collection.
        let is_shown = shown_by_layers.contains(&tileset.id);
        stored.push((tileset, if is_shown { None } else { membership }));
    }
    ensure_distinct("tileset id", stored.iter().map(|(tileset, _)| tileset.id.to_string()))?;
    merge_collections(stored)
}

pub fn tilesets_file(tilesets: &[Tileset], folder: &Path) -> Result<Vec<TilesetFile>> {
    convert_all(tilesets, |tileset| TilesetFile::of(tileset, folder))
}

impl TilesetFile {
    fn of(tileset: &Tileset, folder: &Path) -> Result<Self> {
        let mut file = Self {
            id: tileset.id.to_string(),
            name: tileset.name.clone(),
            offset: tileset.offset.to_array(),
            render_size: Word(tileset.render_size),
            fill_mode: Word(tileset.fill_mode),
            alignment: Word(tileset.alignment),
            tiled: foreign_file(&tileset.foreign),
            tiles: tileset.tiles.iter().map(|(&at, info)| TileFile::of(at, info)).collect(),
            wang_sets: WangSetFile::of_all(&tileset.wang_sets),
            ..Self::default()
        };
        match &tileset.images {
            Images::Sheet(layout) => {
                file.image = Some(ImageFile::of(&layout.image, folder)?);
                file.tile_size = Some(layout.tile_size.to_array());
                file.margin = layout.margin;
                file.spacing = layout.spacing;
                file.a2_block = layout.a2_block.map(Pixel::to_array);
                file.key_color = layout.key_colour.map(|key| colour_text(&key));
            }
            Images::Picture(picture) => {
                let stored = PictureFile::of(0, picture, folder)?;
                file.picture = true;
                file.image = Some(stored.image);
                file.tile_size = Some(stored.size);
                file.crop = stored.crop;
                file.stretch = stored.stretch;
                file.key_color = stored.key_color;
            }
            Images::Collection(pictures) => {
                for (&number, picture) in pictures.iter() {
                    file.pictures.push(PictureFile::of(number, picture, folder)?);
                }
            }
        }
        Ok(file)
    }

    fn into_model(mut self, folder: &Path) -> Result<Tileset> {
        let images = self.take_images(folder)?;
        let mut tiles = BTreeMap::new();
        for tile in self.tiles {
            tiles.insert(Cell::from(tile.at), tile.into_model()?);
        }
        let tileset = Tileset {
            id: TilesetId::named(&self.id),
            name: self.name,
            images,
            offset: self.offset.into(),
            render_size: self.render_size.0,
            fill_mode: self.fill_mode.0,
            alignment: self.alignment.0,
            foreign: foreign_model(self.tiled),
            tiles: Arc::new(tiles),
            wang_sets: WangSetFile::all_into_model(self.wang_sets)?.into(),
        };
        tileset.validate()?;
        Ok(tileset)
    }

    fn take_images(&mut self, folder: &Path) -> Result<Images> {
        let name = &self.name;
        let pictures = std::mem::take(&mut self.pictures);
        let (image, size) = match (self.image.take(), self.tile_size) {
            (Some(image), Some(size)) if pictures.is_empty() => (image, size),
            (None, None) if !pictures.is_empty() => return collection_model(pictures, name, folder),
            _ => {
                return Err(error!(
                    "tileset \"{name}\" needs either \"image\" and \"tile_size\", or \"pictures\""
                ));
            }
        };
        let key_color = self.key_color.take();
        if self.picture {
            ensure!(self.a2_block.is_none(), "tileset \"{name}\" cannot be both a picture and an A2 block");
            let picture =
                PictureFile { number: 0, image, size, crop: self.crop, stretch: self.stretch, key_color };
            return Ok(Images::Picture(picture.into_model(folder)?));
        }
        Ok(Images::Sheet(SheetLayout {
            image: image.into_model(folder)?,
            tile_size: size.into(),
            margin: self.margin,
            spacing: self.spacing,
            a2_block: self.a2_block.map(Into::into),
            key_colour: parse_key_colour(key_color.as_deref())?,
        }))
    }
}

fn collection_model(files: Vec<PictureFile>, name: &str, folder: &Path) -> Result<Images> {
    let mut pictures = BTreeMap::new();
    for file in files {
        let number = file.number;
        let earlier = pictures.insert(number, file.into_model(folder)?);
        ensure!(earlier.is_none(), "tileset \"{name}\" has more than one picture {number}");
    }
    Ok(Images::Collection(Arc::new(pictures)))
}

fn parse_key_colour(text: Option<&str>) -> Result<Option<[u8; 3]>> {
    let Some(text) = text else { return Ok(None) };
    let [colour @ .., _alpha] = parse_colour(text)?;
    Ok(Some(colour))
}

impl PictureFile {
    fn of(number: u32, picture: &Picture, folder: &Path) -> Result<Self> {
        Ok(Self {
            number,
            image: ImageFile::of(&picture.image, folder)?,
            size: picture.placeholder_size.to_array(),
            crop: picture.crop.map(|crop| [crop.min.to_array(), crop.max.to_array()]),
            stretch: picture.stretch.map(PixelSize::to_array),
            key_color: picture.key_colour.map(|key| colour_text(&key)),
        })
    }

    fn into_model(self, folder: &Path) -> Result<Picture> {
        Ok(Picture {
            image: self.image.into_model(folder)?,
            placeholder_size: self.size.into(),
            crop: self.crop.map(|[min, max]| PixelRect::new(min.into(), max.into())),
            stretch: self.stretch.map(Into::into),
            key_colour: parse_key_colour(self.key_color.as_deref())?,
        })
    }
}

impl TileFile {
    fn of(at: Cell, info: &TileInfo) -> Self {
        Self {
            at: at.into(),
            name: info.name.clone(),
            solid: info.solid,
            fields: fields_file(&info.fields),
            animation: info.animation.iter().map(|frame| (frame.at.into(), frame.milliseconds)).collect(),
            shapes: info.shapes.iter().map(Into::into).collect(),
            tiled: foreign_file(&info.foreign),
        }
    }

    fn into_model(self) -> Result<TileInfo> {
        let frames = self
            .animation
            .into_iter()
            .map(|(at, milliseconds)| AnimationFrame { at: at.into(), milliseconds });
        Ok(TileInfo {
            name: self.name,
            fields: fields_model(self.fields)?,
            solid: self.solid,
            animation: frames.collect(),
            shapes: self.shapes.into_iter().map(Into::into).collect(),
            foreign: foreign_model(self.tiled),
        })
    }
}
