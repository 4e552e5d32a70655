//! Tiled's map formats. A map is held in the shape of its JSON, which `xml` also writes as `.tmx`.

mod catalogue;
mod chunks;
mod collision;
mod data;
mod example;
mod export;
mod import;
mod json;
mod load;
mod objects;
mod templates;
mod things;
mod tilesets;
mod wang;
mod xml;

pub use example::read_example;
pub use export::write;
pub use import::import;
use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::tileset::Flips;

/// The bits of a global tile id that hold its flips.
const FLIP_BITS: [(Flips, u32); 3] =
    [(Flips::HORIZONTAL, 1 << 31), (Flips::VERTICAL, 1 << 30), (Flips::DIAGONAL, 1 << 29)];

/// The fourth bit from the top turns hexagons, and can be left in any map.
const FLIP_MASK: u32 = 0xf000_0000;

/// Those of an infinite map, in cells.
const CHUNK: crate::grid::Size = crate::grid::Size::square(16);

type Node = crate::foreign::Members;

fn is_infinite(level: &crate::project::Level) -> bool {
    level.foreign.as_ref().is_some_and(|map| map.get("infinite") == Some(&true.into()))
}

/// `own` with what was kept from an import, as far as it says nothing else itself.
fn merged(mut own: Node, foreign: Option<&Node>) -> Node {
    for (key, kept) in foreign.into_iter().flatten() {
        if let (Value::Array(own), Value::Array(kept), "properties") =
            (own.entry(key).or_insert_with(|| kept.clone()), kept, key.as_str())
        {
            let others: Vec<_> =
                kept.iter().filter(|it| own.iter().all(|own| own["name"] != it["name"])).cloned().collect();
            own.extend(others);
        }
    }
    // XML has a Wang id as text, and JSON as a list.
    let sets = own.get_mut("wangsets").and_then(Value::as_array_mut).into_iter().flatten();
    for id in sets
        .filter_map(|set| set.get_mut("wangtiles")?.as_array_mut())
        .flatten()
        .filter_map(|tile| tile.get_mut("wangid"))
    {
        *id = id
            .as_str()
            .and_then(|text| serde_json::from_str(&format!("[{text}]")).ok())
            .unwrap_or_else(|| id.clone());
    }
    own
}

/// The members of a JSON object, but for those that are null or an empty list.
fn node(object: Value) -> Node {
    let Value::Object(mut members) = object else { return Node::new() };
    members.retain(|key, value| {
        !value.is_null() && (key == "objects" || value.as_array().is_none_or(|it| !it.is_empty()))
    });
    members
}

/// JSON has only the values of a class's members.
fn drop_member_types(node: &mut Node) {
    if node.contains_key("value") {
        node.shift_remove("properties");
    }
    for value in node.iter_mut().filter(|(key, value)| *key != "value" || value.is_array()).map(|it| it.1) {
        match value {
            Value::Array(items) => {
                items.iter_mut().filter_map(Value::as_object_mut).for_each(drop_member_types)
            }
            Value::Object(member) => drop_member_types(member),
            _ => {}
        }
    }
}

/// As red, green, blue and alpha. Tiled puts any alpha first.
pub fn parse_colour(text: &str) -> Result<[u8; 4]> {
    let mut channels = super::native::parse_colour(text)?;
    channels.rotate_left(usize::from(text.len() == "#aarrggbb".len()));
    Ok(channels)
}

/// A whole number is written as one, which is all that some loaders take.
fn number(value: f64) -> Value {
    // Cells and pixels do not divide evenly, which leaves a trace in the last digits.
    let rounded = (value * 1e8).round() / 1e8;
    let value = if (rounded - value).abs() < 1e-10 {
        rounded
    } else {
        format!("{value:.14e}").parse().unwrap_or(value)
    };
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

#[derive(Serialize)]
pub struct Map {
    #[serde(flatten)]
    head: Node,
    tilesets: Vec<Node>,
    layers: Vec<Layer>,
    #[serde(skip)]
    next_gid: u32,
}

#[derive(Default, Serialize)]
struct Layer {
    #[serde(flatten)]
    head: Node,
    /// The global tile ids of a tile layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Vec<u32>>,
    /// In place of `data`, in an infinite map.
    #[serde(skip_serializing_if = "Option::is_none")]
    chunks: Option<Vec<Layer>>,
    /// The members of a group.
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<Vec<Layer>>,
}

impl Map {
    pub fn into_json(mut self) -> Result<Vec<u8>> {
        fn within(layer: &mut Layer) {
            drop_member_types(&mut layer.head);
            layer.layers.iter_mut().flatten().for_each(within);
        }
        self.tilesets.iter_mut().chain([&mut self.head]).for_each(drop_member_types);
        self.layers.iter_mut().for_each(within);
        serde_json::to_vec(&self).map_err(Error::new)
    }

    /// The global tile ids of each tile layer, bottom to top.
    pub fn tile_layers(&self) -> Vec<&[u32]> {
        fn within(layer: &Layer) -> Vec<&[u32]> {
            layer.data.as_deref().into_iter().chain(layer.layers.iter().flatten().flat_map(within)).collect()
        }
        self.layers.iter().flat_map(within).collect()
    }
}
