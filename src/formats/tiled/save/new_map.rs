//! The map of a new level. It starts as an empty one in the style of another, and is then saved like any map.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::json;

use super::describer::Describer;
use super::global_ids::MapTileIds;
use super::map::{MapSaver, StoredMap};
use super::new_ids::ObjectIds;
use super::output::Output;
use super::text::{Dialect, NodeText};
use super::tilesets::TilesetSaver;
use crate::error::{Result, error};
use crate::field::Fields;
use crate::formats::shared::folder_of;
use crate::formats::tiled::node::Take;
use crate::formats::tiled::notes;
use crate::formats::tiled::numbering::{GlobalIds, TilesetPlace};
use crate::formats::tiled::source::{MapSource, Source};
use crate::grid::Pixel;
use crate::project::{Layer, Level};
use crate::tileset::Tile;

/// The members that a new map takes from the one whose style it has.
const HABITS: [&str; 3] = ["version", "tiledversion", "compressionlevel"];

impl Source {
    /// The map that a level is most likely made from: the one of its syntax that shares the most layers with it.
    fn model_for(&self, level: &Level, path: &Path) -> Option<(&MapSource, &Level)> {
        let maps =
            self.baseline.levels.iter().filter_map(|opened| Some((self.maps.get(&opened.id)?, &***opened)));
        let likeness = |&(map, opened): &(&MapSource, &Level)| {
            let is_shared =
                |layer: &&Layer| opened.layer(layer.id).is_some_and(|old| old.foreign == layer.foreign);
            (map.file.path.extension() == path.extension(), level.layers.iter().filter(is_shared).count())
        };
        maps.rev().max_by_key(likeness)
    }
}

pub fn write_map(
    tilesets: TilesetSaver,
    level: &Level,
    placed: &BTreeSet<Tile>,
    path: &Path,
    output: &mut Output,
) -> Result<()> {
    let source = tilesets.source;
    let (model_map, model_level) =
        source.model_for(level, path).ok_or_else(|| error!("there is no map to go by"))?;
    let model = StoredMap::of(model_map, model_level);
    let level = at_origin(level);
    let blank = Level { fields: Fields::new(), layers: Vec::new(), ..level.clone() };
    let folder = folder_of(path)?;
    let object_ids = ObjectIds { new: &BTreeMap::new(), made_up: &BTreeSet::new(), greatest_stored: 0 };
    let describer =
        Describer { source, project: &source.baseline, level: &blank, folder: &folder, object_ids };

    let dialect = Dialect::of(model.text)?;
    let mut head = describer.map()?;
    head.discard(&HABITS);
    head.extend(NodeText::root(model.text, &dialect)?.open()?.members(&HABITS));
    head.extend([("nextlayerid".into(), json!(1)), ("nextobjectid".into(), json!(1))]);
    head.extend([("tilesets".into(), json!([])), ("layers".into(), json!([]))]);
    let text = dialect.write_file("map", &head);

    // The map lists the tileset files that its model does, whether or not it uses them yet.
    let no_ids = GlobalIds::default();
    let mut shared_ids = MapTileIds::new(&no_ids, tilesets.ids);
    for entry in model.tile_ids.entries.iter().filter(|entry| matches!(entry.place, TilesetPlace::File(_))) {
        if let Some(numbering) = entry.numbering.filter(|numbering| !shared_ids.lists(numbering.tileset)) {
            shared_ids.add(numbering.tileset, entry.place.clone(), placed)?;
        }
    }
    let root = NodeText::root(&text, &dialect)?;
    let mut map = root.open()?;
    tilesets.save_list(&mut map, &shared_ids, &describer, output)?;
    let text = root.file_with(&text, &map.finish());

    let stored = StoredMap {
        path,
        text: &text,
        level: &blank,
        tile_ids: &shared_ids.new,
        made_up_ids: &BTreeSet::new(),
    };
    let saved = MapSaver { tilesets, stored, level: &level, placed, model: Some(model) }.save(output)?;
    output.changes.create(path.into(), model_map.file.encode(&saved));
    Ok(())
}

/// A copy of an infinite map counts its cells from its own corner, wherever in the world it has been put.
fn at_origin(level: &Level) -> Level {
    Level { position: Pixel::zero(), foreign: notes::without(&level.foreign, "placement"), ..level.clone() }
}
