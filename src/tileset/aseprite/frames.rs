//! Draws one frame, with its cels in the order of their z-indices, and its groups composed by themselves.

use asefile::{AsepriteFile, BlendMode, Layer, LayerType};
use image::RgbaImage;

use super::chunks::{Scan, unreadable};
use super::stacking::{frame_image, lay_over};
use crate::error::{Result, ensure};
use crate::grid::PixelSize;

/// Each group that is being composed holds an image.
const MAX_GROUP_DEPTH: usize = 32;
/// Drawing layer by layer goes over the whole frame for each, so its time is bounded by these two.
const MAX_LAYERS: u32 = 1024;
const MAX_LAYER_PIXELS: u64 = 1 << 30;

pub fn draw_frame(file: &AsepriteFile, scan: &Scan, index: u32) -> Result<RgbaImage> {
    let frame = Frame { file, scan, index };
    // The library draws a whole frame much faster than it does each layer by itself.
    if file.layers().all(|layer| frame.is_plain(&layer)) {
        return frame_image(file, file.frame(index).image().into_raw());
    }
    let image_pixels = (file.width() * file.height()) as u64 * u64::from(file.num_frames());
    ensure!(
        file.num_layers() <= MAX_LAYERS && image_pixels * u64::from(file.num_layers()) <= MAX_LAYER_PIXELS,
        "with z-indices, flipped tiles or composed groups, the limits are {MAX_LAYERS} layers, and \
         {MAX_LAYER_PIXELS} pixels in all layers of all frames"
    );
    frame.draw_members(None, 0)
}

struct Frame<'a> {
    file: &'a AsepriteFile,
    scan: &'a Scan,
    index: u32,
}

impl Frame<'_> {
    /// Whether the library draws the layer rightly in this frame.
    fn is_plain(&self, layer: &Layer<'_>) -> bool {
        let has_flips =
            self.scan.content(self.index, layer.id()).is_some_and(|cel| cel.flipped_tilemap.is_some());
        let is_moved = self.scan.z_index(self.index, layer.id()) != 0;
        let is_link_to_tilemap = self.scan.is_link_to_tilemap(self.index, layer.id());
        !has_flips && !is_moved && !is_link_to_tilemap && !self.depends_on_composing(layer)
    }

    /// An opaque group of layers in the normal mode looks the same whether it is composed by itself or not.
    fn depends_on_composing(&self, layer: &Layer<'_>) -> bool {
        let is_blended = layer.blend_mode() != BlendMode::Normal;
        if self.is_composed_group(layer) {
            is_blended || layer.opacity() < u8::MAX
        } else {
            is_blended && self.scan.composes_groups && layer.parent().is_some()
        }
    }

    fn is_composed_group(&self, layer: &Layer<'_>) -> bool {
        self.scan.composes_groups && layer.layer_type() == LayerType::Group
    }

    /// Draws the members of a composed group or, with none, the whole frame.
    fn draw_members(&self, group: Option<u32>, depth: usize) -> Result<RgbaImage> {
        if depth > MAX_GROUP_DEPTH {
            return Err(unreadable(format!("its groups are nested more than {MAX_GROUP_DEPTH} deep")));
        }
        let mut image = RgbaImage::new(self.file.width() as u32, self.file.height() as u32);
        let mut is_blank = true;
        for layer in self.members_in_order(group).iter().filter(|layer| layer.is_visible()) {
            let (over, opacity) = if self.is_composed_group(layer) {
                (self.draw_members(Some(layer.id()), depth + 1)?, layer.opacity())
            } else if let Some(cel) = self.draw_cel(layer) {
                cel
            } else {
                continue;
            };
            let needs_blending = !is_blank || opacity < u8::MAX;
            image = if needs_blending { lay_over(&image, &over, layer.blend_mode(), opacity)? } else { over };
            is_blank = false;
        }
        Ok(image)
    }

    /// Hidden layers and groups count as steps of a z-index too.
    fn members_in_order(&self, group: Option<u32>) -> Vec<Layer<'_>> {
        let mut members = Vec::new();
        for layer in self.file.layers() {
            if !self.scan.composes_groups || layer.parent().map(|parent| parent.id()) == group {
                let z_index = i64::from(self.scan.z_index(self.index, layer.id()));
                members.push(([members.len() as i64 + z_index, z_index], layer));
            }
        }
        members.sort_by_key(|&(order, _)| order);
        members.into_iter().map(|(_, layer)| layer).collect()
    }

    /// A layer's cel on an image of the frame's size, and the opacity that is still to be applied to it.
    fn draw_cel(&self, layer: &Layer<'_>) -> Option<(RgbaImage, u8)> {
        let cel = self.scan.content(self.index, layer.id())?;
        let (Some(tilemap), LayerType::Tilemap(tileset)) = (&cel.flipped_tilemap, layer.layer_type()) else {
            let pixels = self.file.cel(cel.content_frame, layer.id()).image().into_raw();
            return Some((frame_image(self.file, pixels).ok()?, u8::MAX));
        };
        let size = PixelSize::new(self.file.width() as i32, self.file.height() as i32);
        let opacity = (f64::from(cel.opacity) * f64::from(layer.opacity()) / 255.0).round() as u8;
        Some((tilemap.draw(self.file.tilesets().get(tileset)?, size), opacity))
    }
}
