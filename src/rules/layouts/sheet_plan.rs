//! A layout placed on a sheet, and the look that it makes.

use std::cmp::Reverse;
use std::sync::Arc;

use image::RgbaImage;

use super::layout::{Arrangement, Layout};
use super::scheme::Scheme;
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Lattice, PixelOffset, PixelSize, Rect, Size, pixels_in, size_text};
use crate::id::{RuleId, TilesetId};
use crate::rules::model::Symmetry;
use crate::rules::{LayerSpec, Look, Output, Role, Rule, RuleList, RuleSet, Source, Value};
use crate::tileset::{Images, SheetLayout, Tile, Tileset, quarters, size_of};

/// The layout's corner is looked for among this many of a sheet's first tiles.
pub(super) const CORNER_SEARCH: Size = Size::square(16);

#[derive(Clone, Debug, PartialEq)]
pub struct SheetPlan {
    pub layout: &'static Layout,
    pub tileset: Tileset,
    /// The column and row of the layout's top-left tile.
    pub corner: Cell,
    /// For a layout with free rows, how many tiles a row has.
    pub columns: i32,
    /// For a layout with free rows, whether the first tile is left blank.
    pub blank_first: bool,
    /// The name of the layer and the list. The slots' names start with it.
    pub name: String,
    /// The terrain that the tiles are for.
    pub on: Vec<Value>,
    /// The grid and its cell size. Without them, the cells are the size of a tile and the shape of the layout's.
    pub grid: Option<(Lattice, PixelSize)>,
}

/// One tile of a layout.
#[derive(Clone, Copy)]
pub(super) struct ShapedTile {
    pub shape: u8,
    /// Measured from the layout's corner.
    pub at: Cell,
}

impl SheetPlan {
    pub fn new(layout: &'static Layout, tileset: Tileset) -> Self {
        Self {
            layout,
            tileset,
            corner: Cell::ZERO,
            columns: quarters::COLUMNS,
            blank_first: false,
            name: "ground".into(),
            on: vec![Value::Walkable],
            grid: None,
        }
    }

    /// The columns and rows of the sheet that the layout takes up.
    pub fn block(&self) -> Rect {
        let block = if self.is_assembled() {
            quarters::BLOCK.rect()
        } else {
            self.tiles().iter().map(|tile| Rect::of(tile.at)).fold(Rect::of(Cell::ZERO), Rect::union)
        };
        block.moved(self.corner)
    }

    /// The first corner, in reading order, at which none of the layout's tiles would be blank. Sheets often
    /// have a spare column.
    pub fn likely_corner(&self, image: &RgbaImage) -> Cell {
        let Some(sheet) = self.tileset.layout() else { return Cell::ZERO };
        if self.is_assembled() {
            return Cell::ZERO;
        }
        let mut needed = self.tiles();
        // The tile that joins nothing may be blank.
        needed.retain(|tile| tile.shape != 0);
        let mut corners = sheet.tiles_in(size_of(image)).rect().intersection(CORNER_SEARCH.rect()).cells();
        let fits = |&corner: &Cell| needed.iter().all(|tile| has_pixels(sheet, image, corner + tile.at));
        corners.find(fits).unwrap_or(Cell::ZERO)
    }

    /// The colour in the middle of the tile that has most of the terrain.
    pub fn terrain_colour(&self, image: &RgbaImage) -> Option<[u8; 3]> {
        let sheet = self.tileset.layout()?;
        let middle = if self.is_assembled() {
            sheet.pixels_of(self.corner + Cell::new(1, 2)).min
        } else {
            let fullest = self.tiles().into_iter().max_by_key(|tile| tile.shape.count_ones())?;
            sheet.pixels_of(self.corner + fullest.at).center()
        };
        let [red, green, blue, _] = image.get_pixel_checked(middle.x as u32, middle.y as u32)?.0;
        Some([red, green, blue])
    }

    pub fn look(&self, image_size: PixelSize) -> Result<Look> {
        self.tileset.validate()?;
        let Some(sheet) = self.tileset.layout() else {
            return Err(error!("tileset \"{}\" is not a sheet of equal tiles", self.tileset.name));
        };
        self.ensure_block_fits(sheet, image_size)?;
        let tileset = if self.is_assembled() { self.assembled_tileset(sheet)? } else { self.tileset.clone() };
        let own_lattice =
            self.layout.scheme.hexagon_axis().map(|axis| Lattice::usual_hexagons(axis, sheet.tile_size));
        let (lattice, cell_size) = self.grid.unwrap_or((own_lattice.unwrap_or_default(), sheet.tile_size));
        ensure!(
            self.layout.suits(lattice),
            "the layout {} is not one for this {lattice} grid",
            self.layout.name
        );
        let mut layer = LayerSpec::new(&self.name, Role::Replace);
        if self.layout.scheme == Scheme::Dual {
            layer.overhang = true;
            let to_first_corner = if lattice.is_orthogonal() {
                cell_size.to_vector()
            } else {
                PixelOffset::new(0, cell_size.height)
            };
            layer.offset = -to_first_corner / 2;
        }
        Ok(Look {
            description: self.layout.help.into(),
            lattice,
            cell_size,
            layers: vec![layer],
            rules: self.rules(tileset.id),
            tilesets: vec![tileset],
        })
    }

    fn is_assembled(&self) -> bool {
        self.layout.arrangement == Arrangement::Quarters
    }

    pub(super) fn tiles(&self) -> Vec<ShapedTile> {
        match self.layout.arrangement {
            Arrangement::Table(table) => tiles_of_table(table),
            Arrangement::FreeRows => tiles_in_rows(self.columns.max(1), self.blank_first.into()),
            Arrangement::Quarters => tiles_in_rows(quarters::COLUMNS, 0),
        }
    }

    fn ensure_block_fits(&self, sheet: &SheetLayout, image_size: PixelSize) -> Result<()> {
        let block = self.block();
        let available = sheet.tiles_in(image_size);
        ensure!(
            block.intersection(available.rect()) == block,
            "{} takes {} tiles from {}, but at {} pixels a tile the sheet has only {available}",
            self.layout.name,
            block.size(),
            self.corner,
            size_text(sheet.tile_size)
        );
        Ok(())
    }

    fn assembled_tileset(&self, sheet: &SheetLayout) -> Result<Tileset> {
        let tile_size = sheet.tile_size;
        ensure!(sheet.spacing == 0, "an RPG Maker sheet has no spacing between its tiles");
        ensure!(
            tile_size.width % 2 == 0 && tile_size.height % 2 == 0,
            "{} needs an even tile size, not {}",
            self.layout.name,
            size_text(tile_size)
        );
        let id = TilesetId::named(&format!("{} at {}", self.tileset.id, self.corner));
        let a2_block = Some(sheet.pixels_of(self.corner).min);
        let assembled = SheetLayout { a2_block, ..SheetLayout::new(sheet.image.clone(), tile_size) };
        Ok(Tileset::new(id, format!("{} assembled", self.tileset.name), Images::Sheet(assembled)))
    }

    /// One list, with a rule and a slot for each tile.
    fn rules(&self, tileset: TilesetId) -> RuleSet {
        let corner = if self.is_assembled() { Cell::ZERO } else { self.corner };
        let mut tiles = self.tiles();
        // The fullest shape comes first: a corner rule names only what it needs, and relies on this order.
        tiles.sort_by_key(|tile| Reverse((tile.shape.count_ones(), tile.shape)));
        if self.layout.scheme == Scheme::Dual {
            tiles.retain(|tile| tile.shape != 0);
        }
        let mut rules = RuleSet { name: self.layout.name.into(), ..RuleSet::default() };
        let mut list = RuleList { on: self.on.clone(), ..RuleList::new(&self.name, Source::main()) };
        for ShapedTile { shape, at } in tiles {
            let slot_name = format!("{}_{shape}", self.name);
            let slot = rules.slots.declare(&slot_name, Some(Tile::new(tileset, corner + at)));
            let (mask, matches) = self.layout.scheme.pattern(shape);
            list.rules.push(Arc::new(Rule {
                mask,
                matches,
                symmetry: Symmetry {
                    rotate: matches!(self.layout.scheme, Scheme::TurningHexagon(_)),
                    ..Symmetry::default()
                },
                outputs: vec![Output::new(&self.name, Cell::ZERO, slot)],
                ..Rule::new(RuleId::named(&slot_name), self.layout.scheme.name_of(shape))
            }));
        }
        rules.lists.push(list);
        rules
    }
}

fn tiles_of_table(table: &str) -> Vec<ShapedTile> {
    let mut tiles = Vec::new();
    for (line, y) in table.lines().zip(0..) {
        for (word, x) in line.split_whitespace().zip(0..) {
            if let Ok(shape) = word.parse() {
                tiles.push(ShapedTile { shape, at: Cell::new(x, y) });
            }
        }
    }
    tiles
}

fn tiles_in_rows(columns: i32, first_index: i32) -> Vec<ShapedTile> {
    let numbered = quarters::SHAPES.into_iter().zip(first_index..);
    numbered
        .map(|(shape, index)| ShapedTile { shape, at: Cell::new(index % columns, index / columns) })
        .collect()
}

/// Whether the sheet has a tile in this column and row that is not wholly transparent.
pub(super) fn has_pixels(sheet: &SheetLayout, image: &RgbaImage, at: Cell) -> bool {
    sheet.tiles_in(size_of(image)).rect().contains(at)
        && pixels_in(sheet.pixels_of(at)).any(|pixel| image.get_pixel(pixel.x as u32, pixel.y as u32)[3] != 0)
}
