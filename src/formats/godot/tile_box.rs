//! The box that a sheet's tiles are drawn in on a tile layer. Warren stands it on the cell's bottom-left corner, and
//! Godot counts from the cell's centre.

use image::{RgbaImage, imageops};

use crate::grid::{PixelOffset, PixelPoint, PixelRect, PixelSize, PixelVector};
use crate::tileset::{Flips, Sheet};

pub struct TileBox {
    /// The size before flipping.
    size: PixelSize,
    /// The empty pixels that the box has at its right and bottom on Godot's texture.
    padding: PixelSize,
    /// The size of a tile on its sheet.
    natural_size: PixelSize,
    /// How much larger a tile is in the box than on its sheet.
    scale: PixelVector,
    /// How far the box is from where it stands.
    offset: PixelVector,
    cell_size: PixelSize,
}

impl TileBox {
    pub fn of(sheet: &Sheet, cell_size: PixelSize) -> Self {
        let natural_size = sheet.tile_size();
        let size = sheet.tileset.render_size.box_for(natural_size, cell_size);
        let scale = sheet.tileset.fill_mode.scale(natural_size.to_f64(), size.to_f64());
        Self {
            size,
            padding: PixelSize::zero(),
            natural_size,
            scale,
            offset: sheet.tileset.offset.to_f64().component_mul(scale),
            cell_size,
        }
    }

    /// Whether the tiles are scaled, which Godot cannot do by itself.
    pub fn is_resampled(&self) -> bool {
        self.size != self.natural_size
    }

    /// Godot centres a tile to a whole pixel. A box that is an odd number of pixels larger or smaller than the cell
    /// would lie between pixels, so it gets one more.
    pub fn padded(self) -> Self {
        let difference = self.size - self.cell_size;
        Self {
            padding: PixelSize::new(difference.width.rem_euclid(2), difference.height.rem_euclid(2)),
            ..self
        }
    }

    /// The size of each tile on Godot's texture.
    pub fn region_size(&self) -> PixelSize {
        self.size + self.padding
    }

    /// Whether Godot's texture must be another image than the sheet's own.
    pub fn needs_own_image(&self) -> bool {
        self.region_size() != self.natural_size
    }

    /// Whether the box is exactly the cell, with and without these flips.
    pub fn is_cell(&self, flips: Flips) -> bool {
        let fills_cell = self.size == self.cell_size && flips.turn_pixel_size(self.size) == self.cell_size;
        fills_cell && self.offset == PixelVector::zero()
    }

    /// The pixels that the box covers, counted from its cell's top-left corner.
    pub fn area(&self, flips: Flips) -> PixelRect {
        let size = flips.turn_pixel_size(self.size);
        let corner = PixelPoint::new(0.0, f64::from(self.cell_size.height - size.height)) + self.offset;
        PixelRect::from_origin_and_size(corner.round().to_i32(), size)
    }

    /// How far the cell's centre is from that of the tile's region.
    pub fn texture_origin(&self, flips: Flips) -> PixelOffset {
        let padding = flips.turn_offset(self.padding.to_vector()).to_f64();
        (-self.centre(flips) - padding / 2.0).floor().to_i32()
    }

    /// Where a point of a tile is, counted from the cell's centre.
    pub fn in_cell(&self, point: PixelPoint, flips: Flips) -> PixelVector {
        let from_centre =
            (point.to_vector() - self.natural_size.to_f64().to_vector() / 2.0).component_mul(self.scale);
        let x_axis = flips.turn_offset(PixelOffset::new(1, 0)).to_f64();
        let y_axis = flips.turn_offset(PixelOffset::new(0, 1)).to_f64();
        self.centre(flips) + x_axis * from_centre.x + y_axis * from_centre.y
    }

    /// A part of an image, as it fills the box.
    pub fn picture(&self, image: &RgbaImage, part: PixelRect) -> RgbaImage {
        let corner = part.min.to_u32();
        let size = part.size().min(self.natural_size).to_u32();
        let cut = imageops::crop_imm(image, corner.x, corner.y, size.width, size.height).to_image();
        if !self.is_resampled() {
            return cut;
        }
        let scaled = size.to_f64().to_vector().component_mul(self.scale).round().to_size().to_u32();
        let resized =
            imageops::resize(&cut, scaled.width.max(1), scaled.height.max(1), imageops::FilterType::Nearest);
        let mut picture = RgbaImage::new(self.size.width as u32, self.size.height as u32);
        let inset = (self.size.to_i64() - scaled.to_i64()) / 2;
        imageops::replace(&mut picture, &resized, inset.width, inset.height);
        picture
    }

    /// The box's centre, counted from the cell's.
    fn centre(&self, flips: Flips) -> PixelVector {
        self.area(flips).to_f64().center().to_vector() - self.cell_size.to_f64().to_vector() / 2.0
    }
}
