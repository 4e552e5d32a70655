//! Selecting cells, and dragging what is selected.

use super::Desk;
use crate::editor::model::Tool;
use crate::editor::tools::ToolInput;
use crate::project::ROOM;

#[test]
fn selections_are_made_added_to_and_taken_from() {
    let mut desk = Desk::new("..#. .#,. ###.");
    desk.drag(Tool::Wand, &[[0, 0]]);
    assert_eq!(desk.selected(), "xx-- x--- ----");
    desk.drag(Tool::Same, &[[3, 0]]);
    assert_eq!(desk.selected(), "xx-x x--x ---x");
    desk.keys.command = true;
    desk.drag(Tool::Select, &[[0, 0], [3, 0]]);
    desk.keys.command = false;
    desk.keys.shift = true;
    desk.drag(Tool::Select, &[[1, 1], [2, 2]]);
    assert_eq!(desk.selected(), "---- xxxx -xxx");
}

#[test]
fn a_dragged_selection_takes_its_tiles_and_entities_along() {
    let mut desk = Desk::new(".m#,# .####");
    let monster = desk.entities()[0].id;
    desk.take_block([0, 0]);
    desk.drag(Tool::Brush, &[[0, 1]]);
    desk.take(desk.terrain_ink(ROOM));
    desk.drag(Tool::Select, &[[0, 0], [1, 1]]);
    desk.drag(Tool::Select, &[[0, 0], [2, 0], [3, 0], [1, 0]]);
    assert_eq!(desk.terrain(), "#.m,# #.###");
    assert_eq!(desk.tiles(), "----- -0---");
    assert_eq!(desk.selected(), "-xx-- -xx--");
    assert_eq!(desk.entities()[0].id, monster);
    assert_eq!(desk.undo_steps(), 2);
}

#[test]
fn abandoning_a_drag_puts_back_the_cells_and_the_selection() {
    let mut desk = Desk::new("..## ####");
    desk.drag(Tool::Select, &[[0, 0], [1, 0]]);
    desk.hold_through(Tool::Select, &[[0.5, 0.5], [2.5, 1.5]]);
    assert_eq!([desk.terrain(), desk.selected()], ["#### ##..", "---- --xx"]);
    desk.input(ToolInput::Abandon);
    assert_eq!([desk.terrain(), desk.selected()], ["..## ####", "xx-- ----"]);
    assert_eq!(desk.undo_steps(), 0);
    assert!(!desk.editor.gesture().is_active());
}
