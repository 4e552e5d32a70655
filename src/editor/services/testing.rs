//! Help for the services' tests.

use std::time::{Duration, Instant};

/// Polls until another thread has brought something about.
#[track_caller]
pub fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(started.elapsed().as_secs() < 60, "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}
