//! What the commands print. Unlike `println!`, these do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use indexmap::IndexMap;

use super::progress;
use crate::error::{Context, Error, Result};

/// What is kept for the end of the command.
#[derive(Default)]
struct Pending {
    /// Each warning, with the files that it is about, once for each time that it was given.
    warnings: IndexMap<String, Vec<Option<PathBuf>>>,
    failed_write: Option<Error>,
}

fn pending() -> MutexGuard<'static, Pending> {
    static PENDING: LazyLock<Mutex<Pending>> = LazyLock::new(Mutex::default);
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prints a line on standard output. A reader that has had enough, as `head` has, is no failure.
pub fn say(line: impl Display) {
    match progress::suspend(|| writeln!(std::io::stdout(), "{line}")) {
        Ok(()) => {}
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => log::debug!("a line was not printed: {cause}"),
        Err(cause) => pending().failed_write = Some(Error::new(cause)),
    }
}

/// Prints a line on standard error.
pub fn note(line: impl Display) {
    if let Err(cause) = progress::suspend(|| writeln!(std::io::stderr(), "{line}")) {
        log::debug!("a line was not printed: {cause}");
    }
}

pub fn warn(warning: impl Display) {
    pending().warnings.entry(warning.to_string()).or_default().push(None);
}

pub fn warn_about(file: &Path, warning: impl Display) {
    pending().warnings.entry(warning.to_string()).or_default().push(Some(file.into()));
}

/// Prints each warning once, unless the command's `failure` will say the same. It fails if anything could not be
/// written to standard output.
pub fn finish(failure: Option<&Error>) -> Result<()> {
    let Pending { mut warnings, failed_write } = std::mem::take(&mut *pending());
    warnings.retain(|warning, _| failure.is_none_or(|failure| !warning.ends_with(failure.cause())));
    for (warning, mut files) in warnings {
        // Files are written on several threads, and the first by name is the same in every run.
        files.sort();
        let place = files[0].as_ref().map_or(String::new(), |file| format!("{}: ", file.display()));
        let count = if files.len() > 1 { format!(" ({} times)", files.len()) } else { String::new() };
        note(format_args!("warning: {place}{warning}{count}"));
    }
    failed_write.map_or(Ok(()), Err).within(|| "cannot write to standard output".into())
}
