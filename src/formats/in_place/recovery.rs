//! Finishes or undoes a save that was interrupted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::journal::Journal;
use super::staging::Staging;
use super::transaction::{Part, Transaction};
use crate::error::{Context, Result};

/// What became of a save that was found in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    /// It had changed nothing or everything, or its process was alive and has ended it.
    ClearedAway,
    Finished,
    Undone,
}

impl Recovery {
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self::ClearedAway => None,
            Self::Finished => Some("a save had been interrupted, and has now been finished"),
            Self::Undone => {
                Some("a save had been interrupted, and was undone, since a file of it has changed")
            }
        }
    }
}

/// Waits for any save that is under way in `folder`, which must be a real path, and ends one that was interrupted.
pub fn recover(folder: &Path) -> Result<Option<Recovery>> {
    if !Staging::exists_in(folder) {
        return Ok(None);
    }
    // The journal is read before the folder is locked, since all processes must take their locks in the same order.
    let journal = Staging::journal_in(folder);
    let mut stagings = Vec::new();
    let mut is_whole = journal.is_some();
    for folder in folders_of(folder, journal.as_ref()) {
        if Staging::exists_in(&folder) {
            stagings.push(Staging::lock(&folder).in_file(&folder)?);
        } else {
            is_whole = false;
        }
    }
    let journal_now = Staging::journal_in(folder);
    if journal_now.is_some() && journal_now != journal {
        drop(stagings);
        return recover(folder);
    }

    let save = journal.map(|journal| journal.save);
    let mut transaction = Transaction::default();
    for staging in stagings {
        match Staging::journal_in(staging.folder()) {
            Some(journal) if Some(journal.save) == save => transaction.parts.push(Part { staging, journal }),
            // That folder has since been used by another save, which is not this one's to end.
            Some(_) => is_whole = false,
            None => {
                is_whole = false;
                transaction.parts.push(Part { staging, journal: Journal::default() });
            }
        }
    }
    // A save lacks a journal only before its first rename and after its last.
    let recovery =
        if is_whole && transaction.is_committed() { end(&transaction)? } else { Recovery::ClearedAway };
    transaction.clear_away()?;
    Ok(Some(recovery))
}

fn folders_of(folder: &Path, journal: Option<&Journal>) -> BTreeSet<PathBuf> {
    let mut folders = BTreeSet::from([folder.to_owned()]);
    for other in journal.iter().flat_map(|journal| &journal.other_folders) {
        let path = folder.join(other);
        folders.insert(path.canonicalize().unwrap_or(path));
    }
    folders
}

fn end(transaction: &Transaction) -> Result<Recovery> {
    let can_finish = !transaction.is_being_undone()
        && transaction.changed_file().is_none()
        && transaction.is_staged_whole();
    if can_finish {
        transaction.finish()?;
        Ok(Recovery::Finished)
    } else {
        transaction.undo()?;
        Ok(Recovery::Undone)
    }
}
