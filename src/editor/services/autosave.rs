//! Keeps unsaved work in the user's data folder, from a thread of its own.
//!
//! Each editor has a slot there, and holds a lock on it. The system lets go of the lock however the process ends,
//! so a slot that can be locked is one that a crash left behind.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use crate::error::{Context, Error, Result};
use crate::formats::{Bundle, native, read_text};
use crate::id::Id;
use crate::project::Project;

const SLOTS: &str = "autosave";
const PROJECT: &str = "project.warren";
const ORIGIN: &str = "origin.json";
/// From a change to its being written.
const DELAY: Duration = Duration::from_secs(1);
/// A project that is slow to write waits this many times as long as the last write took.
const REST: u32 = 10;

/// The file that the work belongs in, if it was ever saved, and its fingerprint as the editor last knew it.
pub type Origin = (Option<PathBuf>, Option<u64>);

pub struct Slot {
    folder: PathBuf,
    lock: File,
}

impl Slot {
    fn claim(folder: PathBuf) -> Result<Self> {
        std::fs::create_dir_all(&folder).in_file(&folder)?;
        let lock = File::create(folder.join("lock")).in_file(&folder)?;
        lock.try_lock().in_file(&folder)?;
        Ok(Self { folder, lock })
    }

    /// Those that no running editor holds, the latest first.
    pub fn abandoned(data: &Path) -> Vec<Self> {
        let folders =
            std::fs::read_dir(data.join(SLOTS)).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut slots: Vec<_> =
            folders.filter(|it| it.join(PROJECT).exists()).filter_map(|it| Self::claim(it).ok()).collect();
        slots.sort_by_key(|slot| std::cmp::Reverse(slot.written()));
        slots
    }

    pub fn project(&self) -> PathBuf {
        self.folder.join(PROJECT)
    }

    pub fn origin(&self) -> Origin {
        read_text(&self.folder.join(ORIGIN))
            .ok()
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default()
    }

    pub fn written(&self) -> Option<SystemTime> {
        self.project().metadata().and_then(|file| file.modified()).ok()
    }

    pub fn remove(self) -> Result<()> {
        drop(self.lock);
        std::fs::remove_dir_all(&self.folder).in_file(&self.folder)
    }

    fn write(&self, project: &Project, origin: &Origin) -> Result<()> {
        let mut bundle =
            Bundle::single(&self.folder.join(ORIGIN), serde_json::to_vec(origin).unwrap_or_default());
        bundle.add(self.project(), native::write_project(project, &self.project())?.into_bytes());
        bundle.write()
    }
}

enum Job {
    Keep(Project, Origin),
    Clear,
    /// Carries on in a slot that was recovered, which thus is never without the work.
    TakeOver(Slot),
}

/// Dropping it writes what is still waiting, as when the editor panics.
pub struct Autosave {
    jobs: Option<Sender<Job>>,
    failures: Receiver<Error>,
    thread: Option<JoinHandle<()>>,
    kept: Option<u64>,
}

impl Autosave {
    pub fn start(data: &Path, on_failure: impl Fn() + Send + 'static) -> Self {
        let ((jobs, queue), (report, failures)) = (channel(), channel());
        let writer = Writer { slots: data.join(SLOTS), slot: None, waiting: None, delay: DELAY };
        let thread = std::thread::spawn(move || {
            writer.run(&queue, |failure| {
                _ = report.send(failure);
                on_failure();
            })
        });
        Self { jobs: Some(jobs), failures, thread: Some(thread), kept: None }
    }

    /// `unsaved` is the project with its revision, while it has changes that would be missed.
    pub fn follow(
        &mut self,
        unsaved: Option<(&Project, u64)>,
        (path, fingerprint): (Option<&Path>, Option<u64>),
    ) {
        let revision = unsaved.map(|it| it.1);
        if std::mem::replace(&mut self.kept, revision) != revision {
            self.send(
                unsaved.map_or(Job::Clear, |it| Job::Keep(it.0.clone(), (path.map(Into::into), fingerprint))),
            );
        }
    }

    pub fn take_over(&mut self, slot: Slot) {
        self.send(Job::TakeOver(slot));
    }

    pub fn failure(&self) -> Option<Error> {
        self.failures.try_recv().ok()
    }

    fn send(&self, job: Job) {
        self.jobs.iter().zip([job]).for_each(|(jobs, job)| _ = jobs.send(job));
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

struct Writer {
    slots: PathBuf,
    slot: Option<Slot>,
    /// With the time of its oldest change.
    waiting: Option<(Instant, Project, Origin)>,
    delay: Duration,
}

impl Writer {
    fn run(mut self, queue: &Receiver<Job>, report: impl Fn(Error)) {
        let mut last_failure = None;
        loop {
            let left =
                self.waiting.as_ref().map_or(Duration::MAX, |it| self.delay.saturating_sub(it.0.elapsed()));
            let job = queue.recv_timeout(left);
            let is_last = matches!(job, Err(RecvTimeoutError::Disconnected));
            let done = match job {
                Ok(Job::Keep(project, origin)) => {
                    self.waiting =
                        Some((self.waiting.take().map_or_else(Instant::now, |it| it.0), project, origin));
                    continue;
                }
                Ok(Job::Clear) => self.replace_slot(None),
                Ok(Job::TakeOver(slot)) => self.replace_slot(Some(slot)),
                Err(_) => self.write(),
            };
            // The same failure at every stroke would only be in the way.
            if std::mem::replace(&mut last_failure, done.clone().err()).is_none() {
                done.unwrap_or_else(&report);
            }
            if is_last {
                return;
            }
        }
    }

    fn replace_slot(&mut self, slot: Option<Slot>) -> Result<()> {
        self.waiting = None;
        std::mem::replace(&mut self.slot, slot).map_or(Ok(()), Slot::remove)
    }

    fn write(&mut self) -> Result<()> {
        let Some((since, project, origin)) = &mut self.waiting else { return Ok(()) };
        // It stays waiting if this fails, to be tried again.
        *since = Instant::now();
        let slot =
            self.slot.take().map_or_else(|| Slot::claim(self.slots.join(Id::random().to_string())), Ok)?;
        let written = self.slot.insert(slot).write(project, origin);
        self.delay = DELAY.max(since.elapsed() * REST);
        written.map(|()| self.waiting = None)
    }
}
