use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{FieldsFile, OutlineFile, colour_text, fields_file, fields_model, parse_colour};
use super::{convert_all, is_default};
use crate::error::{Result, error};
use crate::formats::files::{reference, resolve};
use crate::grid::{Cell, Rect};
use crate::id::Id;
use crate::tileset::{AnimationFrame, Flips, ImageSource, Member, Tile, TileInfo, Tileset};

const FLIP_LETTERS: [(char, Flips); 3] =
    [('h', Flips::HORIZONTAL), ('v', Flips::VERTICAL), ('d', Flips::DIAGONAL)];

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TilesetFile {
    id: String,
    name: String,
    image: ImageFile,
    tile_size: [i32; 2],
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
    crop: Option<[[i32; 2]; 2]>,
    /// The size that the picture is stretched to, after cropping.
    #[serde(skip_serializing_if = "Option::is_none")]
    stretch: Option<[i32; 2]>,
    /// For a picture in a collection: the id of its first picture, and this one's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Option<(String, u32)>,
    /// How far its tiles are drawn from where they stand, in pixels.
    #[serde(default, skip_serializing_if = "is_default")]
    offset: [i32; 2],
    /// Pixels of this colour are transparent.
    #[serde(skip_serializing_if = "Option::is_none")]
    key_color: Option<String>,
    /// What a Tiled file said that Warren cannot edit, to be written back.
    #[serde(skip_serializing_if = "Option::is_none")]
    tiled: crate::foreign::Foreign,

    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<TileFile>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TileFile {
    /// Its column and row.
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
    tiled: crate::foreign::Foreign,
}

impl TileFile {
    fn of((&at, info): (&Cell, &TileInfo)) -> Self {
        Self {
            at: at.into(),
            name: info.name.clone(),
            solid: info.solid,
            tiled: info.foreign.clone(),
            fields: fields_file(&info.fields),
            animation: info.animation.iter().map(|frame| (frame.at.into(), frame.milliseconds)).collect(),
            shapes: info.shapes.iter().cloned().map(Into::into).collect(),
        }
    }

    fn into_model(self) -> Result<(Cell, TileInfo)> {
        let frame = |(at, milliseconds): ([i32; 2], u32)| AnimationFrame { at: at.into(), milliseconds };
        let info = TileInfo {
            name: self.name,
            fields: fields_model(self.fields)?,
            solid: self.solid,
            foreign: self.tiled,
            animation: self.animation.into_iter().map(frame).collect(),
            shapes: self.shapes.into_iter().map(Into::into).collect(),
        };
        Ok((self.at.into(), info))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum ImageFile {
    Builtin(String),
    /// Relative to the file that names it.
    File(String),
}

impl TilesetFile {
    pub fn of(tileset: &Tileset, folder: &Path) -> Result<Self> {
        let image = match &tileset.image {
            ImageSource::Builtin(name) => ImageFile::Builtin(name.clone()),
            ImageSource::File(path) => ImageFile::File(reference(path, folder)?),
        };
        let Tileset { margin, spacing, .. } = *tileset;
        Ok(Self {
            id: tileset.id.to_string(),
            name: tileset.name.clone(),
            image,
            tile_size: tileset.tile_size.into(),
            margin,
            spacing,
            a2_block: tileset.a2_block.map(Into::into),
            picture: tileset.is_picture,
            crop: tileset.crop.map(|crop| [crop.min.into(), crop.max.into()]),
            stretch: tileset.stretch.map(Into::into),
            member: tileset.member.map(|it| (it.collection.to_string(), it.id)),
            offset: tileset.offset.into(),
            key_color: tileset.key_colour.map(|key| colour_text(&key)),
            tiled: tileset.foreign.clone(),
            tiles: tileset.tiles.iter().map(TileFile::of).collect(),
        })
    }

    pub fn into_model(self, folder: &Path) -> Result<Tileset> {
        let image = match self.image {
            ImageFile::Builtin(name) => ImageSource::Builtin(name),
            ImageFile::File(path) => ImageSource::File(resolve(&path, folder)?),
        };
        let Self { margin, spacing, .. } = self;
        let tileset = Tileset {
            margin,
            spacing,
            a2_block: self.a2_block.map(Into::into),
            is_picture: self.picture,
            crop: self.crop.map(|[min, max]| Rect { min: min.into(), max: max.into() }),
            stretch: self.stretch.map(Into::into),
            member: self.member.map(|(collection, id)| Member { collection: Id::named(&collection), id }),
            offset: self.offset.into(),
            key_colour: self.key_color.as_deref().map(parse_colour).transpose()?.map(|[key @ .., _]| key),
            foreign: self.tiled,
            tiles: Arc::new(convert_all(self.tiles, TileFile::into_model)?.into_iter().collect()),
            ..Tileset::new(Id::named(&self.id), self.name, image, self.tile_size.into())
        };
        tileset.validate().map(|()| tileset)
    }
}

/// `tileset:column,row`, and then `:` and its flips if it has any.
pub fn tile_text(tile: Tile) -> String {
    format!("{}:{}", tile.tileset, place_text(tile))
}

pub fn place_text(tile: Tile) -> String {
    let mut text = format!("{},{}", tile.column, tile.row);
    if tile.flips != Flips::NONE {
        let letters: String =
            FLIP_LETTERS.iter().filter(|flip| tile.flips.has(flip.1)).map(|flip| flip.0).collect();
        _ = write!(text, ":{letters}");
    }
    text
}

pub fn parse_tile(text: &str) -> Result<Tile> {
    let tile = text.split_once(':').and_then(|(tileset, place)| parse_place(place, Id::named(tileset)));
    tile.ok_or_else(|| error!("\"{text}\" is not a tile; write tileset:column,row, such as \"classic:3,0\""))
}

pub fn parse_place(text: &str, tileset: Id) -> Option<Tile> {
    let (place, letters) = text.split_once(':').unwrap_or((text, ""));
    let (column, row) = place.split_once(',')?;
    let index = |text: &str| text.trim().parse().ok().filter(|&index| index <= Tile::MAX_INDEX);
    let bit = |letter| FLIP_LETTERS.iter().find(|flip| flip.0 == letter).map(|flip| flip.1.bits());
    let bits = letters.chars().try_fold(0, |bits, letter| Some(bits | bit(letter)?))?;
    Some(Tile { tileset, column: index(column)?, row: index(row)?, flips: Flips::from_bits(bits) })
}
