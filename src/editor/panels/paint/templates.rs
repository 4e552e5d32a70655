//! The Templates section: the object templates of a Tiled project, to place with the Brush.

use eframe::egui::{Align2, FontId, Ui};

use crate::editor::controls::swatch;
use crate::editor::model::{BrushAction, Context, Ink, kind_colour};
use crate::editor::ui::{theme, widgets};
use crate::formats::tiled::ObjectTemplate;

const SWATCH_SIDE: f32 = 40.0;

pub fn show(ui: &mut Ui, cx: &Context) {
    if ObjectTemplate::all(cx.project()).next().is_none() {
        return;
    }
    widgets::section(ui, "Templates", |_| {});
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for template in ObjectTemplate::all(cx.project()) {
            template_swatch(ui, cx, template);
        }
    });
}

fn template_swatch(ui: &mut Ui, cx: &Context, template: ObjectTemplate) {
    let name = &template.stamp.name;
    let sprite = template.entity.sprite.own();
    let is_on_brush = matches!(&cx.workspace.brush.ink, Ink::Stamp(held) if held.name == *name);
    let response = swatch(ui, cx.art, sprite, SWATCH_SIDE, name, is_on_brush);
    if sprite.is_none() {
        let rect = response.rect.shrink(3.0);
        let start: String = name.chars().take(3).collect();
        ui.painter().rect_filled(rect, 3, kind_colour(name));
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, start, FontId::default(), theme::WELL);
    }
    if response.clicked() {
        cx.emit(BrushAction::PickInk(Ink::Stamp(template.stamp.clone())));
    }
}
