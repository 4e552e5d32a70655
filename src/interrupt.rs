//! Puts Ctrl+C off while temporary files exist, so that none is left behind. At any other time it ends the program at once.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use crate::error::{Result, ensure};

/// The number of the signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static MAY_END_AT_ONCE: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
static WRITER_COUNT: Mutex<usize> = Mutex::new(0);

/// Only the command line calls this, since a library must leave signals to its program.
#[cfg(not(target_family = "wasm"))]
pub fn watch_signals() -> std::io::Result<()> {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        // Handlers run in this order, so a writer that begins between the two still sees the signal.
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)?;
        signal_hook::flag::register_conditional_default(signal, MAY_END_AT_ONCE.clone())?;
    }
    Ok(())
}

/// Ends the program by the signal that was put off, if there is one. A shell then ends its own loop too.
fn end_if_interrupted() {
    #[cfg(not(target_family = "wasm"))]
    if let signal @ 1.. = SIGNAL.load(SeqCst)
        && let Err(cause) = signal_hook::low_level::emulate_default_handler(signal as i32)
    {
        log::error!("the program could not be ended: {cause}");
    }
}

pub fn ensure_not_interrupted() -> Result<()> {
    ensure!(SIGNAL.load(SeqCst) == 0, "it was interrupted");
    Ok(())
}

/// Signals are put off for as long as any of these lives.
pub struct Writing(());

impl Writing {
    pub fn begin() -> Result<Self> {
        count_writers(1);
        let writing = Self(());
        ensure_not_interrupted()?;
        Ok(writing)
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        count_writers(-1);
    }
}

fn count_writers(change: isize) {
    let mut count = WRITER_COUNT.lock().unwrap_or_else(PoisonError::into_inner);
    *count = count.saturating_add_signed(change);
    MAY_END_AT_ONCE.store(*count == 0, SeqCst);
    if *count == 0 {
        end_if_interrupted();
    }
}
