//! Writes an outline as the position, size and shape of one of Tiled's objects.

use serde_json::{Value, json};

use crate::formats::tiled::node::{Node, items, node, number};
use crate::grid::{Outline, PixelExtent, PixelUnit, PixelVector, Shape, rotated};

/// Two origins that are this many pixels apart, or less, are the same but for rounding.
const ORIGIN_TOLERANCE: f64 = 1e-6;

/// The members that give an object this outline, turned about its top-left corner. A line keeps the origin that it
/// had in the `imported` object.
pub fn outline_members(outline: &Outline<PixelUnit>, rotation: f64, imported: Option<&Node>) -> Node {
    let origin = imported.and_then(|object| imported_origin(outline, object)).unwrap_or_default();
    let (size, shape) = match &outline.shape {
        Shape::Box => (outline.size, Value::Null),
        Shape::Ellipse => (outline.size, json!({"ellipse": true})),
        Shape::Polygon(points) => (PixelExtent::zero(), json!({"polygon": point_list(points, origin)})),
        Shape::Path(points) => (PixelExtent::zero(), json!({"polyline": point_list(points, origin)})),
    };
    let position = outline.position + rotated(origin, rotation);
    let mut members = node(json!({
        "x": number(position.x),
        "y": number(position.y),
        "width": number(size.width),
        "height": number(size.height),
        "rotation": number(rotation),
    }));
    members.extend(node(shape));
    members
}

/// Where the origin of an imported line is now, counted from the top-left corner of its box. Each point tells, unless
/// it has been moved, so two neighbours that agree are trusted before the first point.
fn imported_origin(outline: &Outline<PixelUnit>, object: &Node) -> Option<PixelVector> {
    let imported_points = items(object, "polygon").iter().chain(items(object, "polyline"));
    let mut origins = Vec::new();
    for (&point, imported) in outline.shape.points().iter().zip(imported_points) {
        origins.push(point - PixelVector::new(imported["x"].as_f64()?, imported["y"].as_f64()?));
    }
    let mut with_next = origins.iter().zip(origins.iter().cycle().skip(1));
    let agreed = with_next.find(|&(&origin, &next)| (origin - next).length() <= ORIGIN_TOLERANCE);
    agreed.map(|(origin, _)| origin).or(origins.first()).copied()
}

fn point_list(points: &[PixelVector], origin: PixelVector) -> Value {
    points
        .iter()
        .map(|point| json!({"x": number(point.x - origin.x), "y": number(point.y - origin.y)}))
        .collect()
}
