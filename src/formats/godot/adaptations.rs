//! What the tile set must do to a sheet, so that Godot puts a level's tiles from it where Warren does.

use std::collections::HashSet;

use super::grid::GodotGrid;
use super::tile_box::TileBox;
use crate::grid::PixelSize;
use crate::scene::{Content, Flat};
use crate::tileset::{Flips, Sheet, SheetId, Sheets};

pub struct Adaptations {
    cell_size: PixelSize,
    /// Only these are padded, since most pictures of a collection are only ever sprites.
    on_tile_layers: HashSet<SheetId>,
    with_alternatives: HashSet<SheetId>,
}

impl Adaptations {
    pub fn of(flat: &Flat, sheets: &Sheets) -> Self {
        let cell_size = GodotGrid(flat.projection).cell_box();
        let mut on_tile_layers = HashSet::new();
        let mut with_alternatives = HashSet::new();
        for plane in &flat.planes {
            let Content::Tiles { palette, .. } = &plane.content else { continue };
            for &tile in palette.iter().flatten() {
                let Some(sheet) = sheets.sheet_of(tile) else { continue };
                on_tile_layers.insert(sheet.id);
                if tile.flips != Flips::NONE && !TileBox::of(sheet, cell_size).is_cell(tile.flips) {
                    with_alternatives.insert(sheet.id);
                }
            }
        }
        Self { cell_size, on_tile_layers, with_alternatives }
    }

    pub fn tile_box(&self, sheet: &Sheet) -> TileBox {
        let tile_box = TileBox::of(sheet, self.cell_size);
        if self.on_tile_layers.contains(&sheet.id) { tile_box.padded() } else { tile_box }
    }

    /// Godot flips a cell about its centre, where Warren flips a tile within its own box. If the level has a flipped
    /// tile for which that differs, each tile of its sheet gets alternatives that are flipped and placed already.
    pub fn has_alternatives(&self, sheet: &Sheet) -> bool {
        self.with_alternatives.contains(&sheet.id)
    }
}
