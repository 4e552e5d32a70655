//! The list of Problems: what would stop a player, and what a reroll has left behind.

use super::reachability::Reachability;
use super::scripts::way_changing_kinds;
use crate::field::{self, Fields};
use crate::grid::{Cell, Grid};
use crate::project::{Collision, Edit, Entity, Level, LevelEdit, Part, Project, component};
use crate::tileset::Paint;

/// How many problems of one kind are listed. More would be no more help.
const MAX_LISTED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// A fixed word, for scripts.
    pub kind: &'static str,
    pub severity: Severity,
    pub message: String,
    pub cell: Option<Cell>,
    /// An edit that takes away what is at fault, where that is hand work.
    pub remedy: Option<Edit>,
}

impl Problem {
    pub fn error(kind: &'static str, message: impl Into<String>, cell: Option<Cell>) -> Self {
        Self { kind, severity: Severity::Error, message: message.into(), cell, remedy: None }
    }

    pub fn warning(kind: &'static str, message: impl Into<String>, cell: Option<Cell>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(kind, message, cell) }
    }

    /// A mistake that does not stop a file from opening. Its message has its place.
    pub fn mistake(message: String) -> Self {
        Self::warning("mistake", message, None)
    }

    /// Makes a warning of what a walk has found, where there may be ways that it does not follow.
    pub fn doubt(&mut self) {
        self.severity = Severity::Warning;
        self.message.insert_str(0, "as far as the check can follow, ");
        self.remedy = None;
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The problems of a level that show without playing it. `proof` adds the others.
pub fn problems(project: &Project, level: &Level, reachability: &Reachability) -> Vec<Problem> {
    let mut found = Vec::new();
    if is_dungeon(project, level) {
        found = dungeon_problems(project, level, reachability);
    }
    found.extend(editing_problems(project, level));
    found
}

/// Like [`problems`], and walks the level only if it is a dungeon.
pub fn problems_of(project: &Project, level: &Level) -> Vec<Problem> {
    if is_dungeon(project, level) {
        problems(project, level, &Reachability::of(project, level))
    } else {
        editing_problems(project, level)
    }
}

/// Another editor's project is for a game with rules of its own, and so is one with no kind of start or exit. A level
/// that was generated or given an exit is a dungeon in any project.
pub fn is_dungeon(project: &Project, level: &Level) -> bool {
    let has_exit = || level.entities().any(|entity| project.has_component(entity, component::EXIT));
    let has_dungeon_kinds =
        project.kinds.iter().any(|kind| kind.has(component::START) || kind.has(component::EXIT));
    (has_dungeon_kinds && !project.is_imported()) || level.recipe.is_some() || has_exit()
}

fn dungeon_problems(project: &Project, level: &Level, reachability: &Reachability) -> Vec<Problem> {
    let mut checker = Checker { project, level, reachability, found: Vec::new() };
    // A level that is open to a neighbour can be entered and left there.
    let has_open_edge = has_open_edge(project, level);
    if !has_open_edge {
        checker.check_start_and_exit_exist();
    }
    checker.check_entities_in_walls();
    checker.check_start_is_free();
    let unfollowed = unfollowed_scripts(project, level);
    let has_free_start = reachability.start.is_some_and(|start| reachability.distance(start).is_some());
    if has_free_start && !level.is_side_view() {
        let first_of_walk = checker.found.len();
        checker.check_doors();
        checker.check_exit_is_reached();
        checker.check_ground_is_reached();
        if unfollowed.is_some() || has_open_edge {
            for problem in &mut checker.found[first_of_walk..] {
                problem.doubt();
            }
        }
    }
    checker.found.extend(unfollowed);
    checker.check_spare_starts();
    checker.found
}

pub fn has_open_edge(project: &Project, level: &Level) -> bool {
    if project.neighbours_of(level).next().is_none() {
        return false;
    }
    let mut collision = Collision::of(project, level);
    collision.open_to_neighbours(project, level);
    !collision.ways_out().is_empty()
}

fn unfollowed_scripts(project: &Project, level: &Level) -> Option<Problem> {
    let kinds = way_changing_kinds(project, level);
    let first = kinds.first()?;
    let names: Vec<_> = kinds.iter().map(|kind| format!("\"{}\"", kind.name)).collect();
    let message =
        format!("the scripts of {} may change the way, and the check did not follow them", names.join(", "));
    let cell = level.entities().find(|entity| entity.kind == first.id).map(Entity::cell);
    Some(Problem::warning("scripts-not-followed", message, cell))
}

/// The problems that a level of any game can have.
fn editing_problems(project: &Project, level: &Level) -> Vec<Problem> {
    let mut found = stranded_tiles(level);
    found.extend(broken_references(project, level));
    found
}

struct Checker<'a> {
    project: &'a Project,
    level: &'a Level,
    reachability: &'a Reachability,
    found: Vec<Problem>,
}

impl<'a> Checker<'a> {
    fn entities_with(&self, component: &'static str) -> impl Iterator<Item = &'a Entity> + use<'a> {
        let project = self.project;
        self.level.entities().filter(move |entity| project.has_component(entity, component))
    }

    fn check_start_and_exit_exist(&mut self) {
        let is_wanted =
            |part| self.level.recipe.as_ref().is_none_or(|recipe| !recipe.content.leaves_out(part));
        if self.reachability.start.is_none() && is_wanted(Part::Start) {
            self.found.push(Problem::error("no-start", "there is no player start", None));
        }
        if self.reachability.exits.is_empty() && is_wanted(Part::Exit) {
            self.found.push(Problem::error("no-exit", "there is no exit", None));
        }
    }

    fn check_entities_in_walls(&mut self) {
        let in_walls = self.level.entities().filter(|entity| {
            takes_part_in_play(self.project, entity) && self.reachability.is_rock(entity.cell())
        });
        for entity in in_walls.take(MAX_LISTED) {
            let message = format!("the {} is in a wall", self.project.kind_name(entity.kind));
            let remedy = Some(LevelEdit::RemoveEntities(vec![entity.id]).in_level(self.level.id));
            self.found
                .push(Problem { remedy, ..Problem::error("entity-in-wall", message, Some(entity.cell())) });
        }
    }

    fn check_start_is_free(&mut self) {
        let Some(start) = self.reachability.start else { return };
        if !self.reachability.is_rock(start) && self.reachability.distance(start).is_none() {
            self.found.push(Problem::error(
                "start-blocked",
                "something blocks the player start",
                Some(start),
            ));
        }
    }

    fn check_doors(&mut self) {
        for (lock, door) in self.reachability.shut_doors() {
            let key = self.entities_with(component::KEY).find(|key| key.lock() == lock);
            let (door_name, key_name) = if lock.is_empty() {
                ("a door".into(), "a key".into())
            } else {
                (format!("door {}", lock.to_uppercase()), format!("key {lock}"))
            };
            self.found.push(match key {
                None => Problem::error("no-key", format!("{door_name} has no key"), Some(door)),
                Some(key) if self.is_behind_its_door(key) => Problem::error(
                    "key-behind-door",
                    format!("{key_name} is behind its own door"),
                    Some(key.cell()),
                ),
                Some(key) => Problem::error(
                    "key-unreachable",
                    format!("{key_name} cannot be reached"),
                    Some(key.cell()),
                ),
            });
        }
    }

    /// Whether a key could be reached if its own doors were open.
    fn is_behind_its_door(&self, key: &Entity) -> bool {
        let is_its_door = |entity: &Entity| {
            entity.lock() == key.lock() && self.project.has_component(entity, component::DOOR)
        };
        let mut opened = self.level.clone();
        opened.retain_entities(|entity| !is_its_door(entity));
        Reachability::of(self.project, &opened).distance(key.cell()).is_some()
    }

    fn check_exit_is_reached(&mut self) {
        let exits = &self.reachability.exits;
        let Some(&first) = exits.first() else { return };
        if exits.iter().all(|&exit| self.reachability.distance(exit).is_none()) {
            self.found.push(Problem::error("exit-unreachable", "the exit cannot be reached", Some(first)));
        }
    }

    fn check_ground_is_reached(&mut self) {
        let mut seen = Grid::<bool>::new(self.level.size);
        let mut listed = 0;
        for first in self.level.size.rect().cells() {
            if !self.is_cut_off(first) || seen.get(first) {
                continue;
            }
            let cells = self.cut_off_region(first, &mut seen);
            let plural = if cells.len() == 1 { "" } else { "s" };
            let message = format!("{} cell{plural} cannot be reached", cells.len());
            let remedy = self.erase_if_painted(cells);
            self.found.push(Problem { remedy, ..Problem::error("unreachable-ground", message, Some(first)) });
            listed += 1;
            if listed == MAX_LISTED {
                return;
            }
        }
    }

    fn is_cut_off(&self, cell: Cell) -> bool {
        self.reachability.is_floor(cell) && self.reachability.distance(cell).is_none()
    }

    /// The unreachable ground that is joined to `first`. Its cells are marked in `seen`.
    fn cut_off_region(&self, first: Cell, seen: &mut Grid<bool>) -> Vec<Cell> {
        seen.set(first, true);
        let mut cells = vec![first];
        let mut visited = 0;
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            for next in self.level.lattice.neighbours(cell) {
                if self.is_cut_off(next) && !seen.get(next) {
                    seen.set(next, true);
                    cells.push(next);
                }
            }
        }
        cells
    }

    fn erase_if_painted(&self, cells: Vec<Cell>) -> Option<Edit> {
        let mut terrains = self.level.terrains.iter();
        let terrain =
            terrains.find(|terrain| cells.iter().all(|&cell| terrain.painted().get(cell).is_some()))?;
        Some(
            LevelEdit::PaintTerrain { layer: terrain.name.clone(), cells, terrain: 0 }
                .in_level(self.level.id),
        )
    }

    fn check_spare_starts(&mut self) {
        for start in self.entities_with(component::START).skip(1).take(MAX_LISTED) {
            let message = "a second player start is never used";
            self.found.push(Problem::warning("second-start", message, Some(start.cell())));
        }
    }
}

fn stranded_tiles(level: &Level) -> Vec<Problem> {
    let mut found = Vec::new();
    for layer in &level.layers {
        let Some(tiles) = layer.tiles() else { continue };
        let stranded = level.stranded.iter().copied();
        let cells: Vec<_> =
            stranded.filter(|&cell| tiles.strata.painted().get(cell) != Paint::UNTOUCHED).collect();
        let Some(&first) = cells.first() else { continue };
        let message = format!(
            "the ground has changed under {} painted cell(s) of layer \"{}\"",
            cells.len(),
            layer.name
        );
        let clear = LevelEdit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED };
        let remedy = Some(clear.in_level(level.id));
        found.push(Problem { remedy, ..Problem::warning("stranded-tiles", message, Some(first)) });
    }
    found
}

fn broken_references(project: &Project, level: &Level) -> Vec<Problem> {
    let is_broken =
        |fields: &Fields| field::references(fields).any(|target| project.resolve(target).is_none());
    let mut holders = Vec::new();
    for entity in level.entities().filter(|entity| is_broken(&entity.fields)).take(MAX_LISTED) {
        holders.push((project.kind_name(entity.kind), Some(entity.cell())));
    }
    if holders.len() < MAX_LISTED && is_broken(&level.fields) {
        holders.push(("level", None));
    }
    let mut found = Vec::new();
    for (holder, cell) in holders {
        let message = format!("the {holder} refers to an entity that is gone");
        found.push(Problem::warning("broken-reference", message, cell));
    }
    found
}

/// A trigger or a decoration may well lie in a wall, so only the other entities are checked.
fn takes_part_in_play(project: &Project, entity: &Entity) -> bool {
    project.kind(entity.kind).is_some_and(|kind| {
        kind.blocks || kind.is_builtin || kind.components.iter().any(|name| name != component::SPRITE)
    })
}
