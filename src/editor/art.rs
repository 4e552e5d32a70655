//! Sheets as egui textures, for tiles shown in panels.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::{
    self, Color32, ColorImage, Mesh, Painter, Rect, TextureHandle, TextureOptions, pos2, vec2,
};

use crate::error::Error;
use crate::grid::{self, Cell, Size};
use crate::id::Id;
use crate::project::Document;
use crate::tileset::{Sheet, Sheets, Tile, Tileset};

#[derive(Default)]
pub struct Art {
    pub sheets: Sheets,
    followed: Arc<Vec<Tileset>>,
    /// Those that the textures are of.
    uploaded: Sheets,
    textures: HashMap<Id, (Arc<image::RgbaImage>, TextureHandle)>,
}

impl Art {
    /// As [`Self::follow`], at no cost while the tilesets are the very same.
    pub fn follow_shared(&mut self, context: &egui::Context, tilesets: &Arc<Vec<Tileset>>) -> Vec<Error> {
        let is_same = Arc::ptr_eq(&std::mem::replace(&mut self.followed, tilesets.clone()), tilesets);
        if is_same { self.upload(context) } else { self.follow(context, tilesets) }
    }

    /// Brings the art in line with `tilesets`, and returns why any new image could not be read.
    pub fn follow(&mut self, context: &egui::Context, tilesets: &[Tileset]) -> Vec<Error> {
        self.sheets.follow(tilesets);
        self.upload(context)
    }

    fn upload(&mut self, context: &egui::Context) -> Vec<Error> {
        if self.sheets.is_same(&self.uploaded) {
            return Vec::new();
        }
        let before = std::mem::replace(&mut self.uploaded, self.sheets.clone());
        let mut old = std::mem::take(&mut self.textures);
        for Sheet { tileset, image, .. } in self.sheets.iter() {
            let kept = old.remove(&tileset.id).filter(|known| Arc::ptr_eq(&known.0, image));
            let upload = || {
                let pixels = ColorImage::from_rgba_unmultiplied(
                    [image.width() as usize, image.height() as usize],
                    image,
                );
                let options =
                    TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
                (image.clone(), context.load_texture(&tileset.name, pixels, options))
            };
            self.textures.insert(tileset.id, kept.unwrap_or_else(upload));
        }
        let problems = self.sheets.iter().filter_map(|sheet| sheet.problem.clone());
        problems.filter(|problem| before.iter().all(|old| old.problem.as_ref() != Some(problem))).collect()
    }

    pub fn paint_sheet(&self, painter: &Painter, tileset: Id, rect: Rect) {
        if let Some((_, texture)) = self.textures.get(&tileset) {
            painter.image(
                texture.id(),
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
    }

    /// As large as fits in `rect`.
    pub fn paint_tile(&self, painter: &Painter, tile: Tile, rect: Rect, tint: Color32) {
        if let Some((_, pixels)) = self.sheets.locate(tile) {
            let shown = size_to_vec(tile.flips.turn_size(pixels.size()));
            let fitted = Rect::from_center_size(rect.center(), shown * (rect.size() / shown).min_elem());
            self.stretch_tile(painter, tile, fitted, tint);
        }
    }

    pub fn stretch_tile(&self, painter: &Painter, tile: Tile, rect: Rect, tint: Color32) {
        let (Some((sheet, pixels)), Some((_, texture))) =
            (self.sheets.locate(tile), self.textures.get(&tile.tileset))
        else {
            return;
        };
        // Drawn a little inside its edges, so that no neighbour on the sheet bleeds in.
        let source = rect_to_egui(pixels).shrink(0.05);
        let mut mesh = Mesh::with_texture(texture.id());
        for corner in Size::square(2).rect().cells() {
            let from = tile.flips.source_of(corner, Size::square(2));
            let uv = source.lerp_inside(cell_to_vec(from)).to_vec2() / size_to_vec(sheet.image_size());
            mesh.vertices.push(egui::epaint::Vertex {
                pos: rect.lerp_inside(cell_to_vec(corner)),
                uv: uv.to_pos2(),
                color: tint,
            });
        }
        mesh.indices.extend([0, 1, 2, 2, 1, 3]);
        painter.add(mesh);
    }
}

pub fn thumbnail_texture(
    context: &egui::Context,
    document: &Document,
    sheets: &Sheets,
    side: i32,
) -> TextureHandle {
    let image = crate::scene::thumbnail(document, sheets, side);
    let pixels =
        ColorImage::from_rgba_premultiplied([image.width() as usize, image.height() as usize], &image);
    context.load_texture("thumbnail", pixels, TextureOptions::LINEAR)
}

pub fn cell_to_vec(cell: Cell) -> egui::Vec2 {
    vec2(cell.x as f32, cell.y as f32)
}

pub fn size_to_vec(size: Size) -> egui::Vec2 {
    cell_to_vec(size.rect().max)
}

pub fn rect_to_egui(rect: grid::Rect) -> Rect {
    Rect::from_min_max(cell_to_vec(rect.min).to_pos2(), cell_to_vec(rect.max).to_pos2())
}

pub fn floor_to_cell(at: egui::Vec2) -> Cell {
    Cell::new(at.x.floor() as i32, at.y.floor() as i32)
}
