//! The rule groups of an imported layer, which keep their uids and settings, and how levels switch them.

use serde_json::{Value, json};

use super::enums::ExportedEnums;
use super::exporter::Exporter;
use super::field_defs::ExportedField;
use super::layer_rules::{Biomes, ExportedGroup, Switch, is_on_in};
use super::stack::Definition;
use crate::field::FieldType;
use crate::formats::ldtk::conventions::ANY_BIOME;
use crate::formats::ldtk::metadata::GroupMetadata;
use crate::formats::ldtk::schema::{self, LayerDef};
use crate::rules::RuleList;

/// A list with each of its rules as it is written.
pub struct WrittenList<'a> {
    pub list: &'a RuleList,
    /// The index of its tileset's entry in the atlas.
    pub entry: usize,
    pub files: Vec<schema::Rule>,
}

impl WrittenList<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        let summary = |rule: &schema::Rule| {
            json!([rule.uid, rule.active, rule.pattern, rule.tile_rects_ids, rule.chance])
        };
        self.files.iter().map(summary).eq(other.files.iter().map(summary))
    }
}

/// Rules that follow each other and are in one of Warren's groups, or in none.
struct Run<'a> {
    name: Option<&'a str>,
    positions: Vec<usize>,
    metadata: Option<&'a GroupMetadata>,
}

impl<'a> Exporter<'a> {
    /// The first of `lists` is the layer's own, and the others are its copies for other tilesets.
    pub fn imported_groups(
        &mut self,
        def: &Definition,
        file: &LayerDef,
        lists: &[WrittenList<'a>],
        level_fields: &[ExportedField],
        enums: &ExportedEnums,
    ) -> Vec<ExportedGroup> {
        let biome_field =
            level_fields.iter().find(|field| file.biome_field_uid.is_some_and(|uid| field.def["uid"] == uid));
        let own = &lists[0];
        let mut groups = Vec::new();
        for run in self.runs(def, own.list) {
            let settings = run.metadata.map(|metadata| &metadata.settings);
            let first_rule = run.positions.first().map(|&position| own.list.rules[position].id);
            let mut names: Vec<_> = run.name.iter().map(|&name| (own.entry, name.to_owned())).collect();
            for copy in &lists[1..] {
                let twin = copy.list.rules.iter().find(|rule| Some(rule.id) == first_rule);
                names.extend(twin.and_then(|rule| Some((copy.entry, rule.group.clone()?))));
            }
            let key = format!("group {:?} of {} from {first_rule:?}", run.name, def.uid);
            let mut members = json!({
                "uid": self.uids.of(key, settings),
                "rules": run.positions.iter().map(|&position| &own.files[position]).collect::<Vec<_>>(),
            });
            if run.metadata.is_none_or(|metadata| Some(metadata.name.as_str()) != run.name) {
                members["name"] = run.name.unwrap_or(&own.list.name).into();
            }
            let def = self.defaults.complete("group", settings, members);
            let mut group = ExportedGroup { def, switch: Switch::Fixed, names };
            self.choose_switch(&mut group, !run.positions.is_empty(), biome_field, enums);
            groups.push(group);
        }
        groups
    }

    /// A group has only its name in Warren, so one that has been renamed is known by its rules.
    fn runs(&self, def: &Definition, list: &'a RuleList) -> Vec<Run<'a>> {
        let imported = self.metadata.rule_groups.get(&def.uid).map_or(&[][..], Vec::as_slice);
        let exists =
            |group: &GroupMetadata| self.project.rules.groups.iter().any(|own| own.name == group.name);
        let is_taken = |group: &GroupMetadata, runs: &[Run]| runs.iter().any(|run| run.is_from(group));
        let positions: Vec<_> = (0..list.rules.len()).collect();
        let mut runs = Vec::new();
        for positions in
            positions.chunk_by(|&first, &second| list.rules[first].group == list.rules[second].group)
        {
            let name = list.rules[positions[0]].group.as_deref();
            let shares_rules = |group: &GroupMetadata| {
                group
                    .rules
                    .iter()
                    .any(|rule| positions.iter().any(|&position| list.rules[position].id.0 == rule.uid))
            };
            let mut free = imported.iter().filter(|group| !is_taken(group, &runs));
            let namesake = free.clone().find(|group| Some(group.name.as_str()) == name);
            let metadata = namesake.or_else(|| free.find(|group| !exists(group) && shares_rules(group)));
            runs.push(Run { name, positions: positions.to_vec(), metadata });
        }
        let mut next_position = 0;
        for group in imported {
            if let Some(position) = runs.iter().position(|run| run.is_from(group)) {
                next_position = position + 1;
            } else if exists(group) {
                runs.insert(
                    next_position,
                    Run { name: Some(&group.name), positions: Vec::new(), metadata: Some(group) },
                );
                next_position += 1;
            }
        }
        runs
    }

    /// A group that is on in some levels and off in others becomes optional.
    fn choose_switch(
        &mut self,
        group: &mut ExportedGroup,
        has_rules: bool,
        biome_field: Option<&ExportedField>,
        enums: &ExportedEnums,
    ) {
        let is_active = group.def["active"] == true;
        if let Some(biomes) =
            biome_field.and_then(|field| follow_biomes(group, field, enums)).filter(|_| is_active)
        {
            group.switch = Switch::Biomes(biomes);
        } else if group.names.is_empty() {
            group.def["active"] = true.into();
            group.def["isOptional"] = false.into();
        } else if group.def["isOptional"] == true {
            group.switch = Switch::Optional;
        } else if has_rules {
            let levels = &self.project.levels;
            let count = levels.iter().filter(|level| is_on_in(level, group, &self.project.rules)).count();
            group.def["active"] = (count > 0).into();
            if count > 0 && count < levels.len() {
                group.def["isOptional"] = true.into();
                group.switch = Switch::Optional;
            } else if count > 0 && !is_active {
                // The biomes that an inactive group required did not count, and must not begin to.
                group.def["requiredBiomeValues"] = json!([]);
            }
        }
    }
}

impl Run<'_> {
    fn is_from(&self, group: &GroupMetadata) -> bool {
        self.metadata.is_some_and(|own| std::ptr::eq(own, group))
    }
}

/// The biomes that a group requires, if any. Its definition gets the names that they have now.
fn follow_biomes(group: &mut ExportedGroup, field: &ExportedField, enums: &ExportedEnums) -> Option<Biomes> {
    let FieldType::Enum(of) = field.sample.item_type() else { return None };
    let exported = enums.get(&of)?;
    let imported = group.def["requiredBiomeValues"].as_array()?.iter().filter_map(Value::as_str);
    let options: Vec<_> = imported.filter_map(|name| exported.imported_option(name)).collect();
    group.def["requiredBiomeValues"] = options.iter().map(|option| option.def["id"].clone()).collect();
    (!options.is_empty()).then(|| Biomes {
        field: field.name.clone(),
        default: (!field.is_optional).then(|| field.sample.clone()),
        required: options.iter().map(|option| option.name.clone()).collect(),
        needs_all: group.def["biomeRequirementMode"] != ANY_BIOME,
    })
}
