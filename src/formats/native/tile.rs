//! A tile as text: `tileset:column,row`, and then `:` and its flips if it has any.

use std::collections::HashMap;

use crate::error::{Result, error};
use crate::grid::Cell;
use crate::id::TilesetId;
use crate::tileset::{Flips, Tile};

const FLIP_LETTERS: [(char, Flips); 3] =
    [('h', Flips::HORIZONTAL), ('v', Flips::VERTICAL), ('d', Flips::DIAGONAL)];

/// It stands once for each sixth of a turn.
const SIXTH_LETTER: char = 'r';

pub fn tile_text(tile: Tile) -> String {
    format!("{}:{}", tile.tileset, place_text(tile))
}

/// The part of a tile's text that follows its tileset.
pub fn place_text(tile: Tile) -> String {
    let mut text = String::new();
    push_place(&mut text, tile);
    text
}

pub fn push_place(text: &mut String, tile: Tile) {
    text.push_str(itoa::Buffer::new().format(tile.column));
    text.push(',');
    text.push_str(itoa::Buffer::new().format(tile.row));
    if tile.flips != Flips::NONE {
        text.push(':');
    }
    for (letter, flip) in FLIP_LETTERS {
        if tile.flips.has(flip) {
            text.push(letter);
        }
    }
    text.extend(std::iter::repeat_n(SIXTH_LETTER, tile.flips.sixths().into()));
}

/// Reads every tile of one file.
///
/// Before version 3, each picture of a collection was a tileset of its own. The reader knows where each of those
/// has gone, so no reference to one can be missed.
#[derive(Default)]
pub struct TileReader {
    moved_pictures: HashMap<TilesetId, Tile>,
}

impl TileReader {
    /// Notes that the tileset `old` has become the tile `new` of a collection.
    pub fn note_moved_picture(&mut self, old: TilesetId, new: Tile) {
        self.moved_pictures.insert(old, new);
    }

    pub fn parse(&self, text: &str) -> Result<Tile> {
        text.split_once(':')
            .and_then(|(tileset, place)| self.parse_place(place, TilesetId::named(tileset)))
            .ok_or_else(|| {
                error!("\"{text}\" is not a tile; write tileset:column,row, such as \"classic:3,0\"")
            })
    }

    pub fn parse_optional(&self, text: Option<&str>) -> Result<Option<Tile>> {
        text.map(|text| self.parse(text)).transpose()
    }

    /// Reads what [`place_text`] writes.
    pub fn parse_place(&self, text: &str, tileset: TilesetId) -> Option<Tile> {
        let (place, letters) = text.split_once(':').unwrap_or((text, ""));
        let (column, row) = place.split_once(',')?;
        let tile = Tile {
            tileset,
            column: parse_index(column)?,
            row: parse_index(row)?,
            flips: parse_flips(letters)?,
        };
        Some(self.moved(tile))
    }

    /// The tile that the file means by `tile`.
    pub fn moved(&self, tile: Tile) -> Tile {
        match self.moved_pictures.get(&tile.tileset) {
            None => tile,
            Some(picture) if tile.at() == Cell::ZERO => picture.flipped(tile.flips),
            // The tile lay beyond its picture. No picture's number reaches the last row, so it still shows nothing.
            Some(picture) => Tile { tileset: picture.tileset, row: Tile::MAX_INDEX, ..tile },
        }
    }
}

fn parse_index(text: &str) -> Option<u16> {
    text.trim().parse().ok().filter(|&index| index <= Tile::MAX_INDEX)
}

fn parse_flips(letters: &str) -> Option<Flips> {
    let mut bits = 0;
    let mirrors = letters.trim_end_matches(SIXTH_LETTER);
    let sixths = (letters.len() - mirrors.len()) % 6;
    for letter in mirrors.chars() {
        let (_, flip) = FLIP_LETTERS.iter().find(|(known, _)| *known == letter)?;
        bits |= flip.bits();
    }
    Some(Flips::from_bits(bits).then(Flips::NONE.with_sixths(sixths as u8)))
}
