//! Entities and loose tiles as Tiled's objects, and fields as its properties.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::tilesets::Numbering;
use super::{Node, node, number};
use crate::field::{Field, Fields};
use crate::formats::native::colour_text;
use crate::grid::{Cell, Outline, Point, Shape};
use crate::id::Id;
use crate::project::{Document, Level, Project};
use crate::scene::{Content, Flat, Object};
use crate::tileset::Flips;

pub struct Objects<'a> {
    pub project: &'a Project,
    level: &'a Level,
    numbering: &'a Numbering<'a>,
    /// The number of each entity's object. They count from 1, in the order of the planes.
    ids: HashMap<Id, usize>,
    written: usize,
}

impl<'a> Objects<'a> {
    pub fn new(document: &'a Document, flat: &Flat, numbering: &'a Numbering<'a>) -> Self {
        let lists = flat
            .planes
            .iter()
            .filter_map(|it| if let Content::Objects(list) = &it.content { Some(list) } else { None });
        let ids = lists
            .flatten()
            .zip(1..)
            .filter_map(|(object, id)| Some((object.entity.as_ref()?.id, id)))
            .collect();
        Self { project: document.project(), level: document.level(), numbering, ids, written: 0 }
    }

    pub fn next_id(&self) -> usize {
        self.written + 1
    }

    pub fn next(&mut self, object: &Object) -> Node {
        self.written += 1;
        let kind = object.entity.as_ref().map_or("", |entity| &entity.kind);
        let mut written = node(json!({"id": self.written, "name": kind, "type": kind}));
        written.extend(self.tile_object(object).unwrap_or_else(|| {
            let mut hidden = object.outline.as_ref().map(shape).unwrap_or_default();
            hidden.insert("visible".into(), false.into());
            hidden
        }));
        let fields = object.entity.as_ref().map(|entity| self.project.fields_of(entity)).unwrap_or_default();
        written.extend(node(json!({"properties": self.properties(&fields)})));
        written
    }

    fn tile_object(&self, object: &Object) -> Option<Node> {
        let tile = object.tile?;
        let natural = self.numbering.sheet_of(tile)?.0.pixels_of(tile)?.size();
        let shown = object.stretch.unwrap_or(tile.flips.turn_size(natural));
        // Engines read only the two mirror bits of an object, so a swap of x and y becomes a turn.
        let (upright, corner, rotation) = if tile.flips.has(Flips::DIAGONAL) {
            (
                (0..3).fold(tile, |it, _| it.flipped(Flips::CLOCKWISE)),
                object.foot - Cell::new(0, shown.height),
                90,
            )
        } else {
            (tile, object.foot, 0)
        };
        let size = tile.flips.turn_size(shown);
        Some(node(json!({
            "gid": self.numbering.gid(upright)?, "x": corner.x, "y": corner.y,
            "width": size.width, "height": size.height, "rotation": rotation, "visible": true,
        })))
    }

    /// A reference that leads nowhere is left out.
    pub fn properties(&self, fields: &Fields) -> Vec<Node> {
        let property = |(name, field): (&String, &Field)| {
            let (kind, value) = self.value(field)?;
            let of = if let Field::Enum { of, .. } = field { Some(of) } else { None };
            Some(node(json!({"name": name, "type": kind, "propertytype": of, "value": value})))
        };
        fields.iter().filter_map(property).collect()
    }

    /// What Tiled has no type for is text: a point, a list, and a reference into another level.
    fn value(&self, field: &Field) -> Option<(&'static str, Value)> {
        Some(match field {
            Field::Bool(value) => ("bool", (*value).into()),
            Field::Integer(value) => ("int", (*value).into()),
            Field::Float(value) => ("float", (*value).into()),
            Field::Text(value) | Field::Enum { value, .. } => ("string", value.as_str().into()),
            &Field::Colour([red, green, blue, alpha]) => {
                ("color", colour_text(&[alpha, red, green, blue]).into())
            }
            Field::Point([x, y]) => ("string", format!("{x},{y}").into()),
            &Field::Reference(to) if to?.level == self.level.id => {
                ("object", (*self.ids.get(&to?.entity)?).into())
            }
            &Field::Reference(to) => {
                let (level, entity) = self.project.resolve(to?)?;
                ("string", format!("{},{},{}", entity.cell().x, entity.cell().y, level.name).into())
            }
            Field::List(_, items) => {
                let values: Value = items.iter().map(|item| self.value(item).map(|it| it.1)).collect();
                ("string", values.to_string().into())
            }
        })
    }
}

/// The members that place an object with this outline, which is in pixels.
pub fn shape(outline: &Outline) -> Node {
    let points = |points: &[Point]| -> Value {
        points.iter().map(|&[x, y]| json!({"x": number(x), "y": number(y)})).collect()
    };
    let (size, own) = match &outline.shape {
        Shape::Box => (outline.size, Value::Null),
        Shape::Ellipse => (outline.size, json!({"ellipse": true})),
        Shape::Polygon(corners) => ([0.0; 2], json!({"polygon": points(corners)})),
        Shape::Path(corners) => ([0.0; 2], json!({"polyline": points(corners)})),
    };
    let ([x, y], [width, height]) = (outline.position.map(number), size.map(number));
    let mut members = node(json!({"x": x, "y": y, "width": width, "height": height, "rotation": 0}));
    members.extend(node(own));
    members
}
