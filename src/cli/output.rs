//! What the commands print. Unlike `println!`, these do not panic on a closed pipe.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

/// Prints a line on standard output.
pub fn say(line: impl Display) {
    print_line(std::io::stdout(), line);
}

/// Prints a line on standard error.
pub fn note(line: impl Display) {
    print_line(std::io::stderr(), line);
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

pub fn warn_about(file: &Path, warning: impl Display) {
    warn(format_args!("{}: {warning}", file.display()));
}

fn print_line(mut stream: impl Write, line: impl Display) {
    if let Err(cause) = writeln!(stream, "{line}") {
        log::debug!("a line was not printed: {cause}");
    }
}
