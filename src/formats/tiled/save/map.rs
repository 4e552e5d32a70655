//! Brings the text of one map up to date with its level, and starts the map of a new level.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use super::describer::Describer;
use super::layers::{LayerSaver, StoredLayers, stored_layers};
use super::new_ids::{ObjectIds, greatest_object_id, number_layers, number_objects};
use super::objects::ObjectSaver;
use super::output::Output;
use super::properties::patch_node;
use super::text::{Dialect, List, NodeText, OpenNode};
use super::tile_layers::{Frame, area_of};
use super::tilesets::TilesetSaver;
use crate::error::Result;
use crate::formats::shared::folder_of;
use crate::formats::tiled::handed_out::NewIds;
use crate::formats::tiled::node::{Take, node};
use crate::formats::tiled::notes::map_origin;
use crate::formats::tiled::numbering::GlobalIds;
use crate::formats::tiled::schema::was_infinite;
use crate::formats::tiled::source::MapSource;
use crate::grid::{MAX_SIDE, Size};
use crate::id::EntityId;
use crate::project::Level;
use crate::tileset::Tile;

const USUAL_CHUNK_SIZE: Size = Size::square(16);

/// A map's text, with what it was read as.
#[derive(Clone, Copy)]
pub struct StoredMap<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub level: &'a Level,
    pub tile_ids: &'a GlobalIds,
    pub made_up_ids: &'a BTreeSet<EntityId>,
}

impl<'a> StoredMap<'a> {
    pub fn of(map: &'a MapSource, level: &'a Level) -> Self {
        Self {
            path: &map.file.path,
            text: &map.file.text,
            level,
            tile_ids: &map.ids,
            made_up_ids: &map.made_up_ids,
        }
    }
}

pub struct MapSaver<'a> {
    pub tilesets: TilesetSaver<'a>,
    pub stored: StoredMap<'a>,
    pub level: &'a Level,
    /// The tiles that may be new to the map.
    pub placed: &'a BTreeSet<Tile>,
    /// Another map, whose style of tile data counts if this one has no tile layer.
    pub model: Option<StoredMap<'a>>,
}

impl MapSaver<'_> {
    /// Returns the map's new text.
    pub fn save(&self, output: &mut Output) -> Result<String> {
        let Self { tilesets, stored, level, placed, .. } = *self;
        let (dialect, json_root) = Dialect::with_json_root(stored.text)?;
        let root = NodeText::root(stored.text, &dialect)?;
        let mut map = root.open_with(json_root)?;

        let mut new_ids = output.handed_out.maps.remove(&level.id).unwrap_or_default();
        number_layers(&mut new_ids, level, stored.level, &map);
        number_objects(&mut new_ids, level, stored.level, stored.made_up_ids, &map);
        let tile_ids = tilesets.number_map(stored.tile_ids, level, placed, &mut new_ids.tilesets, output)?;

        let folder = folder_of(stored.path)?;
        let greatest_stored = greatest_object_id(stored.level, stored.made_up_ids);
        let object_ids = ObjectIds { new: &BTreeMap::new(), made_up: stored.made_up_ids, greatest_stored };
        let source = tilesets.source;
        let before =
            Describer { source, project: &source.baseline, level: stored.level, folder: &folder, object_ids };
        let object_ids = ObjectIds { new: &new_ids.objects, ..object_ids };
        let after = Describer { project: tilesets.project, level, object_ids, ..before };

        let layers = stored_layers(&map, stored.level)?;
        let model_dialect = self.model.map(|model| Dialect::of(model.text)).transpose()?;
        let model = match self.model.zip(model_dialect.as_ref()) {
            Some((model, dialect)) => first_tile_layer(
                model.level,
                &stored_layers(&NodeText::root(model.text, dialect)?.open()?, model.level)?,
            ),
            None => first_tile_layer(stored.level, &layers),
        };
        let frame = self.frame(&map, model)?;
        let is_reframed = frame.origin != frame.old_origin || frame.resized_from.is_some();
        let objects = ObjectSaver {
            before,
            after,
            dialect: &dialect,
            tile_ids: &tile_ids,
            differences: tilesets.differences,
            reaches_all: is_reframed
                || tile_ids.is_renumbered
                || level.projection() != stored.level.projection(),
        };
        let stated_size = map.members(&["width", "height"]);
        save_head(&mut map, &before, &after, &new_ids)?;
        tilesets.save_list(&mut map, &tile_ids, &after, output)?;
        LayerSaver { objects, frame, new_ids: &new_ids, stored: &layers, model, stated_size }
            .save(&mut map, output)?;
        if new_ids != NewIds::default() {
            output.handed_out.maps.insert(level.id, new_ids);
        }
        Ok(root.file_with(stored.text, &map.finish()))
    }

    fn frame(&self, map: &OpenNode, model: Option<NodeText>) -> Result<Frame> {
        let Self { level, stored, .. } = *self;
        let is_infinite = was_infinite(stored.level);
        let is_resized = !is_infinite && level.size != stored.level.size;
        Ok(Frame {
            old_origin: map_origin(stored.level),
            origin: map_origin(level),
            chunk_size: if is_infinite { Some(chunk_size(map, model)?) } else { None },
            resized_from: is_resized.then(|| {
                stored
                    .level
                    .projection()
                    .first_cell_of(level.projection(), level.position - stored.level.position)
            }),
        })
    }
}

fn save_head(map: &mut OpenNode, before: &Describer, after: &Describer, ids: &NewIds) -> Result<()> {
    let mut old_head = before.map()?;
    let mut head = after.map()?;
    // The size that an infinite map states has nothing to do with its tiles.
    if was_infinite(before.level) {
        old_head.extend(map.members(&["width", "height"]));
        head.extend(map.members(&["width", "height"]));
    }
    // Growing an infinite map moves the level's corner, from which this point is counted, but not the point.
    if before.level.parallax_origin == after.level.parallax_origin {
        for head in [&mut old_head, &mut head] {
            head.discard(&["parallaxoriginx", "parallaxoriginy"]);
            head.extend(map.members(&["parallaxoriginx", "parallaxoriginy"]));
        }
    }
    old_head.extend(map.members(&["nextlayerid", "nextobjectid"]));
    head.extend(map.members(&["nextlayerid", "nextobjectid"]));
    head.extend(node(json!({"nextlayerid": ids.next_layer, "nextobjectid": ids.next_object})));
    patch_node(map, "map", old_head, head)
}

fn first_tile_layer<'a>(level: &Level, layers: &StoredLayers<'a>) -> Option<NodeText<'a>> {
    level.layers.iter().find(|layer| layer.holds_tiles()).map(|layer| layers[&layer.id])
}

/// The size that the map's settings give its chunks, or else the size that they have.
pub fn chunk_size(map: &OpenNode, model: Option<NodeText>) -> Result<Size> {
    let settings = map.child("editorsettings").map(NodeText::open).transpose()?;
    let mut sample = settings.and_then(|settings| settings.child("chunksize"));
    if let (None, Some(layer)) = (sample, model) {
        sample = layer.open()?.items(List::Chunks)?.first().copied();
    }
    let size = sample.map(NodeText::open).transpose()?.map(|sample| area_of(&sample).size());
    Ok(size
        .filter(|size| size.area() > 0 && size.fits_in(Size::square(MAX_SIDE)))
        .unwrap_or(USUAL_CHUNK_SIZE))
}
