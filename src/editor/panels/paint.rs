//! What there is to paint with: terrains, entities and tiles.

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::{Dialog, TilesetDialog, stamps, terrains};
use crate::editor::commands::Command;
use crate::editor::dock::Pane;
use crate::editor::sheet::{self, SheetResponse};
use crate::editor::state::Ink;
use crate::editor::{View, theme, widgets};
use crate::names::unused;
use crate::project::{Edit, EntityKind, Stamp, kinds};
use crate::tileset::Tile;

/// Of the brush's tiles, on the sheet.
const MOST_OUTLINED: usize = 1024;

pub fn show(ui: &mut Ui, view: &mut View) {
    terrains::show(ui, view);
    entities(ui, view);
    stamps::show(ui, view);
    let on_brush: Vec<_> =
        view.state.ink.tiles().iter().flat_map(|stamp| stamp.all_tiles()).take(MOST_OUTLINED).collect();
    widgets::section(ui, "Tiles", |ui| {
        if !on_brush.is_empty() {
            edit_button(ui, view, "Tile properties");
        }
    });
    let picked = palette(ui, view, f32::INFINITY, &on_brush)
        .and_then(|it| it.dragged.or(it.clicked().map(|tile| [tile; 2])));
    if let Some([first, last]) = picked {
        view.state.pick_ink(Ink::Stamp(Stamp::of_block(first, last).into()));
    }
}

fn edit_button(ui: &mut Ui, view: &mut View, name: &str) {
    if widgets::icon_button(ui, Icon::SlidersHorizontal, name).clicked() {
        view.state.chosen.clear();
        view.command(Command::Pane(Pane::Properties));
    }
}

fn entities(ui: &mut Ui, view: &mut View) {
    let project = view.document.project();
    widgets::section(ui, "Entities", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add entity kind").clicked() {
            let name = unused("thing", |name| project.kind(name).is_some());
            view.edit(Edit::PutKind(name.clone(), Box::new(EntityKind::new(&name))));
            view.state.pick_ink(Ink::Entity(name));
            view.command(Command::Pane(Pane::Properties));
        }
        if matches!(view.state.ink, Ink::Entity(_)) {
            edit_button(ui, view, "Kind properties");
        }
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for kind in project.kinds.iter().filter(|kind| kind.name != kinds::PLAYER) {
            let ink = Ink::Entity(kind.name.clone());
            let swatch = widgets::swatch(ui, view.art, kind.sprite, 32.0, &kind.name, view.state.ink == ink);
            if kind.sprite.is_none() {
                let (initial, rect) = (
                    widgets::capitalised(&kind.name).chars().take(2).collect::<String>(),
                    swatch.rect.shrink(3.0),
                );
                ui.painter().rect_filled(rect, 3, theme::kind_colour(&kind.name));
                ui.painter().text(
                    rect.center(),
                    egui::Align2::CENTER_CENTER,
                    initial,
                    egui::FontId::default(),
                    theme::WELL,
                );
            }
            if swatch.clicked() {
                view.state.pick_ink(ink);
            }
        }
    });
}

/// A choice of tileset, and its sheet.
pub fn palette(ui: &mut Ui, view: &mut View, height: f32, selected: &[Tile]) -> Option<SheetResponse> {
    let project = view.document.project();
    let find = |id| project.tilesets.iter().find(|tileset| Some(tileset.id) == id);
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            let help =
                "A PNG, JPEG, GIF, BMP or Aseprite sheet of your own. Dropping it on the window works too";
            if widgets::labelled_button(ui, Icon::ImagePlus, "Load sheet…").on_hover_text(help).clicked() {
                view.command(Command::LoadTileset);
            }
            if let Some(tileset) = find(view.state.tileset)
                .filter(|_| widgets::icon_button(ui, Icon::Settings2, "Tileset settings").clicked())
            {
                view.state.dialog = Some(Dialog::Tileset(TilesetDialog::for_tileset(tileset)));
            }
            let name = |id: &_| find(*id).map_or_else(String::new, |tileset| tileset.name.clone());
            let all = project
                .tilesets
                .iter()
                .filter(|it| it.member.map_or(!it.is_picture, |member| member.collection == it.id))
                .map(|tileset| Some(tileset.id));
            widgets::choice(ui, "Tileset", ui.available_width(), &mut view.state.tileset, all, name);
        });
    });
    let id = view.state.tileset?;
    if let Some(first) = find(Some(id)).and_then(|tileset| tileset.member) {
        collection(ui, view, first.collection, selected);
    }
    if let Some(problem) = &view.art.sheets.get(id)?.problem {
        widgets::warning(ui, &problem.to_string());
        if let Some(tileset) = find(Some(id)).filter(|_| ui.button("Relink…").clicked()) {
            super::tileset::replace_image(view, tileset.clone());
        }
        return None;
    }
    find(Some(id)).filter(|tileset| tileset.member.is_none())?;
    let room = egui::vec2(ui.available_width(), height);
    let area = egui::ScrollArea::new([true, height.is_finite()])
        .id_salt("sheet")
        .max_height(height)
        .auto_shrink([false, true]);
    let sheet = area.show(ui, |ui| sheet::show(ui, view.art, id, room, selected)).inner?;
    if let Some(name) = sheet.hovered.and_then(|tile| project.tile_name(tile)) {
        sheet.response.clone().on_hover_text_at_pointer(name);
    }
    Some(sheet)
}

/// A collection's pictures. The one that is clicked goes on the brush, and is the one that the settings are for.
fn collection(ui: &mut Ui, view: &mut View, collection: crate::id::Id, selected: &[Tile]) {
    let members = view
        .document
        .project()
        .tilesets
        .iter()
        .filter_map(|it| Some((it.id, it.member.filter(|member| member.collection == collection)?.id)));
    ui.horizontal_wrapped(|ui| {
        for (id, number) in members {
            let tile = Tile::new(id, crate::grid::Cell::ZERO);
            if widgets::swatch(
                ui,
                view.art,
                Some(tile),
                46.0,
                &format!("Picture {number}"),
                selected.contains(&tile),
            )
            .clicked()
            {
                view.state.tileset = Some(id);
                view.state.pick_ink(Ink::Stamp(Stamp::of_paint(tile.into()).into()));
            }
        }
    });
}
