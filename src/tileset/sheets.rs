//! The decoded images of all of a project's tilesets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;

use super::image_source::{ImageSource, size_of};
use super::model::Tileset;
use super::sheet::{Cut, Sheet, SheetId};
use super::tile::{Flips, Tile};
use crate::error::{Result, ensure};
use crate::grid::PixelRect;
use crate::id::TilesetId;

/// The limit on all of a project's images together: one gibibyte.
const MAX_PIXELS: usize = 1 << 28;

/// The sheets of a project's tilesets, in their order. Each image is read once, and cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Sheets {
    tilesets: Arc<[Tileset]>,
    all: Arc<[Sheet]>,
    /// Which of `all` belong to each tileset. A collection's are in the order of their numbers.
    ranges: Arc<BTreeMap<TilesetId, Range<usize>>>,
    decoded: Arc<HashMap<ImageSource, Arc<RgbaImage>>>,
}

/// The pixels that show for a tile.
#[derive(Clone, Copy)]
pub struct ShownTile<'a> {
    pub sheet: &'a Sheet,
    pub pixels: PixelRect,
    pub flips: Flips,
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
        let before = self.clone();
        let used: HashSet<_> = tilesets.iter().flat_map(Tileset::sources).collect();
        self.tilesets = tilesets.into();
        Arc::make_mut(&mut self.decoded).retain(|source, _| used.contains(source));
        self.rebuild(&before);
    }

    /// Takes new pixels for an image whose file has changed.
    pub fn replace_image(&mut self, source: ImageSource, image: RgbaImage) {
        Arc::make_mut(&mut self.decoded).insert(source, Arc::new(image));
        self.rebuild(&Self::default());
    }

    fn rebuild(&mut self, before: &Self) {
        let mut total_pixels = self.decoded.values().map(|image| pixel_count(image)).sum();
        let mut sheets = Vec::new();
        let mut ranges = BTreeMap::new();
        for tileset in self.tilesets.clone().iter() {
            let tileset = Arc::new(tileset.clone());
            let first = sheets.len();
            for (id, cut) in Cut::all_of(&tileset) {
                let made = self.make_sheet(id, &tileset, &cut, before, &mut total_pixels);
                sheets.push(
                    made.unwrap_or_else(|problem| Sheet::placeholder(id, tileset.clone(), cut, problem)),
                );
            }
            ranges.insert(tileset.id, first..sheets.len());
        }
        self.all = sheets.into();
        self.ranges = Arc::new(ranges);
    }

    fn make_sheet(
        &mut self,
        id: SheetId,
        tileset: &Arc<Tileset>,
        cut: &Cut,
        before: &Self,
        total_pixels: &mut usize,
    ) -> Result<Sheet> {
        let known = self.decoded.get(cut.source()).cloned();
        let adds_pixels = known.is_none() || cut.is_derived();
        ensure!(
            *total_pixels < MAX_PIXELS || !adds_pixels,
            "with tileset \"{}\", the images have more pixels in all than the limit of 16384×16384",
            tileset.name
        );
        let decoded = if let Some(known) = known {
            known
        } else {
            let decoded = Arc::new(cut.source().load()?);
            *total_pixels += pixel_count(&decoded);
            Arc::make_mut(&mut self.decoded).insert(cut.source().clone(), decoded.clone());
            decoded
        };
        let sheet = match before.reusable_image(id, cut) {
            Some(image) => Sheet { id, tileset: tileset.clone(), cut: cut.clone(), image, problem: None },
            None => Sheet::derive(id, tileset.clone(), cut.clone(), decoded)?,
        };
        if cut.is_derived() {
            *total_pixels += pixel_count(&sheet.image);
        }
        Ok(sheet)
    }

    /// The pixels of a sheet that is cut just as `cut` says.
    fn reusable_image(&self, id: SheetId, cut: &Cut) -> Option<Arc<RgbaImage>> {
        let sheet = self.get(id)?;
        (sheet.cut == *cut && sheet.problem.is_none()).then(|| sheet.image.clone())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.all, &other.all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sheet> {
        self.all.iter()
    }

    /// Every sheet that [`Self::shown`] may give.
    pub fn with_marker(&self) -> impl Iterator<Item = &Sheet> {
        self.all.iter().chain([Sheet::marker()])
    }

    /// A tileset's one sheet, or a collection's sheet for each picture.
    pub fn of_tileset(&self, tileset: TilesetId) -> &[Sheet] {
        self.ranges.get(&tileset).map_or(&[], |range| &self.all[range.clone()])
    }

    pub fn first_of(&self, tileset: TilesetId) -> Option<&Sheet> {
        self.of_tileset(tileset).first()
    }

    pub fn get(&self, id: SheetId) -> Option<&Sheet> {
        let sheets = self.of_tileset(id.tileset);
        let index = sheets.binary_search_by_key(&id, |sheet| sheet.id).ok()?;
        Some(&sheets[index])
    }

    /// The sheet that a tile refers to. The tile may still lie beyond the image.
    pub fn sheet_of(&self, tile: Tile) -> Option<&Sheet> {
        let first = self.first_of(tile.tileset)?;
        if first.id.picture.is_none() {
            return Some(first);
        }
        self.get(SheetId { tileset: tile.tileset, picture: Some(tile.picture_number()) })
    }

    /// A tile's sheet and its place there, if it can be drawn.
    pub fn locate(&self, tile: Tile) -> Option<(&Sheet, PixelRect)> {
        let sheet = self.sheet_of(tile)?;
        Some((sheet, sheet.pixels_of(tile)?))
    }

    /// Like [`Self::locate`], but gives the marker for a tile that lies beyond its sheet, or whose tileset's file is
    /// missing. Nothing shows for a tileset that is not among these, since it may still be loading.
    pub fn shown(&self, tile: Tile) -> Option<ShownTile<'_>> {
        if let Some((sheet, pixels)) = self.locate(tile)
            && !matches!(sheet.source(), ImageSource::Missing(_))
        {
            return Some(ShownTile { sheet, pixels, flips: tile.flips });
        }
        let sheet = Sheet::marker();
        let marker =
            ShownTile { sheet, pixels: PixelRect::from_size(sheet.image_size()), flips: Flips::NONE };
        self.ranges.contains_key(&tile.tileset).then_some(marker)
    }

    /// What shows in place of a tile at a time, and for how many more milliseconds if it is animated.
    pub fn animated(&self, tile: Tile, milliseconds: u64) -> (Tile, Option<u64>) {
        let info = self.first_of(tile.tileset).and_then(|sheet| sheet.tileset.tiles.get(&tile.at()));
        match info.and_then(|info| info.frame_at(milliseconds)) {
            Some((at, time_left)) => (Tile::new(tile.tileset, at).flipped(tile.flips), Some(time_left)),
            None => (tile, None),
        }
    }
}

fn pixel_count(image: &RgbaImage) -> usize {
    size_of(image).area() as usize
}
