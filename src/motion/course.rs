//! A side view as the search plays it: its stage, keys, doors, exits and lifts, and a player about to move.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::abilities::Abilities;
use super::contact::{Surroundings, nearest_free_place};
use super::keys::Keys;
use super::lift::Lift;
use super::stage::Stage;
use super::step::{Body, Stance, step};
use super::touch::{EXIT_CLEARANCE, EXIT_MARGIN, PICK_UP_MARGIN, touches, touching_point};
use crate::grid::{Cell, Point, Size, Vector};
use crate::project::{Entity, EntityKind, component};
use crate::tileset::Surface;

/// A set of locks, as one bit for each of `Course::locks`.
pub type Locks = u64;

/// The longest jump that is drawn.
const LONGEST_ARC_TICKS: usize = 600;
/// How far below a point the ground is looked for, to jump from.
const GROUND_SEARCH: f64 = 8.0;

#[derive(Clone, Debug)]
pub struct Exit {
    pub entity: Entity,
    /// An exit that the player has arrived on does not work until they have stepped off it.
    pub is_armed: bool,
}

/// How a player's way through a level ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The index is into `Course::exits`.
    Exit(usize),
    /// They have walked into a neighbouring level, on this cell outside their own.
    Edge(Cell),
    Death,
}

/// All that the player's future depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub body: Body,
    /// The locks whose keys have been picked up on the way.
    pub opened: Locks,
    pub tick: u32,
    pub has_left_arrival: bool,
}

pub struct Course {
    /// Every door is open on it.
    pub stage: Stage,
    pub abilities: Abilities,
    pub start: Body,
    pub exits: Vec<Exit>,
    pub lifts: Vec<Lift>,
    /// The cells outside the level through which neighbours are entered.
    pub edges: Vec<Cell>,
    locks: Vec<String>,
    keys: Vec<(Entity, Locks)>,
    /// A door with no bit never opens.
    doors: Vec<(Entity, Locks)>,
    /// Some locks found no bit, so their doors are taken to stay shut.
    pub has_too_many_locks: bool,
}

impl Course {
    pub fn new(stage: Stage, abilities: Abilities, start: Body) -> Self {
        Self {
            stage,
            abilities,
            start,
            exits: Vec::new(),
            lifts: Vec::new(),
            edges: Vec::new(),
            locks: Vec::new(),
            keys: Vec::new(),
            doors: Vec::new(),
            has_too_many_locks: false,
        }
    }

    /// For a layout that is not a level yet. `surface_at` gives `None` for a solid cell. There is no course without a start.
    pub fn of_layout(
        size: Size,
        surface_at: impl Fn(Cell) -> Option<Surface>,
        entities: &[Entity],
        kinds: &[EntityKind],
        abilities: Abilities,
    ) -> Option<Self> {
        let of_kinds = |is_wanted: &dyn Fn(&EntityKind) -> bool| -> Vec<Entity> {
            let has_kind =
                |entity: &&Entity| kinds.iter().any(|kind| kind.id == entity.kind && is_wanted(kind));
            entities.iter().filter(has_kind).cloned().collect()
        };
        let mut surfaces: Vec<_> = size.rect().cells().map(surface_at).collect();
        for prop in of_kinds(&|kind| kind.blocks && !kind.has(component::DOOR)) {
            for cell in prop.cells().intersection(size.rect()).cells() {
                surfaces[(cell.y * size.width + cell.x) as usize] = None;
            }
        }
        let stage = Stage::of_surfaces(size, surfaces);
        let start = of_kinds(&|kind| kind.has(component::START)).first()?.centre();
        let start = nearest_free_place(&stage, start, abilities.half)?;
        let mut course = Self::new(stage, abilities, Body::at(start));
        for key in of_kinds(&|kind| kind.has(component::KEY)) {
            course.add_key(key);
        }
        for door in of_kinds(&|kind| kind.blocks && kind.has(component::DOOR)) {
            course.add_door(door);
        }
        for entity in of_kinds(&|kind| kind.has(component::EXIT)) {
            course.exits.push(Exit { entity, is_armed: true });
        }
        Some(course)
    }

    /// Keys are added before doors.
    pub fn add_key(&mut self, key: Entity) {
        if self.bit_of(key.lock()) == 0 {
            if self.locks.len() == Locks::BITS as usize {
                self.has_too_many_locks = true;
                return;
            }
            self.locks.push(key.lock().into());
        }
        let bit = self.bit_of(key.lock());
        self.keys.push((key, bit));
    }

    pub fn add_door(&mut self, door: Entity) {
        let bit = self.bit_of(door.lock());
        self.doors.push((door, bit));
    }

    fn bit_of(&self, lock: &str) -> Locks {
        self.locks.iter().position(|own| own == lock).map_or(0, |index| 1 << index)
    }

    pub fn keys(&self) -> impl Iterator<Item = &Entity> {
        self.keys.iter().map(|(key, _)| key)
    }

    /// The doors that are still shut for a player who has opened these locks.
    pub fn shut_doors(&self, opened: Locks) -> impl Iterator<Item = &Entity> {
        self.doors.iter().filter(move |(_, bit)| bit & opened == 0).map(|(door, _)| door)
    }

    pub(super) fn lock_count(&self) -> usize {
        self.locks.len()
    }

    pub(super) fn first_moment(&self) -> Moment {
        let has_left_arrival = self.exits.iter().all(|exit| exit.is_armed);
        Moment { body: self.start, opened: 0, tick: 0, has_left_arrival }
    }

    fn is_touching(&self, body: &Body, entity: &Entity, margin: f64) -> bool {
        let centre = entity.centre();
        touches(entity, centre, touching_point(body.centre, self.abilities.half, centre), margin)
    }

    /// Plays one tick as the game does, on the stage that has the doors of `moment`.
    pub(super) fn advance(&self, moment: &mut Moment, keys: Keys, stage: &Stage) -> Option<Ending> {
        let carriers: Vec<_> = self.lifts.iter().map(|lift| lift.carrier(moment.tick)).collect();
        let stepped = step(moment.body, keys, &self.abilities, stage, &carriers);
        moment.body = stepped.body;
        moment.tick += 1;
        if stepped.is_dead {
            return Some(Ending::Death);
        }
        let body = &stepped.body;
        for (key, bit) in &self.keys {
            if self.is_touching(body, key, PICK_UP_MARGIN) {
                moment.opened |= bit;
            }
        }
        if !moment.has_left_arrival {
            let mut arrivals = self.exits.iter().filter(|exit| !exit.is_armed);
            moment.has_left_arrival =
                !arrivals.any(|exit| self.is_touching(body, &exit.entity, EXIT_CLEARANCE));
        }
        let takes = |exit: &Exit| {
            (exit.is_armed || moment.has_left_arrival) && self.is_touching(body, &exit.entity, EXIT_MARGIN)
        };
        if let Some(index) = self.exits.iter().position(takes) {
            return Some(Ending::Exit(index));
        }
        let cell = Cell::under(body.centre);
        (!stage.area.contains(cell) && self.edges.contains(&cell)).then_some(Ending::Edge(cell))
    }

    /// The paths of a held jump at full speed to the left and to the right, from the ground under a cell.
    pub fn arcs_from(&self, cell: Cell) -> Vec<Vec<Point>> {
        let half = self.abilities.half;
        let is_slope =
            Surroundings::of(&self.stage, cell.centre(), half, Vector::zero()).is_blocked(cell.centre());
        // The feet begin at the bottom of the cell, or at its top if a slope fills a part of it.
        let point = Point::new(cell.centre().x, f64::from(cell.y + i32::from(!is_slope)) - half.y);
        let near = Surroundings::of(&self.stage, point, half, Vector::new(0.0, GROUND_SEARCH));
        let Some(depth) = near.floor_within(point, GROUND_SEARCH, false).filter(|_| !near.is_blocked(point))
        else {
            return Vec::new();
        };
        let centre = point + Vector::new(0.0, depth);
        let mut arcs = Vec::new();
        for keys in [
            Keys { left: true, up: true, ..Keys::default() },
            Keys { right: true, up: true, ..Keys::default() },
        ] {
            let velocity = Vector::new(keys.direction().x * self.abilities.top_speed(), 0.0);
            let mut body = Body { velocity, stance: Stance::Standing, grace: 1, ..Body::at(centre) };
            let mut feet = vec![centre + Vector::new(0.0, half.y)];
            while feet.len() < LONGEST_ARC_TICKS {
                let stepped = step(body, keys, &self.abilities, &self.stage, &[]);
                body = stepped.body;
                feet.push(body.centre + Vector::new(0.0, half.y));
                if stepped.is_dead || body.stance != Stance::InAir {
                    break;
                }
            }
            arcs.push(feet);
        }
        arcs
    }
}

/// A course's stage for each set of opened locks.
pub(super) struct Stages<'a> {
    course: &'a Course,
    by_locks: RefCell<HashMap<Locks, Rc<Stage>>>,
}

impl<'a> Stages<'a> {
    pub fn of(course: &'a Course) -> Self {
        Self { course, by_locks: RefCell::default() }
    }

    pub fn with_opened(&self, opened: Locks) -> Rc<Stage> {
        let course = self.course;
        let make = || {
            let cells = course
                .shut_doors(opened)
                .flat_map(|door| door.cells().intersection(course.stage.area).cells());
            Rc::new(course.stage.with_shut(cells.collect()))
        };
        self.by_locks.borrow_mut().entry(opened).or_insert_with(make).clone()
    }
}
