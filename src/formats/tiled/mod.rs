//! Tiled's map formats. One set of types is written as `.tmj` by serde and as `.tmx` by `xml`.

mod export;
mod read;
mod xml;

pub use read::read_example;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::tileset::Flips;

/// The bits of a global tile id that hold its flips.
const FLIP_BITS: [(Flips, u32); 3] =
    [(Flips::HORIZONTAL, 1 << 31), (Flips::VERTICAL, 1 << 30), (Flips::DIAGONAL, 1 << 29)];

#[derive(Serialize)]
pub struct Map {
    r#type: &'static str,
    version: &'static str,
    orientation: &'static str,
    renderorder: &'static str,
    width: i32,
    height: i32,
    tilewidth: i32,
    tileheight: i32,
    infinite: bool,
    nextlayerid: usize,
    nextobjectid: usize,
    tilesets: Vec<Tileset>,
    layers: Vec<Layer>,
}

#[derive(Serialize)]
struct Tileset {
    firstgid: u32,
    name: String,
    tilewidth: i32,
    tileheight: i32,
    spacing: i32,
    margin: i32,
    tilecount: u32,
    columns: i32,
    image: String,
    imagewidth: i32,
    imageheight: i32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<NamedTile>,
}

#[derive(Serialize)]
struct NamedTile {
    id: u32,
    r#type: String,
}

#[derive(Serialize)]
struct Layer {
    id: usize,
    name: String,
    x: i32,
    y: i32,
    visible: bool,
    opacity: f64,
    offsetx: i32,
    offsety: i32,
    #[serde(flatten)]
    content: Content,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Content {
    TileLayer { width: i32, height: i32, data: Vec<u32> },
    ObjectGroup { draworder: &'static str, objects: Vec<Object> },
}

#[derive(Serialize)]
struct Object {
    id: usize,
    name: String,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    gid: Option<u32>,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    rotation: i32,
    visible: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<Property>,
}

#[derive(Serialize)]
struct Property {
    name: String,
    r#type: &'static str,
    value: serde_json::Value,
}

impl Map {
    pub fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(Error::new)
    }

    /// The global tile ids of each tile layer, bottom to top.
    pub fn tile_layers(&self) -> impl Iterator<Item = &[u32]> {
        self.layers.iter().filter_map(|layer| match &layer.content {
            Content::TileLayer { data, .. } => Some(data.as_slice()),
            Content::ObjectGroup { .. } => None,
        })
    }
}
