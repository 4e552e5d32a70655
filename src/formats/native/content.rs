//! A recipe's own terrains, kinds and spawn tables, as they are stored.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::convert::{convert_all, is_default, unless};
use super::field::{FieldsFile, fields_file, fields_model};
use super::word::Word;
use crate::error::{Result, error};
use crate::formats::shared::Named;
use crate::project::{Content, GroundTerrains, Part, RoomTerrain, Spawn, SpawnPlace, SpawnTable};

/// What a level is built and filled with, in place of the demo game's terrains and entities. All go by name.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ContentFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    terrains: Option<GroundTerrainsFile>,
    /// The kinds for `start`, `exit`, `key`, `door` and `stairs`. With null, nothing is placed for that part.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    parts: BTreeMap<String, Option<String>>,
    /// Without these, the level gets the demo's monsters, treasure, props and ball.
    #[serde(skip_serializing_if = "Option::is_none")]
    spawns: Option<Vec<SpawnTableFile>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    room_terrains: Vec<RoomTerrainFile>,
}

/// One that is null or left out is no terrain.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GroundTerrainsFile {
    room: Option<String>,
    hallway: Option<String>,
    rock: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SpawnTableFile {
    entries: Vec<SpawnFile>,
    /// The least and the most entities for each room. Without it there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<[u32; 2]>,
    /// The rooms must have one of these tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    /// The least and the most walk from the start, as percentages of the level's longest.
    #[serde(skip_serializing_if = "Option::is_none")]
    distance: Option<[u32; 2]>,
    #[serde(default, skip_serializing_if = "is_default")]
    place: Word<SpawnPlace>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SpawnFile {
    kind: String,
    /// Without it, the weight is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    weight: Option<u32>,
    #[serde(default, skip_serializing_if = "FieldsFile::is_empty")]
    fields: FieldsFile,
}

/// A terrain or a biome for the rooms that have a tag, lie in a zone, or both.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RoomTerrainFile {
    terrain: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<String>,
    /// How many keys have been picked up by the time the room is reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    zone: Option<u8>,
}

impl Named for SpawnPlace {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Anywhere, "anywhere"), (Self::AgainstWall, "wall"), (Self::InTheOpen, "open")];
}

impl ContentFile {
    /// The demo's content is not stored.
    pub fn of(content: &Content) -> Option<Self> {
        let Content { terrains, parts, spawns, room_terrains } =
            unless(content.clone(), &Content::default())?;
        Some(Self {
            terrains: terrains.map(|GroundTerrains { room, hallway, rock }| GroundTerrainsFile {
                room,
                hallway,
                rock,
            }),
            parts: parts.into_iter().map(|(part, kind)| (part.name().into(), kind)).collect(),
            spawns: spawns.map(|tables| tables.into_iter().map(SpawnTableFile::of).collect()),
            room_terrains: room_terrains
                .into_iter()
                .map(|RoomTerrain { terrain, tag, zone }| RoomTerrainFile { terrain, tag, zone })
                .collect(),
        })
    }

    pub fn into_model(self) -> Result<Content> {
        let mut parts = BTreeMap::new();
        for (name, kind) in self.parts {
            let part = Part::ALL.into_iter().find(|part| part.name() == name);
            parts.insert(
                part.ok_or_else(|| {
                    error!("\"{name}\" is no part; there are: {}", Part::ALL.map(Part::name).join(", "))
                })?,
                kind,
            );
        }
        Ok(Content {
            terrains: self.terrains.map(|GroundTerrainsFile { room, hallway, rock }| GroundTerrains {
                room,
                hallway,
                rock,
            }),
            parts,
            spawns: self.spawns.map(|tables| convert_all(tables, SpawnTableFile::into_model)).transpose()?,
            room_terrains: self
                .room_terrains
                .into_iter()
                .map(|RoomTerrainFile { terrain, tag, zone }| RoomTerrain { terrain, tag, zone })
                .collect(),
        })
    }
}

impl SpawnTableFile {
    fn of(table: SpawnTable) -> Self {
        let usual = SpawnTable::default();
        let bounds = |range: RangeInclusive<u32>| [*range.start(), *range.end()];
        let entry_file = |Spawn { kind, weight, fields }| SpawnFile {
            kind,
            weight: unless(weight, &1),
            fields: fields_file(&fields),
        };
        Self {
            entries: table.entries.into_iter().map(entry_file).collect(),
            count: unless(table.count, &usual.count).map(bounds),
            tags: table.tags,
            distance: unless(table.distance, &usual.distance).map(bounds),
            place: Word(table.place),
        }
    }

    fn into_model(self) -> Result<SpawnTable> {
        let usual = SpawnTable::default();
        let range = |[least, most]: [u32; 2]| least..=most;
        let entry = |SpawnFile { kind, weight, fields }| {
            Ok(Spawn { kind, weight: weight.unwrap_or(1), fields: fields_model(fields)? })
        };
        Ok(SpawnTable {
            entries: convert_all(self.entries, entry)?,
            count: self.count.map_or(usual.count, range),
            tags: self.tags,
            distance: self.distance.map_or(usual.distance, range),
            place: self.place.0,
        })
    }
}
