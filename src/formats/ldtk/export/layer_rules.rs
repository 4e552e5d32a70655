//! The rules of one layer as LDtk's rule groups, if LDtk can run them to the same tiles.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::atlas::square_layout;
use super::exporter::Exporter;
use super::int_grid::IntGrid;
use super::rule::{RuleWriter, is_blocker_test};
use super::translate::{Reason, translate};
use super::uids::uid_in;
use crate::field::Field;
use crate::formats::ldtk::metadata::GroupMetadata;
use crate::formats::ldtk::schema;
use crate::formats::shared::Members;
use crate::grid::Cell;
use crate::id::RuleId;
use crate::project::{Layer, Level, Overlap, TileLayer};
use crate::rules::{Group, RuleList, RuleSet, Source};
use crate::tileset::Flips;

pub struct LayerRules {
    /// A rule set that tiles the layer as LDtk will.
    pub rules: Arc<RuleSet>,
    /// Those rules are not the project's, so the level's own tiles are not theirs.
    pub is_rewritten: bool,
    /// The name of the terrain layer that the rules read.
    pub source: String,
    /// The index of their tileset's entry in the atlas.
    pub entry: usize,
    /// The name of the tile layer under whose tiles the rules place none.
    pub blocker: Option<String>,
    pub groups: Vec<ExportedGroup>,
    /// For an imported layer, the uid of each rule that LDtk runs.
    pub uids: HashMap<RuleId, u32>,
    /// For an imported layer, the opacity of each rule that fades its tiles, by its uid.
    pub opacities: HashMap<u32, f64>,
}

pub struct ExportedGroup {
    pub def: Members,
    pub switch: Switch,
    /// Warren's name for the group, for the entry of each tileset that levels give the layer.
    pub names: Vec<(usize, String)>,
}

/// What decides in LDtk whether a group runs in a level.
pub enum Switch {
    /// It is the same in all levels.
    Fixed,
    Optional,
    Biomes(Biomes),
}

/// The options that a group requires of a level's field.
pub struct Biomes {
    pub field: String,
    pub default: Option<Field>,
    pub required: Vec<String>,
    pub needs_all: bool,
}

impl Biomes {
    fn are_in(&self, level: &Level) -> bool {
        let items = level.fields.get(&self.field).or(self.default.as_ref()).map_or(&[][..], Field::items);
        let has = |wanted: &String| {
            items.iter().any(|item| matches!(item, Field::Enum { value, .. } if value == wanted))
        };
        if self.needs_all { self.required.iter().all(has) } else { self.required.iter().any(has) }
    }
}

fn is_switched_on(level: &Level, name: &str, rule_set: &RuleSet) -> bool {
    let is_on_by_default = || rule_set.groups.iter().any(|group| group.name == name && group.on);
    level.switches.get(name).copied().unwrap_or_else(is_on_by_default)
}

pub fn is_on_in(level: &Level, group: &ExportedGroup, rule_set: &RuleSet) -> bool {
    group.names.iter().any(|(_, name)| is_switched_on(level, name, rule_set))
}

impl LayerRules {
    /// The uids of the optional groups that run in a level, in ascending order.
    pub fn switched_on(&self, level: &Level) -> Vec<Json> {
        let optional = self.groups.iter().filter(|group| matches!(group.switch, Switch::Optional));
        let running = optional.filter(|group| is_on_in(level, group, &self.rules));
        let mut uids: Vec<_> = running.map(|group| group.def["uid"].clone()).collect();
        uids.sort_by_key(Json::as_u64);
        uids
    }

    /// The entry of the tileset whose copy of the rules a level runs.
    pub fn entry_in(&self, level: &Level) -> usize {
        let mut names = self.groups.iter().flat_map(|group| &group.names);
        let other =
            names.find(|(entry, name)| *entry != self.entry && is_switched_on(level, name, &self.rules));
        other.map_or(self.entry, |&(entry, _)| entry)
    }

    /// The groups that a level's biome field switches otherwise than the level does, each with whether it runs.
    pub fn biome_switches(&self, level: &Level, level_entry: usize) -> Vec<(String, bool)> {
        let mut switches = Vec::new();
        for group in &self.groups {
            let Switch::Biomes(biomes) = &group.switch else { continue };
            for (entry, name) in &group.names {
                let is_on = *entry == level_entry && biomes.are_in(level);
                if is_on != is_switched_on(level, name, &self.rules) {
                    switches.push((name.clone(), is_on));
                }
            }
        }
        switches
    }
}

impl Exporter<'_> {
    /// Returns `Ok(None)` if no rule writes the layer. `grid` is the side of its cells. The rules take over the
    /// uids of `earlier_groups`.
    pub fn layer_rules(
        &mut self,
        layer: &Layer,
        grid: i32,
        int_grids: &HashMap<String, IntGrid>,
        earlier_groups: &[GroupMetadata],
    ) -> Result<Option<LayerRules>, Reason> {
        let rule_set = &self.project.rules;
        let name = layer.name.as_str();
        let Some(original) = only_list_writing(name, rule_set)? else { return Ok(None) };
        let Source::Terrain(source_name) = &original.source else {
            return Err("they read another layer's tiles");
        };
        let source = &int_grids[source_name];
        let is_translated = original.ldtk.is_none();
        if is_translated && self.project.seamless.is_some() {
            return Err("they see across the borders of levels, as LDtk's do not");
        }
        let needed_overlap = if is_translated { Overlap::Replace } else { Overlap::Stack };
        let behaves_as_needed = |tiles: &TileLayer| tiles.overlap == needed_overlap && !tiles.grid.overhang;
        if !layer.tiles().is_some_and(behaves_as_needed) {
            return Err("LDtk's layers do not stack or overhang as it does");
        }
        let mut list = original.clone();
        if is_translated {
            list = translate(original, name, source, rule_set)?;
            let mut earlier_rules = earlier_groups.iter().flat_map(|group| &group.rules);
            for (index, rule) in list.rules.iter_mut().enumerate() {
                let key = format!("rule {index} of {name}");
                self.uids.prefer(&key, earlier_rules.next().map(|rule| rule.uid));
                Arc::make_mut(rule).id = RuleId(self.uids.of(key, None));
            }
        }
        let entry =
            self.only_entry_of(&list).ok_or("their tiles are not all square, unturned and of one sheet")?;
        let blocker = common_blocker(&list)?;

        let mut groups = Vec::new();
        for (index, members) in list.rules.chunk_by(|first, second| first.group == second.group).enumerate() {
            let image = &self.atlas.entries[entry].image;
            let writer = RuleWriter {
                rule_set,
                metadata: self.metadata,
                version: self.version,
                list: &list,
                source,
                layer: name,
                grid,
                tile_pivot: [0.0; 2],
                is_translated,
                image,
            };
            let rules = members.iter().map(|rule| writer.write(rule, None)).collect::<Result<Vec<_>, _>>()?;
            for rule in &rules {
                self.uids.reserve(rule.uid);
            }
            let group = rule_set.groups.iter().find(|group| members[0].group.as_ref() == Some(&group.name));
            let uid_key = format!("group {index} of {name} {grid}");
            self.uids.prefer(&uid_key, earlier_groups.get(index).and_then(|group| uid_in(&group.settings)));
            groups.push(self.exported_group(group, &list.name, uid_key, entry, &rules)?);
        }
        let rules = Arc::new(RuleSet { lists: vec![list], ..RuleSet::clone(rule_set) });
        Ok(Some(LayerRules {
            rules,
            is_rewritten: is_translated,
            source: source_name.clone(),
            entry,
            blocker,
            groups,
            uids: HashMap::new(),
            opacities: HashMap::new(),
        }))
    }

    /// The entry of the one sheet that has all of a list's tiles, if LDtk can use them as they are.
    fn only_entry_of(&mut self, list: &RuleList) -> Option<usize> {
        let variants = list.rules.iter().flat_map(|rule| &rule.outputs).flat_map(|output| &output.variants);
        let mut tilesets = BTreeSet::new();
        for slot in variants.filter_map(|variant| variant.slot) {
            let tile = self.project.rules.slots.tile_of(slot)?;
            if tile.flips != Flips::NONE {
                return None;
            }
            tilesets.insert(tile.tileset);
        }
        if tilesets.len() != 1 {
            return None;
        }
        let sheets = self.atlas.sheets();
        let sheet = sheets.first_of(*tilesets.first()?)?;
        square_layout(sheet)?;
        // An image that cannot be read fails the export later, if any of its tiles is placed.
        let located = self.locate(sheet.tile_at(Cell::ZERO)).ok()??;
        Some(located.entry)
    }

    /// Rules that are in no group get one with the name of their list.
    fn exported_group(
        &mut self,
        group: Option<&Group>,
        list_name: &str,
        uid_key: String,
        entry: usize,
        rules: &[schema::Rule],
    ) -> Result<ExportedGroup, Reason> {
        if group.is_some_and(|group| !group.on_in.is_empty() || !group.off_in.is_empty()) {
            return Err("biomes switch them");
        }
        let is_optional = group.is_some_and(|group| self.is_ever_off(group));
        let own = json!({
            "uid": self.uids.of(uid_key, None),
            "name": group.map_or(list_name, |group| &group.name),
            "isOptional": is_optional,
            "rules": rules,
        });
        Ok(ExportedGroup {
            def: self.defaults.complete("group", None, own),
            switch: if is_optional { Switch::Optional } else { Switch::Fixed },
            names: group.map(|group| (entry, group.name.clone())).into_iter().collect(),
        })
    }

    fn is_ever_off(&self, group: &Group) -> bool {
        !group.on || self.project.levels.iter().any(|level| level.switches.get(&group.name) == Some(&false))
    }
}

/// An LDtk layer has one list of rules, which is the same in every level.
fn only_list_writing<'a>(layer: &str, rule_set: &'a RuleSet) -> Result<Option<&'a RuleList>, Reason> {
    if rule_set.exclusively_written_layers().contains(layer) {
        return Err("some levels have rules of their own for it");
    }
    let mut writers =
        rule_set.lists.iter().filter(|list| list.rules.iter().any(|rule| rule.writes_to(layer)));
    let first = writers.next();
    if writers.next().is_some() { Err("several lists write it") } else { Ok(first) }
}

/// The layer whose tiles hold back every rule of a list, if there is one.
fn common_blocker(list: &RuleList) -> Result<Option<String>, Reason> {
    let mut blockers = BTreeSet::new();
    for rule in &list.rules {
        let test = rule.tests.iter().find(|test| is_blocker_test(test));
        blockers.insert(test.and_then(|test| test.source.as_ref()).map(Source::name));
    }
    match blockers.first() {
        Some(only) if blockers.len() == 1 => Ok(only.map(String::from)),
        _ => Err("only some of them look at another layer"),
    }
}
