use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use image::{RgbaImage, imageops};

use super::{BUILTIN_TILE, ImageSource, MAX_IMAGE_SIDE, Tile, Tileset, quarters};
use crate::error::{Context, Error, Result, ensure};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;

/// Of all of a project's images together: one gibibyte.
const MAX_PIXELS: usize = 1 << 28;

/// A tileset with its pixels.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub tileset: Tileset,
    pub image: Arc<RgbaImage>,
    /// Why `image` is a placeholder, which then stands for every tile.
    pub problem: Option<Error>,
}

impl Sheet {
    /// Built-in art is resampled to the tileset's tile size, so that it suits any cell size.
    pub fn new(tileset: &Tileset, mut image: Arc<RgbaImage>) -> Result<Self> {
        if tileset.is_resampled() {
            let width = image.width() / BUILTIN_TILE as u32 * tileset.tile_size.width as u32;
            let height = image.height() / BUILTIN_TILE as u32 * tileset.tile_size.height as u32;
            ensure!(
                width.max(height) <= MAX_IMAGE_SIDE,
                "tileset \"{}\" would be over the limit of {MAX_IMAGE_SIDE} pixels at this tile size",
                tileset.name
            );
            image = Arc::new(imageops::resize(image.as_ref(), width, height, imageops::FilterType::Nearest));
        }
        if let Some(key) = tileset.key_colour {
            Arc::make_mut(&mut image)
                .pixels_mut()
                .filter(|pixel| pixel.0[..3] == key)
                .for_each(|pixel| pixel.0 = [0; 4]);
        }
        if let Some(corner) = tileset.a2_block {
            let assembled = quarters::assemble(&image, corner, tileset.tile_size);
            image = Arc::new(assembled.within(|| format!("tileset \"{}\"", tileset.name))?);
        }
        let mut tileset = tileset.clone();
        if tileset.is_picture {
            let whole = super::size_of(&image).rect();
            tileset.crop = tileset.crop.map(|crop| crop.intersection(whole)).filter(|crop| !crop.is_empty());
            let shown = tileset.crop.unwrap_or(whole);
            if let Some(size) = tileset.stretch {
                let pixel = |x: u32, y: u32| {
                    let along = |at: u32, from: i32, to: i32| (2 * at as i32 + 1) * from / (2 * to);
                    let at = shown.min
                        + Cell::new(
                            along(x, shown.size().width, size.width),
                            along(y, shown.size().height, size.height),
                        );
                    image[(at.x as u32, at.y as u32)]
                };
                (image, tileset.crop) =
                    (Arc::new(RgbaImage::from_fn(size.width as u32, size.height as u32, pixel)), None);
            }
            (tileset.tile_size, tileset.margin, tileset.spacing) =
                (tileset.stretch.unwrap_or(shown.size()), 0, 0);
        }
        Ok(Self { tileset, image, problem: None })
    }

    pub fn image_size(&self) -> Size {
        super::size_of(&self.image)
    }

    /// Columns and rows.
    pub fn tiles(&self) -> Size {
        self.tileset.tiles_in(self.image_size())
    }

    /// Where a tile is on the image, unless it lies beyond it.
    pub fn pixels_of(&self, tile: Tile) -> Option<Rect> {
        if self.problem.is_some() {
            return Some(self.image_size().rect());
        }
        self.tiles().rect().contains(tile.at()).then(|| self.tileset.pixels_of(tile.at()))
    }

    pub fn is_opaque(&self, tile: Tile) -> bool {
        self.pixels_of(tile).is_some_and(|pixels| {
            pixels.cells().all(|at| self.image[(at.x as u32, at.y as u32)][3] == u8::MAX)
        })
    }

    /// Premultiplied.
    pub fn mean_colour(&self, pixels: Rect) -> [u8; 4] {
        let mut sums = [0; 4];
        for at in pixels.cells() {
            let [red, green, blue, alpha] = self.image.get_pixel(at.x as u32, at.y as u32).0.map(usize::from);
            sums.iter_mut().zip([red, green, blue, 255]).for_each(|(sum, channel)| *sum += channel * alpha);
        }
        sums.map(|sum| (sum / (255 * pixels.size().area())) as u8)
    }

    fn placeholder(tileset: &Tileset, problem: Error) -> Self {
        let Size { width, height } = tileset.tile_size;
        let stripes =
            |x, y| image::Rgba(if (x + y) / 4 % 2 == 0 { [170, 60, 150, 255] } else { [50, 30, 60, 255] });
        let image = Arc::new(RgbaImage::from_fn(width as u32, height as u32, stripes));
        Self { tileset: tileset.clone(), image, problem: Some(problem) }
    }
}

/// The sheets of a project's tilesets, in their order. Each image is read once.
#[derive(Clone, Debug, Default)]
pub struct Sheets {
    tilesets: Arc<[Tileset]>,
    cut: Arc<[Sheet]>,
    /// Where each is in `cut`, by id: a collection has a tileset for each of its pictures.
    places: Arc<BTreeMap<Id, usize>>,
    images: Arc<HashMap<ImageSource, Arc<RgbaImage>>>,
}

impl Sheets {
    pub fn load(tilesets: &[Tileset]) -> Self {
        let mut sheets = Self::default();
        sheets.follow(tilesets);
        sheets
    }

    /// Brings the sheets in line with `tilesets`.
    pub fn follow(&mut self, tilesets: &[Tileset]) {
        if *self.tilesets == *tilesets {
            return;
        }
        let (before, used): (_, HashSet<_>) = (self.clone(), tilesets.iter().map(|it| &it.image).collect());
        self.tilesets = tilesets.into();
        self.places = Arc::new(tilesets.iter().map(|it| it.id).zip(0..).collect());
        Arc::make_mut(&mut self.images).retain(|source, _| used.contains(source));
        self.cut_anew(&before);
    }

    /// Takes the pixels that a file has now.
    pub fn replace_image(&mut self, source: ImageSource, image: RgbaImage) {
        Arc::make_mut(&mut self.images).insert(source, Arc::new(image));
        self.cut_anew(&Self::default());
    }

    fn cut_anew(&mut self, before: &Self) {
        let mut pixels = self.images.values().map(|image| super::size_of(image).area()).sum();
        let tilesets = self.tilesets.clone();
        self.cut = tilesets.iter().map(|it| self.sheet_of(it, before.alike(it), &mut pixels)).collect();
    }

    /// The sheet of a tileset that has changed in no more than what is said of its tiles.
    fn alike(&self, tileset: &Tileset) -> Option<Sheet> {
        let (place, tiles) = (*self.places.get(&tileset.id)?, &tileset.tiles);
        let mut sheet = self.cut[place].clone();
        sheet.tileset.tiles = tiles.clone();
        let is_alike = Tileset { tiles: tiles.clone(), ..self.tilesets[place].clone() } == *tileset;
        (is_alike && sheet.problem.is_none()).then_some(sheet)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cut, &other.cut)
    }

    /// What shows in place of a tile at a time, and for how many more milliseconds if it is animated.
    pub fn animated(&self, tile: Tile, milliseconds: u64) -> (Tile, Option<u64>) {
        let info = self.get(tile.tileset).and_then(|sheet| sheet.tileset.tiles.get(&tile.at()));
        let frame = info.and_then(|info| info.frame_at(milliseconds));
        frame.map_or((tile, None), |(at, left)| (Tile::new(tile.tileset, at).flipped(tile.flips), Some(left)))
    }

    /// `pixels` counts those of all images so far.
    fn sheet_of(&mut self, tileset: &Tileset, alike: Option<Sheet>, pixels: &mut usize) -> Sheet {
        let cut = || {
            let known = self.images.get(&tileset.image).cloned();
            let has_room = *pixels < MAX_PIXELS || known.is_some() && !tileset.is_derived();
            ensure!(
                has_room,
                "with tileset \"{}\", the images have more pixels in all than the limit of 16384×16384",
                tileset.name
            );
            let image = known.clone().map_or_else(|| tileset.image.load().map(Arc::new), Ok)?;
            *pixels += if known.is_none() { super::size_of(&image).area() } else { 0 };
            Arc::make_mut(&mut self.images).insert(tileset.image.clone(), image.clone());
            alike
                .map_or_else(|| Sheet::new(tileset, image), Ok)
                .inspect(|sheet| *pixels += if tileset.is_derived() { sheet.image_size().area() } else { 0 })
        };
        let sheet = cut();
        sheet.unwrap_or_else(|problem| Sheet::placeholder(tileset, problem))
    }

    pub fn get(&self, tileset: Id) -> Option<&Sheet> {
        self.places.get(&tileset).map(|&place| &self.cut[place])
    }

    /// A tile's sheet and its place there, if it can be drawn.
    pub fn locate(&self, tile: Tile) -> Option<(&Sheet, Rect)> {
        let sheet = self.get(tile.tileset)?;
        Some((sheet, sheet.pixels_of(tile)?))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sheet> {
        self.cut.iter()
    }
}
