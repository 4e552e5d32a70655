//! The CPU compositor behind PNG export. It draws horizontal bands of the picture in parallel.

use image::RgbaImage;
use rayon::prelude::*;

use super::blending::{Backdrop, Blend, RUN_LENGTH, Rgba, resampled, tinted};
use super::flat::Flat;
use super::layer_view::repeats;
use super::plane::{Content, Object, Plane};
use super::sprite::{box_on, foot_of};
use crate::error::{Result, ensure, error};
use crate::grid::{
    CellSize, Grid, Outline, Pixel, PixelOffset, PixelPoint, PixelRect, PixelSize, PixelUnit, PixelVector,
    Reach, pixels_in, rotated, size_text,
};
use crate::project::Style;
use crate::tileset::{Flips, Sheet, Sheets, Tile};

/// One gibibyte of RGBA.
const MAX_PIXELS: usize = 1 << 28;
const BAND_HEIGHT: i32 = 128;
/// A coordinate that is this near to a whole number counts as whole.
const WHOLE_TOLERANCE: f64 = 1e-6;

pub fn compose(flat: &Flat, sheets: &Sheets) -> Result<RgbaImage> {
    let canvas = flat.canvas;
    let size = canvas.size();
    let pixel_count = size.width as usize * size.height as usize;
    ensure!(
        pixel_count <= MAX_PIXELS,
        "the picture would be {} pixels, over the limit of 16384×16384 in all",
        size_text(size)
    );
    let mut pixels = vec![[0; 4]; pixel_count];
    let bands = pixels.par_chunks_mut((size.width * BAND_HEIGHT) as usize);
    bands.enumerate().for_each(|(index, pixels)| {
        let top_left = canvas.min + PixelOffset::new(0, index as i32 * BAND_HEIGHT);
        let bottom_right = Pixel::new(canvas.max.x, canvas.max.y.min(top_left.y + BAND_HEIGHT));
        let mut band = Band { pixels, area: PixelRect::new(top_left, bottom_right), sheets };
        for plane in flat.planes.iter().filter(|plane| plane.style.visible) {
            band.draw_plane(plane, flat.cell_size);
        }
    });
    RgbaImage::from_raw(size.width as u32, size.height as u32, pixels.into_flattened())
        .ok_or_else(|| error!("the picture is too large"))
}

/// The pixels of one tile, flipped and tinted.
struct TileImage<'a> {
    sheet: &'a Sheet,
    /// The tile's top-left pixel on the sheet.
    corner: Pixel,
    flips: Flips,
    /// The size after flipping.
    size: PixelSize,
    tint: [u8; 3],
}

impl<'a> TileImage<'a> {
    fn of(tile: Tile, sheets: &'a Sheets, tint: [u8; 3]) -> Option<Self> {
        let (sheet, source) = sheets.locate(tile)?;
        let size = tile.flips.turn_pixel_size(source.size());
        Some(Self { sheet, corner: source.min, flips: tile.flips, size, tint })
    }

    #[inline]
    fn pixel(&self, at: Pixel) -> Rgba {
        let source = self.corner + self.flips.source_pixel(at, self.size).to_vector();
        tinted(self.sheet.image.get_pixel(source.x as u32, source.y as u32).0, self.tint)
    }
}

/// Some whole rows of the picture.
struct Band<'a> {
    pixels: &'a mut [Rgba],
    area: PixelRect,
    sheets: &'a Sheets,
}

impl Band<'_> {
    fn draw_plane(&mut self, plane: &Plane, cell_size: PixelSize) {
        match &plane.content {
            Content::Group | Content::Picture(None) => {}
            Content::Picture(Some(tile)) => self.draw_picture(*tile, plane),
            Content::Tiles { grid, palette } => self.draw_grid(grid, palette, cell_size, plane.style),
            Content::Objects(objects) => {
                for object in objects {
                    self.draw_object(object, plane.style);
                }
            }
        }
    }

    fn draw_picture(&mut self, tile: Tile, plane: &Plane) {
        let Some((_, source)) = self.sheets.locate(tile) else { return };
        for corner in repeats(&plane.layer, source.size(), self.area.translate(-plane.style.offset)) {
            self.draw_tile(tile, corner + PixelOffset::new(0, source.height()), None, plane.style);
        }
    }

    fn draw_grid(&mut self, grid: &Grid<u16>, palette: &[Option<Tile>], cell_size: PixelSize, style: Style) {
        let sheets = palette.iter().flatten().filter_map(|&tile| self.sheets.sheet_of(tile));
        let reaches = sheets.map(|sheet| sheet.tile_size().reach() + sheet.tileset.offset.reach());
        let reach = reaches.max().unwrap_or(0);
        let cells = cell_size.cells_under(self.area.translate(-style.offset).inflate(reach, reach));
        for cell in cells.intersection(grid.size().rect()).cells() {
            if let Some(tile) = palette[usize::from(grid.get(cell))] {
                self.draw_tile(tile, foot_of(cell, cell_size), None, style);
            }
        }
    }

    fn draw_object(&mut self, object: &Object, style: Style) {
        let Some(tile) = object.tile else { return };
        match &object.outline {
            Some(outline) if self.is_between_pixels(object, tile, outline) => {
                self.draw_between_pixels(tile, outline, object.rotation, style);
            }
            _ => self.draw_tile(tile, object.foot, object.stretch, style),
        }
    }

    /// Tiled filters an object that is rotated. It also filters an entity's own sprite in a box that is not
    /// whole pixels, if the sprite is flipped or stretched. Anything else snaps to pixels.
    fn is_between_pixels(&self, object: &Object, tile: Tile, outline: &Outline<PixelUnit>) -> bool {
        if object.rotation != 0.0 {
            return true;
        }
        let has_own_sprite = object.entity.as_ref().is_some_and(|entity| entity.sprite.own().is_some());
        let measures = [outline.position.x, outline.position.y, outline.size.width, outline.size.height];
        let is_whole = measures.iter().all(|pixels| (pixels - pixels.round()).abs() < WHOLE_TOLERANCE);
        if is_whole || !has_own_sprite {
            return false;
        }
        let own_size = self.sheets.locate(tile).map(|(_, source)| source.size().to_f64());
        tile.flips != Flips::NONE || own_size != Some(outline.size)
    }

    fn draw_between_pixels(&mut self, tile: Tile, outline: &Outline<PixelUnit>, rotation: f64, style: Style) {
        let Some(image) = TileImage::of(tile, self.sheets, style.tint) else { return };
        let tileset_offset = image.sheet.tileset.offset;
        let foot = PixelPoint::new(outline.position.x, outline.end().y) + style.offset.to_f64();
        let foot_in_box = PixelPoint::new(0.0, outline.size.height) - tileset_offset.to_f64();

        // However the box is rotated, it stays within this reach of its foot.
        let reach = (outline.size.width + outline.size.height) as i32 + tileset_offset.reach() + 2;
        let foot_pixel = Pixel::new(foot.x.floor() as i32, foot.y.floor() as i32);
        let reached = PixelRect::from_origin_and_size(foot_pixel, PixelSize::splat(1)).inflate(reach, reach);
        let Some(visible) = reached.intersection(&self.area) else { return };

        let blend = Blend::new(style);
        for at in pixels_in(visible) {
            let in_box = foot_in_box + rotated(centre_of(at) - foot, -rotation);
            let is_inside = (0.0..outline.size.width).contains(&in_box.x)
                && (0.0..outline.size.height).contains(&in_box.y);
            if is_inside {
                let over = resampled(in_box, outline.size, image.size, |pixel| image.pixel(pixel));
                let index = self.index_of(at);
                self.pixels[index] = blend.apply(self.pixels[index], over, Backdrop::Mixed);
            }
        }
    }

    fn draw_tile(&mut self, tile: Tile, foot: Pixel, stretch: Option<PixelSize>, style: Style) {
        let Some(image) = TileImage::of(tile, self.sheets, style.tint) else { return };
        let size = stretch.unwrap_or(image.size);
        let shown = box_on(foot + style.offset + image.sheet.tileset.offset, size);
        let Some(visible) = shown.intersection(&self.area) else { return };
        let blend = if tile.flips == Flips::NONE { Blend::new(style) } else { Blend::new(style).flipped() };
        for y in visible.y_range() {
            let mut tile_row = visible.x_range().map(|x| {
                let at = Pixel::new(x, y) - shown.min.to_vector();
                if size == image.size {
                    image.pixel(at)
                } else {
                    resampled(centre_of(at), size.to_f64(), image.size, |pixel| image.pixel(pixel))
                }
            });
            let start = self.index_of(Pixel::new(visible.min.x, y));
            for run in self.pixels[start..][..visible.width() as usize].chunks_mut(RUN_LENGTH) {
                let backdrop = Backdrop::of(run);
                for (under, over) in run.iter_mut().zip(&mut tile_row) {
                    *under = blend.apply(*under, over, backdrop);
                }
            }
        }
    }

    #[inline]
    fn index_of(&self, pixel: Pixel) -> usize {
        let within = pixel - self.area.min;
        within.y as usize * self.area.width() as usize + within.x as usize
    }
}

fn centre_of(pixel: Pixel) -> PixelPoint {
    pixel.to_f64() + PixelVector::splat(0.5)
}
