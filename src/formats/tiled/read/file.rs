//! Loads any of Tiled's files as a node, whichever syntax it has.

use std::path::Path;

use super::{json, xml};
use crate::error::{Context, Result, error};
use crate::formats::shared::{has_extension, read_text};
use crate::formats::tiled::node::Node;

pub fn is_xml(path: &Path) -> bool {
    ["tmx", "tsx", "tx", "xml"].iter().any(|extension| has_extension(path, extension))
}

pub fn load(path: &Path) -> Result<Node> {
    let text = read_text(path)?;
    let parsed = if text.trim().is_empty() {
        Err(error!("the file is empty"))
    } else if is_xml(path) {
        xml::parse(&text)
    } else {
        json::parse(&text)
    };
    parsed.in_file(path)
}
