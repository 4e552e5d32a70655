//! What stays of a level when it is generated again: pins, hand work, or all but a selection.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::canvas::{Canvas, UNREACHED};
use crate::error::{Result, ensure};
use crate::field;
use crate::grid::{Cell, Grid, Rect, Size};
use crate::project::{Collision, Document, Entity, Level, Plan, Project, ROOM, Survey, kinds, plain_terrain};
use crate::rules::{MAIN_TERRAIN, TerrainId};
use crate::tileset::Paint;

/// The level that is to be generated again.
#[derive(Clone, Debug)]
pub struct Base {
    pub project: Project,
    pub level: Arc<Level>,
    /// If there is one, nothing outside it changes.
    pub selection: Option<Rect>,
}

impl Base {
    pub fn of(document: &Document, selection: Option<Rect>) -> Self {
        Self { project: document.project().clone(), level: Arc::new(document.level().clone()), selection }
    }
}

#[derive(Debug, Default)]
pub struct Kept {
    pub selection: Option<Rect>,
    /// The least that the level can be.
    pub size: Size,
    /// Cells as generators are to see them.
    pub cells: Vec<(Cell, TerrainId)>,
    /// The generated terrain to put back on them afterwards.
    pub originals: Vec<(Cell, TerrainId)>,
    /// Ground that generators see as rock, so that nothing is joined to it.
    pub hidden: Vec<(Cell, TerrainId)>,
    /// Boxes for new rooms to keep clear of.
    pub obstacles: Vec<Rect>,
    pub entities: Vec<Entity>,
    /// What stood on ground that is made anew, and needs a new place there: a selection's starts, exits and keys,
    /// or a whole level's start and exit if they have fields or are referred to.
    pub displaced: Vec<Entity>,
    pub tiles: Vec<(String, Cell, Paint)>,
    pub plan: Plan,
    /// Whether the level round a selection is unsound already, so that trying again is of no use.
    pub is_flawed: bool,
}

fn is_essential(entity: &Entity) -> bool {
    [kinds::START, kinds::EXIT, kinds::KEY].contains(&entity.kind.as_str())
}

impl Kept {
    pub fn of(Base { project, level, selection }: &Base) -> Result<Self> {
        let (collision, ground) = (Collision::of_terrain(project, level), level.ground());
        let plain = |cell| plain_terrain(collision.is_ground(cell), ground.get(cell));
        let whole = level.size.rect();
        // Cells that stay with their generated entities and tiles.
        let mut stays = Grid::<bool>::new(level.size);
        level
            .pins
            .iter()
            .flat_map(|pin| pin.intersection(whole).cells())
            .for_each(|cell| stays.set(cell, true));
        let mut kept = Self { selection: *selection, obstacles: level.pins.clone(), ..Self::default() };
        let mut hidden = Grid::<bool>::new(level.size);
        if let Some(selection) = *selection {
            hidden = other_zones(level, selection, plain);
            whole.cells().filter(|&cell| !selection.contains(cell)).for_each(|cell| stays.set(cell, true));
            // With the rock round them, so that nothing new can touch them.
            let beside = hidden.filled().filter(|(cell, _)| selection.grown(1).contains(*cell));
            beside
                .flat_map(|(cell, _)| Rect::of(cell).grown(1).cells())
                .for_each(|cell| stays.set(cell, true));
            kept.size = level.size;
            kept.is_flawed = !Survey::of(project, level).is_all_reached();
            ensure!(selection.cells().any(|cell| !stays.get(cell)), "all of the selection is pinned");
        }
        // No hallway is to end at a kept prop.
        let is_prop = |entity: &&Entity| {
            project.kind(&entity.kind).is_some_and(|kind| kind.blocks && !kind.has("Door"))
        };
        let props = level.entities().filter(is_prop).map(Entity::cell);
        props.filter(|&cell| stays.get(cell)).for_each(|cell| hidden.set(cell, true));
        let terrain = level.terrain(MAIN_TERRAIN);
        let mut fixed: BTreeMap<_, _> = terrain
            .iter()
            .flat_map(|it| it.painted().filled())
            .map(|(cell, _)| (cell, plain(cell)))
            .collect();
        // Hand-placed things that the level cannot do without keep the ground under them.
        for cell in level.entities().filter(|entity| entity.by_hand && is_essential(entity)).map(Entity::cell)
        {
            if whole.contains(cell) && !stays.get(cell) {
                fixed.entry(cell).or_insert(ROOM);
            }
        }
        kept.cells.extend(fixed);
        for (cell, _) in stays.filled() {
            kept.cells.push((cell, if hidden.get(cell) { 0 } else { plain(cell) }));
            kept.hidden.extend(hidden.get(cell).then(|| (cell, plain(cell))));
            kept.originals.extend(terrain.map(|terrain| (cell, terrain.generated().get(cell))));
        }
        if selection.is_none() {
            let corner =
                kept.cells.iter().map(|kept| Rect::of(kept.0)).chain(level.hand_work()).reduce(Rect::union);
            kept.size = corner.map_or_else(Size::default, |area| {
                Size::new(area.max.x + super::canvas::MARGIN, area.max.y + super::canvas::MARGIN)
            });
        }
        kept.take_contents(project, level, &stays);
        Ok(kept)
    }

    fn take_contents(&mut self, project: &Project, level: &Level, stays: &Grid<bool>) {
        let is_linked = |entity: &Entity| {
            let all =
                project.levels.iter().flat_map(|it| it.entities().map(|it| &it.fields).chain([&it.fields]));
            !entity.fields.is_empty()
                || all.flat_map(field::references).any(|to| to.level == level.id && to.entity == entity.id)
        };
        for entity in level.entities() {
            if entity.by_hand || stays.get(entity.cell()) {
                self.entities.push(entity.clone());
            } else if self.selection.is_some() && is_essential(entity)
                || entity.is_way_in_or_out() && is_linked(entity)
            {
                self.displaced.push(entity.clone());
            }
        }
        // A start or an exit put down by hand takes the place of a generated one.
        let by_hand: Vec<_> =
            self.entities.iter().filter(|entity| entity.by_hand).map(|entity| entity.kind.clone()).collect();
        self.entities.retain(|entity| {
            entity.by_hand || entity.kind != kinds::START || !by_hand.contains(&entity.kind)
        });
        for layer in &level.layers {
            let tiles = layer.tiles.generated().filled().filter(|(cell, _)| stays.get(*cell));
            self.tiles.extend(tiles.map(|(cell, paint)| (layer.name().into(), cell, paint)));
        }
        self.plan = level.plan.filter_rooms(|&room| stays.get(room.centre()).then_some(room));
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.entities.is_empty()
    }

    pub fn find(&self, kind: &str) -> Option<Cell> {
        self.entities.iter().find(|entity| entity.kind == kind).map(Entity::cell)
    }
}

/// Doors, and the ground that they part from the zone that has most of the selection. Leaving all that alone
/// is what keeps a new layout from leading round a lock.
fn other_zones(level: &Level, selection: Rect, plain: impl Fn(Cell) -> TerrainId) -> Grid<bool> {
    let mut others = Grid::new(level.size);
    let doors: Vec<_> =
        level.entities().filter(|entity| entity.kind == kinds::DOOR).map(Entity::cell).collect();
    if doors.is_empty() {
        return others;
    }
    let mut canvas = Canvas::new(level.size, level.size.rect());
    level.size.rect().cells().for_each(|cell| canvas.set(cell, plain(cell)));
    doors.iter().for_each(|&door| canvas.set(door, 0));
    let (labels, pieces) = canvas.pieces();
    let own = (0..pieces.len())
        .max_by_key(|&piece| pieces[piece].iter().filter(|&&cell| selection.contains(cell)).count());
    let is_other = |&cell: &Cell| {
        ![own.map(|own| own as u32), Some(UNREACHED)].contains(&Some(labels[canvas.index(cell)]))
    };
    level.size.rect().cells().filter(is_other).chain(doors).for_each(|cell| others.set(cell, true));
    others
}
