//! Tiling a large level on workers.

use std::sync::Arc;

use super::*;
use crate::editor::model::{HistoryAction, LevelCommand};
use crate::editor::services::testing::wait_for;
use crate::grid::{Cell, Size};
use crate::id::RuleId;
use crate::project::{Overlap, TiledLevel};
use crate::rules::{Mark, Rule, RuleEdit, RuleList, Source};
use crate::testing::paint;

/// A square level of open ground. With this side it is too large to tile within a frame.
pub const LARGE: usize = 512;

pub fn open_ground(side: usize) -> Editor {
    let terrain = vec![".".repeat(side); side].join("\n").replacen('.', "@", 1);
    Editor::headless(classic(&terrain).project().clone())
}

/// An edit that leaves the floor layer empty.
pub fn remove_all_lists(editor: &Editor) -> Edit {
    let lists = 0..editor.project().rules.lists.len();
    Edit::Several(lists.map(|_| RuleEdit::RemoveList(0).into()).collect())
}

fn has_floor(tiles: &TiledLevel, x: i32, y: i32) -> bool {
    *tiles.tiler().layer("floor").unwrap().mark_at(Cell::new(x, y)) != Mark::Empty
}

/// An edit that stacks more tiles on each cell than the tiler's limit on memory allows.
fn stack_too_much(editor: &Editor) -> Edit {
    let rules = editor.project().rules.lists.iter().flat_map(|list| &list.rules);
    let output = rules.flat_map(|rule| &rule.outputs).find(|output| output.layer == "floor").unwrap();
    let mut list = RuleList::new("heap", Source::main());
    for index in 0..200 {
        let rule = Rule::new(RuleId(index), format!("heap {index}"));
        list.rules.push(Arc::new(Rule { stop: false, outputs: vec![output.clone(); 64], ..rule }));
    }
    let id = editor.open.level().layer_named("floor").unwrap().id;
    let stack = editor.in_shown_level(LevelEdit::SetOverlap { id, overlap: Overlap::Stack });
    Edit::Several(vec![stack, RuleEdit::AddList(list).into()])
}

#[test]
fn a_stroke_on_a_large_level_is_tiled_at_once() {
    let mut editor = open_ground(LARGE);
    editor.step(editor.in_shown_level(paint([Cell::new(5, 5)], 0)));
    assert!(editor.context().tiles_are_current);
}

#[test]
fn a_rule_change_shows_the_old_tiles_then_those_in_view_and_then_all() {
    let mut editor = open_ground(LARGE);
    editor.open.workspace.cursor.visible = Size::square(20).rect();
    editor.step(remove_all_lists(&editor));
    assert!(editor.project().rules.lists.is_empty());
    assert!(!editor.context().tiles_are_current && has_floor(editor.context().tiles, 5, 5));

    editor.start_background_work();
    wait_for(|| {
        editor.poll_services();
        (!has_floor(editor.context().tiles, 5, 5)).then_some(())
    });
    assert!(!editor.context().tiles_are_current && has_floor(editor.context().tiles, 400, 400));

    editor.wait_until_idle();
    assert!(editor.context().tiles_are_current && !has_floor(editor.context().tiles, 400, 400));
}

#[test]
fn undo_and_changing_level_do_not_tile_within_the_frame() {
    let mut editor = open_ground(LARGE);
    editor.step(remove_all_lists(&editor));
    editor.wait_until_idle();
    editor.dispatch(Command::Undo);
    assert!(!editor.context().tiles_are_current);
    editor.wait_until_idle();
    assert!(has_floor(editor.context().tiles, 400, 400));

    editor.dispatch(Command::Level(LevelCommand::Add));
    assert!(!editor.context().tiles_are_current);
    editor.wait_until_idle();
    assert_eq!(editor.context().tiles.level_index(), 1);
    editor.dispatch(Command::Level(LevelCommand::Step(-1)));
    assert!(editor.context().tiles_are_current, "the first level is still in the cache");
}

#[test]
fn play_waits_for_the_new_tiles_and_later_actions_wait_for_play() {
    let mut editor = open_ground(LARGE);
    editor.step(remove_all_lists(&editor));
    editor.dispatch(Command::Play);
    editor.dispatch(Command::Game(crate::editor::model::PlayCommand::Pause));
    assert!(!editor.context().is_playing());
    editor.wait_until_idle();
    let session = editor.session_mut().unwrap();
    assert!(session.is_paused && !has_floor(session.game.tiled(), 400, 400));
}

#[test]
fn an_edit_that_cannot_be_tiled_is_refused_or_taken_back_and_leaves_no_step() {
    for side in [64, LARGE] {
        let mut editor = open_ground(side);
        editor.rename_level("Renamed");
        let before = editor.project().clone();
        editor.dispatch(stack_too_much(&editor));
        editor.dispatch(HistoryAction::EndGesture);
        editor.wait_until_idle();
        assert!(editor.take_toasts().concat().contains("more than the limit"), "{side}");
        assert!(*editor.project() == before, "{side}");
        assert_eq!(editor.open.document.history().labels(), ["rename level"], "{side}");
    }
}

#[test]
fn taking_back_the_end_of_a_gesture_keeps_its_beginning_as_one_step() {
    let mut editor = open_ground(LARGE);
    editor.dispatch(editor.in_shown_level(LevelEdit::Rename("Renamed".into())));
    let before = editor.project().clone();
    editor.dispatch(stack_too_much(&editor));
    editor.dispatch(HistoryAction::EndGesture);
    editor.wait_until_idle();
    assert!(*editor.project() == before);
    assert_eq!(editor.open.document.history().labels(), ["rename level"]);
}

#[test]
fn the_designer_is_told_when_later_steps_are_taken_back_too() {
    let mut editor = open_ground(LARGE);
    editor.step(stack_too_much(&editor));
    editor.rename_level("Later");
    editor.wait_until_idle();
    assert!(editor.take_toasts().concat().contains("The last 2 steps were taken back"));
}
