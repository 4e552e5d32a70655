//! Work off the UI thread. Each task ends in a request, which the editor takes up like a panel's.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

use eframe::egui;

use super::{Editor, Request};
use crate::error::{Result, error};
use crate::generate::Progress;

const QUIET: &str = "Background work";
const GENERATING: &str = "Generating";
/// Quicker work shows no sign, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(250);

struct Task {
    label: &'static str,
    started: Instant,
    result: Receiver<Request>,
}

pub struct Tasks {
    context: egui::Context,
    running: Vec<Task>,
    /// Of the last run of the generator.
    progress: Arc<Progress>,
}

impl Tasks {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Vec::new(), progress: Arc::default() }
    }

    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Editor, T) -> Result<()> + Send + 'static,
    ) {
        let (sender, result) = channel();
        let context = self.context.clone();
        std::thread::spawn(move || {
            let outcome = work();
            // Nobody listens if the task was replaced by a newer one.
            _ = sender.send(Request::Later(Box::new(|editor| then(editor, outcome?))));
            context.request_repaint();
        });
        if label != QUIET {
            self.context.request_repaint_after(PATIENCE);
        }
        self.running.push(Task { label, started: Instant::now(), result });
    }

    /// For work that the designer did not ask for, and need not hear of.
    pub fn quietly<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Editor, T) -> Result<()> + Send + 'static,
    ) {
        self.spawn(QUIET, work, then);
    }

    pub fn generate<T: Send + 'static>(
        &mut self,
        progress: Arc<Progress>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut Editor, T) -> Result<()> + Send + 'static,
    ) {
        self.stop_generating();
        self.progress = progress;
        self.spawn(GENERATING, work, then);
    }

    pub fn stop_generating(&mut self) {
        self.progress.cancel();
        self.running.retain(|task| task.label != GENERATING);
    }

    /// How far generating has come, once it has taken long enough to say.
    pub fn long_run(&self) -> Option<u32> {
        let run = self.running.iter().find(|task| task.label == GENERATING)?;
        self.context.request_repaint_after(PATIENCE / 4);
        (run.started.elapsed() >= PATIENCE).then(|| self.progress.percent())
    }

    pub fn is_running(&self, label: &str) -> bool {
        self.running.iter().any(|task| task.label == label)
    }

    pub fn is_generating(&self) -> bool {
        self.is_running(GENERATING)
    }

    #[cfg(test)]
    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub fn busy_with(&self) -> Option<&'static str> {
        let mut asked_for = self.running.iter().filter(|task| ![QUIET, GENERATING].contains(&task.label));
        asked_for.find(|task| task.started.elapsed() >= PATIENCE).map(|task| task.label)
    }

    pub fn finished(&mut self) -> Vec<Request> {
        let mut requests = Vec::new();
        self.running.retain(|&Task { label, ref result, .. }| {
            let failed = || Request::Later(Box::new(move |_| Err(error!("{label} failed unexpectedly"))));
            match result.try_recv() {
                Err(TryRecvError::Empty) => return true,
                finished => requests.push(finished.unwrap_or_else(|_| failed())),
            }
            false
        });
        requests
    }
}
