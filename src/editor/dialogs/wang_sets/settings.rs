//! The column beside the sheet: the set, its terrains, and the pen.

use eframe::egui::{DragValue, ScrollArea, Ui};
use lucide_icons::Icon;

use super::pen::{Choices, Pen};
use crate::editor::ui::widgets;
use crate::error::Result;
use crate::formats::tiled::{add_wang_set, remove_wang_set};
use crate::tileset::{
    FLIP_CHOICES, MAX_WANG_COLOURS, Tileset, WangKind, WangSet, flip_choice_of, flips_made_by,
};

const NAME_WIDTH: f32 = 92.0;
const MAX_PROBABILITY: f64 = 1000.0;

/// The choice of set, with the buttons that add and remove one.
pub fn sets_row(ui: &mut Ui, tileset: &mut Tileset, choices: &mut Choices) -> Result<()> {
    let mut is_added = false;
    ui.horizontal(|ui| {
        let keys = tileset.wang_sets.iter().map(|set| set.key);
        let name_of = |&key: &u32| tileset.wang_set(key).map_or_else(String::new, |set| set.name.clone());
        widgets::choice(ui, "Wang set", ui.available_width() - 64.0, &mut choices.set, keys, name_of);
        is_added = widgets::icon_button(ui, Icon::Plus, "Add Wang set").clicked();
        if widgets::icon_button(ui, Icon::Trash, "Remove Wang set").clicked() {
            remove_wang_set(tileset, choices.set);
        }
    });
    if is_added {
        let name = tileset.name.clone();
        choices.set = add_wang_set(tileset, &name, WangKind::Corner);
        choices.pen = Pen::Colour(tileset.change_wang_set(choices.set, |set| set.add_colour("terrain"))?);
    }
    Ok(())
}

pub fn show(ui: &mut Ui, tileset: &mut Tileset, choices: &mut Choices) -> Result<()> {
    tileset.change_wang_set(choices.set, |set| name_and_kind(ui, set))?;
    flips(ui, tileset);
    tileset.change_wang_set(choices.set, |set| pens(ui, set, choices))
}

fn name_and_kind(ui: &mut Ui, set: &mut WangSet) {
    widgets::row(ui, "Name", "", |ui| {
        if let Some(name) = widgets::text_field(ui, "Wang set name", &set.name, ui.available_width() - 8.0) {
            set.name = name;
        }
    });
    let help = "Corners suit areas of ground, edges suit roads and fences, and a 47-tile blob needs both";
    widgets::row(ui, "Kind", help, |ui| {
        let mut kind = set.kind();
        let label = |kind: &WangKind| widgets::capitalised(kind.name());
        if widgets::choice(ui, "Kind of Wang set", ui.available_width(), &mut kind, WangKind::ALL, label) {
            set.set_kind(kind);
        }
    });
}

fn flips(ui: &mut Ui, tileset: &mut Tileset) {
    let Some(set) = tileset.wang_sets.first() else { return };
    let mut allowed = set.allowed_flips.clone();
    let mut prefers_unflipped = set.prefers_unflipped;
    let mut is_changed = false;
    widgets::row(
        ui,
        "Flips",
        "How the brush may flip a tile to fit. All sets of a tileset share this",
        |ui| {
            let mut chosen = flip_choice_of(&allowed);
            let label = |&index: &usize| widgets::capitalised(FLIP_CHOICES[index].0);
            if widgets::choice(
                ui,
                "Allowed flips",
                ui.available_width(),
                &mut chosen,
                0..FLIP_CHOICES.len(),
                label,
            ) {
                allowed = flips_made_by(FLIP_CHOICES[chosen].1);
                is_changed = true;
            }
        },
    );
    is_changed |= ui.checkbox(&mut prefers_unflipped, "Prefer unflipped tiles").changed();
    if is_changed {
        tileset.set_wang_flips(&allowed, prefers_unflipped);
    }
}

fn pens(ui: &mut Ui, set: &mut WangSet, choices: &mut Choices) {
    widgets::section(ui, "Mark with", |ui| {
        let has_room = set.colours.len() < MAX_WANG_COLOURS;
        if widgets::icon_button(ui, Icon::Plus, "Add Wang terrain").clicked() && has_room {
            choices.pen = Pen::Colour(set.add_colour("terrain"));
        }
    });
    ui.radio_value(&mut choices.pen, Pen::Colour(0), "No terrain");
    ui.horizontal(|ui| {
        let help = "How often the brush picks a marked tile, against the others with the same marks";
        ui.radio_value(&mut choices.pen, Pen::Probability, "Tile probability").on_hover_text(help);
        if probability_field(ui, "Probability to give", &mut choices.probability) {
            choices.pen = Pen::Probability;
        }
    });
    let mut removed = None;
    ScrollArea::vertical().id_salt("terrains").auto_shrink(false).show(ui, |ui| {
        for number in set.colour_numbers() {
            if ui.push_id(number, |ui| terrain_row(ui, set, number, &mut choices.pen)).inner {
                removed = Some(number);
            }
        }
    });
    if let Some(number) = removed {
        set.remove_colour(number);
    }
}

/// Returns whether the terrain is to be removed.
fn terrain_row(ui: &mut Ui, set: &mut WangSet, number: u8, pen: &mut Pen) -> bool {
    let name = set.colour_name(number);
    let colour = &mut set.colours[usize::from(number) - 1];
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.radio_value(pen, Pen::Colour(number), "").accessible_name(format!("Mark with {name}"));
        ui.name_inputs(format!("Colour of {name}"), |ui| ui.color_edit_button_srgb(&mut colour.colour));
        if let Some(new) = widgets::text_field(ui, &format!("Name of {name}"), &colour.name, NAME_WIDTH) {
            colour.name = new;
        }
        probability_field(ui, &format!("Probability of {name}"), &mut colour.probability);
        widgets::from_right(ui, |ui| {
            widgets::icon_button(ui, Icon::Trash, &format!("Remove {name}")).clicked()
        })
    });
    row.inner
}

/// Returns whether it changed.
fn probability_field(ui: &mut Ui, name: &str, probability: &mut f64) -> bool {
    let field = DragValue::new(probability)
        .range(0.0..=MAX_PROBABILITY)
        .speed(0.01)
        .update_while_editing(false)
        .clamp_existing_to_range(false);
    ui.add(field).accessible_name(name).on_hover_text(name).changed()
}
