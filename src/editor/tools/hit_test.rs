//! Finding the entity under the pointer, and the handles that an entity can be reshaped by.

use super::pointer::Pointer;
use crate::editor::model::Context;
use crate::grid::{Cell, Outline, Point, Rect, Shape};
use crate::project::{Entity, Layer};

/// A path counts as this many cells in area, so it is hit before a large trigger and after a one-cell entity.
const PATH_AREA: f64 = 1.5;

/// The entity layers that are shown and not locked, bottom to top.
pub fn editable<'a>(cx: &Context<'a>) -> impl Iterator<Item = &'a Layer> + use<'a> {
    let level = cx.level();
    let layers = &cx.workspace.layers;
    level
        .layers
        .iter()
        .filter(|layer| layer.holds_entities() && !level.is_locked(layer) && layers.shows(level, layer))
}

/// The smallest entity under the pointer, so that a trigger does not hide what is in it. Of equals, the topmost wins.
pub fn entity_at<'a>(cx: &Context<'a>, pointer: Pointer) -> Option<(&'a Layer, &'a Entity)> {
    let level = cx.level();
    let slack = pointer.slack_in_cells(level);
    let mut smallest: Option<(&Layer, &Entity)> = None;
    for layer in editable(cx) {
        let point = pointer.on(level, Some(layer));
        let near = Rect::of(Cell::under(point)).grown(slack.ceil() as i32);
        for entity in layer.entities().within(near) {
            let is_smallest = smallest.is_none_or(|(_, other)| area_of(entity) <= area_of(other));
            if is_smallest && is_hit(entity, point, slack) {
                smallest = Some((layer, entity));
            }
        }
    }
    smallest
}

fn is_hit(entity: &Entity, point: Point, slack: f64) -> bool {
    let is_easy_to_hit = entity.shape == Shape::Box && entity.size.width.min(entity.size.height) > slack;
    entity.outline().touches(point, if is_easy_to_hit { 0.0 } else { slack })
}

fn area_of(entity: &Entity) -> f64 {
    if matches!(entity.shape, Shape::Path(_)) { PATH_AREA } else { entity.size.area() }
}

/// The points of a polygon or a path, or else the corners of the box in reading order.
pub fn handles(outline: &Outline) -> Vec<Point> {
    if !outline.shape.points().is_empty() {
        return outline.control_points();
    }
    let start = outline.position;
    let end = outline.end();
    vec![start, Point::new(end.x, start.y), Point::new(start.x, end.y), end]
}
