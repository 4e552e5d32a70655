//! The brush, the eraser, figures, fill and the picker.

use super::Desk;
use crate::dungeon::kinds;
use crate::editor::model::{BrushAction, Ink, SelectionAction, Tool};
use crate::editor::tools::ghost;
use crate::grid::{Cell, Lattice, Rect, Size};
use crate::paint::Brush;
use crate::project::{Edit, HALLWAY, ROOM};
use crate::testing::paint;
use crate::tileset::Flips;

#[test]
fn a_fast_stroke_leaves_no_gaps_and_is_one_step() {
    let mut desk = Desk::blank(6, 3);
    desk.drag(Tool::Brush, &[[0, 0], [5, 0], [5, 2]]);
    assert_eq!(desk.terrain(), "...... #####. #####.");
    assert_eq!(desk.undo_steps(), 1);
    desk.keys.shift = true;
    desk.drag(Tool::Brush, &[[0, 2]]);
    assert_eq!(desk.terrain(), "...... #####. ......");
}

#[test]
fn the_brush_and_the_eraser_have_sizes_and_a_round_tip() {
    let mut desk = Desk::blank(5, 5);
    desk.set_tip(Brush { size: 5, round: true, ..Brush::default() });
    desk.drag(Tool::Brush, &[[2, 2]]);
    assert_eq!(desk.terrain(), "#...# ..... ..... ..... #...#");
    desk.set_tip(Brush { size: 2, round: false, ..Brush::default() });
    desk.drag(Tool::Eraser, &[[1, 1]]);
    assert_eq!(desk.terrain(), "#...# .##.. .##.. ..... #...#");
}

#[test]
fn a_figure_is_only_what_its_last_position_draws() {
    let plain = || Desk::blank(5, 5);
    let hollow = |mut desk: Desk| {
        desk.dispatch(BrushAction::SetHollow(true));
        desk
    };
    let with_shift = |mut desk: Desk| {
        desk.keys.shift = true;
        desk
    };
    assert_eq!(figure(plain(), Tool::Line, [4, 1]), "...## ##... ##### ##### #####");
    assert_eq!(figure(with_shift(plain()), Tool::Line, [4, 1]), "..... ##### ##### ##### #####");
    assert_eq!(figure(plain(), Tool::Rectangle, [3, 1]), "....# ....# ##### ##### #####");
    assert_eq!(figure(with_shift(hollow(plain())), Tool::Rectangle, [3, 2]), "....# .##.# .##.# ....# #####");
    assert_eq!(figure(plain(), Tool::Ellipse, [4, 4]), "#...# ..... ..... ..... #...#");
    assert_eq!(figure(hollow(plain()), Tool::Ellipse, [4, 4]), "#...# ..#.. .###. ..#.. #...#");
}

/// The terrain after a drag that starts on the first cell and wanders before it ends on `to`.
fn figure(mut desk: Desk, tool: Tool, to: [i32; 2]) -> String {
    desk.drag(tool, &[[0, 0], [4, 4], [0, 4], to]);
    assert_eq!(desk.undo_steps(), 1);
    desk.terrain()
}

#[test]
fn a_figure_too_large_to_preview_is_painted_on_release() {
    let mut desk = Desk::blank(300, 300);
    desk.drag(Tool::Rectangle, &[[0, 0], [9, 9], [299, 298]]);
    assert_eq!(desk.cx().level().ground().filled().count(), 300 * 299);
}

#[test]
fn fill_stops_at_other_terrain_and_at_the_selection() {
    let mut desk = Desk::new("..#.. .,#.. ....# ##.#.");
    desk.take(desk.terrain_ink(HALLWAY));
    desk.dispatch(SelectionAction::SetCells(Some(Rect::spanning(Cell::ZERO, Cell::new(3, 3)).into())));
    desk.drag(Tool::Fill, &[[0, 0]]);
    assert_eq!(desk.terrain(), ",,#,. ,,#,. ,,,,# ##,#.");
}

#[test]
fn a_stamp_is_laid_side_by_side_and_fills_as_a_pattern() {
    let mut desk = Desk::blank(7, 3);
    desk.take_block([1, 1]);
    desk.drag(Tool::Brush, &[[1, 0], [4, 0]]);
    assert_eq!(desk.tiles(), "-0101-- -2323-- -------");
    desk.drag(Tool::Fill, &[[0, 0]]);
    assert_eq!(desk.tiles(), "0010110 2232332 0101010");
}

#[test]
fn a_turned_stamp_turns_its_tiles_too() {
    let mut desk = Desk::blank(2, 2);
    desk.take_block([1, 1]);
    let turned = desk.cx().workspace.brush.ink.tiles().unwrap().turned(Flips::CLOCKWISE, Lattice::Orthogonal);
    desk.take(Ink::Stamp(turned.into()));
    desk.drag(Tool::Brush, &[[0, 0]]);
    assert_eq!(desk.tiles(), "20 31");
    assert_eq!(desk.painted(Cell::ZERO).unwrap().flips, Flips::CLOCKWISE);
}

#[test]
fn the_random_brush_does_what_its_ghost_shows() {
    let mut desk = Desk::blank(16, 16);
    desk.take_block([1, 1]);
    desk.set_tip(Brush { random: true, density: 0.5, size: 16, ..Brush::default() });
    let mut foretold = desk.cx().tiles.clone();
    foretold.apply(&Edit::Several(ghost(&desk.cx(), desk.pointer([7.5, 7.5])))).unwrap();
    desk.drag(Tool::Brush, &[[7, 7]]);
    assert_eq!(foretold.project(), desk.cx().project());
    let count = |symbol| desk.tiles().matches(symbol).count();
    for digit in ['0', '1', '2', '3'] {
        assert!((16..50).contains(&count(digit)), "{}", desk.tiles());
    }
    assert!((100..156).contains(&count('-')), "{}", desk.tiles());
}

#[test]
fn symmetry_mirrors_terrain_tiles_entities_and_erasing() {
    let mut desk = Desk::blank(5, 3);
    desk.set_tip(Brush { mirror: [true; 2], ..Brush::default() });
    desk.drag(Tool::Brush, &[[0, 0], [2, 0]]);
    desk.drag(Tool::Eraser, &[[1, 2]]);
    desk.take(Ink::Entity(kinds::BALL));
    desk.drag(Tool::Brush, &[[2, 0]]);
    assert_eq!(desk.terrain(), ".#o#. ##### .#o#.");
    assert_eq!(desk.entities().len(), 2);
    desk.take_block([0, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    let flips = [0, 4].map(|x| desk.painted(Cell::new(x, 1)).unwrap().flips);
    assert_eq!(flips, [Flips::NONE, Flips::HORIZONTAL]);
}

#[test]
fn the_picker_takes_a_terrain_a_tile_or_a_stamp() {
    let mut desk = Desk::new("###### #.,m## ######");
    desk.drag(Tool::Picker, &[[2, 1]]);
    assert_eq!(desk.cx().workspace.brush.ink, desk.terrain_ink(HALLWAY));
    assert_eq!(desk.cx().workspace.brush.tool, Tool::Brush);

    desk.drag(Tool::Picker, &[[2, 1], [3, 1]]);
    desk.drag(Tool::Brush, &[[0, 0]]);
    assert_eq!(desk.terrain(), ",m#### #.,m## ######");

    desk.take_block([0, 0]);
    desk.keys.alt = true;
    desk.drag(Tool::Line, &[[1, 1]]);
    let cx = desk.cx();
    let tile = cx.workspace.brush.ink.tiles().unwrap().all_tiles().next().unwrap();
    assert_eq!(cx.project().tile_name(tile), Some(cx.tiles.name_at("floor", 1, 1)));
    assert_eq!(cx.workspace.brush.tool, Tool::Line);
}

#[test]
fn painted_tiles_survive_new_terrain_and_can_be_given_back_to_the_rules() {
    let mut desk = Desk::new("... ... ...");
    let placed_by_rules = desk.cx().tiles.names();
    let all_cells = Size::square(3).rect().cells();
    desk.take_block([1, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    desk.step(paint(all_cells.clone(), HALLWAY));
    assert_eq!(desk.tiles(), "--- 01- ---");
    desk.step(paint(all_cells, ROOM));
    desk.keys.shift = true;
    desk.drag(Tool::Eraser, &[[0, 1], [2, 1]]);
    assert_eq!(desk.cx().tiles.names(), placed_by_rules);
}
