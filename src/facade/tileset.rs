//! A project's tilesets, and what the designer has said about their tiles.

use super::art::{Picture, TileId};
use super::fields::{FieldReader, Fields};
use super::geometry::Shape;
use super::map::Map;
use super::surface::Surface;
use crate::grid::{Cell, PixelSize};
use crate::tileset::{self, Sheet, Tile};

/// A sheet that is cut into equal tiles, a collection with a picture for each tile, or the picture of an image layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tileset {
    /// The designer's name for it.
    pub name: String,
    /// A sheet's index into [`Map::images`]. Of any other tileset, ask each tile.
    pub image: Option<usize>,
    /// A sheet's columns and rows. They are 0 for any other tileset, and if the image could not be read.
    pub size: [u32; 2],
    /// The width and height of a sheet's tiles in pixels, or else of the largest picture.
    pub tile_size: [u32; 2],
    /// How far its tiles are drawn from where they stand, in pixels. Sprites have this counted in.
    pub offset: [i32; 2],
    /// Every picture of a collection. Of a sheet, the tiles that have a name, fields, an animation or collision of their own.
    pub tiles: Vec<TileInfo>,
}

/// All that is known of one tile of a tileset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileInfo {
    /// Its id, image and source rectangle.
    pub picture: Picture,
    /// Its own name, which Tiled calls its class, or else that of a slot that is bound to it.
    pub name: Option<String>,
    /// Nothing walks through a cell that it is on.
    pub solid: bool,
    /// What it is to a player otherwise.
    pub surface: Surface,
    /// These frames show in place of it, in a loop. [`Map::animated`] picks the one for a time.
    pub animation: Vec<Frame>,
    /// Its collision shapes, in pixels from its top-left corner. [`Map::shapes_of`] places them in a level.
    pub shapes: Vec<Shape>,
    /// Its own values, over those of its class.
    pub fields: Fields,
}

/// One picture of a tile's animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// What shows.
    pub picture: Picture,
    /// For how long it shows.
    pub milliseconds: u32,
}

impl Map {
    /// Every tileset of the project.
    pub fn tilesets(&self) -> Vec<Tileset> {
        let reader = FieldReader::new(self);
        self.tiled.project().tilesets.iter().map(|tileset| self.describe_tileset(tileset, &reader)).collect()
    }

    /// Any tile of a tileset, unless it lies beyond its sheet. It is too slow to call for each tile of each frame.
    pub fn tile_info(&self, tile: TileId) -> Option<TileInfo> {
        self.describe_tile(self.art().tile_of(tile)?, &FieldReader::new(self))
    }

    fn describe_tileset(&self, tileset: &tileset::Tileset, reader: &FieldReader<'_>) -> Tileset {
        let sheets = self.art().sheets.of_tileset(tileset.id);
        let cut_sheet = sheets.first().filter(|sheet| !sheet.is_picture());
        let tiles: Vec<_> = match cut_sheet {
            Some(sheet) => tileset.tiles.keys().map(|&at| sheet.tile_at(at)).collect(),
            None => sheets.iter().map(|sheet| sheet.tile_at(Cell::ZERO)).collect(),
        };
        let size = cut_sheet.filter(|sheet| sheet.problem.is_none()).map(Sheet::size_in_tiles);
        let largest = sheets.iter().map(Sheet::tile_size).reduce(PixelSize::max);
        Tileset {
            name: tileset.name.clone(),
            image: cut_sheet.map(|sheet| self.art().image_of(sheet)),
            size: size.map_or([0; 2], |size| [size.width as u32, size.height as u32]),
            tile_size: largest.unwrap_or_default().to_u32().to_array(),
            offset: tileset.offset.to_array(),
            tiles: tiles.into_iter().filter_map(|tile| self.describe_tile(tile, reader)).collect(),
        }
    }

    fn describe_tile(&self, tile: Tile, reader: &FieldReader<'_>) -> Option<TileInfo> {
        let project = self.tiled.project();
        let plain = tileset::TileInfo::default();
        let info = project.tile_info(tile).unwrap_or(&plain);
        let frames = info.animation.iter().filter_map(|frame| {
            let picture = self.art().picture(Tile::new(tile.tileset, frame.at))?;
            Some(Frame { picture, milliseconds: frame.milliseconds })
        });
        Some(TileInfo {
            picture: self.art().picture(tile)?,
            name: project.tile_name(tile).map(String::from),
            solid: info.solid,
            surface: Surface::of(info.surface()),
            animation: frames.collect(),
            shapes: info.shapes.iter().map(|outline| Shape::placed(outline, true, |point| point)).collect(),
            fields: reader.read(&project.fields_of_tile(tile)),
        })
    }
}
