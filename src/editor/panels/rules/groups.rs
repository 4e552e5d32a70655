//! The rule groups: switching each in this level, and the biomes in which it is the other way.

use eframe::egui::{Button, Ui};
use lucide_icons::Icon;

use super::values::sticky_menu;
use crate::editor::controls::terrain_name;
use crate::editor::model::Context;
use crate::editor::ui::widgets;
use crate::id::TerrainId;
use crate::names::unused;
use crate::project::LevelEdit;
use crate::rules::{BIOME_TERRAIN, Group, RuleEdit, RuleSet};

/// A group, with how the level that is shown has switched it.
#[derive(Clone, Copy)]
struct SwitchedGroup<'a> {
    group: &'a Group,
    is_on: bool,
}

impl<'a> SwitchedGroup<'a> {
    /// The biomes in which the group is the other way than in the rest of the level.
    fn exceptions(self) -> &'a [TerrainId] {
        if self.is_on { &self.group.off_in } else { &self.group.on_in }
    }

    fn edit_exceptions(self, exceptions: Vec<TerrainId>) -> RuleEdit {
        let group = self.group.name.clone();
        if self.is_on {
            RuleEdit::SetGroupBiomes { group, on_in: self.group.on_in.clone(), off_in: exceptions }
        } else {
            RuleEdit::SetGroupBiomes { group, on_in: exceptions, off_in: self.group.off_in.clone() }
        }
    }

    /// Where in the level the group runs.
    fn summary(self, rules: &RuleSet) -> String {
        let biomes: Vec<_> = self.exceptions().iter().map(|&id| terrain_name(rules, id)).collect();
        if biomes.is_empty() {
            return if self.is_on { "everywhere".into() } else { "nowhere".into() };
        }
        let restriction = if self.is_on { "not in" } else { "only in" };
        format!("{restriction} {}", biomes.join(", "))
    }
}

pub fn show(ui: &mut Ui, cx: &Context) {
    let groups = &cx.rules().groups;
    for group in groups {
        ui.push_id(&group.name, |ui| ui.horizontal(|ui| group_row(ui, cx, group)));
        if group.exclusive {
            widgets::hint(ui, "In levels where it is on, it replaces the other rules of its layers.");
        }
    }
    let help = "Rules join one under \"Chance, turns and more\"";
    if widgets::labelled_button(ui, Icon::Plus, "Add group").on_hover_text(help).clicked() {
        let name = unused("group", |name| groups.iter().any(|group| group.name == name));
        cx.edit_rules(RuleEdit::AddGroup(Group::new(name)));
    }
}

fn group_row(ui: &mut Ui, cx: &Context, group: &Group) {
    let name = &group.name;
    let mut is_on = cx.level().switches.get(name).copied().unwrap_or(group.on);
    let checkbox = ui.checkbox(&mut is_on, ()).accessible_name(format!("Group {name}"));
    if checkbox.on_hover_text("On in this level").changed() {
        cx.edit_level(LevelEdit::SwitchGroup { group: name.clone(), on: is_on });
    }
    if let Some(new) = widgets::text_field(ui, "Group name", name, 100.0) {
        cx.edit_rules(RuleEdit::RenameGroup { old: name.clone(), new });
    }
    widgets::from_right(ui, |ui| {
        if widgets::icon_button(ui, Icon::Trash, "Remove group").clicked() {
            cx.edit_rules(RuleEdit::RemoveGroup(name.clone()));
        }
        let switched = SwitchedGroup { group, is_on };
        let button = Button::new(switched.summary(cx.rules())).truncate();
        sticky_menu(ui, &format!("Biomes of {name}"), button, |ui| biome_menu(ui, cx, switched));
    });
}

fn biome_menu(ui: &mut Ui, cx: &Context, switched: SwitchedGroup) {
    let other_way = if switched.is_on { "off" } else { "on" };
    widgets::hint(
        ui,
        format!("It is {other_way} in the biomes ticked here. Add and paint biomes in the Paint tab."),
    );
    for biome in cx.rules().terrains.iter().filter(|terrain| terrain.layer == BIOME_TERRAIN) {
        let mut is_ticked = switched.exceptions().contains(&biome.id);
        if ui.checkbox(&mut is_ticked, &biome.name).changed() {
            let mut exceptions = switched.exceptions().to_vec();
            if is_ticked {
                exceptions.push(biome.id);
            } else {
                exceptions.retain(|&id| id != biome.id);
            }
            cx.edit_rules(switched.edit_exceptions(exceptions));
        }
    }
}
