//! Finding and changing what the rules of a set refer to: layers, groups, slots and terrains.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Outside, Rule, RuleList, RuleSet, Source, Value};
use crate::id::{SlotId, TerrainId};

impl RuleSet {
    pub fn written_layers(&self) -> BTreeSet<&str> {
        self.rules().flat_map(|rule| &rule.outputs).map(|output| output.layer.as_str()).collect()
    }

    /// The terrain layers and tile layers that any list or test reads.
    pub fn read_sources(&self) -> BTreeSet<&Source> {
        let of_tests = self.rules().flat_map(|rule| &rule.tests).filter_map(|test| test.source.as_ref());
        self.lists.iter().map(|list| &list.source).chain(of_tests).collect()
    }

    /// The layers that the rules of exclusive groups write to. Their tiles differ from level to level.
    pub fn exclusively_written_layers(&self) -> BTreeSet<&str> {
        let is_exclusive =
            |name: &String| self.groups.iter().any(|group| group.exclusive && group.name == *name);
        let rules = self.rules().filter(|rule| rule.group.as_ref().is_some_and(is_exclusive));
        rules.flat_map(|rule| &rule.outputs).map(|output| output.layer.as_str()).collect()
    }

    /// The rules as they run in a level with these switches: without the outputs that exclusive groups
    /// override, or that belong to an exclusive group which is off. Every list and rule keeps its index.
    pub fn with_switches(self: &Arc<Self>, switches: &BTreeMap<String, bool>) -> Arc<Self> {
        if self.groups.iter().all(|group| !group.exclusive) {
            return self.clone();
        }
        let mut idle_groups = BTreeSet::new();
        // Where two groups claim a layer, the later one has it.
        let mut owners = BTreeMap::new();
        for group in self.groups.iter().filter(|group| group.exclusive) {
            let is_on = switches.get(&group.name).copied().unwrap_or(group.on);
            if is_on {
                let members = self.rules().filter(|rule| rule.group.as_ref() == Some(&group.name));
                for output in members.flat_map(|rule| &rule.outputs) {
                    owners.insert(&output.layer, &group.name);
                }
            } else if group.on_in.is_empty() {
                idle_groups.insert(&group.name);
            }
        }
        let mut running = Self::clone(self);
        running.change_rules(|rule| {
            let group = rule.group.as_ref();
            if group.is_some_and(|name| idle_groups.contains(name)) {
                rule.outputs.clear();
            }
            rule.outputs.retain(|output| owners.get(&output.layer).is_none_or(|&owner| group == Some(owner)));
        });
        Arc::new(running)
    }

    /// Takes away the outputs to a layer, and the lists that then have none.
    pub fn stop_writing(&mut self, layer: &str) {
        let mut remaining = Vec::new();
        for mut list in std::mem::take(&mut self.lists) {
            let wrote_to_layer = list.rules.iter().any(|rule| rule.writes_to(layer));
            list.change_rules(|rule| rule.outputs.retain(|output| output.layer != layer));
            let has_outputs = list.rules.iter().any(|rule| !rule.outputs.is_empty());
            if has_outputs || !wrote_to_layer {
                remaining.push(list);
            }
        }
        self.lists = remaining;
    }

    pub fn rename_layer(&mut self, old: &str, new: &str) {
        let rename_source = |source: &mut Source| {
            if matches!(source, Source::Layer(name) if name == old) {
                *source = Source::Layer(new.into());
            }
        };
        for list in &mut self.lists {
            rename_source(&mut list.source);
        }
        self.change_rules(|rule| {
            for source in rule.tests.iter_mut().filter_map(|test| test.source.as_mut()) {
                rename_source(source);
            }
            for output in rule.outputs.iter_mut().filter(|output| output.layer == old) {
                output.layer = new.into();
            }
        });
    }

    /// Moves the rules of one group into another, or with `None` into no group.
    pub(super) fn regroup_rules(&mut self, old: &str, new: Option<&str>) {
        self.change_rules(|rule| {
            if rule.group.as_deref() == Some(old) {
                rule.group = new.map(String::from);
            }
        });
    }

    /// The slots that any rule places, tests for, or counts as opaque.
    pub fn used_slots(&self) -> BTreeSet<SlotId> {
        let mut used = BTreeSet::new();
        for value in self.lists.iter().flat_map(RuleList::values) {
            if let Value::Slot(slot) = value {
                used.insert(*slot);
            }
        }
        for rule in self.rules() {
            let variants = rule.outputs.iter().flat_map(|output| &output.variants);
            used.extend(variants.filter_map(|variant| variant.slot));
            used.extend(&rule.opaque);
        }
        used
    }

    /// The undeclared slots that no rule uses any more. A file has no place for them.
    pub fn stray_slots(&self) -> Vec<SlotId> {
        let used = self.used_slots();
        let undeclared = self.slots.iter().filter(|slot| !slot.is_declared());
        undeclared.map(|slot| slot.id).filter(|id| !used.contains(id)).collect()
    }

    pub fn uses_terrain(&self, id: TerrainId) -> bool {
        let is_biome =
            self.groups.iter().any(|group| group.on_in.contains(&id) || group.off_in.contains(&id));
        is_biome || self.lists.iter().any(|list| list.uses_terrain(id))
    }

    /// Makes the outputs to `layers`, and the tests that read them, use the slot `to` in place of `from`.
    pub fn repoint_slot_on(&mut self, layers: &BTreeSet<String>, from: SlotId, to: SlotId) {
        for list in &mut self.lists {
            list.change_values(|source, value| {
                if *value == Value::Slot(from) && layers.contains(source.name()) {
                    *value = Value::Slot(to);
                }
            });
            list.change_rules(|rule| {
                let outputs = rule.outputs.iter_mut().filter(|output| layers.contains(&output.layer));
                for variant in outputs.flat_map(|output| &mut output.variants) {
                    if variant.slot == Some(from) {
                        variant.slot = Some(to);
                    }
                }
            });
        }
    }

    /// Makes every reference to a terrain that is a key of `new_ids` lead to its value.
    pub fn repoint_terrains(&mut self, new_ids: &BTreeMap<TerrainId, TerrainId>) {
        let repoint = |id: &mut TerrainId| *id = new_ids.get(id).copied().unwrap_or(*id);
        for group in &mut self.groups {
            for biome in group.on_in.iter_mut().chain(&mut group.off_in) {
                repoint(biome);
            }
        }
        for list in &mut self.lists {
            list.change_values(|_, value| {
                if let Value::Terrain(id) = value {
                    repoint(id);
                }
            });
            if let Outside::Terrain(id) = &mut list.outside {
                repoint(id);
            }
            list.change_rules(|rule| {
                if let Some(Outside::Terrain(id)) = &mut rule.outside {
                    repoint(id);
                }
            });
        }
    }

    fn change_rules(&mut self, mut change: impl FnMut(&mut Rule)) {
        for list in &mut self.lists {
            list.change_rules(&mut change);
        }
    }
}

impl RuleList {
    /// Makes every reference to a slot that is a key of `new_ids` lead to its value.
    pub fn repoint_slots(&mut self, new_ids: &BTreeMap<SlotId, SlotId>) {
        let new_id = |id: SlotId| new_ids.get(&id).copied().unwrap_or(id);
        self.change_values(|_, value| {
            if let Value::Slot(id) = value {
                *id = new_id(*id);
            }
        });
        self.change_rules(|rule| {
            rule.opaque = rule.opaque.iter().copied().map(new_id).collect();
            for variant in rule.outputs.iter_mut().flat_map(|output| &mut output.variants) {
                variant.slot = variant.slot.map(new_id);
            }
        });
    }

    /// A rule that comes out the same stays shared with the history.
    pub fn change_rules(&mut self, mut change: impl FnMut(&mut Rule)) {
        for rule in &mut self.rules {
            let mut changed = Rule::clone(rule);
            change(&mut changed);
            if changed != **rule {
                *rule = Arc::new(changed);
            }
        }
    }

    /// Changes each value that the list asks for, given the source that is asked.
    pub(super) fn change_values(&mut self, mut change: impl FnMut(&Source, &mut Value)) {
        let list_source = self.source.clone();
        for value in &mut self.on {
            change(&list_source, value);
        }
        self.change_rules(|rule| {
            for test in &mut rule.tests {
                let source = test.source.as_ref().unwrap_or(&list_source);
                for value in &mut test.values {
                    change(source, value);
                }
            }
        });
    }

    fn values(&self) -> impl Iterator<Item = &Value> {
        let tests = self.rules.iter().flat_map(|rule| &rule.tests);
        self.on.iter().chain(tests.flat_map(|test| &test.values))
    }

    fn uses_terrain(&self, id: TerrainId) -> bool {
        let outside = Outside::Terrain(id);
        self.outside == outside
            || self.rules.iter().any(|rule| rule.outside.as_ref() == Some(&outside))
            || self.values().any(|value| *value == Value::Terrain(id))
    }
}
