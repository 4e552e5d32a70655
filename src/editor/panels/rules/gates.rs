//! When and which ways round a rule fires.

use eframe::egui::{self, RichText, Ui};

use super::lists::{outside_label, outsides};
use crate::editor::{View, theme, widgets};
use crate::grid::{Cell, Size};
use crate::rules::{Checker, Gates, MAX_PERIOD, Modulo, Noise, Rule, Symmetry};

pub fn show(ui: &mut Ui, view: &View, rule: &mut Rule) {
    let unusual = !rule.gates.always_pass()
        || rule.symmetry != Symmetry::default()
        || !rule.stop
        || rule.reserve
        || rule.group.is_some();
    let header = egui::CollapsingHeader::new(RichText::new("Chance, turns and more").color(theme::DIM))
        .default_open(unusual);
    header.show_unindented(ui, |ui| {
        let help = "The pattern is tried these ways round too, and the tiles are turned to suit";
        widgets::row(ui, "Also try", help, |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let symmetry = &mut rule.symmetry;
            for (on, label) in [
                (&mut symmetry.mirror_x, "mirrored"),
                (&mut symmetry.mirror_y, "flipped"),
                (&mut symmetry.rotate, "turned"),
            ] {
                *on ^= ui.add(egui::Button::new(label).selected(*on)).clicked();
            }
        });
        gates(ui, &mut rule.gates);
        widgets::row(ui, "Group", "Groups are switched by the level and by biomes", |ui| {
            let groups =
                [None].into_iter().chain(view.rules().groups.iter().map(|group| Some(group.name.clone())));
            widgets::choice(ui, "Rule group", 130.0, &mut rule.group, groups, |group| {
                group.clone().unwrap_or("(none)".into())
            });
        });
        widgets::row(ui, "Outside", "What this rule sees beyond the edge of the map", |ui| {
            let list = view.rules().lists.get(view.state.list);
            let choices =
                [None].into_iter().chain(list.into_iter().flat_map(|list| outsides(view, list)).map(Some));
            widgets::choice(ui, "Rule's outside", 130.0, &mut rule.outside, choices, |it| {
                it.as_ref().map_or("as the list".into(), outside_label)
            });
        });
        ui.checkbox(&mut rule.stop, "Stop after a match")
            .on_hover_text("Otherwise later rules are tried on the cell too");
        let help = "It gives way to overlapping stamps of higher rank, and later rules keep off its cells";
        ui.checkbox(&mut rule.reserve, "Reserve its cells").on_hover_text(help);
    });
}

/// A tick that makes or removes a gate, and gives it to be edited while it exists.
fn optional<'a, T>(ui: &mut Ui, name: &str, gate: &'a mut Option<T>, fresh: T) -> Option<&'a mut T> {
    let mut on = gate.is_some();
    if ui.checkbox(&mut on, ()).accessible_name(name).changed() {
        *gate = on.then_some(fresh);
    }
    gate.as_mut()
}

fn gates(ui: &mut Ui, gates: &mut Gates) {
    widgets::row(ui, "Chance", "How often it fires where it matches", |ui| {
        widgets::percent(ui, "Chance", &mut gates.chance)
    });
    widgets::row(ui, "Noise", "It fires only in smooth random patches", |ui| {
        if let Some(noise) =
            optional(ui, "Noise gate", &mut gates.noise, Noise { scale: 6, seed: 0, above: 0.55 })
        {
            widgets::number(ui, "Patch size, in cells", &mut noise.scale, 1..=MAX_PERIOD);
            widgets::percent(ui, "Only above this height", &mut noise.above);
            widgets::number(
                ui,
                "Noise seed; rules with the same one share their patches",
                &mut noise.seed,
                0..=u32::MAX,
            );
        }
    });
    widgets::row(ui, "Every", "It fires only on every so many columns and rows", |ui| {
        let fresh = Modulo { every: Size::new(3, 1), offset: Cell::ZERO, checker: Checker::None };
        if let Some(modulo) = optional(ui, "Modulo gate", &mut gates.modulo, fresh) {
            widgets::number(ui, "Every so many columns", &mut modulo.every.width, 1..=MAX_PERIOD);
            ui.label("×");
            widgets::number(ui, "Every so many rows", &mut modulo.every.height, 1..=MAX_PERIOD);
        }
    });
    if let Some(modulo) = &mut gates.modulo {
        widgets::row(
            ui,
            "From",
            "Where the lattice starts, and whether it is staggered like a checkerboard",
            |ui| {
                widgets::pair(ui, "Lattice start", &mut modulo.offset, -MAX_PERIOD..=MAX_PERIOD);
                let label = |checker: &Checker| match checker {
                    Checker::None => "square".into(),
                    Checker::Rows => "offset rows".into(),
                    Checker::Columns => "offset columns".into(),
                };
                widgets::choice(
                    ui,
                    "Checker",
                    110.0,
                    &mut modulo.checker,
                    [Checker::None, Checker::Rows, Checker::Columns],
                    label,
                );
            },
        );
    }
}
