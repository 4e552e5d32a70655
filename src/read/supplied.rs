//! A game's own files, for the time that one project is being loaded.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::disk::{ensure_within, max_bytes_of};
use super::paths::{name_of, rooted};
use crate::error::{Context, Result, error};

pub type ReadFile = dyn Fn(&str) -> io::Result<Vec<u8>> + Send + Sync;
type Answer = Arc<io::Result<Vec<u8>>>;

pub struct SuppliedFiles {
    read: Arc<ReadFile>,
    /// Every file in order, if the game has said which there are.
    listing: Option<Vec<PathBuf>>,
    /// The importers look for a file before they read it, and the game is asked only once.
    answers: Mutex<HashMap<String, Answer>>,
}

impl SuppliedFiles {
    pub fn new(read: Arc<ReadFile>, names: Option<&[String]>) -> Self {
        let listing = names.map(|names| {
            let mut paths: Vec<_> = names.iter().map(|name| rooted(Path::new(name))).collect();
            paths.sort();
            paths.dedup();
            paths
        });
        Self { read, listing, answers: Mutex::default() }
    }

    /// The spelling in which the reader is asked for a path.
    pub fn name_of(path: impl AsRef<Path>) -> String {
        name_of(path.as_ref())
    }

    fn answers(&self) -> MutexGuard<'_, HashMap<String, Answer>> {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, path: &Path) -> Answer {
        let name = name_of(path);
        if let Some(known) = self.answers().get(&name) {
            return known.clone();
        }
        let answer = Arc::new((self.read)(&name));
        self.answers().insert(name, answer.clone());
        answer
    }

    pub(super) fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        match &*self.answer(path) {
            Ok(bytes) => {
                ensure_within(bytes.len() as u64, max_bytes_of(path)).in_file(path)?;
                Ok(bytes.clone())
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => Err("there is no such file").in_file(path),
            Err(cause) => Err(cause).in_file(path),
        }
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        !matches!(&*self.answer(path), Err(cause) if cause.kind() == ErrorKind::NotFound)
    }

    fn listing(&self) -> Result<&[PathBuf]> {
        let listing = self.listing.as_deref();
        listing
            .ok_or_else(|| error!("it finds its maps by listing a folder, which needs Files::with_listing"))
    }

    pub(super) fn files_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.listing()?.iter().filter(|file| file.parent() == Some(folder)).cloned().collect())
    }

    /// The files at any depth in a folder, in order, without the hidden ones.
    pub fn visible_files_under(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let is_visible = |within: &Path| within.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
        let files = self.listing()?.iter().filter(|file| file.strip_prefix(folder).is_ok_and(is_visible));
        Ok(files.cloned().collect())
    }
}
