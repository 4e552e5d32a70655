//! The Rules tab: a look, its lists, and the rules of one list in order.

mod gates;
mod lists;
mod outputs;
mod pattern;
mod values;
mod workbench;

use std::path::Path;
use std::sync::Arc;

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

pub use self::pattern::paint_mini;
pub use self::values::describe;
use super::workbench;
use crate::assets;
use crate::editor::commands::Command;
use crate::editor::state::RuleRef;
use crate::editor::widgets::{self, Reorder};
use crate::editor::{View, theme};
use crate::id::Id;
use crate::names::unused;
use crate::project::Edit;
use crate::rules::{Rule, RuleList};

pub fn show(ui: &mut Ui, view: &mut View) {
    look_row(ui, view);
    workbench::buttons(ui, view);
    lists::show(ui, view);
    let Some(list) = view.rules().lists.get(view.state.list) else {
        return widgets::hint(
            ui,
            "There are no rules yet. Add a list, make rules from a sheet, or pick a look.",
        );
    };
    widgets::section(ui, "First match wins", |ui| {
        if widgets::icon_button(ui, Icon::Plus, "Add rule").clicked() {
            let position = view.state.rule.map_or(0, |rule| rule + 1);
            start_rule(
                view,
                RuleRef { list: view.state.list, rule: position },
                Rule::CENTRE_BIT,
                Rule::CENTRE_BIT,
            );
        }
    });
    if list.rules.is_empty() {
        widgets::hint(ui, "This list is empty. Add a rule, click its pattern, then give it a tile to place.");
    }
    super::scrolling(ui, "rules", |ui| rows(ui, view, list));
}

fn look_row(ui: &mut Ui, view: &mut View) {
    widgets::row(ui, "Look", "A rule set with its art. Terrain and hand work stay when it changes", |ui| {
        let mut name = view.rules().name.clone();
        let builtins = assets::RULE_SETS.iter().map(|entry| entry.0.to_owned());
        if widgets::choice(ui, "Look", ui.available_width() - 88.0, &mut name, builtins, String::clone) {
            view.later(move |editor| editor.adopt(Path::new(&name)));
        }
        for entry in [Command::LoadRules, Command::SaveRules].map(Command::entry) {
            if widgets::icon_button(ui, entry.icon, entry.label).clicked() {
                view.command(entry.command);
            }
        }
        if widgets::icon_button(ui, Icon::Shuffle, "Reshuffle variants").clicked() {
            view.edit(Edit::SetTileSeed(crate::hash::fresh() >> 32));
        }
    });
}

/// Adds a rule that places what its list mostly does, and unfolds it.
pub fn start_rule(view: &mut View, at: RuleRef, mask: u16, matches: u16) {
    let list = &view.rules().lists[at.list];
    let name = unused("new rule", |name| list.rules.iter().any(|rule| rule.name == name));
    let outputs = outputs::fresh(view, list).into_iter().collect();
    let rule = Arc::new(Rule { mask, matches, outputs, ..Rule::new(Id::random(), name) });
    view.change_rules(move |rules| rules.lists[at.list].rules.insert(at.rule, rule));
    view.state.show_rule(at);
}

fn change_list(view: &mut View, change: impl FnOnce(&mut RuleList) + Send + 'static) {
    let list = view.state.list;
    view.change_rules(move |rules| {
        if let Some(list) = rules.lists.get_mut(list) {
            change(list);
        }
    });
}

fn rows(ui: &mut Ui, view: &mut View, list: &RuleList) {
    let counts = view.state.workbench.counts(view.document, view.state.list);
    let check = view.state.workbench.check(view.document, view.state.list);
    let mut reorder = Reorder::new("rules");
    let gap = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
    for (index, rule) in list.rules.iter().enumerate() {
        let (open, dead) = (view.state.rule == Some(index), check.dead.get(&index));
        if !open && widgets::skips_row(ui, list.rules.len()) {
            continue;
        }
        let mut changed = Rule::clone(rule);
        let response = ui.push_id(index, |ui| {
            widgets::list_row(ui, &format!("Rule {}", rule.name), open, |ui| {
                reorder.handle(ui, index, &format!("rule {}", rule.name));
                ui.checkbox(&mut changed.enabled, ()).accessible_name(format!("Enable {}", rule.name));
                summary(ui, view, list, rule, counts[index], dead);
            })
        });
        let response = response.inner;
        reorder.target(ui, index, response.rect);
        if response.contains_pointer() {
            view.state.workbench.pointed_at = Some(RuleRef { list: view.state.list, rule: index });
        }
        if open && std::mem::take(&mut view.state.scroll_to_rule) {
            response.scroll_to_me(Some(egui::Align::TOP));
        }
        if response.clicked() {
            view.state.rule = (!open).then_some(index);
        }
        if open {
            egui::Frame::new().fill(theme::RAISED).corner_radius(4).inner_margin(8).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = gap;
                ui.push_id(rule.id, |ui| details(ui, view, list, index, &mut changed, dead));
            });
        }
        if changed != **rule {
            change_list(view, move |list| {
                // A field commits as it is left, which may be by the click that removes its rule.
                if let Some(rule) = list.rules.get_mut(index).filter(|rule| rule.id == changed.id) {
                    *rule = Arc::new(changed);
                }
            });
        }
    }
    if let Some((from, to)) = reorder.moved {
        view.state.rule = (view.state.rule == Some(from)).then_some(to);
        change_list(view, move |list| {
            let rule = list.rules.remove(from);
            list.rules.insert(to, rule);
        });
    }
}

fn summary(ui: &mut Ui, view: &View, list: &RuleList, rule: &Rule, count: u64, dead: Option<&String>) {
    let square = |ui: &mut Ui| ui.allocate_exact_size(egui::Vec2::splat(24.0), egui::Sense::hover()).0;
    let rect = square(ui);
    paint_mini(ui, view.rules(), list, rule, rect);
    for output in rule.outputs.iter().take(2) {
        let rect = square(ui);
        widgets::paint_swatch(ui, view.art, outputs::tile_of(view, output, &output.variants[0]), rect);
    }
    widgets::from_right(ui, |ui| {
        match dead {
            Some(reason) => ui
                .label(RichText::new(Icon::Ban.unicode()).color(theme::BAD))
                .on_hover_text(format!("It can never fire: {reason}")),
            None => ui
                .label(RichText::new(count.to_string()).small().color(theme::DIM))
                .on_hover_text("The cells at which it fires"),
        };
        widgets::clipped(
            ui,
            RichText::new(&rule.name).color(if rule.enabled { theme::TEXT } else { theme::DIM }),
        );
    });
}

fn details(
    ui: &mut Ui,
    view: &mut View,
    list: &RuleList,
    index: usize,
    rule: &mut Rule,
    dead: Option<&String>,
) {
    ui.set_width(ui.available_width());
    ui.horizontal(|ui| {
        if let Some(name) = widgets::text_field(ui, "Rule name", &rule.name, ui.available_width() - 68.0) {
            rule.name = name;
        }
        if widgets::icon_button(ui, Icon::Copy, "Duplicate rule").clicked() {
            let name = unused(&rule.name, |name| list.rules.iter().any(|rule| rule.name == name));
            let copy = Arc::new(Rule { id: Id::random(), name, ..rule.clone() });
            view.later(move |editor| {
                editor.state.rule = Some(index + 1);
                let list = editor.state.list;
                editor.change_rules(|rules| rules.lists[list].rules.insert(index + 1, copy))
            });
        }
        if widgets::icon_button(ui, Icon::Trash, "Remove rule").clicked() {
            view.state.rule = None;
            change_list(view, move |list| drop(list.rules.remove(index)));
        }
    });
    if let Some(reason) = dead {
        widgets::warning(ui, &format!("It can never fire: {reason}."));
    }
    pattern::show(ui, view, list, rule);
    outputs::show(ui, view, list, rule);
    gates::show(ui, view, rule);
}
