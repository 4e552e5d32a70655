use std::path::PathBuf;

use super::convert::level_index;
use super::output::{Timings, note, say};
use crate::audio::Recorder;
use crate::error::{Context, Result, ensure, error};
use crate::formats::{self, Bundle, native};
use crate::play::{Bot, Driver, Game, Keys, Outcome, Replay, Stuck, parse_script};
use crate::project::Document;

type Script = Vec<(Keys, u32)>;

const BOT_TICKS: u32 = 60_000;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("driver").required(true).args(["input", "bot", "replay"])))]
pub struct Arguments {
    /// A .warren project or a .txt terrain; with --replay, a .replay file
    file: PathBuf,
    /// Held keys and tick counts, 60 ticks a second, such as right:30,down+space:1,none:10
    #[arg(long, value_name = "KEYS", value_parser = parse_script)]
    input: Option<Script>,
    /// Let the bot play; exits 1 if it does not win
    #[arg(long)]
    bot: bool,
    /// Play a recorded run again
    #[arg(long, conflicts_with = "level")]
    replay: bool,
    /// Run for this many ticks; past the end of the input no key is held [default for the bot: 60000]
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// The level to play [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Write what the speakers would have played
    #[arg(long, value_name = "OUT.wav")]
    audio: Option<PathBuf>,
    /// Write the run, to be replayed
    #[arg(long, value_name = "OUT.replay")]
    record: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

/// The game, who plays it, and for how many ticks at most.
fn start(arguments: &Arguments, timings: &Timings) -> Result<(Game, Driver, u32)> {
    let file = &arguments.file;
    if arguments.replay {
        let run = timings.stage("read", || native::read_run(file))?;
        let (ticks, replay) = (run.ticks(), timings.stage("tile", || Replay::new(run.into())).in_file(file)?);
        return Ok((
            timings.stage("start", || replay.start()).in_file(file)?,
            Driver::Replay(Box::new(replay)),
            ticks,
        ));
    }
    let project = timings.stage("read", || formats::open(file, None))?;
    let level =
        arguments.level.as_deref().map_or(Ok(0), |name| level_index(&project, Some(name))).in_file(file)?;
    let document = timings.stage("tile", || Document::new(project, level)).in_file(file)?;
    let game = timings.stage("start", || Game::start(&document, None)).in_file(file)?;
    Ok(match &arguments.input {
        Some(script) => (game, Driver::Person, script.iter().fold(0, |sum, step| sum.saturating_add(step.1))),
        None => Bot::new(&game).map(|bot| (game, Driver::Bot(Box::new(bot)), BOT_TICKS)).in_file(file)?,
    })
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let file = &arguments.file;
    arguments.audio.iter().try_for_each(|path| formats::ensure_extension(path, "wav"))?;
    arguments.record.iter().try_for_each(|path| formats::ensure_extension(path, native::RUN_EXTENSION))?;
    let (mut game, mut driver, usual_ticks) = start(arguments, timings)?;
    let ticks = arguments.ticks.unwrap_or(usual_ticks);
    ensure!(
        arguments.audio.is_none() || ticks <= Recorder::MAX_TICKS,
        "--audio records at most {} ticks, which is an hour",
        Recorder::MAX_TICKS
    );
    let opened =
        arguments.audio.as_ref().map(|_| Recorder::new(&game.document().project().sounds)).transpose()?;
    let (mut recorder, warnings) = opened.unzip();
    warnings.into_iter().flatten().for_each(|warning| note(format_args!("warning: {warning}")));
    let held =
        arguments.input.iter().flatten().flat_map(|&(keys, ticks)| std::iter::repeat_n(keys, ticks as usize));
    let play = || {
        for keys in held.chain(std::iter::repeat(Keys::default())).take(ticks as usize) {
            if !driver.tick(&mut game, keys)? {
                break;
            }
            let sounds = game.take_sounds();
            recorder.iter_mut().zip([sounds]).for_each(|(recorder, sounds)| recorder.tick(sounds));
        }
        Result::Ok(())
    };
    timings.stage("play", play).in_file(file)?;
    let mut bundle = Bundle::default();
    if let Some((recorder, path)) = recorder.zip(arguments.audio.clone()) {
        bundle.add(path, recorder.into_wav()?);
    }
    if let Some(path) = &arguments.record {
        bundle.add(path.clone(), native::write_run(game.run(), path)?.into_bytes());
    }
    timings.stage("write", || bundle.write())?;
    report(&mut game, driver.stuck(), arguments.json);
    match driver.stuck() {
        Some(stuck) => Err(error!("the bot is {stuck}")).in_file(file),
        None if arguments.bot && game.outcome() != Outcome::Won => {
            Err(error!("the bot has not won after {ticks} ticks")).in_file(file)
        }
        None => Ok(()),
    }
}

fn report(game: &mut Game, stuck: Option<&Stuck>, as_json: bool) {
    let ([x, y], health) =
        (game.player(1.0).map(|at| (at * 1e6).round() / 1e6), game.health().map(|[now, _]| now));
    game.stop();
    let running = if stuck.is_some() { "stuck" } else { "running" };
    let (ticks, outcome, carried) =
        (game.ticks(), if game.outcome() == Outcome::Won { "won" } else { running }, game.carried());
    if !as_json {
        return say(format_args!("{outcome} after {ticks} ticks; the player is at {x:.2}, {y:.2}"));
    }
    say(serde_json::json!({
        "ticks": ticks, "outcome": outcome, "player": {"x": x, "y": y},
        "lifecycle": game.lifecycle().iter().map(|line| &line.0).collect::<Vec<_>>(),
        "level": game.document().level().name, "health": health, "keys": carried.keys, "treasure": carried.treasure,
        "kills": carried.kills, "deaths": carried.deaths, "reason": stuck.map(|stuck| &stuck.reason),
    }));
}
