//! What describing any part of a level as a node needs. The files beside this one each add the methods for a part.

use std::path::Path;

use crate::formats::tiled::notes::map_corner;
use crate::grid::PixelOffset;
use crate::id::EntityId;
use crate::project::{Level, Project};
use crate::tileset::Tile;

/// The ids that one file gives to tiles and objects. Each is `None` for something that the file does not have.
pub trait Numbering {
    /// A tile's global id, with its flips.
    fn gid(&self, tile: Tile) -> Option<u32>;
    /// A tile's id within its tileset.
    fn local_id(&self, tile: Tile) -> Option<u32>;
    fn object_id(&self, entity: EntityId) -> Option<u32>;
}

#[derive(Clone, Copy)]
pub struct NodeWriter<'a> {
    pub project: &'a Project,
    /// The level that the map is made from.
    pub level: &'a Level,
    pub numbering: &'a dyn Numbering,
    /// The folder of the file that the nodes go into.
    pub folder: &'a Path,
}

impl NodeWriter<'_> {
    /// Where the level's top-left corner is on the map.
    pub(super) fn origin(self) -> PixelOffset {
        map_corner(self.level)
    }
}
