//! Lists of rules, and single rules. A script reads and writes them as maps, in the shape that a rule file has.

use std::sync::Arc;

use rhai::{Dynamic, Map};
use serde_json::Value;

use crate::error::{Error, Result, ensure};
use crate::formats::native::rule_json;
use crate::hash;
use crate::id::RuleId;
use crate::project::Edit;
use crate::rules::{Rule, RuleEdit, RuleList, RulePlace, RuleSet};
use crate::script::handles::RulesHandle;
use crate::script::registry::Registry;
use crate::script::session::{Session, find_named};

pub fn register(registry: &mut Registry) {
    let mut rules = registry.members::<RulesHandle>();
    rules.read_only("list_names", |session, _| {
        Ok(session.project().rules.lists.iter().map(|list| list.name.clone()).collect::<Vec<_>>())
    });
    rules.method("list", list);
    rules.method("add_list", add_list);
    rules.method("change_list", change_list);
    rules.method("move_list", move_list);
    rules.method("remove_list", remove_list);
    rules.method("add_rule", add_rule);
    rules.method("insert_rule", insert_rule);
    rules.method("replace_rule", replace_rule);
    rules.method("move_rule", move_rule);
    rules.method("remove_rule", remove_rule);
}

fn json_of(map: Map) -> Result<Value> {
    rhai::serde::from_dynamic(&map.into()).map_err(Error::new)
}

fn list_index(rules: &RuleSet, name: &str) -> Result<usize> {
    find_named("list", name, rules.lists.iter().enumerate().map(|(index, list)| (list.name.as_str(), index)))
}

fn place_of(rules: &RuleSet, list_name: &str, rule: usize) -> Result<RulePlace> {
    let list = list_index(rules, list_name)?;
    let count = rules.lists[list].rules.len();
    ensure!(rule < count, "list \"{list_name}\" has {count} rule(s), so none has the index {rule}");
    Ok(RulePlace { list, rule })
}

/// Reads something that may use slots that are new, and applies the edit that `read` makes of it.
fn apply_with_slots(
    session: &mut Session,
    read: impl FnOnce(&mut RuleSet) -> Result<RuleEdit>,
) -> Result<()> {
    let own = &session.project().rules;
    let mut with_new_slots = RuleSet::clone(own);
    let edit = read(&mut with_new_slots)?;
    let new_slots = with_new_slots.slots.iter().filter(|slot| own.slots.get(slot.id).is_none());
    let mut edits: Vec<Edit> =
        new_slots.map(|slot| RuleEdit::MentionSlot(slot.name.clone()).into()).collect();
    edits.push(edit.into());
    session.apply(Edit::Several(edits))
}

fn list(session: &mut Session, _: RulesHandle, name: String) -> Result<Dynamic> {
    let rules = &session.project().rules;
    let json = rule_json::write_list(&rules.lists[list_index(rules, &name)?], rules)?;
    rhai::serde::to_dynamic(json).map_err(Error::new)
}

fn add_list(session: &mut Session, _: RulesHandle, mut list: Map) -> Result<()> {
    list.entry("rules".into()).or_insert_with(|| Dynamic::from_array(Vec::new()));
    apply_with_slots(session, |rules| Ok(RuleEdit::AddList(rule_json::read_list(json_of(list)?, rules)?)))
}

fn change_list(session: &mut Session, _: RulesHandle, name: String, changes: Map) -> Result<()> {
    let is_setting = |key: &str| ["name", "reads", "on", "outside"].contains(&key);
    ensure!(
        changes.keys().all(|key| is_setting(key)),
        "only a list's name, reads, on and outside can be changed so"
    );
    apply_with_slots(session, |rules| {
        let list = list_index(rules, &name)?;
        let mut json =
            rule_json::write_list(&RuleList { rules: Vec::new(), ..rules.lists[list].clone() }, rules)?;
        if let (Value::Object(members), Value::Object(changes)) = (&mut json, json_of(changes)?) {
            members.extend(changes);
        }
        let RuleList { name, source, on, outside, .. } = rule_json::read_list(json, rules)?;
        Ok(RuleEdit::SetList { list, name, source, on, outside })
    })
}

fn move_list(session: &mut Session, _: RulesHandle, name: String, to: usize) -> Result<()> {
    session.apply(RuleEdit::MoveList { from: list_index(&session.project().rules, &name)?, to })
}

fn remove_list(session: &mut Session, _: RulesHandle, name: String) -> Result<()> {
    session.apply(RuleEdit::RemoveList(list_index(&session.project().rules, &name)?))
}

fn read_rule(rule: Map, id: RuleId, list: usize, rules: &mut RuleSet) -> Result<Arc<Rule>> {
    let source = rules.lists[list].source.clone();
    let rule = rule_json::read_rule(json_of(rule)?, id, &source, rules)?;
    Ok(Arc::new(Rule { id, ..rule }))
}

fn add_rule(session: &mut Session, rules: RulesHandle, list: String, rule: Map) -> Result<()> {
    insert_rule(session, rules, list, usize::MAX, rule)
}

/// The rule gets an id of its own, also if it is a copy. The id follows from the list, so the rule's dice are the
/// same each time that the script is run.
fn insert_rule(
    session: &mut Session,
    _: RulesHandle,
    list_name: String,
    index: usize,
    rule: Map,
) -> Result<()> {
    apply_with_slots(session, |rules| {
        let list = list_index(rules, &list_name)?;
        let mut number = rules.lists[list].rules.len();
        let nth_id = |number| RuleId::nth(hash::text(&list_name), number);
        while rules.rules().any(|rule| rule.id == nth_id(number)) {
            number += 1;
        }
        let rule = read_rule(rule, nth_id(number), list, rules)?;
        Ok(RuleEdit::InsertRule { at: RulePlace { list, rule: index }, rule })
    })
}

fn replace_rule(session: &mut Session, _: RulesHandle, list: String, index: usize, rule: Map) -> Result<()> {
    apply_with_slots(session, |rules| {
        let at = place_of(rules, &list, index)?;
        let id = rules.lists[at.list].rules[at.rule].id;
        Ok(RuleEdit::ReplaceRule { at, rule: read_rule(rule, id, at.list, rules)? })
    })
}

fn move_rule(session: &mut Session, _: RulesHandle, list: String, from: usize, to: usize) -> Result<()> {
    session.apply(RuleEdit::MoveRule { from: place_of(&session.project().rules, &list, from)?, to })
}

fn remove_rule(session: &mut Session, _: RulesHandle, list: String, index: usize) -> Result<()> {
    session.apply(RuleEdit::RemoveRule(place_of(&session.project().rules, &list, index)?))
}
