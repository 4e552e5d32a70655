//! Finding and changing the names by which the parts of a rule set refer to each other.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Outside, Rule, RuleSet, Source, Value};

impl RuleSet {
    pub fn written_layers(&self) -> BTreeSet<&str> {
        let rules = self.lists.iter().flat_map(|list| &list.rules);
        rules.flat_map(|rule| &rule.outputs).map(|output| output.layer.as_str()).collect()
    }

    /// Takes away the outputs to a layer, and the lists that then have none.
    pub fn stop_writing(&mut self, layer: &str) {
        self.lists.retain_mut(|list| {
            let writers =
                list.rules.iter_mut().filter(|rule| rule.outputs.iter().any(|output| output.layer == layer));
            let changed = writers
                .map(|rule| Arc::make_mut(rule).outputs.retain(|output| output.layer != layer))
                .count();
            changed == 0 || list.rules.iter().any(|rule| !rule.outputs.is_empty())
        });
    }

    pub fn rename_layer(&mut self, old: &str, new: &str) {
        let rename_source = |source: &mut Source| {
            if let Source::Layer(name) = source {
                rename(name, old, new);
            }
        };
        self.lists.iter_mut().for_each(|list| rename_source(&mut list.source));
        for rule in self.rules_mut() {
            rule.tests.iter_mut().filter_map(|test| test.source.as_mut()).for_each(rename_source);
            rule.outputs.iter_mut().for_each(|output| rename(&mut output.layer, old, new));
        }
    }

    pub fn rename_slot(&mut self, old: &str, new: &str) {
        if let Some(tile) = self.slots.remove(old) {
            self.slots.insert(new.into(), tile);
        }
        self.rename_values(|source| matches!(source, Source::Layer(_)), old, new);
        for rule in self.rules_mut() {
            if rule.opaque.remove(old) {
                rule.opaque.insert(new.into());
            }
        }
        let variants =
            self.rules_mut().flat_map(|rule| &mut rule.outputs).flat_map(|output| &mut output.variants);
        variants.filter_map(|variant| variant.slot.as_mut()).for_each(|slot| rename(slot, old, new));
    }

    pub fn rename_terrain(&mut self, old: &str, new: &str) {
        self.terrains.iter_mut().for_each(|terrain| rename(&mut terrain.name, old, new));
        self.rename_values(|source| matches!(source, Source::Terrain(_)), old, new);
        let biomes = self.groups.iter_mut().flat_map(|group| group.on_in.iter_mut().chain(&mut group.off_in));
        biomes.for_each(|name| rename(name, old, new));
        for list in &mut self.lists {
            let own = list.rules.iter_mut().filter_map(|rule| Arc::make_mut(rule).outside.as_mut());
            for outside in own.chain([&mut list.outside]) {
                if let Outside::Terrain(name) = outside {
                    rename(name, old, new);
                }
            }
        }
    }

    /// `None` takes the group away, and leaves its rules ungrouped.
    pub fn rename_group(&mut self, old: &str, new: Option<&str>) {
        match new {
            Some(new) => self.groups.iter_mut().for_each(|group| rename(&mut group.name, old, new)),
            None => self.groups.retain(|group| group.name != old),
        }
        let members = self.rules_mut().filter(|rule| rule.group.as_deref() == Some(old));
        members.for_each(|rule| rule.group = new.map(String::from));
    }

    fn rename_values(&mut self, applies: impl Fn(&Source) -> bool, old: &str, new: &str) {
        let rename_all = |source: &Source, values: &mut [Value]| {
            for value in values.iter_mut().filter(|_| applies(source)) {
                if let Value::Named(name) = value {
                    rename(name, old, new);
                }
            }
        };
        for list in &mut self.lists {
            rename_all(&list.source, &mut list.on);
            for test in list.rules.iter_mut().flat_map(|rule| &mut Arc::make_mut(rule).tests) {
                rename_all(test.source.as_ref().unwrap_or(&list.source), &mut test.values);
            }
        }
    }

    fn rules_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        self.lists.iter_mut().flat_map(|list| &mut list.rules).map(Arc::make_mut)
    }
}

fn rename(name: &mut String, old: &str, new: &str) {
    if name == old {
        new.clone_into(name);
    }
}
