//! The choice of what a terrain or a tile is to the player.

use eframe::egui::Ui;

use crate::editor::ui::widgets;
use crate::formats::Ground;
use crate::tileset::Surface;

const WIDTH: f32 = 150.0;

/// Returns whether an option was clicked.
pub fn ground_choice(ui: &mut Ui, name: &str, ground: &mut Ground) -> bool {
    let open = Surface::WORDS.iter().map(|&(surface, _)| Ground::Open(surface));
    let options = std::iter::once(Ground::Solid).chain(open);
    widgets::choice(ui, name, WIDTH.min(ui.available_width()), ground, options, |&ground| {
        label(ground).into()
    })
}

fn label(ground: Ground) -> &'static str {
    match ground {
        Ground::Solid => "Solid",
        Ground::Open(Surface::Plain) => "Open",
        Ground::Open(Surface::OneWay) => "One-way platform",
        Ground::Open(Surface::Ladder) => "Ladder",
        Ground::Open(Surface::SlopeRight) => "Slope, up to the right",
        Ground::Open(Surface::SlopeLeft) => "Slope, up to the left",
        Ground::Open(Surface::Deadly) => "Deadly",
    }
}
