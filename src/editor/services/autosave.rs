//! Writes unsaved work to a recovery folder, from a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui;

use super::job::catch_panic;
use super::recovery::{Origin, Recovery};
use crate::error::{Error, Result};
use crate::project::{Document, Project};

/// The time from a change to its being written.
const DELAY: Duration = Duration::from_secs(1);
/// A project that is slow to write waits this many times as long as the last write took.
const REST_FACTOR: u32 = 10;

enum Message {
    Store(Box<Project>, Origin),
    Clear,
    /// Carries on in the folder that work was recovered from, so that the work is never without a copy.
    TakeOver(Recovery),
    /// Writes what is still waiting, and answers how that went.
    WriteNow(Sender<Result<()>>),
    /// Writes what is still waiting, and ends the thread.
    Stop,
}

/// Lets any thread have the unsaved work written at once, before it ends the process.
pub struct Rescue(Sender<Message>);

impl Rescue {
    pub fn write_now(&self) -> Result<()> {
        let (answer, outcome) = channel();
        self.0.send(Message::WriteNow(answer)).map_err(Error::new)?;
        outcome.recv().map_err(Error::new)?
    }
}

/// Dropping it writes what is still waiting, as when the editor panics.
pub struct Autosave {
    messages: Sender<Message>,
    failures: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
    /// The revision and the origin that were last sent to be stored.
    stored: Option<(u64, Origin)>,
}

impl Autosave {
    pub fn start(data: &Path, context: &egui::Context) -> Self {
        let (messages, inbox) = channel();
        let (failure_sender, failures) = channel();
        let writer = Writer {
            data: data.into(),
            recovery: None,
            waiting: None,
            delay: DELAY,
            failures: failure_sender,
            is_failing: false,
            context: context.clone(),
        };
        let thread = std::thread::spawn(move || writer.run(&inbox));
        Self { messages, failures, thread: Some(thread), stored: None }
    }

    /// Stores the document soon, unless it is stored as it is.
    pub fn store(&mut self, document: &Document, origin: Origin) {
        let wanted = Some((document.revision(), origin.clone()));
        if self.stored != wanted {
            self.stored = wanted;
            self.send(Message::Store(Box::new(document.project().clone()), origin));
        }
    }

    /// Deletes the stored work, since it has been saved or discarded.
    pub fn clear(&mut self) {
        if self.stored.take().is_some() {
            self.send(Message::Clear);
        }
    }

    pub fn take_over(&mut self, recovery: Recovery) {
        self.send(Message::TakeOver(recovery));
    }

    pub fn rescue(&self) -> Rescue {
        Rescue(self.messages.clone())
    }

    pub fn failure(&self) -> Option<Error> {
        self.failures.try_recv().ok()
    }

    fn send(&self, message: Message) {
        if self.messages.send(message).is_err() {
            log::error!("the autosave thread has ended");
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.send(Message::Stop);
        if let Some(thread) = self.thread.take()
            && thread.join().is_err()
        {
            log::error!("the autosave thread panicked");
        }
    }
}

/// Work that has not been written yet.
struct Waiting {
    /// When the oldest of its changes was made, or when writing it last failed.
    since: Instant,
    project: Box<Project>,
    origin: Origin,
}

struct Writer {
    data: PathBuf,
    recovery: Option<Recovery>,
    waiting: Option<Waiting>,
    delay: Duration,
    failures: Sender<Error>,
    is_failing: bool,
    context: egui::Context,
}

impl Writer {
    fn run(mut self, inbox: &Receiver<Message>) {
        loop {
            let time_left = self
                .waiting
                .as_ref()
                .map_or(Duration::MAX, |waiting| self.delay.saturating_sub(waiting.since.elapsed()));
            match inbox.recv_timeout(time_left) {
                Ok(Message::Store(project, origin)) => {
                    let since = self.waiting.as_ref().map_or_else(Instant::now, |waiting| waiting.since);
                    self.waiting = Some(Waiting { since, project, origin });
                }
                Ok(Message::Clear) => self.attempt(|writer| writer.replace_recovery(None)),
                Ok(Message::TakeOver(recovery)) => {
                    self.attempt(|writer| writer.replace_recovery(Some(recovery)))
                }
                Ok(Message::WriteNow(answer)) => {
                    if answer.send(catch_panic("Autosave", || self.write())).is_err() {
                        log::debug!("nobody waited for the autosave");
                    }
                }
                Err(RecvTimeoutError::Timeout) => self.attempt(Self::write),
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return self.attempt(Self::write),
            }
        }
    }

    /// Only the first of a run of failures is shown, since the same one at every stroke would be in the way.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<()>) {
        let Err(failure) = catch_panic("Autosave", || step(self)) else {
            self.is_failing = false;
            return;
        };
        log::warn!("autosave failed: {failure}");
        if !self.is_failing && self.failures.send(failure).is_ok() {
            self.context.request_repaint();
        }
        self.is_failing = true;
    }

    fn replace_recovery(&mut self, recovery: Option<Recovery>) -> Result<()> {
        self.waiting = None;
        std::mem::replace(&mut self.recovery, recovery).map_or(Ok(()), Recovery::remove)
    }

    /// If this fails, the work stays waiting and is tried again after the delay.
    fn write(&mut self) -> Result<()> {
        let Some(waiting) = &mut self.waiting else { return Ok(()) };
        waiting.since = Instant::now();
        let recovery = match &self.recovery {
            Some(recovery) => recovery,
            None => self.recovery.insert(Recovery::create(&self.data)?),
        };
        let written = recovery.write(&waiting.project, &waiting.origin);
        self.delay = DELAY.max(waiting.since.elapsed() * REST_FACTOR);
        written?;
        self.waiting = None;
        Ok(())
    }
}
