//! Reads Tiled's objects as entities.

use std::path::Path;

use serde_json::Value;

use super::outline::take_outline;
use super::resources::Resources;
use super::templates::{Inherited, expand};
use super::tile_info::take_class;
use super::tile_lookup::TileLookup;
use super::tileset_list::read_tilesets;
use crate::dungeon::kinds;
use crate::error::{Context, Result};
use crate::foreign::Foreign;
use crate::formats::tiled::lattice::ObjectSpace;
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::notes;
use crate::formats::tiled::numbering::GlobalIds;
use crate::formats::tiled::properties::{Spellings, take_properties};
use crate::formats::tiled::schema::PLAIN_OBJECT;
use crate::grid::{Cell, Outline, PixelPoint, PixelVector, ensure_near, rotated};
use crate::id::{EntityId, KindId};
use crate::project::{Entity, EntitySprite, Level};
use crate::tileset::{Tile, Tileset};

/// Reads the objects of one map.
pub struct ObjectReader<'a, 'ids> {
    pub level: &'a Level,
    pub file: &'a Path,
    pub map_ids: &'a GlobalIds,
    pub tiles: &'a mut TileLookup<'ids>,
    pub resources: &'a mut Resources,
}

impl ObjectReader<'_, '_> {
    /// Takes a layer's objects, in the file's order.
    pub fn take_entities(&mut self, layer: &mut Node) -> Result<Vec<Entity>> {
        let objects: Vec<Node> = layer.take_or_default("objects")?;
        let mut entities = Vec::with_capacity(objects.len());
        for object in objects {
            let id = object.get("id").cloned().unwrap_or_default();
            entities.push(self.read_entity(object).within(|| format!("object {id}"))?);
        }
        Ok(entities)
    }

    pub fn read_entity(&mut self, mut object: Node) -> Result<Entity> {
        let own_properties = take_properties(&mut object)?;
        let inherited = expand(&mut object, &own_properties, self.file, self.resources)?;
        let tile = self.take_tile(&mut object, inherited.as_ref())?;
        let tileset = tile.and_then(|tile| self.resources.tilesets.get(&tile.tileset));
        let info = tile.zip(tileset).and_then(|(tile, tileset)| tileset.tiles.get(&tile.at()));

        let rotation = object.take_or_default("rotation")?;
        let outline = take_turned_outline(&mut object, rotation, tile, tileset, self.level)?;
        let mut kind_name = take_class(&mut object)?;
        if kind_name.is_empty() {
            kind_name = info
                .map(|info| info.name.clone())
                .filter(|name| !name.is_empty())
                .unwrap_or(PLAIN_OBJECT.into());
        }

        // The values of the class and the tile are theirs to give. Only how they are spelled is noted here.
        let tile_spellings = info.map(|info| Spellings::of(&info.foreign)).unwrap_or_default();
        let mut properties = self.resources.spellings_of_kind(&kind_name)?;
        properties.spellings.extend(tile_spellings);
        let level = Some(self.level.id);
        if let Some(Inherited { template, properties: nodes, .. }) = &inherited {
            properties.extend(self.resources.read_properties(nodes, level, template)?);
            notes::put_template(&mut object, template);
        }
        properties.extend(self.resources.read_properties(&own_properties, level, self.file)?);

        let id = EntityId(object.take_or_default("id")?);
        let entity = Entity {
            rotation,
            sprite: tile.map_or(EntitySprite::None, EntitySprite::Own),
            fields: properties.into_fields(&mut object),
            visible: take_visible(&mut object),
            opacity: object.take_optional::<f64>("opacity")?.map_or(1.0, |opacity| opacity.clamp(0.0, 1.0)),
            foreign: Foreign::new(object),
            by_hand: true,
            ..Entity::new(id, kind_id(&kind_name), Cell::ZERO)
        };
        let entity = entity.with_outline(self.within_reach(id, outline));
        entity.validate()?;
        self.resources.kind_names.insert(kind_name);
        Ok(entity)
    }

    fn take_tile(&mut self, object: &mut Node, inherited: Option<&Inherited>) -> Result<Option<Tile>> {
        let Some(gid) = object.take_optional("gid")? else { return Ok(None) };
        let Some(Inherited { template, .. }) = inherited.filter(|inherited| inherited.has_tile) else {
            return Ok(self.tiles.tile_in(self.map_ids, gid, self.resources));
        };
        if let Some(entry) = self.resources.templates[template].tileset.clone() {
            let ids = read_tilesets(vec![entry], template, self.resources).in_file(template)?;
            if let Some(source) = self.resources.templates.get_mut(template) {
                source.tileset = None;
                source.ids = ids;
            }
        }
        Ok(self.tiles.tile_in(&self.resources.templates[template].ids, gid, self.resources))
    }

    /// Warns of an object that lies far away. One that is past the limit is shown at the limit.
    fn within_reach(&mut self, id: EntityId, outline: Outline) -> Outline {
        let nearer = outline.within_limits();
        let problem = if nearer != outline {
            "is too far away or too large to be shown as it is; the file keeps its own numbers"
        } else if ensure_near(outline.position).is_err() {
            "lies far outside the map"
        } else {
            return outline;
        };
        self.resources.warnings.push(format!("object {} {problem}", id.0));
        nearer
    }
}

/// The kind that Play spawns as the player is Warren's own, so a class of that name has another id.
pub fn kind_id(name: &str) -> KindId {
    KindId::unused(name, |id| id == kinds::PLAYER)
}

/// Tiled turns an object about its anchor. Warren turns a shape about its top-left corner, and a sprite about its
/// bottom-left one.
fn take_turned_outline(
    object: &mut Node,
    rotation: f64,
    tile: Option<Tile>,
    tileset: Option<&Tileset>,
    level: &Level,
) -> Result<Outline> {
    let space = ObjectSpace(level);
    let anchor = PixelPoint::new(coordinate(object, "x"), coordinate(object, "y"));

    let mut outline = take_outline(object)?;
    let Some(tile) = tile else {
        outline.position = anchor + rotated(outline.position - anchor, rotation);
        return Ok(space.outline_of(&outline));
    };
    // A tile object that states no size has its tile's.
    let natural = tileset.and_then(|tileset| tileset.size_of_tile(tile)).unwrap_or_default().to_f64();
    if outline.size.width == 0.0 {
        outline.size.width = natural.width;
    }
    if outline.size.height == 0.0 {
        outline.size.height = natural.height;
    }
    let alignment = tileset.map(|tileset| tileset.alignment).unwrap_or_default();
    let size = outline.size;
    let to_bottom_left = -alignment.offset_from_foot(size, level.lattice);
    outline.position =
        space.pixel_at(anchor) + rotated(to_bottom_left, rotation) - PixelVector::new(0.0, size.height);
    Ok(space.footing(true).stored(&outline))
}

fn coordinate(object: &Node, key: &str) -> f64 {
    object.get(key).and_then(Value::as_f64).unwrap_or(0.0)
}

/// A value that is not a flag stays in the object, as it came.
fn take_visible(object: &mut Node) -> bool {
    let Some(&Value::Bool(visible)) = object.get("visible") else { return true };
    object.shift_remove("visible");
    visible
}
