//! Selecting, moving and drawing entities, and picking a field's value.

use super::Desk;
use crate::editor::model::{FieldHolder, FieldPick, SelectionAction, Tool};
use crate::field::Field;
use crate::grid::{Point, Shape};
use crate::project::{Edit, Entity, EntityKind, LevelEdit};

/// The left, top, width and height of each entity.
fn boxes(desk: &Desk) -> Vec<[f64; 4]> {
    let box_of =
        |entity: &Entity| [entity.position.x, entity.position.y, entity.size.width, entity.size.height];
    desk.entities().into_iter().map(box_of).collect()
}

fn kind_names(desk: &Desk) -> Vec<&str> {
    desk.entities().iter().map(|entity| desk.cx().project().kind_name(entity.kind)).collect()
}

#[test]
fn many_entities_are_selected_moved_and_resized_at_once() {
    let mut desk = Desk::new("...... .m.o.$ ...... ......");
    desk.drag(Tool::Objects, &[[0, 0], [3, 1]]);
    desk.drag(Tool::Objects, &[[1, 1], [0, 2]]);
    desk.drag_through(Tool::Objects, &[[1.0, 3.0], [2.1, 3.9]]);
    assert_eq!(boxes(&desk), [[0.0, 2.0, 2.0, 2.0], [2.0, 2.0, 2.0, 2.0], [5.0, 1.0, 1.0, 1.0]]);

    desk.keys.command = true;
    desk.drag_through(Tool::Objects, &[[5.5, 1.5], [5.25, 1.5]]);
    assert_eq!(boxes(&desk)[2], [4.75, 1.0, 1.0, 1.0]);

    let id = desk.cx().level().layer_named("object").unwrap().id;
    desk.step(LevelEdit::LockLayer { id, locked: true });
    desk.drag(Tool::Objects, &[[0, 0], [5, 3]]);
    assert!(desk.cx().workspace.selection.entity_ids.is_empty());
}

#[test]
fn triggers_polygons_and_paths_are_drawn_and_reshaped() {
    let mut desk = Desk::blank(8, 8);
    desk.drag(Tool::Trigger, &[[3, 2], [1, 1]]);
    for point in [[0.5, 7.5], [4.4, 7.6], [4.5, 7.5]] {
        desk.drag_through(Tool::Path, &[point]);
    }
    for point in [[5.0, 1.0], [7.0, 1.0], [7.0, 4.0], [5.0, 1.0]] {
        desk.drag_through(Tool::Polygon, &[point]);
    }
    desk.drag_through(Tool::Objects, &[[5.0, 1.0], [4.0, 0.0]]);

    assert_eq!(kind_names(&desk), ["trigger", "path", "trigger"]);
    let control_points = |index: usize| -> Vec<_> {
        desk.entities()[index].outline().control_points().into_iter().map(Point::to_array).collect()
    };
    assert_eq!(control_points(0), [[1.0, 1.0], [4.0, 3.0]]);
    assert_eq!(control_points(1), [[0.5, 7.5], [4.5, 7.5]]);
    assert_eq!(control_points(2), [[4.0, 0.0], [7.0, 1.0], [7.0, 4.0]]);
    assert!(matches!(desk.entities()[2].shape, Shape::Polygon(_)));
}

#[test]
fn drawing_a_trigger_leaves_a_renamed_trigger_kind_alone() {
    let mut desk = Desk::blank(8, 8);
    let renamed = EntityKind { name: "zone".into(), ..EntityKind::new("trigger") };
    desk.editor.step(Edit::PutKind(Box::new(renamed.clone())));
    desk.drag(Tool::Trigger, &[[3, 2], [1, 1]]);
    assert_eq!(kind_names(&desk), ["trigger"]);
    assert_eq!(desk.cx().project().kind(renamed.id), Some(&renamed));
}

#[test]
fn a_click_answers_a_field_that_waits_for_a_point() {
    let mut desk = Desk::new("m...");
    let pick = FieldPick {
        level: desk.cx().level().id,
        holder: FieldHolder::Entities(vec![desk.entities()[0].id]),
        name: "goal".into(),
        value: Field::Point(Point::zero()),
        index: 0,
    };
    desk.dispatch(SelectionAction::SetPick(Some(Box::new(pick))));
    desk.drag(Tool::Brush, &[[3, 0]]);
    assert_eq!(desk.entities()[0].fields["goal"], Field::Point(Point::new(3.0, 0.0)));
}
