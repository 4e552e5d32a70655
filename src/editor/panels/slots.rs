//! The Slots panel: binding the rules' named slots to tiles.

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::layout::{ROW_SWATCH, allocate_square, scrolling};
use super::palette;
use crate::editor::controls::paint_swatch;
use crate::editor::model::{Context, RuleAction};
use crate::editor::ui::widgets;
use crate::id::SlotId;
use crate::names::unused;
use crate::rules::{RuleEdit, Slot};
use crate::tileset::{Flips, Tile};

/// The part of the panel's height that the sheet may take.
const SHEET_SHARE: f32 = 0.42;

#[derive(Default)]
pub struct SlotsPanel {
    /// The slot that was selected in the last frame. The list scrolls to a slot only as it becomes selected.
    last_selected: Option<SlotId>,
}

impl SlotsPanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &Context) {
        let selected = selected_slot(cx);
        let bound_tile = selected.and_then(Slot::tile);
        let sheet = palette::show(ui, cx, ui.available_height() * SHEET_SHARE, bound_tile.as_slice());
        if let Some(slot) = selected
            && let Some(tile) = sheet.and_then(|sheet| sheet.clicked())
        {
            bind_and_move_on(cx, slot, tile);
        }
        widgets::section(ui, "Slots", |ui| {
            if widgets::icon_button(ui, Icon::Plus, "Add slot").clicked() {
                add_slot(cx);
            }
        });
        if let Some(slot) = selected {
            ui.horizontal(|ui| settings(ui, cx, slot));
        } else {
            widgets::hint(ui, "Rules place slots, not tiles. Pick a slot, then click its tile on the sheet.");
        }
        let selected_id = selected.map(|slot| slot.id);
        scrolling(ui, "slots", |ui| self.list(ui, cx, selected_id));
        self.last_selected = selected_id;
    }

    fn list(&self, ui: &mut Ui, cx: &Context, selected: Option<SlotId>) {
        let slots = &cx.rules().slots;
        let slot_count = slots.declared().count();
        ui.spacing_mut().item_spacing.y = 0.0;
        for slot in slots.declared() {
            let is_selected = selected == Some(slot.id);
            if !is_selected && widgets::skips_row(ui, slot_count) {
                continue;
            }
            let row = widgets::list_row(ui, &format!("Slot {}", slot.name), is_selected, |ui| {
                let square = allocate_square(ui, ROW_SWATCH);
                paint_swatch(ui, cx.art, slot.tile(), square);
                widgets::clipped(ui, &slot.name);
            });
            if is_selected && self.last_selected != selected {
                row.scroll_to_me(None);
            }
            if row.clicked() {
                cx.emit(RuleAction::SelectSlot(if is_selected { None } else { Some(slot.id) }));
            }
        }
    }
}

/// A slot that was removed lives on undeclared while rules use it, and is then not this panel's to show.
fn selected_slot<'a>(cx: &Context<'a>) -> Option<&'a Slot> {
    let slot = cx.rules().slots.get(cx.workspace.rules.slot?)?;
    slot.is_declared().then_some(slot)
}

/// The next slot is selected, so that a whole sheet is bound with one click a slot.
fn bind_and_move_on(cx: &Context, slot: &Slot, tile: Tile) {
    cx.edit_rules(RuleEdit::BindSlot { id: slot.id, tile: Some(tile) });
    let next = cx.rules().slots.declared().find(|other| other.name > slot.name);
    cx.emit(RuleAction::SelectSlot(next.map(|next| next.id)));
}

fn add_slot(cx: &Context) {
    let id = SlotId::random();
    let name = unused("slot", |name| cx.rules().slots.is_declared(name));
    cx.edit_rules(RuleEdit::AddSlot { id, name });
    cx.emit(RuleAction::SelectSlot(Some(id)));
}

fn settings(ui: &mut Ui, cx: &Context, slot: &Slot) {
    if let Some(name) = widgets::text_field(ui, "Slot name", &slot.name, ui.available_width() - 130.0) {
        cx.edit_rules(RuleEdit::RenameSlot { id: slot.id, name });
    }
    flip_button(ui, cx, slot, Icon::FlipVertical2, "Mirror slot", Flips::HORIZONTAL);
    flip_button(ui, cx, slot, Icon::FlipHorizontal2, "Flip slot", Flips::VERTICAL);
    flip_button(ui, cx, slot, Icon::RotateCw, "Turn slot", Flips::least_turn(cx.level().lattice));
    if widgets::icon_button(ui, Icon::Trash, "Remove slot").clicked() {
        cx.edit_rules(RuleEdit::RemoveSlot(slot.id));
        cx.emit(RuleAction::SelectSlot(None));
    }
}

fn flip_button(ui: &mut Ui, cx: &Context, slot: &Slot, icon: Icon, name: &str, flips: Flips) {
    if widgets::icon_button(ui, icon, name).clicked() {
        let tile = slot.tile().map(|tile| tile.flipped(flips));
        cx.edit_rules(RuleEdit::BindSlot { id: slot.id, tile });
    }
}
