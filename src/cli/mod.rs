//! The command line. Its names and shapes are fixed: scripts depend on them.

mod check;
mod convert;
mod export;
mod generate;
mod output;
mod play;
mod presets;
mod rules;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::output::{Timings, note};

/// Generate a dungeon, tile it by rules, play it and export it.
#[derive(Parser)]
#[command(name = "warren", version)]
struct Arguments {
    /// A project, a Tiled map, an LDtk project or a text terrain to open in the editor; without one it opens on a generated dungeon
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
    /// Read a project, a map or a text terrain and write it in another format
    Convert(convert::Arguments),
    /// Repeat the exports that a project remembers
    Export(export::Arguments),
    /// List what would stop a player; an error exits 1
    Check(check::Arguments),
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

/// Runs the `warren` program with this process's arguments: 0 is done, 1 bad input, 2 bad usage.
pub fn main() -> ExitCode {
    let Arguments { file, timings, command } = Arguments::parse();
    if let (Some(file), Some(_)) = (&file, &command) {
        output::bad_usage(format!("unexpected argument '{}' before the command", file.display()));
    }
    let timings = Timings::new(timings);
    let result = match command {
        Some(Command::Generate(arguments)) => generate::run(&arguments, &timings),
        Some(Command::Convert(arguments)) => convert::run(&arguments, &timings),
        Some(Command::Export(arguments)) => export::run(&arguments, &timings),
        Some(Command::Check(arguments)) => check::run(&arguments, &timings),
        Some(Command::Play(arguments)) => play::run(&arguments, &timings),
        Some(Command::Presets(arguments)) => timings.stage("read", || presets::run(&arguments)),
        Some(Command::Rules(command)) => rules::run(&command, &timings),
        Some(Command::Completions { shell }) => {
            complete(shell);
            Ok(())
        }
        None => edit(file),
    };
    timings.report();
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn complete(shell: clap_complete::Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "warren", &mut script);
    output::say(String::from_utf8_lossy(&script));
}

#[cfg(feature = "editor")]
use crate::editor::run as edit;

#[cfg(not(feature = "editor"))]
fn edit(_: Option<PathBuf>) -> crate::error::Result<()> {
    Err(crate::error::error!("this build has no editor; `warren --help` lists the commands"))
}
