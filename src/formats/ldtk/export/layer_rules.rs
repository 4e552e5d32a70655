//! The rules of one layer as LDtk's rule groups, if LDtk can run them to the same tiles.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::atlas::square_layout;
use super::exporter::Exporter;
use super::int_grid::IntGrid;
use super::rule::{RuleWriter, is_blocker_test};
use super::translate::{Reason, translate};
use crate::formats::ldtk::schema;
use crate::grid::Cell;
use crate::id::RuleId;
use crate::project::{Layer, Level, Overlap, TileLayer};
use crate::rules::{Group, RuleList, RuleSet, Source};
use crate::tileset::Flips;

pub struct LayerRules {
    /// A rule set with one list, which runs as LDtk will.
    pub rules: Arc<RuleSet>,
    /// The list is not one that came from LDtk, and was rewritten for it.
    pub is_translated: bool,
    /// The name of the terrain layer that the rules read.
    pub source: String,
    /// The index of their tileset's entry in the atlas.
    pub entry: usize,
    /// The name of the tile layer under whose tiles the rules place none.
    pub blocker: Option<String>,
    pub groups: Vec<ExportedGroup>,
}

pub struct ExportedGroup {
    pub def: Json,
    /// Warren's name for the group, if levels switch it.
    switch: Option<String>,
}

impl LayerRules {
    /// The uids of the optional groups that run in a level.
    pub fn switched_on(&self, level: &Level) -> Vec<Json> {
        let mut uids = Vec::new();
        for group in &self.groups {
            let Some(name) = &group.switch else { continue };
            let is_on_by_default = self.rules.groups.iter().any(|own| own.name == *name && own.on);
            if level.switches.get(name).copied().unwrap_or(is_on_by_default) {
                uids.push(group.def["uid"].clone());
            }
        }
        uids
    }
}

impl Exporter<'_> {
    /// Returns `Ok(None)` if no rule writes the layer. `grid` is the side of its cells.
    pub fn layer_rules(&mut self, layer: &Layer, grid: i32) -> Result<Option<LayerRules>, Reason> {
        let rule_set = &self.project.rules;
        let name = layer.name.as_str();
        let Some(original) = only_list_writing(name, rule_set)? else { return Ok(None) };
        let Source::Terrain(source_name) = &original.source else {
            return Err("they read another layer's tiles");
        };
        let source = IntGrid::of(self.project, source_name, self.metadata);
        let is_translated = original.ldtk.is_none();
        let needed_overlap = if is_translated { Overlap::Replace } else { Overlap::Stack };
        let behaves_as_needed = |tiles: &TileLayer| tiles.overlap == needed_overlap && !tiles.grid.overhang;
        if !layer.tiles().is_some_and(behaves_as_needed) {
            return Err("LDtk's layers do not stack or overhang as it does");
        }
        let mut list = original.clone();
        if is_translated {
            list = translate(original, name, &source, rule_set)?;
            for (index, rule) in list.rules.iter_mut().enumerate() {
                Arc::make_mut(rule).id = RuleId(self.uids.of(format!("rule {index} of {name}"), None));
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
                list: &list,
                source: &source,
                layer: name,
                grid,
                image,
            };
            let rules = members.iter().map(|rule| writer.write(rule)).collect::<Result<Vec<_>, _>>()?;
            let group = rule_set.groups.iter().find(|group| members[0].group.as_ref() == Some(&group.name));
            let uid_key = format!("group {index} of {name} {grid}");
            groups.push(self.exported_group(group, &list.name, uid_key, &rules)?);
        }
        let rules = Arc::new(RuleSet { lists: vec![list], ..RuleSet::clone(rule_set) });
        Ok(Some(LayerRules { rules, is_translated, source: source_name.clone(), entry, blocker, groups }))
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
        let sheet = self.atlas.sheets.first_of(*tilesets.first()?)?;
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
        rules: &[schema::Rule],
    ) -> Result<ExportedGroup, Reason> {
        if group.is_some_and(|group| !group.on_in.is_empty() || !group.off_in.is_empty()) {
            return Err("biomes switch them");
        }
        let switch = group.filter(|group| self.is_ever_off(group)).map(|group| group.name.clone());
        let def = json!({
            "uid": self.uids.of(uid_key, None),
            "name": group.map_or(list_name, |group| &group.name),
            "color": null,
            "icon": null,
            "active": true,
            "isOptional": switch.is_some(),
            "usesWizard": false,
            "requiredBiomeValues": [],
            "biomeRequirementMode": 0,
            "rules": rules,
        });
        Ok(ExportedGroup { def, switch })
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
