//! Wang sets: marks on a tileset's tiles that say which terrain is at each corner and edge.

use super::tile::{Flips, Tile};
use crate::error::{Context, Result, ensure};
use crate::grid::Cell;

/// As in Tiled.
const MAX_COLOURS: usize = 254;

/// The direction of each side of a [`WangId`], from the tile's middle.
pub const WANG_SIDES: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/// A tile's colour on each side, clockwise from the top edge: edges at even indices, and corners at odd ones.
/// Colours count from 1, and 0 is none.
pub type WangId = [u8; 8];

#[derive(Clone, Debug, PartialEq)]
pub struct WangSet {
    pub name: String,
    pub colours: Vec<WangColour>,
    pub tiles: Vec<WangTile>,
    /// The ways in which a tile may be flipped or turned to fit, besides being used as it is.
    pub allowed_flips: Vec<Flips>,
    /// A flipped tile is used only where no unflipped one fits.
    pub prefers_unflipped: bool,
}

// Validation keeps NaN out.
impl Eq for WangSet {}

/// One terrain of a set.
#[derive(Clone, Debug, PartialEq)]
pub struct WangColour {
    pub name: String,
    pub colour: [u8; 3],
    pub probability: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WangTile {
    pub at: Cell,
    /// The id that Tiled gives the tile. The slots that are made from the set are named after it.
    pub number: u32,
    pub id: WangId,
    pub probability: f64,
}

impl WangSet {
    /// The colour with this number, counted from 1.
    pub fn colour(&self, number: u8) -> Option<&WangColour> {
        self.colours.get(usize::from(number).checked_sub(1)?)
    }

    /// A colour's name or, if it has none, the set's name and its number.
    pub fn colour_name(&self, number: u8) -> String {
        match self.colour(number) {
            Some(colour) if !colour.name.is_empty() => colour.name.clone(),
            _ => format!("{} {number}", self.name),
        }
    }

    pub fn colour_numbers(&self) -> impl Iterator<Item = u8> + use<> {
        1..=self.colours.len() as u8
    }

    pub fn marks_edges(&self) -> bool {
        self.tiles.iter().any(|tile| tile.id.iter().step_by(2).any(|&colour| colour != 0))
    }

    pub fn marks_corners(&self) -> bool {
        self.tiles.iter().any(|tile| tile.id.iter().skip(1).step_by(2).any(|&colour| colour != 0))
    }

    pub fn validate(&self) -> Result<()> {
        self.validate_parts().within(|| format!("Wang set \"{}\"", self.name))
    }

    fn validate_parts(&self) -> Result<()> {
        ensure!(self.colours.len() <= MAX_COLOURS, "it has more colours than the limit of {MAX_COLOURS}");
        for tile in &self.tiles {
            ensure!(Tile::is_place(tile.at), "a tile lies beyond any sheet");
            let has_known_colours = tile.id.iter().all(|&colour| usize::from(colour) <= self.colours.len());
            ensure!(has_known_colours, "tile {} has a colour that the set lacks", tile.at);
        }
        let of_tiles = self.tiles.iter().map(|tile| tile.probability);
        for probability in of_tiles.chain(self.colours.iter().map(|colour| colour.probability)) {
            ensure!(probability.is_finite() && probability >= 0.0, "a probability must be 0 or more");
        }
        Ok(())
    }
}

/// The colours of a tile once it is flipped.
pub fn flipped_wang_id(id: WangId, flips: Flips) -> WangId {
    let mut flipped = id;
    for (side, colour) in WANG_SIDES.into_iter().zip(id) {
        let turned = flips.turn(side.into());
        if let Some(index) = WANG_SIDES.iter().position(|&side| Cell::from(side) == turned) {
            flipped[index] = colour;
        }
    }
    flipped
}
