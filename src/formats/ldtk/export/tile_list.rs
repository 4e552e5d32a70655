//! The tiles of one layer instance. They get the shape of LDtk's only as they are written.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::atlas::ExportedImage;
use super::rule::opacity;
use super::stack::Tiles;
use crate::formats::ldtk::layout::Layout;
use crate::formats::ldtk::origin::Origin;
use crate::formats::ldtk::schema;
use crate::formats::shared::{Contents, write_in_blocks};
use crate::grid::{Cell, CellSize, PixelSize, Rect};

const TILES_IN_BLOCK: usize = 8192;

pub struct TileList {
    /// A placement's rule is the uid that the rule is written with.
    pub tiles: Arc<Tiles>,
    /// The layer's cells. Tiles beyond them are left out.
    pub area: Rect,
    pub cell_size: PixelSize,
    pub image: Arc<ExportedImage>,
    /// Hand work is listed by cell, and the tiles of rules in drawing order.
    pub is_by_hand: bool,
    /// The opacities that the file states for its rules, by their uids.
    pub opacities: HashMap<u32, f64>,
    /// Older versions state an opacity only for a tile that is faded.
    pub states_every_opacity: bool,
}

impl TileList {
    pub fn to_vec(&self) -> Vec<schema::Tile> {
        self.order().into_iter().map(|(_, position)| self.tile(position)).collect()
    }

    pub fn into_text(self, layout: &Layout, indentation: &str) -> Contents {
        if self.shown().nth(TILES_IN_BLOCK).is_none() {
            return layout.tiles(&self.to_vec(), indentation).into();
        }
        let separator = layout.separator(indentation);
        let own_layout = layout.clone();
        let items = Contents::streamed(move |sink| {
            let order = self.order();
            write_in_blocks(sink, order.len(), TILES_IN_BLOCK, |indices, bytes| {
                for index in indices {
                    if index > 0 {
                        bytes.extend_from_slice(separator.as_bytes());
                    }
                    let (_, position) = order[index];
                    own_layout.push_tile(&self.tile(position), bytes);
                }
            })
        });
        layout.list([items], indentation)
    }

    /// For each tile within the layer, the index of its cell and its position in `tiles`.
    fn shown(&self) -> impl Iterator<Item = (u32, u32)> {
        let inside = self.tiles.iter().zip(0..).filter(|((anchor, _), _)| self.area.contains(*anchor));
        inside.map(|((anchor, _), position)| (self.index_of(*anchor), position))
    }

    /// Like [`Self::shown`], in the order of the file.
    fn order(&self) -> Vec<(u32, u32)> {
        let mut order = Vec::with_capacity(self.tiles.len());
        order.extend(self.shown());
        if self.is_by_hand {
            order.par_sort_unstable_by_key(|&(cell, position)| u64::from(cell) << 32 | u64::from(position));
        }
        order
    }

    fn index_of(&self, cell: Cell) -> u32 {
        (cell.y * self.area.max.x + cell.x) as u32
    }

    fn tile(&self, position: u32) -> schema::Tile {
        let (anchor, placement) = self.tiles[position as usize];
        let cell = self.index_of(anchor);
        let stated = placement.rule.and_then(|rule| self.opacities.get(&rule.0).copied());
        let is_opaque = placement.alpha == u8::MAX;
        let opacity = if is_opaque && stated.is_none() { 1.0 } else { opacity(placement.alpha, stated) };
        schema::Tile {
            px: (self.cell_size.corner_of(anchor) + placement.shift).to_array(),
            src: Some(self.image.pixels_of(placement.tile).min.to_array()),
            flips: placement.tile.flips.bits(),
            id: self.image.tile_id(placement.tile),
            origin: placement.rule.map_or(Origin::Hand { cell }, |rule| Origin::Rule { uid: rule.0, cell }),
            opacity: (self.states_every_opacity || !is_opaque).then_some(opacity),
        }
    }
}
