use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::error::{Result, ensure};

/// Shared between a run and whoever waits for it.
#[derive(Debug, Default)]
pub struct Progress {
    percent: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn percent(&self) -> u32 {
        self.percent.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Notes that `done` of the `total` steps that make up `span` percent are done. It fails once cancelled.
    pub fn report(&self, span: std::ops::Range<u32>, done: usize, total: usize) -> Result<()> {
        self.percent.store(span.start + (span.len() * done / total.max(1)) as u32, Relaxed);
        ensure!(!self.cancelled.load(Relaxed), "generating was cancelled");
        Ok(())
    }
}
