//! How much a script may take, and the signal that ends one.

use std::sync::OnceLock;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::generate::Progress;
use crate::project::Project;

pub const MAX_SCRIPT_BYTES: usize = 1 << 20;
pub const MAX_PRINTED_BYTES: usize = 64 << 20;
/// The longest text that one step may make.
pub const MAX_TEXT_BYTES: usize = 256 << 20;
pub const MAX_CALL_DEPTH: usize = 500;
pub const MAX_EXPRESSION_DEPTH: usize = 256;
pub const MAX_ADDED_LEVELS: usize = 2000;
pub const MAX_EXPORTS: usize = 5000;

/// What a script may take in a project with no cells.
const BASE_STEPS: u64 = 200_000_000;
const BASE_TIME: Duration = Duration::from_secs(20);
const BASE_BYTES: u64 = 512 << 20;
/// What each cell of each layer adds.
const STEPS_PER_CELL: u64 = 500;
const MICROSECONDS_PER_CELL: u64 = 20;
const BYTES_PER_CELL: u64 = 16;

/// The limits grow with the project, so that a small one gives up on an endless loop within seconds.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub steps: u64,
    pub time: Duration,
    /// How much the memory of the process may grow. Rhai's own limits on arrays and maps are of no use: they do not
    /// count many values together, and they walk through the whole of an array on every `push`.
    pub bytes: u64,
}

impl Allowance {
    /// A `time_limit` replaces the limits on both time and steps.
    pub fn new(project: &Project, time_limit: Option<Duration>) -> Self {
        let mut cells = 0;
        for level in &project.levels {
            cells += (level.size.area() * level.tile_layers().count().max(1)) as u64;
        }
        Self {
            steps: if time_limit.is_some() { u64::MAX } else { BASE_STEPS + cells * STEPS_PER_CELL },
            time: time_limit.unwrap_or(BASE_TIME + Duration::from_micros(cells * MICROSECONDS_PER_CELL)),
            bytes: BASE_BYTES + cells * BYTES_PER_CELL,
        }
    }
}

/// Ends a script from any thread. The script cannot catch that.
#[derive(Debug, Default)]
pub struct Stop {
    reason: OnceLock<String>,
    /// A generator that the script runs ends with it.
    pub generator: Progress,
}

impl Stop {
    /// The first reason is the one that counts.
    pub fn request(&self, reason: impl Into<String>) {
        self.reason.get_or_init(|| reason.into());
        self.generator.cancel();
    }

    pub fn reason(&self) -> Option<&str> {
        self.reason.get().map(String::as_str)
    }

    /// Fails once the script is to end. A function that may take long calls this as it goes.
    pub fn check(&self) -> Result<()> {
        self.reason().map_or(Ok(()), |reason| Err(Error::new(reason)))
    }
}
