//! A layer's rule groups as a list that runs as LDtk's does, and the switches that each level needs for them.

use std::sync::Arc;

use serde_json::Value as Json;

use super::importer::{Importer, ListKey};
use super::rule::rule_metadata;
use crate::error::{Context, Result};
use crate::formats::ldtk::conventions::ANY_BIOME;
use crate::formats::ldtk::metadata::GroupMetadata;
use crate::formats::ldtk::schema::{FieldInstance, LayerDef, LayerInstance, LayerType, RuleGroup};
use crate::names::unused;
use crate::project::Level;
use crate::rules::{Group, Outside, RuleList, Source, Value};

impl<'a> Importer<'a> {
    /// Makes the layer's list if no earlier level has, and switches its groups for this level.
    pub fn add_rules(
        &mut self,
        def: &'a LayerDef,
        instance: &LayerInstance,
        tileset_uid: u32,
        level_fields: &[FieldInstance],
        level: &mut Level,
    ) -> Result<()> {
        let Some(source) = self.rule_source(def) else { return Ok(()) };
        let names = self.ensure_list(def, source, tileset_uid)?;
        if let Some(usual_uid) = def.usual_tileset()
            && usual_uid != tileset_uid
        {
            for name in self.ensure_list(def, source, usual_uid)? {
                level.switches.insert(name, false);
            }
        }
        let biome = self.biome_of(def, level_fields);
        for (group, name) in def.auto_rule_groups.iter().zip(names) {
            let is_on = runs(group, instance, biome);
            let differs_from_default =
                self.rules.groups.iter().any(|own| own.name == name && own.on != is_on);
            if differs_from_default {
                level.switches.insert(name, is_on);
            }
        }
        Ok(())
    }

    /// The `IntGrid` that a layer's rules read, if it has rules.
    fn rule_source(&self, def: &'a LayerDef) -> Option<&'a LayerDef> {
        if def.auto_rule_groups.is_empty() {
            return None;
        }
        match def.kind {
            LayerType::IntGrid => Some(def),
            LayerType::AutoLayer => self.layer_def(def.auto_source_layer_def_uid),
            LayerType::Tiles | LayerType::Entities => None,
        }
    }

    /// A level's value of the layer's biome field.
    fn biome_of<'f>(&self, def: &LayerDef, level_fields: &'f [FieldInstance]) -> Option<&'f Json> {
        let biome_def = self.defs.level_fields.iter().find(|field| Some(field.uid) == def.biome_field_uid)?;
        let field = level_fields.iter().find(|field| field.name == biome_def.identifier)?;
        Some(&field.value)
    }

    /// Makes the list for a layer with this tileset, unless it is there. Returns the names of its groups.
    fn ensure_list(&mut self, def: &LayerDef, source: &LayerDef, tileset_uid: u32) -> Result<Vec<String>> {
        let key = ListKey { layer_uid: def.uid, tileset_uid };
        if let Some(names) = self.list_groups.get(&key) {
            return Ok(names.clone());
        }
        let sheet = self.tilesets.use_sheet(tileset_uid, &mut self.report)?;
        let is_usual_tileset = def.usual_tileset() == Some(tileset_uid);
        let suffix = if is_usual_tileset { String::new() } else { format!(" ({})", sheet.tileset.name) };
        let list_name = unused(&format!("{}{suffix}", def.identifier), |name| {
            self.rules.lists.iter().any(|list| list.name == name)
        });
        let mut list = RuleList {
            on: vec![Value::Any],
            outside: Outside::Fail,
            ldtk: Some(self.version),
            ..RuleList::new(list_name, Source::Terrain(self.terrain_codes.layer_name(source).into()))
        };
        let mut names = Vec::new();
        for group in &def.auto_rule_groups {
            let wanted =
                format!("{}{suffix}", if group.name.is_empty() { &def.identifier } else { &group.name });
            let name = unused(&wanted, |name| self.rules.groups.iter().any(|own| own.name == name));
            let on = is_usual_tileset && is_active(group) && !group.is_optional;
            self.rules.groups.push(Group { on, ..Group::new(&name) });
            for (file, number) in group.rules.iter().zip(1..) {
                let mut rule =
                    self.rule(file, def, source, &sheet).within(|| format!("rule {}", file.uid))?;
                rule.name = format!("{wanted} {number}");
                rule.group = Some(name.clone());
                list.rules.push(Arc::new(rule));
            }
            names.push(name);
        }
        if is_usual_tileset || !self.metadata.rule_groups.contains_key(&def.uid) {
            let groups = def.auto_rule_groups.iter().zip(&names);
            self.metadata
                .rule_groups
                .insert(def.uid, groups.map(|(group, name)| metadata_of(group, name)).collect());
        }
        self.rules.lists.push(list);
        self.list_groups.insert(key, names.clone());
        Ok(names)
    }
}

fn metadata_of(group: &RuleGroup, name: &str) -> GroupMetadata {
    let mut settings = group.rest.clone();
    settings.insert("uid".into(), group.uid.into());
    settings.insert("name".into(), group.name.clone().into());
    settings.insert("active".into(), is_active(group).into());
    settings.insert("isOptional".into(), group.is_optional.into());
    settings.insert("requiredBiomeValues".into(), group.required_biome_values.clone().into());
    settings.insert("biomeRequirementMode".into(), group.biome_requirement_mode.into());
    GroupMetadata { name: name.into(), settings, rules: group.rules.iter().map(rule_metadata).collect() }
}

fn is_active(group: &RuleGroup) -> bool {
    group.active != Some(false)
}

/// Whether LDtk runs a group in a level that has this value in the layer's biome field.
fn runs(group: &RuleGroup, instance: &LayerInstance, biome: Option<&Json>) -> bool {
    let required = &group.required_biome_values;
    if let Some(biome) = biome
        && is_active(group)
        && !required.is_empty()
    {
        let has = |wanted: &String| has_biome(biome, wanted);
        if group.biome_requirement_mode == ANY_BIOME {
            required.iter().any(has)
        } else {
            required.iter().all(has)
        }
    } else if group.is_optional {
        instance.optional_rules.contains(&group.uid)
    } else {
        is_active(group)
    }
}

fn has_biome(field_value: &Json, wanted: &str) -> bool {
    match field_value {
        Json::Array(biomes) => biomes.iter().any(|biome| biome == wanted),
        biome => biome == wanted,
    }
}
