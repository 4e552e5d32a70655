//! Parses Tiled's JSON. Lists of tiles stay text, since a JSON value would take 72 bytes for each cell.

use serde::Deserialize;
use serde::de::{Deserializer, Error};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::Result;
use crate::formats::shared::json;
use crate::formats::tiled::node::Node;

pub fn parse(text: &str) -> Result<Node> {
    Ok(json::from_text_as::<Container>("as Tiled writes it", text)?.into_node())
}

/// Anything that may have tile data within it: a map, a layer or a chunk.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Container {
    data: Option<TileData>,
    layers: Option<Vec<Container>>,
    chunks: Option<Vec<Container>>,
    #[serde(flatten)]
    rest: Node,
}

enum TileData {
    Base64(String),
    Csv(String),
}

impl Container {
    fn is_csv(&self) -> bool {
        matches!(self.data, Some(TileData::Csv(_))) || self.chunks.iter().flatten().any(Self::is_csv)
    }

    fn into_node(self) -> Node {
        let is_csv = self.is_csv();
        let mut node = self.rest;
        if is_csv {
            node.insert("encoding".into(), "csv".into());
        }
        if let Some(TileData::Base64(text) | TileData::Csv(text)) = self.data {
            node.insert("data".into(), text.into());
        }
        for (key, list) in [("layers", self.layers), ("chunks", self.chunks)] {
            if let Some(list) = list {
                node.insert(key.into(), list.into_iter().map(Self::into_node).collect::<Value>());
            }
        }
        node
    }
}

impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        if let Some(items) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            return Ok(Self::Csv(items.into()));
        }
        let base64 = serde_json::from_str(text);
        base64
            .map(Self::Base64)
            .map_err(|_| D::Error::custom("\"data\" must be a list of tile ids, or base64"))
    }
}
