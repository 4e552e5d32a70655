//! Wang sets, as they are stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::is_default;
use crate::error::{Result, error};
use crate::formats::shared::{colour_text, parse_colour};
use crate::tileset::{Flips, WangColour, WangKind, WangSet, WangTile};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WangSetFile {
    /// It ties the set to what a Tiled file said of it. Unless it is stated, it is the set's index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<u32>,
    name: String,
    /// `corner`, `edge` or `mixed`. Unless it is stated, it follows from the marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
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
    /// Like the set's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    key: Option<u32>,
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
    pub fn of_all(sets: &[WangSet]) -> Vec<Self> {
        sets.iter().zip(0..).map(|(set, index)| Self::of(set, index)).collect()
    }

    pub fn all_into_model(files: Vec<Self>) -> Result<Vec<WangSet>> {
        files.into_iter().zip(0..).map(|(file, index)| file.into_model(index)).collect()
    }

    fn of(set: &WangSet, index: u32) -> Self {
        let colors = set.colours.iter().zip(0..).map(|(colour, index)| WangColourFile {
            key: (colour.key != index).then_some(colour.key),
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
            key: (set.key != index).then_some(set.key),
            name: set.name.clone(),
            kind: set.stated_kind.map(|kind| kind.name().into()),
            colors: colors.collect(),
            tiles: tiles.collect(),
            allowed_flips: set.allowed_flips.iter().map(|flips| flips.bits()).collect(),
            prefers_unflipped: set.prefers_unflipped,
        }
    }

    fn into_model(self, index: u32) -> Result<WangSet> {
        let mut colours = Vec::new();
        for (file, index) in self.colors.into_iter().zip(0..) {
            let [colour @ .., _alpha] = parse_colour(&file.color)?;
            let key = file.key.unwrap_or(index);
            colours.push(WangColour { key, name: file.name, colour, probability: file.probability });
        }
        let kind_named = |name: String| {
            WangKind::named(&name).ok_or_else(|| error!("there is no kind of Wang set \"{name}\""))
        };
        let tiles = self.tiles.into_iter().map(|file| WangTile {
            at: file.at.into(),
            number: file.number,
            id: file.sides,
            probability: file.probability,
        });
        Ok(WangSet {
            key: self.key.unwrap_or(index),
            name: self.name,
            stated_kind: self.kind.map(kind_named).transpose()?,
            colours,
            tiles: tiles.collect(),
            allowed_flips: self.allowed_flips.into_iter().map(Flips::from_bits).collect(),
            prefers_unflipped: self.prefers_unflipped,
        })
    }
}
