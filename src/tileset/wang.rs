//! Wang sets: marks on a tileset's tiles that say which terrain is at each corner and edge.

use super::tile::{Flips, Tile};
use crate::error::{Context, Result, ensure};
use crate::grid::Cell;

/// As in Tiled.
pub const MAX_WANG_COLOURS: usize = 254;

/// The direction of each side of a [`WangId`], from the tile's middle.
pub const WANG_SIDES: [[i32; 2]; 8] = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];

/// A tile's colour on each side, clockwise from the top edge: edges at even indices, and corners at odd ones.
/// Colours count from 1, and 0 is none.
pub type WangId = [u8; 8];

pub const NO_COLOURS: WangId = [0; 8];

/// Every different way to allow flips, with its name and the steps that make it up.
pub const FLIP_CHOICES: [(&str, &[Flips]); 6] = [
    ("none", &[]),
    ("horizontal", &[Flips::HORIZONTAL]),
    ("vertical", &[Flips::VERTICAL]),
    ("horizontal and vertical", &[Flips::HORIZONTAL, Flips::VERTICAL]),
    ("turns", &[Flips::CLOCKWISE]),
    ("all", &[Flips::HORIZONTAL, Flips::VERTICAL, Flips::CLOCKWISE]),
];

/// Which sides of its tiles a set can mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WangKind {
    Corner,
    Edge,
    Mixed,
}

impl WangKind {
    pub const ALL: [Self; 3] = [Self::Corner, Self::Edge, Self::Mixed];

    pub fn name(self) -> &'static str {
        match self {
            Self::Corner => "corner",
            Self::Edge => "edge",
            Self::Mixed => "mixed",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// `side` is an index into a [`WangId`].
    pub fn has_side(self, side: usize) -> bool {
        self == Self::Mixed || side.is_multiple_of(2) == (self == Self::Edge)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct WangSet {
    /// It tells the set from the tileset's others, whatever is renamed or removed. A set that was read from a file has
    /// its index there.
    pub key: u32,
    pub name: String,
    /// A file need not state it; see [`Self::kind`].
    pub stated_kind: Option<WangKind>,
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
    /// Like [`WangSet::key`], among the set's colours.
    pub key: u32,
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
    pub fn kind(&self) -> WangKind {
        self.stated_kind.unwrap_or_else(|| match (self.marks_corners(), self.marks_edges()) {
            (true, false) => WangKind::Corner,
            (false, true) => WangKind::Edge,
            _ => WangKind::Mixed,
        })
    }

    pub fn tile(&self, at: Cell) -> Option<&WangTile> {
        self.tiles.iter().find(|tile| tile.at == at)
    }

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
        ensure!(
            self.colours.len() <= MAX_WANG_COLOURS,
            "it has more colours than the limit of {MAX_WANG_COLOURS}"
        );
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

/// Every flip that the steps make, one after another.
pub fn flips_made_by(steps: &[Flips]) -> Vec<Flips> {
    let mut all = vec![Flips::NONE];
    let mut next = 0;
    while let Some(&known) = all.get(next) {
        for &step in steps {
            if !all.contains(&known.then(step)) {
                all.push(known.then(step));
            }
        }
        next += 1;
    }
    all.split_off(1)
}

/// The index of the widest of [`FLIP_CHOICES`] that these flips allow.
pub fn flip_choice_of(allowed: &[Flips]) -> usize {
    FLIP_CHOICES.iter().rposition(|(_, steps)| steps.iter().all(|step| allowed.contains(step))).unwrap_or(0)
}
