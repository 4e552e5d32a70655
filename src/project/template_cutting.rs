//! Making a template from a part of a level.

use std::collections::BTreeSet;

use super::collision::Collision;
use super::entity::Entity;
use super::level::Level;
use super::model::{HALLWAY, Project, ROOM};
use super::template::{MAX_TEMPLATE_SIDE, Template, TemplateTile, TerrainRef, tags};
use crate::error::{Result, ensure, error};
use crate::grid::{Cell, Rect};
use crate::rules::TerrainCode;
use crate::tileset::Paint;

/// Any terrain as one of the three that generators know: nothing, room or hallway.
pub fn plain_terrain(is_ground: bool, terrain: TerrainCode) -> TerrainCode {
    match (is_ground, terrain) {
        (false, _) => 0,
        (true, HALLWAY) => HALLWAY,
        (true, _) => ROOM,
    }
}

impl Template {
    /// Copies a part of a level. Where ground leads on from its edge, the template gets a door.
    pub fn cut(project: &Project, level: &Level, selection: Rect, name: String) -> Result<Self> {
        let size = selection.size();
        ensure!(
            size.width.max(size.height) <= MAX_TEMPLATE_SIDE,
            "a template is at most {MAX_TEMPLATE_SIDE} cells a side"
        );
        let collision = Collision::of_terrain(project, level);
        let ground_cells = selection.cells().filter(|&cell| collision.is_ground(cell));
        let bounds = ground_cells.map(Rect::of).reduce(Rect::union);
        let bounds = bounds.ok_or_else(|| error!("there is no ground in the selection"))?;

        let codes = level.ground();
        let mut ground = Vec::new();
        let mut doors = BTreeSet::new();
        let mut terrains = Vec::new();
        for cell in bounds.cells() {
            let code = codes.get(cell);
            let is_ground = collision.is_ground(cell);
            ground.push(plain_terrain(is_ground, code));
            let leads_on =
                cell.neighbours().iter().any(|&next| !bounds.contains(next) && collision.is_ground(next));
            if is_ground && leads_on {
                doors.insert(cell - bounds.min);
            }
            if code > HALLWAY
                && let Some(terrain) = project.rules.terrain_coded(code)
            {
                terrains.push((TerrainRef::Id(terrain.id), cell - bounds.min));
            }
        }
        let entities = level.entities().filter(|entity| bounds.contains(entity.cell()));
        Ok(Self {
            name,
            tag: tags::ROOM.into(),
            turns: true,
            size: bounds.size(),
            ground,
            doors,
            terrains,
            tiles: tiles_within(level, selection, bounds.min),
            entities: entities
                .map(|entity| Entity { by_hand: false, ..entity.clone() }.moved(-bounds.min))
                .collect(),
        })
    }
}

/// The painted and generated tiles in `area`, with their cells counted from `origin`.
fn tiles_within(level: &Level, area: Rect, origin: Cell) -> Vec<TemplateTile> {
    let mut found = Vec::new();
    for layer in &level.layers {
        let Some(tiles) = layer.tiles() else { continue };
        for cell in area.cells() {
            let paint = tiles.strata.merged().get(cell);
            if paint != Paint::UNTOUCHED {
                found.push(TemplateTile { layer: layer.name.clone(), cell: cell - origin, paint });
            }
        }
    }
    found
}
