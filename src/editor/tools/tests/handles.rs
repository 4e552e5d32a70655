//! Rotating and resizing entities by their handles, and adding and removing points.

use super::Desk;
use crate::editor::model::{Command, Tool};
use crate::grid::Point;
use crate::tileset::Flips;

/// The corners or points of the first entity, where they show.
fn corners(desk: &Desk) -> Vec<[f64; 2]> {
    let cx = desk.cx();
    let mut edge = cx.project().pose(desk.entities()[0], cx.level().projection()).edge();
    edge.pop();
    edge.into_iter().map(|point: Point| point.to_array().map(|along| (along * 1e4).round() / 1e4)).collect()
}

#[test]
fn a_box_is_rotated_by_its_knob_and_then_hit_and_resized_as_it_shows() {
    let mut desk = Desk::blank(12, 12);
    desk.drag(Tool::Trigger, &[[4, 5], [7, 6]]);
    desk.drag_through(Tool::Objects, &[[6.0, 4.35], [8.0, 5.0], [9.0, 6.1]]);
    assert_eq!(desk.entities()[0].rotation, 90.0);
    assert_eq!(corners(&desk), [[7.0, 4.0], [7.0, 8.0], [5.0, 8.0], [5.0, 4.0]]);
    assert_eq!(desk.undo_steps(), 2);

    desk.drag_through(Tool::Objects, &[[4.3, 5.5]]);
    assert!(desk.cx().workspace.selection.entity_ids.is_empty());
    desk.drag_through(Tool::Objects, &[[6.0, 7.5]]);
    desk.drag_through(Tool::Objects, &[[6.0, 4.0], [6.4, 2.1]]);
    assert_eq!(corners(&desk), [[7.0, 2.0], [7.0, 8.0], [5.0, 8.0], [5.0, 2.0]]);

    desk.keys.shift = true;
    desk.drag_through(Tool::Objects, &[[7.0, 8.0], [8.0, 8.0]]);
    assert_eq!(corners(&desk), [[8.0, 2.0], [8.0, 11.0], [5.0, 11.0], [5.0, 2.0]]);
}

#[test]
fn a_polygon_gains_and_loses_points_and_is_mirrored() {
    let mut desk = Desk::blank(12, 12);
    for point in [[2.0, 2.0], [8.0, 2.0], [8.0, 8.0], [2.0, 2.0]] {
        desk.drag_through(Tool::Polygon, &[point]);
    }
    desk.drag_through(Tool::Objects, &[[5.0, 5.0], [2.0, 7.0]]);
    assert_eq!(corners(&desk), [[2.0, 2.0], [8.0, 2.0], [8.0, 8.0], [2.0, 7.0]]);
    assert_eq!(desk.undo_steps(), 2);

    desk.keys.alt = true;
    desk.drag_through(Tool::Objects, &[[8.0, 2.0]]);
    desk.dispatch(Command::Flip(Flips::HORIZONTAL));
    assert_eq!(corners(&desk), [[8.0, 2.0], [2.0, 8.0], [8.0, 7.0]]);
}
