//! Merges the grids of Warren's files, which are stored as rows of text.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::formats::merge::{Merger, Sides};
use crate::formats::native::tile::TileReader;
use crate::formats::native::tile_rows::{
    SparseRows, filled_rows, read_imported, read_tiles, write_imported, write_tiles,
};
use crate::formats::shared::json;
use crate::grid::{Cell, Grid, MAX_SIDE, Size};
use crate::rules::ImportedTiles;

/// Every layer fits in this, and a grid costs nothing where it is empty.
const ANY_SIZE: Size = Size::square(MAX_SIDE + 1);
/// In generated rows, the symbol of a cell with no terrain.
const NOTHING: char = '#';
const UNTOUCHED: char = ' ';

fn parse<T: DeserializeOwned + Default>(rows: &Value) -> Result<T> {
    if rows.is_null() { Ok(T::default()) } else { json::from_value(rows) }
}

pub fn merge_tiles(sides: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
    let grids = sides.try_map(|rows| read_tiles(&parse(rows)?, ANY_SIZE, &TileReader::default()))?;
    Ok(json!(write_tiles(&merger.cells(grids.as_ref(), Cell::ZERO))))
}

/// The tiles that an import had stored. An edit only ever hands them back to the rules, so they cannot conflict.
pub fn merge_imported(sides: Sides<&Value>) -> Result<Value> {
    let tiles = sides.try_map(|rows| read_imported(&parse(rows)?, ANY_SIZE, &TileReader::default()))?;
    let anchors: BTreeSet<_> =
        tiles.ours.iter().chain(tiles.theirs.iter()).map(|(anchor, _)| anchor).collect();
    let stack_at = |anchor| Some((anchor, tiles.as_ref().map(|side| side.get(anchor)).settled()?.to_vec()));
    Ok(json!(write_imported(&anchors.into_iter().filter_map(stack_at).collect::<ImportedTiles>())))
}

/// Rows by their y, with a symbol for each cell.
pub fn merge_painted_symbols(sides: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
    let grids = sides.try_map(|rows| Ok(read_symbols(parse::<SparseRows>(rows)?, UNTOUCHED)))?;
    let mut rows = SparseRows::new();
    for (y, cells) in filled_rows(&merger.cells(grids.as_ref(), Cell::ZERO)) {
        let row = rows.entry(y).or_default();
        let mut length = 0;
        for (x, symbol) in cells {
            row.extend(std::iter::repeat_n(UNTOUCHED, (x - length) as usize).chain(symbol));
            length = x + 1;
        }
    }
    Ok(json!(rows))
}

/// Every row of a terrain layer, or none if it is blank.
pub fn merge_generated_symbols(sides: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
    let rows = sides.try_map(parse::<Vec<String>>)?;
    let size_of = |rows: &Vec<String>| {
        Size::new(rows.first().map_or(0, |row| row.chars().count() as i32), rows.len() as i32)
    };
    let size = size_of(&rows.ours).max(size_of(&rows.theirs));
    let grids = rows.map(|rows| read_symbols((0..).zip(rows), NOTHING));
    let merged = merger.cells(grids.as_ref(), Cell::ZERO);
    let row = |y| -> String {
        merged.row(y).take(size.width as usize).map(|symbol| symbol.unwrap_or(NOTHING)).collect()
    };
    Ok((0..size.height).map(row).collect())
}

fn read_symbols(rows: impl IntoIterator<Item = (i32, String)>, blank: char) -> Grid<Option<char>> {
    let mut grid = Grid::new(ANY_SIZE);
    for (y, row) in rows {
        for (x, symbol) in (0..).zip(row.chars()).filter(|&(_, symbol)| symbol != blank) {
            grid.set(Cell::new(x, y), Some(symbol));
        }
    }
    grid
}
