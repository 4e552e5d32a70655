//! Play in the editor: starting and stopping it, keeping it in step with edits, and the runs that it leaves.

mod hud;
mod overlays;
mod session;
mod voice;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Response, Ui, vec2};

pub use self::overlays::{PlayOverlay, paint_trace, tint_heat};
pub use self::session::{SPEEDS, Session, is_game_key};
use self::voice::Voice;
use super::Editor;
use super::art::size_to_vec;
use super::commands::PlayCommand;
use super::dock::Pane;
use super::gpu::Tint;
use super::tools::Tool;
use super::viewport::{Camera, map_id};
use crate::error::{Context, Result, error};
use crate::formats::{Bundle, native};
use crate::grid::{Point, length, minus};
use crate::id::Id;
use crate::play::{Bot, Driver, Event, Game, Outcome, Replay, Run, TICKS_PER_SECOND};

/// About how many cells show from top to bottom.
const VIEW_CELLS: f32 = 16.0;
const MOST_RUNS: usize = 50;

pub struct Recording {
    pub title: String,
    pub run: Arc<Run>,
}

impl Recording {
    fn of(game: &Game, player: &str, is_stuck: bool) -> Self {
        let outcome = match game.outcome() {
            Outcome::Won => "won",
            Outcome::Running if is_stuck => "stuck",
            Outcome::Running => "stopped",
        };
        let seconds = f64::from(game.ticks()) / f64::from(TICKS_PER_SECOND);
        let deaths = match game.carried().deaths {
            0 => String::new(),
            1 => ", 1 death".into(),
            deaths => format!(", {deaths} deaths"),
        };
        Self {
            title: format!("{player}: {outcome} after {seconds:.1} s{deaths}"),
            run: Arc::new(game.run().clone()),
        }
    }
}

#[derive(Default)]
pub struct Playing {
    pub session: Option<Session>,
    /// The latest last.
    pub runs: Vec<Recording>,
    /// The one whose trace is on the map.
    pub shown: Option<usize>,
    /// Its heat in the level that is shown.
    heat: Option<((Arc<Run>, Id), Tint)>,
    pub overlays: BTreeSet<PlayOverlay>,
    /// The serial of the entity in the inspector.
    pub inspected: Option<u32>,
    /// Of the last run, for when it has stopped.
    pub log: Vec<(String, std::time::Duration)>,
}

impl Playing {
    fn keep(&mut self, recording: Recording) {
        self.runs.drain(..self.runs.len().saturating_sub(MOST_RUNS - 1));
        self.runs.push(recording);
        self.shown = Some(self.runs.len() - 1);
    }

    pub fn shown_run(&self) -> Option<&Arc<Run>> {
        Some(&self.runs.get(self.shown.filter(|_| self.session.is_none())?)?.run)
    }
}

impl Editor {
    pub(super) fn run_in_play(&mut self, command: PlayCommand) -> Result<()> {
        match (command, &mut self.state.play.session) {
            (PlayCommand::FromPointer, _) => {
                let middle = self.state.workbench.visible.centre();
                self.play(Some(self.state.hovered_cell.unwrap_or(middle).centre()), false)?;
            }
            (PlayCommand::Bot, _) => self.play(None, true)?,
            (PlayCommand::Replay, _) => {
                self.stop_playing();
                let index = self.state.play.shown.or(self.state.play.runs.len().checked_sub(1));
                self.replay(
                    self.state.play.runs[index.ok_or_else(|| error!("there is no run yet; play first"))?]
                        .run
                        .clone(),
                )?;
            }
            (PlayCommand::OpenRun, _) => {
                self.choose_file("Open run", &[native::RUN_EXTENSION], None, |editor, path| {
                    editor.open_run(path);
                    Ok(())
                })
            }
            (_, None) => {}
            (PlayCommand::Pause, Some(session)) => session.is_paused ^= true,
            (PlayCommand::Step, Some(session)) => session.step()?,
            (PlayCommand::Speed(by), Some(session)) => {
                session.speed = session.speed.saturating_add_signed(by).min(SPEEDS.len() - 1)
            }
            (PlayCommand::NoClip, Some(session)) => {
                session.intervene(Event::NoClip(!session.game.is_no_clip()))?
            }
        }
        Ok(())
    }

    pub(super) fn play(&mut self, at: Option<Point>, by_bot: bool) -> Result<()> {
        let game = Game::start(&self.document, at)?;
        let driver = if by_bot { Driver::Bot(Box::new(Bot::new(&game)?)) } else { Driver::Person };
        self.begin_session(game, driver);
        Ok(())
    }

    pub(super) fn replay(&mut self, run: Arc<Run>) -> Result<()> {
        let replay = Box::new(Replay::new(run)?);
        self.begin_session(replay.start()?, Driver::Replay(replay));
        Ok(())
    }

    fn begin_session(&mut self, game: Game, driver: Driver) {
        self.stop_playing();
        let voice =
            Voice::start(self.host.speakers(), game.document().project().sounds.clone(), &self.context);
        let before = (self.document.level().id, self.viewport.navigator.camera.take());
        self.state.play.session = Some(Session::new(game, driver, voice, self.document.revision(), before));
        self.state.select(None);
        (self.state.world, self.state.play.inspected) = (false, None);
        self.context.memory_mut(|memory| memory.request_focus(map_id()));
    }

    pub(super) fn stop_playing(&mut self) {
        let Some(mut session) = self.state.play.session.take() else { return };
        let player = if matches!(session.driver, Driver::Person) { "You" } else { "Bot" };
        if !session.is_replay() && session.game.ticks() > 0 {
            self.state.play.keep(Recording::of(&session.game, player, session.driver.stuck().is_some()));
        }
        self.state.spotlight = session.driver.stuck().map(|stuck| stuck.cell);
        self.state.play.log = session.end();
        let (level, camera) = session.before;
        self.viewport.navigator.camera = camera.filter(|_| level == self.document.level().id);
    }

    pub(super) fn open_run(&mut self, path: PathBuf) {
        let play_through = move || {
            let replay = Replay::new(native::read_run(&path)?.into()).in_file(&path)?;
            let mut game = replay.start().in_file(&path)?;
            replay.seek(&mut game, u32::MAX).in_file(&path)?;
            Ok(Recording::of(&game, &path.file_stem().unwrap_or_default().to_string_lossy(), false))
        };
        self.tasks.spawn("Opening", play_through, |editor, recording| {
            let run = recording.run.clone();
            editor.stop_playing();
            editor.state.play.keep(recording);
            editor.state.preferences.dock.reveal(Pane::Runs);
            editor.replay(run)
        });
    }

    pub(super) fn save_run(&mut self, run: Arc<Run>) {
        self.choose_file(
            "Save run",
            &[native::RUN_EXTENSION],
            Some(self.file_stem()),
            move |editor, path| {
                let write =
                    move || Bundle::single(&path, native::write_run(&run, &path)?).write().map(|()| path);
                editor.tasks.spawn(super::exporting::EXPORTING, write, |editor, path| {
                    editor.toasts.info(format!("Saved {}", path.display()));
                    Ok(())
                });
                Ok(())
            },
        );
    }

    /// Hands the game what was edited, and plays the ticks that are due. A failure stops it.
    pub(super) fn advance_play(&mut self, ui: &Ui, response: &Response) {
        let volume = self.state.preferences.volume.gain();
        let Some(session) = &mut self.state.play.session else { return };
        let advanced = session.follow(&self.document).and_then(|()| session.frame(ui, response, volume));
        for news in session.voice.news() {
            match news {
                voice::News::Unreadable(cause) => {
                    self.toasts.error(format!("{cause}. The built-in sound is played instead."))
                }
                voice::News::NoDevice(_) if std::mem::replace(&mut self.told_of_silence, true) => {}
                voice::News::NoDevice(cause) => {
                    self.toasts.info(format!("No sound device, so Play is silent ({cause})"))
                }
            }
        }
        let level = Some(session.game.document().level().id)
            .filter(|&id| !session.is_replay() && id != self.document.level().id);
        if let Err(failure) = advanced.and_then(|()| level.map_or(Ok(()), |id| self.document.show_level(id)))
        {
            self.toasts.report(Err(failure));
            self.stop_playing();
        }
        self.settle();
        self.aim_camera(ui, response);
    }

    /// On the player, unless the game is paused and they have not moved since.
    pub(super) fn aim_camera(&mut self, ui: &Ui, response: &Response) {
        let Some(session) = &mut self.state.play.session else { return };
        let (navigator, player) = (&mut self.viewport.navigator, session.game.player(session.blend()));
        if session.aimed_at.replace(player) != Some(player)
            || !session.is_paused
            || navigator.camera.is_none()
        {
            let cell = size_to_vec(session.game.document().level().cell_size);
            let usual = Camera::crisp(response.rect.height() / (VIEW_CELLS * cell.y), ui.pixels_per_point());
            let centre = (vec2(player[0] as f32, player[1] as f32) * cell).to_pos2();
            navigator.camera =
                Some(Camera { centre, zoom: navigator.camera.map_or(usual, |camera| camera.zoom) });
        }
    }

    /// What lies over the map in Play. With the Pan tool, a click puts an entity in the inspector.
    pub(super) fn show_play(&mut self, ui: &Ui, response: &Response) {
        let (Some(session), Some((_, lens))) = (&self.state.play.session, self.viewport.navigator.shown)
        else {
            return;
        };
        let lens = lens.onto(session.game.document().level(), None);
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked() && (self.state.tool == Tool::Pan || session.is_replay()))
        {
            let cell = lens.cell_size.rect().max.point();
            let at = [0, 1].map(|axis| lens.lens.pixel_at(pointer)[axis] / cell[axis]);
            let near = session
                .game
                .entities()
                .into_iter()
                .map(|(serial, _, centre)| (length(minus(centre, at)), serial));
            if let Some((_, serial)) = near.filter(|it| it.0 < 0.9).min_by(|a, b| a.0.total_cmp(&b.0)) {
                self.state.play.inspected = Some(serial);
                self.state.preferences.dock.reveal(Pane::Inspector);
            }
        }
        overlays::paint(ui, lens, session, &self.state.play);
        hud::paint(ui, response, session, &self.art);
        super::panels::transport(ui.ctx(), &mut self.view(), response.rect);
    }
}
