//! Notices when another program changes the project's file or one of its images.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui;
use notify::Watcher;

use super::Editor;
use super::questions::Notice;
use crate::error::{Error, Result};
use crate::formats::native;
use crate::project::{Edit, Project};
use crate::tileset::{ImageSource, Tileset};

/// A file is read once it has been left alone for this long, since programs write in several steps.
const QUIET: Duration = Duration::from_millis(150);

/// Stands for a file's bytes, unless it cannot be read.
pub fn fingerprint(path: &Path) -> Option<u64> {
    crate::read::bytes(path).ok().map(|bytes| fingerprint_of(&bytes))
}

pub fn fingerprint_of(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes)
}

/// By the path that events have: the path that the editor has, and when the file last changed.
type Files = BTreeMap<PathBuf, (PathBuf, Option<Instant>)>;

#[derive(Default)]
pub struct Watch {
    /// The project's tilesets and file when they were last looked at.
    seen: Option<(Arc<Vec<Tileset>>, Option<PathBuf>)>,
    wanted: BTreeSet<PathBuf>,
    files: Arc<Mutex<Files>>,
    watcher: Option<notify::RecommendedWatcher>,
}

impl Watch {
    /// Folders are watched, not files, since a program that saves safely replaces the file.
    fn follow(&mut self, wanted: BTreeSet<PathBuf>, context: &egui::Context) -> Result<()> {
        if wanted == self.wanted {
            return Ok(());
        }
        let real = |path: &PathBuf| {
            path.canonicalize()
                .ok()
                .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
        };
        let files: Files =
            wanted.iter().filter_map(|path| Some((real(path)?, (path.clone(), None)))).collect();
        let folders: BTreeSet<_> = files.keys().filter_map(|path| path.parent()).map(PathBuf::from).collect();
        (self.wanted, self.files) = (wanted, Arc::new(Mutex::new(files)));
        let (files, context) = (self.files.clone(), context.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let mut files = files.lock().unwrap_or_else(PoisonError::into_inner);
            for path in
                event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths)
            {
                if let Some(file) = files.get_mut(&path) {
                    file.1 = Some(Instant::now());
                    context.request_repaint_after(QUIET);
                }
            }
        };
        let unable =
            |cause| Error::new(format!("changes to files on the disk will not be noticed ({cause})"));
        let watcher = self.watcher.insert(notify::recommended_watcher(on_event).map_err(unable)?);
        folders
            .iter()
            .try_for_each(|folder| watcher.watch(folder, notify::RecursiveMode::NonRecursive))
            .map_err(unable)
    }

    fn changed(&self, context: &egui::Context) -> Vec<PathBuf> {
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        let settled = |(path, changed): &mut (PathBuf, Option<Instant>)| {
            changed.inspect(|_| context.request_repaint_after(QUIET));
            changed.take_if(|when| when.elapsed() >= QUIET).map(|_| path.clone())
        };
        files.values_mut().filter_map(settled).collect()
    }
}

impl Editor {
    pub(super) fn watch_files(&mut self) {
        for path in self.watch.changed(&self.context) {
            if Some(&path) == self.path.as_ref() {
                self.check_project_file(path);
            } else {
                self.reload_image(ImageSource::File(path));
            }
        }
        // A folder that is missing cannot be watched, so coming back to the window is the time to look again.
        if self.context.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            let missing = self.art.sheets.iter().filter(|sheet| sheet.problem.is_some());
            let is_back = |source: &ImageSource| matches!(source, ImageSource::File(path) if path.exists());
            for source in
                missing.map(|sheet| sheet.tileset.image.clone()).filter(is_back).collect::<HashSet<_>>()
            {
                self.watch = Watch::default();
                self.reload_image(source);
            }
        }
        let tilesets = &self.document.project().tilesets;
        if self.watch.seen.as_ref().is_some_and(|seen| Arc::ptr_eq(&seen.0, tilesets) && seen.1 == self.path)
        {
            return;
        }
        self.watch.seen = Some((tilesets.clone(), self.path.clone()));
        let images = tilesets.iter().filter_map(|tileset| match &tileset.image {
            ImageSource::File(path) => Some(path),
            ImageSource::Builtin(_) => None,
        });
        let watching = self.watch.follow(images.chain(&self.path).cloned().collect(), &self.context);
        self.toasts.report(watching);
    }

    fn reload_image(&mut self, source: ImageSource) {
        self.tasks.quietly(
            move || Ok((source.load(), source)),
            |editor, (image, source)| {
                match image {
                    Ok(image) => editor.art.sheets.replace_image(source, image),
                    Err(failure) => editor.toasts.error(format!("{failure}. The image stays as it was.")),
                }
                Ok(())
            },
        );
    }

    fn check_project_file(&mut self, path: PathBuf) {
        let known = self.on_disk;
        let read = move || {
            let found = fingerprint(&path);
            Ok((found != known).then(|| (found, native::read_project(&path))))
        };
        self.tasks.quietly(read, move |editor, change| match change.filter(|_| editor.on_disk == known) {
            None => Ok(()),
            Some((_, Err(failure))) => {
                editor.document.mark_unsaved();
                editor
                    .toasts
                    .error(format!("{failure}. Another program changed it; what is open here is not saved."));
                Ok(())
            }
            Some((found, Ok(project))) if editor.document.is_modified() => {
                // No state in the history is what the file has now.
                editor.document.mark_unsaved();
                editor.notice = Some(Notice::Changed(Box::new(project), found));
                Ok(())
            }
            Some((found, Ok(project))) => editor.reload(project, found),
        });
    }

    /// It is a step like any other, so Undo brings back what was open.
    pub(super) fn reload(&mut self, project: Project, fingerprint: Option<u64>) -> Result<()> {
        self.viewport.drop_gesture();
        self.document.end_gesture();
        self.document.apply(&Edit::Reload(Box::new(project)))?;
        self.document.mark_saved();
        self.on_disk = fingerprint;
        self.toasts.info(format!(
            "{} changed on the disk, and was reloaded. Undo takes that back.",
            self.file_stem()
        ));
        Ok(())
    }
}
