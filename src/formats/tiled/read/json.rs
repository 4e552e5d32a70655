//! Parses Tiled's JSON. Lists of tiles become CSV text, since a JSON value would take 72 bytes for each cell.

use std::fmt::{self, Write};

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::{Result, error};
use crate::formats::tiled::node::Node;

pub fn parse(text: &str) -> Result<Node> {
    match serde_json::from_str::<Container>(text) {
        Ok(container) => Ok(container.into_node()),
        Err(cause) if cause.is_data() => Err(error!("not as Tiled writes it: {cause}")),
        Err(cause) => Err(error!("not valid JSON: {cause}")),
    }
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
        deserializer.deserialize_any(TileDataVisitor)
    }
}

struct TileDataVisitor;

impl<'de> Visitor<'de> for TileDataVisitor {
    type Value = TileData;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of tile ids, or base64")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<TileData, E> {
        Ok(TileData::Base64(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<TileData, A::Error> {
        let mut text = String::new();
        while let Some(gid) = items.next_element::<u32>()? {
            write!(text, "{gid},").map_err(de::Error::custom)?;
        }
        Ok(TileData::Csv(text))
    }
}
