//! One decoded image of a tileset, ready to draw tiles from.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use image::{Rgba, RgbaImage, imageops};

use super::image_source::{ImageSource, size_of};
use super::limits::{BUILTIN_TILE, MAX_IMAGE_SIDE};
use super::marker::marker_image;
use super::model::{Images, Picture, SheetLayout, Tileset};
use super::placement::RenderSize;
use super::quarters;
use super::tile::Tile;
use crate::error::{Context, Error, Result, ensure};
use crate::grid::{Cell, PixelRect, PixelSize, Size, pixels_in};
use crate::id::TilesetId;

const PLACEHOLDER_STRIPES: [Rgba<u8>; 2] = [Rgba([170, 60, 150, 255]), Rgba([50, 30, 60, 255])];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SheetId {
    pub tileset: TilesetId,
    /// The picture's number, if the tileset is a collection.
    pub picture: Option<u32>,
}

/// How one image becomes tiles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cut {
    Grid(SheetLayout),
    Picture(Picture),
}

impl Cut {
    /// Each image of a tileset, with the id of its sheet.
    pub(super) fn all_of(tileset: &Tileset) -> Vec<(SheetId, Self)> {
        let id = |picture| SheetId { tileset: tileset.id, picture };
        match &tileset.images {
            Images::Sheet(layout) => vec![(id(None), Self::Grid(layout.clone()))],
            Images::Picture(picture) => vec![(id(None), Self::Picture(picture.clone()))],
            Images::Collection(pictures) => pictures
                .iter()
                .map(|(&number, picture)| (id(Some(number)), Self::Picture(picture.clone())))
                .collect(),
        }
    }

    pub fn source(&self) -> &ImageSource {
        match self {
            Self::Grid(layout) => &layout.image,
            Self::Picture(picture) => &picture.image,
        }
    }

    /// Whether the sheet's pixels differ from those of its image file.
    pub fn is_derived(&self) -> bool {
        match self {
            Self::Grid(layout) => {
                layout.is_resampled() || layout.a2_block.is_some() || layout.key_colour.is_some()
            }
            Self::Picture(picture) => picture.key_colour.is_some() || picture.stretch.is_some(),
        }
    }
}

/// The pixels of a sheet, or of one picture.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub id: SheetId,
    pub tileset: Arc<Tileset>,
    pub cut: Cut,
    pub image: Arc<RgbaImage>,
    /// Why `image` is a placeholder, which then stands for every tile.
    pub problem: Option<Error>,
}

impl Sheet {
    /// The first sheet of a tileset, made from pixels that are decoded already.
    pub fn new(tileset: &Tileset, image: Arc<RgbaImage>) -> Result<Self> {
        tileset.validate()?;
        let (id, cut) = Cut::all_of(tileset).swap_remove(0);
        Self::derive(id, Arc::new(tileset.clone()), cut, image)
    }

    pub(super) fn derive(
        id: SheetId,
        tileset: Arc<Tileset>,
        cut: Cut,
        image: Arc<RgbaImage>,
    ) -> Result<Self> {
        let image = match &cut {
            Cut::Grid(layout) => derive_grid(layout, image, &tileset.name)?,
            Cut::Picture(picture) => derive_picture(picture, image),
        };
        Ok(Self { id, tileset, cut, image, problem: None })
    }

    pub(super) fn placeholder(id: SheetId, tileset: Arc<Tileset>, cut: Cut, problem: Error) -> Self {
        let size = match &cut {
            Cut::Grid(layout) => layout.tile_size,
            Cut::Picture(picture) => picture.placeholder_size,
        };
        let stripe = |x: u32, y: u32| PLACEHOLDER_STRIPES[((x + y) / 4 % 2) as usize];
        let image = Arc::new(RgbaImage::from_fn(size.width as u32, size.height as u32, stripe));
        Self { id, tileset, cut, image, problem: Some(problem) }
    }

    /// The sheet whose one tile stands for any tile that is not there. It belongs to no project.
    pub fn marker() -> &'static Self {
        static MARKER: LazyLock<Sheet> = LazyLock::new(|| {
            let size = PixelSize::splat(BUILTIN_TILE);
            let picture = Picture::new(ImageSource::Builtin(String::new()), size);
            let tileset = Tileset::new(TilesetId(0), "", Images::Picture(picture.clone()));
            Sheet {
                // No collection has a picture with this number.
                id: SheetId { tileset: tileset.id, picture: Some(u32::MAX) },
                tileset: Arc::new(Tileset { render_size: RenderSize::Grid, ..tileset }),
                cut: Cut::Picture(picture),
                image: Arc::new(marker_image(size)),
                problem: None,
            }
        });
        &MARKER
    }

    pub fn is_marker(&self) -> bool {
        self.id == Self::marker().id
    }

    pub fn source(&self) -> &ImageSource {
        self.cut.source()
    }

    /// The image file that could not be read, for which another can be chosen.
    pub fn missing_image(&self) -> Option<&Path> {
        match self.source() {
            ImageSource::File(path) if self.problem.is_some() => Some(path),
            _ => None,
        }
    }

    /// How the image is cut into tiles, unless it is a picture.
    pub fn layout(&self) -> Option<&SheetLayout> {
        match &self.cut {
            Cut::Grid(layout) => Some(layout),
            Cut::Picture(_) => None,
        }
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.cut, Cut::Picture(_))
    }

    pub fn image_size(&self) -> PixelSize {
        size_of(&self.image)
    }

    /// The part of `image` that a picture shows, if that is not all of it.
    pub fn crop(&self) -> Option<PixelRect> {
        match &self.cut {
            // A stretched picture's image was cropped when it was made.
            Cut::Picture(picture) if picture.stretch.is_none() && self.problem.is_none() => {
                crop_within(picture, self.image_size())
            }
            Cut::Picture(_) | Cut::Grid(_) => None,
        }
    }

    pub fn tile_size(&self) -> PixelSize {
        match self.layout() {
            Some(layout) => layout.tile_size,
            None => self.crop().map_or(self.image_size(), |crop| crop.size()),
        }
    }

    /// The columns and rows of tiles.
    pub fn size_in_tiles(&self) -> Size {
        self.layout().map_or(Size::square(1), |layout| layout.tiles_in(self.image_size()))
    }

    /// The tile in a column and row of this sheet. A picture's one tile is at [`Cell::ZERO`].
    pub fn tile_at(&self, at: Cell) -> Tile {
        match self.id.picture {
            Some(number) => Tile::of_picture(self.id.tileset, number),
            None => Tile::new(self.id.tileset, at),
        }
    }

    /// Where a tile is on the image, unless it lies beyond it.
    pub fn pixels_of(&self, tile: Tile) -> Option<PixelRect> {
        let whole = PixelRect::from_size(self.image_size());
        if self.problem.is_some() {
            return Some(whole);
        }
        match self.layout() {
            Some(layout) if self.size_in_tiles().rect().contains(tile.at()) => {
                Some(layout.pixels_of(tile.at()))
            }
            None if tile.at() == self.tile_at(Cell::ZERO).at() => Some(self.crop().unwrap_or(whole)),
            _ => None,
        }
    }

    /// The mean colour of a part of the image, with premultiplied alpha.
    pub fn mean_colour(&self, pixels: PixelRect) -> [u8; 4] {
        let mut sums = [0; 4];
        for pixel in pixels_in(pixels) {
            let [red, green, blue, alpha] = self.image[(pixel.x as u32, pixel.y as u32)].0.map(usize::from);
            for (sum, channel) in sums.iter_mut().zip([red, green, blue, 255]) {
                *sum += channel * alpha;
            }
        }
        sums.map(|sum| (sum / (255 * pixels.area() as usize)) as u8)
    }
}

fn derive_grid(layout: &SheetLayout, mut image: Arc<RgbaImage>, name: &str) -> Result<Arc<RgbaImage>> {
    if layout.is_resampled() {
        let width = image.width() / BUILTIN_TILE as u32 * layout.tile_size.width as u32;
        let height = image.height() / BUILTIN_TILE as u32 * layout.tile_size.height as u32;
        ensure!(
            width.max(height) <= MAX_IMAGE_SIDE,
            "tileset \"{name}\" would be over the limit of {MAX_IMAGE_SIDE} pixels at this tile size"
        );
        image = Arc::new(imageops::resize(image.as_ref(), width, height, imageops::FilterType::Nearest));
    }
    if let Some(key) = layout.key_colour {
        clear_colour(Arc::make_mut(&mut image), key);
    }
    if let Some(corner) = layout.a2_block {
        let assembled = quarters::assemble(&image, corner, layout.tile_size);
        image = Arc::new(assembled.within(|| format!("tileset \"{name}\""))?);
    }
    Ok(image)
}

fn derive_picture(picture: &Picture, mut image: Arc<RgbaImage>) -> Arc<RgbaImage> {
    if let Some(key) = picture.key_colour {
        clear_colour(Arc::make_mut(&mut image), key);
    }
    let Some(size) = picture.stretch else { return image };
    let whole = PixelRect::from_size(size_of(&image));
    let shown = crop_within(picture, whole.size()).unwrap_or(whole);
    // Each new pixel takes the old one under its centre.
    let nearest = |at: u32, from: i32, to: i32| (2 * at as i32 + 1) * from / (2 * to);
    Arc::new(RgbaImage::from_fn(size.width as u32, size.height as u32, |x, y| {
        let source_x = shown.min.x + nearest(x, shown.width(), size.width);
        let source_y = shown.min.y + nearest(y, shown.height(), size.height);
        image[(source_x as u32, source_y as u32)]
    }))
}

/// A crop that misses the image is ignored.
fn crop_within(picture: &Picture, image: PixelSize) -> Option<PixelRect> {
    picture.crop?.intersection(&PixelRect::from_size(image))
}

fn clear_colour(image: &mut RgbaImage, key: [u8; 3]) {
    for pixel in image.pixels_mut() {
        if pixel.0[..3] == key {
            pixel.0 = [0; 4];
        }
    }
}
