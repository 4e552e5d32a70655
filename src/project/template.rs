//! A hand-made room that generators place.

use std::collections::BTreeSet;

use super::{Collision, Entity, HALLWAY, Level, Project, ROOM};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect, Size};
use crate::rules::TerrainId;
use crate::tileset::{Flips, Paint};

pub const MAX_TEMPLATE_SIDE: i32 = 128;

/// The tags that generators give a meaning to. Any other is an ordinary room.
pub mod tags {
    pub const START: &str = "start";
    pub const TREASURE: &str = "treasure";
    pub const BOSS: &str = "boss";
    pub const ROOM: &str = "room";
}

/// Its cells count from the top-left of the box round its ground. Tiles may lie outside that, on its walls.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub name: String,
    pub tag: String,
    /// Whether it may be turned and flipped. It is mirrored left to right in any case.
    pub turns: bool,
    pub size: Size,
    /// Nothing, room or hallway, in reading order.
    pub ground: Vec<TerrainId>,
    /// Ground on its edge, where a hallway may join.
    pub doors: BTreeSet<Cell>,
    /// Other terrains, by name, over `ground`.
    pub terrains: Vec<(String, Cell)>,
    /// By the name of their layer.
    pub tiles: Vec<(String, Cell, Paint)>,
    pub entities: Vec<Entity>,
}

impl Eq for Template {}

impl Template {
    /// Copies a part of a level. Where ground leads on from its edge, there is a door.
    pub fn cut(project: &Project, level: &Level, selection: Rect, name: String) -> Result<Self> {
        let (collision, terrain) = (Collision::of_terrain(project, level), level.ground());
        let size = selection.size();
        ensure!(
            size.width.max(size.height) <= MAX_TEMPLATE_SIDE,
            "a template is at most {MAX_TEMPLATE_SIDE} cells a side"
        );
        let bounds =
            selection.cells().filter(|&cell| collision.is_ground(cell)).map(Rect::of).reduce(Rect::union);
        let bounds = bounds.ok_or_else(|| error!("there is no ground in the selection"))?;
        let leads_on = |&cell: &Cell| {
            collision.is_ground(cell)
                && cell
                    .neighbours()
                    .into_iter()
                    .any(|next| !bounds.contains(next) && collision.is_ground(next))
        };
        let other_terrain = |cell: Cell| {
            let terrain = project.rules.terrain(terrain.get(cell)).filter(|terrain| terrain.id > HALLWAY)?;
            Some((terrain.name.clone(), cell - bounds.min))
        };
        let tiles = level.layers.iter().flat_map(|layer| {
            let tile =
                move |cell| (layer.name().to_owned(), cell - bounds.min, layer.tiles.merged().get(cell));
            selection.cells().map(tile).filter(|tile| tile.2 != Paint::UNTOUCHED)
        });
        let entities = level.entities().filter(|entity| bounds.contains(entity.cell()));
        Ok(Self {
            name,
            tag: tags::ROOM.into(),
            turns: true,
            size: bounds.size(),
            ground: bounds
                .cells()
                .map(|cell| plain_terrain(collision.is_ground(cell), terrain.get(cell)))
                .collect(),
            doors: bounds.cells().filter(leads_on).map(|cell| cell - bounds.min).collect(),
            terrains: bounds.cells().filter_map(other_terrain).collect(),
            tiles: tiles.collect(),
            entities: entities
                .map(|entity| Entity { by_hand: false, ..entity.clone() }.moved(-bounds.min))
                .collect(),
        })
    }

    pub fn terrain_at(&self, cell: Cell) -> TerrainId {
        if self.size.rect().contains(cell) {
            self.ground[(cell.y * self.size.width + cell.x) as usize]
        } else {
            0
        }
    }

    pub fn may_be_door(&self, cell: Cell) -> bool {
        self.terrain_at(cell) != 0 && !self.size.rect().grown(-1).contains(cell)
    }

    pub fn validate(&self) -> Result<()> {
        let (name, area) = (&self.name, self.size.rect());
        ensure!(
            !area.is_empty()
                && area.max.reach() <= MAX_TEMPLATE_SIDE
                && self.ground.len() == self.size.area(),
            "template \"{name}\" must be from 1 to {MAX_TEMPLATE_SIDE} cells a side"
        );
        let first = *self.doors.first().ok_or_else(|| error!("template \"{name}\" needs a door"))?;
        ensure!(
            self.doors.iter().all(|&door| self.may_be_door(door)),
            "the doors of template \"{name}\" must be ground on its edge"
        );
        let (mut reached, mut pending) = (BTreeSet::from([first]), vec![first]);
        while let Some(cell) = pending.pop() {
            pending.extend(
                cell.neighbours()
                    .into_iter()
                    .filter(|&next| self.terrain_at(next) != 0 && reached.insert(next)),
            );
        }
        ensure!(
            reached.len() == self.ground.iter().filter(|&&terrain| terrain != 0).count(),
            "the ground of template \"{name}\" must be all of one piece"
        );
        let near = self.tiles.iter().all(|tile| area.grown(MAX_TEMPLATE_SIDE).contains(tile.1));
        let inside = self.terrains.iter().all(|terrain| area.contains(terrain.1));
        let standing = self.entities.iter().all(|entity| self.terrain_at(entity.cell()) != 0);
        ensure!(
            near && inside && standing,
            "template \"{name}\" has an entity off its ground, or something far outside it"
        );
        self.entities.iter().try_for_each(Entity::validate)
    }

    pub fn orientations(&self) -> Vec<Flips> {
        (0..if self.turns { 8 } else { 2 }).map(Flips::from_bits).collect()
    }

    pub fn turned(&self, flips: Flips) -> Self {
        let size = flips.turn_size(self.size);
        let corners = Rect::spanning(Cell::ZERO, flips.turn(self.size.rect().max - Cell::new(1, 1)));
        let turn = |cell: Cell| flips.turn(cell) - corners.min;
        let entity = |entity: &Entity| {
            let turned = entity.clone().turned(flips, self.size);
            // One of a single cell keeps its place within the cell, which is part of what a seed gives.
            let position = crate::grid::plus(entity.position, (turn(entity.cell()) - entity.cell()).point());
            if entity.size == super::ONE_CELL { Entity { position, ..turned } } else { turned }
        };
        Self {
            size,
            ground: size.rect().cells().map(|cell| self.terrain_at(flips.source_of(cell, size))).collect(),
            doors: self.doors.iter().copied().map(turn).collect(),
            terrains: self.terrains.iter().map(|(name, cell)| (name.clone(), turn(*cell))).collect(),
            tiles: self
                .tiles
                .iter()
                .map(|(layer, cell, tile)| (layer.clone(), turn(*cell), tile.flipped(flips)))
                .collect(),
            entities: self.entities.iter().map(entity).collect(),
            name: self.name.clone(),
            tag: self.tag.clone(),
            turns: self.turns,
        }
    }
}

/// Any terrain as one of the three that generators know.
pub fn plain_terrain(is_ground: bool, terrain: TerrainId) -> TerrainId {
    match (is_ground, terrain) {
        (false, _) => 0,
        (true, HALLWAY) => HALLWAY,
        (true, _) => ROOM,
    }
}
