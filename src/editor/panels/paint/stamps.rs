//! The Stamps section: the stamps that are saved with the project.

use std::sync::Arc;

use eframe::egui::{Color32, Mesh, Rect, Ui, Vec2};
use lucide_icons::Icon;

use crate::editor::model::screen::{cell_to_vec, size_to_vec};
use crate::editor::model::{BrushAction, Context, Ink};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Size};
use crate::project::{Edit, Stamp};

const THUMBNAIL_SIDE: f32 = 48.0;
const THUMBNAIL_MARGIN: f32 = 3.0;
/// The thumbnail of a larger stamp shows only its top-left corner.
const MAX_SHOWN: Size = Size::square(24);

pub fn show(ui: &mut Ui, cx: &Context) {
    let stamps = &cx.project().stamps;
    if stamps.iter().all(|stamp| stamp.is_template) {
        return;
    }
    let on_brush = match &cx.workspace.brush.ink {
        Ink::Stamp(held) => stamps.iter().position(|stamp| stamp.name == held.name && !stamp.is_template),
        Ink::Terrain(_) | Ink::Wang(_) | Ink::Entity(_) => None,
    };
    widgets::section(ui, "Stamps", |ui| {
        if let Some(index) = on_brush {
            remove_or_rename(ui, cx, index);
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (index, stamp) in stamps.iter().enumerate().filter(|(_, stamp)| !stamp.is_template) {
            let outline = if on_brush == Some(index) { theme::ACCENT } else { theme::CONTROL };
            stamp_button(ui, cx, stamp, outline);
        }
    });
}

fn remove_or_rename(ui: &mut Ui, cx: &Context, index: usize) {
    let mut stamps = cx.project().stamps.clone();
    if widgets::icon_button(ui, Icon::Trash, "Remove stamp").clicked() {
        stamps.remove(index);
        cx.emit(Edit::SetStamps(stamps));
    } else if let Some(name) = widgets::text_field(ui, "Stamp name", &stamps[index].name, 130.0) {
        let renamed = Arc::new(Stamp { name, ..Stamp::clone(&stamps[index]) });
        stamps[index] = renamed.clone();
        cx.emit(Edit::SetStamps(stamps));
        cx.emit(BrushAction::PickInk(Ink::Stamp(renamed)));
    }
}

fn stamp_button(ui: &mut Ui, cx: &Context, stamp: &Arc<Stamp>, outline: Color32) {
    let response = widgets::clickable(ui, Vec2::splat(THUMBNAIL_SIDE), &format!("Stamp {}", stamp.name));
    if ui.is_rect_visible(response.rect) {
        paint_thumbnail(ui, cx, stamp, response.rect);
        widgets::outline(ui, response.rect, outline);
    }
    if response.on_hover_text(format!("{}, {}", stamp.name, stamp.size)).clicked() {
        cx.emit(BrushAction::PickInk(Ink::Stamp(stamp.clone())));
    }
}

fn paint_thumbnail(ui: &Ui, cx: &Context, stamp: &Stamp, rect: Rect) {
    let shown = stamp.size.rect().intersection(MAX_SHOWN.rect());
    let shown_size = size_to_vec(shown.size());
    let cell_side = (THUMBNAIL_SIDE - 2.0 * THUMBNAIL_MARGIN) / shown_size.max_elem();
    let corner = rect.center() - shown_size * cell_side / 2.0;
    let place =
        |cell: Cell| Rect::from_min_size(corner + cell_to_vec(cell) * cell_side, Vec2::splat(cell_side));
    let painter = ui.painter();
    painter.rect_filled(rect, 2, theme::WELL);

    let mut terrain_mesh = Mesh::default();
    for (_, grid) in &stamp.terrains {
        for cell in shown.cells() {
            if let Some(terrain) = grid.get(cell).and_then(|code| cx.rules().terrain_coded(code)) {
                terrain_mesh.add_colored_rect(place(cell), theme::rgb(terrain.color));
            }
        }
    }
    painter.add(terrain_mesh);

    for (_, grid) in &stamp.tiles {
        for cell in shown.cells() {
            if let Some(tile) = grid.get(cell).tile() {
                cx.art.paint_tile(painter, tile, place(cell), Color32::WHITE);
            }
        }
    }
    for entity in stamp.entities.iter().filter(|entity| shown.contains(entity.cell())) {
        if let Some(sprite) = cx.project().kind(entity.kind).and_then(|kind| kind.sprite_of(entity)) {
            cx.art.paint_tile(painter, sprite, place(entity.cell()), Color32::WHITE);
        }
    }
}
