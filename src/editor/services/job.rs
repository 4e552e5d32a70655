//! Work on another thread. A service holds a typed [`Job`] for each kind of work that it does, and polls it each frame.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use eframe::egui;

use crate::error::{Error, Result, error};
use crate::generate::Progress;

/// Quicker work shows no sign of being busy, which would only flicker.
pub const PATIENCE: Duration = Duration::from_millis(250);

/// Starts threads, and wakes the window when they end. Its clones share one count of running jobs.
#[derive(Clone)]
pub struct Workers {
    context: egui::Context,
    running: Arc<AtomicUsize>,
}

impl Workers {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Arc::default() }
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }

    /// Whether every job's result has been taken or given up.
    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.running.load(Ordering::Relaxed) == 0
    }

    /// Drops a value on another thread, since freeing a very large level takes longer than a frame.
    pub fn discard(value: impl Send + 'static) {
        spawn_thread("Freeing memory", move || drop(value));
    }
}

fn spawn_thread(name: &str, work: impl FnOnce() + Send + 'static) {
    if let Err(cause) = std::thread::Builder::new().name(name.into()).spawn(work) {
        log::error!("{name}: cannot start a thread: {cause}");
    }
}

/// At most one piece of work that ends in a `T`. Dropping the job cancels the work.
pub struct Job<T>(Option<Running<T>>);

struct Running<T> {
    /// What the work is called in messages, such as "Saving".
    name: &'static str,
    started: Instant,
    progress: Arc<Progress>,
    result: Receiver<Result<T>>,
    workers: Workers,
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        self.workers.running.fetch_sub(1, Ordering::Relaxed);
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Job<T> {
    /// Cancels the work that is running, if any, and starts this. If it panics, its result is an error.
    pub fn start(
        &mut self,
        workers: &Workers,
        name: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        let (sender, result) = channel();
        let progress = Arc::new(Progress::default());
        workers.running.fetch_add(1, Ordering::Relaxed);
        self.0 = Some(Running {
            name,
            started: Instant::now(),
            progress: progress.clone(),
            result,
            workers: workers.clone(),
        });
        let context = workers.context.clone();
        spawn_thread(name, move || {
            let outcome = catch_panic(name, || work(&progress));
            // Sending fails only if the job was cancelled, and then nobody needs waking.
            if sender.send(outcome).is_ok() {
                context.request_repaint();
            }
        });
    }

    /// The result, once. The job is then free again.
    pub fn poll(&mut self) -> Option<Result<T>> {
        let running = self.0.as_ref()?;
        let outcome = match running.result.try_recv() {
            Ok(outcome) => outcome,
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(unexpected_failure(running.name)),
        };
        self.0 = None;
        Some(outcome)
    }

    /// Blocks until the work ends. No frame may call this.
    pub fn wait(&mut self) -> Option<Result<T>> {
        let running = self.0.take()?;
        Some(running.result.recv().unwrap_or_else(|_| Err(unexpected_failure(running.name))))
    }

    /// Gives up the result. Work that reports its progress also stops early.
    pub fn cancel(&mut self) {
        self.0 = None;
    }

    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// The name of the work, once it has taken long enough to be worth showing.
    pub fn slow_work(&self) -> Option<&'static str> {
        let running = self.0.as_ref()?;
        let time_left = PATIENCE.saturating_sub(running.started.elapsed());
        if time_left.is_zero() {
            return Some(running.name);
        }
        running.workers.context.request_repaint_after(time_left);
        None
    }

    /// The percentage that the work has reported as done.
    pub fn percent(&self) -> Option<u32> {
        Some(self.0.as_ref()?.progress.percent())
    }
}

/// Any number of jobs of one type, none of which cancels another.
pub struct Jobs<T>(Vec<Job<T>>);

impl<T> Default for Jobs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Send + 'static> Jobs<T> {
    pub fn start(
        &mut self,
        workers: &Workers,
        name: &'static str,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) {
        let mut job = Job::default();
        job.start(workers, name, work);
        self.0.push(job);
    }

    /// The results that have come since the last call.
    pub fn poll(&mut self) -> Vec<Result<T>> {
        let mut results = Vec::new();
        for job in &mut self.0 {
            results.extend(job.poll());
        }
        self.0.retain(Job::is_running);
        results
    }

    pub fn is_running(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn slow_work(&self) -> Option<&'static str> {
        self.0.iter().find_map(Job::slow_work)
    }
}

/// Runs `work`, and turns a panic into an error and a line in the log.
pub fn catch_panic<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        log::error!("{name} panicked: {}", panic_message(panic.as_ref()));
        Err(unexpected_failure(name))
    })
}

fn unexpected_failure(name: &str) -> Error {
    error!("{name} failed unexpectedly")
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::services::testing::wait_for;

    #[test]
    fn a_panic_is_an_error_and_leaves_the_job_free_for_more_work() {
        let workers = Workers::new(&egui::Context::default());
        let mut job = Job::<u32>::default();
        job.start(&workers, "Counting", |_| panic!("on purpose"));
        assert_eq!(wait_for(|| job.poll()), Err(error!("Counting failed unexpectedly")));
        assert!(!job.is_running() && workers.is_idle());
        job.start(&workers, "Counting", |_| Ok(7));
        assert_eq!(wait_for(|| job.poll()), Ok(7));
    }

    #[test]
    fn newer_work_cancels_the_older() {
        let workers = Workers::new(&egui::Context::default());
        let (sender, stopped) = channel();
        let mut job = Job::default();
        job.start(&workers, "Older", move |progress| {
            while progress.report(0..100, 0, 1).is_ok() {
                std::thread::yield_now();
            }
            sender.send(()).unwrap();
            Ok(1)
        });
        job.start(&workers, "Newer", |_| Ok(2));
        stopped.recv().unwrap();
        assert_eq!(wait_for(|| job.poll()), Ok(2));
        assert!(workers.is_idle());
    }
}
