//! Loads any of Tiled's files as a node, whichever syntax it has.

use std::path::Path;

use super::skeleton::Skeleton;
use super::{json, xml};
use crate::error::{Context, Result, error};
use crate::formats::shared::{SourceFile, has_extension};
use crate::formats::tiled::node::Node;
use crate::formats::tiled::write::Syntax;

pub fn syntax_of(path: &Path) -> Syntax {
    let is_xml = ["tmx", "tsx", "tx", "xml"].iter().any(|extension| has_extension(path, extension));
    if is_xml { Syntax::Xml } else { Syntax::Json }
}

pub fn parse(file: &SourceFile) -> Result<Node> {
    let parsed = match syntax_of(&file.path) {
        _ if file.text.trim().is_empty() => Err(error!("the file is empty")),
        Syntax::Xml => xml::parse(&file.text),
        Syntax::Json => json::parse(&file.text),
    };
    parsed.in_file(&file.path)
}

/// Like [`parse`], but a long list of tiles stays in the file's text, and its layer only says where.
pub fn parse_map(file: &SourceFile) -> Result<Node> {
    let without_lists = Skeleton::of(&file.text, syntax_of(&file.path)).and_then(|skeleton| {
        let map = parse(&SourceFile::new(&file.path, &skeleton.text)).ok()?;
        skeleton.with_lists(map)
    });
    // Parsing the whole text also gives any fault its true place.
    without_lists.map_or_else(|| parse(file), Ok)
}
