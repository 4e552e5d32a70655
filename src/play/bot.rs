//! Plays by pressing keys. It knows the whole level, and otherwise has no advantage over a person.

use std::collections::{HashMap, HashSet};

use pathfinding::prelude::dijkstra;

use super::components::{Attack, Door, Exit, Health, Hurts, Key, Origin, Position, Trap, Velocity};
use super::systems::{REACH, is_in_reach};
use super::{Game, Keys, TICKS_PER_SECOND};
use crate::error::{Result, ensure};
use crate::grid::{Cell, Point, length, minus};
use crate::id::Id;

/// It gives up after this long with nothing gained, or this many deaths.
const PATIENCE: u32 = 40 * TICKS_PER_SECOND;
const LIVES: u32 = 8;
/// How many steps it goes out of its way to keep off something that hurts.
const DANGER: u32 = 30;

#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    pub cell: Cell,
    pub reason: String,
}

impl std::fmt::Display for Stuck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "stuck at {}: {}", self.cell, self.reason)
    }
}

#[derive(Default)]
pub struct Bot {
    /// The next cell last.
    path: Vec<Cell>,
    /// The entities spawned, the keys held and the events so far, when it planned.
    planned_for: [usize; 3],
    /// The exits that it has gone through since it last found a key.
    tried: HashSet<(Id, Id)>,
    /// The exit that it is making for, with its level.
    exit: Option<(Id, Id)>,
    visited: HashSet<(Id, Cell)>,
    /// Keys, kills and cells visited, with the tick and the deaths when that last rose.
    progress: (usize, u32, u32),
}

impl Bot {
    pub fn new(game: &Game) -> Result<Self> {
        ensure!(!game.resources.side_view, "{SIDE_VIEW}");
        Ok(Self::default())
    }

    /// The next cell last.
    pub fn path(&self) -> &[Cell] {
        &self.path
    }

    /// What to hold for the next tick.
    pub fn keys(&mut self, game: &Game) -> std::result::Result<Keys, Stuck> {
        let (at, here) = (game.player(1.0), Cell::under(game.player(1.0)));
        let stuck = |reason: String| Stuck { cell: here, reason };
        if game.resources.side_view {
            return Err(stuck(SIDE_VIEW.into()));
        }
        self.check_progress(game, here).map_err(stuck)?;
        if game.is_dead() {
            return Ok(Keys::default());
        }
        if let Some(keys) = fight(game, at) {
            return Ok(keys);
        }
        // An exit or a key is walked right onto; any other cell is done with once it is entered.
        let is_done = |&index: &usize| index > 0 || length(minus(here.centre(), at)) < 0.15;
        if let Some(index) = self.path.iter().rposition(|&cell| cell == here).filter(is_done) {
            self.path.truncate(index);
        }
        let now = [game.spawned as usize, game.carried().keys.len(), game.run.events.len()];
        let is_off_path =
            self.path.last().is_none_or(|&next| next != here && !here.neighbours().contains(&next));
        if self.planned_for != now || is_off_path {
            self.plan(game, here, now).map_err(stuck)?;
        }
        let next = self.path.last().copied().unwrap_or(here);
        Ok(press_towards(minus(if must_wait(game, here, next) { here } else { next }.centre(), at), 0.06))
    }

    fn check_progress(&mut self, game: &Game, here: Cell) -> std::result::Result<(), String> {
        let carried = game.carried();
        self.visited.insert((game.resources.level, here));
        let gained = self.visited.len() + carried.keys.len() + carried.kills as usize;
        if gained > self.progress.0 {
            self.progress = (gained, game.ticks(), carried.deaths);
        }
        // A long way back is over cells that it has seen.
        let allowance = PATIENCE + 20 * self.visited.len() as u32;
        match () {
            () if carried.deaths - self.progress.2 >= LIVES => {
                Err(format!("it died {LIVES} times without getting further"))
            }
            () if game.ticks() - self.progress.1 > allowance => Err("it gets no further".into()),
            () => Ok(()),
        }
    }

    /// A winning exit if there is a way to one; else a key; else an exit that it has not tried.
    fn plan(&mut self, game: &Game, here: Cell, now: [usize; 3]) -> std::result::Result<(), String> {
        let (world, level, held) = (&game.world, game.resources.level, &game.carried().keys);
        let arrived = now[0] != self.planned_for[0] && self.path.len() <= 2;
        self.tried.extend(self.exit.take().filter(|_| arrived));
        if std::mem::replace(&mut self.planned_for, now)[1] != now[1] {
            self.tried.clear();
        }
        let map = Map::of(game);
        let keys: HashSet<_> = world
            .query::<(&Origin, &Position, &Key)>()
            .iter()
            .filter(|it| !held.contains(it.0.entity.lock()))
            .map(|it| Cell::under(it.1.now))
            .collect();
        let exit_where = |wanted: &dyn Fn(&Way) -> bool| {
            map.search(game, here, |cell| map.exits.get(&cell).is_some_and(wanted))
        };
        let path = exit_where(&|exit| exit.wins)
            .or_else(|| map.search(game, here, |cell| keys.contains(&cell)))
            .or_else(|| exit_where(&|exit| !self.tried.contains(&(level, exit.id))));
        self.path = path.ok_or_else(|| map.why_stuck(game, here))?;
        let exit = map.exits.get(&self.path[0]);
        self.exit = exit.map(|exit| (level, exit.id));
        // The exit that it arrived on works only once it has been off it.
        if exit.is_some_and(|exit| !exit.is_armed) {
            self.path = map
                .search(game, here, |cell| !map.exits.contains_key(&cell) && (cell - here).reach() >= 2)
                .ok_or("there is no room to step off the exit")?;
            self.exit = None;
        }
        Ok(())
    }
}

const SIDE_VIEW: &str = "the bot does not play side-view levels";

struct Way {
    id: Id,
    wins: bool,
    is_armed: bool,
}

/// What the bot's paths go by, besides the walls.
struct Map {
    /// The locks of the doors on each cell.
    doors: HashMap<Cell, Vec<String>>,
    /// Cells that something else blocks, even if a door there opens.
    props: HashSet<Cell>,
    exits: HashMap<Cell, Way>,
    dangers: HashSet<Cell>,
}

impl Map {
    fn of(game: &Game) -> Self {
        let mut map = Self {
            doors: HashMap::new(),
            props: HashSet::new(),
            exits: HashMap::new(),
            dangers: HashSet::new(),
        };
        for (origin, door, exit, hurts, velocity) in
            &mut game
                .world
                .query::<(&Origin, Option<&Door>, Option<&Exit>, Option<&Hurts>, Option<&Velocity>)>()
        {
            let is_on =
                |cell: &Cell| origin.blocks || origin.touches(origin.entity.centre(), cell.centre(), 0.01);
            for cell in origin.entity.cells().intersection(game.resources.area).cells().filter(is_on) {
                match door {
                    Some(_) if origin.blocks => {
                        map.doors.entry(cell).or_default().push(origin.entity.lock().into())
                    }
                    _ => map.props.extend(origin.blocks.then_some(cell)),
                }
                map.exits.extend(exit.map(|it| {
                    (cell, Way { id: origin.entity.id, wins: it.to.is_none(), is_armed: it.is_armed })
                }));
                map.dangers.extend((hurts.is_some() && velocity.is_none()).then_some(cell));
            }
        }
        map
    }

    fn is_open(&self, game: &Game, cell: Cell) -> bool {
        let is_unlocked = |locks: &Vec<String>| locks.iter().all(|lock| game.carried().keys.contains(lock));
        game.resources.collision.is_ground(cell)
            && !self.props.contains(&cell)
            && self.doors.get(&cell).is_none_or(is_unlocked)
    }

    /// The cheapest way to a goal, which is first. It leads through no exit.
    fn search(&self, game: &Game, from: Cell, is_goal: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        let steps = |&cell: &Cell| {
            let goes_on = cell == from || self.exits.get(&cell).is_none_or(|exit| !exit.is_armed);
            let open = cell.neighbours().into_iter().filter(move |&next| goes_on && self.is_open(game, next));
            open.map(|next| (next, if self.dangers.contains(&next) { DANGER } else { 1 }))
        };
        dijkstra(&from, steps, |&cell| is_goal(cell)).map(|(path, _)| path.into_iter().rev().collect())
    }

    fn why_stuck(&self, game: &Game, here: Cell) -> String {
        let shut = |cell: Cell| {
            cell.neighbours()
                .into_iter()
                .find(|&next| self.doors.contains_key(&next) && !self.is_open(game, next))
        };
        match self.search(game, here, |cell| shut(cell).is_some()).and_then(|path| shut(path[0])) {
            _ if self.exits.is_empty() => "the level has no exit".into(),
            Some(door) => {
                format!("it can reach no key for door {} at {door}", self.doors[&door][0].to_uppercase())
            }
            None => "no way leads to an exit that wins".into(),
        }
    }
}

fn press_towards([x, y]: Point, slack: f64) -> Keys {
    Keys { left: x < -slack, right: x > slack, up: y < -slack, down: y > slack, space: false }
}

/// Turns to the nearest thing that hurts and can be hit, and taps Space.
fn fight(game: &Game, at: Point) -> Option<Keys> {
    game.world.get::<&Attack>(game.pawn()?).ok().filter(|attack| attack.0 > 0.0)?;
    let mut foes = game.world.query::<(&Origin, &Position, &Health, &Hurts)>();
    let near =
        foes.iter().filter(|it| it.0.touches(it.1.now, at, REACH)).filter_map(|(origin, position, ..)| {
            let [x, y] = minus(position.now, at);
            let facing = if x.abs() > y.abs() {
                Cell::new(x.signum() as i32, 0)
            } else {
                Cell::new(0, y.signum() as i32)
            };
            is_in_reach(&game.resources.collision, at, facing, origin, position.now)
                .then(|| (length([x, y]), facing))
        });
    let (_, facing) = near.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let space = !game.resources.keys.space && game.ticks().is_multiple_of(8);
    // A key turns it, and also walks it into the foe, so it is only tapped.
    Some(Keys { space, ..press_towards(if space { facing.point() } else { [0.0; 2] }, 0.5) })
}

/// For a trap ahead that is up, or will be before it has crossed; but not while it stands on one.
fn must_wait(game: &Game, here: Cell, next: Cell) -> bool {
    let mut traps = game.world.query::<(&Origin, &Trap)>();
    let is_safe = traps.iter().all(|(origin, _)| !origin.entity.cells().contains(here));
    let is_coming_up =
        |trap: &Trap| trap.is_armed_in(0.0) || trap.is_armed_in(20.0_f64.min(trap.period * 0.3));
    is_safe && traps.iter().any(|(origin, trap)| origin.entity.cells().contains(next) && is_coming_up(trap))
}
