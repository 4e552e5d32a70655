//! Decoded sheets with their egui textures, for the tiles that panels and ghosts show.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::epaint::Vertex;
use eframe::egui::{
    self, Color32, ColorImage, Mesh, Painter, Rect, Stroke, StrokeKind, TextureHandle, TextureOptions,
};
use image::RgbaImage;

use super::screen::{pixel_size_to_vec, pixels_to_rect};
use crate::grid::{Extent, PixelRect, Point};
use crate::project::TiledLevel;
use crate::tileset::{Flips, SheetId, Sheets, ShownTile, Tile};

/// A tile is sampled this many pixels inside its edges, so that no neighbour on the sheet bleeds in.
const INSET: f32 = 0.05;
const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

/// The texture of one part of an image. A large image has several, so that no one frame uploads all of it.
#[derive(Clone)]
pub struct Page {
    pub pixels: PixelRect,
    pub texture: TextureHandle,
}

#[derive(Clone)]
pub struct SheetPages {
    /// The image that the pages were made from.
    pub image: Arc<RgbaImage>,
    pub pages: Vec<Page>,
}

#[derive(Default)]
pub struct Art {
    pub sheets: Sheets,
    pub textures: HashMap<SheetId, SheetPages>,
}

impl Art {
    /// Paints the whole image of a sheet over `rect`.
    pub fn paint_sheet(&self, painter: &Painter, id: SheetId, rect: Rect) {
        if let Some(sheet) = self.sheets.get(id) {
            let whole = PixelRect::from_size(sheet.image_size());
            self.paint_pixels(
                painter,
                id,
                Placement { source: whole, flips: Flips::NONE, rect },
                Color32::WHITE,
            );
        }
    }

    /// Paints a tile as large as fits in `rect`.
    pub fn paint_tile(&self, painter: &Painter, tile: Tile, rect: Rect, tint: Color32) {
        if let Some(ShownTile { pixels, flips, .. }) = self.sheets.shown(tile) {
            let size = pixel_size_to_vec(flips.turn_pixel_size(pixels.size()));
            let fitted = Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem());
            self.stretch_tile(painter, tile, fitted, tint);
        }
    }

    /// Paints a tile over all of `rect`.
    pub fn stretch_tile(&self, painter: &Painter, tile: Tile, rect: Rect, tint: Color32) {
        let Some(ShownTile { sheet, pixels, flips }) = self.sheets.shown(tile) else { return };
        if sheet.is_marker() {
            paint_marker(painter, rect, tint);
        } else {
            self.paint_pixels(painter, sheet.id, Placement { source: pixels, flips, rect }, tint);
        }
    }

    fn paint_pixels(&self, painter: &Painter, id: SheetId, placement: Placement, tint: Color32) {
        let Some(textures) = self.textures.get(&id) else { return };
        for page in &textures.pages {
            if let Some(part) = page.pixels.intersection(&placement.source) {
                painter.add(placement.mesh_of(part, page, tint));
            }
        }
    }
}

/// The red cross that stands for a tile that is not there.
fn paint_marker(painter: &Painter, rect: Rect, tint: Color32) {
    let stroke = Stroke::new(1.0, Color32::RED * tint);
    painter.rect(rect, 0, Color32::from_black_alpha(128) * tint, stroke, StrokeKind::Inside);
    painter.line_segment([rect.left_top(), rect.right_bottom()], stroke);
    painter.line_segment([rect.right_top(), rect.left_bottom()], stroke);
}

/// Some of an image's pixels, and where on the screen they go.
#[derive(Clone, Copy)]
struct Placement {
    source: PixelRect,
    flips: Flips,
    rect: Rect,
}

impl Placement {
    /// The quad for the `part` of the source that lies on `page`.
    fn mesh_of(self, part: PixelRect, page: &Page, tint: Color32) -> Mesh {
        let source = pixels_to_rect(self.source);
        let part = pixels_to_rect(part);
        let page_area = pixels_to_rect(page.pixels);
        let mut mesh = Mesh::with_texture(page.texture.id());
        for corner in CORNERS {
            let in_source = (part.lerp_inside(corner) - source.min) / source.size();
            let turned = self
                .flips
                .turn_within(Point::new(in_source.x.into(), in_source.y.into()), Extent::splat(1.0));
            let in_page = (part.shrink(INSET).lerp_inside(corner) - page_area.min) / page_area.size();
            mesh.vertices.push(Vertex {
                pos: self.rect.lerp_inside([turned.x as f32, turned.y as f32]),
                uv: in_page.to_pos2(),
                color: tint,
            });
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3]);
        if self.flips.sixths() != 0 {
            mesh.rotate(
                egui::emath::Rot2::from_angle(self.flips.degrees().to_radians() as f32),
                self.rect.center(),
            );
        }
        mesh
    }
}

/// A picture of a level, at most `side` pixels wide and high.
pub fn thumbnail_image(level: &TiledLevel, sheets: &Sheets, side: i32) -> ColorImage {
    let image = crate::scene::thumbnail(level, sheets, side);
    ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image)
}

pub fn thumbnail_texture(
    context: &egui::Context,
    level: &TiledLevel,
    sheets: &Sheets,
    side: i32,
) -> TextureHandle {
    context.load_texture("thumbnail", thumbnail_image(level, sheets, side), TextureOptions::LINEAR)
}
