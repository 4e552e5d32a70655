//! A game's own way to read its files.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, ErrorKind};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use crate::error::{Context, Error};
use crate::read::{self, ReadFile, Storage, SuppliedFiles};

/// Where a game's files come from: memory, an archive, or anything else that gives bytes for a path.
/// Loading through it touches neither the disk nor the current directory.
///
/// ```
/// let files = warren::Files::from_bytes([("levels/first.txt", "....\n....\n")]);
/// let map = warren::Map::open_in(&files, "levels/first.txt")?;
/// assert!(map.terrain(1, 1).is_some());
/// # Ok::<(), warren::Error>(())
/// ```
pub struct Files {
    /// Warren keeps nothing from a load in which the reader panics.
    read: AssertUnwindSafe<Arc<ReadFile>>,
    listing: Option<Arc<[String]>>,
}

impl Files {
    /// Reads each file with a function, which may be called on any thread.
    ///
    /// Its paths have forward slashes, and are relative to the same place as the path that is opened. One starts with `..`
    /// or `/` only if a file names it so. Some files are merely looked for, so the function must answer with
    /// [`ErrorKind::NotFound`] where there is none.
    pub fn new(read: impl Fn(&str) -> io::Result<Vec<u8>> + Send + Sync + 'static) -> Self {
        Self { read: AssertUnwindSafe(Arc::new(read)), listing: None }
    }

    /// Files that are in memory, each with its path. They are their own listing.
    pub fn from_bytes<Name, Bytes>(files: impl IntoIterator<Item = (Name, Bytes)>) -> Self
    where
        Name: AsRef<str>,
        Bytes: AsRef<[u8]> + Send + Sync + 'static,
    {
        let named = files.into_iter().map(|(path, bytes)| (SuppliedFiles::name_of(path.as_ref()), bytes));
        let contents: HashMap<_, _> = named.collect();
        let paths: Vec<_> = contents.keys().cloned().collect();
        let read = move |path: &str| match contents.get(path) {
            Some(bytes) => Ok(bytes.as_ref().to_vec()),
            None => Err(ErrorKind::NotFound.into()),
        };
        Self::new(read).with_listing(paths)
    }

    /// Says which files there are. Tiled needs that to find the maps of a project or of a world's patterns, and the
    /// `.tiled-project` above a map, which has its classes and enums.
    #[must_use]
    pub fn with_listing(self, paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { listing: Some(paths.into_iter().map(Into::into).collect()), ..self }
    }

    /// Does some loading from these files. An error names them as the game does.
    pub(super) fn load<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let files = SuppliedFiles::new(self.read.0.clone(), self.listing.as_deref());
        Storage::Supplied(Arc::new(files)).run(work).or_else(|problem| {
            let cause = Err(Error::new(read::as_supplied(problem.cause())));
            match problem.file() {
                Some(file) => cause.in_file(SuppliedFiles::name_of(file)),
                None => cause,
            }
        })
    }
}

impl Clone for Files {
    fn clone(&self) -> Self {
        Self { read: AssertUnwindSafe(self.read.0.clone()), listing: self.listing.clone() }
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").field("listing", &self.listing).finish_non_exhaustive()
    }
}
