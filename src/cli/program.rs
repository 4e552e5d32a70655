//! The `warren` program: parses the arguments, runs a command or the editor, and gives the exit status.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use super::output::{self, note, say};
use super::timings::Timings;
use super::{
    automap, check, convert, diff, export, generate, git, merge, play, presets, progress, rules, script,
};
#[cfg(feature = "editor")]
use crate::editor::run as edit;
use crate::error::{Error, Result};
use crate::interrupt;

/// The environment variable that turns the log on, as in `WARREN_LOG=debug`.
const LOG_VARIABLE: &str = "WARREN_LOG";

/// Generate a dungeon, tile it by rules, play it and export it.
#[derive(Parser)]
#[command(name = "warren", version)]
struct Arguments {
    /// A project of Warren, Tiled or LDtk, or a text terrain, to open in the editor; without one it opens on a generated dungeon
    file: Option<PathBuf>,
    /// Print how long each stage takes, on standard error
    #[arg(long, global = true)]
    timings: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Generate a level and write it
    Generate(generate::Arguments),
    /// Read a project, a map or a text terrain and write it in another format, or save it in place
    Convert(convert::Arguments),
    /// Repeat the exports that a project remembers
    Export(export::Arguments),
    /// List missing files, broken references and what would stop a player; an error exits 1
    Check(check::Arguments),
    /// Run a script on a project, and save it in place
    Script(script::Arguments),
    /// Apply Tiled's Automapping to a map
    Automap(automap::Arguments),
    /// Say what differs between two versions of a file; that exits 1, and trouble exits 2
    Diff(diff::Arguments),
    /// Merge two branches' versions of a file; a conflict exits 1
    Merge(merge::Arguments),
    /// Set a git repository up to merge with Warren
    #[command(subcommand)]
    Git(git::Command),
    /// Run a level with no window
    Play(play::Arguments),
    /// Check rules, or make them from a sheet or an example
    #[command(subcommand)]
    Rules(rules::Command),
    /// List the built-in generator presets and rule sets
    Presets(presets::Arguments),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Arguments {
    /// A mistake in usage that the parser cannot see by itself.
    fn usage_error(&self) -> Option<String> {
        match (&self.file, &self.command) {
            (Some(file), Some(_)) => {
                Some(format!("unexpected argument '{}' before the command", file.display()))
            }
            (None, Some(Command::Generate(arguments))) => arguments.usage_error(),
            _ => None,
        }
    }
}

/// Runs the `warren` program with this process's arguments: 0 is done, 1 bad input, 2 bad usage.
pub fn main() -> ExitCode {
    start_log();
    let arguments = Arguments::parse();
    if let Some(message) = arguments.usage_error() {
        Arguments::command().error(ErrorKind::ArgumentConflict, message).exit();
    }
    let timings = Timings::default();
    let failure = if matches!(arguments.command, Some(Command::Diff(_))) {
        ExitCode::from(2)
    } else {
        ExitCode::FAILURE
    };
    let result = match arguments.command {
        Some(command) => run_with_progress(command, &timings),
        None => edit(arguments.file).map(|()| ExitCode::SUCCESS),
    };
    let printed = output::finish(result.as_ref().err());
    let result = result.and_then(|status| printed.map(|()| status));
    if arguments.timings {
        timings.print();
    }
    match result {
        Ok(status) => status,
        Err(error) => {
            note(format_args!("error: {error}"));
            failure
        }
    }
}

fn start_log() {
    let filter = env_logger::Env::new().filter_or(LOG_VARIABLE, "off");
    if env_logger::try_init_from_env(filter).is_err() {
        log::debug!("{LOG_VARIABLE} is ignored, since the calling program has a logger of its own");
    }
}

fn run_with_progress(command: Command, timings: &Timings) -> Result<ExitCode> {
    interrupt::watch_signals().map_err(Error::new)?;
    progress::start();
    let result = run(command, timings);
    progress::finish();
    result
}

fn run(command: Command, timings: &Timings) -> Result<ExitCode> {
    let outcome = match command {
        Command::Diff(arguments) => return diff::run(&arguments, timings),
        Command::Merge(arguments) => return merge::run(&arguments, timings),
        Command::Automap(arguments) => automap::run(&arguments, timings),
        Command::Git(command) => git::run(&command),
        Command::Generate(arguments) => generate::run(&arguments, timings),
        Command::Convert(arguments) => convert::run(&arguments, timings),
        Command::Export(arguments) => export::run(&arguments, timings),
        Command::Check(arguments) => check::run(&arguments, timings),
        Command::Script(arguments) => script::run(&arguments, timings),
        Command::Play(arguments) => play::run(&arguments, timings),
        Command::Rules(command) => rules::run(&command, timings),
        Command::Presets(arguments) => timings.stage("read", || presets::run(&arguments)),
        Command::Completions { shell } => {
            print_completions(shell);
            Ok(())
        }
    };
    outcome.map(|()| ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "warren", &mut script);
    say(String::from_utf8_lossy(&script));
}

#[cfg(not(feature = "editor"))]
fn edit(_: Option<PathBuf>) -> Result<()> {
    Err(crate::error::error!("this build has no editor; `warren --help` lists the commands"))
}
