//! One game in the viewport: a fixed tick under any frame rate, the keys, and the sound.

use std::collections::HashSet;
use std::time::Duration;

use eframe::egui::{self, Key, Response, Ui};

use super::voice::Voice;
use crate::editor::viewport::Camera;
use crate::error::{Result, ensure};
use crate::grid::Point;
use crate::id::Id;
use crate::play::{Driver, Event, Game, Keys, Sound, TICKS_PER_SECOND};
use crate::project::Document;

/// After a stall the game slows down and does not leap.
const LONGEST_FRAME: f32 = 0.25;
pub const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const USUAL_SPEED: usize = 3;
/// Left, right, up, down and Space. By position, so that WASD is the same four keys on any keyboard.
const GAME_KEYS: [&[Key]; 5] = [
    &[Key::ArrowLeft, Key::A],
    &[Key::ArrowRight, Key::D],
    &[Key::ArrowUp, Key::W],
    &[Key::ArrowDown, Key::S],
    &[Key::Space],
];

pub fn is_game_key(place: Key) -> bool {
    GAME_KEYS.iter().any(|keys| keys.contains(&place))
}

/// Dropping it stops the sound.
pub struct Session {
    pub game: Game,
    pub driver: Driver,
    pub is_paused: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    pub(super) voice: Voice,
    /// The level that was shown, and its camera to go back to.
    pub(super) before: (Id, Option<Camera>),
    pub(super) aimed_at: Option<Point>,
    /// The revision of the project that the game has.
    followed: u64,
    volume: Option<f32>,
    /// Time not yet simulated, in ticks.
    behind: f64,
    held: HashSet<Key>,
    /// Pressed since the last tick, so that a tap shorter than a tick still counts.
    tapped: HashSet<Key>,
}

impl Session {
    pub(super) fn new(
        game: Game,
        driver: Driver,
        voice: Voice,
        followed: u64,
        before: (Id, Option<Camera>),
    ) -> Self {
        let (held, tapped) = Default::default();
        Self {
            game,
            driver,
            is_paused: false,
            speed: USUAL_SPEED,
            voice,
            before,
            aimed_at: None,
            followed,
            volume: None,
            behind: 0.0,
            held,
            tapped,
        }
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.driver, Driver::Replay(_))
    }

    fn is_moving(&self) -> bool {
        !self.is_paused && !self.driver.is_over(&self.game)
    }

    /// How far to draw from the tick before the last one towards it.
    pub fn blend(&self) -> f64 {
        if self.is_moving() { self.behind } else { 1.0 }
    }

    pub fn intervene(&mut self, event: Event) -> Result<()> {
        ensure!(!self.is_replay(), "a replay cannot be changed");
        self.game.apply(event)
    }

    /// A bot that has given up tries again after an edit.
    pub(super) fn follow(&mut self, document: &Document) -> Result<()> {
        if !self.is_replay()
            && std::mem::replace(&mut self.followed, document.revision()) != document.revision()
        {
            self.game.apply(Event::Edit(document.project().clone()))?;
            if self.driver.stuck().is_some() {
                self.driver = Driver::Bot(Box::default());
            }
        }
        Ok(())
    }

    pub(super) fn frame(&mut self, ui: &Ui, response: &Response, volume: f32) -> Result<()> {
        // The keys come back to the game once no field has them.
        if response.is_pointer_button_down_on()
            || ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        {
            response.request_focus();
        }
        self.read_keys(ui, response);
        let volume = if self.is_paused { 0.0 } else { volume };
        if self.volume.replace(volume) != Some(volume) {
            self.voice.play(Sound::Volume(volume));
        }
        if self.is_moving() {
            ui.ctx().request_repaint();
            self.advance(ui.input(|input| input.stable_dt).min(LONGEST_FRAME))?;
        }
        Ok(())
    }

    fn read_keys(&mut self, ui: &Ui, response: &Response) {
        let filter =
            egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        if !response.has_focus() {
            return self.held.clear();
        }
        for event in ui.input(|input| input.events.clone()) {
            if let egui::Event::Key { key, physical_key, pressed, modifiers, .. } = event {
                let key = physical_key.unwrap_or(key);
                if !pressed {
                    self.held.remove(&key);
                } else if !modifiers.command && self.held.insert(key) {
                    self.tapped.insert(key);
                }
            }
        }
    }

    pub fn advance(&mut self, seconds: f32) -> Result<()> {
        self.behind += f64::from(seconds) * f64::from(TICKS_PER_SECOND) * SPEEDS[self.speed];
        while self.behind >= 1.0 {
            self.behind -= 1.0;
            self.tick()?;
        }
        self.play_sounds();
        Ok(())
    }

    /// Pauses, and plays one tick.
    pub fn step(&mut self) -> Result<()> {
        self.is_paused = true;
        self.tick().map(|()| self.play_sounds())
    }

    fn tick(&mut self) -> Result<()> {
        let is_down =
            |keys: &[Key]| keys.iter().any(|key| self.held.contains(key) || self.tapped.contains(key));
        let [left, right, up, down, space] = GAME_KEYS.map(is_down);
        self.tapped.clear();
        self.driver.tick(&mut self.game, Keys { left, right, up, down, space }).map(drop)
    }

    pub fn seek(&mut self, tick: u32) -> Result<()> {
        self.play_sounds();
        if let Driver::Replay(replay) = &self.driver { replay.seek(&mut self.game, tick) } else { Ok(()) }
    }

    /// An effect starts once a frame, however many ticks that had.
    fn play_sounds(&mut self) {
        let mut started = HashSet::new();
        let is_new = |sound: &Sound| !matches!(sound, Sound::Effect { name, .. } if !started.insert(*name));
        self.game.take_sounds().into_iter().filter(is_new).for_each(|sound| self.voice.play(sound));
    }

    /// Returns the lifecycle's whole log.
    pub(super) fn end(&mut self) -> Vec<(String, Duration)> {
        self.game.stop();
        self.play_sounds();
        self.game.lifecycle().into()
    }
}
