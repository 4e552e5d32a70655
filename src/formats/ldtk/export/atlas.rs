//! Tilesets as LDtk has them: square tiles that can be mirrored but not turned. For other tiles, an image is made.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use crate::error::{Result, ensure};
use crate::formats::ldtk::conventions::tiles_along;
use crate::formats::shared::{Bundle, add_image, bring_image, file_name_from};
use crate::grid::{Cell, CellSize, PixelOffset, PixelRect, PixelSize, Reach, pixels_in};
use crate::tileset::{Cut, Flips, MAX_IMAGE_SIDE, Sheet, SheetLayout, Sheets, Tile, TileInfo};

/// The tilesets of one export, and where their images go.
pub struct Atlas<'a> {
    pub sheets: &'a Sheets,
    pub entries: Vec<Entry>,
    folder: &'a Path,
    bundle: &'a mut Bundle,
}

/// One of LDtk's tilesets.
pub struct Entry {
    pub uid: u32,
    pub image: ExportedImage,
}

/// An image file with square tiles.
pub struct ExportedImage {
    pub file: String,
    /// The pixels that the file has.
    pub sheet: Sheet,
    pub layout: SheetLayout,
    /// The flips that are in the pixels, if the image was made for the export.
    pub baked: Option<Flips>,
}

/// The layout of a sheet that LDtk can use as it is.
pub fn square_layout(sheet: &Sheet) -> Option<&SheetLayout> {
    sheet.layout().filter(|layout| layout.tile_size.width == layout.tile_size.height)
}

impl<'a> Atlas<'a> {
    pub fn new(sheets: &'a Sheets, folder: &'a Path, bundle: &'a mut Bundle) -> Self {
        Self { sheets, entries: Vec::new(), folder, bundle }
    }

    /// Returns the path by which the export refers to a sheet's image.
    pub fn bring(&mut self, sheet: &Sheet) -> Result<String> {
        ensure_readable(sheet)?;
        bring_image(sheet, self.folder, self.bundle)
    }

    /// Exports a sheet as it is if it can be, and otherwise an image made from it with the `baked` flips.
    pub fn export(&mut self, sheet: &Sheet, baked: Option<Flips>) -> Result<ExportedImage> {
        if let (Some(layout), None) = (square_layout(sheet), baked) {
            let file = self.bring(sheet)?;
            return Ok(ExportedImage { file, sheet: sheet.clone(), layout: layout.clone(), baked });
        }
        ensure_readable(sheet)?;
        let flips = baked.unwrap_or_default();
        let side = sheet.tile_size().reach();
        let layout = SheetLayout::new(sheet.source().clone(), PixelSize::splat(side));
        let image = Arc::new(with_square_tiles(sheet, flips, layout.tile_size)?);
        let stem = format!("{}-{}", self.stem_of(sheet), flips.bits());
        let file = add_image(&stem, &image, self.folder, self.bundle)?;
        let sheet = Sheet { cut: Cut::Grid(layout.clone()), image, ..sheet.clone() };
        Ok(ExportedImage { file, sheet, layout, baked })
    }

    /// The tileset's name and id and, for any picture of a collection but the first, its number.
    fn stem_of(&self, sheet: &Sheet) -> String {
        let stem = format!("{}-{}", file_name_from(&sheet.tileset.name), sheet.id.tileset);
        let is_first = self.sheets.first_of(sheet.id.tileset).is_some_and(|first| first.id == sheet.id);
        match sheet.id.picture {
            Some(number) if !is_first => format!("{stem}-{number}"),
            _ => stem,
        }
    }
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
    pub fn columns(&self) -> i32 {
        self.count_tiles(self.sheet.image_size().width)
    }

    pub fn rows(&self) -> i32 {
        self.count_tiles(self.sheet.image_size().height)
    }

    fn count_tiles(&self, pixels: i32) -> i32 {
        tiles_along(pixels, self.layout.margin, self.layout.tile_size.width, self.layout.spacing)
    }

    /// The column and row that a tile has on this image. A collection's picture has an image to itself.
    fn place_of(&self, tile: Tile) -> Cell {
        if self.sheet.id.picture.is_some() { Cell::ZERO } else { tile.at() }
    }

    /// LDtk's id for a tile.
    pub fn tile_id(&self, tile: Tile) -> u32 {
        let at = self.place_of(tile);
        (at.y * self.columns() + at.x) as u32
    }

    pub fn pixels_of(&self, tile: Tile) -> PixelRect {
        self.layout.pixels_of(self.place_of(tile))
    }

    /// How far the top-left corner of a tile is from that of the cell that it stands on.
    pub fn shift(&self, grid: i32) -> PixelOffset {
        self.sheet.tileset.offset + PixelOffset::new(0, grid - self.layout.tile_size.height)
    }

    /// The settings of the tiles on this image, with LDtk's ids for those tiles.
    pub fn tile_infos(&self) -> Vec<(u32, &TileInfo)> {
        let mut infos = Vec::new();
        for (&at, info) in self.sheet.tileset.tiles.iter() {
            let tile = Tile::new(self.sheet.id.tileset, at);
            if self.sheet.id.picture.is_none_or(|number| number == tile.picture_number()) {
                infos.push((self.tile_id(tile), info));
            }
        }
        infos
    }
}
