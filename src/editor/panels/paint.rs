//! What there is to paint with: terrains, entities and tiles.

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::{Dialog, TilesetDialog, terrains};
use crate::editor::commands::Command;
use crate::editor::state::Ink;
use crate::editor::{View, widgets};
use crate::project::kinds;
use crate::tileset::{Flips, Tile};

pub fn show(ui: &mut Ui, view: &mut View) {
    widgets::row(ui, "Brush size", "In cells, for terrain and tiles", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - 50.0;
        ui.add(egui::Slider::new(&mut view.state.brush_size, 1..=16));
    });
    terrains::show(ui, view);
    entities(ui, view);
    let ink = if let Ink::Tile(tile) = view.state.ink { Some(tile) } else { None };
    widgets::section(ui, "Tiles", |ui| {
        for flips in
            [Flips::CLOCKWISE, Flips::VERTICAL, Flips::HORIZONTAL].into_iter().filter(|_| ink.is_some())
        {
            let entry = Command::Flip(flips).entry();
            if widgets::icon_button(ui, entry.icon, &entry.tooltip(ui.ctx())).clicked() {
                view.command(entry.command);
            }
        }
        if ink.is_some() {
            widgets::swatch(ui, view.art, ink, 22.0, "The brush's tile", false);
        }
    });
    if let Some(tile) = palette(ui, view, f32::INFINITY, ink) {
        view.state.pick_ink(Ink::Tile(tile));
    }
}

fn entities(ui: &mut Ui, view: &mut View) {
    widgets::section(ui, "Entities", |_| {});
    ui.horizontal_wrapped(|ui| {
        for kind in view.document.project().kinds.iter().filter(|kind| kind.name != kinds::PLAYER) {
            let ink = Ink::Entity(kind.name.clone());
            if widgets::swatch(ui, view.art, kind.sprite, 32.0, &kind.name, view.state.ink == ink).clicked() {
                view.state.pick_ink(ink);
            }
        }
    });
}

/// A choice of tileset, and its sheet. Returns the tile that was clicked.
pub fn palette(ui: &mut Ui, view: &mut View, height: f32, selected: Option<Tile>) -> Option<Tile> {
    let tilesets = &view.document.project().tilesets;
    let find = |id| tilesets.iter().find(|tileset| Some(tileset.id) == id);
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            if widgets::labelled_button(ui, Icon::ImagePlus, "Load PNG…")
                .on_hover_text("Use a sheet of your own")
                .clicked()
            {
                view.command(Command::LoadTileset);
            }
            if let Some(tileset) = find(view.state.tileset)
                .filter(|_| widgets::icon_button(ui, Icon::Settings2, "Tileset settings").clicked())
            {
                view.state.dialog = Some(Dialog::Tileset(TilesetDialog::for_tileset(tileset)));
            }
            let name = |id: &_| find(*id).map_or_else(String::new, |tileset| tileset.name.clone());
            let (width, all) = (ui.available_width(), tilesets.iter().map(|tileset| Some(tileset.id)));
            widgets::choice(ui, "Tileset", width, &mut view.state.tileset, all, name);
        });
    });
    let id = view.state.tileset?;
    if let Some(problem) = &view.art.sheets.get(id)?.problem {
        widgets::warning(ui, &problem.to_string());
        return None;
    }
    let room = egui::vec2(ui.available_width(), height);
    let area = egui::ScrollArea::new([true, height.is_finite()])
        .id_salt("sheet")
        .max_height(height)
        .auto_shrink([false, true]);
    let sheet = area.show(ui, |ui| widgets::sheet(ui, view.art, id, room, selected)).inner?;
    if let Some(name) = sheet.hovered.and_then(|tile| view.rules().tile_name(tile)) {
        sheet.response.clone().on_hover_text_at_pointer(name);
    }
    sheet.clicked()
}
