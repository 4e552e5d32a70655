//! The menus, which are made from the command table.

use eframe::egui::containers::menu::menu_style;
use eframe::egui::{RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::assets;
use crate::editor::controls::menu_item;
use crate::editor::model::{Context, Entry, FileAction, Menu, TABLE};
use crate::editor::ui::{theme, widgets};

/// The sections of the File menu that end in submenus.
const OPEN_SECTION: usize = 0;
const SAVE_SECTION: usize = 1;

pub fn menu_bar(ui: &mut Ui, cx: &Context) {
    menu_style(ui.style_mut());
    ui.spacing_mut().button_padding = vec2(5.0, 3.0);
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(menu, _) in TABLE {
        ui.menu_button(format!("{menu:?}"), |ui| scrolling_items(ui, cx, menu));
    }
}

pub fn sections_of(menu: Menu) -> &'static [&'static [Entry]] {
    TABLE.iter().find(|(listed, _)| *listed == menu).map_or(&[], |(_, sections)| sections)
}

/// The contents of one menu, which scroll if the window is too low for them.
pub fn scrolling_items(ui: &mut Ui, cx: &Context, menu: Menu) {
    let tallest = ui.ctx().content_rect().height() - 60.0;
    ScrollArea::vertical()
        .max_height(tallest)
        .min_scrolled_height(tallest)
        .show(ui, |ui| items(ui, cx, menu));
}

pub fn items(ui: &mut Ui, cx: &Context, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, section) in sections_of(menu).iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for entry in *section {
            menu_item(ui, cx, entry, false);
        }
        if menu == Menu::File && index == OPEN_SECTION {
            submenu(ui, Icon::Clock, "Open recent", "Open recent", |ui| recent_files(ui, cx));
            submenu(ui, Icon::BookOpen, "Open example", "Open example", |ui| examples(ui, cx));
        } else if menu == Menu::File && index == SAVE_SECTION {
            submenu(ui, Icon::Share, "Export", "Export as", |ui| items(ui, cx, Menu::Export));
        }
    }
}

/// `name` is for screen readers.
fn submenu(ui: &mut Ui, icon: Icon, label: &str, name: &str, content: impl FnOnce(&mut Ui)) {
    let icon = RichText::new(icon.unicode()).color(theme::DIM);
    ui.menu_button((icon, label), content).response.accessible_name(name);
}

fn recent_files(ui: &mut Ui, cx: &Context) {
    let recent = &cx.preferences.recent;
    if recent.is_empty() {
        widgets::hint(ui, "Projects that you open or save are listed here.");
    }
    for path in recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.button(name).on_hover_text(path.display().to_string()).clicked() {
            cx.emit(FileAction::Open(path.clone()));
        }
    }
}

fn examples(ui: &mut Ui, cx: &Context) {
    for &(name, text) in assets::EXAMPLES {
        if ui.button(name).clicked() {
            cx.emit(FileAction::OpenExample(text));
        }
    }
}
