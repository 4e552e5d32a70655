//! A save whose files are staged, and the two ways to end it: putting them all in place, or none.

use std::fs;
use std::path::{Path, PathBuf};

use super::journal::{Entry, Journal};
use super::staging::{self, Staging, is_ordinary_file};
use crate::error::{Context, Result};
use crate::hash;

/// This empty file says that everything is staged, so that the project's files may have begun to change.
const COMMITTED_MARK: &str = "committed";
/// This one says that the save is being undone, and must never be finished.
const UNDOING_MARK: &str = "undoing";

/// The share of a save that lies in one folder.
pub struct Part {
    pub staging: Staging,
    pub journal: Journal,
}

#[derive(Default)]
pub struct Transaction {
    pub parts: Vec<Part>,
}

/// One file of a transaction, with the places that it moves between.
pub struct StagedFile<'a> {
    pub entry: &'a Entry,
    pub target: PathBuf,
    /// The new contents, until they are put in place.
    pub new: PathBuf,
    /// The contents from before the save.
    pub old: PathBuf,
}

impl Part {
    pub fn files(&self) -> impl Iterator<Item = StagedFile<'_>> {
        self.journal.entries.iter().enumerate().map(|(index, entry)| StagedFile {
            entry,
            target: self.staging.folder().join(&entry.name),
            new: self.staging.path(&format!("{index}.new")),
            old: self.staging.path(&format!("{index}.old")),
        })
    }
}

impl StagedFile<'_> {
    /// Whether the file is still to be replaced or removed.
    fn is_pending(&self) -> bool {
        if self.entry.after.is_some() { is_present(&self.new) } else { !is_present(&self.old) }
    }

    fn is_staged_whole(&self) -> bool {
        self.entry.after.is_none() || is_ordinary_file(&self.new) && holds(&self.new, self.entry.after)
    }

    fn put_in_place(&self) -> Result<()> {
        let moved = match self.entry.after {
            Some(_) => staging::rename(&self.new, &self.target),
            None => staging::rename(&self.target, &self.old),
        };
        moved.in_file(&self.target)
    }

    /// A file that somebody has changed since the save put it in place stays as they left it.
    fn take_back(&self) -> Result<()> {
        if self.is_pending() || !holds(&self.target, self.entry.after) {
            return Ok(());
        }
        match self.entry.before {
            None => staging::remove_file(&self.target).in_file(&self.target),
            Some(_) if holds(&self.old, self.entry.before) => {
                staging::rename(&self.old, &self.target).in_file(&self.target)
            }
            Some(_) => Ok(()),
        }
    }
}

impl Transaction {
    /// New files come first and removed ones last, so that no file ever refers to one that is not there.
    fn files(&self) -> Vec<StagedFile<'_>> {
        let mut files: Vec<_> = self.parts.iter().flat_map(Part::files).collect();
        files.sort_by_key(|file| (file.entry.after.is_none(), file.entry.before.is_some()));
        files
    }

    fn has_mark(&self, mark: &str) -> bool {
        self.parts.iter().any(|part| is_present(&part.staging.path(mark)))
    }

    fn set_mark(&self, mark: &str) -> Result<()> {
        let Some(Part { staging, .. }) = self.parts.first() else { return Ok(()) };
        staging::write_new(&staging.path(mark), &[], None).in_file(staging.folder())?;
        staging::sync_folder(&staging.path(""));
        Ok(())
    }

    pub fn is_committed(&self) -> bool {
        self.has_mark(COMMITTED_MARK)
    }

    pub fn is_being_undone(&self) -> bool {
        self.has_mark(UNDOING_MARK)
    }

    /// From here on, the next opening finishes the save if this process does not.
    pub fn mark_committed(&self) -> Result<()> {
        for part in &self.parts {
            staging::sync_folder(&part.staging.path(""));
        }
        self.set_mark(COMMITTED_MARK)
    }

    /// A file that is still to be replaced or removed, and is no longer what the save found there.
    pub fn changed_file(&self) -> Option<PathBuf> {
        let mut pending = self.files().into_iter().filter(StagedFile::is_pending);
        Some(pending.find(|file| !holds(&file.target, file.entry.before))?.target)
    }

    pub fn is_staged_whole(&self) -> bool {
        self.files().iter().all(|file| !file.is_pending() || file.is_staged_whole())
    }

    pub fn finish(&self) -> Result<()> {
        for file in self.files() {
            if file.is_pending() {
                file.put_in_place()?;
            }
        }
        Ok(())
    }

    pub fn undo(&self) -> Result<()> {
        if !self.is_being_undone() {
            self.set_mark(UNDOING_MARK)?;
        }
        for file in self.files().iter().rev() {
            file.take_back()?;
        }
        Ok(())
    }

    /// Removes the hidden folders.
    pub fn clear_away(self) -> Result<()> {
        // The renames must reach the disk before the journal leaves it.
        if self.is_committed() {
            for part in &self.parts {
                staging::sync_folder(part.staging.folder());
            }
        }
        for Part { staging, .. } in self.parts {
            let folder = staging.folder().to_owned();
            staging.remove().in_file(folder)?;
        }
        Ok(())
    }
}

fn is_present(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// Whether a file has this fingerprint or, for `None`, is not there.
fn holds(path: &Path, fingerprint: Option<u64>) -> bool {
    match fingerprint {
        None => !path.exists(),
        Some(fingerprint) => {
            path.is_file() && crate::read::bytes(path).is_ok_and(|bytes| hash::bytes(&bytes) == fingerprint)
        }
    }
}
