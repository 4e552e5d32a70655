//! The files that tilesets have to themselves, and the templates whose tile is in one of them.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::global_ids::MapTileIds;
use super::instances::ids_of;
use super::output::Output;
use super::text::{Dialect, List, NodeText};
use super::tilesets::TilesetSaver;
use crate::error::{Context, Result};
use crate::formats::shared::{SourceFile, file_name_from, folder_of};
use crate::formats::tiled::handed_out::NewFile;
use crate::formats::tiled::node::node;
use crate::formats::tiled::notes::tileset_file;
use crate::formats::tiled::numbering::TilesetPlace;
use crate::formats::tiled::source::TemplateSource;
use crate::id::TilesetId;
use crate::read;

impl TilesetSaver<'_> {
    /// Saves each edited tileset that has a file of its own, and the templates whose ids change with it.
    pub fn save_files(&self, output: &mut Output) -> Result<()> {
        if self.differences.is_empty() {
            return Ok(());
        }
        for (&id, stored) in self.source.tilesets.iter().filter(|&(&id, _)| self.reaches(id)) {
            if let Some((file, _)) = &stored.file {
                self.save_file(id, file, output).in_file(&file.path)?;
                if self.ids.get(&id).is_some_and(|ids| ids.numbering != stored.numbering) {
                    output.report.note(format!(
                        "{}: its tiles have other ids now, since its sheet has other columns; maps and templates that are not open here still have the old ones",
                        file.path.display()
                    ));
                }
            } else if let Some(TilesetPlace::Missing(_) | TilesetPlace::BuiltIn) = self.stored_place(id) {
                let name = self.source.baseline.tileset(id).map_or("", |tileset| &tileset.name);
                output
                    .report
                    .note(format!("the changes to tileset \"{name}\" are not saved, since it has no file"));
            }
        }
        for template in self.source.templates.values() {
            self.save_template(template, output).in_file(&template.file.path)?;
        }
        Ok(())
    }

    fn save_file(&self, id: TilesetId, file: &SourceFile, output: &mut Output) -> Result<()> {
        let dialect = Dialect::of(&file.text)?;
        let root = NodeText::root(&file.text, &dialect)?;
        let mut tileset = root.open()?;
        self.patch(&mut tileset, id, &folder_of(&file.path)?, output)?;
        output.changes.edit(file, &root.file_with(&file.text, &tileset.finish()));
        Ok(())
    }

    fn save_template(&self, template: &TemplateSource, output: &mut Output) -> Result<()> {
        let old_ids = ids_of(template, self.source);
        let ids = MapTileIds::new(&old_ids, self.ids);
        if !ids.is_renumbered {
            return Ok(());
        }
        let file = &template.file;
        let dialect = Dialect::of(&file.text)?;
        let root = NodeText::root(&file.text, &dialect)?;
        let mut text = root.open()?;
        let Some(object) = text.items(List::TemplateObject)?.pop() else { return Ok(()) };
        let Some(gid) = object.open()?.id("gid") else { return Ok(()) };
        let patched =
            object.patched("object", &node(json!({"gid": gid})), &node(json!({"gid": ids.kept(gid)})))?;
        text.set_items(List::TemplateObject, vec![patched])?;
        output.changes.edit(file, &root.file_with(&file.text, &text.finish()));
        Ok(())
    }

    /// Where a tileset was read from.
    fn stored_place(&self, id: TilesetId) -> Option<&TilesetPlace> {
        let lists = self
            .source
            .maps
            .values()
            .map(|map| &map.ids)
            .chain(self.source.templates.values().map(|template| &template.ids));
        let mut entries = lists.flat_map(|ids| &ids.entries);
        entries
            .find(|entry| entry.numbering.is_some_and(|numbering| numbering.tileset == id))
            .map(|entry| &entry.place)
    }

    /// Where a map is to find a tileset that it does not list yet. A new one gets a file if any other has one.
    pub fn place_for(&self, id: TilesetId, output: &mut Output) -> Result<TilesetPlace> {
        if let Some(place) = self.stored_place(id) {
            return Ok(place.clone());
        }
        // A tileset that came from a rule map has a file already.
        if let Some(file) = self.project.tileset(id).and_then(tileset_file).filter(|file| read::exists(file))
        {
            return Ok(TilesetPlace::File(file.into()));
        }
        let neighbours = self.source.tilesets.values().filter_map(|tileset| Some(&tileset.file.as_ref()?.0));
        match neighbours.min_by_key(|file| &file.path) {
            Some(neighbour) => Ok(TilesetPlace::File(self.write_file(id, neighbour, output)?)),
            None => Ok(TilesetPlace::Embedded),
        }
    }

    /// Writes a tileset's file beside that of another, and in its style.
    fn write_file(&self, id: TilesetId, neighbour: &SourceFile, output: &mut Output) -> Result<PathBuf> {
        let name = self
            .project
            .tileset(id)
            .map(|tileset| file_name_from(&tileset.name))
            .filter(|name| !name.is_empty());
        let wanted = neighbour.path.with_file_name(name.as_deref().unwrap_or("tileset"));
        let path = output.path_for(
            NewFile::Tileset(id),
            &wanted.with_extension(neighbour.path.extension().unwrap_or_default()),
        );
        if output.changes.get(&path).is_none() {
            let dialect = Dialect::of(&neighbour.text)?;
            let mut head =
                NodeText::root(&neighbour.text, &dialect)?.open()?.members(&["version", "tiledversion"]);
            if dialect.is_json() {
                head.insert("type".into(), "tileset".into());
            }
            let tileset = self.write(id, head, &dialect, path.parent().unwrap_or(Path::new("")), output)?;
            output.changes.create(path.clone(), neighbour.encode(&dialect.write_file("tileset", &tileset)));
        }
        Ok(path)
    }
}
