//! Notices when anything writes to one of the project's files or images.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use eframe::egui;
use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};

use crate::error::{Result, error};
use crate::tileset::{ImageSource, Tileset};

/// Programs write a file in several steps, so the events of this much time count as one.
const DEBOUNCE: Duration = Duration::from_millis(150);

pub struct Watcher {
    context: egui::Context,
    /// The tilesets and the project's own files that `files` was gathered from.
    tilesets: Arc<Vec<Tileset>>,
    own_files: Arc<BTreeSet<PathBuf>>,
    files: BTreeSet<PathBuf>,
    debouncer: Option<Debouncer<RecommendedWatcher, RecommendedCache>>,
    sender: Sender<PathBuf>,
    changes: Receiver<PathBuf>,
}

impl Watcher {
    pub fn new(context: &egui::Context) -> Self {
        let (sender, changes) = channel();
        Self {
            context: context.clone(),
            tilesets: Arc::default(),
            own_files: Arc::default(),
            files: BTreeSet::new(),
            debouncer: None,
            sender,
            changes,
        }
    }

    /// Watches these files, and no others. It costs nothing while they stay the same.
    pub fn follow(&mut self, tilesets: &Arc<Vec<Tileset>>, own_files: &Arc<BTreeSet<PathBuf>>) -> Result<()> {
        if Arc::ptr_eq(&self.tilesets, tilesets) && Arc::ptr_eq(&self.own_files, own_files) {
            return Ok(());
        }
        self.tilesets = tilesets.clone();
        self.own_files = own_files.clone();
        let mut files = BTreeSet::clone(own_files);
        for source in tilesets.iter().flat_map(Tileset::sources) {
            if let ImageSource::File(path) = source {
                files.insert(path.clone());
            }
        }
        if files == self.files {
            return Ok(());
        }
        self.files = files;
        self.restart()
    }

    /// Sets the watches up anew, which takes in folders that were missing before.
    pub fn restart(&mut self) -> Result<()> {
        self.watch_folders()
            .map_err(|cause| error!("changes to files on the disk will not be noticed ({cause})"))
    }

    /// The files that have been written to since the last call, by the paths that the project has for them.
    pub fn changed_files(&self) -> BTreeSet<PathBuf> {
        self.changes.try_iter().filter(|path| self.files.contains(path)).collect()
    }

    /// Folders are watched in place of files, since a program that saves safely replaces the file.
    fn watch_folders(&mut self) -> notify::Result<()> {
        let by_real_path: BTreeMap<_, _> =
            self.files.iter().filter_map(|path| Some((real_path(path)?, path.clone()))).collect();
        let folders: BTreeSet<_> =
            by_real_path.keys().filter_map(|path| path.parent()).map(PathBuf::from).collect();
        let forwarder =
            Forwarder { by_real_path, sender: self.sender.clone(), context: self.context.clone() };
        let debouncer =
            self.debouncer.insert(new_debouncer(DEBOUNCE, None, move |events| forwarder.forward(events))?);
        for folder in folders {
            debouncer.watch(folder, RecursiveMode::NonRecursive)?;
        }
        Ok(())
    }
}

/// The path that events have for a file, which may be missing as long as its folder is there.
fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}

/// Passes the events for watched files from the debouncer's thread to the window.
struct Forwarder {
    by_real_path: BTreeMap<PathBuf, PathBuf>,
    sender: Sender<PathBuf>,
    context: egui::Context,
}

impl Forwarder {
    fn forward(&self, events: DebounceEventResult) {
        let events = match events {
            Ok(events) => events,
            Err(failures) => return log::warn!("watching files failed: {failures:?}"),
        };
        let writes = events.iter().filter(|event| !event.kind.is_access());
        for path in writes.flat_map(|event| &event.paths).filter_map(|path| self.by_real_path.get(path)) {
            if self.sender.send(path.clone()).is_ok() {
                self.context.request_repaint();
            }
        }
    }
}
