//! A few hints for a new user, shown over the map until they have been read or dismissed.

use eframe::egui::{self, Align2, Area, Frame, Label, Rect, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::layout::MAP_MARGIN;
use crate::dungeon::kinds::PLAYER;
use crate::editor::model::{Context, PreferenceAction};
use crate::editor::ui::{theme, widgets};

struct Hint {
    title: &'static str,
    text: &'static str,
}

pub const HINT_COUNT: usize = 4;
const CARD_WIDTH: f32 = 270.0;

const HINTS: [Hint; HINT_COUNT] = [
    Hint {
        title: "Roll a dungeon",
        text: "Generate makes another, and the sliders on the left reshape this one as they move.",
    },
    Hint {
        title: "Paint it",
        text: "Pick room under Paint and drag on the map. Walls and shadows follow; the right button erases.",
    },
    Hint {
        title: "Walk it",
        text: "Play (F5) runs the level right here. Arrow keys move, Space attacks and Esc stops.",
    },
    Hint {
        title: "Bring your own",
        text: "Drop a Tiled map, an LDtk project or a tile sheet on the window. \
               File, Open example has more, and Ctrl+P finds any command.",
    },
];

/// Shows the first hint that has not been read, in the bottom-left corner of the map. The hints are about the demo
/// dungeon, so a project without its player gets none.
pub fn hints(context: &egui::Context, cx: &Context, map: Rect) {
    let index = cx.preferences.hints_read;
    let Some(hint) = HINTS.get(index) else { return };
    if cx.project().is_imported() || cx.project().kind(PLAYER).is_none() {
        return;
    }
    let frame =
        Frame::new().fill(theme::PANEL).stroke((1.0, theme::ACCENT)).corner_radius(6).inner_margin(10);
    let corner = map.left_bottom() + vec2(MAP_MARGIN, -MAP_MARGIN);
    let area = Area::new(egui::Id::unique("hints")).pivot(Align2::LEFT_BOTTOM).fixed_pos(corner);
    let width = CARD_WIDTH.min(map.width() - 2.0 * MAP_MARGIN - frame.total_margin().sum().x);
    area.show(context, |ui| frame.show(ui, |ui| card(ui, cx, hint, index + 1, width)));
}

/// `number` counts from 1.
fn card(ui: &mut Ui, cx: &Context, hint: &Hint, number: usize, width: f32) {
    ui.set_width(width.max(0.0));
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(format!("{}  {}", Icon::Lightbulb.unicode(), hint.title)).color(theme::ACCENT),
        );
        if widgets::from_right(ui, |ui| widgets::icon_button(ui, Icon::X, "Dismiss the hints")).clicked() {
            cx.emit(PreferenceAction::SetHintsRead(HINT_COUNT));
        }
    });
    ui.add(Label::new(hint.text).wrap());
    ui.horizontal(|ui| {
        ui.colored_label(theme::DIM, format!("{number} of {HINT_COUNT}"));
        let label = if number < HINT_COUNT { "Next hint" } else { "Done" };
        if widgets::from_right(ui, |ui| ui.button(label)).clicked() {
            cx.emit(PreferenceAction::SetHintsRead(number));
        }
    });
}
