//! A template: a hand-made room that generators place.

use std::collections::BTreeSet;

use super::entity::{Entity, ONE_CELL};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect, Size};
use crate::id::TerrainId;
use crate::rules::{RuleSet, Terrain, TerrainCode};
use crate::tileset::{Flips, Paint};

pub const MAX_TEMPLATE_SIDE: i32 = 128;

/// The tags that generators give a meaning to. A template with any other tag is an ordinary room.
pub mod tags {
    pub const START: &str = "start";
    pub const TREASURE: &str = "treasure";
    pub const BOSS: &str = "boss";
    pub const ROOM: &str = "room";
}

/// How a template refers to a terrain. Templates move between projects in presets, so the terrain may be missing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TerrainRef {
    /// A terrain of the project that the template is in.
    Id(TerrainId),
    /// A terrain that the project lacks, or any terrain while the template is in a preset.
    Name(String),
}

impl TerrainRef {
    pub fn resolve<'a>(&self, rules: &'a RuleSet) -> Option<&'a Terrain> {
        match self {
            Self::Id(id) => rules.terrain(*id),
            Self::Name(name) => rules.terrain_named(name),
        }
    }

    /// The name that a file stores.
    pub fn name<'a>(&'a self, rules: &'a RuleSet) -> &'a str {
        match self {
            Self::Id(id) => rules.terrain(*id).map_or("", |terrain| &terrain.name),
            Self::Name(name) => name,
        }
    }
}

/// One painted or erased cell of a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemplateTile {
    /// The name of the layer.
    pub layer: String,
    pub cell: Cell,
    pub paint: Paint,
}

/// Cells count from the top-left of the box round the ground. Tiles may lie outside that box, on the walls.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub name: String,
    pub tag: String,
    /// Whether the template may be turned and flipped. It is mirrored left to right in any case.
    pub turns: bool,
    pub size: Size,
    /// Nothing, room or hallway, in reading order.
    pub ground: Vec<TerrainCode>,
    /// The cells of ground on the edge where a hallway may join.
    pub doors: BTreeSet<Cell>,
    /// Other terrains, over `ground`. In a project they are in the reading order of their cells.
    pub terrains: Vec<(TerrainRef, Cell)>,
    pub tiles: Vec<TemplateTile>,
    pub entities: Vec<Entity>,
}

// Validation keeps NaN out, and `Eq` lets an `Arc` compare by address first.
impl Eq for Template {}

impl Template {
    pub fn terrain_at(&self, cell: Cell) -> TerrainCode {
        if self.size.rect().contains(cell) {
            self.ground[(cell.y * self.size.width + cell.x) as usize]
        } else {
            0
        }
    }

    pub fn may_be_door(&self, cell: Cell) -> bool {
        let is_on_edge = !self.size.rect().grown(-1).contains(cell);
        is_on_edge && self.terrain_at(cell) != 0
    }

    /// Refers by id to each terrain that `rules` has. A terrain that only `earlier` had is referred to by name.
    pub fn link_terrains(&mut self, rules: &RuleSet, earlier: &RuleSet) {
        for (reference, _) in &mut self.terrains {
            if reference.resolve(rules).is_none() {
                *reference = TerrainRef::Name(reference.name(earlier).into());
            }
            if let Some(terrain) = reference.resolve(rules) {
                *reference = TerrainRef::Id(terrain.id);
            }
        }
        self.terrains.sort_by_key(|&(_, cell)| cell);
    }

    /// Refers to every terrain by its name in `rules`, so that the template can leave its project.
    pub fn unlink_terrains(&mut self, rules: &RuleSet) {
        for (reference, _) in &mut self.terrains {
            *reference = TerrainRef::Name(reference.name(rules).into());
        }
    }

    pub fn validate(&self) -> Result<()> {
        let name = &self.name;
        let area = self.size.rect();
        let has_valid_size = !area.is_empty() && area.max.reach() <= MAX_TEMPLATE_SIDE;
        ensure!(
            has_valid_size && self.ground.len() == self.size.area(),
            "template \"{name}\" must be from 1 to {MAX_TEMPLATE_SIDE} cells a side"
        );
        let first_door = *self.doors.first().ok_or_else(|| error!("template \"{name}\" needs a door"))?;
        ensure!(
            self.doors.iter().all(|&door| self.may_be_door(door)),
            "the doors of template \"{name}\" must be ground on its edge"
        );
        let ground_cells = self.ground.iter().filter(|&&terrain| terrain != 0).count();
        ensure!(
            self.ground_joined_to(first_door).len() == ground_cells,
            "the ground of template \"{name}\" must be all of one piece"
        );
        let tiles_are_near = self.tiles.iter().all(|tile| area.grown(MAX_TEMPLATE_SIDE).contains(tile.cell));
        let terrains_are_inside = self.terrains.iter().all(|&(_, cell)| area.contains(cell));
        let entities_are_on_ground = self.entities.iter().all(|entity| self.terrain_at(entity.cell()) != 0);
        ensure!(
            tiles_are_near && terrains_are_inside && entities_are_on_ground,
            "template \"{name}\" has an entity off its ground, or something far outside it"
        );
        for entity in &self.entities {
            entity.validate()?;
        }
        Ok(())
    }

    fn ground_joined_to(&self, start: Cell) -> BTreeSet<Cell> {
        let mut reached = BTreeSet::from([start]);
        let mut pending = vec![start];
        while let Some(cell) = pending.pop() {
            for next in cell.neighbours() {
                if self.terrain_at(next) != 0 && reached.insert(next) {
                    pending.push(next);
                }
            }
        }
        reached
    }

    pub fn orientations(&self) -> Vec<Flips> {
        if self.turns { (0..8).map(Flips::from_bits).collect() } else { vec![Flips::NONE, Flips::HORIZONTAL] }
    }

    pub fn turned(&self, flips: Flips) -> Self {
        let size = flips.turn_size(self.size);
        let turn_tile = |tile: &TemplateTile| TemplateTile {
            layer: tile.layer.clone(),
            cell: self.turn_cell(tile.cell, flips),
            paint: tile.paint.flipped(flips),
        };
        Self {
            name: self.name.clone(),
            tag: self.tag.clone(),
            turns: self.turns,
            size,
            ground: size.rect().cells().map(|cell| self.terrain_at(flips.source_of(cell, size))).collect(),
            doors: self.doors.iter().map(|&door| self.turn_cell(door, flips)).collect(),
            terrains: self
                .terrains
                .iter()
                .map(|(terrain, cell)| (terrain.clone(), self.turn_cell(*cell, flips)))
                .collect(),
            tiles: self.tiles.iter().map(turn_tile).collect(),
            entities: self.entities.iter().map(|entity| self.turn_entity(entity, flips)).collect(),
        }
    }

    fn turn_cell(&self, cell: Cell, flips: Flips) -> Cell {
        let last_cell = self.size.rect().max - Cell::new(1, 1);
        let turned_area = Rect::spanning(Cell::ZERO, flips.turn(last_cell));
        flips.turn(cell) - turned_area.min
    }

    fn turn_entity(&self, entity: &Entity, flips: Flips) -> Entity {
        let mut turned = entity.clone().turned(flips, self.size);
        // An entity of one cell keeps its place within the cell. That is part of what a seed gives.
        if entity.size == ONE_CELL {
            let steps = self.turn_cell(entity.cell(), flips) - entity.cell();
            turned.position = entity.position + steps.vector();
        }
        turned
    }
}
