//! What is left open when the files have changed and the designer keeps their own work.
//!
//! A project of many maps is seldom changed in the same place by two people. Keeping all of the older project would
//! take back a colleague's work on maps that the designer never touched.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use crate::project::Project;

/// Each level, tileset and kind that differs between `saved` and `mine` is mine, whole. The others are theirs.
/// If those do not fit together, all of it is mine.
pub fn merge(saved: &Project, mine: &Project, theirs: &Project) -> Project {
    let mut levels = merge_lists(&saved.levels, &mine.levels, &theirs.levels, |level| level.id);
    levels.retain(|level| theirs.level(level.id).is_some() || !saved.levels.contains(level));
    // A tileset or a kind that they have removed stays, since one of my levels may use it.
    let tilesets = merge_lists(&saved.tilesets, &mine.tilesets, &theirs.tilesets, |tileset| tileset.id);
    let kinds = merge_lists(&saved.kinds, &mine.kinds, &theirs.kinds, |kind| kind.id);
    let merged = Project {
        levels,
        tilesets: Arc::new(tilesets),
        kinds: Arc::new(kinds),
        rules: choose(&saved.rules, &mine.rules, &theirs.rules),
        enums: choose(&saved.enums, &mine.enums, &theirs.enums),
        level_fields: choose(&saved.level_fields, &mine.level_fields, &theirs.level_fields),
        templates: choose(&saved.templates, &mine.templates, &theirs.templates),
        stamps: choose(&saved.stamps, &mine.stamps, &theirs.stamps),
        sounds: choose(&saved.sounds, &mine.sounds, &theirs.sounds),
        exports: choose(&saved.exports, &mine.exports, &theirs.exports),
        seamless: choose(&saved.seamless, &mine.seamless, &theirs.seamless),
        has_file_per_level: mine.has_file_per_level,
        foreign: choose(&saved.foreign, &mine.foreign, &theirs.foreign),
    };
    if merged.validate().is_ok() { merged } else { mine.clone() }
}

fn choose<T: Clone + PartialEq>(saved: &T, mine: &T, theirs: &T) -> T {
    if mine == saved { theirs.clone() } else { mine.clone() }
}

/// My items in my order, and then those that they have added.
fn merge_lists<T: Clone + PartialEq, Id: Eq + Hash>(
    saved: &[T],
    mine: &[T],
    theirs: &[T],
    id_of: fn(&T) -> Id,
) -> Vec<T> {
    let saved_by_id: HashMap<_, _> = saved.iter().map(|item| (id_of(item), item)).collect();
    let mut theirs_by_id: HashMap<_, _> = theirs.iter().map(|item| (id_of(item), item)).collect();
    let mut merged = Vec::new();
    for item in mine {
        let id = id_of(item);
        merged.push(match (saved_by_id.get(&id), theirs_by_id.remove(&id)) {
            (Some(&saved), Some(theirs)) => choose(saved, item, theirs),
            _ => item.clone(),
        });
    }
    for item in theirs {
        let id = id_of(item);
        if theirs_by_id.contains_key(&id) && !saved_by_id.contains_key(&id) {
            merged.push(item.clone());
        }
    }
    merged
}
