//! Finding the LDtk tileset that has a tile, and adding it to the export on first use.

use std::sync::Arc;

use serde_json::{Value, json};

use super::atlas::{Entry, square_layout};
use super::exporter::Exporter;
use crate::error::Result;
use crate::formats::ldtk::conventions::MIRROR_BITS;
use crate::formats::shared::Members;
use crate::grid::{Pixel, PixelRect};
use crate::tileset::{Flips, Images, Sheet, Tile, Tileset};

const BEYOND_SHEET: &str = "left out tiles that lie beyond their sheet";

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
        for tileset in self.project.tilesets.iter() {
            let is_in_file = self.is_in_place() && self.metadata.tileset(tileset.id).is_some();
            if self.add_stated(tileset) || tileset.layout().is_none() || tileset.is_builtin() && !is_in_file {
                continue;
            }
            let sheets = self.atlas.sheets();
            let Some(sheet) = sheets.first_of(tileset.id) else { continue };
            if square_layout(sheet).is_some() && (sheet.problem.is_none() || is_in_file) {
                self.add_entry(sheet, None)?;
            }
        }
        Ok(())
    }

    fn add_stated(&mut self, tileset: &Tileset) -> bool {
        let Some(metadata) = self.metadata.tileset(tileset.id) else { return false };
        let uid = self.uids.of(format!("tileset {}", tileset.id), Some(metadata));
        let opaque_tiles = self.metadata.opaque_tiles.get(&uid).cloned().unwrap_or_default();
        let Some(image) = self.atlas.stated(tileset, metadata, opaque_tiles) else { return false };
        self.atlas.entries.push(Entry { uid, image: Arc::new(image), metadata: Some(metadata) });
        true
    }

    /// Returns `None` for a tile that lies beyond its sheet.
    pub fn locate(&mut self, tile: Tile) -> Result<Option<Located>> {
        let plain = self
            .atlas
            .entries
            .iter()
            .position(|entry| entry.image.is_for(tile) && entry.image.baked.is_none());
        if let Some(entry) = plain.filter(|_| !tile.flips.has(Flips::DIAGONAL)) {
            if self.atlas.entries[entry].image.has_room_for(tile) {
                return Ok(Some(Located { entry, flips: tile.flips }));
            }
            self.note_if_outgrown(tile, entry);
            self.report.note(BEYOND_SHEET);
            return Ok(None);
        }
        let sheets = self.atlas.sheets();
        let Some((sheet, _)) = sheets.locate(tile) else {
            self.report.note(BEYOND_SHEET);
            return Ok(None);
        };
        let (baked, flips) = split_flips(tile.flips, sheet);
        let known = self
            .atlas
            .entries
            .iter()
            .position(|entry| entry.image.is_for(tile) && entry.image.baked == baked);
        let entry = match known {
            Some(index) => index,
            None => self.add_entry(sheet, baked)?,
        };
        Ok(Some(Located { entry, flips }))
    }

    /// Notes a tile that the image has, but that lies beyond the size which the file states for it.
    pub fn note_if_outgrown(&mut self, tile: Tile, entry: usize) {
        if !self.atlas.entries[entry].image.has_room_for(tile)
            && self.atlas.sheets().locate(tile).is_some_and(|(sheet, _)| sheet.problem.is_none())
        {
            self.atlas.outgrown.insert(tile.tileset);
        }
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
        let is_copy = baked.is_some() || sheet.source().is_builtin() || sheet.cut.is_derived();
        if self.is_in_place() && metadata.is_none() && is_copy {
            // An earlier save may have defined a tileset for this image.
            let has_file =
                |def: &&Members| def.get("relPath").and_then(Value::as_str) == image.file.as_deref();
            let side = image.layout.tile_size.width;
            metadata = self
                .metadata
                .tilesets()
                .filter(has_file)
                .find(|def| def.get("tileGridSize") == Some(&side.into()));
        }
        let key = format!("tileset {} {:?} {:?}", sheet.id.tileset, sheet.id.picture, baked.map(Flips::bits));
        let uid = self.uids.of(key, metadata);
        self.atlas.entries.push(Entry { uid, image: Arc::new(image), metadata });
        Ok(self.atlas.entries.len() - 1)
    }

    /// The entry and the pixels of an unturned tile, or of a picture that is cut from an entry's image.
    fn pixels_on_entry(&self, tile: Tile) -> Option<(&Entry<'_>, PixelRect)> {
        let mut plain = self.atlas.entries.iter().filter(|entry| entry.image.baked.is_none());
        match &self.project.tileset(tile.tileset)?.images {
            Images::Collection(pictures) => {
                let picture = pictures.get(&tile.picture_number())?;
                let entry = plain.find(|entry| entry.image.layout.image == picture.image)?;
                let pixels = picture.crop.unwrap_or(PixelRect::from_size(entry.image.size));
                (picture.stretch.is_none() && picture.key_colour.is_none()).then_some((entry, pixels))
            }
            _ => {
                plain.find(|entry| entry.image.is_for(tile)).map(|entry| (entry, entry.image.pixels_of(tile)))
            }
        }
    }

    /// The rectangle that shows a tile as an entity's picture, or null. LDtk cannot mirror it.
    pub fn tile_rect(&mut self, tile: Tile) -> Result<Value> {
        if tile.flips == Flips::NONE
            && let Some((entry, pixels)) = self.pixels_on_entry(tile)
        {
            return Ok(rect_json(entry, pixels));
        }
        let Some((_, pixels)) = self.atlas.sheets().locate(tile) else { return Ok(Value::Null) };
        let Some(located) = self.locate(tile)? else { return Ok(Value::Null) };
        if located.flips != Flips::NONE {
            self.report.note("LDtk does not mirror entities");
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
