//! Plays a recorded run again.

use std::sync::Arc;

use super::game::Game;
use super::resources::Outcome;
use super::run::{Run, Start};
use crate::error::Result;
use crate::project::TiledLevel;

pub struct Replay {
    pub run: Arc<Run>,
    /// The level as it was at the start, so that going back need not tile it again.
    first_level: TiledLevel,
}

impl Replay {
    pub fn new(run: Arc<Run>) -> Result<Self> {
        let Start { project, level, .. } = &run.start;
        let first_level = TiledLevel::new(project.clone(), project.level_index(*level)?)?;
        Ok(Self { run, first_level })
    }

    pub fn start(&self) -> Result<Game> {
        let mut game = Game::start_by(self.run.start.edition, &self.first_level, self.run.start.at)?;
        self.apply_due_events(&mut game)?;
        Ok(game)
    }

    pub fn is_over(&self, game: &Game) -> bool {
        game.ticks() >= self.run.ticks() || game.outcome() != Outcome::Running
    }

    /// Plays one tick of a game that this replay started.
    pub fn step(&self, game: &mut Game) -> Result<()> {
        if let Some(&keys) = self.run.input.get(game.ticks() as usize) {
            game.tick(keys)?;
        }
        self.apply_due_events(game)
    }

    fn apply_due_events(&self, game: &mut Game) -> Result<()> {
        let applied = game.run().events.len();
        for (tick, event) in &self.run.events[applied..] {
            if *tick > game.ticks() {
                break;
            }
            game.apply(event.clone())?;
        }
        Ok(())
    }

    /// Moves to a tick, with no sound. To go back, it plays again from the start.
    pub fn seek(&self, game: &mut Game, tick: u32) -> Result<()> {
        if tick < game.ticks() {
            *game = self.start()?;
        }
        while game.ticks() < tick && !self.is_over(game) {
            self.step(game)?;
            game.take_sounds();
        }
        game.take_sounds();
        Ok(())
    }
}
