//! Writing files that belong together: all of them, or none.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::contents::Contents;
use super::guard::{Guard, Target};
use crate::error::{Context, Result};
use crate::interrupt::{Writing, ensure_not_interrupted};
use crate::read::max_bytes_of;

/// Files on their way to the disk. None is touched until all are safely written, and each is then replaced whole.
#[derive(Default)]
pub struct Bundle {
    /// Whether the export that is being added refers to the designer's own files where they lie.
    pub links_files: bool,
    files: Vec<PendingFile>,
    /// The paths of the shared files, whether or not they need writing.
    shared: HashSet<PathBuf>,
    /// Folders for the export's own files, which are made if they are missing.
    folders: Vec<PathBuf>,
}

struct PendingFile {
    path: PathBuf,
    contents: Contents,
    /// How many levels it has, if its format can hold several.
    level_count: Option<usize>,
}

impl Bundle {
    pub fn single(path: &Path, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bundle = Self::default();
        bundle.add(path.into(), Contents::from(bytes.into()));
        bundle
    }

    pub fn add(&mut self, path: PathBuf, contents: impl Into<Contents>) {
        self.files.push(PendingFile { path, contents: contents.into(), level_count: None });
    }

    /// Has a folder made before the files are written. The one above it must exist.
    pub fn add_folder(&mut self, path: PathBuf) {
        self.folders.push(path);
    }

    /// Adds a file in a format that holds several levels. The guard needs their number to tell if any would be lost.
    pub fn add_levels(&mut self, path: PathBuf, contents: impl Into<Contents>, level_count: usize) {
        self.files.push(PendingFile { path, contents: contents.into(), level_count: Some(level_count) });
    }

    /// Adds a file that several exports need. A file that is already right is not touched, so that engines do not
    /// import it again.
    pub fn add_shared(&mut self, path: PathBuf, bytes: Vec<u8>) {
        let is_new = self.shared.insert(path.clone());
        if is_new && !crate::read::bytes(&path).is_ok_and(|on_disk| on_disk == bytes) {
            self.add(path, bytes);
        }
    }

    /// Notes a file that several exports need, and that is right as it is on the disk.
    pub fn leave_shared(&mut self, path: PathBuf) {
        self.shared.insert(path);
    }

    pub fn has_shared(&self, path: &Path) -> bool {
        self.shared.contains(path)
    }

    /// The files that will be written.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&Path, &Contents)> {
        self.files.iter().map(|file| (file.path.as_path(), &file.contents))
    }

    /// Fails if the guard would refuse any of the files. [`Self::write`] checks this too.
    pub fn ensure_safe_to_write(&self, guard: &Guard) -> Result<()> {
        let targets =
            self.files.iter().map(|file| Target { path: &file.path, level_count: file.level_count });
        guard.check(targets)
    }

    pub fn write(self, guard: &Guard) -> Result<()> {
        self.ensure_safe_to_write(guard)?;
        let _writing = Writing::begin()?;
        for folder in self.folders.iter().filter(|folder| !folder.is_dir()) {
            std::fs::create_dir(folder).in_file(folder)?;
        }
        // The main file is added last. It is staged first, so that it is the one named if the folder cannot be written.
        let mut staged = Vec::new();
        for file in self.files.iter().rev() {
            staged.push(stage(&file.path, &file.contents).in_file(&file.path)?);
        }
        for (temporary, target) in staged.into_iter().rev() {
            temporary.persist(&target).map_err(|failure| failure.error).in_file(&target)?;
        }
        Ok(())
    }
}

/// A file whose writing fails once Ctrl+C is pressed, or once it is too large for Warren to open.
struct WatchedFile<'a> {
    file: &'a File,
    length: u64,
    max_length: u64,
}

impl Write for WatchedFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ensure_not_interrupted().map_err(io::Error::other)?;
        if self.length + bytes.len() as u64 > self.max_length {
            let limit = self.max_length >> 20;
            return Err(io::Error::other(format!("it would be larger than the limit of {limit} MiB")));
        }
        let written = self.file.write(bytes)?;
        self.length += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Writes to a temporary file, and returns it with the path that it is to be renamed to.
fn stage(path: &Path, contents: &Contents) -> io::Result<(NamedTempFile, PathBuf)> {
    // A link is written through, not replaced.
    let target = std::fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = std::fs::metadata(&target).ok();
    if let Some(existing) = &existing {
        if !existing.is_file() {
            return Err(io::Error::other("cannot write here: it is not an ordinary file"));
        }
        if existing.permissions().readonly() {
            return Err(io::Error::other("cannot write here: the file is read-only"));
        }
    }
    let folder = target.parent().unwrap_or(&target);
    let temporary =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(|cause| {
            io::Error::other(match cause.kind() {
                io::ErrorKind::NotFound => "cannot write in its folder: there is no such folder".into(),
                kind => format!("cannot write in its folder: {kind}"),
            })
        })?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let watched = WatchedFile { file: temporary.as_file(), length: 0, max_length: max_bytes_of(path) };
    let mut sink = BufWriter::new(watched);
    contents.write_to(&mut sink)?;
    sink.into_inner()?;
    temporary.as_file().sync_all()?;
    Ok((temporary, target))
}
