//! Grids of tiles as text, with one row a line, so that a small edit is a small diff.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::tile::{TileReader, push_place, tile_text};
use crate::error::{Context, Result, ensure, error};
use crate::grid::{CHUNK, Cell, Grid, GridBuilder, PixelOffset, Size};
use crate::id::{RuleId, TilesetId};
use crate::rules::{ImportedTiles, Placement};
use crate::tileset::Paint;

/// The rows that have something in them, by their y.
pub type SparseRows = BTreeMap<i32, String>;

/// The word for a cell that was erased by hand.
pub const ERASED: &str = "-";

/// The x and the value of each filled cell, from left to right, by the y of its row.
pub fn filled_rows<T: Copy + Default + PartialEq>(grid: &Grid<T>) -> BTreeMap<i32, Vec<(i32, T)>> {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    for (cell, value) in grid.filled() {
        rows.entry(cell.y).or_default().push((cell.x, value));
    }
    rows
}

/// A row is words: `@x` skips to a column, `=id` sets the tileset, `column,row` is a tile and `-` an erased cell.
pub fn write_tiles(grid: &Grid<Paint>) -> SparseRows {
    if grid.is_blank() {
        return SparseRows::new();
    }
    let rows = (0..grid.size().height).into_par_iter().with_min_len(CHUNK as usize);
    rows.map(|y| (y, write_tile_row(grid, y))).filter(|(_, text)| !text.is_empty()).collect()
}

fn write_tile_row(grid: &Grid<Paint>, y: i32) -> String {
    let mut paints = vec![Paint::UNTOUCHED; grid.size().width as usize];
    grid.copy_row(Cell::new(0, y), &mut paints);
    let mut text = String::new();
    let mut next_x = 0;
    let mut tileset = None;
    for (x, paint) in paints.into_iter().enumerate().filter(|&(_, paint)| paint != Paint::UNTOUCHED) {
        if x != next_x {
            push_word(&mut text, "@");
            text.push_str(itoa::Buffer::new().format(x));
        }
        next_x = x + 1;
        let Some(tile) = paint.tile() else {
            push_word(&mut text, ERASED);
            continue;
        };
        if tileset != Some(tile.tileset) {
            tileset = Some(tile.tileset);
            push_word(&mut text, &format!("={}", tile.tileset));
        }
        text.push(' ');
        push_place(&mut text, tile);
    }
    text
}

fn push_word(text: &mut String, word: &str) {
    if !text.is_empty() {
        text.push(' ');
    }
    text.push_str(word);
}

pub fn read_tiles(rows: &SparseRows, size: Size, tiles: &TileReader) -> Result<Grid<Paint>> {
    if rows.is_empty() {
        return Ok(Grid::new(size));
    }
    let mut grid = GridBuilder::new(size);
    for (&y, row) in rows {
        read_tile_row(row, y, &mut grid, tiles).within(|| format!("painted row {y}"))?;
    }
    Ok(grid.packed())
}

fn read_tile_row(row: &str, y: i32, grid: &mut GridBuilder<Paint>, tiles: &TileReader) -> Result<()> {
    let size = grid.size();
    let mut x = 0;
    let mut tileset = None;
    for word in row.split_whitespace() {
        let unreadable = || error!("cannot read \"{word}\"");
        if let Some(column) = word.strip_prefix('@') {
            x = column.parse().map_err(|_| unreadable())?;
        } else if let Some(id) = word.strip_prefix('=') {
            tileset = Some(TilesetId::named(id));
        } else {
            let cell = Cell::new(x, y);
            ensure!(size.rect().contains(cell), "cell {cell} lies outside the layer, which is {size}");
            let paint = if word == ERASED {
                Paint::ERASED
            } else {
                tileset.and_then(|tileset| tiles.parse_place(word, tileset)).ok_or_else(unreadable)?.into()
            };
            *grid.at(cell) = paint;
            x += 1;
        }
    }
    Ok(())
}

/// A row is words: `@x` begins an anchor, and each `tile/rule/x/y/alpha` is placed from that anchor, shifted by x
/// and y pixels.
pub fn write_imported(imported: &ImportedTiles) -> SparseRows {
    let mut rows = SparseRows::new();
    for (anchor, placements) in imported.iter() {
        let text = rows.entry(anchor.y).or_default();
        push_word(text, &format!("@{}", anchor.x));
        for &Placement { rule, tile, shift, alpha } in placements {
            let rule = rule.map(|id| id.to_string()).unwrap_or_default();
            push_word(text, &format!("{}/{rule}/{}/{}/{alpha}", tile_text(tile), shift.x, shift.y));
        }
    }
    rows
}

pub fn read_imported(rows: &SparseRows, size: Size, tiles: &TileReader) -> Result<ImportedTiles> {
    let mut stacks = Vec::new();
    for (&y, row) in rows {
        for text in row.split('@').filter(|text| !text.trim().is_empty()) {
            let stack = parse_stack(text, y, tiles).filter(|(anchor, _)| size.rect().contains(*anchor));
            stacks.push(stack.ok_or_else(|| error!("saved row {y}: cannot read \"@{text:.40}\""))?);
        }
    }
    Ok(stacks.into_iter().collect())
}

/// An anchor, and what is placed from it.
fn parse_stack(text: &str, y: i32, tiles: &TileReader) -> Option<(Cell, Vec<Placement>)> {
    let mut words = text.split_whitespace();
    let anchor = Cell::new(words.next()?.parse().ok()?, y);
    let placements = words.map(|word| parse_placement(word, tiles)).collect::<Option<_>>()?;
    Some((anchor, placements))
}

fn parse_placement(word: &str, tiles: &TileReader) -> Option<Placement> {
    let parts: Vec<_> = word.split('/').collect();
    let [tile, rule, x, y, alpha] = parts[..] else { return None };
    Some(Placement {
        rule: if rule.is_empty() { None } else { Some(RuleId::named(rule)) },
        tile: tiles.parse(tile).ok()?,
        shift: PixelOffset::new(x.parse::<i16>().ok()?.into(), y.parse::<i16>().ok()?.into()),
        alpha: alpha.parse().ok()?,
    })
}
