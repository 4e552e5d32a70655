//! The handles by which a selected entity is resized, rotated and given other points.

use super::pointer::Pointer;
use crate::editor::model::Context;
use crate::grid::{CellSize, Extent, PixelPoint, Point, Shape, Vector};
use crate::id::LayerId;
use crate::project::Pose;

/// How long a side must be to have a handle in its middle. This and the next two count in what a click may miss by.
const SHORTEST_SIDE: f64 = 6.0;
/// How far the knob is above the box.
const KNOB_GAP: f64 = 3.5;
/// How far the corners of a polygon's box are held clear of its points.
const CORNER_GAP: f64 = 1.8;
/// No more of the selected entities than this have handles.
pub const MAX_WITH_HANDLES: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grip {
    /// A corner or a side, as the direction from the middle of the box: -1, 0 or 1 on each axis.
    Edge(Vector),
    Vertex(usize),
    /// The middle of the side that follows this vertex.
    Midpoint(usize),
    Knob,
}

#[derive(Clone, Copy)]
pub struct Handle {
    pub grip: Grip,
    /// Where it shows.
    pub at: Point,
}

/// `slack` is how many pixels a click may miss by. Of several selected entities, only the first has a knob.
pub fn handles(pose: Pose, slack: f64, has_knob: bool) -> Vec<Handle> {
    let entity = pose.entity;
    if entity.size == Extent::zero() && entity.shape.points().is_empty() {
        return Vec::new();
    }
    let slack = pose.footing.projection.cell_size.to_cells(PixelPoint::splat(slack)).to_vector();
    let half = entity.size.to_vector() / 2.0;
    let is_line = !entity.shape.points().is_empty();
    let mut stored = point_handles(pose, slack);
    let reach = if is_line { half + slack * CORNER_GAP } else { half };
    for [x, y] in
        [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]]
    {
        let is_crowded = (x == 0.0 && entity.size.width < SHORTEST_SIDE * slack.x)
            || (y == 0.0 && entity.size.height < SHORTEST_SIDE * slack.y);
        let is_corner = x != 0.0 && y != 0.0;
        if is_corner || !(is_line || is_crowded) {
            let direction = Vector::new(x, y);
            stored.push((Grip::Edge(direction), entity.centre() + reach.component_mul(direction)));
        }
    }
    if has_knob {
        stored.push((Grip::Knob, entity.centre() - Vector::new(0.0, half.y + slack.y * KNOB_GAP)));
    }
    stored.into_iter().map(|(grip, at)| Handle { grip, at: pose.shown(at) }).collect()
}

fn point_handles(pose: Pose, slack: Vector) -> Vec<(Grip, Point)> {
    let mut handles = Vec::new();
    if matches!(pose.entity.shape, Shape::Box | Shape::Ellipse) {
        return handles;
    }
    let outline = pose.entity.outline();
    for (index, point) in outline.control_points().into_iter().enumerate() {
        handles.push((Grip::Vertex(index), point));
    }
    for (index, ends) in outline.edge().windows(2).enumerate() {
        if (ends[1] - ends[0]).component_div(slack).length() >= SHORTEST_SIDE {
            handles.push((Grip::Midpoint(index), ends[0].lerp(ends[1], 0.5)));
        }
    }
    handles
}

/// A handle, with the selected entity that it belongs to.
#[derive(Clone, Copy)]
pub struct Held<'a> {
    pub layer: LayerId,
    pub pose: Pose<'a>,
    pub grip: Grip,
}

/// The handle nearest to the pointer, if any is within reach.
pub fn handle_at<'a>(cx: &Context<'a>, pointer: Pointer) -> Option<Held<'a>> {
    let level = cx.level();
    let mut nearest: Option<(f64, Held)> = None;
    for (index, (layer, entity)) in
        cx.workspace.selection.entities().iter().take(MAX_WITH_HANDLES).enumerate()
    {
        let pose = cx.pose(*layer, entity);
        let point = pointer.pixel_on(level, level.layer(*layer));
        let diagonal = pose.footing.projection.cell_size.extent_to_pixels(entity.size).to_vector().length();
        for Handle { grip, at } in handles(pose, pointer.slack, index == 0) {
            // The corners of a small box must leave some of its body to grab.
            let reach =
                if matches!(grip, Grip::Edge(_)) { pointer.slack.min(diagonal / 4.0) } else { pointer.slack };
            let distance = pose.to_pixels(at).distance_to(point);
            if distance <= reach && nearest.is_none_or(|(other, _)| distance < other) {
                nearest = Some((distance, Held { layer: *layer, pose, grip }));
            }
        }
    }
    nearest.map(|(_, held)| held)
}
