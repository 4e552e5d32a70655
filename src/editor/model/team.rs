//! What the Search and Changes panels show, and what they ask for.

use std::sync::Arc;

use crate::diff::Change;
use crate::formats::merge::{Conflict, Side};
use crate::git::ConflictedFile;
use crate::grid::Cell;
use crate::id::LevelId;
use crate::paint::{Hit, Query};
use crate::project::Project;

pub enum SearchAction {
    Find(Query),
    Replace { old: Query, new: Query },
}

pub struct Found {
    /// The project's revision that was searched.
    pub revision: u64,
    pub hits: Vec<Hit>,
}

pub enum ChangesAction {
    /// `file` and `conflict` are indices.
    Take {
        file: usize,
        conflict: usize,
        side: Side,
    },
    Close,
}

/// The project as it is set beside another version of it.
#[derive(Clone)]
pub struct Comparison {
    /// What the other version is, such as "the last commit".
    pub title: String,
    pub other: Arc<Project>,
    pub changes: Vec<Change>,
}

/// The project's files that git has in conflict.
#[derive(Clone)]
pub struct Conflicts {
    pub files: Vec<ConflictedFile>,
    /// For each file, where each of its conflicts is on the map, if anywhere.
    pub spots: Vec<Vec<Option<ConflictSpot>>>,
}

#[derive(Clone)]
pub struct ConflictSpot {
    pub level: LevelId,
    pub cells: Vec<Cell>,
}

impl Conflicts {
    /// Each conflict, with the index of its file and its own.
    pub fn all(&self) -> impl Iterator<Item = ([usize; 2], &Conflict)> {
        self.files.iter().enumerate().flat_map(|(file_index, file)| {
            file.conflicts.iter().enumerate().map(move |(index, conflict)| ([file_index, index], conflict))
        })
    }
}
