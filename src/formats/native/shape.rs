//! The shapes of entities and of tiles' collision, as they are stored.

use euclid::Vector2D;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::is_default;
use crate::grid::{Outline, PixelUnit, Shape};

/// Points count from the top-left corner of the shape's box.
#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ShapeFile {
    #[default]
    Box,
    Ellipse,
    Polygon(Vec<[f64; 2]>),
    Path(Vec<[f64; 2]>),
}

impl<Unit> From<&Shape<Unit>> for ShapeFile {
    fn from(shape: &Shape<Unit>) -> Self {
        let points = shape.points().iter().map(|point| point.to_array()).collect();
        match shape {
            Shape::Box => Self::Box,
            Shape::Ellipse => Self::Ellipse,
            Shape::Polygon(_) => Self::Polygon(points),
            Shape::Path(_) => Self::Path(points),
        }
    }
}

impl<Unit> From<ShapeFile> for Shape<Unit> {
    fn from(file: ShapeFile) -> Self {
        match file {
            ShapeFile::Box => Self::Box,
            ShapeFile::Ellipse => Self::Ellipse,
            ShapeFile::Polygon(points) => Self::Polygon(points.into_iter().map(Vector2D::from).collect()),
            ShapeFile::Path(points) => Self::Path(points.into_iter().map(Vector2D::from).collect()),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OutlineFile {
    at: [f64; 2],
    size: [f64; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    shape: ShapeFile,
}

impl From<&Outline<PixelUnit>> for OutlineFile {
    fn from(outline: &Outline<PixelUnit>) -> Self {
        Self {
            at: outline.position.to_array(),
            size: outline.size.to_array(),
            shape: (&outline.shape).into(),
        }
    }
}

impl From<OutlineFile> for Outline<PixelUnit> {
    fn from(file: OutlineFile) -> Self {
        Self { position: file.at.into(), size: file.size.into(), shape: file.shape.into() }
    }
}
