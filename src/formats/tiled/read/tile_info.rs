//! Reads what a tileset says about one tile: its class, properties, animation and collision shapes.

use serde_json::Value;

use super::numbering::LocalIds;
use super::outline::take_outline;
use super::properties::take_fields;
use crate::error::Result;
use crate::field::Field;
use crate::foreign::Foreign;
use crate::formats::tiled::node::{Node, Take};
use crate::grid::{Outline, PixelUnit};
use crate::tileset::{AnimationFrame, Tile, TileInfo};

/// A collision shape that has any of these is more than an outline.
const SHAPE_EXTRAS: [&str; 7] = ["rotation", "name", "type", "class", "properties", "point", "capsule"];

/// An animation or a set of shapes that Warren cannot hold in full stays as it came, in the foreign data.
pub fn read_tile_info(mut node: Node, tile: Tile, ids: &LocalIds) -> Result<TileInfo> {
    let mut info = TileInfo { name: take_class(&mut node)?, ..TileInfo::default() };
    info.fields = take_fields(&mut node, None)?;
    if info.fields.get("solid") == Some(&Field::Bool(true)) {
        info.fields.remove("solid");
        info.solid = true;
    }
    if let Some(animation) = animation_of(node.clone(), tile, ids)? {
        info.animation = animation;
        node.shift_remove("animation");
    }
    if let Some(shapes) = shapes_of(node.clone())? {
        info.shapes = shapes;
        node.shift_remove("objectgroup");
    }
    if !node.is_empty() {
        info.foreign = Foreign::new(node);
    }
    Ok(info)
}

/// Takes the class of a tile or an object. Tiled 1.9 calls it `class`, and every other version `type`.
pub fn take_class(node: &mut Node) -> Result<String> {
    let as_type = node.take_optional("type")?;
    let as_class = node.take_optional("class")?;
    Ok(as_type.or(as_class).unwrap_or_default())
}

/// The frames, if all are on the tile's own image.
fn animation_of(mut node: Node, tile: Tile, ids: &LocalIds) -> Result<Option<Vec<AnimationFrame>>> {
    let frames: Vec<Node> = node.take_or_default("animation")?;
    Ok(frames.into_iter().map(|frame| frame_of(frame, tile, ids)).collect())
}

fn frame_of(mut frame: Node, tile: Tile, ids: &LocalIds) -> Option<AnimationFrame> {
    let shown = ids.tile(frame.take_required("tileid").ok()?)?;
    let is_another_picture = matches!(ids, LocalIds::Collection(..)) && shown != tile;
    if is_another_picture {
        return None;
    }
    Some(AnimationFrame { at: shown.at(), milliseconds: frame.take_required("duration").ok()? })
}

/// The collision shapes, if none is turned or carries data.
fn shapes_of(mut node: Node) -> Result<Option<Vec<Outline<PixelUnit>>>> {
    let mut group: Node = node.take_or_default("objectgroup")?;
    let objects: Vec<Node> = group.take_or_default("objects")?;
    Ok(objects.into_iter().map(bare_outline).collect())
}

fn bare_outline(mut object: Node) -> Option<Outline<PixelUnit>> {
    let is_bare = SHAPE_EXTRAS.iter().all(|key| object.get(*key).is_none_or(is_blank));
    if is_bare { take_outline(&mut object).ok() } else { None }
}

fn is_blank(value: &Value) -> bool {
    value.is_null() || *value == "" || *value == 0 || value.as_array().is_some_and(Vec::is_empty)
}
