//! Reads what a tileset says about one tile: its class, properties, animation and collision shapes.

use std::path::Path;

use serde_json::Value;

use super::outline::take_outline;
use super::resources::Resources;
use super::templates::expand;
use crate::error::Result;
use crate::field::Field;
use crate::foreign::Foreign;
use crate::formats::shared::{folder_of, resolve_file_properties};
use crate::formats::tiled::node::{Node, Take, children_mut};
use crate::formats::tiled::properties::take_properties;
use crate::formats::tiled::schema::Inheritance;
use crate::grid::{Outline, PixelUnit};
use crate::tileset::{AnimationFrame, Tile, TileInfo};

/// Gives the tile of an id, if that can be a frame of the animation.
type FrameOf<'a> = &'a dyn Fn(u32) -> Option<Tile>;

/// A collision shape that has any of these is more than an outline.
const SHAPE_EXTRAS: [&str; 7] = ["rotation", "name", "type", "class", "properties", "point", "capsule"];

/// An animation or a set of shapes that Warren cannot hold in full stays as it came, in the foreign data.
pub fn read_tile_info(
    mut node: Node,
    frame_of: FrameOf,
    file: &Path,
    resources: &mut Resources,
) -> Result<TileInfo> {
    expand_shapes(&mut node, file, resources)?;
    let mut info = TileInfo { name: take_class(&mut node)?, ..TileInfo::default() };
    let mut properties = resources.spellings_of_kind(&info.name)?;
    properties.extend(resources.read_properties(&take_properties(&mut node)?, None, file)?);
    resolve_file_properties(&mut node, &folder_of(file)?);
    info.fields = properties.into_fields(&mut node);
    if info.fields.get("solid") == Some(&Field::Bool(true)) {
        info.fields.remove("solid");
        info.solid = true;
    }
    if let Some(animation) = animation_of(node.clone(), frame_of)? {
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

/// Fills in a tile's collision shapes from their templates, which an export does not write again.
fn expand_shapes(tile: &mut Node, file: &Path, resources: &mut Resources) -> Result<()> {
    let Some(Value::Object(group)) = tile.get_mut("objectgroup") else { return Ok(()) };
    for shape in children_mut(group, "objects").filter(|shape| shape.contains_key("template")) {
        let own = take_properties(shape)?;
        let inherited = expand(shape, &own, file, resources)?;
        let mut properties = inherited.map(|inherited| inherited.properties).unwrap_or_default();
        properties.extend(own);
        shape.insert("properties".into(), properties.into());
        shape.shift_remove(Inheritance::KEY);
    }
    Ok(())
}

/// Takes the class of a tile or an object. Tiled 1.9 calls it `class`, and every other version `type`.
pub fn take_class(node: &mut Node) -> Result<String> {
    let as_type: String = node.take_or_default("type")?;
    let as_class = node.take_or_default("class")?;
    Ok(if as_type.is_empty() { as_class } else { as_type })
}

/// The frames, if Warren can show all of them.
fn animation_of(mut node: Node, frame_of: FrameOf) -> Result<Option<Vec<AnimationFrame>>> {
    let frames: Vec<Node> = node.take_or_default("animation")?;
    Ok(frames.into_iter().map(|frame| read_frame(frame, frame_of)).collect())
}

fn read_frame(mut frame: Node, frame_of: FrameOf) -> Option<AnimationFrame> {
    let shown = frame_of(frame.take_required("tileid").ok()?)?;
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
