//! Sources, and sets of the values that they hold.

use std::collections::BTreeSet;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{self, Ui};

use crate::editor::View;
use crate::rules::{RuleSet, Source, Value};

fn label(value: &Value) -> String {
    match value {
        Value::Nothing => "nothing".into(),
        Value::Any => "anything".into(),
        Value::Walkable => "walkable".into(),
        Value::Group(group) => format!("any {group}"),
        Value::Named(name) => name.clone(),
    }
}

pub fn describe(values: &[Value]) -> String {
    if values.is_empty() {
        "(none chosen)".into()
    } else {
        values.iter().map(label).collect::<Vec<_>>().join(" or ")
    }
}

pub fn source_label(source: &Source) -> String {
    match source {
        Source::Terrain(name) => name.clone(),
        Source::Layer(name) => format!("tiles of {name}"),
    }
}

pub fn sources(view: &View) -> Vec<Source> {
    let terrains = view.rules().terrains.iter().map(|terrain| terrain.layer.as_str());
    let terrains: indexmap::IndexSet<_> = terrains.collect();
    let main = terrains.is_empty().then(Source::main);
    let layers = view.document.level().cell_layers().map(|layer| Source::Layer(layer.name().into()));
    terrains.into_iter().map(|name| Source::Terrain(name.into())).chain(main).chain(layers).collect()
}

fn options(rules: &RuleSet, source: &Source) -> Vec<Value> {
    let mut options = vec![Value::Nothing, Value::Any];
    match source {
        Source::Layer(_) => options.extend(rules.slots.keys().cloned().map(Value::Named)),
        Source::Terrain(layer) => {
            let terrains = || rules.terrains.iter().filter(|terrain| terrain.layer == *layer);
            options.push(Value::Walkable);
            options.extend(
                terrains()
                    .flat_map(|terrain| &terrain.groups)
                    .cloned()
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .map(Value::Group),
            );
            options.extend(terrains().map(|terrain| Value::Named(terrain.name.clone())));
        }
    }
    options
}

/// A menu that stays open while things in it are ticked.
pub fn sticky_menu(ui: &mut Ui, name: &str, button: egui::Button, content: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::from_button(button).config(config).ui(ui, content).0.accessible_name(name);
}

pub fn picker(ui: &mut Ui, name: &str, rules: &RuleSet, source: &Source, values: &mut Vec<Value>) {
    let button = egui::Button::new(describe(values)).truncate();
    sticky_menu(ui, name, button, |ui| {
        let mut options = options(rules, source);
        options.extend(values.iter().filter(|value| !options.contains(value)).cloned().collect::<Vec<_>>());
        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
            for option in options {
                let mut ticked = values.contains(&option);
                if ui.checkbox(&mut ticked, label(&option)).changed() {
                    values.retain(|value| *value != option);
                    values.extend(ticked.then_some(option));
                }
            }
        });
    });
}
