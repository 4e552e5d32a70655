//! Writes entities and loose tiles as Tiled's objects.

use serde_json::json;

use super::node_writer::NodeWriter;
use super::outline::outline_members;
use super::properties::with_inherited;
use crate::field::Fields;
use crate::formats::shared::members_of;
use crate::formats::tiled::lattice::ObjectSpace;
use crate::formats::tiled::node::{Node, node, number};
use crate::formats::tiled::schema::PLAIN_OBJECT;
use crate::grid::{Outline, PixelExtent, PixelPoint, PixelUnit, PixelVector, rotated};
use crate::project::Entity;
use crate::scene::Object;
use crate::tileset::{Flips, Sheets, Tile};

const COUNTERCLOCKWISE: Flips = Flips::CLOCKWISE.then(Flips::CLOCKWISE).then(Flips::CLOCKWISE);

/// A tile, and the box that it fills before it is turned about its bottom-left corner.
#[derive(Clone, Copy)]
struct PlacedTile {
    tile: Tile,
    bottom_left: PixelPoint,
    size: PixelExtent,
    rotation: f64,
    /// An object that came from Tiled goes back with the flips that it had.
    keeps_flips: bool,
}

impl NodeWriter<'_> {
    /// An entity on the level's grid, with only its own fields and its own sprite.
    pub fn entity(self, entity: &Entity, id: u32) -> Node {
        let outline = ObjectSpace(self.level).footing(true).shown(&entity.outline());
        let as_tile = own_sprite(entity, &outline).and_then(|placed| self.tile_members(placed));
        let mut written = self.identity(entity, id);
        written.extend(as_tile.unwrap_or_else(|| {
            Self::shape_members(entity, &ObjectSpace(self.level).shape_of(&entity.outline()))
        }));
        written.extend(self.own_identity(entity));
        self.finish_entity(written, entity, &entity.fields)
    }

    /// An object as a game needs it, with the sprite and the defaults of its kind. A loose tile that the map's tilesets
    /// lack cannot be written.
    pub(super) fn exported_object(self, object: &Object, id: u32, sheets: &Sheets) -> Option<Node> {
        let as_tile = placed_tile(object, sheets).and_then(|placed| self.tile_members(placed));
        let (Some(entity), Some(outline)) = (&object.entity, &object.outline) else {
            let mut written = node(json!({"id": id, "name": "", "type": ""}));
            written.extend(as_tile?);
            return Some(written);
        };
        let mut written = self.identity(entity, id);
        written.extend(
            as_tile.unwrap_or_else(|| Self::shape_members(entity, &self.exported_shape(entity, outline))),
        );
        if entity.foreign.is_some() {
            written.extend(self.own_identity(entity));
        }
        let fields = with_inherited(&entity.fields, self.project.inherited_fields(entity), &entity.foreign);
        Some(self.finish_entity(written, entity, &fields))
    }

    /// An entity that was made in Warren is named after its kind, for the loaders that find objects by name.
    fn identity(self, entity: &Entity, id: u32) -> Node {
        let kind = self.project.kind_name(entity.kind);
        node(json!({"id": id, "name": kind, "type": kind}))
    }

    /// The name, class and visibility of an object in a map that is Tiled's own.
    fn own_identity(self, entity: &Entity) -> Node {
        let imported = |key| members_of(&entity.foreign)?.get(key).cloned();
        let kind = self.project.kind_name(entity.kind);
        node(json!({
            "name": imported("name").unwrap_or("".into()),
            "type": if kind == PLAIN_OBJECT { "" } else { kind },
            "visible": imported("visible").filter(|value| !value.is_boolean()).unwrap_or(entity.visible.into()),
        }))
    }

    fn finish_entity(self, mut written: Node, entity: &Entity, fields: &Fields) -> Node {
        written.extend(node(json!({
            "opacity": (entity.opacity != 1.0).then(|| number(entity.opacity)),
            "properties": self.spelled_properties(fields, &entity.foreign),
        })));
        self.with_foreign(written, &entity.foreign)
    }

    /// An object with no tile is hidden, as it is in Warren's own picture of the level.
    fn shape_members(entity: &Entity, on_map: &Outline<PixelUnit>) -> Node {
        let mut members = outline_members(on_map, entity.rotation, members_of(&entity.foreign));
        members.insert("visible".into(), false.into());
        members
    }

    /// `shown` is in the pixels of the entity's layer, which may have cells of its own on an orthogonal level.
    fn exported_shape(self, entity: &Entity, shown: &Outline<PixelUnit>) -> Outline<PixelUnit> {
        if self.level.lattice.is_orthogonal() {
            return Outline { position: shown.position + self.origin().to_f64(), ..shown.clone() };
        }
        ObjectSpace(self.level).shape_of(&entity.outline())
    }

    fn tile_members(self, placed: PlacedTile) -> Option<Node> {
        let PlacedTile { mut tile, mut bottom_left, mut size, mut rotation, keeps_flips } = placed;
        // Engines read only the two mirror bits of an object, so a swap of x and y becomes a quarter turn.
        if tile.flips.has(Flips::DIAGONAL) && !keeps_flips {
            tile = tile.flipped(COUNTERCLOCKWISE);
            bottom_left += rotated(PixelVector::new(0.0, -size.height), rotation);
            size = PixelExtent::new(size.height, size.width);
            rotation += 90.0;
        }
        let to_anchor =
            self.project.tileset(tile.tileset)?.alignment.offset_from_foot(size, self.level.lattice);
        let position = ObjectSpace(self.level).position_of(bottom_left + rotated(to_anchor, rotation));
        Some(node(json!({
            "gid": self.numbering.gid(tile)?,
            "x": number(position.x),
            "y": number(position.y),
            "width": number(size.width),
            "height": number(size.height),
            "rotation": number(rotation),
            "visible": true,
        })))
    }
}

/// An entity's own sprite keeps its exact outline, and is written even while the entity is hidden.
fn own_sprite(entity: &Entity, outline: &Outline<PixelUnit>) -> Option<PlacedTile> {
    Some(PlacedTile {
        tile: entity.sprite.own()?,
        bottom_left: PixelPoint::new(outline.position.x, outline.end().y),
        size: outline.size,
        rotation: entity.rotation,
        keeps_flips: entity.foreign.is_some(),
    })
}

fn placed_tile(object: &Object, sheets: &Sheets) -> Option<PlacedTile> {
    if let (Some(entity), Some(outline)) = (&object.entity, &object.outline)
        && let Some(placed) = own_sprite(entity, outline)
    {
        return Some(placed);
    }
    let tile = object.tile?;
    let natural_size = tile.flips.turn_pixel_size(sheets.sheet_of(tile)?.tile_size());
    let size = object.stretch.unwrap_or(natural_size).to_f64();
    Some(PlacedTile {
        tile,
        bottom_left: object.foot.to_f64(),
        size,
        rotation: object.rotation,
        keeps_flips: false,
    })
}
