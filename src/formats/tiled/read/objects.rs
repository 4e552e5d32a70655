//! Reads Tiled's objects as entities.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::numbering::GlobalIds;
use super::outline::take_outline;
use super::properties::take_fields;
use super::resources::Resources;
use super::templates::TileSource;
use super::tile_info::take_class;
use super::tilesets::read_tilesets;
use crate::error::{Context, Result};
use crate::foreign::Foreign;
use crate::formats::shared::folder_of;
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::schema::{PLAIN_OBJECT, is_drawn_by_y};
use crate::grid::{Cell, CellSize, Outline, PixelPoint, PixelSize, PixelUnit, PixelVector, rotated};
use crate::id::{EntityId, KindId};
use crate::project::{Entity, EntitySprite, Level};
use crate::tileset::{Images, Tile, Tileset};

/// Reads the objects of one map.
pub struct ObjectReader<'a> {
    map_ids: &'a GlobalIds,
    folder: &'a Path,
    /// How each template that has a tile numbers it.
    template_ids: HashMap<PathBuf, GlobalIds>,
}

impl<'a> ObjectReader<'a> {
    pub fn new(map_ids: &'a GlobalIds, folder: &'a Path) -> Self {
        Self { map_ids, folder, template_ids: HashMap::new() }
    }

    /// Takes a layer's objects, in the order in which Tiled draws them.
    pub fn take_entities(
        &mut self,
        layer: &mut Node,
        level: &Level,
        resources: &mut Resources,
    ) -> Result<Vec<Entity>> {
        let mut objects: Vec<Node> = layer.take_or_default("objects")?;
        if is_drawn_by_y(layer) {
            objects.sort_by(|first, second| coordinate(first, "y").total_cmp(&coordinate(second, "y")));
        }
        let mut entities = Vec::with_capacity(objects.len());
        for object in objects {
            let id = object.get("id").cloned().unwrap_or_default();
            entities.push(self.read_entity(object, level, resources).within(|| format!("object {id}"))?);
        }
        Ok(entities)
    }

    /// Fills in an object from its template, and returns what numbers the object's tile.
    fn expand(&mut self, object: &mut Node, resources: &mut Resources) -> Result<GlobalIds> {
        let Some(TileSource { template, tileset }) = resources.templates.expand(object, self.folder)? else {
            return Ok(self.map_ids.clone());
        };
        if let Some(known) = self.template_ids.get(&template) {
            return Ok(known.clone());
        }
        let entries = tileset.into_iter().collect();
        let ids = read_tilesets(entries, &folder_of(&template)?, resources).in_file(&template)?;
        self.template_ids.insert(template, ids.clone());
        Ok(ids)
    }

    fn read_entity(&mut self, mut object: Node, level: &Level, resources: &mut Resources) -> Result<Entity> {
        let ids = self.expand(&mut object, resources)?;
        let tile = object.take_optional("gid")?.map(|gid| ids.find(gid)).transpose()?;
        let anchor = PixelPoint::new(coordinate(&object, "x"), coordinate(&object, "y"));
        let mut outline = take_outline(&mut object)?;
        let rotation = object.take_or_default("rotation")?;
        let mut kind_name = take_class(&mut object)?;
        let mut sprite = EntitySprite::None;

        // Tiled turns an object about its anchor. Warren turns a shape about its top-left corner, and a sprite about
        // its bottom-left one.
        let turned = |pivot: PixelPoint| anchor + rotated(pivot - anchor, rotation);
        if let Some((tile, tileset_use)) = tile {
            sprite = EntitySprite::Own(tile);
            if let Some(tileset) = resources.tilesets.iter().find(|tileset| tileset.id == tile.tileset) {
                fill_in_from_tile(&mut outline, &mut kind_name, tileset, tile);
            }
            let [across, down] = tileset_use.alignment;
            let size = outline.size;
            let bottom_left = anchor + PixelVector::new(-across * size.width, (1.0 - down) * size.height);
            outline.position = turned(bottom_left) - PixelVector::new(0.0, size.height);
        } else {
            outline.position = turned(outline.position);
        }

        if kind_name.is_empty() {
            kind_name = PLAIN_OBJECT.into();
        }
        let fields = take_fields(&mut object, Some(level.id))?;
        let id = EntityId(object.take_or_default("id")?);
        let entity = Entity {
            rotation,
            sprite,
            fields,
            visible: take_visible(&mut object),
            foreign: Foreign::new(object),
            by_hand: true,
            ..Entity::new(id, KindId::from_name(&kind_name), Cell::ZERO)
        };
        let entity = entity.with_outline(in_cells(&outline, level));
        entity.validate()?;
        resources.kind_names.insert(kind_name);
        Ok(entity)
    }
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

/// A tile object that states no size or no class has its tile's.
fn fill_in_from_tile(outline: &mut Outline<PixelUnit>, class: &mut String, tileset: &Tileset, tile: Tile) {
    let natural = natural_size(tileset, tile).unwrap_or_default().to_f64();
    if outline.size.width == 0.0 {
        outline.size.width = natural.width;
    }
    if outline.size.height == 0.0 {
        outline.size.height = natural.height;
    }
    if class.is_empty()
        && let Some(info) = tileset.tiles.get(&tile.at())
    {
        class.clone_from(&info.name);
    }
}

fn natural_size(tileset: &Tileset, tile: Tile) -> Option<PixelSize> {
    let picture = match &tileset.images {
        Images::Sheet(layout) => return Some(layout.tile_size),
        Images::Collection(pictures) => pictures.get(&tile.picture_number())?,
        Images::Picture(picture) => picture,
    };
    Some(picture.crop.map_or(picture.placeholder_size, |crop| crop.size()))
}

/// Converts an outline from the map's pixels to the level's cells.
fn in_cells(outline: &Outline<PixelUnit>, level: &Level) -> Outline {
    let position = outline.position - level.position.to_f64().to_vector();
    outline.stretched(level.cell_size.to_cells(position), level.cell_size.extent_to_cells(outline.size))
}
