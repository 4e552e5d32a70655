//! Writes the templates that are new, and brings those that were edited up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::describer::Describer;
use super::instances::ids_of;
use super::new_ids::ObjectIds;
use super::output::Output;
use super::properties::patch_node;
use super::text::{Dialect, List, NodeText};
use super::tilesets::TilesetSaver;
use crate::error::{Context, Result, error};
use crate::formats::shared::{SourceFile, ensure_extension, folder_of, reference};
use crate::formats::tiled::gid;
use crate::formats::tiled::node::{Node, Take, node};
use crate::formats::tiled::numbering::{GlobalIds, TilesetEntry, TilesetPlace};
use crate::formats::tiled::object_templates::{ObjectTemplate, detached};
use crate::formats::tiled::read::parse_template;
use crate::formats::tiled::source::{Source, TemplateSource};
use crate::project::Project;
use crate::tileset::Tile;

/// A new file is laid out as Tiled does it.
const NEW_FILE: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<template>\n <object/>\n</template>\n";

/// A template's tile, as its file numbers it.
struct NumberedTile {
    gid: u32,
    entry: TilesetEntry,
    /// How the template refers to the tileset.
    reference: String,
}

impl TilesetSaver<'_> {
    /// Returns the source with the templates as they are saved, which is what their instances inherit from.
    pub fn save_templates(&self, output: &mut Output) -> Result<Source> {
        let mut source = self.source.clone();
        for template in ObjectTemplate::all(self.project) {
            if self.differences.templates.contains(template.file)
                && let Some(saved) = self.save_edited_template(template, output).in_file(template.file)?
            {
                Arc::make_mut(&mut source.templates).insert(template.file.into(), saved);
            }
        }
        Ok(source)
    }

    fn save_edited_template(
        &self,
        template: ObjectTemplate,
        output: &mut Output,
    ) -> Result<Option<TemplateSource>> {
        let tile = template.entity.sprite.own();
        let numbered = tile.map(|tile| self.number_tile(tile, template.file, output)).transpose()?.flatten();
        if tile.is_some() && numbered.is_none() {
            output.report.note(format!(
                "the template {} is not saved, since its tileset has no file of its own; its objects state all their values",
                template.stamp.name
            ));
            return Ok(None);
        }
        let old = ObjectTemplate::in_file(&self.source.baseline, template.file);
        let mut before =
            old.map(|old| self.describe(old, &self.source.baseline)).transpose()?.unwrap_or_default();
        let mut after = self.describe(template, self.project)?;
        after.extend(numbered.as_ref().map(|numbered| ("gid".into(), numbered.gid.into())));

        let file = if let Some(stored) = self.source.templates.get(template.file) {
            before.extend(stored.object.get("gid").map(|gid| ("gid".into(), gid.clone())));
            let ids = ids_of(stored, self.source);
            let has_same_tileset = ids.entries.first().map(|entry| (entry.first_gid, &entry.place))
                == numbered.as_ref().map(|numbered| (1, &numbered.entry.place));
            let text = if has_same_tileset {
                patched(&stored.file.text, before, after)?
            } else {
                written(&stored.file.text, after, numbered.as_ref())?
            };
            output.changes.edit(&stored.file, &text);
            SourceFile::new(template.file, &text)
        } else {
            ensure_extension(template.file, "tx")?;
            let text = written(NEW_FILE, after, numbered.as_ref())?;
            output.changes.create(template.file.into(), text.clone().into_bytes());
            SourceFile::new(template.file, &text)
        };
        let ids = GlobalIds { entries: numbered.into_iter().map(|numbered| numbered.entry).collect() };
        Ok(Some(TemplateSource { tileset: None, ids, ..parse_template(file)? }))
    }

    /// There is none if the tileset has no file.
    fn number_tile(&self, tile: Tile, template: &Path, output: &mut Output) -> Result<Option<NumberedTile>> {
        let Some(ids) = self.ids.get(&tile.tileset) else { return Ok(None) };
        let place = self.place_for(tile.tileset, output)?;
        let (TilesetPlace::File(file) | TilesetPlace::Missing(file)) = &place else { return Ok(None) };
        Ok(Some(NumberedTile {
            gid: gid::with_flips(1 + ids.id(tile), tile.flips),
            reference: reference(file, &folder_of(template)?)?,
            entry: TilesetEntry { first_gid: 1, place, numbering: Some(ids.numbering) },
        }))
    }

    /// The template's object, without its `gid`.
    fn describe(&self, template: ObjectTemplate, project: &Project) -> Result<Node> {
        let object_ids = ObjectIds { new: &BTreeMap::new(), made_up: &BTreeSet::new(), greatest_stored: 0 };
        let folder = folder_of(template.file)?;
        let level = template.measure(project);
        let describer = Describer { source: self.source, project, level, folder: &folder, object_ids };
        let mut object = describer.object(&detached(template.entity))?;
        object.discard(&["id", "x", "y"]);
        Ok(object)
    }
}

/// The text of a template whose object has changed from one description to another.
fn patched(text: &str, before: Node, after: Node) -> Result<String> {
    let dialect = Dialect::of(text)?;
    let root = NodeText::root(text, &dialect)?;
    let mut template = root.open()?;
    let stored = template.items(List::TemplateObject)?.pop().ok_or_else(|| error!("it has no object"))?;
    let mut object = stored.open()?;
    patch_node(&mut object, "object", before, after)?;
    template.set_items(List::TemplateObject, vec![object.finish()])?;
    Ok(root.file_with(text, &template.finish()))
}

/// The text of a whole template, in the style of `model`.
fn written(model: &str, object: Node, tile: Option<&NumberedTile>) -> Result<String> {
    let dialect = Dialect::of(model)?;
    let tileset = tile.map(|tile| json!({"firstgid": 1, "source": tile.reference}));
    let file_type = dialect.is_json().then_some(Value::from("template"));
    let empty =
        dialect.write_file("template", &node(json!({"tileset": tileset, "object": {}, "type": file_type})));
    patched(&empty, Node::new(), object)
}
