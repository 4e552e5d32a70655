//! What would stop a player, or was left behind by a reroll.

use super::{Edit, Entity, Level, Project, Survey};
use crate::grid::{Cell, Grid};
use crate::tileset::Paint;

/// Of one kind; more would be no more help.
const MOST_LISTED: usize = 100;

#[derive(Clone, Debug)]
pub struct Problem {
    /// A fixed word, for scripts.
    pub kind: &'static str,
    pub is_error: bool,
    pub message: String,
    pub cell: Option<Cell>,
    /// Takes away what is at fault, where that is hand work.
    pub remedy: Option<Edit>,
}

impl Problem {
    pub fn error(kind: &'static str, message: impl Into<String>, cell: Option<Cell>) -> Self {
        Self { kind, is_error: true, message: message.into(), cell, remedy: None }
    }
}

/// Errors first.
pub fn problems(project: &Project, level: &Level, survey: &Survey) -> Vec<Problem> {
    let having = |component: &'static str| {
        level
            .entities()
            .filter(move |entity| project.kind(&entity.kind).is_some_and(|kind| kind.has(component)))
    };
    // A trigger or a decoration may well lie in a wall.
    let takes_part = |entity: &&Entity| {
        project.kind(&entity.kind).is_none_or(|kind| {
            kind.blocks
                || kind.components.iter().any(|it| it != "Sprite")
                || super::kinds::FIXED.contains(&kind.name.as_str())
        })
    };
    let mut found = Vec::new();
    if survey.start.is_none() {
        found.push(Problem::error("no-start", "there is no player start", None));
    }
    if survey.exits.is_empty() {
        found.push(Problem::error("no-exit", "there is no exit", None));
    }
    found.extend(
        level
            .entities()
            .filter(takes_part)
            .filter(|entity| survey.is_rock(entity.cell()))
            .take(MOST_LISTED)
            .map(in_wall),
    );
    if let Some(start) =
        survey.start.filter(|&start| !survey.is_rock(start) && survey.distance(start).is_none())
    {
        found.push(Problem::error("start-blocked", "something blocks the player start", Some(start)));
    }
    if level.side_view {
        let note =
            Problem::error("side-view", "it is a side view, so what can be reached is not checked", None);
        found.push(Problem { is_error: false, ..note });
    } else if survey.start.is_some_and(|start| survey.distance(start).is_some()) {
        for (lock, door) in survey.shut_doors() {
            found.push(match having("Key").find(|key| key.lock() == lock) {
                Some(key) => locked_away(project, level, key),
                None => {
                    Problem::error("no-key", format!("door {} has no key", lock.to_uppercase()), Some(door))
                }
            });
        }
        if !survey.exits.is_empty() && survey.exits.iter().all(|&exit| survey.distance(exit).is_none()) {
            found.push(Problem::error(
                "exit-unreachable",
                "the exit cannot be reached",
                survey.exits.first().copied(),
            ));
        }
        found.extend(unreachable_ground(level, survey));
    }
    let spare_start = |start: &Entity| Problem {
        is_error: false,
        ..Problem::error("second-start", "a second player start is never used", Some(start.cell()))
    };
    found.extend(having("Start").skip(1).take(MOST_LISTED).map(spare_start));
    found.extend(stranded_tiles(level));
    found.extend(broken_references(project, level).take(MOST_LISTED));
    found
}

fn broken_references<'a>(project: &'a Project, level: &'a Level) -> impl Iterator<Item = Problem> + 'a {
    let is_broken = |fields| crate::field::references(fields).any(|it| project.resolve(it).is_none());
    let entities = level.entities().filter(move |entity| is_broken(&entity.fields));
    let holders = entities.map(|entity| (entity.kind.as_str(), Some(entity.cell())));
    holders.chain(is_broken(&level.fields).then_some(("level", None))).map(|(holder, cell)| Problem {
        is_error: false,
        ..Problem::error("broken-reference", format!("the {holder} refers to an entity that is gone"), cell)
    })
}

fn in_wall(entity: &Entity) -> Problem {
    let problem =
        Problem::error("entity-in-wall", format!("the {} is in a wall", entity.kind), Some(entity.cell()));
    Problem { remedy: Some(Edit::RemoveEntities(vec![entity.id])), ..problem }
}

/// A key that cannot be reached is behind its own door if it could be, were that door open.
fn locked_away(project: &Project, level: &Level, key: &Entity) -> Problem {
    let mut opened = level.clone();
    opened.retain_entities(|entity| {
        entity.lock() != key.lock() || !project.kind(&entity.kind).is_some_and(|kind| kind.has("Door"))
    });
    if Survey::of(project, &opened).distance(key.cell()).is_some() {
        Problem::error(
            "key-behind-door",
            format!("key {} is behind its own door", key.lock()),
            Some(key.cell()),
        )
    } else {
        Problem::error("key-unreachable", format!("key {} cannot be reached", key.lock()), Some(key.cell()))
    }
}

fn unreachable_ground(level: &Level, survey: &Survey) -> Vec<Problem> {
    let is_lost = |cell: Cell| survey.is_floor(cell) && survey.distance(cell).is_none();
    let (mut seen, mut found) = (Grid::<bool>::new(level.size), Vec::new());
    for first in level.size.rect().cells().filter(|&cell| is_lost(cell)) {
        if seen.get(first) || found.len() == MOST_LISTED {
            continue;
        }
        seen.set(first, true);
        let (mut cells, mut visited) = (vec![first], 0);
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            for next in cell.neighbours().into_iter().filter(|&next| is_lost(next)) {
                if !seen.get(next) {
                    seen.set(next, true);
                    cells.push(next);
                }
            }
        }
        let message =
            format!("{} cell{} cannot be reached", cells.len(), if cells.len() == 1 { "" } else { "s" });
        let painted = level
            .terrains
            .iter()
            .find(|terrain| cells.iter().all(|&cell| terrain.painted().get(cell).is_some()));
        let remedy =
            painted.map(|terrain| Edit::PaintTerrain { layer: terrain.name.clone(), cells, terrain: 0 });
        found.push(Problem { remedy, ..Problem::error("unreachable-ground", message, Some(first)) });
    }
    found
}

fn stranded_tiles(level: &Level) -> impl Iterator<Item = Problem> {
    level.layers.iter().filter_map(|layer| {
        let cells: Vec<_> = level
            .stranded
            .iter()
            .copied()
            .filter(|&cell| layer.tiles.painted().get(cell) != Paint::UNTOUCHED)
            .collect();
        let message = format!(
            "the ground has changed under {} painted cell(s) of layer \"{}\"",
            cells.len(),
            layer.name()
        );
        let problem = Problem::error("stranded-tiles", message, Some(*cells.first()?));
        Some(Problem {
            is_error: false,
            remedy: Some(Edit::PaintTiles { layer: layer.id, cells, paint: Paint::UNTOUCHED }),
            ..problem
        })
    })
}
