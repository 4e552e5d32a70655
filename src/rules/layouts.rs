//! Working rules from a sheet in one of the common autotile layouts.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{LayerSpec, Look, Output, Role, Rule, RuleList, RuleSet, Source, Value};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::tileset::{Tile, Tileset, quarters, size_of};
use image::RgbaImage;

/// What a tile's number says. Its bits run clockwise from north, which is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scheme {
    /// The sides that join, and the corners between joined sides that are filled.
    Blob,
    /// The sides that join.
    Edge,
    /// The corners whose four cells are all terrain.
    Corner,
    /// The corners that are terrain, on a grid shifted by half a cell.
    Dual,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub name: &'static str,
    pub help: &'static str,
    scheme: Scheme,
    /// Laid out like the sheet, with `-` for a spare tile. Empty for [`quarters::SHAPES`].
    table: &'static str,
}

const CORNERS: &str = "32 10 168 40\n136 42 170 162\n2 130 138 160\n0 8 34 128";
const RPG_MAKER: &str = "rpgmaker-a2";
const GAME_MAKER: &str = "blob-gamemaker";

pub const LAYOUTS: &[Layout] = &[
    Layout {
        name: "blob-12x4",
        help: "47 tiles, as Godot's 3×3 minimal template has them",
        scheme: Scheme::Blob,
        table: "16 20 84 80 213 92 116 87 28 125 124 112
                17 21 85 81 29 127 253 113 31 119 - 245
                1 5 69 65 23 223 247 209 95 255 221 241
                0 4 68 64 117 71 197 93 7 199 215 193",
    },
    Layout {
        name: "blob-7x7",
        help: "47 tiles, in the packing by cr31 that Tiled's example uses",
        scheme: Scheme::Blob,
        table: "0 4 92 124 116 80 -
                16 20 87 223 241 21 64
                29 117 85 71 221 125 112
                31 253 113 28 127 247 209
                23 199 213 95 255 245 81
                5 84 93 119 215 193 17
                - 1 7 197 69 68 65",
    },
    Layout {
        name: GAME_MAKER,
        help: "47 tiles in GameMaker's slot order, in rows of any length",
        scheme: Scheme::Blob,
        table: "",
    },
    Layout {
        name: "blob-tilesetter",
        help: "47 tiles, as Tilesetter exports them",
        scheme: Scheme::Blob,
        table: "28 124 112 16 20 116 92 80 84 221 -
                31 255 241 17 23 247 223 209 215 119 -
                7 199 193 1 29 253 127 113 125 93 117
                4 68 64 0 5 197 71 65 69 87 213
                - - - - 21 245 95 81 85 - -",
    },
    Layout {
        name: "edge-4x4",
        help: "16 tiles that join by their sides",
        scheme: Scheme::Edge,
        table: "16 20 84 80\n17 21 85 81\n1 5 69 65\n0 4 68 64",
    },
    Layout {
        name: "corner-4x4",
        help: "16 tiles that join by their corners",
        scheme: Scheme::Corner,
        table: CORNERS,
    },
    Layout {
        name: "dual-grid",
        help: "16 corner tiles, drawn half a cell off the terrain",
        scheme: Scheme::Dual,
        table: CORNERS,
    },
    Layout {
        name: RPG_MAKER,
        help: "One block of 2×3 tiles, assembled from quarters",
        scheme: Scheme::Blob,
        table: "",
    },
];

/// Clockwise from north, as the bits of a tile's number are.
const COMPASS: [(&str, u16); 8] =
    [("n", 128), ("ne", 64), ("e", 8), ("se", 1), ("s", 2), ("sw", 4), ("w", 32), ("nw", 256)];

/// Where a layout lies on a sheet, and what it is to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct SheetPlan {
    pub layout: &'static Layout,
    pub tileset: Tileset,
    /// The layout's top-left tile.
    pub corner: Cell,
    /// For `blob-gamemaker`: tiles a row, and whether the first is left blank.
    pub columns: i32,
    pub blank_first: bool,
    /// Names the layer, the list and the slots.
    pub name: String,
    pub on: Vec<Value>,
}

impl Layout {
    pub fn named(name: &str) -> Result<&'static Self> {
        let names = || LAYOUTS.iter().map(|layout| layout.name).collect::<Vec<_>>().join(", ");
        LAYOUTS
            .iter()
            .find(|layout| layout.name == name)
            .ok_or_else(|| error!("there is no layout \"{name}\"; there are: {}", names()))
    }

    pub fn has_free_rows(&self) -> bool {
        self.name == GAME_MAKER
    }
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
        }
    }

    /// Each tile's number and its place within the layout.
    fn numbers(&self) -> Vec<(u8, Cell)> {
        if self.layout.table.is_empty() {
            let (columns, first) = if self.layout.has_free_rows() {
                (self.columns.max(1), self.blank_first.into())
            } else {
                (quarters::COLUMNS, 0)
            };
            return quarters::SHAPES
                .into_iter()
                .zip(first..)
                .map(|(shape, index)| (shape, Cell::new(index % columns, index / columns)))
                .collect();
        }
        let rows = self.layout.table.lines().zip(0..);
        let words = rows.flat_map(|(row, y)| {
            row.split_whitespace().zip(0..).map(move |(word, x)| (word, Cell::new(x, y)))
        });
        words.filter_map(|(word, at)| Some((word.parse().ok()?, at))).collect()
    }

    /// The tiles of the sheet that it takes up.
    pub fn block(&self) -> Rect {
        let whole =
            self.numbers().into_iter().fold(Rect::of(Cell::ZERO), |block, (_, at)| block.union(Rect::of(at)));
        if self.layout.name == RPG_MAKER { quarters::BLOCK.rect() } else { whole }.moved(self.corner)
    }

    /// The first corner, in reading order, at which none of the layout's tiles would be blank. Sheets often
    /// have a spare column.
    pub fn likely_corner(&self, image: &RgbaImage) -> Cell {
        let tiles = self.tileset.tiles_in(size_of(image)).rect();
        let is_drawn = |at: Cell| {
            tiles.contains(at)
                && self
                    .tileset
                    .pixels_of(at)
                    .cells()
                    .any(|pixel| image.get_pixel(pixel.x as u32, pixel.y as u32)[3] != 0)
        };
        let needed: Vec<_> = self
            .numbers()
            .into_iter()
            .filter(|number| number.0 != 0 && self.layout.name != RPG_MAKER)
            .collect();
        let near_top_left = tiles.intersection(Size::square(16).rect());
        near_top_left
            .cells()
            .find(|&corner| needed.iter().all(|(_, at)| is_drawn(corner + *at)))
            .unwrap_or_default()
    }

    /// `image` is the size of the sheet in pixels.
    pub fn look(&self, image: Size) -> Result<Look> {
        self.tileset.validate()?;
        let (block, tiles, tile_size) = (self.block(), self.tileset.tiles_in(image), self.tileset.tile_size);
        ensure!(
            block.intersection(tiles.rect()) == block,
            "{} takes {} tiles from {}, but at {tile_size} pixels a tile the sheet has only {tiles}",
            self.layout.name,
            block.size(),
            self.corner
        );
        let (tileset, corner) = if self.layout.name == RPG_MAKER {
            (self.assembled_tileset()?, Cell::ZERO)
        } else {
            (self.tileset.clone(), self.corner)
        };
        let mut numbers = self.numbers();
        // The fullest first: a corner rule names only what it needs, and relies on the order for the rest.
        numbers.sort_by_key(|&(number, _)| Reverse((number.count_ones(), number)));
        numbers.retain(|&(number, _)| number != 0 || self.layout.scheme != Scheme::Dual);
        let mut rules = RuleSet { name: self.layout.name.into(), ..RuleSet::default() };
        let mut list = RuleList { on: self.on.clone(), ..RuleList::new(&self.name, Source::main()) };
        for (number, at) in numbers {
            let sides: Vec<_> = set_bits(number).map(|index| COMPASS[index].0).collect();
            let name = if number == 0 {
                "alone".into()
            } else if number == 255 {
                "inside".into()
            } else {
                sides.join(" ")
            };
            let slot = format!("{}_{number}", self.name);
            let (mask, matches) = self.layout.scheme.pattern(number);
            let outputs = vec![Output::new(&self.name, Cell::ZERO, &slot)];
            list.rules.push(Arc::new(Rule { mask, matches, outputs, ..Rule::new(Id::named(&slot), name) }));
            rules.slots.insert(slot, Some(Tile::new(tileset.id, corner + at)));
        }
        rules.lists.push(list);
        let mut layer = LayerSpec::new(&self.name, Role::Replace);
        if self.layout.scheme == Scheme::Dual {
            (layer.overhang, layer.offset) = (true, Cell::new(-tile_size.width / 2, -tile_size.height / 2));
        }
        Ok(Look {
            description: self.layout.help.into(),
            cell_size: tile_size,
            tilesets: vec![tileset],
            layers: vec![layer],
            rules,
        })
    }

    fn assembled_tileset(&self) -> Result<Tileset> {
        let Tileset { id, name, image, tile_size, spacing, .. } = &self.tileset;
        ensure!(*spacing == 0, "an RPG Maker sheet has no spacing between its tiles");
        ensure!(
            tile_size.width % 2 == 0 && tile_size.height % 2 == 0,
            "{RPG_MAKER} needs an even tile size, not {tile_size}"
        );
        let tileset = Tileset::new(
            Id::named(&format!("{id} at {}", self.corner)),
            format!("{name} assembled"),
            image.clone(),
            *tile_size,
        );
        Ok(Tileset { a2_block: Some(self.tileset.pixels_of(self.corner).min), ..tileset })
    }
}

fn set_bits(number: u8) -> impl Iterator<Item = usize> {
    (0..8).filter(move |index| number >> index & 1 == 1)
}

impl Scheme {
    /// The mask and the match for a tile's number.
    fn pattern(self, number: u8) -> (u16, u16) {
        const CENTRE: u16 = Rule::CENTRE_BIT;
        let bits = |number: u8| set_bits(number).fold(0, |bits, index| bits | COMPASS[index].1);
        let (sides, beside) = (0b0101_0101, [number.rotate_left(1), number.rotate_right(1)]);
        match self {
            // A corner matters only between two joined sides.
            Self::Blob => (CENTRE | bits(sides | beside[0] & beside[1] & !sides), CENTRE | bits(number)),
            Self::Edge => (CENTRE | bits(sides), CENTRE | bits(number)),
            Self::Corner => {
                (CENTRE | bits(number | beside[0] | beside[1]), CENTRE | bits(number | beside[0] | beside[1]))
            }
            // The drawn tile's corners are the cells to the north, here, to the west and to the north-west.
            Self::Dual => (
                256 | 128 | 32 | CENTRE,
                set_bits(number).fold(0, |bits, index| bits | [128, CENTRE, 32, 256][index / 2]),
            ),
        }
    }
}
