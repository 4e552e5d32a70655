//! The CPU compositor behind PNG export. It draws horizontal bands of the picture in parallel.

use image::RgbaImage;
use rayon::prelude::*;

use super::band::{Band, LooseBox, TileImage, WHOLE_TOLERANCE};
use super::blending::Rgba;
use super::flat::Flat;
use super::layer_view::repeats;
use super::plane::{Content, Object, Plane};
use super::sprite::{box_at_foot, placed_in, placed_on_cell};
use crate::error::{Result, ensure, error};
use crate::grid::{
    Grid, Outline, PixelBox, PixelOffset, PixelPoint, PixelRect, PixelSize, PixelUnit, PixelVector,
    Projection, size_text,
};
use crate::project::{RenderOrder, Style};
use crate::tileset::{Flips, Sheets, Tile};

/// One gibibyte of RGBA.
const MAX_PIXELS: u64 = 1 << 28;
pub const BAND_HEIGHT: usize = 64;

pub fn picture_size(flat: &Flat) -> Result<PixelSize> {
    let size = flat.canvas.size();
    ensure!(
        size.cast::<u64>().area() <= MAX_PIXELS,
        "the picture would be {} pixels, over the limit of 16384×16384 in all",
        size_text(size)
    );
    Ok(size)
}

pub fn compose(flat: &Flat, sheets: &Sheets) -> Result<RgbaImage> {
    let size = picture_size(flat)?.to_usize();
    let mut pixels = vec![[0; 4]; size.area()];
    let bands = pixels.par_chunks_mut(size.width * BAND_HEIGHT).enumerate();
    bands.for_each(|(index, pixels)| draw_band(flat, sheets, index * BAND_HEIGHT, pixels));
    RgbaImage::from_raw(size.width as u32, size.height as u32, pixels.into_flattened())
        .ok_or_else(|| error!("the picture is too large"))
}

/// Draws whole rows of the picture, from `first_row` down. The pixels must be clear.
pub fn draw_band(flat: &Flat, sheets: &Sheets, first_row: usize, pixels: &mut [Rgba]) {
    let width = flat.canvas.width();
    let top_left = flat.canvas.min + PixelOffset::new(0, first_row as i32);
    let area = PixelRect::from_origin_and_size(top_left, PixelSize::new(width, pixels.len() as i32 / width));
    let band = Band::new(pixels, area);
    let mut painter = Painter { band, sheets, projection: flat.projection, order: flat.render_order };
    for plane in flat.planes.iter().filter(|plane| plane.style.visible) {
        painter.draw_plane(plane);
    }
}

/// Draws planes into one band.
struct Painter<'a> {
    band: Band<'a>,
    sheets: &'a Sheets,
    projection: Projection,
    order: RenderOrder,
}

/// A tile of a grid, and its corners from the bottom-left corner of its cell.
struct GridTile<'a> {
    /// There is none for a tile that is drawn as the marker.
    image: Option<TileImage<'a>>,
    corners: PixelBox,
    /// The same corners, if they are whole pixels.
    whole_corners: Option<PixelRect>,
}

impl GridTile<'_> {
    fn reach(&self) -> PixelBox {
        let place = LooseBox { pivot: PixelPoint::zero(), corners: self.corners, rotation: 0.0 };
        place.spun(self.image.as_ref().map_or(0.0, |image| image.flips.degrees())).bounds()
    }
}

impl<'a> Painter<'a> {
    fn draw_plane(&mut self, plane: &Plane) {
        match &plane.content {
            Content::Group | Content::Picture(None) => {}
            Content::Picture(Some(tile)) => self.draw_picture(*tile, plane),
            Content::Tiles { grid, palette } => self.draw_grid(grid, palette, plane.style),
            Content::Objects(objects) => {
                for object in objects {
                    let opacity = object.entity.as_ref().map_or(1.0, |entity| entity.opacity);
                    self.draw_object(object, Style { opacity: plane.style.opacity * opacity, ..plane.style });
                }
            }
        }
    }

    /// As in Tiled, a picture that could not be read is left out.
    fn draw_picture(&mut self, tile: Tile, plane: &Plane) {
        let Some(image) = TileImage::of(tile, self.sheets, plane.style) else { return };
        let offset = plane.style.offset + image.sheet.tileset.offset;
        for corner in repeats(&plane.layer, image.size, self.band.area.translate(-offset)) {
            let shown = PixelRect::from_origin_and_size(corner + offset, image.size);
            self.band.draw_upright(&image, shown, plane.style);
        }
    }

    fn draw_grid(&mut self, grid: &Grid<u16>, palette: &[Option<Tile>], style: Style) {
        let tiles: Vec<_> = palette.iter().map(|&tile| self.grid_tile(tile?, style)).collect();
        let Some(reached) = tiles.iter().flatten().map(GridTile::reach).reduce(|all, next| all.union(&next))
        else {
            return;
        };
        let reached: PixelRect = reached.round_out().cast();
        let area = self.band.area.translate(-style.offset);
        let feet = PixelRect::new(area.min - reached.max.to_vector(), area.max - reached.min.to_vector());
        for cell in self.order.cells_standing_in(feet, grid.size().rect(), self.projection) {
            let Some(tile) = &tiles[usize::from(grid.get(cell))] else { continue };
            let foot = self.projection.foot_of(cell) + style.offset;
            let place = LooseBox { pivot: foot.to_f64(), corners: tile.corners, rotation: 0.0 };
            match (&tile.image, tile.whole_corners) {
                (Some(image), _) if image.flips.sixths() != 0 => {
                    self.band.draw_filtered(image, place.spun(image.flips.degrees()), style)
                }
                (Some(image), Some(whole)) => {
                    self.band.draw_upright(image, whole.translate(foot.to_vector()), style)
                }
                (Some(image), None) => self.band.draw_filtered(image, place, style),
                (None, _) => self.band.draw_marker(place, style),
            }
        }
    }

    fn grid_tile(&self, tile: Tile, style: Style) -> Option<GridTile<'a>> {
        self.sheets.shown(tile)?;
        let image = TileImage::of(tile, self.sheets, style);
        let corners = match &image {
            Some(image) => placed_on_cell(image.sheet, tile.flips, self.projection.cell_size),
            None => box_at_foot(self.projection.cell_size.to_f64()),
        };
        let whole_corners = LooseBox { pivot: PixelPoint::zero(), corners, rotation: 0.0 }.whole_pixels();
        Some(GridTile { image, corners, whole_corners })
    }

    fn draw_object(&mut self, object: &Object, style: Style) {
        let Some(tile) = object.tile.filter(|&tile| self.sheets.shown(tile).is_some()) else { return };
        let image = TileImage::of(tile, self.sheets, style);
        let own_size = image.as_ref().map_or(self.projection.cell_size, |image| image.size);
        let exact =
            object.outline.as_ref().filter(|outline| is_between_pixels(object, outline, tile, own_size));
        let (foot, room) = match exact {
            Some(outline) => (foot_of_outline(outline), outline.size),
            None => (snapped_foot(object), object.stretch.unwrap_or(own_size).to_f64()),
        };
        let corners =
            image.as_ref().map_or(box_at_foot(room), |image| placed_in(room, image.sheet, tile.flips));
        let place = LooseBox { pivot: foot + style.offset.to_f64(), corners, rotation: object.rotation };
        let place = place.spun(tile.flips.degrees());
        if !place.bounds().intersects(&self.band.area.to_f64()) {
            return;
        }
        match (&image, place.whole_pixels()) {
            (Some(image), Some(shown)) => self.band.draw_upright(image, shown, style),
            (Some(image), None) => self.band.draw_filtered(image, place, style),
            (None, _) => self.band.draw_marker(place, style),
        }
    }
}

/// An export states the exact place of an entity's own sprite, which Qt then rounds with halves upwards.
fn snapped_foot(object: &Object) -> PixelPoint {
    match &object.outline {
        Some(outline) if has_own_sprite(object) => {
            (foot_of_outline(outline) + PixelVector::splat(0.5 + WHOLE_TOLERANCE)).floor()
        }
        _ => object.foot.to_f64(),
    }
}

fn foot_of_outline(outline: &Outline<PixelUnit>) -> PixelPoint {
    PixelPoint::new(outline.position.x, outline.end().y)
}

fn has_own_sprite(object: &Object) -> bool {
    object.entity.as_ref().is_some_and(|entity| entity.sprite.own().is_some())
}

/// Tiled filters an object that is rotated. It also filters an entity's own sprite in a box that is not
/// whole pixels, if the sprite is flipped or stretched. Anything else snaps to pixels.
fn is_between_pixels(object: &Object, outline: &Outline<PixelUnit>, tile: Tile, own_size: PixelSize) -> bool {
    if object.rotation != 0.0 {
        return true;
    }
    let is_stretched = (outline.size - own_size.to_f64()).to_vector().length() > WHOLE_TOLERANCE;
    has_own_sprite(object) && (tile.flips != Flips::NONE || is_stretched)
}
