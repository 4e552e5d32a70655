//! A rule set whose ids do not fit together is refused.

use std::sync::Arc;

use crate::grid::Cell;
use crate::id::{RuleId, SlotId, TerrainId};
use crate::rules::*;
use crate::testing::look;

#[track_caller]
fn assert_refused(change: impl FnOnce(&mut RuleSet), message: &str) {
    let mut rules = look("classic").rules;
    change(&mut rules);
    assert_eq!(rules.validate().unwrap_err().to_string(), message);
}

#[track_caller]
fn assert_list_refused(list: RuleList, message: &str) {
    assert_refused(|rules| rules.lists.push(list), &format!("list \"new\": {message}"));
}

fn list_asking(source: Source, value: Value) -> RuleList {
    RuleList { on: vec![value], ..RuleList::new("new", source) }
}

fn list_of(rule: Rule) -> RuleList {
    RuleList { rules: vec![Arc::new(rule)], ..RuleList::new("new", Source::main()) }
}

#[test]
fn terrains_need_their_own_ids_and_codes_and_slots_need_names() {
    let room = TerrainId::from_name("room");
    assert_refused(|rules| rules.terrains[1].code = 1, "there is more than one terrain id \"1\"");
    assert_refused(
        |rules| rules.terrains[1].id = room,
        &format!("there is more than one terrain uid \"{room}\""),
    );
    let nameless = Slot { id: SlotId(1), name: String::new(), binding: Binding::Empty };
    assert_refused(|rules| rules.slots.put(nameless), "every slot needs a name");
}

#[test]
fn a_reference_to_a_missing_terrain_or_slot_is_refused() {
    let no_terrain = "it uses a terrain that is gone";
    assert_list_refused(list_asking(Source::main(), Value::Terrain(TerrainId(1))), no_terrain);
    let outside = Outside::Terrain(TerrainId(1));
    assert_list_refused(RuleList { outside, ..RuleList::new("new", Source::main()) }, no_terrain);
    let group = Group { on_in: vec![TerrainId(1)], ..Group::new("new") };
    assert_refused(|rules| rules.groups.push(group), &format!("group \"new\": {no_terrain}"));

    let no_slot = "it uses a slot that is gone";
    assert_list_refused(list_asking(Source::Layer("wall".into()), Value::Slot(SlotId(1))), no_slot);
    let placing =
        Rule { outputs: vec![Output::new("floor", Cell::ZERO, SlotId(1))], ..Rule::new(RuleId(1), "a") };
    let hiding = Rule { opaque: [SlotId(1)].into(), ..Rule::new(RuleId(1), "a") };
    for rule in [placing, hiding] {
        assert_list_refused(list_of(rule), &format!("rule \"a\": {no_slot}"));
    }
}

#[test]
fn a_value_must_fit_its_source() {
    let terrain = Value::Terrain(TerrainId::from_name("room"));
    let slot = Value::Slot(SlotId::from_name("floor"));
    assert_list_refused(
        list_asking(Source::Layer("wall".into()), terrain),
        "it asks tile layer \"wall\" for a terrain",
    );
    assert_list_refused(list_asking(Source::main(), slot), "it asks terrain layer \"terrain\" for a slot");
}
