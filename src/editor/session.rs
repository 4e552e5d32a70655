//! Play in the viewport: a fixed tick under any frame rate, a following camera, and sound.

use std::collections::HashSet;

use eframe::egui::{self, Align2, Event, FontId, Key, Response, Ui, vec2};

use super::art::{Art, size_to_vec};
use super::gpu::{Frame, Slot};
use super::host::SoundOutput;
use super::theme;
use super::viewport::Camera;
use crate::play::{Game, Keys, Outcome, TICKS_PER_SECOND};
use crate::project::Document;
use crate::scene::{self, Sprite};

/// After a stall the game slows down and does not leap.
const LONGEST_FRAME: f32 = 0.25;
/// About how many cells show from top to bottom.
const VIEW_CELLS: f32 = 16.0;

/// Dropping it stops the game and its sound.
pub struct Session {
    pub game: Game,
    speakers: Option<SoundOutput>,
    /// Time not yet simulated, in ticks.
    behind: f64,
    held: HashSet<Key>,
    /// Pressed since the last tick, so that a tap shorter than a tick still counts.
    tapped: HashSet<Key>,
    started: bool,
}

impl Session {
    pub fn new(game: Game, speakers: Option<SoundOutput>) -> Self {
        Self { game, speakers, behind: 0.0, held: HashSet::new(), tapped: HashSet::new(), started: false }
    }

    pub fn show(&mut self, ui: &Ui, response: &Response, document: &Document, art: &Art) {
        if !std::mem::replace(&mut self.started, true) || response.clicked() {
            response.request_focus();
        }
        self.read_keys(ui, response);
        self.advance(ui.input(|input| input.stable_dt).min(LONGEST_FRAME));
        let running = self.game.outcome() == Outcome::Running;
        let blend = if running { self.behind } else { 1.0 };
        if running {
            ui.ctx().request_repaint();
        }

        let cell = size_to_vec(document.level().cell_size);
        let [x, y] = self.game.player(blend).map(|at| at as f32);
        let zoom = Camera::crisp(response.rect.height() / (VIEW_CELLS * cell.y), ui.pixels_per_point());
        let camera = Camera { centre: (vec2(x, y) * cell).to_pos2(), zoom };
        ui.painter().rect_filled(response.rect, 0, theme::VOID);
        let lens = camera.lens(response.rect, ui.pixels_per_point());
        let mut frame = Frame::new(Slot::Map, &art.sheets, lens, Some((self.seconds() * 1e3) as u64));
        let figures = self.game.figures(blend);
        for view in scene::layers(document).filter(|view| view.style.visible) {
            let own = figures.iter().filter(|figure| figure.layer == view.layer.id);
            let sprites =
                own.map(|figure| Sprite::in_box(figure.tile, figure.position, figure.size, view.cell_size));
            frame.add_layer(&view, view.layer.holds_entities().then(|| sprites.collect()));
        }
        frame.show(ui);
        if !running {
            banner(
                ui,
                response.rect,
                &format!("You reached the exit in {:.1} s. Esc goes back to the editor.", self.seconds()),
            );
        } else if !response.has_focus() {
            banner(ui, response.rect, "Click here to steer");
        }
    }

    fn seconds(&self) -> f64 {
        f64::from(self.game.ticks()) / f64::from(TICKS_PER_SECOND)
    }

    fn read_keys(&mut self, ui: &Ui, response: &Response) {
        let filter =
            egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        if !response.has_focus() {
            return self.held.clear();
        }
        for event in ui.input(|input| input.events.clone()) {
            // By position, so that WASD is the same four keys on AZERTY and Cyrillic keyboards.
            if let Event::Key { key, physical_key, pressed, modifiers, .. } = event {
                let key = physical_key.unwrap_or(key);
                if !pressed {
                    self.held.remove(&key);
                } else if !modifiers.command && self.held.insert(key) {
                    self.tapped.insert(key);
                }
            }
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.behind += f64::from(seconds) * f64::from(TICKS_PER_SECOND);
        while self.behind >= 1.0 {
            self.behind -= 1.0;
            let down =
                |keys: &[Key]| keys.iter().any(|key| self.held.contains(key) || self.tapped.contains(key));
            self.game.tick(Keys {
                left: down(&[Key::ArrowLeft, Key::A]),
                right: down(&[Key::ArrowRight, Key::D]),
                up: down(&[Key::ArrowUp, Key::W]),
                down: down(&[Key::ArrowDown, Key::S]),
                space: down(&[Key::Space]),
            });
            self.tapped.clear();
        }
        self.play_sounds();
    }

    fn play_sounds(&mut self) {
        let sounds = self.game.take_sounds();
        if let Some(speakers) = &mut self.speakers {
            sounds.into_iter().for_each(speakers);
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.game.stop();
        self.play_sounds();
    }
}

fn banner(ui: &Ui, over: egui::Rect, text: &str) {
    let text = ui.painter().layout_no_wrap(text.into(), FontId::proportional(17.0), theme::ACCENT);
    let rect = Align2::CENTER_CENTER.anchor_size(over.lerp_inside([0.5, 0.2]), text.size());
    ui.painter().rect_filled(rect.expand(12.0), 8, theme::PANEL);
    ui.painter().galley(rect.min, text, theme::ACCENT);
}
