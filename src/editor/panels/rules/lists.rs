//! Choosing a list, what it reads, and the rule groups.

use eframe::egui::{self, RichText, Ui};
use lucide_icons::Icon;

use super::{change_list, values};
use crate::editor::{View, theme, widgets};
use crate::names::unused;
use crate::project::Edit;
use crate::rules::{BIOME_TERRAIN, Group, Outside, RuleList, Source};

pub fn show(ui: &mut Ui, view: &mut View) {
    let lists = &view.rules().lists;
    widgets::row(ui, "List", "Each list is tried at every cell. Later lists draw over earlier ones", |ui| {
        let label = |index: &usize| {
            lists.get(*index).map_or_else(String::new, |list| format!("{} ({})", list.name, list.rules.len()))
        };
        if widgets::choice(
            ui,
            "List",
            ui.available_width() - 30.0,
            &mut view.state.list,
            0..lists.len(),
            label,
        ) {
            view.state.rule = None;
        }
        if widgets::icon_button(ui, Icon::Plus, "Add list").clicked() {
            let list = RuleList::new(
                unused("list", |name| lists.iter().any(|list| list.name == name)),
                Source::main(),
            );
            view.change_rules(|rules| rules.lists.push(list));
            view.later(|editor| {
                (editor.state.list, editor.state.rule) =
                    (editor.document.project().rules.lists.len() - 1, None);
                Ok(())
            });
        }
    });
    let header = |title| egui::CollapsingHeader::new(RichText::new(title).color(theme::DIM));
    if let Some(list) = lists.get(view.state.list) {
        header("List settings").show_unindented(ui, |ui| settings(ui, view, list));
    }
    header("Groups").show_unindented(ui, |ui| groups(ui, view));
}

fn settings(ui: &mut Ui, view: &mut View, list: &RuleList) {
    let (mut changed, index, count) = (list.clone(), view.state.list, view.rules().lists.len());
    widgets::row(ui, "Name", "", |ui| {
        changed.name = widgets::text_field(ui, "List name", &list.name, ui.available_width() - 96.0)
            .unwrap_or(list.name.clone());
        for (icon, name, other) in
            [(Icon::ArrowUp, "Run earlier", index.wrapping_sub(1)), (Icon::ArrowDown, "Run later", index + 1)]
        {
            if ui.add_enabled_ui(other < count, |ui| widgets::icon_button(ui, icon, name)).inner.clicked() {
                view.change_rules(move |rules| rules.lists.swap(index, other));
                view.state.list = other;
            }
        }
        if widgets::icon_button(ui, Icon::Trash, "Remove list").clicked() {
            changed = list.clone();
            view.change_rules(move |rules| drop(rules.lists.remove(index)));
        }
    });
    widgets::row(ui, "Reads", "Terrain, or the finished tiles of a layer", |ui| {
        if widgets::choice(
            ui,
            "Reads",
            150.0,
            &mut changed.source,
            values::sources(view),
            values::source_label,
        ) {
            changed.on = changed.source.usual_on();
        }
    });
    widgets::row(ui, "1 means", "What a set bit of a match stands for", |ui| {
        values::picker(ui, "1 means", view.rules(), &list.source, &mut changed.on)
    });
    widgets::row(ui, "Outside", "What rules see beyond the edge of the map", |ui| {
        widgets::choice(ui, "Outside", 150.0, &mut changed.outside, outsides(view, list), outside_label);
    });
    if list.ldtk.is_some() {
        widgets::hint(
            ui,
            "It came from LDtk, and keeps its random choices. An opaque tile stops later rules, and jitter goes only right and down.",
        );
    }
    if changed != *list {
        change_list(view, move |list| *list = changed);
    }
}

pub fn outsides(view: &View, list: &RuleList) -> Vec<Outside> {
    let terrains = view.rules().terrains.iter().filter(|_| matches!(list.source, Source::Terrain(_)));
    [Outside::Nothing, Outside::Extend, Outside::Fail]
        .into_iter()
        .chain(terrains.map(|it| Outside::Terrain(it.name.clone())))
        .collect()
}

pub fn outside_label(outside: &Outside) -> String {
    match outside {
        Outside::Nothing => "nothing".into(),
        Outside::Extend => "extends the edge".into(),
        Outside::Fail => "fails the rule".into(),
        Outside::Terrain(name) => name.clone(),
    }
}

fn groups(ui: &mut Ui, view: &mut View) {
    let groups = &view.rules().groups;
    for group in groups {
        ui.push_id(&group.name, |ui| ui.horizontal(|ui| group_row(ui, view, group)));
    }
    if widgets::labelled_button(ui, Icon::Plus, "Add group")
        .on_hover_text("Rules join one under \"Chance, turns and more\"")
        .clicked()
    {
        let name = unused("group", |name| groups.iter().any(|group| group.name == name));
        view.change_rules(|rules| {
            rules.groups.push(Group { name, on: true, on_in: Vec::new(), off_in: Vec::new() })
        });
    }
}

fn group_row(ui: &mut Ui, view: &mut View, group: &Group) {
    let name = group.name.clone();
    let mut on = view.document.level().switches.get(&name).copied().unwrap_or(group.on);
    if ui
        .checkbox(&mut on, ())
        .accessible_name(format!("Group {name}"))
        .on_hover_text("On in this level")
        .changed()
    {
        view.edit(Edit::SwitchGroup { group: name.clone(), on });
    }
    if let Some(new) = widgets::text_field(ui, "Group name", &name, 100.0) {
        view.edit(Edit::RenameGroup(name.clone(), Some(new)));
    }
    let mut exceptions = if on { &group.off_in } else { &group.on_in }.clone();
    let summary = match (exceptions.is_empty(), on) {
        (true, true) => "everywhere".into(),
        (true, false) => "nowhere".into(),
        (false, true) => format!("not in {}", exceptions.join(", ")),
        (false, false) => format!("only in {}", exceptions.join(", ")),
    };
    widgets::from_right(ui, |ui| {
        if widgets::icon_button(ui, Icon::Trash, "Remove group").clicked() {
            view.edit(Edit::RenameGroup(name.clone(), None));
        }
        values::sticky_menu(ui, &format!("Biomes of {name}"), egui::Button::new(summary).truncate(), |ui| {
            widgets::hint(
                ui,
                format!(
                    "It is {} in the biomes ticked here. Add and paint biomes in the Paint tab.",
                    if on { "off" } else { "on" }
                ),
            );
            for biome in view.rules().terrains.iter().filter(|terrain| terrain.layer == BIOME_TERRAIN) {
                let mut ticked = exceptions.contains(&biome.name);
                if ui.checkbox(&mut ticked, &biome.name).changed() {
                    exceptions.retain(|name| *name != biome.name);
                    exceptions.extend(ticked.then(|| biome.name.clone()));
                    let (name, exceptions) = (name.clone(), exceptions.clone());
                    view.change_rules(move |rules| {
                        let own = rules.groups.iter_mut().filter(|group| group.name == name);
                        own.for_each(|group| {
                            if on { &mut group.off_in } else { &mut group.on_in }.clone_from(&exceptions)
                        });
                    });
                }
            }
        });
    });
}
