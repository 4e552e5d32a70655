//! Entities and loose tiles as Tiled's objects, and fields as its properties.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::things::PLAIN_OBJECT;
use super::tilesets::Numbering;
use super::{Node, merged, node, number};
use crate::field::{Field, Fields};
use crate::formats::native::colour_text;
use crate::grid::{Cell, Outline, Point, Shape, plus, rotated};
use crate::id::Id;
use crate::project::{Document, Entity, Level, Project};
use crate::scene::{Content, Flat, Object};
use crate::tileset::Flips;

pub struct Objects<'a> {
    pub project: &'a Project,
    level: &'a Level,
    numbering: &'a Numbering<'a>,
    /// The number of each entity's object: the one that it came with, or else in the order of the planes.
    ids: HashMap<Id, u32>,
    /// The numbers of the objects still to write, the next one last.
    numbers: Vec<u32>,
    next_id: u32,
    /// Of the level's top-left corner, in pixels.
    origin: Point,
}

/// Greater ids are Warren's own, such as those of copies.
const MOST_IMPORTED: u32 = 1 << 24;

impl<'a> Objects<'a> {
    pub fn new(document: &'a Document, flat: &Flat, numbering: &'a Numbering<'a>, origin: Cell) -> Self {
        let lists = flat
            .planes
            .iter()
            .filter_map(|it| if let Content::Objects(list) = &it.content { Some(list) } else { None });
        let entities: Vec<_> = lists.flatten().map(|object| object.entity.as_ref()).collect();
        let imported = |entity: Option<&Entity>| {
            entity
                .filter(|it| it.foreign.is_some())
                .map(|it| it.id.0)
                .filter(|id| (1..MOST_IMPORTED).contains(id))
        };
        let mut unused = entities.iter().copied().filter_map(imported).max().unwrap_or(0) + 1..;
        let mut numbers: Vec<_> =
            entities.iter().filter_map(|&entity| imported(entity).or_else(|| unused.next())).collect();
        let ids =
            entities.iter().zip(&numbers).filter_map(|(entity, &id)| Some(((*entity)?.id, id))).collect();
        numbers.reverse();
        Self {
            project: document.project(),
            level: document.level(),
            numbering,
            ids,
            numbers,
            next_id: unused.start,
            origin: origin.point(),
        }
    }

    pub fn next_id(&self) -> u32 {
        self.next_id
    }

    pub fn next(&mut self, object: &Object) -> Node {
        let entity = object.entity.as_ref();
        let (kind, foreign) =
            (entity.map_or("", |entity| &entity.kind), entity.and_then(|entity| entity.foreign.as_deref()));
        let mut written = node(json!({"id": self.numbers.pop(), "name": kind, "type": kind}));
        written.extend(self.tile_object(object).unwrap_or_else(|| {
            let placed = object
                .outline
                .as_ref()
                .map(|it| Outline { position: plus(it.position, self.origin), ..it.clone() });
            let mut hidden = placed.as_ref().map(shape).unwrap_or_default();
            hidden.extend(node(json!({"rotation": number(object.rotation), "visible": false})));
            hidden
        }));
        if let Some(foreign) = foreign {
            let kept = |key: &str, usual: Value| foreign.get(key).cloned().unwrap_or(usual);
            let class = if kind == PLAIN_OBJECT { "" } else { kind };
            written.extend(node(json!({"name": kept("name", "".into()), "type": class, "visible": kept("visible", true.into())})));
        }
        let fields = entity
            .map(|it| if foreign.is_some() { it.fields.clone() } else { self.project.fields_of(it) })
            .unwrap_or_default();
        written.extend(node(json!({"properties": self.properties(&fields)})));
        merged(written, foreign)
    }

    fn tile_object(&self, object: &Object) -> Option<Node> {
        let imported = object.entity.as_ref().and_then(|entity| entity.sprite).zip(object.outline.as_ref());
        let tile = imported.map(|it| it.0).or(object.tile)?;
        let natural = self.numbering.sheet_of(tile)?.0.pixels_of(tile)?.size();
        let rounded =
            (object.foot.point(), object.stretch.unwrap_or(tile.flips.turn_size(natural)).rect().max.point());
        let (foot, shown) = imported.map_or(rounded, |(_, it)| ([it.position[0], it.end()[1]], it.size));
        // Engines read only the two mirror bits of an object, so a swap of x and y becomes a turn.
        let (upright, corner, size, turn) = if tile.flips.has(Flips::DIAGONAL) {
            let upright = (0..3).fold(tile, |it, _| it.flipped(Flips::CLOCKWISE));
            (upright, plus(foot, rotated([0.0, -shown[1]], object.rotation)), [shown[1], shown[0]], 90.0)
        } else {
            (tile, foot, shown, 0.0)
        };
        let ([x, y], [width, height]) = (plus(corner, self.origin).map(number), size.map(number));
        Some(node(json!({
            "gid": self.numbering.gid(upright)?, "x": x, "y": y, "width": width, "height": height,
            "rotation": number(object.rotation + turn), "visible": true,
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
