//! Brings a tileset's text up to date, in its own file or within a map, and writes new tilesets.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::differences::Differences;
use super::output::Output;
use super::properties::{add_properties, new_node, patch_node, take_list};
use super::text::{Dialect, Item, List, OpenNode};
use super::tile_entries::{TileEntries, save_tiles};
use super::tileset_ids::{AllTilesetIds, TilesetIds};
use super::wang_ids::renumber_wang_sets;
use super::wang_sets::{SetChanges, describe_old_marks, has_old_form, rewrite_sets};
use crate::error::{Context, Result};
use crate::field::{Field, Fields};
use crate::foreign::Foreign;
use crate::formats::shared::members_of;
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::source::Source;
use crate::formats::tiled::write::{self, NodeWriter};
use crate::grid::Cell;
use crate::id::{EntityId, TilesetId};
use crate::project::Project;
use crate::tileset::{ImageSource, Images, Sheet, Tile, TileInfo, Tileset};

/// These are spliced item by item, and not as members.
const WANG_MEMBERS: [&str; 2] = ["wangsets", "terrains"];

#[derive(Clone, Copy)]
pub struct TilesetSaver<'a> {
    pub source: &'a Source,
    pub project: &'a Project,
    pub ids: &'a AllTilesetIds,
    pub differences: &'a Differences,
}

impl TilesetSaver<'_> {
    /// Whether the text of a tileset that was read may have to change.
    pub fn reaches(&self, id: TilesetId) -> bool {
        if self.differences.is_empty() {
            return false;
        }
        let Some(tileset) = self.project.tileset(id) else { return false };
        let has_changed_class = |info: &TileInfo| {
            self.source
                .baseline
                .kind_named(&info.name)
                .is_some_and(|kind| self.differences.kinds.contains(&kind.id))
        };
        let reaches_tile =
            |info: &TileInfo| !info.fields.is_empty() && (self.differences.enums || has_changed_class(info));
        self.differences.tilesets.contains(&id) || tileset.tiles.values().any(reaches_tile)
    }

    /// `node` is the tileset as it was read, from a file in `folder`.
    pub fn patch(
        &self,
        node: &mut OpenNode,
        id: TilesetId,
        folder: &Path,
        output: &mut Output,
    ) -> Result<()> {
        let baseline = &self.source.baseline;
        let (Some(old), Some(tileset), Some(stored), Some(&ids)) = (
            baseline.tileset(id),
            self.project.tileset(id),
            self.source.tilesets.get(&id),
            self.ids.get(&id),
        ) else {
            return Ok(());
        };
        let old_ids = TilesetIds { numbering: stored.numbering, id_count: stored.id_count };
        // Images are decoded only if something that follows from them can have changed.
        let with_images = old.images != tileset.images || ids != old_ids;
        let old_describer = TilesetDescriber {
            source: self.source,
            project: baseline,
            folder,
            numbering: stored.numbering,
            stored: Some(old),
        };
        let describer = TilesetDescriber { project: self.project, numbering: ids.numbering, ..old_describer };
        let (mut before, mut old_tiles) = old_describer.describe(old, with_images, output)?;
        let (mut after, tiles) = describer.describe(tileset, with_images, output)?;

        let sets = SetChanges { before: &old.wang_sets, after: &tileset.wang_sets, numbering: ids.numbering };
        let has_new_ids = ids.numbering != stored.numbering;
        let rewritten = (!sets.is_empty() && (has_new_ids || has_old_form(node)?)).then(|| after.clone());
        if let Some(terrain_types) = old.wang_set(0)
            && rewritten.is_some()
            && !node.items(List::Terrains)?.is_empty()
        {
            describe_old_marks(&mut old_tiles, terrain_types);
        }

        before.discard(&WANG_MEMBERS);
        after.discard(&WANG_MEMBERS);
        if with_images {
            // The file's own numbers may be out of date, and old files do without them.
            before.discard(&["imagewidth", "imageheight", "tilecount", "columns"]);
            after.retain(|key, _| {
                !matches!(key.as_str(), "tilecount" | "columns") || node.text(key).is_some()
            });
        }
        patch_node(node, "tileset", before, after)?;
        let entries = TileEntries {
            before: old_tiles,
            after: tiles,
            old_numbering: stored.numbering,
            numbering: ids.numbering,
        };
        let mut lost_count = save_tiles(node, entries).within(|| format!("tileset \"{}\"", tileset.name))?;
        if let Some(description) = rewritten {
            rewrite_sets(node, description)?;
        } else if has_new_ids {
            lost_count += renumber_wang_sets(node, stored.numbering, ids.numbering)?;
        } else if !sets.is_empty() {
            sets.save(node)?;
        }
        if lost_count > 0 {
            let name = &tileset.name;
            output.report.note(format!(
                "tileset \"{name}\" has fewer columns now, so what it said of the tiles in the others is gone"
            ));
        }
        Ok(())
    }

    /// A whole tileset, for a file in `folder`. `head` has the members that say where it is, such as `firstgid`.
    pub fn write(
        &self,
        id: TilesetId,
        mut head: Node,
        dialect: &Dialect,
        folder: &Path,
        output: &mut Output,
    ) -> Result<Node> {
        let (Some(tileset), Some(ids)) = (self.project.tileset(id), self.ids.get(&id)) else {
            return Ok(head);
        };
        let describer = TilesetDescriber {
            source: self.source,
            project: self.project,
            folder,
            numbering: ids.numbering,
            stored: None,
        };
        let (members, tiles) = describer.describe(tileset, true, output)?;
        head.extend(members);
        if !tiles.is_empty() {
            head.insert(
                "tiles".into(),
                tiles.into_values().map(|tile| Value::from(dialect.with_class_key(tile))).collect(),
            );
        }
        Ok(head)
    }

    /// The entry of a map's list that embeds a tileset.
    pub fn embed(
        &self,
        id: TilesetId,
        head: Node,
        dialect: &Dialect,
        folder: &Path,
        output: &mut Output,
    ) -> Result<Item<'static>> {
        new_node(dialect, "tileset", self.write(id, head, dialect, folder, output)?, |_| Ok(()))
    }
}

#[derive(Clone, Copy)]
struct TilesetDescriber<'a> {
    source: &'a Source,
    project: &'a Project,
    folder: &'a Path,
    numbering: Numbering,
    /// The tileset that is being patched. Its embedded images, and the shapes that Warren cannot edit, are not described.
    stored: Option<&'a Tileset>,
}

impl write::Numbering for TilesetDescriber<'_> {
    fn gid(&self, _: Tile) -> Option<u32> {
        None
    }

    fn local_id(&self, tile: Tile) -> Option<u32> {
        self.numbering.id(tile)
    }

    fn object_id(&self, _: EntityId) -> Option<u32> {
        None
    }
}

impl TilesetDescriber<'_> {
    fn nodes(&self) -> NodeWriter<'_> {
        NodeWriter {
            project: self.project,
            level: &self.project.levels[0],
            numbering: self,
            folder: self.folder,
        }
    }

    /// The tileset without its tiles, and each tile that it says anything about.
    fn describe(
        &self,
        tileset: &Tileset,
        with_images: bool,
        output: &mut Output,
    ) -> Result<(Node, BTreeMap<Cell, Node>)> {
        let sheets = if with_images { output.sheets_of(tileset) } else { Vec::new() };
        let kept_images = self.stored.map(Tileset::sources).unwrap_or_default();
        let mut image_of = |sheet: &Sheet| {
            let is_kept =
                matches!(sheet.source(), ImageSource::Embedded(_)) && kept_images.contains(&sheet.source());
            if is_kept { Ok(String::new()) } else { output.image_reference(sheet, self.folder) }
        };
        let bare = Tileset { tiles: Arc::default(), ..tileset.clone() };
        let mut head = self.nodes().tileset(&bare, &sheets, &mut image_of)?;
        let mut tiles = BTreeMap::new();
        for tile in take_list(&mut head, "tiles") {
            let place = tile.get("id").and_then(Value::as_u64).and_then(|id| self.numbering.tile(id as u32));
            tiles.extend(place.map(|place| (place.at(), tile)));
        }
        if let Images::Collection(pictures) = &tileset.images {
            for &number in pictures.keys() {
                let at = Tile::of_picture(tileset.id, number).at();
                tiles.entry(at).or_default().insert("id".into(), number.into());
            }
        }
        let plain = TileInfo::default();
        for at in tileset.tiles.keys().copied().chain(tileset.weighted_wang_tiles()) {
            if let Some(tile) = self.tile(&bare, at, tileset.tiles.get(&at).unwrap_or(&plain))? {
                tiles.entry(at).or_default().extend(tile);
            }
        }
        Ok((head, tiles))
    }

    /// A tile with only the properties that its class does not give it.
    fn tile(&self, tileset: &Tileset, at: Cell, info: &TileInfo) -> Result<Option<Node>> {
        let nodes = self.nodes();
        let mut without_fields = TileInfo { fields: Fields::new(), solid: false, ..info.clone() };
        if let (Some(_), Some(mut members)) = (self.stored, members_of(&info.foreign).cloned()) {
            members.shift_remove("objectgroup");
            without_fields.foreign = Foreign::new(members);
        }
        let alone = Tileset { tiles: BTreeMap::from([(at, without_fields)]).into(), ..tileset.clone() };
        let Some(mut tile) = nodes.tile(&alone, Tile::new(tileset.id, at)) else { return Ok(None) };
        let mut info = info.clone();
        if info.solid {
            info.fields.insert("solid".into(), Field::Bool(true));
        }
        add_properties(
            &mut tile,
            self.source.own_properties_of_tile(self.project, &info, &|field| nodes.typed_value(field))?,
        );
        // An id alone says nothing.
        Ok((tile.len() > 1).then_some(tile))
    }
}
