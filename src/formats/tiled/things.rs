//! Reading Tiled's objects as entities, with their templates, and its properties as fields.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::catalogue::{Catalogue, Ranges};
use super::load::Take;
use super::{Node, parse_colour};
use crate::error::{Context, Result};
use crate::field::{Field, Fields, Reference};
use crate::formats::files::folder_of;
use crate::grid::{Cell, Outline, Point, Shape, minus, plus, rotated};
use crate::id::Id;
use crate::project::{Entity, Level};

/// The kind of an object that has no class.
pub const PLAIN_OBJECT: &str = "object";

/// Before Tiled 1.2 they are an object by name.
pub fn take_properties(node: &mut Node) -> Result<Vec<Node>> {
    node.shift_remove("propertytypes");
    let Some(Value::Object(old)) = node.get("properties").cloned() else { return node.take("properties") };
    node.shift_remove("properties");
    Ok(old
        .into_iter()
        .map(|(name, value)| {
            super::node(json!({"name": name, "type": super::xml::type_of(&value), "value": value}))
        })
        .collect())
}

/// Leaves in `node` the properties that no field can hold: files, classes, enums and lists. `level` is where
/// objects are.
pub fn take_fields(node: &mut Node, level: Option<Id>) -> Result<Fields> {
    let field = |property: &Node| {
        let (name, value) =
            (property.get("name")?.as_str().filter(|name| !name.is_empty())?, property.get("value")?);
        let field = match property.get("type").and_then(Value::as_str).unwrap_or("string") {
            _ if property.contains_key("propertytype") => return None,
            "string" => Field::Text(value.as_str()?.into()),
            "int" => Field::Integer(value.as_i64()?),
            "float" => Field::Float(value.as_f64()?),
            "bool" => Field::Bool(value.as_bool()?),
            "object" => Field::Reference(Some(Reference {
                level: level?,
                entity: Id(value.as_u64().filter(|&id| id != 0)? as u32),
            })),
            "color" => Field::Colour(parse_colour(value.as_str()?).ok()?),
            _ => return None,
        };
        Some((name.to_owned(), field))
    };
    let (mut fields, mut others) = (Fields::new(), take_properties(node)?);
    others.retain(|property| field(property).map(|field| fields.extend([field])).is_none());
    node.extend((!others.is_empty()).then(|| ("properties".into(), others.into())));
    Ok(fields)
}

/// In pixels, as if the object were not turned.
pub fn take_outline(object: &mut Node) -> Result<Outline> {
    #[derive(Deserialize)]
    struct Vertex {
        x: f64,
        y: f64,
    }
    let (position, size) =
        ([object.take("x")?, object.take("y")?], [object.take("width")?, object.take("height")?]);
    for (key, shape) in [("polygon", Shape::Polygon(Vec::new())), ("polyline", Shape::Path(Vec::new()))] {
        if let Some(vertices) = object.maybe::<Vec<Vertex>>(key)?.filter(|vertices| !vertices.is_empty()) {
            return Ok(Outline::through(
                &vertices.iter().map(|it| plus(position, [it.x, it.y])).collect::<Vec<_>>(),
                &shape,
            ));
        }
    }
    Ok(Outline::through(
        &[position, plus(position, size)],
        &if object.take("ellipse")? { Shape::Ellipse } else { Shape::Box },
    ))
}

/// Reads the objects of one map.
pub struct Objects<'a> {
    pub catalogue: &'a mut Catalogue,
    pub ranges: &'a Ranges,
    pub folder: &'a Path,
    pub templates: HashMap<PathBuf, Ranges>,
}

impl Objects<'_> {
    /// In the order in which Tiled draws them.
    pub fn read(&mut self, layer: &mut Node, level: &Level) -> Result<Vec<Entity>> {
        let mut objects: Vec<Node> = layer.take("objects")?;
        if layer.get("draworder").is_none_or(|order| order != "index") {
            let y = |object: &Node| object.get("y").and_then(Value::as_f64).unwrap_or(0.0);
            objects.sort_by(|a, b| y(a).total_cmp(&y(b)));
        }
        let entity = |object: Node| {
            let place = format!("object {}", object.get("id").unwrap_or(&Value::Null));
            self.entity(object, level).within(|| place)
        };
        objects.into_iter().map(entity).collect()
    }

    /// Returns what numbers the object's tile: a template's is numbered by the template's own tileset.
    fn expand(&mut self, object: &mut Node) -> Result<Ranges> {
        let Some((path, tileset)) = self.catalogue.templates.expand(object, self.folder)? else {
            return Ok(self.ranges.clone());
        };
        if !self.templates.contains_key(&path) {
            let ranges =
                self.catalogue.ranges(tileset.into_iter().collect(), &folder_of(&path)?).in_file(&path)?;
            self.templates.insert(path.clone(), ranges);
        }
        Ok(self.templates[&path].clone())
    }

    fn entity(&mut self, mut object: Node, level: &Level) -> Result<Entity> {
        let ranges = self.expand(&mut object)?;
        let tile = object.maybe("gid")?.map(|gid| ranges.find(gid)).transpose()?;
        let anchor: Point = ["x", "y"].map(|key| object.get(key).and_then(Value::as_f64).unwrap_or(0.0));
        let (mut outline, rotation) = (take_outline(&mut object)?, object.take::<f64>("rotation")?);
        let mut kind: String = object.maybe("type")?.or(object.maybe("class")?).unwrap_or_default();
        // Warren turns a sprite about its bottom-left corner, and a shape about its top-left one.
        let mut pivot = outline.position;
        if let Some((tile, numbers)) = tile {
            let tileset = self.catalogue.tilesets.iter().find(|it| it.id == tile.tileset);
            let natural = tileset
                .map(|it| it.crop.map_or(it.tile_size, crate::grid::Rect::size).rect().max.point())
                .unwrap_or_default();
            outline.size =
                [0, 1].map(|axis| if outline.size[axis] == 0.0 { natural[axis] } else { outline.size[axis] });
            pivot = plus(
                anchor,
                [-numbers.alignment[0] * outline.size[0], (1.0 - numbers.alignment[1]) * outline.size[1]],
            );
            kind = Some(kind)
                .filter(|it| !it.is_empty())
                .or_else(|| Some(tileset?.tiles.get(&tile.at())?.name.clone()))
                .unwrap_or_default();
        }
        let corner = minus(
            plus(anchor, rotated(minus(pivot, anchor), rotation)),
            [0.0, if tile.is_some() { outline.size[1] } else { 0.0 }],
        );
        let (cell, position) = (level.cell_size.rect().max.point(), minus(corner, level.position.point()));
        let in_cells = |pixels: Point| [pixels[0] / cell[0], pixels[1] / cell[1]];
        let entity = Entity {
            rotation,
            sprite: tile.map(|it| it.0),
            fields: take_fields(&mut object, Some(level.id))?,
            by_hand: true,
            ..Entity::new(
                Id(object.take("id")?),
                if kind.is_empty() { PLAIN_OBJECT } else { &kind },
                Cell::ZERO,
            )
        };
        let entity = Entity {
            foreign: Some(Arc::new(object)),
            ..entity.with_outline(outline.stretched(in_cells(position), in_cells(outline.size)))
        };
        entity.validate().map(|()| entity)
    }
}
