//! Tilesets, the tiles that refer into them, and their pixels.

mod decode;
mod info;
pub mod quarters;
mod sheet;
mod tile;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use decode::IMAGE_EXTENSIONS;
pub use info::{AnimationFrame, TileInfo};
pub use sheet::{Sheet, Sheets};
pub use tile::{Flips, Paint, Tile};

use crate::error::{Context, Result, ensure};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;

/// The longest side of a tile or a cell, in pixels.
pub const MAX_TILE_SIDE: i32 = 1024;
/// The longest side of a sheet, in pixels: the smallest GPU texture limit.
pub const MAX_IMAGE_SIDE: u32 = 8192;
/// The tile size that built-in art is drawn at.
pub const BUILTIN_TILE: i32 = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ImageSource {
    Builtin(String),
    /// Absolute in memory; files store it relative to themselves.
    File(PathBuf),
}

/// A picture's place among others, as one of Tiled's collections of images has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The id of the first picture.
    pub collection: Id,
    pub id: u32,
}

/// How an image is cut into tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tileset {
    pub id: Id,
    pub name: String,
    pub image: ImageSource,
    pub tile_size: Size,
    pub margin: i32,
    pub spacing: i32,
    /// The top-left pixel of an RPG Maker A2 block. The sheet is then the tiles assembled from it.
    pub a2_block: Option<Cell>,
    /// The whole image is its one tile, whatever `tile_size` says. Image layers show these.
    pub is_picture: bool,
    /// The part of the image that the picture is.
    pub crop: Option<Rect>,
    /// The size that the picture is stretched to, after cropping.
    pub stretch: Option<Size>,
    pub member: Option<Member>,
    /// How far its tiles are drawn from where they stand, in pixels.
    pub offset: Cell,
    /// Pixels of this colour are transparent.
    pub key_colour: Option<[u8; 3]>,
    pub foreign: crate::foreign::Foreign,
    /// By column and row; only those that anything is said about.
    pub tiles: Arc<BTreeMap<Cell, TileInfo>>,
}

impl Tileset {
    pub fn new(id: Id, name: impl Into<String>, image: ImageSource, tile_size: Size) -> Self {
        let (name, tiles) = (name.into(), Arc::default());
        Self {
            id,
            name,
            image,
            tile_size,
            margin: 0,
            spacing: 0,
            a2_block: None,
            is_picture: false,
            crop: None,
            stretch: None,
            member: None,
            offset: Cell::ZERO,
            key_colour: None,
            foreign: None,
            tiles,
        }
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.image, ImageSource::Builtin(_))
    }

    pub fn is_resampled(&self) -> bool {
        self.is_builtin() && self.tile_size != Size::square(BUILTIN_TILE)
    }

    /// Whether its pixels differ from those of its image.
    pub fn is_derived(&self) -> bool {
        self.is_resampled() || self.a2_block.is_some() || self.key_colour.is_some() || self.stretch.is_some()
    }

    pub fn validate(&self) -> Result<()> {
        ensure_tile_size(&format!("the tile size of tileset \"{}\"", self.name), self.tile_size)?;
        let (block, crop) = (self.a2_block.unwrap_or_default(), self.crop.unwrap_or_default());
        ensure!(
            self.offset.reach().max(crop.min.reach()).max(crop.max.reach()) <= MAX_IMAGE_SIDE as i32
                && self.member.is_none_or(|it| it.id < 1 << 24),
            "the offset, the crop or the id of tileset \"{}\" is out of range",
            self.name
        );
        let sides = self.stretch.into_iter().flat_map(<[i32; 2]>::from);
        ensure!(
            sides.into_iter().all(|side| (1..=MAX_IMAGE_SIDE as i32).contains(&side)),
            "tileset \"{}\" is stretched past the limit of {MAX_IMAGE_SIDE} pixels",
            self.name
        );
        ensure!(
            block.reach() <= MAX_IMAGE_SIDE as i32,
            "the block of tileset \"{}\" lies beyond any image",
            self.name
        );
        ensure!(
            [self.margin, self.spacing].iter().all(|gap| (0..=MAX_TILE_SIDE).contains(gap)),
            "the margin and spacing of tileset \"{}\" must be from 0 to {MAX_TILE_SIDE}",
            self.name
        );
        for (&at, info) in self.tiles.iter() {
            let place = || format!("tile {at} of tileset \"{}\"", self.name);
            ensure!(Tile::is_place(at), "{} lies beyond any sheet", place());
            info.validate().within(place)?;
        }
        Ok(())
    }

    /// The columns and rows of an image. As in Tiled, the far margin need not be there.
    pub fn tiles_in(&self, image: Size) -> Size {
        if self.is_picture {
            return Size::square(1);
        }
        let count =
            |pixels: i32, tile: i32| ((pixels - self.margin + self.spacing) / (tile + self.spacing)).max(0);
        Size::new(count(image.width, self.tile_size.width), count(image.height, self.tile_size.height))
    }

    pub fn pixels_of(&self, at: Cell) -> Rect {
        let pitch = Size::new(self.tile_size.width + self.spacing, self.tile_size.height + self.spacing);
        let corner = self
            .crop
            .filter(|_| self.is_picture)
            .map_or(Cell::new(self.margin, self.margin), |crop| crop.min);
        Rect::at(pitch.scale(at) + corner, self.tile_size)
    }
}

pub fn size_of(image: &image::RgbaImage) -> Size {
    Size::new(image.width() as i32, image.height() as i32)
}

pub fn ensure_tile_size(what: &str, size: Size) -> Result<()> {
    ensure!(
        [size.width, size.height].iter().all(|side| (1..=MAX_TILE_SIDE).contains(side)),
        "{what} is {size}; each side must be from 1 to {MAX_TILE_SIDE} pixels"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margin_and_spacing_place_tiles_as_tiled_does() {
        for (side, margin, start) in [(67, 0, 17), (71, 2, 19)] {
            let image = ImageSource::Builtin(String::new());
            let tileset = Tileset { margin, spacing: 1, ..Tileset::new(Id(1), "t", image, Size::square(16)) };
            assert_eq!(tileset.tiles_in(Size::square(side)), Size::square(4));
            assert_eq!(tileset.pixels_of(Cell::new(1, 1)).min, Cell::new(start, start));
        }
    }
}
