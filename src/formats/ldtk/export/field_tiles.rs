//! The tiles in fields, as rectangles of LDtk's tilesets.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::exporter::Exporter;
use crate::error::Result;
use crate::field::TileBlock;
use crate::grid::PixelSize;
use crate::tileset::{ImageSource, SheetLayout, Tile};

impl Exporter<'_> {
    /// The rectangles of the blocks that lie on one tileset: the one with the `imported` uid, or else the first block's.
    pub fn tile_rects(
        &mut self,
        blocks: IndexSet<TileBlock>,
        imported: &Value,
    ) -> Result<IndexMap<TileBlock, Value>> {
        let mut rects = IndexMap::new();
        for block in blocks {
            rects.insert(block, self.block_rect(block)?);
        }
        rects.retain(|_, rect| rect.is_object());
        let uids: Vec<_> = rects.values().map(|rect| rect["tilesetUid"].clone()).collect();
        let uid = uids.iter().find(|&uid| uid == imported).or(uids.first());
        rects.retain(|_, rect| Some(&rect["tilesetUid"]) == uid);
        Ok(rects)
    }

    /// The rectangle that a block covers, or null if the export has no such tiles.
    fn block_rect(&mut self, block: TileBlock) -> Result<Value> {
        if self.project.tileset(block.tileset).is_none() {
            return Ok(self.icon_rect(block).unwrap_or_default());
        }
        let mut rect = self.tile_rect(Tile::new(block.tileset, block.cells.min))?;
        let last = self.tile_rect(Tile::new(block.tileset, block.last_cell()))?;
        if rect.is_object() && rect["tilesetUid"] == last["tilesetUid"] {
            let number = |rect: &Value, key: &str| rect[key].as_i64().unwrap_or(0);
            for (start, length) in [("x", "w"), ("y", "h")] {
                rect[length] = (number(&last, start) + number(&last, length) - number(&rect, start)).into();
            }
        }
        Ok(rect)
    }

    /// LDtk's own icons have no file, so they are no tileset of the project.
    fn icon_rect(&self, block: TileBlock) -> Option<Value> {
        let def = self.metadata.tileset(block.tileset)?;
        let number = |key: &str| i32::from(def.get(key).and_then(Value::as_u64).unwrap_or(0) as u16);
        let layout = SheetLayout {
            margin: number("padding"),
            spacing: number("spacing"),
            ..SheetLayout::new(ImageSource::Missing("".into()), PixelSize::splat(number("tileGridSize")))
        };
        let pixels = layout.pixels_of(block.cells.min).union(&layout.pixels_of(block.last_cell()));
        Some(json!({
            "tilesetUid": def.get("uid")?,
            "x": pixels.min.x,
            "y": pixels.min.y,
            "w": pixels.width(),
            "h": pixels.height(),
        }))
    }
}
