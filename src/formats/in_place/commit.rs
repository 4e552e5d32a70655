//! Writes and removes several files, all or none, even if the process is killed.
//!
//! Each folder gets a journal and the new files, out of sight. One mark then commits the save, and renames put the
//! files in place. [`recover`] takes over from any point on that way.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::journal::{Entry, Journal};
use super::recovery::recover;
use super::staging::{self, Staging};
use super::transaction::{Part, StagedFile, Transaction};
use crate::error::{Context, Result, ensure, error};
use crate::formats::shared::{folder_of, real_path};
use crate::hash;
use crate::interrupt::Writing;

#[derive(Clone, Debug)]
pub struct FileWrite {
    pub path: PathBuf,
    /// The fingerprint of the file that is there, if there is one. If it has changed by its turn, nothing is saved.
    pub before: Option<u64>,
    /// `None` removes the file.
    pub bytes: Option<Arc<[u8]>>,
}

/// The files of one folder, by name.
type Writes<'a> = BTreeMap<OsString, &'a FileWrite>;

pub fn commit(writes: &[FileWrite]) -> Result<()> {
    let _writing = Writing::begin()?;
    let folders = group_by_folder(writes)?;
    // One rename is all or nothing by itself.
    let needs_journal = writes.len() > 1;
    for folder in folders.keys() {
        fs::create_dir_all(folder).in_file(folder)?;
        recover(folder)?;
    }
    let mut transaction = Transaction::default();
    let mut outcome = stage(&mut transaction, &folders, needs_journal);
    if outcome.is_ok() {
        outcome = transaction.finish();
        if outcome.is_err() && needs_journal {
            // If this fails too, the journals stay for the next opening.
            transaction.undo()?;
        }
    }
    if let Err(cause) = transaction.clear_away() {
        log::warn!("the next opening will clear away what this save could not: {cause}");
    }
    outcome
}

fn group_by_folder(writes: &[FileWrite]) -> Result<BTreeMap<PathBuf, Writes<'_>>> {
    let mut folders: BTreeMap<PathBuf, Writes> = BTreeMap::new();
    for write in writes {
        ensure_writable(&write.path).in_file(&write.path)?;
        // A link is written through, but removing a file removes just the link.
        let (folder, name) = if write.bytes.is_some() {
            let target = real_path(&write.path)?;
            (folder_of(&target)?, target.file_name().unwrap_or_default().to_owned())
        } else {
            (real_path(&folder_of(&write.path)?)?, write.path.file_name().unwrap_or_default().to_owned())
        };
        if let Some(other) = folders.entry(folder).or_default().insert(name, write)
            && other.bytes != write.bytes
        {
            let other = other.path.display();
            return Err(error!("it is the same file as {other}, which was edited differently"))
                .in_file(&write.path);
        }
    }
    Ok(folders)
}

fn ensure_writable(path: &Path) -> Result<()> {
    let Ok(existing) = fs::metadata(path) else { return Ok(()) };
    ensure!(existing.is_file(), "cannot write here: it is not an ordinary file");
    ensure!(!existing.permissions().readonly(), "cannot write here: the file is read-only");
    Ok(())
}

/// Does everything that can fail for a common reason, such as a full disk, and changes none of the project's files.
fn stage(
    transaction: &mut Transaction,
    folders: &BTreeMap<PathBuf, Writes>,
    needs_journal: bool,
) -> Result<()> {
    let save = hash::unpredictable();
    for (folder, writes) in folders {
        let journal =
            Journal { save, other_folders: others_from(folder, folders), entries: entries_of(writes) };
        if needs_journal && let Some(entry) = journal.entries.iter().find(|entry| !entry.is_allowed()) {
            let cause = "a file with this extension cannot be saved together with others";
            return Err(error!("{cause}")).in_file(folder.join(&entry.name));
        }
        let staging = lock(folder).in_file(folder.join(&journal.entries[0].name))?;
        let written = if needs_journal { staging.write_journal(&journal) } else { Ok(()) };
        transaction.parts.push(Part { staging, journal });
        written.in_file(folder)?;
    }
    for (part, writes) in transaction.parts.iter().zip(folders.values()) {
        for (file, write) in part.files().zip(writes.values()) {
            stage_file(&file, write, needs_journal).in_file(&write.path)?;
        }
    }
    if let Some(file) = transaction.changed_file() {
        return Err(error!("another program changed it during the save, so nothing was saved")).in_file(file);
    }
    if needs_journal { transaction.mark_committed() } else { Ok(()) }
}

fn lock(folder: &Path) -> Result<Staging> {
    let staging = Staging::lock(folder).map_err(|cause| error!("cannot write in its folder: {cause}"))?;
    ensure!(Staging::journal_in(folder).is_none(), "another save in its folder was interrupted; save again");
    Ok(staging)
}

fn others_from(folder: &Path, folders: &BTreeMap<PathBuf, Writes>) -> Vec<OsString> {
    let others = folders.keys().filter(|other| *other != folder);
    others.map(|other| pathdiff::diff_paths(other, folder).unwrap_or_else(|| other.clone()).into()).collect()
}

fn entries_of(writes: &Writes) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (name, write) in writes {
        let after = write.bytes.as_deref().map(hash::bytes);
        entries.push(Entry { name: name.clone(), before: write.before, after });
    }
    entries
}

fn stage_file(file: &StagedFile, write: &FileWrite, may_be_undone: bool) -> std::io::Result<()> {
    let Some(bytes) = &write.bytes else { return Ok(()) };
    let permissions = fs::metadata(&file.target).ok().map(|existing| existing.permissions());
    let replaces_a_file = permissions.is_some();
    staging::write_new(&file.new, bytes, permissions)?;
    if may_be_undone && replaces_a_file {
        staging::keep_copy(&file.target, &file.old)?;
    }
    Ok(())
}
