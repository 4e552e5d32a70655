//! The collision shapes of a tile that are more than an outline, and so stayed in its foreign data.

use std::f64::consts::PI;

use serde_json::Value;

use super::node::items;
use crate::formats::shared::members_of;
use crate::grid::{Outline, PixelExtent, PixelPoint, PixelUnit, PixelVector, Shape, rotated};
use crate::tileset::TileInfo;

/// How many straight pieces stand for each round end of a capsule.
const CAPSULE_END_SEGMENTS: u32 = 16;

/// Each of those shapes as a polygon or a path, turned as Tiled shows it. A point is a box of no size.
pub fn foreign_shapes(info: &TileInfo) -> Vec<Outline<PixelUnit>> {
    let group = members_of(&info.foreign).and_then(|members| members.get("objectgroup")?.as_object());
    let objects = group.map_or(&[][..], |group| items(group, "objects"));
    objects.iter().map(outline_of).filter(|outline| outline.validate().is_ok()).collect()
}

fn outline_of(object: &Value) -> Outline<PixelUnit> {
    let number = |key: &str| object[key].as_f64().unwrap_or(0.0);
    let position = PixelPoint::new(number("x"), number("y"));
    let size = PixelExtent::new(number("width"), number("height"));
    let corners = corners_of(object, size);
    let turned: Vec<_> =
        corners.iter().map(|corner| position + rotated(corner.to_vector(), number("rotation"))).collect();
    let shape =
        if object["polyline"].is_array() { Shape::Path(Vec::new()) } else { Shape::Polygon(Vec::new()) };
    Outline::through(&turned, &shape)
}

/// The corners before turning, counted from the object's position.
fn corners_of(object: &Value, size: PixelExtent) -> Vec<PixelPoint> {
    if let Some(points) = object["polygon"].as_array().or(object["polyline"].as_array()) {
        let coordinates = |point: &Value| ["x", "y"].map(|key| point[key].as_f64().unwrap_or(0.0));
        return points.iter().map(|point| coordinates(point).into()).collect();
    }
    if object["point"] == true || size.is_empty() {
        return vec![PixelPoint::zero()];
    }
    if object["capsule"] == true {
        return capsule(size);
    }
    // An object with a tile stands on its position.
    let top = if object["gid"].is_number() { -size.height } else { 0.0 };
    let shape = if object["ellipse"] == true { Shape::Ellipse } else { Shape::Box };
    let mut corners = Outline { position: PixelPoint::new(0.0, top), size, shape }.edge();
    corners.pop();
    corners
}

/// A box whose two shorter sides are half circles.
fn capsule(size: PixelExtent) -> Vec<PixelPoint> {
    let radius = size.width.min(size.height) / 2.0;
    let near_centre = PixelPoint::splat(radius);
    let far_centre = PixelPoint::new(size.width - radius, size.height - radius);
    let start = if size.width > size.height { PI / 2.0 } else { PI };
    let mut corners: Vec<PixelPoint> = Vec::new();
    for (centre, start) in [(near_centre, start), (far_centre, start + PI)] {
        // The ends of a capsule as wide as it is high meet, and share their corners.
        let last_step = CAPSULE_END_SEGMENTS - u32::from(near_centre == far_centre);
        for step in 0..=last_step {
            let (sin, cos) = (start + PI * f64::from(step) / f64::from(CAPSULE_END_SEGMENTS)).sin_cos();
            corners.push(centre + PixelVector::new(cos, sin) * radius);
        }
    }
    corners
}
