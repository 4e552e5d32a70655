//! Who presses the keys: a person, the bot or a replay.

use super::bot::{Bot, Stuck};
use super::game::Game;
use super::replay::Replay;
use super::resources::Outcome;
use crate::error::Result;
use crate::motion::Keys;

pub enum Driver {
    Person,
    Bot(Box<Bot>),
    /// A bot that has given up.
    Stuck(Stuck),
    Replay(Box<Replay>),
}

impl Driver {
    pub fn stuck(&self) -> Option<&Stuck> {
        if let Self::Stuck(stuck) = self { Some(stuck) } else { None }
    }

    pub fn is_over(&self, game: &Game) -> bool {
        match self {
            Self::Stuck(_) => true,
            Self::Replay(replay) => replay.is_over(game),
            Self::Person | Self::Bot(_) => game.outcome() != Outcome::Running,
        }
    }

    /// `held` are the person's keys. Returns whether a tick was played.
    pub fn tick(&mut self, game: &mut Game, held: Keys) -> Result<bool> {
        if self.is_over(game) {
            return Ok(false);
        }
        match self {
            Self::Replay(replay) => replay.step(game)?,
            Self::Bot(bot) => match bot.keys(game) {
                Ok(keys) => game.tick(keys)?,
                Err(stuck) => *self = Self::Stuck(stuck),
            },
            Self::Person | Self::Stuck(_) => game.tick(held)?,
        }
        Ok(self.stuck().is_none())
    }
}
