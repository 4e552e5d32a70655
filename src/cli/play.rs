//! `warren play`: runs a level with no window, from a script, with the bot or from a recorded run.

use std::iter::{repeat, repeat_n};
use std::path::PathBuf;

use serde_json::json;

use super::input;
use super::level_choice::level_index;
use super::output::{say, warn, warn_about};
use super::side_view::PlayOptions;
use super::timings::Timings;
use crate::audio::Recorder;
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Bundle, Guard, Opened, Sources, native};
use crate::play::{Driver, Game, Keys, Outcome, Replay, Stuck, parse_script};
use crate::project::TiledLevel;

/// Keys, each with the number of ticks that they are held for.
type Script = Vec<(Keys, u32)>;

const BOT_TICKS: u32 = 60_000;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("driver").required(true).args(["input", "bot", "replay"])))]
pub struct Arguments {
    /// A project of Warren, Tiled or LDtk, or a .txt terrain; with --replay, a .replay file
    file: PathBuf,
    /// Held keys and tick counts, 60 ticks a second, such as right:30,down+space:1,none:10
    #[arg(long, value_name = "KEYS", value_parser = parse_script)]
    input: Option<Script>,
    /// Let the bot play; exits 1 if it does not win
    #[arg(long)]
    bot: bool,
    /// Play a recorded run again
    #[arg(long, conflicts_with_all = ["level", "side_view", "player"])]
    replay: bool,
    /// Run for this many ticks; past the end of the input no key is held [default for the bot: 60000]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// The level to play [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    #[command(flatten)]
    options: PlayOptions,
    /// Write what the speakers would have played
    #[arg(long, value_name = "OUT.wav")]
    audio: Option<PathBuf>,
    /// Write the run, to be replayed
    #[arg(long, value_name = "OUT.replay")]
    record: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let file = &arguments.file;
    if let Some(path) = &arguments.audio {
        formats::ensure_extension(path, "wav")?;
    }
    if let Some(path) = &arguments.record {
        formats::ensure_extension(path, native::RUN_EXTENSION)?;
    }
    let Session { mut game, mut driver, default_ticks, sources } =
        if arguments.replay { start_replay(arguments, timings)? } else { start_level(arguments, timings)? };
    let ticks = arguments.ticks.unwrap_or(default_ticks);
    let mut recorder = if arguments.audio.is_some() { Some(start_recorder(&game, ticks)?) } else { None };
    let guard = Guard::new(game.tiled().project(), &sources);

    let keys = held_keys(arguments).take(ticks as usize);
    timings.stage("play", || play(&mut game, &mut driver, keys, recorder.as_mut())).in_file(file)?;

    let mut bundle = Bundle::default();
    if let (Some(path), Some(recorder)) = (&arguments.audio, recorder) {
        bundle.add(path.clone(), recorder.into_wav()?);
    }
    if let Some(path) = &arguments.record {
        bundle.add(path.clone(), native::write_run(game.run(), path)?.into_bytes());
    }
    timings.stage("write", || bundle.write(&guard))?;

    for failure in game.script_failures() {
        warn_about(file, failure);
    }
    stop_and_report(&mut game, driver.stuck(), arguments);
    match driver.stuck() {
        Some(stuck) => Err(error!("the bot is {stuck}")).in_file(file),
        None if arguments.bot && game.outcome() != Outcome::Won => {
            Err(error!("the bot has not won after {ticks} ticks")).in_file(file)
        }
        None => Ok(()),
    }
}

/// A game that has started, and who plays it.
struct Session {
    game: Game,
    driver: Driver,
    /// How long to play without `--ticks`.
    default_ticks: u32,
    sources: Sources,
}

fn start_replay(arguments: &Arguments, timings: &Timings) -> Result<Session> {
    let file = &arguments.file;
    let run = timings.stage("read", || native::read_run(file))?;
    let default_ticks = run.ticks();
    let replay = timings.stage("tile", || Replay::new(run.into())).in_file(file)?;
    let game = timings.stage("start", || replay.start()).in_file(file)?;
    Ok(Session {
        game,
        driver: Driver::Replay(Box::new(replay)),
        default_ticks,
        sources: Sources::of_file(file),
    })
}

fn start_level(arguments: &Arguments, timings: &Timings) -> Result<Session> {
    let file = &arguments.file;
    let opened = timings.stage("read", || arguments.options.open(file, None))?;
    input::warn_of_mistakes(&opened, file, None);
    let Opened { project, sources, .. } = opened;
    let index = match &arguments.level {
        Some(name) => level_index(&project, Some(name)).in_file(file)?,
        None => 0,
    };
    let level = timings.stage("tile", || TiledLevel::new(project, index)).in_file(file)?;
    let game = timings.stage("start", || Game::start(&formats::playable(&level)?, None)).in_file(file)?;
    if let Some(script) = &arguments.input {
        let default_ticks = script.iter().map(|&(_, ticks)| ticks).fold(0, u32::saturating_add);
        return Ok(Session { game, driver: Driver::Person, default_ticks, sources });
    }
    let driver = Driver::Bot(Box::default());
    Ok(Session { game, driver, default_ticks: BOT_TICKS, sources })
}

fn start_recorder(game: &Game, ticks: u32) -> Result<Recorder> {
    ensure!(
        ticks <= Recorder::MAX_TICKS,
        "--audio records at most {} ticks, which is an hour",
        Recorder::MAX_TICKS
    );
    let (recorder, warnings) = Recorder::new(&game.tiled().project().sounds)?;
    for warning in warnings {
        warn(warning);
    }
    Ok(recorder)
}

/// Yields each tick's keys, and no keys once the script has ended.
fn held_keys(arguments: &Arguments) -> impl Iterator<Item = Keys> {
    let script = arguments.input.iter().flatten();
    script.flat_map(|&(keys, ticks)| repeat_n(keys, ticks as usize)).chain(repeat(Keys::default()))
}

fn play(
    game: &mut Game,
    driver: &mut Driver,
    keys_by_tick: impl Iterator<Item = Keys>,
    mut recorder: Option<&mut Recorder>,
) -> Result<()> {
    for keys in keys_by_tick {
        let goes_on = driver.tick(game, keys)?;
        if !goes_on {
            break;
        }
        let sounds = game.take_sounds();
        if let Some(recorder) = &mut recorder {
            recorder.tick(sounds);
        }
    }
    Ok(())
}

fn stop_and_report(game: &mut Game, stuck: Option<&Stuck>, arguments: &Arguments) {
    // Stopping despawns the player, so these are read first.
    let [x, y] = game.player_in_cells().to_array().map(|coordinate| (coordinate * 1e6).round() / 1e6);
    let health = game.health().map(|health| health.current);
    game.stop();
    let ticks = game.ticks();
    let outcome = match (game.outcome(), stuck) {
        (Outcome::Won, _) => "won",
        (Outcome::Running, Some(_)) => "stuck",
        (Outcome::Running, None) => "running",
    };
    if !arguments.json {
        say(format_args!("{outcome} after {ticks} ticks; the player is at {x:.2}, {y:.2}"));
        return;
    }
    let carried = game.carried();
    let lifecycle: Vec<_> = game.lifecycle().iter().map(|(text, _)| text).collect();
    say(json!({
        "ticks": ticks,
        "outcome": outcome,
        "player": {"x": x, "y": y},
        "lifecycle": lifecycle,
        "level": game.tiled().level().name,
        "health": health,
        "keys": carried.keys,
        "treasure": carried.treasure,
        "kills": carried.kills,
        "deaths": carried.deaths,
        "text": game.script_lines().collect::<Vec<_>>(),
        "script_errors": game.script_failures().iter().map(ToString::to_string).collect::<Vec<_>>(),
        "reason": stuck.map(|stuck| &stuck.reason),
    }));
}
