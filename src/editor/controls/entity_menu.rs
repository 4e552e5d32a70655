//! What a right click on the selected entities offers, on the map and in the list of objects.

use eframe::egui::{RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::commands::menu_item;
use super::entities::layer_options;
use crate::editor::model::{Command, Context, ObjectCommand, SelectionCommand};
use crate::editor::ui::theme;
use crate::project::Restack;
use crate::tileset::Flips;

const TALLEST_SUBMENU: f32 = 400.0;

pub fn entity_menu(ui: &mut Ui, cx: &Context) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let on_selection = [
        SelectionCommand::Cut,
        SelectionCommand::Copy,
        SelectionCommand::Duplicate,
        SelectionCommand::Delete,
    ];
    items(ui, cx, &on_selection.map(Command::Selection));
    ui.separator();
    items(ui, cx, &[Flips::HORIZONTAL, Flips::VERTICAL, Flips::CLOCKWISE].map(Command::Flip));
    ui.separator();
    let restacks = [Restack::ToTop, Restack::Raise, Restack::Lower, Restack::ToBottom];
    items(ui, cx, &restacks.map(ObjectCommand::Restack).map(Command::Object));
    if cx.level().layers.iter().filter(|layer| layer.holds_entities()).count() > 1 {
        entity_submenu(ui, Icon::Layers, "Move to layer", |ui| layer_options(ui, cx));
    }
    ui.separator();
    let on_tile = [ObjectCommand::NaturalSize, ObjectCommand::TakeBrushTile];
    entity_submenu(ui, Icon::Image, "Tile", |ui| items(ui, cx, &on_tile.map(Command::Object)));
    let on_template = [
        ObjectCommand::MakeTemplate,
        ObjectCommand::UpdateTemplate,
        ObjectCommand::ResetToTemplate,
        ObjectCommand::Detach,
    ]
    .map(Command::Object);
    if on_template.iter().any(|&command| cx.is_available(command)) {
        entity_submenu(ui, Icon::FileBox, "Template", |ui| items(ui, cx, &on_template));
    }
}

fn items(ui: &mut Ui, cx: &Context, commands: &[Command]) {
    for command in commands {
        menu_item(ui, cx, command.entry(), false);
    }
}

pub fn entity_submenu(ui: &mut Ui, icon: Icon, label: &str, content: impl FnOnce(&mut Ui)) {
    let icon = RichText::new(icon.unicode()).color(theme::DIM);
    let scroll_area = ScrollArea::vertical().max_height(TALLEST_SUBMENU);
    ui.menu_button((icon, label), |ui| scroll_area.show(ui, content)).response.accessible_name(label);
}
