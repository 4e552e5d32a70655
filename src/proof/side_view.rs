//! Decides whether a side view can be finished. The search finds a way, and the bot must then win the real game with it.

use std::collections::BTreeSet;

use crate::checks::{Problem, has_open_edge, locks_of_keys_elsewhere, way_changing_kinds};
use crate::error::{Error, error};
use crate::field;
use crate::formats::playable;
use crate::grid::{Cell, Point};
use crate::id::EntityId;
use crate::motion::{Course, Ending, Locks, Verdict, Way};
use crate::play::{Bot, Game, Outcome, Stuck};
use crate::project::{Entity, Project, TiledLevel};

/// The bot gets this many ticks to follow a way, besides twice the way's own.
const SPARE_TICKS: usize = 20_000;

/// A game at its start, and the same as the search sees it.
pub struct Trial {
    game: Game,
    pub course: Course,
}

#[derive(Default)]
pub struct Proof {
    pub problems: Vec<Problem>,
    /// Where the player is after each tick of a run that wins.
    pub run: Option<Vec<Point>>,
}

impl Trial {
    /// The level must be a side view. It fails if its game cannot be started.
    pub fn of(project: &Project, index: usize) -> Result<Self, Error> {
        let level = &project.levels[index];
        let tiled = playable(&TiledLevel::new(project.clone(), index)?)?;
        let mut game = Game::start(&tiled, None)?;
        if has_open_edge(project, level) || project.entrance(level).is_some() {
            for lock in locks_of_keys_elsewhere(project, level) {
                game.lend_key(lock);
            }
        }
        let course = game.course().ok_or_else(|| error!("the player has no Walker"))?;
        Ok(Self { game, course })
    }

    /// The warning for a level whose game cannot be started, unless its other problems say why.
    pub fn undecided(failure: &Error, others: &[Problem]) -> Option<Problem> {
        let message = format!("it is not known whether the exit can be reached: {failure}");
        (!others.iter().any(Problem::is_error)).then(|| Problem::warning("undecided", message, None))
    }

    /// Stairs that lead back count only in a level with no other exit.
    fn exits(&self) -> Vec<&Entity> {
        let tiled = self.game.tiled();
        let all = self.course.exits.iter().map(|exit| &exit.entity);
        let (back, onward): (Vec<_>, Vec<_>) =
            all.partition(|exit| tiled.project().leads_back(tiled.level(), exit));
        if onward.is_empty() { back } else { onward }
    }

    /// This plays the game, so it is done once.
    pub fn prove(&mut self) -> Proof {
        let exits: Vec<_> = self.exits().into_iter().map(|exit| exit.id).collect();
        if exits.is_empty() {
            return Proof::default();
        }
        let is_wanted = |ending| matches!(ending, Ending::Exit(index) if exits.contains(&self.course.exits[index].entity.id));
        let problems = match self.course.find(&is_wanted) {
            Verdict::Reached(way) => match self.follow(way, &exits) {
                Ok(run) => return Proof { problems: Vec::new(), run: Some(run) },
                Err(Stuck { cell, reason }) => {
                    let message = format!(
                        "a way leads to the exit, but the bot did not win with it ({reason}), so it is not proven"
                    );
                    vec![Problem::warning("undecided", message, Some(cell))]
                }
            },
            Verdict::Unreachable { nearest, opened } => self.unreachable(nearest, opened),
            Verdict::CutShort { nearest } => {
                let message = "the search was cut short, so it is not known whether the exit can be reached; this is as near as it got";
                vec![Problem::warning("undecided", message, Some(Cell::under(nearest)))]
            }
        };
        Proof { problems, run: None }
    }

    /// Lets the bot play, among the monsters and scripts that the search leaves out, until it takes one of the exits.
    fn follow(&mut self, way: Way, exits: &[EntityId]) -> Result<Vec<Point>, Stuck> {
        let ticks = 2 * way.input.len() + SPARE_TICKS;
        let game = &mut self.game;
        let mut bot = Bot::following(way, &self.course, game, exits.to_vec());
        let level = game.tiled().level().id;
        let mut run = Vec::new();
        let stuck_at = |place, reason: &str| Stuck { cell: Cell::under(place), reason: reason.into() };
        for _ in 0..ticks {
            let place = game.player(1.0);
            if game.is_dead() {
                run.clear();
            }
            run.push(place);
            let keys = bot.keys(game)?;
            game.tick(keys).map_err(|failure| stuck_at(place, &failure.to_string()))?;
            game.take_sounds();
            if game.outcome() == Outcome::Won || game.last_exit().is_some_and(|exit| exits.contains(&exit)) {
                return Ok(run);
            }
            if game.tiled().level().id != level {
                return Err(stuck_at(place, "it left the level by another way"));
            }
        }
        Err(stuck_at(game.player(1.0), "it ran out of time"))
    }

    fn unreachable(&self, nearest: Point, opened: Locks) -> Vec<Problem> {
        let exits = self.exits().into_iter().map(Entity::centre);
        let exit =
            exits.min_by(|first, second| first.distance_to(nearest).total_cmp(&second.distance_to(nearest)));
        let message = format!(
            "the exit at {} cannot be reached; this is as near as the player gets",
            Cell::under(exit.unwrap_or(nearest))
        );
        let mut problems = vec![Problem::error("exit-unreachable", message, Some(Cell::under(nearest)))];
        let mut locks = BTreeSet::new();
        for door in self.course.shut_doors(opened).filter(|door| locks.insert(door.lock())) {
            let lock = door.lock();
            problems.push(match self.course.keys().find(|key| key.lock() == lock) {
                Some(key) => Problem::error(
                    "key-unreachable",
                    format!("key {lock} cannot be reached"),
                    Some(key.cell()),
                ),
                None => Problem::error(
                    "no-key",
                    format!("door {} has no key", lock.to_uppercase()),
                    Some(door.cell()),
                ),
            });
        }
        if self.has_unfollowed_ways() {
            for problem in &mut problems {
                problem.doubt();
            }
        }
        problems
    }

    /// The search follows no scripts, stairs or neighbours, and times only the nearest of several moving platforms.
    fn has_unfollowed_ways(&self) -> bool {
        let tiled = self.game.tiled();
        let is_stairs =
            |exit: &Entity| field::references(&exit.fields).any(|target| target.level == tiled.level().id);
        !way_changing_kinds(tiled.project(), tiled.level()).is_empty()
            || !self.course.edges.is_empty()
            || self.course.exits.iter().any(|exit| is_stairs(&exit.entity))
            || self.course.lifts.iter().filter(|lift| lift.route.is_moving()).count() > 1
    }
}
