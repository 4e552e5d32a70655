//! A tileset: which images its tiles come from, and how they are cut.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::image_source::ImageSource;
use super::info::TileInfo;
use super::limits::{BUILTIN_TILE, MAX_IMAGE_SIDE, MAX_TILE_SIDE, ensure_tile_size};
use super::placement::{Alignment, FillMode, RenderSize};
use super::tile::Tile;
use super::wang::WangSet;
use crate::error::{Context, Result, ensure};
use crate::foreign::Foreign;
use crate::grid::{Cell, CellSize, Pixel, PixelOffset, PixelRect, PixelSize, Reach, Size};
use crate::id::TilesetId;

const PICTURE_NUMBER_LIMIT: u32 = 1 << 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tileset {
    pub id: TilesetId,
    pub name: String,
    pub images: Images,
    /// How far its tiles are drawn from where they stand.
    pub offset: PixelOffset,
    pub render_size: RenderSize,
    pub fill_mode: FillMode,
    pub alignment: Alignment,
    pub foreign: Foreign,
    /// The tiles that have a name, fields or other settings, by [`Tile::at`].
    pub tiles: Arc<BTreeMap<Cell, TileInfo>>,
    pub wang_sets: Arc<[WangSet]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Images {
    /// One image, cut into equal tiles.
    Sheet(SheetLayout),
    /// A picture for each tile, by [`Tile::picture_number`]. There is at least one.
    Collection(Arc<BTreeMap<u32, Picture>>),
    /// The one picture that an image layer shows. The palette does not offer it.
    Picture(Picture),
}

/// How one image is cut into tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SheetLayout {
    pub image: ImageSource,
    pub tile_size: PixelSize,
    pub margin: i32,
    pub spacing: i32,
    /// The top-left pixel of an RPG Maker A2 block. The sheet is then the tiles assembled from that block.
    pub a2_block: Option<Pixel>,
    /// Pixels of this colour are transparent.
    pub key_colour: Option<[u8; 3]>,
}

/// An image, or a part of one, that is a single tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub image: ImageSource,
    /// The size of the stripes that stand in for an image that cannot be read.
    pub placeholder_size: PixelSize,
    /// The part of the image that shows.
    pub crop: Option<PixelRect>,
    /// The size that the picture is stretched to, after cropping.
    pub stretch: Option<PixelSize>,
    /// Pixels of this colour are transparent.
    pub key_colour: Option<[u8; 3]>,
}

impl Tileset {
    pub fn new(id: TilesetId, name: impl Into<String>, images: Images) -> Self {
        Self {
            id,
            name: name.into(),
            images,
            offset: PixelOffset::zero(),
            render_size: RenderSize::default(),
            fill_mode: FillMode::default(),
            alignment: Alignment::default(),
            foreign: Foreign::default(),
            tiles: Arc::default(),
            wang_sets: Arc::default(),
        }
    }

    /// A sheet with no margin or spacing.
    pub fn sheet(id: TilesetId, name: impl Into<String>, image: ImageSource, tile_size: PixelSize) -> Self {
        Self::new(id, name, Images::Sheet(SheetLayout::new(image, tile_size)))
    }

    /// How the image is cut, if this is a sheet.
    pub fn layout(&self) -> Option<&SheetLayout> {
        match &self.images {
            Images::Sheet(layout) => Some(layout),
            Images::Collection(_) | Images::Picture(_) => None,
        }
    }

    pub fn layout_mut(&mut self) -> Option<&mut SheetLayout> {
        match &mut self.images {
            Images::Sheet(layout) => Some(layout),
            Images::Collection(_) | Images::Picture(_) => None,
        }
    }

    pub fn is_builtin(&self) -> bool {
        self.layout().is_some_and(|layout| layout.image.is_builtin())
    }

    /// Whether a designer can paint with it, which is so unless it is an image layer's picture.
    pub fn is_paintable(&self) -> bool {
        !matches!(self.images, Images::Picture(_))
    }

    /// Built-in art is resampled to the size of the cells. Any other tileset stays as it is.
    pub fn fit_builtin_art(&mut self, cell_size: PixelSize) {
        if let Some(layout) = self.layout_mut()
            && layout.image.is_square_art()
        {
            layout.tile_size = cell_size;
        }
    }

    /// The size of one of its tiles, as far as it is known without the image.
    pub fn size_of_tile(&self, tile: Tile) -> Option<PixelSize> {
        let picture = match &self.images {
            Images::Sheet(layout) => return Some(layout.tile_size),
            Images::Collection(pictures) => pictures.get(&tile.picture_number())?,
            Images::Picture(picture) => picture,
        };
        Some(picture.crop.map_or(picture.placeholder_size, |crop| crop.size()))
    }

    /// The image of a sheet or a picture, or each image of a collection.
    pub fn sources(&self) -> Vec<&ImageSource> {
        match &self.images {
            Images::Sheet(layout) => vec![&layout.image],
            Images::Collection(pictures) => pictures.values().map(|picture| &picture.image).collect(),
            Images::Picture(picture) => vec![&picture.image],
        }
    }

    pub fn sources_mut(&mut self) -> Vec<&mut ImageSource> {
        match &mut self.images {
            Images::Sheet(layout) => vec![&mut layout.image],
            Images::Collection(pictures) => {
                Arc::make_mut(pictures).values_mut().map(|picture| &mut picture.image).collect()
            }
            Images::Picture(picture) => vec![&mut picture.image],
        }
    }

    /// The longest side that the tileset states for any of its tiles.
    pub fn longest_tile_side(&self) -> i32 {
        match &self.images {
            Images::Sheet(layout) => layout.tile_size.reach(),
            Images::Collection(pictures) => {
                pictures.values().map(|picture| picture.placeholder_size.reach()).max().unwrap_or(0)
            }
            Images::Picture(picture) => picture.placeholder_size.reach(),
        }
    }

    pub fn validate(&self) -> Result<()> {
        let name = &self.name;
        match &self.images {
            Images::Sheet(layout) => layout.validate(name)?,
            Images::Picture(picture) => picture.validate(name)?,
            Images::Collection(pictures) => {
                ensure!(!pictures.is_empty(), "tileset \"{name}\" has no pictures");
                for (&number, picture) in pictures.iter() {
                    ensure_in_range(number < PICTURE_NUMBER_LIMIT, name)?;
                    picture.validate(name)?;
                }
            }
        }
        ensure_in_range(self.offset.reach() <= MAX_IMAGE_SIDE as i32, name)?;
        for (&at, info) in self.tiles.iter() {
            let place = || format!("tile {at} of tileset \"{name}\"");
            ensure!(Tile::is_place(at), "{} lies beyond any sheet", place());
            info.validate().within(place)?;
        }
        for set in self.wang_sets.iter() {
            set.validate().within(|| format!("tileset \"{name}\""))?;
        }
        Ok(())
    }
}

fn ensure_in_range(is_in_range: bool, tileset: &str) -> Result<()> {
    ensure!(is_in_range, "the offset, the crop or the id of tileset \"{tileset}\" is out of range");
    Ok(())
}

impl SheetLayout {
    pub fn new(image: ImageSource, tile_size: PixelSize) -> Self {
        Self { image, tile_size, margin: 0, spacing: 0, a2_block: None, key_colour: None }
    }

    /// Whether it is built-in art at another size than it was drawn at.
    pub fn is_resampled(&self) -> bool {
        self.image.is_square_art() && self.tile_size != PixelSize::splat(BUILTIN_TILE)
    }

    /// The columns and rows of an image. As in Tiled, the far margin need not be there.
    pub fn tiles_in(&self, image: PixelSize) -> Size {
        let count =
            |pixels: i32, tile: i32| ((pixels - self.margin + self.spacing) / (tile + self.spacing)).max(0);
        Size::new(count(image.width, self.tile_size.width), count(image.height, self.tile_size.height))
    }

    /// Where the tile in this column and row is on the image.
    pub fn pixels_of(&self, at: Cell) -> PixelRect {
        let pitch = self.tile_size + PixelSize::splat(self.spacing);
        let corner = pitch.corner_of(at) + PixelOffset::splat(self.margin);
        PixelRect::from_origin_and_size(corner, self.tile_size)
    }

    fn validate(&self, tileset: &str) -> Result<()> {
        ensure_tile_size(&format!("the tile size of tileset \"{tileset}\""), self.tile_size)?;
        ensure!(
            self.a2_block.is_none_or(|corner| corner.reach() <= MAX_IMAGE_SIDE as i32),
            "the block of tileset \"{tileset}\" lies beyond any image"
        );
        let gaps = 0..=MAX_TILE_SIDE;
        ensure!(
            gaps.contains(&self.margin) && gaps.contains(&self.spacing),
            "the margin and spacing of tileset \"{tileset}\" must be from 0 to {MAX_TILE_SIDE}"
        );
        Ok(())
    }
}

impl Picture {
    /// The whole of an image, as it is.
    pub fn new(image: ImageSource, placeholder_size: PixelSize) -> Self {
        Self { image, placeholder_size, crop: None, stretch: None, key_colour: None }
    }

    fn validate(&self, tileset: &str) -> Result<()> {
        ensure_tile_size(&format!("the tile size of tileset \"{tileset}\""), self.placeholder_size)?;
        if let Some(crop) = self.crop {
            ensure_in_range(crop.min.reach().max(crop.max.reach()) <= MAX_IMAGE_SIDE as i32, tileset)?;
        }
        if let Some(size) = self.stretch {
            let sides = 1..=MAX_IMAGE_SIDE as i32;
            ensure!(
                sides.contains(&size.width) && sides.contains(&size.height),
                "tileset \"{tileset}\" is stretched past the limit of {MAX_IMAGE_SIDE} pixels"
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margin_and_spacing_place_tiles_as_tiled_does() {
        for (side, margin, start) in [(67, 0, 17), (71, 2, 19)] {
            let image = ImageSource::Builtin(String::new());
            let layout = SheetLayout { margin, spacing: 1, ..SheetLayout::new(image, PixelSize::splat(16)) };
            assert_eq!(layout.tiles_in(PixelSize::splat(side)), Size::square(4));
            assert_eq!(layout.pixels_of(Cell::new(1, 1)).min, Pixel::splat(start));
        }
    }
}
