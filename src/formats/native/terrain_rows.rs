//! Terrain as text, with one character a cell and one row a line, so that a small edit is a small diff.

use std::collections::BTreeMap;

use super::tile_rows::{SparseRows, filled_rows};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Grid, Size};
use crate::rules::{RuleSet, TerrainCode};

/// The symbols of the first terrain codes.
const SYMBOLS: &[u8] = b"#.,3456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// The symbol of any later code is this code point plus the code.
const LATER_SYMBOLS: u32 = 0x100;
const SYMBOL_LIMIT: usize = 0x200;
const UNPAINTED: char = ' ';

fn symbol_of(code: TerrainCode) -> char {
    match SYMBOLS.get(usize::from(code)) {
        Some(&symbol) => symbol.into(),
        None => char::from_u32(LATER_SYMBOLS + u32::from(code)).unwrap_or(char::REPLACEMENT_CHARACTER),
    }
}

/// The terrain that each symbol stands for, by code point.
pub struct Legend([Option<TerrainCode>; SYMBOL_LIMIT]);

impl Legend {
    pub fn of(rules: &RuleSet) -> Self {
        let mut codes = [None; SYMBOL_LIMIT];
        for code in rules.terrains.iter().map(|terrain| terrain.code).chain([0]) {
            codes[symbol_of(code) as usize] = Some(code);
        }
        Self(codes)
    }

    /// Makes the symbol that was written for the code `stored` stand for another.
    pub fn read_as(&mut self, stored: TerrainCode, code: TerrainCode) {
        self.0[symbol_of(stored) as usize] = Some(code);
    }

    fn read(&self, symbol: char, cell: Cell, size: Size) -> Result<TerrainCode> {
        ensure!(size.rect().contains(cell), "cell {cell} lies outside the level, which is {size}");
        let code = self.0.get(symbol as usize).copied().flatten();
        code.ok_or_else(|| error!("{symbol:?} at {cell} is no terrain's symbol"))
    }

    pub fn read_generated(&self, rows: &[String], size: Size) -> Result<Grid<TerrainCode>> {
        if rows.is_empty() {
            return Ok(Grid::new(size));
        }
        let is_whole = rows.len() == size.height as usize
            && rows.iter().all(|row| row.chars().count() == size.width as usize);
        ensure!(is_whole, "the rows do not make up the level's size, {size}");
        let mut codes = Vec::with_capacity(size.area());
        for (row, y) in rows.iter().zip(0..) {
            for (symbol, x) in row.chars().zip(0..) {
                codes.push(self.read(symbol, Cell::new(x, y), size)?);
            }
        }
        Ok(Grid::from_rows(size, &codes))
    }

    pub fn read_painted(&self, rows: &SparseRows, size: Size) -> Result<Grid<Option<TerrainCode>>> {
        let mut grid = Grid::new(size);
        for (&y, row) in rows {
            for (symbol, x) in row.chars().zip(0..) {
                if symbol != UNPAINTED {
                    let cell = Cell::new(x, y);
                    grid.set(cell, Some(self.read(symbol, cell, size)?));
                }
            }
        }
        Ok(grid)
    }
}

/// Writes every row, or none if the grid is blank.
pub fn write_generated(grid: &Grid<TerrainCode>) -> Vec<String> {
    if grid.is_blank() {
        return Vec::new();
    }
    (0..grid.size().height).map(|y| grid.row(y).map(symbol_of).collect()).collect()
}

pub fn write_painted(grid: &Grid<Option<TerrainCode>>) -> SparseRows {
    let mut rows = BTreeMap::new();
    for (y, cells) in filled_rows(grid) {
        let mut symbols = Vec::new();
        for (x, code) in cells {
            symbols.resize(x as usize, UNPAINTED);
            symbols.push(code.map_or(UNPAINTED, symbol_of));
        }
        rows.insert(y, symbols.into_iter().collect());
    }
    rows
}
