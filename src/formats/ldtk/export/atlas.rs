//! Tilesets as LDtk has them: square tiles that can be mirrored but not turned. For other tiles, an image is made.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use serde_json::Value;

use crate::error::{Result, ensure};
use crate::formats::ldtk::conventions::tiles_along;
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::pixel_data::PixelData;
use crate::formats::shared::{Bundle, Members, add_image, bring_image, file_name_from, reference, resolve};
use crate::grid::{Cell, CellSize, PixelOffset, PixelRect, PixelSize, Reach, Size, pixels_in};
use crate::id::TilesetId;
use crate::tileset::{
    Flips, ImageSource, Images, MAX_IMAGE_SIDE, Picture, Sheet, SheetLayout, Sheets, Tile, TileInfo, Tileset,
    size_of,
};

/// The tilesets of one description, and where their images go.
pub struct Atlas<'a> {
    pub entries: Vec<Entry<'a>>,
    /// In place, images are used where they lie, and an unchanged tileset is taken as the file states it.
    pub is_in_place: bool,
    /// The tilesets whose image has grown since the file stated its size, and whose new tiles are in use.
    pub outgrown: BTreeSet<TilesetId>,
    tilesets: &'a [Tileset],
    /// The images are decoded only when some pixel is needed.
    sheets: OnceCell<Sheets>,
    whole_images: HashMap<ImageSource, String>,
    /// The images of the file's own tilesets, with their stated sizes.
    stored_images: Vec<(String, PixelSize)>,
    /// The folder of the file that is described.
    pub folder: &'a Path,
    bundle: &'a mut Bundle,
}

/// One of LDtk's tilesets. Two sheets whose pixels are in one file have two entries with one uid.
pub struct Entry<'a> {
    pub uid: u32,
    pub image: Arc<ExportedImage>,
    pub metadata: Option<&'a Members>,
}

/// An image with square tiles.
pub struct ExportedImage {
    /// LDtk's own icons have no file.
    pub file: Option<String>,
    pub tileset: Tileset,
    /// The number of the picture, if the tileset is a collection.
    pub picture: Option<u32>,
    pub size: PixelSize,
    pub layout: SheetLayout,
    /// The flips that are in the pixels, if the image was made for the export.
    pub baked: Option<Flips>,
    /// It has no colours if it was not measured, but taken from the file.
    pub pixel_data: PixelData,
}

/// The layout of a sheet that LDtk can use as it is.
pub fn square_layout(sheet: &Sheet) -> Option<&SheetLayout> {
    sheet.layout().filter(|layout| layout.tile_size.width == layout.tile_size.height)
}

impl<'a> Atlas<'a> {
    pub fn for_export(sheets: &Sheets, folder: &'a Path, bundle: &'a mut Bundle) -> Self {
        Self {
            is_in_place: false,
            sheets: sheets.clone().into(),
            ..Self::in_place(&[], &Metadata::default(), folder, bundle)
        }
    }

    pub fn in_place(
        tilesets: &'a [Tileset],
        metadata: &Metadata,
        folder: &'a Path,
        bundle: &'a mut Bundle,
    ) -> Self {
        Self {
            entries: Vec::new(),
            is_in_place: true,
            outgrown: BTreeSet::new(),
            tilesets,
            sheets: OnceCell::new(),
            whole_images: HashMap::new(),
            stored_images: metadata.tilesets().filter_map(stored_image).collect(),
            folder,
            bundle,
        }
    }

    pub fn sheets(&self) -> Sheets {
        self.sheets.get_or_init(|| Sheets::load(self.tilesets)).clone()
    }

    pub fn entry_with_uid(&self, uid: u32) -> Option<usize> {
        self.entries.iter().position(|entry| entry.uid == uid)
    }

    /// Whether an image is the file that a stored path means.
    fn is_at(&self, image: &ImageSource, stored_path: &str) -> bool {
        resolve(stored_path, self.folder).is_ok_and(|path| *image == ImageSource::File(path))
    }

    /// A tileset as its imported definition states it, if that still holds. No image is read for it.
    pub fn stated(
        &self,
        tileset: &Tileset,
        metadata: &Members,
        opaque_tiles: String,
    ) -> Option<ExportedImage> {
        let layout = tileset.layout()?;
        let number = |key: &str| i32::from(metadata.get(key).and_then(Value::as_u64).unwrap_or(0) as u16);
        let stated_layout = SheetLayout {
            margin: number("padding"),
            spacing: number("spacing"),
            ..SheetLayout::new(layout.image.clone(), PixelSize::splat(number("tileGridSize")))
        };
        let file = metadata.get("relPath").and_then(Value::as_str);
        let has_same_image = match file {
            Some(file) => self.is_in_place && self.is_at(&layout.image, file),
            None => layout.image.load().is_err(),
        };
        let holds = has_same_image && *layout == stated_layout && !self.outgrown.contains(&tileset.id);
        holds.then(|| ExportedImage {
            file: file.map(String::from),
            tileset: tileset.clone(),
            picture: None,
            size: PixelSize::new(number("pxWid"), number("pxHei")),
            layout: stated_layout,
            baked: None,
            pixel_data: PixelData { opaque_tiles, average_colors: String::new() },
        })
    }

    /// Returns the path by which the file refers to a sheet's image.
    pub fn bring(&mut self, sheet: &Sheet) -> Result<String> {
        ensure_readable(sheet)?;
        match sheet.source() {
            ImageSource::File(path) if self.is_in_place && !sheet.cut.is_derived() => {
                reference(path, self.folder)
            }
            _ => self
                .stored_copy_of(&sheet.image)
                .map_or_else(|| bring_image(sheet, self.folder, self.bundle), Ok),
        }
    }

    /// The path of one of the file's own images that has these pixels, as one that an earlier save made does.
    fn stored_copy_of(&self, pixels: &RgbaImage) -> Option<String> {
        let load = |file: &str| ImageSource::File(resolve(file, self.folder).ok()?).load().ok();
        let mut candidates = self.stored_images.iter().filter(|(_, size)| *size == size_of(pixels));
        candidates.find(|(file, _)| load(file).as_ref() == Some(pixels)).map(|(file, _)| file.clone())
    }

    /// Like [`Self::bring`], for an image that the imported file had at `stored_path`.
    pub fn bring_whole(&mut self, image: &ImageSource, stored_path: &str) -> Result<String> {
        if self.is_in_place && self.is_at(image, stored_path) {
            return Ok(stored_path.into());
        }
        if !self.whole_images.contains_key(image) {
            let picture = Picture::new(image.clone(), PixelSize::splat(1));
            let tileset = Tileset::new(TilesetId::named(stored_path), "background", Images::Picture(picture));
            let file = self.bring(&Sheet::new(&tileset, image.load()?.into())?)?;
            self.whole_images.insert(image.clone(), file);
        }
        Ok(self.whole_images[image].clone())
    }

    /// Exports a sheet as it is if it can be, and otherwise an image made from it with the `baked` flips.
    pub fn export(&mut self, sheet: &Sheet, baked: Option<Flips>) -> Result<ExportedImage> {
        if let (Some(layout), None) = (square_layout(sheet), baked) {
            return Ok(ExportedImage::measured(
                self.bring(sheet)?,
                sheet,
                &sheet.image,
                layout.clone(),
                baked,
            ));
        }
        ensure_readable(sheet)?;
        let flips = baked.unwrap_or_default();
        let side = sheet.tile_size().reach();
        let layout = SheetLayout::new(sheet.source().clone(), PixelSize::splat(side));
        let image = with_square_tiles(sheet, flips, layout.tile_size)?;
        let stem = format!("{}-{}", self.stem_of(sheet), flips.bits());
        let file = match self.stored_copy_of(&image) {
            Some(file) => file,
            None => add_image(&stem, &image, self.folder, self.bundle)?,
        };
        Ok(ExportedImage::measured(file, sheet, &image, layout, baked))
    }

    /// The tileset's name and id and, for any picture of a collection but the first, its number.
    fn stem_of(&self, sheet: &Sheet) -> String {
        let stem = format!("{}-{}", file_name_from(&sheet.tileset.name), sheet.id.tileset);
        let is_first = self.sheets().first_of(sheet.id.tileset).is_some_and(|first| first.id == sheet.id);
        match sheet.id.picture {
            Some(number) if !is_first => format!("{stem}-{number}"),
            _ => stem,
        }
    }
}

fn stored_image(def: &Members) -> Option<(String, PixelSize)> {
    let side = |key: &str| i32::try_from(def.get(key)?.as_i64()?).ok();
    Some((def.get("relPath")?.as_str()?.into(), PixelSize::new(side("pxWid")?, side("pxHei")?)))
}

fn ensure_readable(sheet: &Sheet) -> Result<()> {
    sheet.problem.clone().map_or(Ok(()), Err)
}

/// Draws each tile flipped, in the bottom-left corner of a `square`.
fn with_square_tiles(sheet: &Sheet, flips: Flips, square: PixelSize) -> Result<RgbaImage> {
    let flipped_size = flips.turn_pixel_size(sheet.tile_size());
    let whole = square.pixels_of(sheet.size_in_tiles().rect()).size();
    ensure!(
        whole.reach() <= MAX_IMAGE_SIDE as i32,
        "with square tiles, \"{}\" would be over the limit of {MAX_IMAGE_SIDE} pixels",
        sheet.tileset.name
    );
    let mut image = RgbaImage::new(whole.width as u32, whole.height as u32);
    for at in sheet.size_in_tiles().rect().cells() {
        let Some(source) = sheet.pixels_of(sheet.tile_at(at)) else { continue };
        let corner = square.corner_of(at) + PixelOffset::new(0, square.height - flipped_size.height);
        for pixel in pixels_in(PixelRect::from_size(flipped_size)) {
            let from = source.min + flips.source_pixel(pixel, flipped_size).to_vector();
            let to = corner + pixel.to_vector();
            image[(to.x as u32, to.y as u32)] = sheet.image[(from.x as u32, from.y as u32)];
        }
    }
    Ok(image)
}

impl ExportedImage {
    fn measured(
        file: String,
        sheet: &Sheet,
        pixels: &RgbaImage,
        layout: SheetLayout,
        baked: Option<Flips>,
    ) -> Self {
        let mut image = Self {
            file: Some(file),
            tileset: Tileset::clone(&sheet.tileset),
            picture: sheet.id.picture,
            size: size_of(pixels),
            layout,
            baked,
            pixel_data: PixelData::default(),
        };
        image.pixel_data = PixelData::of(pixels, &image.layout, image.tiles());
        image
    }

    /// The columns and rows.
    pub fn tiles(&self) -> Size {
        let SheetLayout { margin, tile_size, spacing, .. } = self.layout;
        self.size.to_array().map(|pixels| tiles_along(pixels, margin, tile_size.width, spacing)).into()
    }

    /// Whether the image was made from the sheet that has this tile.
    pub fn is_for(&self, tile: Tile) -> bool {
        self.tileset.id == tile.tileset && self.picture.is_none_or(|number| number == tile.picture_number())
    }

    pub fn has_room_for(&self, tile: Tile) -> bool {
        self.tiles().rect().contains(self.place_of(tile))
    }

    pub fn is_opaque(&self, tile: Tile) -> bool {
        self.pixel_data.opaque_tiles.as_bytes().get(self.tile_id(tile) as usize) == Some(&b'1')
    }

    /// The column and row that a tile has on this image. A collection's picture has an image to itself.
    fn place_of(&self, tile: Tile) -> Cell {
        if self.picture.is_some() { Cell::ZERO } else { tile.at() }
    }

    /// LDtk's id for a tile.
    pub fn tile_id(&self, tile: Tile) -> u32 {
        let at = self.place_of(tile);
        at.y as u32 * self.tiles().width as u32 + at.x as u32
    }

    pub fn pixels_of(&self, tile: Tile) -> PixelRect {
        self.layout.pixels_of(self.place_of(tile))
    }

    /// How far the top-left corner of a tile is from that of the cell that it stands on.
    pub fn shift(&self, grid: i32) -> PixelOffset {
        self.tileset.offset + PixelOffset::new(0, grid - self.layout.tile_size.height)
    }

    /// The settings of the tiles on this image, with LDtk's ids for those tiles.
    pub fn tile_infos(&self) -> Vec<(u32, &TileInfo)> {
        let mut infos = Vec::new();
        for (&at, info) in self.tileset.tiles.iter() {
            let tile = Tile::new(self.tileset.id, at);
            if self.is_for(tile) {
                infos.push((self.tile_id(tile), info));
            }
        }
        infos
    }
}
