//! The numbers and UUIDs that tie an LDtk file together. Each stays the same from one export to the next.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::foreign::Members;
use crate::formats::ldtk::kept::Kept;
use crate::hash;
use crate::project::Project;
use crate::rules::LdtkDice;

/// The one that was kept, or else one that follows from `key`.
pub fn iid(kept: Option<&Value>, key: &str) -> String {
    let made = || {
        let (high, low) = (hash::text(key), hash::combine(hash::text(key), 1));
        let parts = (
            high >> 32,
            high >> 16 & 0xffff,
            high & 0xfff,
            low >> 48 & 0x3fff | 0x8000,
            low & 0xffff_ffff_ffff,
        );
        format!("{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}", parts.0, parts.1, parts.2, parts.3, parts.4)
    };
    kept.and_then(Value::as_str).filter(|it| !it.is_empty()).map_or_else(made, String::from)
}

pub struct Uids {
    given: HashMap<String, u32>,
    taken: BTreeSet<u32>,
    /// New ones count up from here, past all that the imported file had.
    fresh: u32,
}

impl Uids {
    pub fn new(project: &Project, kept: &Kept) -> Self {
        let imported =
            project.rules.lists.iter().filter(|list| list.ldtk.is_some()).flat_map(|list| &list.rules);
        let fresh =
            kept.settings.get("nextUid").and_then(Value::as_u64).map_or(1, |it| it.min(1 << 30) as u32);
        Self { given: HashMap::new(), taken: imported.map(|rule| LdtkDice::uid(rule.id)).collect(), fresh }
    }

    /// The uid of whatever `key` stands for: that which it had, or else a new one.
    pub fn of(&mut self, key: String, kept: Option<&Members>) -> u32 {
        let own = kept.and_then(|it| it.get("uid")?.as_u64()).filter(|&it| it < 1 << 30).map(|it| it as u32);
        *self.given.entry(key).or_insert_with(|| {
            own.filter(|&uid| self.taken.insert(uid)).unwrap_or_else(|| {
                while !self.taken.insert(self.fresh) {
                    self.fresh += 1;
                }
                self.fresh
            })
        })
    }

    pub fn next(&self) -> u32 {
        self.taken.last().map_or(0, |last| last + 1).max(self.fresh)
    }
}
