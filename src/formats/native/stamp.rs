use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert_all;
use super::entity::EntityFile;
use super::rows::{self, Legend, SparseRows};
use crate::error::{Context, Result};
use crate::grid::ensure_level_size;
use crate::project::Stamp;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StampFile {
    name: String,
    size: [i32; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terrains: Vec<PartFile<String>>,
    /// Tiles with no layer go on the selected one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiles: Vec<PartFile<Option<String>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    entities: Vec<EntityFile>,
    /// The id of the level that it was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PartFile<Name> {
    layer: Name,
    painted: SparseRows,
}

impl StampFile {
    pub fn of(stamp: &Stamp) -> Self {
        let terrains = stamp
            .terrains
            .iter()
            .map(|(layer, grid)| PartFile { layer: layer.clone(), painted: rows::write_painted(grid) });
        let tiles = stamp
            .tiles
            .iter()
            .map(|(layer, grid)| PartFile { layer: layer.clone(), painted: rows::write_tiles(grid) });
        Self {
            name: stamp.name.clone(),
            source: stamp.source.map(|id| id.to_string()),
            size: stamp.size.into(),
            terrains: terrains.collect(),
            tiles: tiles.collect(),
            entities: stamp.entities.iter().map(Into::into).collect(),
        }
    }

    pub fn into_model(self, legend: &Legend) -> Result<Stamp> {
        let (place, size) = (format!("stamp \"{}\"", self.name), self.size.into());
        let read = || {
            ensure_level_size(size)?;
            Result::Ok(Stamp {
                name: self.name,
                source: self.source.as_deref().map(crate::id::Id::named),
                size,
                terrains: convert_all(self.terrains, |part| {
                    Ok((part.layer, legend.read_painted(&part.painted, size)?))
                })?,
                tiles: convert_all(self.tiles, |part| {
                    Ok((part.layer, rows::read_tiles(&part.painted, size)?))
                })?,
                entities: convert_all(self.entities, EntityFile::into_model)?,
            })
        };
        read().within(|| place)
    }
}
