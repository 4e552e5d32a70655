//! The lists that Tiled's nodes have, and the text of one item on its way into a list.

use std::borrow::Cow;

use crate::formats::tiled::schema::LAYER_TAGS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Tilesets,
    Layers,
    Chunks,
    Objects,
    Properties,
    Tiles,
    WangSets,
    WangColours,
    WangTiles,
    Terrains,
    /// A tile's one layer of collision shapes. JSON has it as a member, and not in a list.
    ShapeLayer,
    /// The one object of a template, which is a member too.
    TemplateObject,
}

impl List {
    /// The member that holds it in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Tilesets => "tilesets",
            Self::Layers => "layers",
            Self::Chunks => "chunks",
            Self::Objects => "objects",
            Self::Properties => "properties",
            Self::Tiles => "tiles",
            Self::WangSets => "wangsets",
            Self::WangColours => "colors",
            Self::WangTiles => "wangtiles",
            Self::Terrains => "terrains",
            Self::ShapeLayer => "objectgroup",
            Self::TemplateObject => "object",
        }
    }

    /// The elements that are its items in XML.
    pub fn tags(self) -> &'static [&'static str] {
        match self {
            Self::Tilesets => &["tileset"],
            Self::Layers => &LAYER_TAGS,
            Self::Chunks => &["chunk"],
            Self::Objects | Self::TemplateObject => &["object"],
            Self::Properties => &["property"],
            Self::Tiles => &["tile"],
            Self::WangSets => &["wangset"],
            Self::WangColours => &["wangcolor", "wangcornercolor", "wangedgecolor"],
            Self::WangTiles => &["wangtile"],
            Self::Terrains => &["terrain"],
            Self::ShapeLayer => &["objectgroup"],
        }
    }

    /// The element round its items in XML.
    pub fn wrapper_tag(self) -> Option<&'static str> {
        match self {
            Self::Chunks => Some("data"),
            Self::Properties => Some("properties"),
            Self::WangSets => Some("wangsets"),
            Self::Terrains => Some("terraintypes"),
            _ => None,
        }
    }

    /// Whether Tiled writes it even when it has no items.
    pub fn is_always_written(self) -> bool {
        matches!(self, Self::Tilesets | Self::Layers | Self::Chunks | Self::Objects)
    }

    pub fn is_single(self) -> bool {
        matches!(self, Self::ShapeLayer | Self::TemplateObject)
    }
}

/// The text of a node that is to go into a list.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub(super) text: Cow<'a, str>,
    /// The indentation that the text was laid out for. A list at another depth adjusts it.
    pub(super) indentation: &'a str,
    /// The node's text in the file, unless it is new.
    pub(super) original: Option<&'a str>,
}

impl Item<'_> {
    /// A node that is laid out with no indentation of its own.
    pub fn new(text: String) -> Self {
        Self { text: text.into(), indentation: "", original: None }
    }

    pub fn into_text(self) -> String {
        self.text.into_owned()
    }
}

/// Moves each line but the first from one indentation to another.
pub fn reindented(text: &str, from: &str, to: &str) -> String {
    if from == to { text.into() } else { text.replace(&format!("\n{from}"), &format!("\n{to}")) }
}
