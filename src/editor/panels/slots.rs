//! Binding the rules' named slots to tiles.

use eframe::egui::{self, Ui};
use lucide_icons::Icon;

use super::paint::palette;
use crate::editor::{View, widgets};
use crate::error::ensure;
use crate::names::unused;
use crate::tileset::{Flips, Tile};

pub fn show(ui: &mut Ui, view: &mut View) {
    let slots = &view.rules().slots;
    let selected = view.state.slot.clone();
    let bound = selected.as_ref().and_then(|slot| view.rules().slot_tile(slot));
    let clicked =
        palette(ui, view, ui.available_height() * 0.42, bound.as_slice()).and_then(|sheet| sheet.clicked());
    if let Some((tile, slot)) = clicked.zip(selected.clone()) {
        // On to the next, so that a whole sheet is bound with one click a slot.
        view.state.slot = slots.keys().find(|name| **name > slot).cloned();
        bind(view, slot, Some(tile));
    }
    widgets::section(ui, "Slots", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add slot").clicked() {
            let name = unused("slot", |name| slots.contains_key(name));
            view.state.slot = Some(name.clone());
            bind(view, name, None);
        }
    });
    match &selected {
        Some(slot) => settings(ui, view, slot, bound),
        None => {
            widgets::hint(ui, "Rules place slots, not tiles. Pick a slot, then click its tile on the sheet.")
        }
    }
    let moved_on = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("slot")), selected.clone())
    }) != selected;
    super::scrolling(ui, "slots", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (name, &tile) in slots {
            let is_selected = selected.as_ref() == Some(name);
            if !is_selected && widgets::skips_row(ui, slots.len()) {
                continue;
            }
            let row = widgets::list_row(ui, &format!("Slot {name}"), is_selected, |ui| {
                let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(24.0), egui::Sense::hover());
                widgets::paint_swatch(ui, view.art, tile, rect);
                widgets::clipped(ui, name);
            });
            if is_selected && moved_on {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                view.state.slot = (!is_selected).then(|| name.clone());
            }
        }
    });
}

pub fn bind(view: &mut View, slot: String, tile: Option<Tile>) {
    view.change_rules(move |rules| _ = rules.slots.insert(slot, tile));
}

fn settings(ui: &mut Ui, view: &mut View, slot: &str, tile: Option<Tile>) {
    ui.horizontal(|ui| {
        if let Some(name) = widgets::text_field(ui, "Slot name", slot, ui.available_width() - 130.0) {
            let old = slot.to_owned();
            view.later(move |editor| {
                ensure!(
                    !editor.document.project().rules.slots.contains_key(&name),
                    "there is already a slot \"{name}\""
                );
                editor.state.slot = Some(name.clone());
                editor.change_rules(|rules| rules.rename_slot(&old, &name))
            });
        }
        let flips = [
            (Flips::HORIZONTAL, Icon::FlipVertical2, "Mirror slot"),
            (Flips::VERTICAL, Icon::FlipHorizontal2, "Flip slot"),
            (Flips::CLOCKWISE, Icon::RotateCw, "Turn slot"),
        ];
        for (flips, icon, name) in flips {
            if widgets::icon_button(ui, icon, name).clicked() {
                bind(view, slot.into(), tile.map(|tile| tile.flipped(flips)));
            }
        }
        if widgets::icon_button(ui, Icon::Trash, "Remove slot").clicked() {
            let slot = slot.to_owned();
            view.change_rules(move |rules| _ = rules.slots.remove(&slot));
        }
    });
}
