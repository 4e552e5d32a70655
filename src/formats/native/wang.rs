//! Wang sets, as they are stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, is_default};
use crate::error::Result;
use crate::formats::shared::{colour_text, parse_colour};
use crate::tileset::{Flips, WangColour, WangSet, WangTile};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WangSetFile {
    name: String,
    colors: Vec<WangColourFile>,
    tiles: Vec<WangTileFile>,
    /// The ways in which a tile may be flipped to fit. Each is a sum of 1 (x), 2 (y) and 4 (x and y swapped).
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    allowed_flips: Vec<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    prefers_unflipped: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WangColourFile {
    name: String,
    color: String,
    probability: f64,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WangTileFile {
    /// The tile's column and row.
    at: [i32; 2],
    /// The tile's id in Tiled.
    number: u32,
    /// The colour of each edge and corner, clockwise from the top edge. They count from 1, and 0 is none.
    sides: [u8; 8],
    probability: f64,
}

impl WangSetFile {
    pub fn of(set: &WangSet) -> Self {
        let colors = set.colours.iter().map(|colour| WangColourFile {
            name: colour.name.clone(),
            color: colour_text(&colour.colour),
            probability: colour.probability,
        });
        let tiles = set.tiles.iter().map(|tile| WangTileFile {
            at: tile.at.into(),
            number: tile.number,
            sides: tile.id,
            probability: tile.probability,
        });
        Self {
            name: set.name.clone(),
            colors: colors.collect(),
            tiles: tiles.collect(),
            allowed_flips: set.allowed_flips.iter().map(|flips| flips.bits()).collect(),
            prefers_unflipped: set.prefers_unflipped,
        }
    }

    pub fn into_model(self) -> Result<WangSet> {
        let colours = convert_all(self.colors, |file| {
            let [colour @ .., _alpha] = parse_colour(&file.color)?;
            Ok(WangColour { name: file.name, colour, probability: file.probability })
        })?;
        let tiles = self.tiles.into_iter().map(|file| WangTile {
            at: file.at.into(),
            number: file.number,
            id: file.sides,
            probability: file.probability,
        });
        Ok(WangSet {
            name: self.name,
            colours,
            tiles: tiles.collect(),
            allowed_flips: self.allowed_flips.into_iter().map(Flips::from_bits).collect(),
            prefers_unflipped: self.prefers_unflipped,
        })
    }
}
