//! What a rule places.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use super::values::sticky_menu;
use crate::editor::panels::slots;

use crate::editor::{View, theme, widgets};
use crate::grid::Cell;
use crate::names::unused;
use crate::project::Layer;
use crate::rules::{MAX_OUTPUT_REACH, MAX_PIXEL_OFFSET, MAX_WEIGHT, Output, Rule, RuleList, Variant};
use crate::tileset::Tile;

fn places_entities(view: &View, output: &Output) -> bool {
    view.document.level().layer_named(&output.layer).is_some_and(Layer::holds_entities)
}

pub fn tile_of(view: &View, output: &Output, variant: &Variant) -> Option<Tile> {
    let name = variant.slot.as_ref()?;
    if places_entities(view, output) {
        view.document.project().kind(name)?.sprite
    } else {
        view.rules().slot_tile(name)
    }
}

fn names(view: &View, output: &Output) -> Vec<String> {
    if places_entities(view, output) {
        view.document.project().kinds.iter().map(|kind| kind.name.clone()).collect()
    } else {
        view.rules().slots.keys().cloned().collect()
    }
}

/// A first guess: the layer that the list already writes, and the tile on the brush.
pub fn fresh(view: &View, list: &RuleList) -> Option<Output> {
    let usual = list.rules.iter().flat_map(|rule| &rule.outputs).min_by_key(|output| output.at.reach());
    let selected = view.state.layer.and_then(|id| view.document.level().layer(id)).map(Layer::name);
    let mut output = Output::new(usual.map(|output| output.layer.as_str()).or(selected)?, Cell::ZERO, "");
    let on_brush = view
        .state
        .ink
        .tiles()
        .and_then(|stamp| view.rules().tile_name(stamp.all_tiles().next()?))
        .map(String::from);
    let usual = usual.and_then(|output| output.variants[0].slot.clone());
    output.variants[0].slot = on_brush.or(usual).or_else(|| names(view, &output).into_iter().next());
    Some(output)
}

pub fn show(ui: &mut Ui, view: &mut View, list: &RuleList, rule: &mut Rule) {
    widgets::section(ui, "Places", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add output").clicked() {
            rule.outputs.extend(fresh(view, list));
        }
    });
    if rule.outputs.is_empty() {
        widgets::hint(ui, "Nothing: it only keeps later rules off its cells.");
    }
    let mut index = 0;
    rule.outputs.retain_mut(|output| {
        index += 1;
        ui.push_id(index, |ui| show_output(ui, view, output)).inner
    });
}

/// Returns whether it stays.
fn show_output(ui: &mut Ui, view: &mut View, output: &mut Output) -> bool {
    let header = |ui: &mut Ui| {
        let layers = view.document.level().cell_layers().rev().map(|layer| layer.name().to_owned());
        if widgets::choice(ui, "Output layer", 84.0, &mut output.layer, layers, String::clone) {
            let names = names(view, output);
            let strangers = output
                .variants
                .iter_mut()
                .filter(|variant| variant.slot.as_ref().is_some_and(|slot| !names.contains(slot)));
            strangers.for_each(|variant| variant.slot = names.first().cloned());
        }
        ui.label(RichText::new("at").color(theme::DIM));
        ui.spacing_mut().interact_size.x = 28.0;
        widgets::pair(ui, "Cells away,", &mut output.at, -MAX_OUTPUT_REACH..=MAX_OUTPUT_REACH);
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let stays = !widgets::icon_button(ui, Icon::X, "Remove output").clicked();
            let icon = RichText::new(Icon::Move.unicode()).color(if output.floats() {
                theme::ACCENT
            } else {
                theme::TEXT
            });
            sticky_menu(
                ui,
                "Offset, jitter and alpha",
                egui::Button::new(icon).frame_when_inactive(false),
                |ui| fine_placement(ui, output),
            );
            if widgets::icon_button(ui, Icon::Dice3, "Add variant").clicked() {
                output.variants.push(Variant { weight: 1, ..output.variants[0].clone() });
            }
            stays
        })
    };
    let stays = ui.horizontal(header).inner;
    if view.document.level().layer_named(&output.layer).is_none() {
        widgets::warning(ui, "This level has no such layer.");
    }
    let (shown, several) = (output.clone(), output.variants.len() > 1);
    let mut index = 0;
    output.variants.retain_mut(|variant| {
        index += 1;
        ui.push_id(index, |ui| ui.horizontal(|ui| show_variant(ui, view, &shown, variant, several)).inner)
            .inner
    });
    ui.add_space(3.0);
    stays
}

fn fine_placement(ui: &mut Ui, output: &mut Output) {
    widgets::row(ui, "Offset", "In pixels", |ui| {
        widgets::pair(ui, "Offset", &mut output.offset, -MAX_PIXEL_OFFSET..=MAX_PIXEL_OFFSET)
    });
    widgets::row(ui, "Jitter", "The most pixels that it strays either way", |ui| {
        widgets::pair(ui, "Jitter", &mut output.jitter, 0..=MAX_PIXEL_OFFSET)
    });
    widgets::row(ui, "Alpha", "", |ui| ui.add(egui::Slider::new(&mut output.alpha, 0..=u8::MAX)));
}

/// Returns whether it stays.
fn show_variant(ui: &mut Ui, view: &mut View, output: &Output, variant: &mut Variant, several: bool) -> bool {
    ui.add_space(10.0);
    let (tile, name) = (tile_of(view, output, variant), variant.slot.clone().unwrap_or("nothing".into()));
    let swatch = widgets::swatch(ui, view.art, tile, 24.0, &format!("Bind {name} to a tile"), false);
    if !places_entities(view, output) {
        egui::Popup::menu(&swatch)
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside)
            .show(|ui| bind_popup(ui, view, variant, tile));
    }
    let options = names(view, output).into_iter().map(Some).chain([None]);
    let label = |slot: &Option<String>| slot.clone().unwrap_or("(nothing)".into());
    widgets::choice(
        ui,
        "Slot",
        ui.available_width() - if several { 76.0 } else { 0.0 },
        &mut variant.slot,
        options,
        label,
    );
    !several || {
        widgets::number(ui, "Weight", &mut variant.weight, 1..=MAX_WEIGHT);
        !widgets::icon_button(ui, Icon::X, "Remove variant").clicked()
    }
}

fn bind_popup(ui: &mut Ui, view: &mut View, variant: &mut Variant, tile: Option<Tile>) {
    let id = egui::Id::unique("bind only here");
    let mut only_here = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    if let Some(slot) = &variant.slot {
        ui.horizontal(|ui| {
            ui.radio_value(&mut only_here, false, format!("Bind {slot}, in all rules"));
            ui.radio_value(&mut only_here, true, "Only here");
        });
    }
    ui.data_mut(|data| data.insert_temp(id, only_here));
    let tilesets = &view.document.project().tilesets;
    ui.horizontal_wrapped(|ui| {
        tilesets.iter().for_each(|it| _ = ui.selectable_value(&mut view.state.tileset, Some(it.id), &it.name))
    });
    let sheet = |ui: &mut Ui| {
        crate::editor::sheet::show(
            ui,
            view.art,
            view.state.tileset?,
            egui::vec2(300.0, f32::INFINITY),
            tile.as_slice(),
        )?
        .clicked()
    };
    let Some(picked) = egui::ScrollArea::both()
        .max_height(380.0)
        .min_scrolled_height(380.0)
        .max_width(420.0)
        .show(ui, sheet)
        .inner
    else {
        return;
    };
    let rules = view.rules();
    let own_name =
        || unused(&format!("tile_{}_{}", picked.column, picked.row), |name| rules.slots.contains_key(name));
    let existing = rules.slots.iter().find(|slot| *slot.1 == Some(picked)).map(|slot| slot.0.clone());
    let slot = variant.slot.clone().filter(|_| !only_here).or(existing).unwrap_or_else(own_name);
    variant.slot = Some(slot.clone());
    slots::bind(view, slot, Some(picked));
    ui.close();
}
