//! Tiled's map formats. A map is held in the shape of its JSON, which `xml` also writes as `.tmx`.

mod export;
mod objects;
mod read;
mod tilesets;
mod xml;

pub use read::read_example;
use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::tileset::Flips;

/// The bits of a global tile id that hold its flips.
const FLIP_BITS: [(Flips, u32); 3] =
    [(Flips::HORIZONTAL, 1 << 31), (Flips::VERTICAL, 1 << 30), (Flips::DIAGONAL, 1 << 29)];

type Node = serde_json::Map<String, Value>;

/// The members of a JSON object, but for those that are null or an empty list.
fn node(object: Value) -> Node {
    let Value::Object(mut members) = object else { return Node::new() };
    members.retain(|key, value| {
        !value.is_null() && (key == "objects" || value.as_array().is_none_or(|it| !it.is_empty()))
    });
    members
}

/// A whole number is written as one, which is all that some loaders take.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

#[derive(Serialize)]
pub struct Map {
    #[serde(flatten)]
    head: Node,
    tilesets: Vec<Node>,
    layers: Vec<Layer>,
}

#[derive(Default, Serialize)]
struct Layer {
    #[serde(flatten)]
    head: Node,
    /// The global tile ids of a tile layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Vec<u32>>,
    /// The members of a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Vec<Layer>>,
}

impl Map {
    pub fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec(self).map_err(Error::new)
    }

    /// The global tile ids of each tile layer, bottom to top.
    pub fn tile_layers(&self) -> Vec<&[u32]> {
        fn within(layer: &Layer) -> Vec<&[u32]> {
            layer.data.as_deref().into_iter().chain(layer.layers.iter().flatten().flat_map(within)).collect()
        }
        self.layers.iter().flat_map(within).collect()
    }
}
