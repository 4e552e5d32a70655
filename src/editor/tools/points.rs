//! Adding and removing the points of a polygon or a path, and opening and closing it.

use crate::grid::{Outline, Point, Shape};
use crate::project::{Entity, Pose};

/// The entity with a point of its stored outline after the one at `index`.
pub fn with_point_after(pose: Pose, index: usize, point: Point) -> Entity {
    let mut points = pose.entity.outline().control_points();
    points.insert(index + 1, point);
    pose.reshaped(Outline::through(&points, &pose.entity.shape))
}

/// The entity with a new point where `shown` is, on the side that it lengthens least.
pub fn with_point_at(pose: Pose, shown: Point) -> Option<Entity> {
    pose.entity.shape.points().first()?;
    let point = pose.stored(shown);
    let detour = |ends: &[Point]| {
        ends[0].distance_to(point) + point.distance_to(ends[1]) - ends[0].distance_to(ends[1])
    };
    let edge = pose.entity.outline().edge();
    let (index, _) =
        edge.windows(2).map(detour).enumerate().min_by(|first, second| first.1.total_cmp(&second.1))?;
    Some(with_point_after(pose, index, point))
}

/// There is none if too few points would be left.
pub fn without_point(pose: Pose, index: usize) -> Option<Entity> {
    let shape = &pose.entity.shape;
    let fewest = if matches!(shape, Shape::Polygon(_)) { 3 } else { 2 };
    if shape.points().len() <= fewest {
        return None;
    }
    let mut points = pose.entity.outline().control_points();
    points.remove(index);
    Some(pose.reshaped(Outline::through(&points, shape)))
}

/// A polygon as a path, or a path of three points or more as a polygon.
pub fn opened_or_closed(entity: &Entity) -> Option<Entity> {
    let shape = match &entity.shape {
        Shape::Polygon(points) => Shape::Path(points.clone()),
        Shape::Path(points) if points.len() >= 3 => Shape::Polygon(points.clone()),
        _ => return None,
    };
    Some(Entity { shape, ..entity.clone() })
}
