//! The button that shows what is on the brush in the Properties panel.

use std::collections::BTreeSet;

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::model::{Command, Context, Pane, SelectionAction};
use crate::editor::ui::widgets;

pub fn properties_button(ui: &mut Ui, cx: &Context, name: &str) {
    if widgets::icon_button(ui, Icon::SlidersHorizontal, name).clicked() {
        // The panel would show selected entities in place of the ink.
        cx.emit(SelectionAction::SetEntities(BTreeSet::new()));
        cx.emit(Command::Pane(Pane::Properties));
    }
}
