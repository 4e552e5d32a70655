//! Joins the companion's terrains, slots, groups and lists to those of an LDtk project.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::error::{Result, error};
use crate::formats::companion::file::{Definitions, TerrainNames};
use crate::formats::companion::members::{LIST_ORDER, NAMED_RULE_PARTS, from_value, of_rules};
use crate::formats::companion::patch::object_in;
use crate::formats::native::parts::{RulesFile, TileReader};
use crate::formats::shared::{Members, Report};
use crate::project::{HALLWAY, ROOM};
use crate::rules::{RuleSet, TerrainCode};

pub fn patched_rules(as_read: &RuleSet, definitions: &Definitions, report: &mut Report) -> Result<RuleSet> {
    let members_as_read = of_rules(as_read)?;
    let mut members = members_as_read.clone();
    for name in definitions.rule_changes.apply(&mut members) {
        report.note(format!("the rules' \"{name}\" has been changed in LDtk, and is now as LDtk has it"));
    }
    let names = &definitions.terrain_names;
    let parsed = parse(members.clone(), as_read, names).and_then(|rules| rules.validate().map(|()| rules));
    let mut rules = match parsed {
        Ok(rules) => rules,
        // A colleague's rules may use a terrain or a group that the project did not have in Warren.
        Err(_) => parse(with_all_of(&members_as_read, members), as_read, names)?,
    };
    // Slots that opening made up for a list that Warren has its own of are of no use.
    let own_slots = object_in(&definitions.rule_changes.warren, "slots");
    for id in as_read.used_slots().difference(&rules.used_slots()) {
        if !own_slots.contains_key(as_read.slots.name_of(*id)) {
            rules.slots.remove(*id);
        }
    }
    Ok(rules)
}

fn with_all_of(as_read: &Members, mut members: Members) -> Members {
    for key in ["terrains", "groups"] {
        let mut all = object_in(as_read, key);
        all.extend(object_in(&members, key));
        members.insert(key.into(), all.into());
    }
    members
}

fn parse(mut members: Members, as_read: &RuleSet, names: &TerrainNames) -> Result<RuleSet> {
    let order: Vec<String> =
        members.shift_remove(LIST_ORDER).map(from_value).transpose()?.unwrap_or_default();
    let codes = terrain_codes(&object_in(&members, "terrains"), as_read, names)?;
    for key in NAMED_RULE_PARTS {
        let mut items = Vec::new();
        for (index, (name, item)) in object_in(&members, key).into_iter().enumerate() {
            let mut item: Members = from_value(item)?;
            item.insert("name".into(), name.into());
            if key == "terrains" {
                item.insert("id".into(), codes[index].into());
            }
            items.push(Value::Object(item));
        }
        members.insert(key.into(), items.into());
    }
    let mut rules = from_value::<RulesFile>(members)?.into_model(&TileReader::default())?;
    rules.lists.sort_by_key(|list| order.iter().position(|name| *name == list.name).unwrap_or(usize::MAX));
    Ok(rules)
}

/// Gives the code that the terrain of a name would like to have.
type WishedCode<'a> = &'a dyn Fn(&str) -> Option<TerrainCode>;

/// The two terrains that generators use have their own codes, whatever they are called. LDtk's other terrains keep
/// those that they were read with, and the rest have their own if those are free.
fn terrain_codes(terrains: &Members, as_read: &RuleSet, names: &TerrainNames) -> Result<Vec<TerrainCode>> {
    let stored = |name: &str| names.iter().find(|(_, stored)| *stored == name).map(|(&code, _)| code);
    let ground = |name: &str| stored(name).filter(|code| [ROOM, HALLWAY].contains(code));
    let read = |name: &str| Some(as_read.terrain_named(name)?.code);
    let wishes: [WishedCode; 3] = [&ground, &read, &stored];
    let mut codes = vec![None; terrains.len()];
    let mut taken = BTreeSet::from([0]);
    for wish in wishes {
        for (name, code) in terrains.keys().zip(&mut codes).filter(|(_, code)| code.is_none()) {
            *code = wish(name).filter(|&code| taken.insert(code));
        }
    }
    let mut free = (1..=TerrainCode::MAX).filter(|code| !taken.contains(code));
    let too_many = || error!("there are more terrains than the limit of {}", TerrainCode::MAX);
    codes.into_iter().map(|code| code.or_else(|| free.next()).ok_or_else(too_many)).collect()
}
