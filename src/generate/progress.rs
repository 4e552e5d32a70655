//! How far generating has got, and a way to cancel it from another thread.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::error::{Result, ensure};

/// A job shares this with whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    percent: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn percent(&self) -> u32 {
        self.percent.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Notes that `done` of a phase's `total` steps are done, where the phase takes up the percentages in `span`.
    /// This fails once the job is cancelled.
    pub fn report(&self, span: Range<u32>, done: usize, total: usize) -> Result<()> {
        let percent = span.start + (span.len() * done / total.max(1)) as u32;
        self.percent.store(percent, Ordering::Relaxed);
        self.ensure_not_cancelled()
    }

    pub fn ensure_not_cancelled(&self) -> Result<()> {
        ensure!(!self.cancelled.load(Ordering::Relaxed), "generating was cancelled");
        Ok(())
    }
}
