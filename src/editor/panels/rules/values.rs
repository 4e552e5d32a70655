//! What a list or a test can read and ask for, and the menu that ticks those values.

use std::collections::BTreeSet;

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Button, PopupCloseBehavior, ScrollArea, Ui};
use indexmap::IndexSet;

use crate::editor::controls::{describe, value_label};
use crate::editor::model::Context;
use crate::rules::{Outside, RuleSet, Source, Value};

/// Each terrain layer, and then each layer of the level that rules can read.
pub fn sources(cx: &Context) -> Vec<Source> {
    let terrain_layers: IndexSet<_> = cx.rules().terrains.iter().map(|terrain| &terrain.layer).collect();
    let mut sources: Vec<_> = terrain_layers.into_iter().cloned().map(Source::Terrain).collect();
    if sources.is_empty() {
        sources.push(Source::main());
    }
    sources.extend(cx.level().cell_layers().map(|layer| Source::Layer(layer.name.clone())));
    sources
}

/// What rules that read `source` can see beyond the edge of the map.
pub fn outsides(rules: &RuleSet, source: &Source) -> Vec<Outside> {
    let mut outsides = vec![Outside::Nothing, Outside::Extend, Outside::Fail];
    if matches!(source, Source::Terrain(_)) {
        outsides.extend(rules.terrains.iter().map(|terrain| Outside::Terrain(terrain.id)));
    }
    outsides
}

fn values_of(rules: &RuleSet, source: &Source) -> Vec<Value> {
    let mut values = vec![Value::Nothing, Value::Any];
    match source {
        Source::Layer(_) => values.extend(rules.slots.declared().map(|slot| Value::Slot(slot.id))),
        Source::Terrain(layer) => {
            let terrains: Vec<_> = rules.terrains.iter().filter(|terrain| terrain.layer == *layer).collect();
            let groups: BTreeSet<_> = terrains.iter().flat_map(|terrain| &terrain.groups).collect();
            values.push(Value::Walkable);
            values.extend(groups.into_iter().cloned().map(Value::Group));
            values.extend(terrains.iter().map(|terrain| Value::Terrain(terrain.id)));
        }
    }
    values
}

/// A menu that stays open while its entries are ticked.
pub fn sticky_menu(ui: &mut Ui, name: &str, button: Button, content: impl FnOnce(&mut Ui)) {
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (response, _) = MenuButton::from_button(button).config(config).ui(ui, content);
    response.accessible_name(name);
}

/// A button that describes the `chosen` values, with a menu to tick them in.
pub fn picker(ui: &mut Ui, name: &str, rules: &RuleSet, source: &Source, chosen: &mut Vec<Value>) {
    let button = Button::new(describe(rules, chosen)).truncate();
    sticky_menu(ui, name, button, |ui| {
        ScrollArea::vertical().max_height(380.0).show(ui, |ui| checkboxes(ui, rules, source, chosen));
    });
}

fn checkboxes(ui: &mut Ui, rules: &RuleSet, source: &Source, chosen: &mut Vec<Value>) {
    let mut options = values_of(rules, source);
    // A chosen value that the source does not offer is listed too, so that it can be unticked.
    for value in chosen.iter() {
        if !options.contains(value) {
            options.push(value.clone());
        }
    }
    for option in options {
        let mut is_ticked = chosen.contains(&option);
        if ui.checkbox(&mut is_ticked, value_label(rules, &option)).changed() {
            if is_ticked {
                chosen.push(option);
            } else {
                chosen.retain(|value| *value != option);
            }
        }
    }
}
