//! Finds the names in rules that stand for nothing. Such rules still run, but do not do what was meant.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use crate::id::SlotId;
use crate::names::{nearest, no_such};
use crate::project::Project;
use crate::rules::{BIOME_TERRAIN, MAIN_TERRAIN, Rule, Source, Value};
use crate::tileset::Sheets;

/// More would be no more help, and suggesting a name for each is slow.
const MAX_NOTES: usize = 100;

/// Each with its place. The tiles of a tileset that is not among `sheets` are not checked.
pub fn rule_mistakes(project: &Project, sheets: &Sheets) -> Vec<String> {
    let mut checker = Checker::new(project);
    for list in &project.rules.lists {
        let place = format!("list \"{}\"", list.name);
        checker.check_source(&list.source, &place);
        checker.check_values(&list.on, &list.source, &place);
        for rule in &list.rules {
            checker.check_rule(rule, &list.source, &format!("{place}, rule \"{}\"", rule.name));
        }
    }
    checker.check_tiles(sheets);
    checker.found.into_iter().collect()
}

struct Checker<'a> {
    project: &'a Project,
    layers: BTreeSet<&'a str>,
    entity_layers: BTreeSet<&'a str>,
    terrain_layers: BTreeSet<&'a str>,
    /// Where this is false, a layer may be in a level that has not been read yet.
    knows_all_levels: bool,
    found: IndexSet<String>,
    /// It counts repeated ones too.
    note_count: usize,
}

impl<'a> Checker<'a> {
    fn new(project: &'a Project) -> Self {
        let layers = || project.levels_in_memory().flat_map(|level| &level.layers);
        let mut terrain_layers = BTreeSet::from([MAIN_TERRAIN, BIOME_TERRAIN]);
        terrain_layers.extend(project.rules.terrains.iter().map(|terrain| terrain.layer.as_str()));
        for level in project.levels_in_memory() {
            terrain_layers.extend(level.terrains.iter().map(|terrain| terrain.name.as_str()));
        }
        Self {
            project,
            layers: layers().map(|layer| layer.name.as_str()).collect(),
            entity_layers: layers()
                .filter(|layer| layer.holds_entities())
                .map(|layer| layer.name.as_str())
                .collect(),
            terrain_layers,
            knows_all_levels: project.levels_in_memory().count() == project.levels.len(),
            found: IndexSet::new(),
            note_count: 0,
        }
    }

    fn note(&mut self, place: &str, message: impl FnOnce(&Self) -> String) {
        self.note_count += 1;
        if self.note_count <= MAX_NOTES {
            let message = message(self);
            self.found.insert(format!("{place}: {message}"));
        }
    }

    fn check_rule(&mut self, rule: &Rule, list_source: &Source, place: &str) {
        for test in &rule.tests {
            if let Some(source) = &test.source {
                self.check_source(source, place);
            }
            self.check_values(&test.values, test.source.as_ref().unwrap_or(list_source), place);
        }
        for output in &rule.outputs {
            self.check_layer(&output.layer, place);
            for slot in output.variants.iter().filter_map(|variant| variant.slot) {
                self.check_slot(slot, &output.layer, place);
            }
        }
    }

    fn check_source(&mut self, source: &Source, place: &str) {
        match source {
            Source::Layer(name) => self.check_layer(name, place),
            Source::Terrain(name) if self.terrain_layers.contains(name.as_str()) => {}
            Source::Terrain(name) => self.note(place, |checker| {
                no_such("terrain layer", name, checker.terrain_layers.iter().copied())
            }),
        }
    }

    fn check_layer(&mut self, name: &str, place: &str) {
        if !self.layers.contains(name)
            && (self.knows_all_levels || nearest(name, self.layers.iter().copied()).is_some())
        {
            self.note(place, |checker| no_such("layer", name, checker.layers.iter().copied()));
        }
    }

    fn check_values(&mut self, values: &[Value], source: &Source, place: &str) {
        let terrains = &self.project.rules.terrains;
        let groups = || terrains.iter().flat_map(|terrain| &terrain.groups).map(String::as_str);
        for value in values {
            match value {
                Value::Slot(slot) => self.check_slot(*slot, source.name(), place),
                // A group may well be empty, so only one that is nearly another's name is suspect.
                Value::Group(group)
                    if groups().all(|known| known != group) && nearest(group, groups()).is_some() =>
                {
                    self.note(place, |_| no_such("terrain group", group, groups()));
                }
                _ => {}
            }
        }
    }

    /// On an entity layer, a slot stands for the kind of the same name.
    fn check_slot(&mut self, slot: SlotId, layer: &str, place: &str) {
        let project = self.project;
        let slots = &project.rules.slots;
        let name = slots.name_of(slot);
        let may_be_kind = self.entity_layers.contains(layer) || !self.layers.contains(layer);
        if slots.is_declared(name) || may_be_kind && project.kind_named(name).is_some() {
            return;
        }
        if self.entity_layers.contains(layer) {
            self.note(place, |_| {
                no_such("entity kind", name, project.kinds.iter().map(|kind| kind.name.as_str()))
            });
        } else {
            self.note(place, |_| no_such("slot", name, slots.declared().map(|slot| slot.name.as_str())));
        }
    }

    fn check_tiles(&mut self, sheets: &Sheets) {
        for slot in self.project.rules.slots.iter() {
            let Some(tile) = slot.tile() else { continue };
            let Some(sheet) = sheets.first_of(tile.tileset) else { continue };
            if sheets.locate(tile).is_some() {
                continue;
            }
            let tileset = &sheet.tileset.name;
            self.note(&format!("slot \"{}\"", slot.name), |_| match sheet.layout() {
                Some(_) => {
                    format!(
                        "tile {} lies beyond tileset \"{tileset}\", which has {} tiles",
                        tile.at(),
                        sheet.size_in_tiles()
                    )
                }
                None => format!("tileset \"{tileset}\" has no picture {}", tile.picture_number()),
            });
        }
    }
}
