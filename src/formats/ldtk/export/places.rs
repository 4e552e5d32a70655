//! Each level's names, its world and its pixels in that world, and the neighbours that follow from those.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::defaults::into_members;
use super::exporter::Exporter;
use crate::formats::ldtk::identifier::Name;
use crate::formats::ldtk::iid::{hashed_iid, new_level_iid};
use crate::formats::ldtk::metadata::grid_of_world;
use crate::formats::ldtk::metadata::{LevelOrigin, shortfall};
use crate::formats::ldtk::version::Version;
use crate::formats::shared::Members;
use crate::grid::{Pixel, PixelOffset, PixelRect};
use crate::id::LevelId;
use crate::project::{Level, MAX_WORLD_REACH};

/// The pixels that LDtk leaves between the levels of a linear layout.
const LINEAR_GAP: i32 = 48;
const LISTS_OVERLAPS: Version = Version(1, 4, 0);
const LISTS_CORNERS: Version = Version(1, 5, 3);
const LISTS_NO_UIDS: Version = Version(1, 2, 0);

#[derive(Clone, Copy, PartialEq)]
pub enum WorldLayout {
    Free,
    Row,
    Column,
}

pub struct World {
    pub iid: String,
    pub identifier: String,
    pub layout: WorldLayout,
    /// The size of the cells that levels are aligned to, if they are.
    pub grid: Option<[i32; 2]>,
    /// How far Warren shows the world's levels below their own places.
    drop: i32,
}

#[derive(PartialEq)]
pub struct Place {
    pub identifier: String,
    pub iid: String,
    pub uid: u32,
    /// An index into the worlds.
    pub world: usize,
    pub area: PixelRect,
    pub depth: i64,
}

pub struct Places {
    /// The first is the project's own list of levels.
    pub worlds: Vec<World>,
    pub levels: Vec<Place>,
    pub indices: HashMap<LevelId, usize>,
    has_linear_neighbours: bool,
}

/// The imported iid, or else one that follows from `key`.
pub fn imported_iid(imported: Option<&Value>, key: &str) -> String {
    imported
        .and_then(Value::as_str)
        .filter(|iid| !iid.is_empty())
        .map_or_else(|| hashed_iid(key), String::from)
}

impl World {
    fn of(settings: &Members, iid: String, drop: i32) -> Self {
        let layout = match settings.get("worldLayout").and_then(Value::as_str) {
            Some("LinearHorizontal") => WorldLayout::Row,
            Some("LinearVertical") => WorldLayout::Column,
            _ => WorldLayout::Free,
        };
        let identifier = settings.get("identifier").and_then(Value::as_str).unwrap_or("World").into();
        let grid = grid_of_world(settings).map(Into::into);
        Self { iid, identifier, layout, grid, drop }
    }

    /// `previous` is the area of the level before this one in the world.
    fn position_of(&self, level: &Level, previous: Option<PixelRect>) -> Pixel {
        let after = |end: i32| (end + LINEAR_GAP).min(MAX_WORLD_REACH);
        match self.layout {
            WorldLayout::Free => {
                level.position - PixelOffset::new(0, self.drop.clamp(-MAX_WORLD_REACH, MAX_WORLD_REACH))
            }
            WorldLayout::Row => Pixel::new(previous.map_or(0, |area| after(area.max.x)), 0),
            WorldLayout::Column => Pixel::new(0, previous.map_or(0, |area| after(area.max.y))),
        }
    }
}

impl<'a> Exporter<'a> {
    /// A new level is in the world of the level before it.
    pub fn places(&mut self) -> Places {
        let project = self.project;
        let worlds = self.worlds();
        let origins: Vec<_> = project.levels.iter().map(|level| self.origin_of(level)).collect();
        let names = project.levels.iter().zip(&origins).map(|(level, origin)| Name {
            text: &level.name,
            imported: origin
                .filter(|origin| origin.name == level.name)
                .map(|origin| origin.identifier.as_str()),
        });
        let identifiers = self.identifiers(names.collect());

        let last_world = worlds.len() - 1;
        let mut world = origins.iter().flatten().next().map_or(last_world, |origin| origin.world);
        let mut previous_areas = vec![None; worlds.len()];
        let mut levels = Vec::new();
        for ((level, origin), identifier) in project.levels.iter().zip(origins).zip(identifiers) {
            world = origin.map_or(world, |origin| origin.world).min(last_world);
            let settings = self.level_settings(level);
            let setting = |key: &str| settings.and_then(|settings| settings.get(key));
            let position = worlds[world].position_of(level, previous_areas[world]);
            let area =
                PixelRect::from_origin_and_size(position, level.pixels().size() - shortfall(settings, level));
            previous_areas[world] = Some(area);
            levels.push(Place {
                identifier,
                iid: setting("iid")
                    .and_then(Value::as_str)
                    .map_or_else(|| new_level_iid(level.id), String::from),
                uid: self.uids.of(format!("level {}", level.id), settings),
                world,
                area,
                depth: setting("worldDepth").and_then(Value::as_i64).unwrap_or(0),
            });
        }
        let indices = project.levels.iter().map(|level| level.id).zip(0..).collect();
        let has_linear_neighbours = self.is_in_place() && self.metadata.has_linear_neighbours;
        Places { worlds, levels, indices, has_linear_neighbours }
    }

    pub fn origin_of(&self, level: &Level) -> Option<&'a LevelOrigin> {
        self.metadata.level(level.id)?.origin.as_ref()
    }

    fn worlds(&self) -> Vec<World> {
        let settings = &self.metadata.settings;
        let key =
            if self.is_in_place() { "world".into() } else { format!("world {}", self.project.levels[0].id) };
        let mut worlds = vec![World::of(settings, imported_iid(settings.get("dummyWorldIid"), &key), 0)];
        for world in &self.metadata.worlds {
            let iid = imported_iid(world.settings.get("iid"), &format!("{key} {}", worlds.len()));
            worlds.push(World::of(&world.settings, iid, world.drop));
        }
        worlds
    }
}

impl Places {
    /// The levels that overlap one, at its depth or the next, and then those that touch it at its own depth.
    pub fn neighbours(&self, index: usize, version: Version) -> Vec<Members> {
        let own = &self.levels[index];
        match self.worlds[own.world].layout {
            WorldLayout::Free => {}
            _ if !self.has_linear_neighbours => return Vec::new(),
            WorldLayout::Row => return self.next_and_previous(index, ["e", "w"], version),
            WorldLayout::Column => return self.next_and_previous(index, ["s", "n"], version),
        }
        let surroundings = own.area.inflate(1, 1);
        let mut overlapping = Vec::new();
        let mut touching = Vec::new();
        for (other_index, other) in self.levels.iter().enumerate() {
            if !other.area.intersects(&surroundings) || other.world != own.world || other_index == index {
                continue;
            }
            if other.area.intersects(&own.area) {
                let direction = match other.depth.saturating_sub(own.depth) {
                    -1 => "<",
                    0 => "o",
                    1 => ">",
                    _ => continue,
                };
                if version >= LISTS_OVERLAPS {
                    overlapping.push(neighbour(other, direction, version));
                }
            } else if other.depth == own.depth {
                let direction = direction(own.area, other.area);
                if direction.len() == 1 || version >= LISTS_CORNERS {
                    touching.push(neighbour(other, &direction, version));
                }
            }
        }
        overlapping.append(&mut touching);
        overlapping
    }

    fn next_and_previous(&self, index: usize, directions: [&str; 2], version: Version) -> Vec<Members> {
        let is_in_same_world = |other: &&Place| other.world == self.levels[index].world;
        let next = self.levels[index + 1..].iter().find(is_in_same_world);
        let previous = self.levels[..index].iter().rfind(is_in_same_world);
        let found = [next, previous].into_iter().zip(directions);
        found.filter_map(|(other, direction)| Some(neighbour(other?, direction, version))).collect()
    }

    /// The identifier that LDtk's `pattern` gives a level, before it is cleaned.
    pub fn automatic_name(&self, index: usize, pattern: &str) -> String {
        let own = &self.levels[index];
        let number = self.levels[..index].iter().filter(|other| other.world == own.world).count();
        pattern
            .replace("%depth", &own.depth.to_string())
            .replace("%world", &self.worlds[own.world].identifier)
            .replace("%idx1", &(number + 1).to_string())
            .replace("%idx", &number.to_string())
    }
}

fn neighbour(place: &Place, direction: &str, version: Version) -> Members {
    let mut members = into_members(json!({"levelIid": place.iid, "levelUid": place.uid, "dir": direction}));
    if version >= LISTS_NO_UIDS {
        members.shift_remove("levelUid");
    }
    members
}

/// LDtk's letters for where `other` lies from `own`, which it touches.
fn direction(own: PixelRect, other: PixelRect) -> String {
    let sides = [
        (other.max.y == own.min.y, 'n'),
        (other.min.y == own.max.y, 's'),
        (other.max.x == own.min.x, 'w'),
        (other.min.x == own.max.x, 'e'),
    ];
    sides.into_iter().filter(|&(is_shared, _)| is_shared).map(|(_, letter)| letter).collect()
}
