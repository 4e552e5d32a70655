//! What each of a project's files held at the opening and after the last save, and what a save must therefore write.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commit::FileWrite;
use crate::error::{Context, Result};
use crate::formats::shared::{Changes, FileChange, SourceFile, has_extension};
use crate::hash;

#[derive(Clone, Debug)]
enum Contents {
    Absent,
    Text(SourceFile),
    Bytes(Arc<[u8]>),
}

/// The bytes of a file, if it is there.
fn on_disk(path: &Path) -> Result<Option<Vec<u8>>> {
    if path.try_exists().in_file(path)? { crate::read::bytes(path).map(Some) } else { Ok(None) }
}

impl Contents {
    fn after(change: &FileChange) -> Self {
        match change {
            FileChange::Edited(bytes) | FileChange::Created(bytes) => Self::Bytes(bytes.as_slice().into()),
            FileChange::Removed => Self::Absent,
        }
    }

    fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Absent => None,
            Self::Text(file) => Some(file.bytes()),
            Self::Bytes(bytes) => Some(Cow::Borrowed(bytes)),
        }
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(hash::bytes(&self.bytes()?))
    }

    fn shared_bytes(&self) -> Option<Arc<[u8]>> {
        match self {
            Self::Bytes(bytes) => Some(bytes.clone()),
            Self::Absent | Self::Text(_) => self.bytes().map(Arc::from),
        }
    }

    fn is(&self, found: Option<&[u8]>) -> bool {
        self.bytes().as_deref() == found
    }
}

#[derive(Clone, Debug)]
struct KnownFile {
    /// What the file held before any save. It gets this back once no edit reaches it.
    original: Contents,
    latest: Contents,
}

#[derive(Clone, Debug, Default)]
pub struct KnownFiles(BTreeMap<PathBuf, KnownFile>);

/// The work of one save.
#[derive(Default)]
pub struct Plan {
    pub writes: Vec<FileWrite>,
    /// Those of the writes that would replace what another program has put there.
    pub changed_by_others: Vec<PathBuf>,
    /// The files as they are once the writes are done.
    pub known: KnownFiles,
}

impl KnownFiles {
    pub fn new<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Self {
        let mut known = BTreeMap::new();
        for file in files {
            let contents = Contents::Text(file.clone());
            known.insert(file.path.clone(), KnownFile { original: contents.clone(), latest: contents });
        }
        Self(known)
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.keys()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    /// The files that no longer hold what was read or last saved.
    pub fn changed_on_disk(&self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, file) in &self.0 {
            if !on_disk(path).is_ok_and(|found| file.latest.is(found.as_deref())) {
                changed.push(path.clone());
            }
        }
        changed
    }

    /// A number that stands for the latest contents. Images do not count, since a new opening would not list them.
    pub fn fingerprint(&self) -> u64 {
        let texts = self.0.iter().filter(|(path, _)| !has_extension(path, "png"));
        texts.filter_map(|(_, file)| file.latest.fingerprint()).fold(0, hash::combine)
    }

    /// `changes` are counted from the opening, so a file that they do not name must have its original contents.
    pub fn plan(&self, changes: &Changes) -> Result<Plan> {
        let mut plan = Plan::default();
        for (path, file) in &self.0 {
            let wanted = changes.get(path).map_or_else(|| file.original.clone(), Contents::after);
            plan.add(path, file, on_disk(path)?.as_deref(), wanted);
        }
        for (path, change) in changes.iter().filter(|(path, _)| !self.contains(path)) {
            let found = on_disk(path)?;
            let original = found.as_deref().map_or(Contents::Absent, |bytes| Contents::Bytes(bytes.into()));
            let file = KnownFile { original, latest: Contents::Absent };
            plan.add(path, &file, found.as_deref(), Contents::after(change));
        }
        Ok(plan)
    }
}

impl Plan {
    fn add(&mut self, path: &Path, file: &KnownFile, found: Option<&[u8]>, wanted: Contents) {
        if !wanted.is(found) {
            if !file.latest.is(found) {
                self.changed_by_others.push(path.into());
            }
            let bytes = wanted.shared_bytes();
            self.writes.push(FileWrite { path: path.into(), before: found.map(hash::bytes), bytes });
        }
        let is_gone_again = matches!((&file.original, &wanted), (Contents::Absent, Contents::Absent));
        if !is_gone_again {
            self.known.0.insert(path.into(), KnownFile { original: file.original.clone(), latest: wanted });
        }
    }
}
