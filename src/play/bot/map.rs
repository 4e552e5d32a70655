//! The level as the bot plans its paths on it: walls, doors, keys, exits and dangers.

use std::collections::{HashMap, HashSet};

use pathfinding::prelude::dijkstra;

use crate::grid::Cell;
use crate::id::{EntityId, LevelId};
use crate::motion::obstructed_cells;
use crate::play::components::{Blueprint, Door, Exit, Hurts, Key, Position, Velocity};
use crate::play::game::Game;

/// How many steps the bot goes out of its way to keep off a cell that hurts.
const DANGER_COST: u32 = 30;
/// An entity that does not block is on a cell if it is this near to the cell's centre.
const ON_CELL_MARGIN: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct MappedExit {
    pub id: EntityId,
    /// The level that the exit leads to. With none, it wins.
    pub to: Option<LevelId>,
    pub is_armed: bool,
}

pub struct Map<'a> {
    game: &'a Game,
    /// The locks of the doors on each cell.
    doors: HashMap<Cell, Vec<String>>,
    /// The cells that something other than a door blocks.
    props: HashSet<Cell>,
    exits: HashMap<Cell, MappedExit>,
    /// The cells of the keys that the player lacks.
    new_keys: HashSet<Cell>,
    /// The cells of the entities that hurt and never move.
    dangers: HashSet<Cell>,
}

impl<'a> Map<'a> {
    pub fn of(game: &'a Game) -> Self {
        let mut map = Self {
            game,
            doors: HashMap::new(),
            props: HashSet::new(),
            exits: HashMap::new(),
            new_keys: HashSet::new(),
            dangers: HashSet::new(),
        };
        let projection = game.collision().projection();
        let lattice = projection.lattice;
        let mut entities =
            game.world
                .query::<(&Blueprint, Option<&Door>, Option<&Exit>, Option<&Hurts>, Option<&Velocity>)>();
        for (blueprint, door, exit, hurts, velocity) in &mut entities {
            let entity = &blueprint.entity;
            for cell in entity.cells().intersection(game.resources.area).cells() {
                if blueprint.blocks && door.is_some() {
                    map.doors.entry(cell).or_default().push(entity.lock().into());
                } else if blueprint.blocks {
                    map.props.insert(cell);
                } else if !blueprint.touches(
                    projection.to_ground(entity.centre()),
                    lattice.ground_centre(cell),
                    ON_CELL_MARGIN,
                ) {
                    continue;
                }
                if let Some(exit) = exit {
                    map.exits.insert(
                        cell,
                        MappedExit {
                            id: entity.id,
                            to: exit.to.map(|target| target.level),
                            is_armed: exit.is_armed,
                        },
                    );
                }
                if hurts.is_some() && velocity.is_none() {
                    map.dangers.insert(cell);
                }
            }
        }
        // An exit is made for, whatever else is on its cell.
        map.props.extend(
            obstructed_cells(game.collision()).into_iter().filter(|cell| !map.exits.contains_key(cell)),
        );
        for (blueprint, position) in &mut game.world.query::<(&Blueprint, &Position)>().with::<&Key>() {
            if !game.carried().keys.contains(blueprint.entity.lock()) {
                map.new_keys.insert(lattice.cell_on_ground(position.now));
            }
        }
        map.props.retain(|cell| !map.new_keys.contains(cell) || game.collision().is_solid(*cell));
        map
    }

    pub fn exit_at(&self, cell: Cell) -> Option<MappedExit> {
        self.exits.get(&cell).copied()
    }

    pub fn has_new_key(&self, cell: Cell) -> bool {
        self.new_keys.contains(&cell)
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.game.collision().is_ground(cell) && !self.props.contains(&cell) && self.has_keys_for(cell)
    }

    fn has_keys_for(&self, cell: Cell) -> bool {
        let held = &self.game.carried().keys;
        self.doors.get(&cell).is_none_or(|locks| locks.iter().all(|lock| held.contains(lock)))
    }

    /// The cheapest path to a goal, with the goal first. It leads through no exit.
    pub fn search(&self, from: Cell, is_goal: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        let (mut path, _) = dijkstra(&from, |&cell| self.steps_from(cell, from), |&cell| is_goal(cell))?;
        path.reverse();
        Some(path)
    }

    /// The cells that a path from `start` can go on to, each with its cost.
    fn steps_from(&self, cell: Cell, start: Cell) -> impl Iterator<Item = (Cell, u32)> {
        let leaves_level = cell != start && self.exit_at(cell).is_some_and(|exit| exit.is_armed);
        let open = self
            .game
            .collision()
            .lattice()
            .neighbours(cell)
            .filter(move |&next| !leaves_level && self.is_open(next));
        open.map(|next| (next, if self.dangers.contains(&next) { DANGER_COST } else { 1 }))
    }

    /// Says why there is nowhere left to go.
    pub fn why_stuck(&self, here: Cell) -> String {
        if self.exits.is_empty() {
            return "the level has no exit".into();
        }
        let path_to_door = self.search(here, |cell| self.shut_door_beside(cell).is_some());
        match path_to_door.and_then(|path| self.shut_door_beside(path[0])) {
            Some(door) => {
                format!("it can reach no key for door {} at {door}", self.doors[&door][0].to_uppercase())
            }
            None => "no way leads to an exit that wins".into(),
        }
    }

    fn shut_door_beside(&self, cell: Cell) -> Option<Cell> {
        self.game
            .collision()
            .lattice()
            .neighbours(cell)
            .find(|&next| self.doors.contains_key(&next) && !self.is_open(next))
    }
}
