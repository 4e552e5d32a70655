//! The ids and file names that saving has given to new things. Later saves give each thing the same one again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::id::{EntityId, LayerId, LevelId, TilesetId};
use crate::tileset::SheetId;

#[derive(Clone, Debug, Default)]
pub struct HandedOut {
    pub maps: BTreeMap<LevelId, NewIds>,
    pub files: BTreeMap<NewFile, PathBuf>,
}

/// What a file is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NewFile {
    Map(LevelId),
    Tileset(TilesetId),
    Image(SheetId),
}

/// The ids that one map did not have when it was opened.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NewIds {
    pub layers: BTreeMap<LayerId, u32>,
    pub objects: BTreeMap<EntityId, u32>,
    /// The map's counters, once they have moved. They never go back, so that no id is used twice.
    pub next_layer: Option<u32>,
    pub next_object: Option<u32>,
    /// The tilesets that were added to the map's list, in that order.
    pub tilesets: Vec<TilesetId>,
}
