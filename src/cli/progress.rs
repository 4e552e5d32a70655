//! The bar that shows on a terminal once a command has taken a second.

use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const WIDTH: usize = 30;
const RUNNER: &str = "======";

static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);
static IS_OVER: Mutex<bool> = Mutex::new(false);

fn is_over() -> MutexGuard<'static, bool> {
    IS_OVER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start() {
    if !std::io::stderr().is_terminal() {
        return;
    }
    set_style("[{spinner}] {msg} {elapsed}");
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        let is_over = is_over();
        if !*is_over {
            BAR.set_draw_target(ProgressDrawTarget::stderr());
            BAR.enable_steady_tick(TICK);
        }
    });
}

/// Until [`count`] is called the amount of work is unknown, so a short piece of bar runs to and fro.
fn set_style(template: &str) {
    let last = WIDTH - RUNNER.len();
    let gaps = (0..last).chain((0..=last).rev());
    let frames: Vec<_> = gaps.map(|gap| format!("{:WIDTH$}", " ".repeat(gap) + RUNNER)).collect();
    let frames: Vec<_> = frames.iter().map(String::as_str).collect();
    if let Ok(style) = ProgressStyle::with_template(template) {
        BAR.set_style(style.tick_strings(&frames).progress_chars("=> "));
    }
}

/// Makes the bar fill up over this many steps, such as seeds or files. Only the first count of several steps is taken.
/// Returns what to call after each step.
pub fn count(steps: usize) -> impl Fn() + Sync {
    let is_shown = steps > 1 && BAR.length().is_none();
    if is_shown {
        BAR.set_length(steps as u64);
        set_style(&format!("[{{bar:{WIDTH}}}] {{pos}}/{{len}} {{msg}} {{elapsed}}"));
    }
    move || BAR.inc(is_shown.into())
}

pub fn name_stage(name: &'static str) {
    BAR.set_message(name);
}

/// Takes the bar off the terminal while something else is printed.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    BAR.suspend(print)
}

pub fn finish() {
    let mut is_over = is_over();
    *is_over = true;
    BAR.finish_and_clear();
}
