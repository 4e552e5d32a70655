//! Reads Tiled's JSON with its tile lists as CSV text, since a JSON value takes 72 bytes for each cell.

use std::fmt::{self, Write};

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Node;
use crate::error::{Result, error};

pub fn parse(text: &str) -> Result<Node> {
    serde_json::from_str::<Holder>(text).map(Holder::into_node).map_err(|cause| {
        error!("{}: {cause}", if cause.is_data() { "not as Tiled writes it" } else { "not valid JSON" })
    })
}

/// A map, a layer or a chunk.
#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Holder {
    data: Option<Data>,
    layers: Option<Vec<Holder>>,
    chunks: Option<Vec<Holder>>,
    #[serde(flatten)]
    rest: Node,
}

enum Data {
    Encoded(String),
    Listed(String),
}

impl Holder {
    fn is_listed(&self) -> bool {
        matches!(self.data, Some(Data::Listed(_))) || self.chunks.iter().flatten().any(Self::is_listed)
    }

    fn into_node(self) -> Node {
        let encoding = self.is_listed().then(|| "csv".into());
        let list = |members: Vec<Self>| members.into_iter().map(Self::into_node).collect::<Value>();
        let data = self.data.map(|(Data::Encoded(text) | Data::Listed(text))| text.into());
        let own = [
            ("encoding", encoding),
            ("data", data),
            ("layers", self.layers.map(list)),
            ("chunks", self.chunks.map(list)),
        ];
        let mut node = self.rest;
        node.extend(own.into_iter().filter_map(|(key, value)| Some((key.into(), value?))));
        node
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of tile ids, or base64")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Data, E> {
        Ok(Data::Encoded(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Data, A::Error> {
        let mut text = String::new();
        while let Some(gid) = items.next_element::<u32>()? {
            _ = write!(text, "{gid},");
        }
        Ok(Data::Listed(text))
    }
}
