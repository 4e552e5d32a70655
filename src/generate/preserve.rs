//! Finds what stays of a level when it is generated again: its pins and hand work, or all but a selection.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::canvas::{Canvas, MARGIN, ROCK};
use super::cast::Cast;
use crate::checks::Reachability;
use crate::dungeon::kinds;
use crate::error::{Result, ensure};
use crate::field::{self, Reference};
use crate::grid::{Cell, Grid, Rect, Size};
use crate::id::{EntityId, KindId};
use crate::project::{
    Collision, Entity, LazyLevel, Level, Plan, Project, ROOM, Recipe, TemplateTile, component, plain_terrain,
};
use crate::rules::{MAIN_TERRAIN, TerrainCode};

/// The level that is to be generated again.
#[derive(Clone, Debug)]
pub struct Base {
    pub project: Project,
    pub level: Arc<LazyLevel>,
    /// If there is a selection, nothing outside it changes.
    pub selection: Option<Rect>,
}

#[cfg(test)]
impl Base {
    pub fn of(tiled: &crate::project::TiledLevel, selection: Option<Rect>) -> Self {
        let project = tiled.project().clone();
        let level = project.levels[tiled.level_index()].clone();
        Self { project, level, selection }
    }
}

#[derive(Debug, Default)]
pub struct Preserved {
    pub selection: Option<Rect>,
    /// The smallest size that the level can have.
    pub size: Size,
    /// The size that the level has now.
    pub present_size: Size,
    /// The cells that cannot be carved, with the terrain that generators are to see on them.
    pub cells: Vec<(Cell, TerrainCode)>,
    /// The cells that stay, together with their generated terrain, entities and tiles.
    pub stays: Option<Grid<bool>>,
    /// The level's terrain as it is now.
    pub terrain: Option<PlainTerrain>,
    /// Ground that generators see as rock, so that they join nothing to it.
    pub hidden: Vec<(Cell, TerrainCode)>,
    /// New rooms keep clear of these.
    pub pins: Vec<Rect>,
    /// The entities that stay where they are.
    pub entities: Vec<Entity>,
    /// The entities that stood on ground that is made anew, and need a new place. In a selection these are the
    /// starts, exits, keys and stairs. In a whole level they are the start and the exit, if they are linked.
    pub displaced: Vec<Entity>,
    pub tiles: Vec<TemplateTile>,
    pub plan: Plan,
    /// Whether the level round a selection is unsound already, so that trying again is of no use.
    pub is_flawed: bool,
}

impl Preserved {
    /// The entities have Warren's own kinds for the parts that the recipe gives to others.
    pub fn of(base: &Base, recipe: &Recipe, cast: &Cast) -> Result<Self> {
        let Base { project, selection, .. } = base;
        let level = &cast.with_demo_kinds(project, &base.level);
        let has_own_ground =
            recipe.has_own_ground() || level.recipe.as_ref().is_some_and(Recipe::has_own_ground);
        let terrain = PlainTerrain::of(project, level, has_own_ground);
        let mut preserved = Self { selection: *selection, pins: level.pins.clone(), ..Self::default() };
        let mut stays = Grid::<bool>::new(level.size);
        let mut hidden = Grid::<bool>::new(level.size);
        for pin in &level.pins {
            mark(&mut stays, pin.intersection(level.size.rect()).cells());
        }
        if let Some(selection) = *selection {
            // A room graph says itself where the doors go.
            if recipe.graph.is_none() {
                hidden = other_zones(level, selection, &terrain);
            }
            mark_surroundings(&mut stays, selection, &hidden);
            ensure!(selection.cells().any(|cell| !stays.get(cell)), "all of the selection is pinned");
            preserved.is_flawed = !Reachability::of(project, &base.level).is_all_reached();
        }
        // The ground under a prop is hidden, so that no hallway ends at it.
        let props = level.entities().filter(|entity| is_prop(project, entity));
        mark(&mut hidden, props.map(Entity::cell).filter(|&cell| stays.get(cell)));

        preserved.cells.extend(hand_made_cells(level, recipe, &terrain, &stays));
        preserved.take_terrain(&terrain, &stays, &hidden);
        preserved.take_entities(project, level, &stays);
        preserved.take_tiles(level, &stays);
        preserved.plan = level.plan.filter_rooms(|&room| stays.get(room.centre()).then_some(room));
        preserved.present_size = level.size;
        preserved.size = if selection.is_some() { level.size } else { preserved.size_to_hold(level) };
        Ok(Self { stays: Some(stays), terrain: Some(terrain), ..preserved })
    }

    /// A canvas of rock, with the preserved cells locked in.
    pub fn canvas(&self, size: Size, inner: Rect) -> Canvas {
        let mut canvas = Canvas::new(size, inner);
        for &(cell, terrain) in &self.cells {
            canvas.lock(cell, terrain);
        }
        canvas
    }

    /// Whether a cell is pinned, or lies outside the selection.
    pub fn stays(&self, cell: Cell) -> bool {
        self.stays.as_ref().is_some_and(|stays| stays.get(cell))
    }

    fn take_terrain(&mut self, terrain: &PlainTerrain, stays: &Grid<bool>, hidden: &Grid<bool>) {
        for (cell, _) in stays.filled() {
            if hidden.get(cell) {
                self.cells.push((cell, ROCK));
                self.hidden.push((cell, terrain.at(cell)));
            } else {
                self.cells.push((cell, terrain.at(cell)));
            }
        }
    }

    fn take_entities(&mut self, project: &Project, level: &Level, stays: &Grid<bool>) {
        for entity in level.entities() {
            if entity.by_hand || stays.get(entity.cell()) {
                self.entities.push(entity.clone());
            } else if self.needs_new_place(project, level, entity) {
                self.displaced.push(entity.clone());
            }
        }
        // A start that was put down by hand takes the place of a generated one.
        if self.entities.iter().any(|entity| entity.by_hand && entity.kind == kinds::START) {
            self.entities.retain(|entity| entity.by_hand || entity.kind != kinds::START);
        }
    }

    fn needs_new_place(&self, project: &Project, level: &Level, entity: &Entity) -> bool {
        if self.selection.is_some() {
            is_essential(entity)
        } else {
            [kinds::START, kinds::EXIT].contains(&entity.kind) && is_linked(project, level, entity)
        }
    }

    fn take_tiles(&mut self, level: &Level, stays: &Grid<bool>) {
        for layer in &level.layers {
            let Some(tiles) = layer.tiles() else { continue };
            for (cell, paint) in tiles.strata.generated().filled() {
                if stays.get(cell) {
                    self.tiles.push(TemplateTile { layer: layer.name.clone(), cell, paint });
                }
            }
        }
    }

    /// The smallest size that holds the preserved cells and the level's hand work, with a margin.
    fn size_to_hold(&self, level: &Level) -> Size {
        let areas = self.cells.iter().map(|&(cell, _)| Rect::of(cell)).chain(level.hand_work());
        match areas.reduce(Rect::union) {
            Some(bounds) => Size::new(bounds.max.x + MARGIN, bounds.max.y + MARGIN),
            None => Size::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.entities.is_empty()
    }

    /// The cell of the first entity of a kind that stays where it is.
    pub fn cell_of(&self, kind: KindId) -> Option<Cell> {
        self.entities.iter().find(|entity| entity.kind == kind).map(Entity::cell)
    }

    /// The ids of the entities that stay, and of the displaced ones.
    pub fn entity_ids(&self) -> impl Iterator<Item = EntityId> {
        self.entities.iter().chain(&self.displaced).map(|entity| entity.id)
    }
}

/// A level's terrain as generators see it: only rock, room and hallway.
#[derive(Debug)]
pub struct PlainTerrain {
    collision: Collision,
    ground: Grid<TerrainCode>,
}

impl PlainTerrain {
    /// Where ground is the game's own, open ground and solid tiles count too.
    fn of(project: &Project, level: &Level, has_own_ground: bool) -> Self {
        let collision = if has_own_ground {
            Collision::of(project, level)
        } else {
            Collision::of_terrain(project, level)
        };
        Self { collision, ground: level.ground() }
    }

    pub fn at(&self, cell: Cell) -> TerrainCode {
        plain_terrain(self.collision.is_ground(cell), self.ground.get(cell))
    }
}

fn mark(grid: &mut Grid<bool>, cells: impl IntoIterator<Item = Cell>) {
    for cell in cells {
        grid.set(cell, true);
    }
}

/// Marks everything outside a selection. It also marks the hidden ground in and beside the selection, with the
/// rock round that ground, so that nothing new can touch it.
fn mark_surroundings(stays: &mut Grid<bool>, selection: Rect, hidden: &Grid<bool>) {
    let whole_level = stays.size().rect();
    mark(stays, whole_level.cells().filter(|&cell| !selection.contains(cell)));
    for (cell, _) in hidden.filled() {
        if selection.grown(1).contains(cell) {
            mark(stays, Rect::of(cell).grown(1).cells());
        }
    }
}

/// The painted terrain, and ground under each essential entity that was placed by hand.
fn hand_made_cells(
    level: &Level,
    recipe: &Recipe,
    terrain: &PlainTerrain,
    stays: &Grid<bool>,
) -> BTreeMap<Cell, TerrainCode> {
    let layers = level.ground_layers().filter(|layer| layer.name == MAIN_TERRAIN || recipe.has_own_ground());
    let painted = layers.flat_map(|layer| layer.painted().filled());
    let mut cells: BTreeMap<_, _> = painted.map(|(cell, _)| (cell, terrain.at(cell))).collect();
    for entity in level.entities().filter(|entity| entity.by_hand && is_essential(entity)) {
        let cell = entity.cell();
        if level.size.rect().contains(cell) && !stays.get(cell) {
            cells.entry(cell).or_insert(ROOM);
        }
    }
    cells
}

/// Whether a level cannot be finished without this entity.
fn is_essential(entity: &Entity) -> bool {
    [kinds::START, kinds::EXIT, kinds::KEY, kinds::STAIRS].contains(&entity.kind)
}

fn is_prop(project: &Project, entity: &Entity) -> bool {
    project.kind(entity.kind).is_some_and(|kind| kind.blocks && !kind.has(component::DOOR))
}

/// Whether an entity has fields of its own, or a field anywhere in the project refers to it.
fn is_linked(project: &Project, level: &Level, entity: &Entity) -> bool {
    if !entity.fields.is_empty() {
        return true;
    }
    let target = Reference { level: level.id, entity: entity.id };
    project.levels.iter().any(|other| {
        let all_fields = other.entities().map(|entity| &entity.fields).chain([&other.fields]);
        all_fields.flat_map(field::references).any(|reference| reference == target)
    })
}

/// The doors, and the ground that they cut off from the zone that has most of the selection. A new layout leaves
/// all of that alone, so it cannot lead round a lock.
fn other_zones(level: &Level, selection: Rect, terrain: &PlainTerrain) -> Grid<bool> {
    let mut others = Grid::new(level.size);
    let doors: Vec<_> =
        level.entities().filter(|entity| entity.kind == kinds::DOOR).map(Entity::cell).collect();
    if doors.is_empty() {
        return others;
    }
    let mut canvas = Canvas::new(level.size, level.size.rect());
    for cell in level.size.rect().cells() {
        canvas.set(cell, terrain.at(cell));
    }
    for &door in &doors {
        canvas.set(door, ROCK);
    }
    let zones = canvas.pieces().cells;
    let selected_cells = |zone: &[Cell]| zone.iter().filter(|&&cell| selection.contains(cell)).count();
    let own_zone = (0..zones.len()).max_by_key(|&index| selected_cells(&zones[index]));
    for (index, zone) in zones.into_iter().enumerate() {
        if Some(index) != own_zone {
            mark(&mut others, zone);
        }
    }
    mark(&mut others, doors);
    others
}
