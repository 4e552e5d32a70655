//! Writes entities and loose tiles as Tiled's objects.

use serde_json::{Value, json};

use super::foreign::with_foreign;
use super::numbering::TileIds;
use super::properties::PropertyWriter;
use crate::formats::shared::members_of;
use crate::formats::tiled::node::{Node, node, number};
use crate::formats::tiled::schema::PLAIN_OBJECT;
use crate::grid::{Outline, PixelExtent, PixelPoint, PixelUnit, PixelVector, Shape, rotated};
use crate::project::{Entity, Project};
use crate::scene::Object;
use crate::tileset::{Flips, Tile};

const COUNTERCLOCKWISE: Flips = Flips::CLOCKWISE.then(Flips::CLOCKWISE).then(Flips::CLOCKWISE);

pub struct ObjectWriter<'a> {
    pub project: &'a Project,
    pub tile_ids: &'a TileIds<'a>,
    pub properties: PropertyWriter<'a>,
    /// Where the level's top-left corner is on the map.
    pub origin: PixelVector,
}

/// A tile, and the box that it fills before it is rotated.
struct PlacedTile {
    tile: Tile,
    bottom_left: PixelPoint,
    size: PixelExtent,
}

impl ObjectWriter<'_> {
    /// A loose tile that the map's tilesets lack cannot be written.
    pub fn write(&self, object: &Object, id: u32) -> Option<Node> {
        let placement = self.tile_members(object).or_else(|| self.shape_members(object))?;
        let kind = object.entity.as_ref().map_or("", |entity| self.project.kind_name(entity.kind));
        let mut written = node(json!({"id": id, "name": kind, "type": kind}));
        written.extend(placement);
        let Some(entity) = &object.entity else { return Some(written) };
        let properties = match members_of(&entity.foreign) {
            // An object that came from Tiled goes back as it came, without the defaults of its kind.
            Some(imported) => {
                written.extend(imported_members(entity, kind, imported));
                self.properties.write(&entity.fields)
            }
            None => self.properties.write(&self.project.fields_of(entity)),
        };
        written.extend(node(json!({"properties": properties})));
        Some(with_foreign(written, &entity.foreign))
    }

    /// An object with no tile is hidden, as it is in Warren's own picture of the level.
    fn shape_members(&self, object: &Object) -> Option<Node> {
        let outline = object.outline.as_ref()?;
        let mut members =
            outline_members(&Outline { position: outline.position + self.origin, ..outline.clone() });
        members.insert("rotation".into(), number(object.rotation));
        members.insert("visible".into(), false.into());
        Some(members)
    }

    fn tile_members(&self, object: &Object) -> Option<Node> {
        let PlacedTile { mut tile, mut bottom_left, mut size } = self.placed_tile(object)?;
        let mut turn = 0.0;
        // Engines read only the two mirror bits of an object, so a swap of x and y becomes a quarter turn.
        if tile.flips.has(Flips::DIAGONAL) {
            tile = tile.flipped(COUNTERCLOCKWISE);
            bottom_left += rotated(PixelVector::new(0.0, -size.height), object.rotation);
            size = PixelExtent::new(size.height, size.width);
            turn = 90.0;
        }
        let position = bottom_left + self.origin;
        Some(node(json!({
            "gid": self.tile_ids.gid(tile)?,
            "x": number(position.x),
            "y": number(position.y),
            "width": number(size.width),
            "height": number(size.height),
            "rotation": number(object.rotation + turn),
            "visible": true,
        })))
    }

    fn placed_tile(&self, object: &Object) -> Option<PlacedTile> {
        // An entity's own sprite keeps its exact outline, and is written even while the entity is hidden.
        if let Some(tile) = object.entity.as_ref().and_then(|entity| entity.sprite.own())
            && let Some(outline) = &object.outline
        {
            let bottom_left = PixelPoint::new(outline.position.x, outline.end().y);
            return Some(PlacedTile { tile, bottom_left, size: outline.size });
        }
        let tile = object.tile?;
        let natural_size = tile.flips.turn_pixel_size(self.tile_ids.sheet_of(tile)?.tile_size());
        let size = object.stretch.unwrap_or(natural_size).to_f64();
        Some(PlacedTile { tile, bottom_left: object.foot.to_f64(), size })
    }
}

fn imported_members(entity: &Entity, kind: &str, imported: &Node) -> Node {
    let name = imported.get("name").cloned().unwrap_or("".into());
    let class = if kind == PLAIN_OBJECT { "" } else { kind };
    let visible = match imported.get("visible") {
        Some(other) if !other.is_boolean() => other.clone(),
        _ => entity.visible.into(),
    };
    node(json!({"name": name, "type": class, "visible": visible}))
}

/// The members that give an object this outline.
pub fn outline_members(outline: &Outline<PixelUnit>) -> Node {
    let (size, shape) = match &outline.shape {
        Shape::Box => (outline.size, Value::Null),
        Shape::Ellipse => (outline.size, json!({"ellipse": true})),
        Shape::Polygon(corners) => (PixelExtent::zero(), json!({"polygon": point_list(corners)})),
        Shape::Path(corners) => (PixelExtent::zero(), json!({"polyline": point_list(corners)})),
    };
    let mut members = node(json!({
        "x": number(outline.position.x),
        "y": number(outline.position.y),
        "width": number(size.width),
        "height": number(size.height),
        "rotation": 0,
    }));
    members.extend(node(shape));
    members
}

fn point_list(points: &[PixelVector]) -> Value {
    points.iter().map(|point| json!({"x": number(point.x), "y": number(point.y)})).collect()
}
