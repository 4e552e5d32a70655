//! Grids as text, one row a line, so that a small edit is a small diff.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::tileset::{parse_place, parse_tile, place_text, tile_text};
use crate::error::{Context, Result, ensure, error};
use crate::grid::{Cell, Grid, Size};
use crate::id::Id;
use crate::rules::{Placement, RuleSet, Saved, TerrainId};
use crate::tileset::Paint;

/// Only the rows with something in them, by their y.
pub type SparseRows = BTreeMap<i32, String>;

/// The symbols of the first terrain ids; later ones are U+0100 plus the id.
const SYMBOLS: &[u8] = b"#.,3456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const UNPAINTED: char = ' ';

fn symbol(id: TerrainId) -> char {
    let beyond = || char::from_u32(0x100 + u32::from(id)).unwrap_or(char::REPLACEMENT_CHARACTER);
    SYMBOLS.get(usize::from(id)).map_or_else(beyond, |&symbol| symbol.into())
}

/// The terrain that each symbol stands for, by code point.
pub struct Legend([Option<TerrainId>; 0x200]);

impl Legend {
    pub fn of(rules: &RuleSet) -> Self {
        let mut legend = [None; 0x200];
        rules
            .terrains
            .iter()
            .map(|terrain| terrain.id)
            .chain([0])
            .for_each(|id| legend[symbol(id) as usize] = Some(id));
        Self(legend)
    }

    fn read(&self, symbol: char, cell: Cell, size: Size) -> Result<TerrainId> {
        ensure!(size.rect().contains(cell), "cell {cell} lies outside the level, which is {size}");
        self.0
            .get(symbol as usize)
            .copied()
            .flatten()
            .ok_or_else(|| error!("{symbol:?} at {cell} is no terrain's symbol"))
    }

    pub fn read_generated(&self, rows: &[String], size: Size) -> Result<Grid<TerrainId>> {
        if rows.is_empty() {
            return Ok(Grid::new(size));
        }
        let whole = rows.len() == size.height as usize
            && rows.iter().all(|row| row.chars().count() == size.width as usize);
        ensure!(whole, "the rows do not make up the level's size, {size}");
        let symbols = rows.iter().flat_map(|row| row.chars()).zip(size.rect().cells());
        let cells: Vec<_> =
            symbols.map(|(symbol, cell)| self.read(symbol, cell, size)).collect::<Result<_>>()?;
        Ok(Grid::from_rows(size, &cells))
    }

    pub fn read_painted(&self, rows: &SparseRows, size: Size) -> Result<Grid<Option<TerrainId>>> {
        let mut grid = Grid::new(size);
        for (&y, row) in rows {
            for (symbol, x) in row.chars().zip(0..).filter(|(symbol, _)| *symbol != UNPAINTED) {
                grid.set(Cell::new(x, y), Some(self.read(symbol, Cell::new(x, y), size)?));
            }
        }
        Ok(grid)
    }
}

pub fn write_generated(grid: &Grid<TerrainId>) -> Vec<String> {
    let height = if grid.filled().next().is_some() { grid.size().height } else { 0 };
    (0..height).map(|y| grid.row(y).map(symbol).collect()).collect()
}

/// Each row's filled cells, left to right.
fn by_row<T: Copy + Default + PartialEq>(grid: &Grid<T>) -> BTreeMap<i32, Vec<(i32, T)>> {
    let mut rows = BTreeMap::<_, Vec<_>>::new();
    grid.filled().for_each(|(cell, value)| rows.entry(cell.y).or_default().push((cell.x, value)));
    rows
}

pub fn write_painted(grid: &Grid<Option<TerrainId>>) -> SparseRows {
    let text = |cells: Vec<(i32, Option<TerrainId>)>| {
        let mut symbols = Vec::new();
        for (x, terrain) in cells {
            symbols.resize(x as usize, UNPAINTED);
            symbols.extend(terrain.map(symbol));
        }
        symbols.into_iter().collect()
    };
    by_row(grid).into_iter().map(|(y, cells)| (y, text(cells))).collect()
}

/// Words: `@x` skips to a column, `=id` sets the tileset, `column,row` is a tile and `-` an erased cell.
pub fn write_tiles(grid: &Grid<Paint>) -> SparseRows {
    let text = |cells: Vec<(i32, Paint)>| {
        let (mut text, mut next_x, mut tileset) = (String::new(), 0, None);
        for (x, paint) in cells {
            if x != next_x {
                _ = write!(text, "@{x} ");
            }
            next_x = x + 1;
            match paint.tile() {
                Some(tile) if tileset.replace(tile.tileset) == Some(tile.tileset) => {
                    _ = write!(text, "{} ", place_text(tile))
                }
                Some(tile) => _ = write!(text, "={} {} ", tile.tileset, place_text(tile)),
                None => text.push_str("- "),
            }
        }
        text.pop();
        text
    };
    by_row(grid).into_iter().map(|(y, cells)| (y, text(cells))).collect()
}

pub fn read_tiles(rows: &SparseRows, size: Size) -> Result<Grid<Paint>> {
    let mut grid = Grid::new(size);
    for (&y, row) in rows {
        read_tile_row(row, y, &mut grid).within(|| format!("painted row {y}"))?;
    }
    Ok(grid)
}

fn read_tile_row(row: &str, y: i32, grid: &mut Grid<Paint>) -> Result<()> {
    let (mut x, mut tileset) = (0, None);
    for word in row.split_whitespace() {
        let unreadable = || error!("cannot read \"{word}\"");
        if let Some(column) = word.strip_prefix('@') {
            x = column.parse().map_err(|_| unreadable())?;
        } else if let Some(id) = word.strip_prefix('=') {
            tileset = Some(Id::named(id));
        } else {
            let tile = || tileset.and_then(|tileset| parse_place(word, tileset)).ok_or_else(unreadable);
            let cell = Cell::new(x, y);
            ensure!(
                grid.size().rect().contains(cell),
                "cell {cell} lies outside the layer, which is {}",
                grid.size()
            );
            grid.set(cell, if word == "-" { Paint::ERASED } else { tile()?.into() });
            x += 1;
        }
    }
    Ok(())
}

/// Words: `@x` begins an anchor, and each `tile/rule/x/y/alpha` is placed from it, shifted by x and y pixels.
pub fn write_saved(saved: &Saved) -> SparseRows {
    let mut rows = SparseRows::new();
    for (anchor, placements) in saved.iter() {
        let text = rows.entry(anchor.y).or_default();
        _ = write!(text, "{}@{}", if text.is_empty() { "" } else { " " }, anchor.x);
        for &Placement { rule, tile, shift, alpha } in placements {
            let rule = rule.map(|id| id.to_string()).unwrap_or_default();
            _ = write!(text, " {}/{rule}/{}/{}/{alpha}", tile_text(tile), shift.x, shift.y);
        }
    }
    rows
}

pub fn read_saved(rows: &SparseRows, size: Size) -> Result<Saved> {
    let placement = |word: &str| {
        let [tile, rule, x, y, alpha] = word.split('/').collect::<Vec<_>>()[..] else { return None };
        let shift = Cell::new(x.parse::<i16>().ok()?.into(), y.parse::<i16>().ok()?.into());
        let rule = (!rule.is_empty()).then(|| Id::named(rule));
        Some(Placement { rule, tile: parse_tile(tile).ok()?, shift, alpha: alpha.parse().ok()? })
    };
    let anchor = |text: &str, y: i32| {
        let mut words = text.split_whitespace();
        let cell =
            Some(Cell::new(words.next()?.parse().ok()?, y)).filter(|&cell| size.rect().contains(cell))?;
        Some((cell, words.map(placement).collect::<Option<_>>()?))
    };
    let texts = rows
        .iter()
        .flat_map(|(&y, row)| row.split('@').filter(|it| !it.trim().is_empty()).map(move |it| (it, y)));
    texts
        .map(|(text, y)| anchor(text, y).ok_or_else(|| error!("saved row {y}: cannot read \"@{text:.40}\"")))
        .collect()
}
