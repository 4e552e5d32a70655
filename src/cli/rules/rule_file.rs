//! Writes the rule file that a command has made.

use std::path::Path;

use crate::cli::timings::Timings;
use crate::error::Result;
use crate::formats::{self, Bundle, Guard, native};
use crate::rules::Look;

pub fn write(look: &Look, path: &Path, guard: &Guard, timings: &Timings) -> Result<()> {
    formats::ensure_extension(path, "json")?;
    timings.stage("write", || Bundle::single(path, native::write_look(look, path)?).write(guard))
}
