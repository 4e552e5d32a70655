//! The pictures of levels for the world view. Many share a texture, so that hundreds are drawn in a few calls.

use std::collections::HashMap;

use eframe::egui::{self, Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2, vec2};

use crate::id::LevelId;

/// A multiple of both sizes of picture.
const PAGE_SIDE: usize = 1920;

#[derive(Default)]
pub struct LevelPictures {
    /// The most pixels that a picture has each way.
    side: usize,
    pages: Vec<TextureHandle>,
    pictures: HashMap<LevelId, LevelPicture>,
}

#[derive(Clone, Copy)]
pub struct LevelPicture {
    slot: usize,
    pub page: usize,
    /// Its part of the page, from 0 to 1.
    pub part: Rect,
}

impl LevelPictures {
    pub fn get(&self, level: LevelId) -> Option<LevelPicture> {
        self.pictures.get(&level).copied()
    }

    pub fn pages(&self) -> &[TextureHandle] {
        &self.pages
    }

    pub fn count(&self) -> usize {
        self.pictures.len()
    }

    /// A picture of another `side` than the earlier ones does away with those.
    pub fn put(&mut self, context: &egui::Context, level: LevelId, image: ColorImage, side: usize) {
        if side != self.side {
            *self = Self { side, ..Self::default() };
        }
        let slot = self.get(level).map_or(self.count(), |old| old.slot);
        let columns = PAGE_SIDE / side;
        let page = slot / columns.pow(2);
        if page == self.pages.len() {
            let blank = ColorImage::filled([PAGE_SIDE; 2], Color32::TRANSPARENT);
            self.pages.push(context.load_texture("level pictures", blank, TextureOptions::LINEAR));
        }
        let corner = [slot % columns * side, slot / columns % columns * side];
        let size = vec2(image.width() as f32, image.height() as f32);
        // Half a pixel is left off all round, so that nothing beside the picture bleeds in.
        let pixels = Rect::from_min_size(pos2(corner[0] as f32, corner[1] as f32), size).shrink(0.5);
        self.pages[page].set_partial(corner, image, TextureOptions::LINEAR);
        self.pictures.insert(level, LevelPicture { slot, page, part: pixels / PAGE_SIDE as f32 });
    }
}
