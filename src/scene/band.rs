//! Draws single tiles into some rows of a picture: flipped, tinted, scaled and rotated as Tiled does it.

use super::blending::{Backdrop, Blend, RUN_LENGTH, Rgba, resampled, tinted};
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
    pub pixels: &'a mut [Rgba],
    pub area: PixelRect,
}

impl Band<'_> {
    /// Draws a tile over all of `shown`.
    pub fn draw_upright(&mut self, image: &TileImage<'_>, shown: PixelRect, style: Style) {
        let Some(visible) = shown.intersection(&self.area) else { return };
        let size = shown.size();
        let blend = if image.flips == Flips::NONE { Blend::new(style) } else { Blend::new(style).flipped() };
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
