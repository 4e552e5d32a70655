//! What a recipe builds and fills a level with, in place of the demo game's terrains and entities.
//!
//! Terrains and kinds go by name, since a recipe moves between projects in a preset.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::kind::component;
use crate::error::{Result, ensure};
use crate::field::{self, Fields};
use crate::id::KindId;

/// The most entities that one table puts in one room.
pub const MAX_SPAWN_COUNT: u32 = 100;
pub const MAX_SPAWN_WEIGHT: u32 = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// Without these, ground is the two terrains that every project has, and rock is no terrain.
    pub terrains: Option<GroundTerrains>,
    /// The kind that plays each part. With `None` nothing is placed for it, and a part that is left out is Warren's.
    pub parts: BTreeMap<Part, Option<String>>,
    /// Without these, the level gets the demo's monsters, treasure, props and ball.
    pub spawns: Option<Vec<SpawnTable>>,
    /// Each that suits a room is applied, in order.
    pub room_terrains: Vec<RoomTerrain>,
}

/// `None` is no terrain.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroundTerrains {
    pub room: Option<String>,
    pub hallway: Option<String>,
    pub rock: Option<String>,
}

/// What an entity is to the way through a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Start,
    Exit,
    Key,
    Door,
    /// An exit that leads back to the floor above, or to another room of its own level.
    Stairs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpawnTable {
    pub entries: Vec<Spawn>,
    /// How many entities each room gets.
    pub count: RangeInclusive<u32>,
    /// The rooms must have one of these tags, unless there are none.
    pub tags: Vec<String>,
    /// The walk from the start, as a percentage of the level's longest.
    pub distance: RangeInclusive<u32>,
    pub place: SpawnPlace,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub kind: String,
    pub weight: u32,
    /// The values that differ from the kind's defaults.
    pub fields: Fields,
}

// Validation keeps NaN out.
impl Eq for Spawn {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SpawnPlace {
    #[default]
    Anywhere,
    AgainstWall,
    InTheOpen,
}

/// A terrain or a biome for the rooms that have a tag, lie in a zone, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RoomTerrain {
    pub terrain: String,
    pub tag: Option<String>,
    /// How many keys have been picked up by the time the room is reached.
    pub zone: Option<u8>,
}

impl Part {
    pub const ALL: [Self; 5] = [Self::Start, Self::Exit, Self::Key, Self::Door, Self::Stairs];

    /// It is also the name of Warren's own kind for the part.
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Exit => "exit",
            Self::Key => "key",
            Self::Door => "door",
            Self::Stairs => "stairs",
        }
    }

    pub fn demo_kind(self) -> KindId {
        KindId::from_name(self.name())
    }

    /// The component by which checks and Play know the part.
    pub fn component(self) -> &'static str {
        match self {
            Self::Start => component::START,
            Self::Exit | Self::Stairs => component::EXIT,
            Self::Key => component::KEY,
            Self::Door => component::DOOR,
        }
    }
}

impl Spawn {
    pub fn of(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), weight: 1, fields: Fields::new() }
    }
}

impl Default for SpawnTable {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            count: 1..=1,
            tags: Vec::new(),
            distance: 0..=100,
            place: SpawnPlace::Anywhere,
        }
    }
}

impl GroundTerrains {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.room, &self.hallway, &self.rock].into_iter().flatten()
    }
}

impl Content {
    pub fn leaves_out(&self, part: Part) -> bool {
        self.parts.get(&part) == Some(&None)
    }

    /// The name of the designer's own kind for a part. Stairs that have none are of the exit's kind.
    pub fn kind_of(&self, part: Part) -> Option<&str> {
        match self.parts.get(&part) {
            Some(name) => name.as_deref(),
            None if part == Part::Stairs => self.kind_of(Part::Exit),
            None => None,
        }
    }

    pub fn spawn_entries(&self) -> impl Iterator<Item = &Spawn> {
        self.spawns.iter().flatten().flat_map(|table| &table.entries)
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &String> {
        self.parts.values().flatten().chain(self.spawn_entries().map(|spawn| &spawn.kind))
    }

    pub fn terrain_names(&self) -> impl Iterator<Item = &String> {
        let of_rooms = self.room_terrains.iter().map(|rule| &rule.terrain);
        self.terrains.iter().flat_map(GroundTerrains::names).chain(of_rooms)
    }

    pub(super) fn kind_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let entries = self.spawns.iter_mut().flatten().flat_map(|table| &mut table.entries);
        self.parts.values_mut().flatten().chain(entries.map(|spawn| &mut spawn.kind))
    }

    pub(super) fn terrain_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let ground =
            self.terrains.iter_mut().flat_map(|own| [&mut own.room, &mut own.hallway, &mut own.rock]);
        ground.flatten().chain(self.room_terrains.iter_mut().map(|rule| &mut rule.terrain))
    }

    pub fn validate(&self) -> Result<()> {
        for (table, number) in self.spawns.iter().flatten().zip(1..) {
            ensure!(
                !table.count.is_empty() && *table.count.end() <= MAX_SPAWN_COUNT,
                "spawn table {number}: the count must be a least and a most, from 0 to {MAX_SPAWN_COUNT}"
            );
            ensure!(
                !table.distance.is_empty() && *table.distance.end() <= 100,
                "spawn table {number}: the distance must be a least and a most, from 0 to 100"
            );
            for spawn in &table.entries {
                ensure!(
                    spawn.weight <= MAX_SPAWN_WEIGHT,
                    "spawn table {number}: a weight is at most {MAX_SPAWN_WEIGHT}"
                );
                field::validate(&spawn.fields)?;
            }
        }
        Ok(())
    }
}
