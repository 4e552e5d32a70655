//! Describes how a project's rules differ from those that its LDtk file holds.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::formats::companion::members::{LIST_ORDER, of_rules};
use crate::formats::companion::patch::{Patch, object_in};
use crate::formats::shared::Members;
use crate::id::RuleId;
use crate::rules::{RuleList, RuleSet};
use crate::tileset::Tile;

/// `as_read` are the rules that the file had at the opening.
pub fn describe_rules(rules: &RuleSet, held: &RuleSet, as_read: &RuleSet) -> Result<Patch> {
    let held_members = of_rules(held)?;
    let held_lists = object_in(&held_members, "lists");
    let mut members = of_rules(rules)?;
    let own_lists = object_in(&members, "lists");
    let mut lists = Members::new();
    let mut kept = rules.clone();
    kept.lists.clear();
    for (list, comparable) in rules.lists.iter().zip(with_ids_of(held, rules)) {
        let same = held
            .lists
            .iter()
            .find(|other| !lists.contains_key(&other.name) && is_same(&comparable, other, as_read));
        if let Some(same) = same {
            lists.insert(same.name.clone(), held_lists[&same.name].clone());
        } else {
            lists.insert(list.name.clone(), own_lists[&list.name].clone());
            kept.lists.push(list.clone());
        }
    }
    let held_first = held_lists.keys().filter(|name| lists.contains_key(*name));
    let as_lifted = held_first.chain(lists.keys().filter(|name| !held_lists.contains_key(*name)));
    if !kept.lists.is_empty() && !as_lifted.eq(lists.keys()) {
        members.insert(LIST_ORDER.into(), lists.keys().cloned().collect());
    }
    members.insert("lists".into(), lists.into());

    // LDtk has no slots. Those that only its own lists use are made again from their tiles.
    let used_by_any = rules.used_slots();
    let used_by_kept = kept.used_slots();
    let mut slots = object_in(&held_members, "slots");
    for (name, tile) in object_in(&members, "slots") {
        let Some(slot) = rules.slots.named(&name) else { continue };
        let is_designers = !used_by_any.contains(&slot.id) && as_read.slots.named(&name) != Some(slot);
        if is_designers || used_by_kept.contains(&slot.id) {
            slots.insert(name, tile);
        }
    }
    members.insert("slots".into(), slots.into());
    Ok(Patch::between(&members, &held_members))
}

/// The names of the lists that a patch from [`describe_rules`] holds.
pub fn kept_lists(patch: &Patch) -> BTreeSet<String> {
    object_in(&patch.warren, "lists").into_iter().map(|(name, _)| name).collect()
}

/// The lists of `rules`, with the ids that `held` has for the same terrains and tiles.
fn with_ids_of(held: &RuleSet, rules: &RuleSet) -> Vec<RuleList> {
    let held_slots: BTreeMap<Tile, _> =
        held.slots.iter().filter_map(|slot| Some((slot.tile()?, slot.id))).collect();
    let slots =
        rules.slots.iter().filter_map(|slot| Some((slot.id, *held_slots.get(&slot.tile()?)?))).collect();
    let terrains = rules.terrains.iter().filter_map(|own| Some((own.id, held.terrain_named(&own.name)?.id)));
    let mut comparable = rules.clone();
    comparable.repoint_terrains(&terrains.collect());
    for list in &mut comparable.lists {
        list.repoint_slots(&slots);
    }
    comparable.lists
}

/// Whether LDtk holds all of a list. The names that opening makes up do not count, nor does that of a new rule.
fn is_same(list: &RuleList, held: &RuleList, as_read: &RuleSet) -> bool {
    let has_made_up_name = list.name == held.name || as_read.lists.iter().any(|old| old.name == list.name);
    let names_as_read: BTreeMap<_, _> = as_read.rules().map(|rule| (rule.id, &rule.name)).collect();
    let has_renamed_rule =
        list.rules.iter().any(|rule| names_as_read.get(&rule.id).is_some_and(|&name| *name != rule.name));
    has_made_up_name && !has_renamed_rule && nameless(list) == nameless(held)
}

fn nameless(list: &RuleList) -> RuleList {
    let mut list = RuleList { name: String::new(), ..list.clone() };
    list.change_rules(|rule| {
        rule.name.clear();
        // A rule keeps its id wherever that seeds what it does.
        rule.id = RuleId(0);
    });
    list
}
