use std::path::PathBuf;

use super::convert::level_index;
use super::output::{Timings, say};
use crate::audio::Recorder;
use crate::error::{Context, Result, ensure};
use crate::formats::{self, Bundle};
use crate::play::{Game, Keys, Outcome, parse_script};
use crate::project::Document;

type Script = Vec<(Keys, u32)>;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .warren project or a .txt terrain
    file: PathBuf,
    /// Held keys and tick counts, 60 ticks a second, such as right:30,down+space:1,none:10
    #[arg(long, value_name = "KEYS", value_parser = parse_script)]
    input: Script,
    /// Run for this many ticks; past the end of the input no key is held
    #[arg(long, value_name = "N")]
    ticks: Option<u32>,
    /// The level to play [default: the first]
    #[arg(long, value_name = "NAME")]
    level: Option<String>,
    /// Write what the speakers would have played
    #[arg(long, value_name = "OUT.wav")]
    audio: Option<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let Arguments { file, input, .. } = arguments;
    let ticks =
        arguments.ticks.unwrap_or_else(|| input.iter().fold(0, |sum, step| sum.saturating_add(step.1)));
    ensure!(
        arguments.audio.is_none() || ticks <= Recorder::MAX_TICKS,
        "--audio records at most {} ticks, which is an hour",
        Recorder::MAX_TICKS
    );
    arguments.audio.iter().try_for_each(|path| formats::ensure_extension(path, "wav"))?;
    let project = timings.stage("read", || formats::open(file, None))?;
    let level =
        arguments.level.as_deref().map_or(Ok(0), |name| level_index(&project, Some(name))).in_file(file)?;
    let document = timings.stage("tile", || Document::new(project, level)).in_file(file)?;
    let mut game = timings.stage("start", || Game::start(&document)).in_file(file)?;
    let mut recorder = arguments.audio.as_ref().map(|_| Recorder::new()).transpose()?;
    let held = input.iter().flat_map(|&(keys, ticks)| std::iter::repeat_n(keys, ticks as usize));
    timings.stage("play", || {
        for keys in held.chain(std::iter::repeat(Keys::default())).take(ticks as usize) {
            game.tick(keys);
            let sounds = game.take_sounds();
            if let Some(recorder) = &mut recorder {
                recorder.tick(sounds);
            }
            if game.outcome() != Outcome::Running {
                break;
            }
        }
    });
    let [x, y] = game.player(1.0).map(|at| (at * 1e6).round() / 1e6);
    game.stop();
    if let Some((recorder, path)) = recorder.zip(arguments.audio.as_ref()) {
        timings.stage("write", || Bundle::single(path, recorder.into_wav()?).write())?;
    }
    let (ticks, outcome) = (game.ticks(), if game.outcome() == Outcome::Won { "won" } else { "running" });
    if arguments.json {
        let lifecycle = game.lifecycle(false);
        say(
            serde_json::json!({"ticks": ticks, "outcome": outcome, "player": {"x": x, "y": y}, "lifecycle": lifecycle}),
        );
    } else {
        say(format_args!("{outcome} after {ticks} ticks; the player is at {x:.2}, {y:.2}"));
    }
    Ok(())
}
