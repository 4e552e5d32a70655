//! Tests of undo, and of the memory that it holds.

use std::sync::Arc;

use crate::dungeon::kinds;
use crate::grid::{Cell, Size};
use crate::id::{EntityId, FieldId};
use crate::project::history::{History, Limits};
use crate::project::{
    Document, Edit, Entity, HALLWAY, LOCK_FIELD, Level, LevelEdit, Owner, Project, ROOM, TiledLevel,
};
use crate::testing::{EXAMPLE, TestProject, classic, paint};

fn rock(width: usize, height: usize) -> TestProject {
    classic(&format!("{}\n", "#".repeat(width)).repeat(height))
}

#[test]
fn a_gesture_is_one_step_and_can_be_abandoned() {
    let stroke = |open: &mut TestProject| {
        for x in 3..8 {
            open.apply(&paint([Cell::new(x, 4)], 0).in_level(open.level().id)).unwrap();
        }
    };
    let mut open = classic(EXAMPLE);
    let first = open.project().clone();
    stroke(&mut open);
    open.undo();
    assert_eq!(*open.project(), first);

    stroke(&mut open);
    open.abandon_gesture();
    assert_eq!(*open.project(), first);
    assert_eq!(open.document.history().undo_label(), None);
    assert_eq!(open.document.history().redo_label(), Some("erase terrain"));
}

#[test]
fn undoing_past_a_resize_brings_back_what_it_cropped() {
    let checked = |open: &TestProject| -> Project {
        assert_eq!(open.names(), TiledLevel::new(open.project().clone(), 0).unwrap().names());
        open.project().clone()
    };
    let mut open = rock(160, 80);
    let steps = [
        paint(Cell::new(2, 2).line_to(Cell::new(157, 77)), ROOM),
        LevelEdit::put_entity(Entity::new(EntityId(1), kinds::BALL, Cell::new(150, 74))),
        LevelEdit::Resize(Size::square(80).rect()),
        paint(Cell::new(79, 0).line_to(Cell::new(70, 79)), HALLWAY),
    ];
    let mut states = Vec::new();
    for step in steps {
        states.push(checked(&open));
        open.step_level(step);
    }
    assert_eq!(checked(&open).levels[0].entities().count(), 0);
    while let Some(state) = states.pop() {
        open.undo();
        assert_eq!(checked(&open), state);
    }
}

#[test]
fn a_step_keeps_only_what_it_changed() {
    let mut open = classic(&format!("{}\n", "m...".repeat(128)).repeat(512));
    open.step(&Edit::AddLevel(Box::new(open.project().copy_of_level(open.level()))));
    let before = open.project().clone();
    let level = open.level().id;
    let monster = open.level().entities().nth(30_000).unwrap().clone();
    open.step(&Edit::Several(vec![
        paint([Cell::new(301, 300)], 0).in_level(level),
        LevelEdit::put_entity(monster.moved(Cell::new(1, 0))).in_level(level),
    ]));
    open.step(&Edit::RemoveField(Owner::Kind(kinds::KEY), FieldId::from_name(LOCK_FIELD)));

    let old = &before.levels[0];
    let new = open.level();
    assert_eq!(new.ground().chunks().unshared(old.ground().chunks()).len(), 1);
    let entities = |level: &Level| level.layer_named("object").unwrap().entities().clone();
    assert_eq!(entities(new).unshared(&entities(old)).len(), 64);
    assert!(Arc::ptr_eq(&before.levels[1], &open.project().levels[1]));
}

/// Takes twelve steps that each paint `cells`, and returns how many can be undone.
fn steps_left(limits: Limits, cells: &[Cell]) -> usize {
    let project = rock(256, 256).project().clone();
    let level = project.levels[0].id;
    let mut document = Document::with_history(project, History::with_limits(limits));
    for terrain in [ROOM, HALLWAY].repeat(6) {
        document.apply(&paint(cells.iter().copied(), terrain).in_level(level), level).unwrap();
        document.end_gesture();
    }
    document.history().done()
}

#[test]
fn the_history_is_bounded_in_steps_and_in_bytes() {
    // Painting every cell replaces 3 bytes a cell: 192 KiB a step.
    let everywhere: Vec<_> = Size::square(256).rect().cells().collect();
    let one_mebibyte = Limits { steps: 10, bytes: 1 << 20 };
    assert_eq!(steps_left(one_mebibyte, &[Cell::ZERO]), 10);
    assert_eq!(steps_left(one_mebibyte, &everywhere), 5);
    assert_eq!(steps_left(Limits { steps: 10, bytes: 1 }, &everywhere), 1);
}

#[test]
fn a_step_is_measured_by_what_only_it_holds() {
    let mut open = classic(&format!("{}\n", "m...".repeat(64)).repeat(256));
    let monsters: Vec<_> = open.level().entities().map(|entity| entity.id).collect();
    open.step_level(LevelEdit::Rename("cellar".into()));
    assert!(open.document.history().bytes() < 4096);

    open.step_level(LevelEdit::RemoveEntities(monsters.clone()));
    assert!(open.document.history().bytes() > monsters.len() * size_of::<Entity>());
}

#[test]
fn reverting_leaves_no_step_to_undo_or_redo() {
    let mut open = classic(EXAMPLE);
    open.step_level(LevelEdit::Rename("first".into()));
    let revision = open.document.revision();
    open.step_level(LevelEdit::Rename("second".into()));
    open.step_level(LevelEdit::SetTileSeed(3));

    assert!(open.document.revert_to(revision));
    assert_eq!(open.document.project().levels[0].name, "first");
    assert_eq!(open.document.history().labels(), ["rename level"]);
}
