//! The popup under a variant's swatch, in which a click on a tile gives the variant that tile.

use eframe::egui::{self, Popup, PopupCloseBehavior, Response, ScrollArea, Ui, vec2};

use crate::editor::controls::{SlotEdits, collection_pictures, sheet};
use crate::editor::model::{BrushAction, Context};
use crate::id::SlotId;
use crate::names::unused;
use crate::rules::{Slots, Variant};
use crate::tileset::{Images, Tile};

const SHEET_WIDTH: f32 = 300.0;

/// Where the picked tile is to show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum BindScope {
    /// The variant's slot is bound to the tile.
    #[default]
    AllRules,
    /// The variant takes another slot, which has the tile.
    OnlyHere,
}

pub fn show(button: &Response, cx: &Context, variant: &mut Variant, slot_edits: &mut SlotEdits) {
    let slots = &cx.rules().slots;
    Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let scope = scope_choice(ui, slots, variant);
        tileset_choice(ui, cx);
        let current_tile = variant.slot.and_then(|slot| slots.tile_of(slot));
        let scroll_area = ScrollArea::both().max_height(380.0).min_scrolled_height(380.0).max_width(420.0);
        let Some(picked) = scroll_area.show(ui, |ui| pick_tile(ui, cx, current_tile)).inner else { return };
        let slot = match variant.slot {
            Some(slot) if scope == BindScope::AllRules => slot,
            _ => slot_for_tile(slots, picked, slot_edits),
        };
        slot_edits.bind(slot, picked);
        variant.slot = Some(slot);
        ui.close();
    });
}

/// The choice is remembered from one popup to the next.
fn scope_choice(ui: &mut Ui, slots: &Slots, variant: &Variant) -> BindScope {
    let id = egui::Id::unique("bind scope");
    let mut scope = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    if let Some(slot) = variant.slot {
        ui.horizontal(|ui| {
            ui.radio_value(
                &mut scope,
                BindScope::AllRules,
                format!("Bind {}, in all rules", slots.name_of(slot)),
            );
            ui.radio_value(&mut scope, BindScope::OnlyHere, "Only here");
        });
    }
    ui.data_mut(|data| data.insert_temp(id, scope));
    scope
}

fn tileset_choice(ui: &mut Ui, cx: &Context) {
    ui.horizontal_wrapped(|ui| {
        for tileset in cx.project().tilesets.iter() {
            let is_shown = cx.workspace.brush.tileset == Some(tileset.id);
            if ui.selectable_label(is_shown, &tileset.name).clicked() {
                cx.emit(BrushAction::ShowTileset(tileset.id));
            }
        }
    });
}

/// Shows the palette's tileset, and returns the tile that was clicked.
fn pick_tile(ui: &mut Ui, cx: &Context, current: Option<Tile>) -> Option<Tile> {
    let tileset = cx.project().tileset(cx.workspace.brush.tileset?)?;
    if matches!(tileset.images, Images::Collection(_)) {
        ui.set_max_width(SHEET_WIDTH);
        return collection_pictures(ui, cx.art, tileset, current.as_slice());
    }
    sheet::show(ui, cx.art, tileset.id, vec2(SHEET_WIDTH, f32::INFINITY), current.as_slice())?.clicked()
}

/// A slot that is bound to the tile already, or else a new one that is named after the tile's place.
fn slot_for_tile(slots: &Slots, tile: Tile, slot_edits: &mut SlotEdits) -> SlotId {
    if let Some(slot) = slots.iter().find(|slot| slot.tile() == Some(tile)) {
        return slot.id;
    }
    let name = unused(&format!("tile_{}_{}", tile.column, tile.row), |name| slots.named(name).is_some());
    slot_edits.add(name)
}
