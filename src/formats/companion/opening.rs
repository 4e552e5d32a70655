//! What opening found, which every later save starts from.

use std::collections::{HashMap, HashSet};

use super::host::Host;
use super::renaming::Renaming;
use super::store::Store;
use crate::id::{LayerId, LevelId};
use crate::project::Project;

/// The further layers that each layer of a level is dealt onto, from the bottom up.
pub type Parts = HashMap<LayerId, Vec<LayerId>>;

#[derive(Debug)]
pub struct Opening {
    pub store: Store,
    /// The project as the format read it.
    pub read: Project,
    /// From the ids in `read` to those that the companion has.
    pub renaming: Renaming,
    /// `read`, with the companion's ids.
    pub baseline: Project,
    /// The project as it was opened, companion and all.
    pub lifted: Project,
    /// The parts among the layers of `baseline`.
    pub parts: HashMap<LevelId, Parts>,
    /// The levels of `lifted` that only the companion holds.
    pub further_levels: HashSet<LevelId>,
}

impl Opening {
    /// Whether a level is in the other editor's files, and not only in the companion.
    pub fn has_file(&self, level: LevelId, host: &Host) -> bool {
        if host.is_lone_map() {
            self.baseline.level(level).is_some()
        } else {
            !self.further_levels.contains(&level)
        }
    }

    /// Whether a level that is as it was opened still comes out the same in the files.
    pub fn has_same_definitions(&self, project: &Project) -> bool {
        let opened = &self.lifted;
        project.rules == opened.rules
            && project.seamless == opened.seamless
            && project.kinds == opened.kinds
            && project.tilesets == opened.tilesets
            && project.enums == opened.enums
            && project.level_fields == opened.level_fields
    }
}
