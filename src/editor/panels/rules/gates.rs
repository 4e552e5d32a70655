//! A row of controls for each of a rule's gates: chance, noise and modulo.

use eframe::egui::Ui;

use crate::editor::ui::widgets;
use crate::grid::{Cell, Size};
use crate::rules::{Checker, Gates, MAX_PERIOD, Modulo, Noise};

/// What each gate starts as when it is ticked.
const NEW_NOISE: Noise = Noise { scale: 6, seed: 0, above: 0.55 };
const NEW_MODULO: Modulo = Modulo { every: Size::new(3, 1), offset: Cell::ZERO, checker: Checker::None };

pub fn show(ui: &mut Ui, gates: &mut Gates) {
    widgets::row(ui, "Chance", "How often it fires where it matches", |ui| {
        widgets::percent(ui, "Chance", &mut gates.chance);
    });
    noise_row(ui, &mut gates.noise);
    modulo_row(ui, &mut gates.modulo);
    if let Some(modulo) = &mut gates.modulo {
        lattice_row(ui, modulo);
    }
}

/// A checkbox that adds the gate `new_gate`, or removes the gate.
fn gate_checkbox<T>(ui: &mut Ui, name: &str, gate: &mut Option<T>, new_gate: T) {
    let mut is_ticked = gate.is_some();
    if ui.checkbox(&mut is_ticked, ()).accessible_name(name).changed() {
        *gate = is_ticked.then_some(new_gate);
    }
}

fn noise_row(ui: &mut Ui, gate: &mut Option<Noise>) {
    widgets::row(ui, "Noise", "It fires only in smooth random patches", |ui| {
        gate_checkbox(ui, "Noise gate", gate, NEW_NOISE);
        if let Some(noise) = gate {
            widgets::number(ui, "Patch size, in cells", &mut noise.scale, 1..=MAX_PERIOD);
            widgets::percent(ui, "Only above this height", &mut noise.above);
            let seed_name = "Noise seed; rules with the same one share their patches";
            widgets::number(ui, seed_name, &mut noise.seed, 0..=u32::MAX);
        }
    });
}

fn modulo_row(ui: &mut Ui, gate: &mut Option<Modulo>) {
    widgets::row(ui, "Every", "It fires only on every so many columns and rows", |ui| {
        gate_checkbox(ui, "Modulo gate", gate, NEW_MODULO);
        if let Some(modulo) = gate {
            widgets::number(ui, "Every so many columns", &mut modulo.every.width, 1..=MAX_PERIOD);
            ui.label("×");
            widgets::number(ui, "Every so many rows", &mut modulo.every.height, 1..=MAX_PERIOD);
        }
    });
}

fn lattice_row(ui: &mut Ui, modulo: &mut Modulo) {
    let help = "Where the lattice starts, and whether it is staggered like a checkerboard";
    widgets::row(ui, "From", help, |ui| {
        let start = [&mut modulo.offset.x, &mut modulo.offset.y];
        widgets::pair(ui, "Lattice start", start, -MAX_PERIOD..=MAX_PERIOD);
        let options = [Checker::None, Checker::Rows, Checker::Columns];
        widgets::choice(ui, "Checker", 110.0, &mut modulo.checker, options, |&option| {
            checker_label(option).into()
        });
    });
}

fn checker_label(checker: Checker) -> &'static str {
    match checker {
        Checker::None => "square",
        Checker::Rows => "offset rows",
        Checker::Columns => "offset columns",
    }
}
