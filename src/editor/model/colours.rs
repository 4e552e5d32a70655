//! The colours that stand for locks, entity kinds and the cells of overlays.

use eframe::egui::Color32;
use eframe::egui::ecolor::Hsva;

use crate::editor::ui::theme;
use crate::grid::Grid;

/// Flat colours over the map. A cell's value in `grid` is an index into `colours`.
#[derive(Clone)]
pub struct Tint {
    pub grid: Grid<u8>,
    pub colours: Vec<Color32>,
}

/// The colour that the built-in keys and doors have for a lock.
pub fn lock_colour(lock: &str) -> Color32 {
    const COLOURS: [[u8; 3]; 8] = [
        [230, 70, 70],
        [70, 140, 240],
        [90, 200, 90],
        [245, 215, 70],
        [170, 100, 230],
        [245, 145, 50],
        [80, 220, 220],
        [235, 235, 235],
    ];
    let letter = lock.bytes().next().unwrap_or(b'a');
    theme::rgb(COLOURS[usize::from(letter.wrapping_sub(b'a')) % COLOURS.len()])
}

/// The colour of an entity that has no sprite, from the name of its kind.
pub fn kind_colour(kind_name: &str) -> Color32 {
    let hue = (crate::hash::text(kind_name) >> 8) & 255;
    Hsva::new(hue as f32 / 255.0, 0.8, 0.9, 1.0).into()
}
