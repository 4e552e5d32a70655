//! Finding the LDtk tileset that has a tile, and adding it to the export on first use.

use std::sync::Arc;

use serde_json::{Value, json};

use super::atlas::{Entry, square_layout};
use super::exporter::Exporter;
use crate::error::Result;
use crate::grid::{Cell, Pixel, PixelRect};
use crate::tileset::{Flips, Sheet, Tile};

/// The bits of a tile's flips that LDtk has.
const MIRROR_BITS: u8 = 3;

/// Where a tile is in the export.
#[derive(Clone, Copy)]
pub struct Located {
    /// The index of its entry in the atlas.
    pub entry: usize,
    /// The flips that are not in that entry's pixels, and so are left to LDtk.
    pub flips: Flips,
}

impl Exporter<'_> {
    /// The designer's own sheets go along whether they are used or not.
    pub fn add_own_sheets(&mut self) -> Result<()> {
        for (index, atlas) in self.metadata.atlases.iter().enumerate() {
            self.uids.of(format!("atlas {index}"), Some(atlas));
        }
        for sheet in self.atlas.sheets.iter() {
            let is_usable = sheet.problem.is_none() && square_layout(sheet).is_some();
            if is_usable && !sheet.tileset.is_builtin() {
                self.locate(sheet.tile_at(Cell::ZERO))?;
            }
        }
        Ok(())
    }

    /// Returns `None` for a tile that lies beyond its sheet.
    pub fn locate(&mut self, tile: Tile) -> Result<Option<Located>> {
        let Some((sheet, _)) = self.atlas.sheets.locate(tile) else {
            self.report.note("left out tiles that lie beyond their sheet");
            return Ok(None);
        };
        let (baked, flips) = split_flips(tile.flips, sheet);
        let known = self
            .atlas
            .entries
            .iter()
            .position(|entry| entry.image.sheet.id == sheet.id && entry.image.baked == baked);
        let entry = match known {
            Some(index) => index,
            None => self.add_entry(sheet, baked)?,
        };
        Ok(Some(Located { entry, flips }))
    }

    fn add_entry(&mut self, sheet: &Sheet, baked: Option<Flips>) -> Result<usize> {
        let image = self.atlas.export(sheet, baked)?;
        let mut metadata = None;
        if baked.is_some() {
            self.report.note(
                "LDtk has only square tiles, and cannot turn them, so other tiles come from images made for it",
            );
        } else {
            metadata = self.metadata.tileset(sheet.id.tileset);
        }
        let index = self.atlas.entries.len();
        let uid = self.uids.of(format!("tileset {index}"), metadata);
        self.atlas.entries.push(Entry { uid, image });
        Ok(index)
    }

    /// The rectangle that shows a tile as an entity's picture, or null. LDtk cannot mirror it.
    pub fn tile_rect(&mut self, tile: Tile) -> Result<Value> {
        let Some((sheet, pixels)) = self.atlas.sheets.locate(tile) else { return Ok(Value::Null) };
        // A picture that is cut from an exported image needs no image of its own.
        let same_image =
            self.atlas.entries.iter().find(|entry| {
                entry.image.baked.is_none() && Arc::ptr_eq(&entry.image.sheet.image, &sheet.image)
            });
        if let Some(entry) = same_image
            && tile.flips == Flips::NONE
        {
            return Ok(rect_json(entry, pixels));
        }
        let Some(located) = self.locate(tile)? else { return Ok(Value::Null) };
        if located.flips != Flips::NONE {
            self.report.note("entities are no longer mirrored");
        }
        let entry = &self.atlas.entries[located.entry];
        let size = tile.flips.turn_pixel_size(pixels.size());
        let square = entry.image.pixels_of(tile);
        let corner = Pixel::new(square.min.x, square.max.y - size.height);
        Ok(rect_json(entry, PixelRect::from_origin_and_size(corner, size)))
    }
}

/// The flips that must be drawn into an image made for the export, if one is needed, and those left to LDtk.
fn split_flips(flips: Flips, sheet: &Sheet) -> (Option<Flips>, Flips) {
    if square_layout(sheet).is_none() {
        (Some(flips), Flips::NONE)
    } else if flips.has(Flips::DIAGONAL) {
        (Some(Flips::DIAGONAL), Flips::from_bits(flips.bits() & MIRROR_BITS))
    } else {
        (None, flips)
    }
}

fn rect_json(entry: &Entry, pixels: PixelRect) -> Value {
    json!({"tilesetUid": entry.uid, "x": pixels.min.x, "y": pixels.min.y, "w": pixels.width(), "h": pixels.height()})
}
