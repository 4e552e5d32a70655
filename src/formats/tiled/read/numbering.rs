//! Finds the tile that one of a map's ids means.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::error::{Error, Result, error};
use crate::formats::tiled::gid;
use crate::grid::{Cell, Size};
use crate::id::TilesetId;
use crate::tileset::Tile;

/// How one tileset numbers its tiles, from 0.
pub enum LocalIds {
    /// Row by row, on a sheet of this many columns and rows.
    Sheet(TilesetId, Size),
    /// A collection has a picture for each of these ids.
    Collection(TilesetId, BTreeSet<u32>),
    /// A collection with no pictures, for which there is no tileset.
    Empty,
}

impl LocalIds {
    pub fn tile(&self, id: u32) -> Option<Tile> {
        match self {
            Self::Sheet(tileset, size) if (id as usize) < size.area() => {
                Some(Tile::new(*tileset, Cell::new(id as i32 % size.width, id as i32 / size.width)))
            }
            Self::Collection(tileset, ids) if ids.contains(&id) => Some(Tile::of_picture(*tileset, id)),
            _ => None,
        }
    }
}

/// What a map needs to know of a tileset to place its tiles.
pub struct TilesetUse {
    pub ids: LocalIds,
    /// The point of a tile object that its position gives, as fractions of its width and height.
    pub alignment: [f64; 2],
}

/// The tilesets that one map or template lists, each with its first global id.
#[derive(Clone)]
pub struct GlobalIds(Arc<[(u32, Arc<TilesetUse>)]>);

impl GlobalIds {
    pub fn new(mut tilesets: Vec<(u32, Arc<TilesetUse>)>) -> Self {
        tilesets.sort_by_key(|&(first_gid, _)| first_gid);
        Self(tilesets.into())
    }

    pub fn find(&self, gid: u32) -> Result<(Tile, &TilesetUse)> {
        let id = gid::without_flips(gid);
        let candidates = &self.0[..self.0.partition_point(|&(first_gid, _)| first_gid <= id)];
        let Some((first_gid, tileset)) = candidates.last() else { return Err(no_such_tile(id, None)) };
        match tileset.ids.tile(id - first_gid) {
            Some(tile) => Ok((tile.flipped(gid::flips_of(gid)), tileset)),
            None => Err(no_such_tile(id, Some(&tileset.ids))),
        }
    }
}

fn no_such_tile(id: u32, nearest: Option<&LocalIds>) -> Error {
    match nearest {
        Some(LocalIds::Sheet(_, size)) if size.area() == 0 => {
            error!(
                "tile {id} is on a sheet whose image cannot be read, and whose size the file does not give"
            )
        }
        _ => error!("tile {id} is on none of the map's sheets"),
    }
}
