//! Fills in objects from their templates.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::file::{is_xml, load};
use super::properties::take_properties;
use crate::error::{Context, Result, ensure};
use crate::formats::shared::resolve;
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::schema::Inheritance;

/// The template files that have been read.
#[derive(Default)]
pub struct Templates(HashMap<PathBuf, Node>);

/// The template that an object got its tile from. The template's own tileset numbers that tile.
pub struct TileSource {
    pub template: PathBuf,
    pub tileset: Option<Node>,
}

impl Templates {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    /// Gives an object of a file in `folder` all that it inherits, if it has a template.
    pub fn expand(&mut self, object: &mut Node, folder: &Path) -> Result<Option<TileSource>> {
        let Some(source) = object.take_optional::<String>("template")? else { return Ok(None) };
        let path = resolve(&source, folder)?;
        if !self.0.contains_key(&path) {
            self.0.insert(path.clone(), load(&path)?);
        }
        inherit(object, self.0[&path].clone(), &path).in_file(&path)
    }
}

fn inherit(object: &mut Node, mut template: Node, path: &Path) -> Result<Option<TileSource>> {
    let mut inherited: Node = template.take_required("object")?;
    ensure!(!inherited.contains_key("template"), "a template cannot have a template");
    let own_properties = take_properties(object)?;
    let mut properties = take_properties(&mut inherited)?;
    properties.retain(|property| own_properties.iter().all(|own| own.get("name") != property.get("name")));
    inherited.discard(&["id", "x", "y"]);
    inherited.retain(|key, _| !object.contains_key(key));

    let property_names =
        properties.iter().filter_map(|property| property.get("name").and_then(Value::as_str));
    let inheritance = Inheritance {
        name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
        members: inherited.keys().cloned().collect(),
        properties: property_names.map(String::from).collect(),
    };
    let tile_source = if inherited.contains_key("gid") {
        Some(TileSource { template: path.into(), tileset: template.take_optional("tileset")? })
    } else {
        None
    };

    object.append(&mut inherited);
    properties.extend(own_properties);
    object.insert("properties".into(), properties.into());
    // The loaders that take templates take only XML ones, so no other is written again.
    if is_xml(path) {
        object.insert(Inheritance::KEY.into(), json!(inheritance));
    }
    Ok(tile_source)
}
