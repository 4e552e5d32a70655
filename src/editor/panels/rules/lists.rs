//! Choosing a rule list, adding one, and the settings of the selected list.

use eframe::egui::Ui;
use lucide_icons::Icon;

use super::values;
use crate::editor::controls::{outside_label, source_label};
use crate::editor::model::{Context, RuleAction};
use crate::editor::ui::widgets;
use crate::names::unused;
use crate::rules::{RuleEdit, RuleList, Source};

/// What the buttons beside a list's name ask for.
enum ListButton {
    MoveTo(usize),
    Remove,
}

pub fn show(ui: &mut Ui, cx: &Context) {
    widgets::row(ui, "List", "Each list is tried at every cell. Later lists draw over earlier ones", |ui| {
        list_choice(ui, cx);
        if widgets::icon_button(ui, Icon::Plus, "Add list").clicked() {
            add_list(cx);
        }
    });
    let index = cx.workspace.rules.list;
    if let Some(list) = cx.rules().lists.get(index) {
        widgets::folding(ui, "List settings", |ui| settings(ui, cx, index, list));
    }
}

fn list_choice(ui: &mut Ui, cx: &Context) {
    let lists = &cx.rules().lists;
    let mut chosen = cx.workspace.rules.list;
    let width = ui.available_width() - 30.0;
    let has_changed = widgets::choice(ui, "List", width, &mut chosen, 0..lists.len(), |&index| {
        lists.get(index).map_or_else(String::new, |list| format!("{} ({})", list.name, list.rules.len()))
    });
    if has_changed {
        cx.emit(RuleAction::Select { list: chosen, rule: None });
    }
}

fn add_list(cx: &Context) {
    let name = unused("list", |name| cx.rules().lists.iter().any(|list| list.name == name));
    cx.edit_rules(RuleEdit::AddList(RuleList::new(name, Source::main())));
    cx.emit(RuleAction::SelectLastList);
}

fn settings(ui: &mut Ui, cx: &Context, index: usize, list: &RuleList) {
    let mut changed = list.clone();
    let button = widgets::row(ui, "Name", "", |ui| {
        if let Some(name) = widgets::text_field(ui, "List name", &list.name, ui.available_width() - 96.0) {
            changed.name = name;
        }
        list_buttons(ui, index, cx.rules().lists.len())
    });
    source_rows(ui, cx, list, &mut changed);
    if list.ldtk.is_some() {
        let hint = "It came from LDtk, and keeps its random choices. \
                    An opaque tile stops later rules, and jitter goes only right and down.";
        widgets::hint(ui, hint);
    }

    // The click on a button may also commit a typed name. The name goes first, while the index still holds.
    if changed != *list {
        let RuleList { name, source, on, outside, .. } = changed;
        cx.edit_rules(RuleEdit::SetList { list: index, name, source, on, outside });
    }
    match button {
        Some(ListButton::MoveTo(to)) => {
            cx.edit_rules(RuleEdit::MoveList { from: index, to });
            cx.emit(RuleAction::Select { list: to, rule: cx.workspace.rules.rule });
        }
        Some(ListButton::Remove) => cx.edit_rules(RuleEdit::RemoveList(index)),
        None => {}
    }
}

fn list_buttons(ui: &mut Ui, index: usize, list_count: usize) -> Option<ListButton> {
    let mut clicked = None;
    ui.add_enabled_ui(index > 0, |ui| {
        if widgets::icon_button(ui, Icon::ArrowUp, "Run earlier").clicked() {
            clicked = index.checked_sub(1).map(ListButton::MoveTo);
        }
    });
    ui.add_enabled_ui(index + 1 < list_count, |ui| {
        if widgets::icon_button(ui, Icon::ArrowDown, "Run later").clicked() {
            clicked = Some(ListButton::MoveTo(index + 1));
        }
    });
    if widgets::icon_button(ui, Icon::Trash, "Remove list").clicked() {
        clicked = Some(ListButton::Remove);
    }
    clicked
}

fn source_rows(ui: &mut Ui, cx: &Context, list: &RuleList, changed: &mut RuleList) {
    let rules = cx.rules();
    widgets::row(ui, "Reads", "Terrain, or the finished tiles of a layer", |ui| {
        if widgets::choice(ui, "Reads", 150.0, &mut changed.source, values::sources(cx), source_label) {
            changed.on = changed.source.usual_on();
        }
    });
    widgets::row(ui, "1 means", "What a set bit of a match stands for", |ui| {
        values::picker(ui, "1 means", rules, &list.source, &mut changed.on);
    });
    widgets::row(ui, "Outside", "What rules see beyond the edge of the map", |ui| {
        let options = values::outsides(rules, &list.source);
        widgets::choice(ui, "Outside", 150.0, &mut changed.outside, options, |outside| {
            outside_label(rules, outside)
        });
    });
}
