//! What the latest script printed.

use eframe::egui::{Label, RichText, ScrollArea, Ui};

use crate::editor::controls::code::FONT;
use crate::editor::model::Printed;
use crate::editor::ui::widgets;

pub fn show(ui: &mut Ui, printed: &Printed) {
    if printed.dropped > 0 {
        widgets::hint(ui, format!("The first {} lines are not kept.", printed.dropped));
    }
    let line_height = ui.fonts_mut(|fonts| fonts.row_height(&FONT));
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::both()
        .id_salt("output")
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .stick_to_bottom(true);
    area.show_rows(ui, line_height, printed.lines.len(), |ui, rows| {
        for line in printed.lines.range(rows) {
            ui.add(Label::new(RichText::new(line).font(FONT)).extend().selectable(true));
        }
    });
}
