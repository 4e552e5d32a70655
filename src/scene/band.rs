//! Draws single tiles into some rows of a picture: flipped, tinted, scaled and rotated as Tiled does it.

use super::blending::{Backdrop, Blend, NO_TINT, Rgba, resampled, tinted};
use crate::grid::{
    Pixel, PixelBox, PixelExtent, PixelPoint, PixelRect, PixelSize, PixelVector, pixels_in, rotated,
};
use crate::project::Style;
use crate::tileset::{Flips, Sheet, Sheets, Tile, marker_pixel};

/// The pixels of one tile, flipped and tinted.
pub struct TileImage<'a> {
    pub sheet: &'a Sheet,
    /// The tile's top-left pixel on the sheet.
    corner: Pixel,
    pub flips: Flips,
    /// The size after flipping.
    pub size: PixelSize,
    tint: Rgba,
}

impl<'a> TileImage<'a> {
    /// There is none for a tile that is not there, or whose image could not be read.
    pub fn of(tile: Tile, sheets: &'a Sheets, style: Style) -> Option<Self> {
        let (sheet, source) = sheets.locate(tile).filter(|(sheet, _)| sheet.problem.is_none())?;
        let size = tile.flips.turn_pixel_size(source.size());
        let [red, green, blue] = style.tint;
        Some(Self {
            sheet,
            corner: source.min,
            flips: tile.flips,
            size,
            tint: [red, green, blue, style.tint_alpha],
        })
    }

    #[inline]
    fn pixel(&self, at: Pixel) -> Rgba {
        let source = self.corner + self.flips.source_pixel(at, self.size).to_vector();
        tinted(self.sheet.image.get_pixel(source.x as u32, source.y as u32).0, self.tint)
    }

    /// `length` pixels from `first` rightwards. They are put in `buffer` unless the sheet has them as they are.
    #[inline]
    fn row<'b>(&'b self, first: Pixel, length: usize, buffer: &'b mut Vec<Rgba>) -> &'b [Rgba] {
        let (sheet, _) = self.sheet.image.as_raw().as_chunks();
        let index_of = |at: Pixel| {
            let source = self.corner + self.flips.source_pixel(at, self.size).to_vector();
            source.y as isize * self.sheet.image.width() as isize + source.x as isize
        };
        let start = index_of(first);
        let step = index_of(Pixel::new(first.x + 1, first.y)) - start;
        if step == 1 && self.tint == NO_TINT {
            return &sheet[start as usize..][..length];
        }
        buffer.clear();
        buffer.extend((0..length as isize).map(|x| tinted(sheet[(start + x * step) as usize], self.tint)));
        buffer
    }
}

/// A box that may be rotated and need not lie on whole pixels.
#[derive(Clone, Copy)]
pub struct LooseBox {
    /// The point that it is rotated about.
    pub pivot: PixelPoint,
    /// Its corners before it is rotated, from the pivot.
    pub corners: PixelBox,
    /// In degrees, clockwise.
    pub rotation: f64,
}

impl LooseBox {
    /// The pixels that it covers, if it is upright and its corners are whole. `None` also if they are far out.
    pub fn whole_pixels(self) -> Option<PixelRect> {
        let exact = self.corners.translate(self.pivot.to_vector());
        let rounded = exact.round();
        let error = (exact.min - rounded.min).length() + (exact.max - rounded.max).length();
        if self.rotation == 0.0 && error < WHOLE_TOLERANCE { rounded.try_cast() } else { None }
    }

    /// The box turned further, about its own middle.
    pub fn spun(self, degrees: f64) -> Self {
        if degrees == 0.0 {
            return self;
        }
        let middle = self.corners.center().to_vector();
        let pivot = self.pivot + rotated(middle, self.rotation);
        Self { pivot, corners: self.corners.translate(-middle), rotation: self.rotation + degrees }
    }

    /// The upright box round it.
    pub fn bounds(self) -> PixelBox {
        let PixelBox { min, max } = self.corners;
        let corners = [min, max, PixelPoint::new(min.x, max.y), PixelPoint::new(max.x, min.y)];
        PixelBox::from_points(corners.map(|corner| self.pivot + rotated(corner.to_vector(), self.rotation)))
    }
}

/// A coordinate that is this near to a whole number counts as whole.
pub const WHOLE_TOLERANCE: f64 = 1e-6;

/// Some whole rows of the picture.
pub struct Band<'a> {
    pixels: &'a mut [Rgba],
    pub area: PixelRect,
    /// The row of a tile that is being drawn, unless its sheet has that as it is.
    tile_row: Vec<Rgba>,
}

impl<'a> Band<'a> {
    pub fn new(pixels: &'a mut [Rgba], area: PixelRect) -> Self {
        Self { pixels, area, tile_row: Vec::new() }
    }

    /// Draws a tile over all of `shown`.
    pub fn draw_upright(&mut self, image: &TileImage<'_>, shown: PixelRect, style: Style) {
        let Some(visible) = shown.intersection(&self.area) else { return };
        let size = shown.size();
        let width = visible.width() as usize;
        let in_tile = visible.translate(-shown.min.to_vector());
        let blend = if image.flips == Flips::NONE { Blend::new(style) } else { Blend::new(style).flipped() };
        for (y, tile_y) in visible.y_range().zip(in_tile.y_range()) {
            let start = self.index_of(Pixel::new(visible.min.x, y));
            let tile_row = if size == image.size {
                image.row(Pixel::new(in_tile.min.x, tile_y), width, &mut self.tile_row)
            } else {
                let centres = in_tile.x_range().map(|x| centre_of(Pixel::new(x, tile_y)));
                self.tile_row.clear();
                self.tile_row.extend(
                    centres.map(|at| resampled(at, size.to_f64(), image.size, |pixel| image.pixel(pixel))),
                );
                &self.tile_row
            };
            blend.apply_to_row(&mut self.pixels[start..start + width], tile_row);
        }
    }

    pub fn draw_filtered(&mut self, image: &TileImage<'_>, place: LooseBox, style: Style) {
        let size = place.corners.size();
        self.fill(place, style, |in_box| resampled(in_box, size, image.size, |pixel| image.pixel(pixel)));
    }

    /// Draws the marker for a tile that is not there. As in Tiled, it is neither tinted nor flipped.
    pub fn draw_marker(&mut self, place: LooseBox, style: Style) {
        let size: PixelExtent = place.corners.size().ceil();
        let Some(size) = size.try_cast() else { return };
        self.fill(place, style, |in_box| marker_pixel(in_box.floor().cast(), size));
    }

    /// Blends each pixel whose centre is in a box. `colour_at` takes a point from the box's top-left corner.
    fn fill(&mut self, place: LooseBox, style: Style, colour_at: impl Fn(PixelPoint) -> Rgba) {
        let Some(visible) = place.bounds().round_out().intersection(&self.area.to_f64()) else { return };
        let inside = PixelBox::from_size(place.corners.size());
        let blend = Blend::new(style);
        for at in pixels_in(visible.cast()) {
            // Qt gives a pixel whose centre is on an edge to what is above it, or to its left.
            let centre = centre_of(at) - PixelVector::splat(WHOLE_TOLERANCE);
            let from_pivot = rotated(centre - place.pivot, -place.rotation);
            let in_box = from_pivot.to_point() - place.corners.min.to_vector();
            if inside.contains(in_box) {
                let index = self.index_of(at);
                self.pixels[index] = blend.apply(self.pixels[index], colour_at(in_box), Backdrop::Mixed);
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
