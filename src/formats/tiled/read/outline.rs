//! Reads the shape of one of Tiled's objects.

use serde::Deserialize;
use serde_json::Value;

use crate::error::{Context, Result};
use crate::formats::shared::json;
use crate::formats::tiled::node::{Node, Take};
use crate::grid::{Outline, PixelPoint, PixelUnit, PixelVector, Shape};

#[derive(Deserialize)]
struct Vertex {
    x: f64,
    y: f64,
}

/// Takes the object's outline as it would be with no rotation. Its points stay, since they tell where its origin is.
pub fn take_outline(object: &mut Node) -> Result<Outline<PixelUnit>> {
    let position = PixelPoint::new(object.take_or_default("x")?, object.take_or_default("y")?);
    let size = PixelVector::new(object.take_or_default("width")?, object.take_or_default("height")?);
    let lines = [("polygon", Shape::Polygon(Vec::new())), ("polyline", Shape::Path(Vec::new()))];
    for (key, shape) in lines {
        let vertices: Vec<Vertex> = json::from_value::<Option<_>>(object.get(key).unwrap_or(&Value::Null))
            .within(|| format!("\"{key}\""))?
            .unwrap_or_default();
        if !vertices.is_empty() {
            let points: Vec<_> =
                vertices.iter().map(|vertex| position + PixelVector::new(vertex.x, vertex.y)).collect();
            return Ok(Outline::through(&points, &shape));
        }
    }
    let shape = if object.take_or_default("ellipse")? { Shape::Ellipse } else { Shape::Box };
    Ok(Outline::through(&[position, position + size], &shape))
}
