//! Play in the editor: starting and stopping a game, its keys and sound, and keeping it in step with edits.

use std::sync::Arc;

use eframe::egui::{self, Response, Ui};

use super::editor::Editor;
use super::file_tasks::FilePurpose;
use super::open_project::Playback;
use crate::editor::model::{
    Command, DialogRequest, FileToLoad, Pane, PlayAction, PlayCommand, Recording, Session,
};
use crate::editor::services::{SoundProblem, SoundThread};
use crate::editor::viewport::map_id;
use crate::error::{Result, error};
use crate::formats::playable;
use crate::grid::Point;
use crate::play::{Driver, Event, Game, Replay, Run};
use crate::project::component;

/// A frame counts as at most this many seconds, so that after a stall the game slows down and does not leap.
const LONGEST_FRAME: f32 = 0.25;

impl Editor {
    pub(super) fn on_play(&mut self, action: PlayAction) -> Result<()> {
        let play = &mut self.open.play;
        match action {
            PlayAction::Inspect(serial) => {
                play.inspected = Some(serial);
                self.preferences.reveal(Pane::Inspector);
            }
            PlayAction::Intervene(event) => self.with_session(|session| session.intervene(*event))?,
            PlayAction::Seek(tick) => self.with_session(|session| session.seek(tick))?,
            PlayAction::ShowRun(index) => play.shown = index,
            PlayAction::Replay(index) => self.replay(self.recorded_run(Some(index))?)?,
            PlayAction::SaveRun(index) => {
                self.choose_file(FilePurpose::SaveRun(self.recorded_run(Some(index))?))
            }
        }
        Ok(())
    }

    pub(super) fn run_in_play(&mut self, command: PlayCommand) -> Result<()> {
        match command {
            PlayCommand::FromPointer | PlayCommand::Bot if self.asks_for_setup(Command::Game(command)) => {
                Ok(())
            }
            PlayCommand::FromPointer => {
                let cursor = self.open.workspace.cursor;
                self.play_from(Some(cursor.hovered.unwrap_or(cursor.visible.centre()).centre()))
            }
            PlayCommand::Bot => {
                let game = Game::start(&playable(self.open.awaited_tiles()?)?, None)?;
                self.begin_session(game, Driver::Bot(Box::default()));
                Ok(())
            }
            PlayCommand::SetUp => {
                self.stop_playing();
                self.queue.emitted.push(DialogRequest::PlaySetup(Command::Play));
                Ok(())
            }
            PlayCommand::Replay => {
                self.stop_playing();
                let play = &self.open.play;
                self.replay(self.recorded_run(play.shown.or(play.runs.len().checked_sub(1)))?)
            }
            PlayCommand::OpenRun => {
                self.choose_file(FilePurpose::Load(FileToLoad::Run));
                Ok(())
            }
            PlayCommand::Pause => self.with_session(|session| {
                session.is_paused = !session.is_paused;
                Ok(())
            }),
            PlayCommand::Speed(steps) => self.with_session(|session| {
                session.change_speed(steps);
                Ok(())
            }),
            PlayCommand::Step => self.with_session(Session::step),
            PlayCommand::NoClip => self.with_session(|session| {
                let is_no_clip = session.game.is_no_clip();
                session.intervene(Event::NoClip(!is_no_clip))
            }),
        }
    }

    /// A project with no player is set up first, and `then` is run after that.
    fn asks_for_setup(&mut self, then: Command) -> bool {
        let has_no_player = self.open.project().player_kind().is_none();
        if has_no_player {
            self.queue.emitted.push(DialogRequest::PlaySetup(then));
        }
        has_no_player
    }

    /// In a game of the designer's own, most levels have no start. The player is then put down in the middle of the view.
    pub(super) fn play(&mut self) -> Result<()> {
        if self.asks_for_setup(Command::Play) {
            return Ok(());
        }
        let tiled = playable(self.open.awaited_tiles()?)?;
        let (project, level) = (tiled.project(), tiled.level());
        let is_own_game = project.player_kind().is_some_and(|kind| kind.has(component::START));
        let has_start = project.entrance(level).is_some()
            || level.entities().any(|entity| project.has_component(entity, component::START));
        let middle = level.size.rect().nearest(self.open.workspace.cursor.visible.centre()).centre();
        self.play_from((is_own_game && !has_start).then_some(middle))
    }

    /// Starts a game at `start`, or at the level's own start.
    fn play_from(&mut self, start: Option<Point>) -> Result<()> {
        let game = Game::start(&playable(self.open.awaited_tiles()?)?, start)?;
        self.begin_session(game, Driver::Person);
        Ok(())
    }

    pub(super) fn replay_opened(&mut self, recording: Recording) -> Result<()> {
        let run = recording.run.clone();
        self.stop_playing();
        self.open.play.add_run(recording);
        self.preferences.reveal(Pane::Runs);
        self.replay(run)
    }

    /// Does nothing while no game is running.
    fn with_session(&mut self, act: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
        self.open.play.session.as_mut().map_or(Ok(()), act)
    }

    fn recorded_run(&self, index: Option<usize>) -> Result<Arc<Run>> {
        let recording = index.and_then(|index| self.open.play.runs.get(index));
        Ok(recording.ok_or_else(|| error!("there is no run yet; play first"))?.run.clone())
    }

    fn replay(&mut self, run: Arc<Run>) -> Result<()> {
        let replay = Replay::new(run)?;
        self.begin_session(replay.start()?, Driver::Replay(Box::new(replay)));
        Ok(())
    }

    fn begin_session(&mut self, game: Game, driver: Driver) {
        self.stop_playing();
        let own_sounds = game.tiled().project().sounds.clone();
        let sound = SoundThread::start(self.host.speakers(), own_sounds, self.workers.context());
        let open = &mut self.open;
        open.playback = Some(Playback {
            sound,
            revision: open.document.revision(),
            level_before: open.workspace.level_id(),
        });
        open.play.session = Some(Session::new(game, driver));
        open.play.inspected = None;
        open.workspace.selection.select_only(None);
        open.workspace.view.world = false;
        self.views.map.begin_play(open.workspace.level_id());
        self.egui().memory_mut(|memory| memory.request_focus(map_id()));
    }

    pub(super) fn stop_playing(&mut self) {
        let open = &mut self.open;
        let Some(mut session) = open.play.session.take() else { return };
        let stuck_at = session.driver.stuck().map(|stuck| stuck.cell);
        if !session.is_replay() && session.game.ticks() > 0 {
            let player = if matches!(session.driver, Driver::Person) { "You" } else { "Bot" };
            let unfinished = if stuck_at.is_some() { "stuck" } else { "stopped" };
            open.play.add_run(Recording::of(&session.game, player, unfinished));
        }
        open.workspace.view.spotlight = stuck_at;
        session.game.stop();
        open.play.log = session.game.lifecycle().into();
        if let Some(playback) = open.playback.take() {
            playback.sound.play(session.game.take_sounds());
            if session.is_replay() {
                self.show_level(playback.level_before);
            }
        }
        self.views.map.end_play(self.open.workspace.level_id());
    }

    /// Plays one frame of the game, if one is running. A failure stops the game.
    pub(super) fn advance_play(&mut self, ui: &Ui, response: &Response) {
        if self.open.play.session.is_none() {
            return;
        }
        let advanced = self.play_frame(ui, response);
        self.report_sound_problems();
        match advanced {
            Ok(()) => self.show_level_of_game(),
            Err(failure) => {
                self.stop_playing();
                self.conclude(Err(failure));
            }
        }
    }

    /// The game gets an edit once its tiles are there. A bot that has given up then tries again.
    fn hand_edits_to_game(&mut self) -> Result<()> {
        let open = &mut self.open;
        let revision = open.document.revision();
        if let Some(session) = &mut open.play.session
            && let Some(playback) = &mut open.playback
            && !session.is_replay()
            && playback.revision != revision
            && let Some(tiles) = open.tiling.current(&open.document, open.workspace.level_index())
        {
            playback.revision = revision;
            session.game.follow_edit(&playable(tiles)?)?;
            if session.driver.stuck().is_some() {
                session.driver = Driver::Bot(Box::default());
            }
        }
        Ok(())
    }

    fn play_frame(&mut self, ui: &Ui, response: &Response) -> Result<()> {
        self.hand_edits_to_game()?;
        let Some(session) = &mut self.open.play.session else { return Ok(()) };
        let Some(playback) = &mut self.open.playback else { return Ok(()) };
        read_keys(ui, response, session);
        session.gamepad = self.host.gamepad();
        playback.sound.set_volume(if session.is_paused { 0.0 } else { self.preferences.volume.gain() });
        if session.is_moving() {
            ui.ctx().request_repaint();
            session.advance(ui.input(|input| input.stable_dt).min(LONGEST_FRAME))?;
        }
        playback.sound.play(session.game.take_sounds());
        Ok(())
    }

    /// The editor follows the player into another level. A replay may be of a level that the project lacks.
    fn show_level_of_game(&mut self) {
        let Some(session) = &self.open.play.session else { return };
        let tiles = session.game.tiled();
        let level = tiles.level().id;
        if level == self.open.workspace.level_id() || self.open.project().level(level).is_none() {
            return;
        }
        if !session.is_replay() {
            self.open.tiling.keep_in_cache(tiles.clone());
        }
        self.show_level(level);
    }

    fn report_sound_problems(&mut self) {
        let Some(playback) = &self.open.playback else { return };
        let toasts = &mut self.notices.toasts;
        for problem in playback.sound.problems() {
            match problem {
                SoundProblem::Unreadable(cause) => {
                    toasts.error(format!("{cause}. The built-in sound is played instead."));
                }
                SoundProblem::NoDevice(_) if self.window.told_of_silence => {}
                SoundProblem::NoDevice(cause) => {
                    self.window.told_of_silence = true;
                    toasts.info(format!("No sound device, so Play is silent ({cause})"));
                }
            }
        }
    }
}

fn read_keys(ui: &Ui, map: &Response, session: &mut Session) {
    // The keys come back to the game once no field has them.
    let is_focus_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
    if map.is_pointer_button_down_on() || is_focus_free {
        map.request_focus();
    }
    let arrows = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(map.id, arrows));
    if !map.has_focus() {
        session.release_all();
        return;
    }
    ui.input(|input| {
        for event in &input.events {
            let &egui::Event::Key { key, physical_key, pressed, modifiers, .. } = event else { continue };
            let key = physical_key.unwrap_or(key);
            if !pressed {
                session.release(key);
            } else if !modifiers.command {
                session.press(key);
            }
        }
    });
}
