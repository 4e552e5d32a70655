//! The section "Places": a rule's outputs, and the variants of each.

use eframe::egui::{Button, RichText, Slider, Ui};
use lucide_icons::Icon;

use super::bind_popup;
use super::values::sticky_menu;
use crate::editor::controls::{SlotEdits, first_output, placeable_names, places_entities, swatch};
use crate::editor::model::Context;
use crate::editor::panels::layout::ROW_SWATCH;
use crate::editor::ui::{theme, widgets};
use crate::rules::{MAX_OUTPUT_REACH, MAX_PIXEL_OFFSET, MAX_WEIGHT, Output, RuleList, Variant};
use crate::tileset::Tile;

/// The room for a variant's weight and its button, which show when an output has several variants.
const WEIGHT_WIDTH: f32 = 76.0;

/// The tile that a variant places on a layer or, on an entity layer, the sprite of its kind.
pub fn tile_of(cx: &Context, layer: &str, variant: &Variant) -> Option<Tile> {
    let slot = cx.rules().slots.get(variant.slot?)?;
    if places_entities(cx, layer) { cx.project().kind_named(&slot.name)?.sprite } else { slot.tile() }
}

pub fn show(
    ui: &mut Ui,
    cx: &Context,
    list: &RuleList,
    outputs: &mut Vec<Output>,
    slot_edits: &mut SlotEdits,
) {
    widgets::section(ui, "Places", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add output").clicked()
            && let Some(output) = first_output(cx, list, slot_edits)
        {
            outputs.push(output);
        }
    });
    if outputs.is_empty() {
        widgets::hint(ui, "Nothing: it only keeps later rules off its cells.");
    }
    let mut removed = None;
    for (index, output) in outputs.iter_mut().enumerate() {
        let mut editor = OutputEditor { cx, output, slot_edits, is_removed: false };
        ui.push_id(index, |ui| editor.show(ui));
        if editor.is_removed {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        outputs.remove(index);
    }
}

struct OutputEditor<'a> {
    cx: &'a Context<'a>,
    output: &'a mut Output,
    slot_edits: &'a mut SlotEdits,
    is_removed: bool,
}

impl OutputEditor<'_> {
    fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| self.header(ui));
        if self.cx.level().layer_named(&self.output.layer).is_none() {
            widgets::warning(ui, "This level has no such layer.");
        }
        let mut removed = None;
        for index in 0..self.output.variants.len() {
            let is_removed =
                ui.push_id(index, |ui| ui.horizontal(|ui| self.variant_row(ui, index)).inner).inner;
            if is_removed {
                removed = Some(index);
            }
        }
        if let Some(index) = removed {
            self.output.variants.remove(index);
        }
        ui.add_space(3.0);
    }

    fn header(&mut self, ui: &mut Ui) {
        let layers = self.cx.level().cell_layers().rev().map(|layer| layer.name.clone());
        if widgets::choice(ui, "Output layer", 84.0, &mut self.output.layer, layers, String::clone) {
            self.fit_variants_to_layer();
        }
        ui.label(RichText::new("at").color(theme::DIM));
        ui.spacing_mut().interact_size.x = 28.0;
        let at = [&mut self.output.at.x, &mut self.output.at.y];
        widgets::pair(ui, "Cells away,", at, -MAX_OUTPUT_REACH..=MAX_OUTPUT_REACH);
        widgets::from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            self.is_removed = widgets::icon_button(ui, Icon::X, "Remove output").clicked();
            placement_menu(ui, self.output);
            if widgets::icon_button(ui, Icon::Dice3, "Add variant").clicked() {
                let slot = self.output.variants.first().and_then(|variant| variant.slot);
                self.output.variants.push(Variant { slot, weight: 1 });
            }
        });
    }

    /// A variant that the output's new layer cannot hold takes the first slot or kind that it can.
    fn fit_variants_to_layer(&mut self) {
        let rules = self.cx.rules();
        let names = placeable_names(self.cx, &self.output.layer);
        for variant in &mut self.output.variants {
            let fits = variant.slot.is_none_or(|slot| names.contains(&rules.slots.name_of(slot)));
            if fits {
                continue;
            }
            variant.slot = None;
            if let Some(name) = names.first() {
                variant.slot = Some(self.slot_edits.mention(rules, name));
            }
        }
    }

    /// Returns whether the designer removed the variant.
    fn variant_row(&mut self, ui: &mut Ui, index: usize) -> bool {
        ui.add_space(10.0);
        self.variant_swatch(ui, index);
        if self.output.variants.len() == 1 {
            self.slot_choice(ui, index, ui.available_width());
            return false;
        }
        self.slot_choice(ui, index, ui.available_width() - WEIGHT_WIDTH);
        widgets::number(ui, "Weight", &mut self.output.variants[index].weight, 1..=MAX_WEIGHT);
        widgets::icon_button(ui, Icon::X, "Remove variant").clicked()
    }

    fn variant_swatch(&mut self, ui: &mut Ui, index: usize) {
        let cx = self.cx;
        let variant = &mut self.output.variants[index];
        let tile = tile_of(cx, &self.output.layer, variant);
        let slot_name = variant.slot.map_or("nothing", |slot| cx.rules().slots.name_of(slot));
        let button = swatch(ui, cx.art, tile, ROW_SWATCH, &format!("Bind {slot_name} to a tile"), false);
        if !places_entities(cx, &self.output.layer) {
            bind_popup::show(&button, cx, variant, self.slot_edits);
        }
    }

    /// The options are names, since an entity kind has no slot until a rule places it.
    fn slot_choice(&mut self, ui: &mut Ui, index: usize, width: f32) {
        let rules = self.cx.rules();
        let variant = &mut self.output.variants[index];
        let mut chosen = variant.slot.map(|slot| rules.slots.name_of(slot));
        let options = placeable_names(self.cx, &self.output.layer).into_iter().map(Some).chain([None]);
        if widgets::choice(ui, "Slot", width, &mut chosen, options, |name| name.unwrap_or("(nothing)").into())
        {
            variant.slot = None;
            if let Some(name) = chosen {
                variant.slot = Some(self.slot_edits.mention(rules, name));
            }
        }
    }
}

fn placement_menu(ui: &mut Ui, output: &mut Output) {
    let colour = if output.floats() { theme::ACCENT } else { theme::TEXT };
    let button = Button::new(RichText::new(Icon::Move.unicode()).color(colour)).frame_when_inactive(false);
    sticky_menu(ui, "Offset, jitter and alpha", button, |ui| {
        widgets::row(ui, "Offset", "In pixels", |ui| {
            let offset = [&mut output.offset.x, &mut output.offset.y];
            widgets::pair(ui, "Offset", offset, -MAX_PIXEL_OFFSET..=MAX_PIXEL_OFFSET);
        });
        widgets::row(ui, "Jitter", "The most pixels that it strays either way", |ui| {
            widgets::pair(ui, "Jitter", [&mut output.jitter.x, &mut output.jitter.y], 0..=MAX_PIXEL_OFFSET);
        });
        widgets::row(ui, "Alpha", "", |ui| ui.add(Slider::new(&mut output.alpha, 0..=u8::MAX)));
    });
}
