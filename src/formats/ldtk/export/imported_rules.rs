//! The rules of an imported layer. A rule that LDtk cannot run is written inactive, and the others go on running.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::enums::ExportedEnums;
use super::exporter::Exporter;
use super::field_defs::ExportedField;
use super::imported_groups::WrittenList;
use super::layer_rules::LayerRules;
use super::rule::{RuleWriter, is_blocker_test};
use super::stack::{Definition, Stack};
use super::translate::{Reason, is_random};
use crate::error::Result;
use crate::formats::ldtk::metadata::RuleMetadata;
use crate::formats::ldtk::schema::{self, LayerDef, LayerType};
use crate::grid::Cell;
use crate::id::{LayerId, RuleId, SlotId};
use crate::project::Project;
use crate::rules::{LdtkDice, Rule, RuleList, RuleSet, Source, Test, Value};
use crate::tileset::{Flips, Tile};

/// One list, for one imported layer.
struct Target<'d> {
    def: &'d Definition,
    file: &'d LayerDef,
    stack: &'d Stack<'d>,
    /// The name of the terrain layer that LDtk's rules read.
    source: &'d str,
    /// The name of the tile layer under whose tiles the rules place none.
    blocker: Option<&'d str>,
}

impl Exporter<'_> {
    /// Gives each imported definition its rules. Returns the project with those rules as LDtk will run them.
    pub fn add_imported_rules(
        &mut self,
        stack: &mut Stack,
        level_fields: &[ExportedField],
        enums: &ExportedEnums,
    ) -> Result<Project> {
        let mut running = self.project.clone();
        for index in 0..stack.defs.len() {
            let lists = self.lists_of(index, stack);
            if let Some(rules) =
                self.imported_rules(&lists, &stack.defs[index], stack, &mut running, level_fields, enums)?
            {
                stack.defs[index].entry = Some(rules.entry);
                stack.defs[index].rules = Some(Rc::new(rules));
            }
        }
        Ok(running)
    }

    fn rule_metadata(&self, def: &Definition, id: RuleId) -> Option<RuleMetadata> {
        let groups = self.metadata.rule_groups.get(&def.uid)?;
        groups.iter().flat_map(|group| &group.rules).find(|rule| rule.uid == id.0).copied()
    }

    /// The indices of the lists that hold a definition's rules: its own, and one for each other tileset that levels
    /// give the layer.
    fn lists_of(&self, def_index: usize, stack: &Stack) -> Vec<usize> {
        let def = &stack.defs[def_index];
        if !matches!(def.key.kind, LayerType::IntGrid | LayerType::AutoLayer) {
            return Vec::new();
        }
        let belongs = |list: &RuleList| {
            let outputs = list.rules.iter().flat_map(|rule| &rule.outputs);
            let written: BTreeSet<_> = outputs.map(|output| &output.layer).collect();
            let has_imported_rule = list.rules.iter().any(|rule| self.rule_metadata(def, rule.id).is_some());
            match written.first() {
                Some(&only) if written.len() == 1 => *only == def.key.name,
                _ => has_imported_rule || list.rules.is_empty() && LayerId::named(&list.name) == def.id,
            }
        };
        let lists = &self.project.rules.lists;
        let mut indices: Vec<_> =
            (0..lists.len()).filter(|&index| lists[index].ldtk.is_some() && belongs(&lists[index])).collect();
        let usual = def.entry.map(|entry| self.atlas.entries[entry].image.tileset.id);
        indices.sort_by_key(|&index| self.tiles_of(&lists[index]).all(|tile| Some(tile.tileset) != usual));
        if let Some(&own) = indices.first() {
            let ids: BTreeSet<_> = lists[own].rules.iter().map(|rule| rule.id).collect();
            indices.retain(|&index| {
                index == own || lists[index].rules.iter().any(|rule| ids.contains(&rule.id))
            });
        }
        indices
    }

    fn tiles_of(&self, list: &RuleList) -> impl Iterator<Item = Tile> {
        list.rules
            .iter()
            .flat_map(|rule| slots_of(rule))
            .filter_map(|slot| self.project.rules.slots.tile_of(slot))
    }

    /// The entry of the tileset for a list: `usual`, unless all of its tiles are from others.
    fn entry_for(&mut self, list: &RuleList, usual: Option<usize>) -> Result<Option<usize>> {
        let usual_id = usual.map(|entry| self.atlas.entries[entry].image.tileset.id);
        let first = self.tiles_of(list).next();
        match first {
            Some(tile) if self.tiles_of(list).all(|tile| Some(tile.tileset) != usual_id) => {
                Ok(self.locate(tile.unflipped())?.map(|located| located.entry))
            }
            _ => Ok(usual),
        }
    }

    fn imported_rules(
        &mut self,
        indices: &[usize],
        def: &Definition,
        stack: &Stack,
        running: &mut Project,
        level_fields: &[ExportedField],
        enums: &ExportedEnums,
    ) -> Result<Option<LayerRules>> {
        let lists = &self.project.rules.lists;
        let (Some(&first), Some(file)) = (indices.first(), &def.imported) else { return Ok(None) };
        let blocker = stack.imported_with_uid(file.auto_tiles_killed_by_other_layer_uid);
        let target = Target {
            def,
            file,
            stack,
            source: def.terrain.as_deref().unwrap_or(lists[first].source.name()),
            blocker: blocker
                .filter(|other| other.key.kind == LayerType::Tiles)
                .map(|other| other.key.name.as_str()),
        };
        let mut written: Vec<WrittenList> = Vec::new();
        let mut uids = HashMap::new();
        for &index in indices {
            let Some(entry) = self.entry_for(&lists[index], def.entry)? else { return Ok(None) };
            let list = &lists[index];
            let mut files = Vec::new();
            for (position, rule) in list.rules.iter().enumerate() {
                let uid = self.rule_uid(def, rule);
                match self.write_rule(rule, list, entry, &target) {
                    Ok(file) => {
                        uids.insert(rule.id, uid);
                        if let Some(changed) = self.as_ldtk_runs(rule, &file, entry, target.blocker) {
                            Arc::make_mut(&mut running.rules).lists[index].rules[position] =
                                Arc::new(changed);
                        }
                        files.push(schema::Rule { uid, ..file });
                    }
                    Err(reason) => {
                        let name = &rule.name;
                        self.report.note(format!(
                            "LDtk gets the tiles of rule \"{name}\", but cannot run such rules: {reason}"
                        ));
                        files.push(schema::Rule { uid, active: false, ..schema::Rule::default() });
                    }
                }
            }
            written.push(WrittenList { list, entry, files });
        }
        if written.iter().any(|copy| !copy.is_like(&written[0])) {
            self.report.note(format!("layer \"{}\" has the same rules with every tileset", def.key.name));
        }
        let faded = written[0].files.iter().filter(|file| file.alpha < 1.0);
        let only_written = only_written_rules(&running.rules, indices, &def.key.name, &uids);
        Ok(Some(LayerRules {
            is_rewritten: only_written.is_some(),
            rules: only_written.map_or_else(|| running.rules.clone(), Arc::new),
            source: target.source.into(),
            entry: written[0].entry,
            blocker: None,
            groups: self.imported_groups(def, file, &written, level_fields, enums),
            uids,
            opacities: faded.map(|file| (file.uid, file.alpha)).collect(),
        }))
    }

    /// A new rule takes the file's next uid, unless its uid seeds what it does.
    fn rule_uid(&mut self, def: &Definition, rule: &Rule) -> u32 {
        if self.rule_metadata(def, rule.id).is_some() {
            self.uids.reserve(rule.id.0)
        } else if is_random(rule) || self.metadata.layer_order.is_empty() {
            self.uids.reserve(LdtkDice::uid(rule.id))
        } else {
            self.uids.of(format!("rule {}", rule.id), None)
        }
    }

    fn write_rule(
        &mut self,
        rule: &Rule,
        list: &RuleList,
        entry: usize,
        target: &Target,
    ) -> std::result::Result<schema::Rule, Reason> {
        let rule_set = &self.project.rules;
        for tile in slots_of(rule).filter_map(|slot| rule_set.slots.tile_of(slot)) {
            let is_usable =
                tile.flips == Flips::NONE && tile.tileset == self.atlas.entries[entry].image.tileset.id;
            if !is_usable {
                return Err("their tiles are turned, or are not of the layer's tileset");
            }
            self.note_if_outgrown(tile, entry);
        }
        let group = rule_set.groups.iter().find(|group| rule.group.as_ref() == Some(&group.name));
        if group.is_some_and(|group| !group.on_in.is_empty() || !group.off_in.is_empty()) {
            return Err("painted biomes switch them");
        }
        let mut blockers =
            rule.tests.iter().filter(|test| is_blocker_test(test)).filter_map(|test| test.source.as_ref());
        let exists = |name: &str| self.project.levels.iter().any(|level| level.layer_named(name).is_some());
        let has_other_blocker =
            blockers.any(|source| Some(source.name()) != target.blocker && exists(source.name()));
        let source = target
            .stack
            .int_grids
            .get(target.source)
            .filter(|_| list.source == Source::Terrain(target.source.into()));
        let (Some(source), false) = (source, has_other_blocker) else {
            return Err("they read another layer");
        };
        let writer = RuleWriter {
            rule_set,
            metadata: self.metadata,
            version: self.version,
            list,
            source,
            layer: &target.def.key.name,
            grid: target.def.key.grid,
            tile_pivot: target.file.tile_pivot(),
            is_translated: false,
            image: &self.atlas.entries[entry].image,
        };
        writer.write(rule, self.rule_metadata(target.def, rule.id))
    }

    /// The rule with what LDtk adds to every rule of its layer, if it lacks any of that.
    fn as_ldtk_runs(
        &self,
        rule: &Rule,
        file: &schema::Rule,
        entry: usize,
        blocker: Option<&str>,
    ) -> Option<Rule> {
        let image = &self.atlas.entries[entry].image;
        let is_opaque =
            |slot: &SlotId| self.project.rules.slots.tile_of(*slot).is_some_and(|tile| image.is_opaque(tile));
        let opaque: BTreeSet<_> =
            slots_of(rule).filter(|slot| file.may_hide_others() && is_opaque(slot)).collect();
        let missing_blocker = blocker.filter(|_| !rule.tests.iter().any(is_blocker_test));
        if opaque == rule.opaque && missing_blocker.is_none() {
            return None;
        }
        let mut changed = Rule { opaque, ..rule.clone() };
        if let Some(name) = missing_blocker {
            let source = Some(Source::Layer(name.into()));
            changed.tests.push(Test { at: Cell::ZERO, values: vec![Value::Nothing], negated: false, source });
        }
        Some(changed)
    }
}

fn slots_of(rule: &Rule) -> impl Iterator<Item = SlotId> {
    rule.outputs.iter().flat_map(|output| &output.variants).filter_map(|variant| variant.slot)
}

/// The rule set with only the written rules of the lists at `indices`, if any other rule affects the layer.
fn only_written_rules(
    rule_set: &RuleSet,
    indices: &[usize],
    layer: &str,
    written: &HashMap<RuleId, u32>,
) -> Option<RuleSet> {
    let mut numbered = rule_set.lists.iter().enumerate();
    let has_others = numbered.any(|(index, list)| {
        let is_own = indices.contains(&index);
        list.enabled_rules()
            .any(|rule| if is_own { !written.contains_key(&rule.id) } else { rule.writes_to(layer) })
    });
    has_others.then(|| {
        let mut lists: Vec<_> = indices.iter().map(|&index| rule_set.lists[index].clone()).collect();
        for list in &mut lists {
            list.rules.retain(|rule| written.contains_key(&rule.id));
        }
        RuleSet { lists, ..rule_set.clone() }
    })
}
