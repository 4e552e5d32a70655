//! A few hints over the map, until they have been read or dismissed.

use eframe::egui::{self, Align2, Frame, RichText, vec2};
use lucide_icons::Icon;

use crate::editor::{View, theme, widgets};

pub const HINTS: [(&str, &str); 4] = [
    ("Roll a dungeon", "Generate makes another, and the sliders on the left reshape this one as they move."),
    (
        "Paint it",
        "Pick room under Paint and drag on the map. Walls and shadows follow; the right button erases.",
    ),
    ("Walk it", "Play (F5) runs the level right here. Arrow keys move, Space attacks and Esc stops."),
    (
        "Bring your own",
        "Drop a Tiled map, an LDtk project or a tile sheet on the window. File, Open example has more, and Ctrl+P finds any command.",
    ),
];

pub fn show(context: &egui::Context, view: &mut View, map: egui::Rect) {
    let read = &mut view.state.preferences.hints_read;
    let Some((title, text)) = HINTS.get(*read) else { return };
    let frame =
        Frame::new().fill(theme::PANEL).stroke((1.0, theme::ACCENT)).corner_radius(6).inner_margin(10);
    let area = egui::Area::new(egui::Id::unique("hints"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(map.left_bottom() + vec2(10.0, -10.0));
    area.show(context, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(270.0);
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new(format!("{}  {title}", Icon::Lightbulb.unicode())).color(theme::ACCENT),
                );
                if widgets::from_right(ui, |ui| widgets::icon_button(ui, Icon::X, "Dismiss the hints"))
                    .clicked()
                {
                    *read = HINTS.len();
                }
            });
            ui.add(egui::Label::new(*text).wrap());
            ui.horizontal(|ui| {
                ui.colored_label(theme::DIM, format!("{} of {}", HINTS.len().min(*read + 1), HINTS.len()));
                let label = if *read + 1 < HINTS.len() { "Next hint" } else { "Done" };
                *read += usize::from(widgets::from_right(ui, |ui| ui.button(label)).clicked());
            });
        })
    });
}
