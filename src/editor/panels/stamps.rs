//! The stamps that are saved with the project.

use std::sync::Arc;

use eframe::egui::{self, Color32, Rect, Ui, Vec2};
use lucide_icons::Icon;

use crate::editor::art::{cell_to_vec, size_to_vec};
use crate::editor::state::Ink;
use crate::editor::{View, theme, widgets};
use crate::grid::{Cell, Size};
use crate::project::{Edit, Stamp};

const SIDE: f32 = 48.0;
/// A larger stamp shows its top-left corner.
const MOST_SHOWN: Size = Size::square(24);

pub fn show(ui: &mut Ui, view: &mut View) {
    let stamps = &view.document.project().stamps;
    if stamps.is_empty() {
        return;
    }
    let held =
        stamps.iter().position(|own| matches!(&view.state.ink, Ink::Stamp(stamp) if stamp.name == own.name));
    widgets::section(ui, "Stamps", |ui| {
        let Some(index) = held else { return };
        let mut changed = stamps.clone();
        if widgets::icon_button(ui, Icon::Trash, "Remove stamp").clicked() {
            changed.remove(index);
            view.edit(Edit::SetStamps(changed));
        } else if let Some(name) = widgets::text_field(ui, "Stamp name", &stamps[index].name, 130.0) {
            changed[index] = Arc::new(Stamp { name, ..Stamp::clone(&stamps[index]) });
            view.state.pick_ink(Ink::Stamp(changed[index].clone()));
            view.edit(Edit::SetStamps(changed));
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (index, stamp) in stamps.iter().enumerate() {
            let response = widgets::clickable(ui, Vec2::splat(SIDE), &format!("Stamp {}", stamp.name));
            if ui.is_rect_visible(response.rect) {
                paint(ui, view, stamp, response.rect);
                widgets::outline(
                    ui,
                    response.rect,
                    if held == Some(index) { theme::ACCENT } else { theme::CONTROL },
                );
            }
            if response.on_hover_text(format!("{}, {}", stamp.name, stamp.size)).clicked() {
                view.state.pick_ink(Ink::Stamp(stamp.clone()));
            }
        }
    });
}

fn paint(ui: &Ui, view: &View, stamp: &Stamp, rect: Rect) {
    let shown = stamp.size.rect().intersection(MOST_SHOWN.rect());
    let side = (SIDE - 6.0) / size_to_vec(shown.size()).max_elem();
    let corner = rect.center() - size_to_vec(shown.size()) * side / 2.0;
    let place = |cell: Cell| Rect::from_min_size(corner + cell_to_vec(cell) * side, Vec2::splat(side));
    ui.painter().rect_filled(rect, 2, theme::WELL);
    let mut mesh = egui::Mesh::default();
    for (cell, terrain) in
        stamp.terrains.iter().flat_map(|(_, grid)| shown.cells().map(|cell| (cell, grid.get(cell))))
    {
        terrain
            .and_then(|id| view.rules().terrain(id))
            .inspect(|it| mesh.add_colored_rect(place(cell), theme::rgb(it.color)));
    }
    ui.painter().add(mesh);
    let tiles =
        stamp.tiles.iter().flat_map(|(_, grid)| shown.cells().map(|cell| (cell, grid.get(cell).tile())));
    let entities = stamp.entities.iter().filter(|entity| shown.contains(entity.cell()));
    let sprites = entities
        .map(|it| (it.cell(), view.document.project().kind(&it.kind).and_then(|kind| kind.sprite_of(it))));
    for (cell, tile) in tiles.chain(sprites) {
        tile.inspect(|&tile| view.art.paint_tile(ui.painter(), tile, place(cell), Color32::WHITE));
    }
}
