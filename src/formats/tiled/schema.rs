//! What both reading and writing must know of Tiled's files, above all how its XML maps onto its JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::node::{Node, has_text};
use crate::error::Result;
use crate::formats::shared::{self, members_of};
use crate::grid::{Cell, Rect, Size};
use crate::project::Level;

/// The kind of an object that has no class.
pub const PLAIN_OBJECT: &str = "object";

/// The member of foreign data that has Warren's own notes. No file gets it.
pub const NOTES: &str = "warren";

/// The XML elements that are layers.
pub const LAYER_TAGS: [&str; 4] = ["layer", "objectgroup", "imagelayer", "group"];

/// Each JSON member that describes an image, with its attribute on XML's `image` element.
pub const IMAGE_MEMBERS: [(&str, &str); 4] =
    [("image", "source"), ("imagewidth", "width"), ("imageheight", "height"), ("transparentcolor", "trans")];

/// JSON says `true` for these, and XML has an empty element.
pub const MARKERS: [&str; 3] = ["ellipse", "point", "capsule"];

/// How XML writes one of JSON's lists.
pub struct List {
    pub key: &'static str,
    /// The element round the items, if there is one.
    pub wrapper_tag: Option<&'static str>,
    pub item_tag: &'static str,
}

pub const LISTS: [List; 10] = [
    List { key: "properties", wrapper_tag: Some("properties"), item_tag: "property" },
    List { key: "tiles", wrapper_tag: None, item_tag: "tile" },
    List { key: "objects", wrapper_tag: None, item_tag: "object" },
    List { key: "animation", wrapper_tag: Some("animation"), item_tag: "frame" },
    List { key: "wangsets", wrapper_tag: Some("wangsets"), item_tag: "wangset" },
    List { key: "colors", wrapper_tag: None, item_tag: "wangcolor" },
    List { key: "wangtiles", wrapper_tag: None, item_tag: "wangtile" },
    List { key: "terrains", wrapper_tag: Some("terraintypes"), item_tag: "terrain" },
    List { key: "cornercolors", wrapper_tag: None, item_tag: "wangcornercolor" },
    List { key: "edgecolors", wrapper_tag: None, item_tag: "wangedgecolor" },
];

/// What an object took from its template. An entity holds all of its values, so an export needs this to write
/// the template again.
#[derive(Serialize, Deserialize)]
pub struct Inheritance {
    /// The template's file name, without its extension.
    pub name: String,
    pub members: Vec<String>,
    pub properties: Vec<String>,
}

impl Inheritance {
    /// The member of an object that this is stored under.
    pub const KEY: &str = "template";

    pub fn has_property(&self, property: &Value) -> bool {
        self.properties.iter().any(|name| property["name"] == *name)
    }
}

/// An infinite map stores its tiles in square chunks of this many cells a side.
const CHUNK_SIDE: i32 = 16;

/// The columns and rows of the chunks that an area of cells touches.
pub fn chunks_under(area: Rect) -> Rect {
    let chunk_of = |cell: Cell| Cell::new(cell.x.div_euclid(CHUNK_SIDE), cell.y.div_euclid(CHUNK_SIDE));
    Rect::spanning(chunk_of(area.min), chunk_of(area.max - Cell::new(1, 1)))
}

/// The cells of an area of chunks.
pub fn cells_of_chunks(chunks: Rect) -> Rect {
    let corner = Cell::new(chunks.min.x * CHUNK_SIDE, chunks.min.y * CHUNK_SIDE);
    Rect::at(corner, Size::new(chunks.size().width * CHUNK_SIDE, chunks.size().height * CHUNK_SIDE))
}

pub fn is_infinite(map: &Node) -> bool {
    map.get("infinite") == Some(&Value::Bool(true))
}

/// Whether a level was imported from an infinite map.
pub fn was_infinite(level: &Level) -> bool {
    members_of(&level.foreign).is_some_and(is_infinite)
}

/// Whether Tiled draws an object layer's objects in the order of their y, and not as they are listed.
pub fn is_drawn_by_y(layer: &Node) -> bool {
    !has_text(layer, "draworder", "index")
}

/// The colour behind a level that was imported from Tiled.
pub fn backdrop(level: &Level) -> Option<&Value> {
    members_of(&level.foreign)?.get("backgroundcolor")
}

/// Reads a colour as red, green, blue and alpha. Tiled puts any alpha first.
pub fn parse_colour(text: &str) -> Result<[u8; 4]> {
    let mut channels = shared::parse_colour(text)?;
    if text.len() == "#aarrggbb".len() {
        channels.rotate_left(1);
    }
    Ok(channels)
}

/// The type of a property that has this value.
pub fn property_type(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::Array(_) => "list",
        Value::Object(_) => "class",
        Value::String(_) | Value::Null => "string",
    }
}

/// XML has a Wang id as text, and JSON as a list. Returns the list, unless the text is not one.
pub fn wang_id_list(wang_id: &Value) -> Option<Value> {
    match wang_id {
        Value::String(text) => serde_json::from_str(&format!("[{text}]")).ok(),
        _ => Some(wang_id.clone()),
    }
}
