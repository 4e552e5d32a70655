//! A project's images, and the part of one that each tile shows.

use std::collections::HashMap;
use std::sync::Arc;

use super::geometry::Rect;
use super::image::Image;
use super::image_files::ImageFiles;
use crate::grid::{Cell, PixelRect};
use crate::id::TilesetId;
use crate::read::Storage;
use crate::tileset::{Cut, Flips, Sheet, SheetId, Sheets, Tile, Tileset};

/// Names one tile of a tileset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct TileId {
    /// An index into [`Map::tilesets`](crate::Map::tilesets).
    pub tileset: usize,
    /// Its column on the sheet or, in a collection, its number.
    pub column: u32,
    /// Its row on the sheet. In a collection it is 0.
    pub row: u32,
}

impl TileId {
    /// The tile at a place on a tileset. It need not exist.
    pub const fn new(tileset: usize, column: u32, row: u32) -> Self {
        Self { tileset, column, row }
    }
}

/// What a tile looks like: a part of an image, perhaps flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// The tile, for [`Map::tile_info`](crate::Map::tile_info).
    pub tile: TileId,
    /// An index into [`Map::images`](crate::Map::images).
    pub image: usize,
    /// The source rectangle on that image.
    pub source: Rect<u32>,
    /// Mirrored left to right.
    pub flip_x: bool,
    /// Mirrored top to bottom.
    pub flip_y: bool,
    /// x and y swapped, before either mirror.
    pub transpose: bool,
}

impl Picture {
    pub(super) fn flips(self) -> Flips {
        let mut flips = Flips::NONE;
        for (is_on, flip) in [
            (self.transpose, Flips::DIAGONAL),
            (self.flip_x, Flips::HORIZONTAL),
            (self.flip_y, Flips::VERTICAL),
        ] {
            if is_on {
                flips = flips.then(flip);
            }
        }
        flips
    }
}

#[derive(Debug)]
pub struct Art {
    pub sheets: Sheets,
    /// Sheets that are cut from the same pixels share one.
    pub images: Vec<Image>,
    image_indices: HashMap<SheetId, usize>,
    tileset_ids: Vec<TilesetId>,
}

impl Art {
    pub fn load(tilesets: &[Tileset], files: &ImageFiles) -> Self {
        let sheets = Storage::Disk.run(|| Sheets::load(tilesets));
        let mut images = Vec::new();
        let mut image_indices = HashMap::new();
        let mut by_address = HashMap::new();
        for sheet in sheets.iter() {
            let index = by_address.entry(Arc::as_ptr(&sheet.image)).or_insert_with(|| {
                images.push(Image::of(sheet, files));
                images.len() - 1
            });
            image_indices.insert(sheet.id, *index);
        }
        Self {
            sheets,
            images,
            image_indices,
            tileset_ids: tilesets.iter().map(|tileset| tileset.id).collect(),
        }
    }

    pub fn image_of(&self, sheet: &Sheet) -> usize {
        self.image_indices[&sheet.id]
    }

    /// There is none for a tile that lies beyond its sheet.
    pub fn picture(&self, tile: Tile) -> Option<Picture> {
        let sheet = self.sheets.sheet_of(tile)?;
        let tileset = self.tileset_ids.iter().position(|&id| id == tile.tileset)?;
        let id = match sheet.id.picture {
            Some(number) => TileId::new(tileset, number, 0),
            None => TileId::new(tileset, tile.column.into(), tile.row.into()),
        };
        Some(Picture {
            tile: id,
            image: self.image_of(sheet),
            source: Rect::of_pixels(source_of(sheet, tile)?),
            flip_x: tile.flips.has(Flips::HORIZONTAL),
            flip_y: tile.flips.has(Flips::VERTICAL),
            transpose: tile.flips.has(Flips::DIAGONAL),
        })
    }

    pub fn tile_of(&self, id: TileId) -> Option<Tile> {
        let tileset = *self.tileset_ids.get(id.tileset)?;
        if self.sheets.first_of(tileset)?.id.picture.is_some() {
            let sheet = self.sheets.get(SheetId { tileset, picture: Some(id.column) })?;
            return (id.row == 0).then(|| sheet.tile_at(Cell::ZERO));
        }
        let at = Cell::new(id.column.try_into().ok()?, id.row.try_into().ok()?);
        Tile::is_place(at).then(|| Tile::new(tileset, at))
    }
}

/// Without its image a tile is where its tileset says, since the game may have loaded that image itself.
fn source_of(sheet: &Sheet, tile: Tile) -> Option<PixelRect> {
    match &sheet.cut {
        _ if sheet.problem.is_none() => sheet.pixels_of(tile),
        Cut::Grid(layout) => Some(layout.pixels_of(tile.at())),
        Cut::Picture(picture) => Some(picture.crop.unwrap_or(PixelRect::from_size(picture.placeholder_size))),
    }
}
