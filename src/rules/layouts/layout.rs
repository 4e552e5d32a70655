//! The layouts that Warren knows: where on a sheet each has the tile of each shape.

use super::scheme::Scheme;
use crate::error::{Result, error};
use crate::grid::{Lattice, StaggerAxis};

#[derive(Debug, PartialEq, Eq)]
pub struct Layout {
    pub name: &'static str,
    pub help: &'static str,
    pub(super) scheme: Scheme,
    pub(super) arrangement: Arrangement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    /// The shapes, laid out like the sheet, with `-` for a spare tile.
    Table(&'static str),
    /// The shapes in the order of `quarters::SHAPES`, in rows of any length.
    FreeRows,
    /// An RPG Maker block, from whose quarters the tiles are assembled.
    Quarters,
}

const CORNER_TABLE: Arrangement = Arrangement::Table(
    "32 10 168 40
     136 42 170 162
     2 130 138 160
     0 8 34 128",
);

/// The layouts of squares.
pub const LAYOUTS: &[Layout] = &[
    Layout {
        name: "blob-12x4",
        help: "47 tiles, as Godot's 3×3 minimal template has them",
        scheme: Scheme::Blob,
        arrangement: Arrangement::Table(
            "16 20 84 80 213 92 116 87 28 125 124 112
             17 21 85 81 29 127 253 113 31 119 - 245
             1 5 69 65 23 223 247 209 95 255 221 241
             0 4 68 64 117 71 197 93 7 199 215 193",
        ),
    },
    Layout {
        name: "blob-7x7",
        help: "47 tiles, in the packing by cr31 that Tiled's example uses",
        scheme: Scheme::Blob,
        arrangement: Arrangement::Table(
            "0 4 92 124 116 80 -
             16 20 87 223 241 21 64
             29 117 85 71 221 125 112
             31 253 113 28 127 247 209
             23 199 213 95 255 245 81
             5 84 93 119 215 193 17
             - 1 7 197 69 68 65",
        ),
    },
    Layout {
        name: "blob-gamemaker",
        help: "47 tiles in GameMaker's slot order, in rows of any length",
        scheme: Scheme::Blob,
        arrangement: Arrangement::FreeRows,
    },
    Layout {
        name: "blob-tilesetter",
        help: "47 tiles, as Tilesetter exports them",
        scheme: Scheme::Blob,
        arrangement: Arrangement::Table(
            "28 124 112 16 20 116 92 80 84 221 -
             31 255 241 17 23 247 223 209 215 119 -
             7 199 193 1 29 253 127 113 125 93 117
             4 68 64 0 5 197 71 65 69 87 213
             - - - - 21 245 95 81 85 - -",
        ),
    },
    Layout {
        name: "edge-4x4",
        help: "16 tiles that join by their sides",
        scheme: Scheme::Edge,
        arrangement: Arrangement::Table(
            "16 20 84 80
             17 21 85 81
             1 5 69 65
             0 4 68 64",
        ),
    },
    Layout {
        name: "corner-4x4",
        help: "16 tiles that join by their corners",
        scheme: Scheme::Corner,
        arrangement: CORNER_TABLE,
    },
    Layout {
        name: "corner-5x3",
        help: "15 corner tiles, as Tilesetter exports them",
        scheme: Scheme::Corner,
        arrangement: Arrangement::Table(
            "8 40 32 162 138
             10 170 160 168 42
             2 130 128 136 34",
        ),
    },
    Layout {
        name: "corner-6x3",
        help: "Tilesetter's 15 corner tiles, after one of plain background",
        scheme: Scheme::Corner,
        arrangement: Arrangement::Table(
            "- 8 40 32 162 138
             0 10 170 160 168 42
             - 2 130 128 136 34",
        ),
    },
    Layout {
        name: "dual-grid",
        help: "16 corner tiles, drawn half a cell off the terrain",
        scheme: Scheme::Dual,
        arrangement: CORNER_TABLE,
    },
    Layout {
        name: "rpgmaker-a2",
        help: "One block of 2×3 tiles, assembled from quarters",
        scheme: Scheme::Blob,
        arrangement: Arrangement::Quarters,
    },
];

const ALL_HEXAGONS: Arrangement = Arrangement::Table(
    "0 1 2 3 4 5 6 7
     8 9 10 11 12 13 14 15
     16 17 18 19 20 21 22 23
     24 25 26 27 28 29 30 31
     32 33 34 35 36 37 38 39
     40 41 42 43 44 45 46 47
     48 49 50 51 52 53 54 55
     56 57 58 59 60 61 62 63",
);
const TURNING_HEXAGONS: Arrangement = Arrangement::Table(
    "0 1 3 5 9 7 11
     13 21 15 23 27 31 63",
);

const HEXAGON_LAYOUTS: &[Layout] = &[
    Layout {
        name: "pointy-8x8",
        help: "64 hexagons, numbered by the sides that join: 1 for the upper right one, and so on clockwise",
        scheme: Scheme::Hexagon(StaggerAxis::Y),
        arrangement: ALL_HEXAGONS,
    },
    Layout {
        name: "pointy-7x2",
        help: "The 14 of those 64 hexagons that give all the others when they are turned",
        scheme: Scheme::TurningHexagon(StaggerAxis::Y),
        arrangement: TURNING_HEXAGONS,
    },
    Layout {
        name: "flat-8x8",
        help: "64 hexagons, numbered by the sides that join: 1 for the top one, and so on clockwise",
        scheme: Scheme::Hexagon(StaggerAxis::X),
        arrangement: ALL_HEXAGONS,
    },
    Layout {
        name: "flat-7x2",
        help: "The 14 of those 64 hexagons that give all the others when they are turned",
        scheme: Scheme::TurningHexagon(StaggerAxis::X),
        arrangement: TURNING_HEXAGONS,
    },
];

impl Layout {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        LAYOUTS.iter().chain(HEXAGON_LAYOUTS)
    }

    /// Diamonds have the layouts of squares, with north at their upper right side.
    pub fn suits(&self, lattice: Lattice) -> bool {
        let can_be_assembled = lattice.is_orthogonal() || self.arrangement != Arrangement::Quarters;
        self.scheme.hexagon_axis() == lattice.hexagon_axis() && can_be_assembled
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        if let Some(layout) = Self::all().find(|layout| layout.name == name) {
            return Ok(layout);
        }
        let names: Vec<_> = Self::all().map(|layout| layout.name).collect();
        Err(error!("there is no layout \"{name}\"; there are: {}", names.join(", ")))
    }

    /// The width in cells of the thinnest stroke that shows. A corner set draws only where four cells meet.
    pub fn thinnest_stroke(&self) -> i32 {
        if self.scheme == Scheme::Corner { 2 } else { 1 }
    }

    /// Whether the designer must say how long the rows are.
    pub fn has_free_rows(&self) -> bool {
        self.arrangement == Arrangement::FreeRows
    }
}
