//! A saved stamp as it is stored.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::is_default;
use super::entity::{EntityFile, entities_file, entities_model};
use super::reader::Reader;
use super::terrain_rows::{Legend, write_painted};
use super::tile_rows::{SparseRows, read_tiles, write_tiles};
use crate::error::Result;
use crate::grid::{Size, ensure_level_size};
use crate::id::LevelId;
use crate::project::{EntityKind, Stamp};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StampFile {
    pub name: String,
    size: [i32; 2],
    /// On a staggered or hexagonal grid, the first row or column is a shifted one.
    #[serde(default, skip_serializing_if = "is_default")]
    starts_shifted: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terrains: Vec<PartFile<String>>,
    /// Tiles with no layer go on the selected one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<PartFile<Option<String>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entities: Vec<EntityFile>,
    /// The id of the level that the stamp was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    /// It stands for one of Tiled's object templates.
    #[serde(default, skip_serializing_if = "is_default")]
    template: bool,
}

/// What a stamp paints on one layer.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PartFile<Name> {
    layer: Name,
    painted: SparseRows,
}

impl StampFile {
    pub fn of(stamp: &Stamp, kinds: &[EntityKind]) -> Self {
        let mut terrains = Vec::new();
        for (layer, grid) in &stamp.terrains {
            terrains.push(PartFile { layer: layer.clone(), painted: write_painted(grid) });
        }
        let mut tiles = Vec::new();
        for (layer, grid) in &stamp.tiles {
            tiles.push(PartFile { layer: layer.clone(), painted: write_tiles(grid) });
        }
        Self {
            name: stamp.name.clone(),
            size: stamp.size.into(),
            starts_shifted: stamp.starts_shifted,
            terrains,
            tiles,
            entities: entities_file(&stamp.entities, kinds),
            source: stamp.source.map(|id| id.to_string()),
            template: stamp.is_template,
        }
    }

    pub fn into_model(self, legend: &Legend, reader: &mut Reader) -> Result<Stamp> {
        let size = Size::from(self.size);
        ensure_level_size(size)?;
        let mut terrains = Vec::new();
        for part in self.terrains {
            terrains.push((part.layer, legend.read_painted(&part.painted, size)?));
        }
        let mut tiles = Vec::new();
        for part in self.tiles {
            tiles.push((part.layer, read_tiles(&part.painted, size, &reader.tiles)?));
        }
        Ok(Stamp {
            name: self.name,
            size,
            starts_shifted: self.starts_shifted,
            terrains,
            tiles,
            entities: entities_model(self.entities, reader)?,
            source: self.source.as_deref().map(LevelId::named),
            is_template: self.template,
        })
    }
}
