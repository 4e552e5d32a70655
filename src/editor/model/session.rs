//! One game in the viewport: its keys, and a fixed tick under any frame rate.

use std::collections::HashSet;

use eframe::egui::Key;

use super::gamepad::Gamepad;
use crate::error::{Result, ensure};
use crate::play::{Driver, Event, Game, Keys, TICKS_PER_SECOND};

const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const USUAL_SPEED_INDEX: usize = 3;
/// Left, right, up, down and Space. They are physical keys, so that WASD is the same four keys on any keyboard.
const GAME_KEYS: [&[Key]; 5] = [
    &[Key::ArrowLeft, Key::A],
    &[Key::ArrowRight, Key::D],
    &[Key::ArrowUp, Key::W],
    &[Key::ArrowDown, Key::S],
    &[Key::Space],
];

pub fn is_game_key(physical_key: Key) -> bool {
    GAME_KEYS.iter().any(|keys| keys.contains(&physical_key))
}

pub struct Session {
    pub game: Game,
    pub driver: Driver,
    pub is_paused: bool,
    pub gamepad: Gamepad,
    speed_index: usize,
    /// The time that has not been simulated yet, in ticks.
    ticks_behind: f64,
    held: HashSet<Key>,
    /// The keys pressed since the last tick, so that a tap shorter than a tick still counts.
    tapped: HashSet<Key>,
}

impl Session {
    pub fn new(game: Game, driver: Driver) -> Self {
        Self {
            game,
            driver,
            is_paused: false,
            gamepad: Gamepad::default(),
            speed_index: USUAL_SPEED_INDEX,
            ticks_behind: 0.0,
            held: HashSet::new(),
            tapped: HashSet::new(),
        }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.driver, Driver::Replay(_))
    }

    pub fn is_moving(&self) -> bool {
        !self.is_paused && !self.driver.is_over(&self.game)
    }

    /// How far to draw figures from the previous tick towards the latest, from 0 to 1.
    pub fn blend(&self) -> f64 {
        if self.is_moving() { self.ticks_behind } else { 1.0 }
    }

    /// As a multiple of the usual speed.
    pub fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    pub fn change_speed(&mut self, steps: isize) {
        self.speed_index = self.speed_index.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    pub fn press(&mut self, key: Key) {
        let is_new_press = self.held.insert(key);
        if is_new_press {
            self.tapped.insert(key);
        }
    }

    pub fn release(&mut self, key: Key) {
        self.held.remove(&key);
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn intervene(&mut self, event: Event) -> Result<()> {
        ensure!(!self.is_replay(), "a replay cannot be changed");
        self.game.apply(event)
    }

    /// Plays the ticks that are due after this much time.
    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        self.ticks_behind += f64::from(seconds) * f64::from(TICKS_PER_SECOND) * self.speed();
        while self.ticks_behind >= 1.0 {
            self.ticks_behind -= 1.0;
            self.tick()?;
        }
        Ok(())
    }

    /// Pauses, and plays one tick.
    pub fn step(&mut self) -> Result<()> {
        self.is_paused = true;
        self.tick()
    }

    /// Moves a replay to a tick. Any other game stays where it is.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        if let Driver::Replay(replay) = &self.driver {
            replay.seek(&mut self.game, tick)?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let is_down = |key: &Key| self.held.contains(key) || self.tapped.contains(key);
        let [left, right, up, down, space] = GAME_KEYS.map(|keys| keys.iter().any(is_down));
        self.tapped.clear();
        let pad = self.gamepad.keys(self.game.tiled().level().is_side_view(), self.game.is_at_ladder());
        let keys = Keys {
            left: left || pad.left,
            right: right || pad.right,
            up: up || pad.up,
            down: down || pad.down,
            space: space || pad.space,
        };
        self.driver.tick(&mut self.game, keys)?;
        Ok(())
    }
}
