//! The example of a recipe, as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::convert_all;
use super::tile::{TileReader, tile_text};
use crate::error::{Result, ensure, error};
use crate::grid::Size;
use crate::project::{HALLWAY, ROOM, Sample, Swatch};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SampleFile {
    /// The different cells that the example has.
    legend: Vec<SwatchFile>,
    /// Each cell is its place in the legend, from 0. Spaces part them.
    rows: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SwatchFile {
    ground: GroundFile,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terrains: Vec<String>,
    /// Each is a layer's name and a tile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<[String; 2]>,
}

/// What a cell is to a generator. Entities stand only in rooms.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum GroundFile {
    Rock,
    Room,
    Hallway,
}

impl SampleFile {
    pub fn of(sample: &Sample) -> Self {
        let row_text = |row: &[u16]| row.iter().map(u16::to_string).collect::<Vec<_>>().join(" ");
        Self {
            legend: sample.swatches.iter().map(SwatchFile::of).collect(),
            rows: sample.cells.chunks(sample.size.width as usize).map(row_text).collect(),
        }
    }

    pub fn into_model(self, tiles: &TileReader) -> Result<Sample> {
        let width = self.rows.first().map_or(0, |row| row.split_whitespace().count());
        let mut cells = Vec::new();
        for (row, number) in self.rows.iter().zip(1..) {
            for word in row.split_whitespace() {
                cells.push(word.parse().map_err(|_| {
                    error!("row {number} of the example: \"{word}\" is no place in its legend")
                })?);
            }
            ensure!(cells.len() == number * width, "row {number} of the example is not as long as the first");
        }
        let swatches = convert_all(self.legend, |swatch| swatch.into_model(tiles))?;
        Ok(Sample { size: Size::new(width as i32, self.rows.len() as i32), swatches, cells })
    }
}

impl SwatchFile {
    fn of(swatch: &Swatch) -> Self {
        Self {
            ground: match swatch.ground {
                0 => GroundFile::Rock,
                HALLWAY => GroundFile::Hallway,
                _ => GroundFile::Room,
            },
            terrains: swatch.terrains.clone(),
            tiles: swatch.tiles.iter().map(|(layer, tile)| [layer.clone(), tile_text(*tile)]).collect(),
        }
    }

    fn into_model(self, tiles: &TileReader) -> Result<Swatch> {
        Ok(Swatch {
            ground: match self.ground {
                GroundFile::Rock => 0,
                GroundFile::Room => ROOM,
                GroundFile::Hallway => HALLWAY,
            },
            terrains: self.terrains,
            tiles: convert_all(self.tiles, |[layer, tile]| Ok((layer, tiles.parse(&tile)?)))?,
        })
    }
}
