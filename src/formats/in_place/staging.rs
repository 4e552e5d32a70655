//! The hidden folder in which a save keeps its journal, its new files and the files that they replace.
//!
//! Whoever uses it holds a lock on a file within. The system releases the lock however a process ends, so whatever
//! the next holder finds there was left by a save that was interrupted.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::journal::Journal;

pub const STAGING_FOLDER: &str = ".warren-save";
const LOCK_FILE: &str = "lock";
const JOURNAL_FILE: &str = "journal";
/// How often the lock is asked for. An attempt fails only when another process has just removed the folder.
const MAX_LOCK_ATTEMPTS: usize = 1000;

pub struct Staging {
    /// The folder whose files are being saved.
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    /// Whether a save is under way in `folder`, or was interrupted there. A symbolic link is never followed.
    pub fn exists_in(folder: &Path) -> bool {
        fs::symlink_metadata(folder.join(STAGING_FOLDER)).is_ok_and(|found| found.is_dir())
    }

    /// Makes the hidden folder if need be, and waits until no other process uses it.
    pub fn lock(folder: &Path) -> io::Result<Self> {
        for _ in 0..MAX_LOCK_ATTEMPTS {
            match lock_once(&folder.join(STAGING_FOLDER)) {
                Ok(lock) => return Ok(Self { folder: folder.into(), _lock: lock }),
                Err(cause) if cause.kind() == ErrorKind::NotFound => {}
                Err(cause) => return Err(cause),
            }
        }
        Err(io::Error::other(format!("{STAGING_FOLDER} cannot be locked")))
    }

    pub fn journal_in(folder: &Path) -> Option<Journal> {
        let path = folder.join(STAGING_FOLDER).join(JOURNAL_FILE);
        if !is_ordinary_file(&path) {
            return None;
        }
        Journal::parse(&crate::read::bytes(&path).ok()?)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path of a file in the hidden folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(STAGING_FOLDER).join(name)
    }

    pub fn write_journal(&self, journal: &Journal) -> io::Result<()> {
        write_new(&self.path(JOURNAL_FILE), &serde_json::to_vec(journal)?, None)
    }

    /// Removes the hidden folder. The journal goes first, since it is no longer true once anything else has gone.
    pub fn remove(self) -> io::Result<()> {
        let hidden = self.folder.join(STAGING_FOLDER);
        let mut names = Vec::new();
        for entry in fs::read_dir(&hidden)? {
            names.push(entry?.file_name());
        }
        // The lock goes last, since another process may move in from then on.
        names.sort_by_key(|name| (name == LOCK_FILE, name != JOURNAL_FILE));
        for name in names {
            let path = hidden.join(name);
            if fs::symlink_metadata(&path)?.is_dir() {
                fs::remove_dir_all(&path)?;
            } else {
                remove_file(&path)?;
            }
        }
        before_step();
        match fs::remove_dir(&hidden) {
            Err(cause) if matches!(cause.kind(), ErrorKind::DirectoryNotEmpty | ErrorKind::NotFound) => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}

/// Fails with [`ErrorKind::NotFound`] if the last holder removed the folder meanwhile.
fn lock_once(hidden: &Path) -> io::Result<File> {
    before_step();
    if let Err(cause) = fs::create_dir(hidden)
        && cause.kind() != ErrorKind::AlreadyExists
    {
        return Err(cause);
    }
    let path = hidden.join(LOCK_FILE);
    let has_odd_lock = fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file());
    if !fs::symlink_metadata(hidden)?.is_dir() || has_odd_lock {
        return Err(io::Error::other(format!("{STAGING_FOLDER} is in the way, and is not Warren's")));
    }
    before_step();
    let lock = File::options().create(true).truncate(false).write(true).open(&path)?;
    if let Err(cause) = lock.lock()
        && cause.kind() != ErrorKind::Unsupported
    {
        return Err(cause);
    }
    if is_same_file(&lock.metadata()?, &fs::metadata(&path)?) {
        Ok(lock)
    } else {
        Err(ErrorKind::NotFound.into())
    }
}

#[cfg(unix)]
fn is_same_file(first: &fs::Metadata, second: &fs::Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    first.ino() == second.ino()
}

#[cfg(not(unix))]
fn is_same_file(first: &fs::Metadata, second: &fs::Metadata) -> bool {
    first.modified().ok() == second.modified().ok()
}

pub fn is_ordinary_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_file())
}

/// Writes a file that is not there yet, and waits until the disk has it.
pub fn write_new(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> io::Result<()> {
    before_step();
    let mut file = File::create_new(path)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    before_step();
    file.write_all(bytes)?;
    file.sync_all()
}

/// Gives a file a second name or, on a file system that cannot, a copy.
pub fn keep_copy(file: &Path, copy: &Path) -> io::Result<()> {
    before_step();
    if fs::hard_link(file, copy).is_err() {
        fs::copy(file, copy)?;
    }
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    before_step();
    fs::rename(from, to)
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    before_step();
    fs::remove_file(path)
}

/// Waits until the disk has a folder's list of files. Not every system can do that.
pub fn sync_folder(folder: &Path) {
    if let Err(cause) = File::open(folder).and_then(|folder| folder.sync_all()) {
        log::debug!("{} was not synced: {cause}", folder.display());
    }
}

#[cfg(test)]
thread_local! {
    /// How many more changes to the disk this thread makes before it stops as if it had been killed.
    pub static STEPS_LEFT: std::cell::Cell<usize> = const { std::cell::Cell::new(usize::MAX) };
}

/// Tests interrupt a save here, before each change to the disk.
fn before_step() {
    #[cfg(test)]
    match STEPS_LEFT.get().checked_sub(1) {
        Some(left) => STEPS_LEFT.set(left),
        None => std::panic::resume_unwind(Box::new("killed")),
    }
}
