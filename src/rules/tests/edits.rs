//! Tests of rule edits that have to keep references whole.

use crate::id::SlotId;
use crate::project::Edit;
use crate::rules::{Outside, RuleEdit, Source, Value};
use crate::testing::{EXAMPLE, TestProject, classic};

fn tile_count(open: &TestProject) -> usize {
    let example = open.finished_example();
    example.layers.iter().map(|(_, tiles)| tiles.filled().count()).sum()
}

#[test]
fn rules_use_a_slot_again_that_was_removed_and_is_added_under_its_old_name() {
    let mut open = classic(EXAMPLE);
    let all_tiles = tile_count(&open);
    let name = open.name_at("floor", 4, 4).to_owned();
    let slot = open.project().rules.slots.named(&name).unwrap().clone();

    open.step(&RuleEdit::RemoveSlot(slot.id).into());
    assert!(!open.project().rules.slots.is_declared(&name));
    assert!(tile_count(&open) < all_tiles);

    let id = SlotId(1);
    open.step(&RuleEdit::AddSlot { id, name }.into());
    open.step(&RuleEdit::BindSlot { id, tile: slot.tile() }.into());
    assert_eq!(tile_count(&open), all_tiles);
}

#[test]
fn a_slot_cannot_take_the_name_of_another() {
    let mut open = classic(EXAMPLE);
    let id = open.project().rules.slots.named("wall_top").unwrap().id;
    let refusal = open.apply(&RuleEdit::RenameSlot { id, name: "skull".into() }.into()).unwrap_err();
    assert_eq!(refusal.to_string(), "there is already a slot \"skull\"");
}

#[test]
fn a_list_that_changes_its_source_goes_on_asking_for_the_same_name() {
    let set_list = |source: Source, value: &Value| -> Edit {
        let on = vec![value.clone()];
        RuleEdit::SetList { list: 0, name: "first".into(), source, on, outside: Outside::Nothing }.into()
    };
    let mut open = classic(EXAMPLE);
    let room = Value::Terrain(open.project().rules.terrain_named("room").unwrap().id);
    let skull = Value::Slot(open.project().rules.slots.named("skull").unwrap().id);

    open.step(&set_list(Source::Layer("sketch".into()), &room));
    let room_as_slot = Value::Slot(open.project().rules.slots.named("room").unwrap().id);
    assert_eq!(open.project().rules.lists[0].on[0], room_as_slot);

    open.step(&set_list(Source::main(), &room_as_slot));
    assert_eq!(open.project().rules.lists[0].on, [room]);
    assert!(open.project().rules.slots.named("room").is_none());

    let refusal = open.apply(&set_list(Source::main(), &skull)).unwrap_err();
    assert_eq!(refusal.to_string(), "list \"first\": there is no terrain \"skull\"");
}
