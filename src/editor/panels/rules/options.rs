//! The section "Chance, turns and more": which ways round a rule is tried, its gates, its group, and what it
//! leaves to later rules.

use eframe::egui::{Button, CollapsingHeader, RichText, Ui};

use super::{gates, values};
use crate::editor::controls::outside_label;
use crate::editor::model::Context;
use crate::editor::ui::{theme, widgets};
use crate::rules::{Rule, RuleList, RuleSet, Symmetry};

pub fn show(ui: &mut Ui, cx: &Context, list: &RuleList, rule: &mut Rule) {
    let title = RichText::new("Chance, turns and more").color(theme::DIM);
    CollapsingHeader::new(title).default_open(has_unusual_options(rule)).show_unindented(ui, |ui| {
        symmetry_row(ui, &mut rule.symmetry);
        gates::show(ui, &mut rule.gates);
        group_row(ui, cx.rules(), rule);
        outside_row(ui, cx.rules(), list, rule);
        let help = "Otherwise later rules are tried on the cell too";
        ui.checkbox(&mut rule.stop, "Stop after a match").on_hover_text(help);
        let help = "It gives way to overlapping stamps of higher rank, and later rules keep off its cells";
        ui.checkbox(&mut rule.reserve, "Reserve its cells").on_hover_text(help);
    });
}

fn has_unusual_options(rule: &Rule) -> bool {
    !rule.gates.always_pass()
        || rule.symmetry != Symmetry::default()
        || !rule.stop
        || rule.reserve
        || rule.group.is_some()
}

fn symmetry_row(ui: &mut Ui, symmetry: &mut Symmetry) {
    let help = "The pattern is tried these ways round too, and the tiles are turned to suit";
    widgets::row(ui, "Also try", help, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        toggle(ui, "mirrored", &mut symmetry.mirror_x);
        toggle(ui, "flipped", &mut symmetry.mirror_y);
        toggle(ui, "turned", &mut symmetry.rotate);
    });
}

fn toggle(ui: &mut Ui, label: &str, is_on: &mut bool) {
    if ui.add(Button::new(label).selected(*is_on)).clicked() {
        *is_on = !*is_on;
    }
}

fn group_row(ui: &mut Ui, rules: &RuleSet, rule: &mut Rule) {
    widgets::row(ui, "Group", "Groups are switched by the level and by biomes", |ui| {
        let groups = rules.groups.iter().map(|group| Some(group.name.clone()));
        let options = [None].into_iter().chain(groups);
        widgets::choice(ui, "Rule group", 130.0, &mut rule.group, options, |group| {
            group.as_deref().unwrap_or("(none)").into()
        });
    });
}

fn outside_row(ui: &mut Ui, rules: &RuleSet, list: &RuleList, rule: &mut Rule) {
    widgets::row(ui, "Outside", "What this rule sees beyond the edge of the map", |ui| {
        let outsides = values::outsides(rules, &list.source).into_iter().map(Some);
        let options = [None].into_iter().chain(outsides);
        widgets::choice(ui, "Rule's outside", 130.0, &mut rule.outside, options, |option| match option {
            Some(outside) => outside_label(rules, outside),
            None => "as the list".into(),
        });
    });
}
