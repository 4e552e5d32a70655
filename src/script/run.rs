//! Runs a script on a thread of its own, while the caller's thread passes on what it prints and watches its limits.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use rhai::{Dynamic, EvalAltResult, Module, Scope};

use super::api;
use super::exports::ExportRequest;
use super::handles::ProjectHandle;
use super::language::{failure_of, free, new_engine};
use super::limits::{Allowance, MAX_PRINTED_BYTES, MAX_SCRIPT_BYTES, Stop};
use super::registry::Registry;
use super::session::Session;
use crate::error::{Error, error};
use crate::id::LevelId;
use crate::language::Failure;
use crate::project::{Edit, Project};

/// Rhai recurses through calls, expressions and nested values. The pages that it does not reach cost nothing.
const STACK_BYTES: usize = 256 << 20;
const WATCH_INTERVAL: Duration = Duration::from_millis(2);
/// A script that prints faster than the lines are taken waits.
const QUEUED_LINES: usize = 256;

/// A script, and what it is to run on.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub text: &'a str,
    pub project: &'a Project,
    /// The file that the project is in. The paths that the script gives start from its folder.
    pub file: Option<&'a Path>,
    /// The level that the variable `level` holds.
    pub level: Option<LevelId>,
    /// Whether `project.levels` leaves out the other levels.
    pub is_for_one_level: bool,
    /// It replaces the usual limits on time and steps.
    pub time_limit: Option<Duration>,
}

/// What a script that succeeded has made. Nothing is written yet.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub project: Project,
    /// The edits that lead there from the project that the script began with.
    pub edits: Vec<Edit>,
    pub exports: Vec<ExportRequest>,
    pub warnings: Vec<String>,
}

impl<'a> Run<'a> {
    pub fn new(text: &'a str, project: &'a Project) -> Self {
        Self { text, project, file: None, level: None, is_for_one_level: false, time_limit: None }
    }

    /// Runs the script to its end. `print` gets each line as it is printed.
    pub fn run(self, print: impl FnMut(String), is_cancelled: impl Fn() -> bool) -> Result<Outcome, Failure> {
        if self.text.len() > MAX_SCRIPT_BYTES {
            return Err(
                error!("the script is larger than the limit of {} MiB", MAX_SCRIPT_BYTES >> 20).into()
            );
        }
        let allowance = Allowance::new(self.project, self.time_limit);
        let stop = Arc::new(Stop::default());
        let (sender, lines) = mpsc::sync_channel(QUEUED_LINES);
        let watch = Watch::new(allowance, &stop);
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().name("script".into()).stack_size(STACK_BYTES);
            let thread = builder
                .spawn_scoped(scope, || self.evaluate(allowance, &stop, sender))
                .map_err(Error::new)?;
            watch.until_ended(&lines, print, is_cancelled);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn evaluate(
        self,
        allowance: Allowance,
        stop: &Arc<Stop>,
        printed: SyncSender<String>,
    ) -> Result<Outcome, Failure> {
        let mut session = Session::new(self.project.clone(), self.file, stop.clone())?;
        if self.is_for_one_level {
            let ids = self.project.levels.iter().map(|level| level.id);
            session.unlisted_levels = ids.filter(|&id| Some(id) != self.level).collect();
        }
        let session = Rc::new(RefCell::new(session));
        let mut engine = new_engine(allowance, stop, printed);
        api::register(&mut Registry::new(&mut engine, session.clone()));

        // Closures see the variables of the scope, and functions see only those of a module.
        let mut scope = Scope::new();
        let mut globals = Module::new();
        scope.push("project", ProjectHandle);
        globals.set_var("project", ProjectHandle);
        engine.register_global_module(globals.into());
        if let Some(level) = self.level {
            scope.push("level", level);
        }

        let text = self.text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let compiled = engine.compile(text).map_err(Box::<EvalAltResult>::from);
        let result = compiled.and_then(|ast| engine.eval_ast_with_scope::<Dynamic>(&mut scope, &ast));
        free(scope);
        let mut session = session.borrow_mut();
        if let Err(error) = result {
            let mut failure = failure_of(*error, session.last_miss.as_deref());
            if let Some(reason) = stop.reason() {
                failure.cause = reason.into();
            }
            return Err(failure);
        }
        session.remove_unused_implied_kinds()?;
        let project = session.settled()?.clone();
        stop.check()?;
        let exports = std::mem::take(&mut session.exports).into_values().collect();
        let warnings = session.warnings.drain(..).collect();
        Ok(Outcome { project, edits: session.draft.take_edits(), exports, warnings })
    }
}

/// What a running script has taken so far.
struct Watch<'a> {
    allowance: Allowance,
    stop: &'a Stop,
    started: Instant,
    /// The time that passing lines on has taken. A reader that pauses does not use up the script's time.
    printing_time: Duration,
    printed_bytes: usize,
    memory_at_start: u64,
}

impl<'a> Watch<'a> {
    fn new(allowance: Allowance, stop: &'a Stop) -> Self {
        Self {
            allowance,
            stop,
            started: Instant::now(),
            printing_time: Duration::ZERO,
            printed_bytes: 0,
            memory_at_start: resident_bytes(),
        }
    }

    fn until_ended(
        mut self,
        lines: &Receiver<String>,
        mut print: impl FnMut(String),
        is_cancelled: impl Fn() -> bool,
    ) {
        let mut last_check = self.started;
        loop {
            match lines.recv_timeout(WATCH_INTERVAL) {
                Ok(line) => self.pass_on(line, &mut print),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if is_cancelled() {
                self.stop.request("the script was cancelled");
            }
            if last_check.elapsed() >= WATCH_INTERVAL {
                last_check = Instant::now();
                self.check_time_and_memory();
            }
        }
    }

    fn pass_on(&mut self, line: String, print: &mut impl FnMut(String)) {
        self.printed_bytes += line.len() + 1;
        if self.printed_bytes > MAX_PRINTED_BYTES {
            self.stop.request(format!(
                "the script printed more than the limit of {} MiB",
                MAX_PRINTED_BYTES >> 20
            ));
            return;
        }
        let before = Instant::now();
        print(line);
        self.printing_time += before.elapsed();
    }

    fn check_time_and_memory(&self) {
        let Allowance { time, bytes, .. } = self.allowance;
        if self.started.elapsed().saturating_sub(self.printing_time) > time {
            self.stop.request(format!(
                "the script ran too long: past the time limit of {} second(s)",
                time.as_secs()
            ));
        }
        if resident_bytes().saturating_sub(self.memory_at_start) > bytes {
            self.stop.request(format!("the script took more memory than the limit of {} MiB", bytes >> 20));
        }
    }
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
}
