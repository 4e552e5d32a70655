//! Tests of what survives when a level, or a selection of it, is generated again.

use proptest::prelude::*;

use super::judge::judge;
use super::{
    GENERATOR_NAMES, catalogue, default_level, problem_kinds, problems_of, reachability_of, recipe, text_of,
};
use crate::dungeon::kinds;
use crate::field::{Field, Reference};
use crate::generate::{Base, Job, Progress};
use crate::grid::{Cell, Rect, Size};
use crate::id::{EntityId, KindId};
use crate::project::{Entity, LevelEdit, ROOM, TiledLevel};
use crate::testing::{TestProject, classic, paint, seeded};

fn reroll(project: &mut TestProject, name: &str, seed: u64, selection: Option<Rect>) {
    let job = Job {
        recipe: &recipe(name, seed, &[]),
        catalogue: &catalogue(),
        base: Some(&Base::of(project, selection)),
        progress: &Progress::default(),
    };
    let generated = job.run().unwrap().generated;
    project.step_level(LevelEdit::Generate(Box::new(generated)));
}

/// The symbols that the level's text has for some of its cells.
fn excerpt(tiled: &TiledLevel, is_wanted: impl Fn(Cell) -> bool) -> Vec<u8> {
    let text = text_of(tiled).replace('\n', "");
    let symbols = tiled.level().size.rect().cells().zip(text.bytes());
    symbols.filter(|&(cell, _)| is_wanted(cell)).map(|(_, symbol)| symbol).collect()
}

fn first_of_kind(tiled: &TiledLevel, kind: KindId) -> Entity {
    tiled.level().entities().find(|entity| entity.kind == kind).unwrap().clone()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_pinned_room_and_painted_ground_stay_and_are_joined(
        generator in 0..4_usize, seed in 0..1_000_000_u64, room in 0..9_usize, x in 3..40, y in 3..40,
    ) {
        let name = GENERATOR_NAMES[generator];
        let mut project = default_level(name, seed);
        let pin = project.level().plan.rooms[room];
        project.step_level(LevelEdit::SetPins(vec![pin]));
        let patch = Rect::at(Cell::new(x, y), Size::new(3, 2));
        let is_new = |&cell: &Cell| project.level().ground().get(cell) == 0 && !pin.grown(1).contains(cell);
        let painted: Vec<_> = patch.cells().filter(is_new).collect();
        project.step_level(paint(painted.clone(), ROOM));
        let before = excerpt(&project, |cell| pin.contains(cell));

        reroll(&mut project, name, seed + 1, None);
        let text = text_of(&project);
        prop_assert!(before == excerpt(&project, |cell| pin.contains(cell)), "{pin:?}\n{text}");
        prop_assert!(painted.iter().all(|&cell| project.level().ground().get(cell) == ROOM));
        let fault = judge(&text).err();
        prop_assert!(fault.is_none(), "{fault:?} {pin:?} {patch:?}\n{text}");
        let problems = problem_kinds(&project);
        prop_assert!(problems.is_empty(), "{problems:?} {pin:?} {patch:?}\n{text}");
    }

    #[test]
    fn a_selection_is_made_anew_with_no_way_round_a_lock(
        generator in 0..4_usize, seed in 0..1_000_000_u64, x in 0..30, y in 0..30, side in 9..30,
    ) {
        let name = GENERATOR_NAMES[generator];
        let mut project = default_level(name, seed);
        let selection = Rect::at(Cell::new(x, y), Size::square(side)).intersection(project.level().size.rect());
        let before = excerpt(&project, |cell| !selection.contains(cell));
        let keys_needed_before = judge(&text_of(&project)).unwrap().keys_needed;

        reroll(&mut project, name, seed + 1, Some(selection));
        let text = text_of(&project);
        prop_assert!(before == excerpt(&project, |cell| !selection.contains(cell)), "{selection:?}\n{text}");
        let keys_needed = judge(&text).map(|verdict| verdict.keys_needed);
        prop_assert!(keys_needed == Ok(keys_needed_before), "{keys_needed:?} {selection:?}\n{text}");
    }
}

#[test]
fn no_hallway_ends_at_a_pinned_prop() {
    let mut project = default_level("keys", 608_975);
    let first_room = project.level().plan.rooms[0];
    project.step_level(LevelEdit::SetPins(vec![first_room]));
    for seed in 608_976..608_990 {
        reroll(&mut project, "keys", seed, None);
        judge(&text_of(&project)).unwrap();
    }
}

#[test]
fn a_moved_start_is_hand_work_and_the_next_layout_joins_it() {
    for name in ["rooms", "keys"] {
        let mut project = default_level(name, 1);
        let start = first_of_kind(&project, kinds::START).moved(Cell::new(1, 0));
        project.step_level(LevelEdit::put_entity(start.clone()));
        for seed in 2..12 {
            reroll(&mut project, name, seed, None);
            assert_eq!(reachability_of(&project).start, Some(start.cell()));
            judge(&text_of(&project)).unwrap();
        }
    }
}

#[test]
fn what_a_reroll_strands_is_listed_and_its_remedy_clears_it() {
    let mut project = classic("@....>");
    let layer = project.level().layers[1].id;
    let skull = project.project().rules.slot_tile("skull").unwrap();
    project.step_level(LevelEdit::PaintTiles { layer, cells: vec![Cell::new(1, 0)], paint: skull.into() });
    project.step_level(LevelEdit::put_entity(Entity::new(EntityId(9), kinds::TREASURE, Cell::new(2, 0))));
    reroll(&mut project, "rooms", 1, None);
    assert_eq!(problem_kinds(&project), ["entity-in-wall", "stranded-tiles"]);
    for problem in problems_of(&project) {
        project.step(&problem.remedy.unwrap());
    }
    assert_eq!(problem_kinds(&project), Vec::<&str>::new());
}

#[test]
fn a_linked_start_and_exit_go_where_a_reroll_puts_them_and_keep_their_link() {
    for name in GENERATOR_NAMES {
        let mut project = default_level(name, 1);
        let start = first_of_kind(&project, kinds::START);
        let mut exit = first_of_kind(&project, kinds::EXIT);
        let to_start = Reference { level: project.level().id, entity: start.id };
        exit.fields.insert("to".into(), Field::Reference(Some(to_start)));
        project.step_level(LevelEdit::put_entity(exit.clone()));
        reroll(&mut project, name, 2, None);
        assert_eq!(text_of(&project), text_of(&default_level(name, 2)), "{name}");
        assert_eq!(first_of_kind(&project, kinds::START).id, start.id);
        assert_eq!(first_of_kind(&project, kinds::EXIT).fields, exit.fields);

        let beside_start = first_of_kind(&project, kinds::START).cell() + Cell::new(1, 0);
        project.step_level(LevelEdit::put_entity(Entity::new(EntityId(5), kinds::EXIT, beside_start)));
        reroll(&mut project, name, 3, None);
        let linked_exit = project.level().entity(exit.id).unwrap();
        let terrain_under_it = project.level().ground().get(linked_exit.cell());
        assert_ne!(terrain_under_it, 0, "{name}: the linked exit survives beside a second exit");
    }
}
