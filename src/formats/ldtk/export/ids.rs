//! The uids (numbers) and iids (UUIDs) that tie an LDtk file together. Each stays the same from one export to the next.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::formats::ldtk::metadata::Metadata;
use crate::formats::shared::Members;
use crate::hash;
use crate::project::Project;
use crate::rules::LdtkDice;

/// An imported uid is trusted only below this, so that counting on from it cannot overflow.
const UID_LIMIT: u64 = 1 << 30;

/// A version 4 UUID that follows from `key`.
pub fn hashed_iid(key: &str) -> String {
    let high = hash::text(key);
    let low = hash::combine(high, 1);
    format!(
        "{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}",
        high >> 32,
        high >> 16 & 0xffff,
        high & 0xfff,
        low >> 48 & 0x3fff | 0x8000,
        low & 0xffff_ffff_ffff,
    )
}

/// The imported iid, or else one that follows from `key`.
pub fn iid(imported: Option<&Value>, key: &str) -> String {
    match imported.and_then(Value::as_str) {
        Some(iid) if !iid.is_empty() => iid.into(),
        _ => hashed_iid(key),
    }
}

pub struct Uids {
    given: HashMap<String, u32>,
    taken: BTreeSet<u32>,
    /// New uids count up from here, which starts past all that the imported file had.
    fresh: u32,
}

impl Uids {
    pub fn new(project: &Project, metadata: &Metadata) -> Self {
        let imported_lists = project.rules.lists.iter().filter(|list| list.ldtk.is_some());
        let taken = imported_lists.flat_map(|list| &list.rules).map(|rule| LdtkDice::uid(rule.id)).collect();
        let next_uid = metadata.settings.get("nextUid").and_then(Value::as_u64);
        Self { given: HashMap::new(), taken, fresh: next_uid.map_or(1, |uid| uid.min(UID_LIMIT) as u32) }
    }

    /// The uid of whatever `key` stands for in this export: the one in its metadata, or else a new one.
    pub fn of(&mut self, key: String, metadata: Option<&Members>) -> u32 {
        if let Some(&uid) = self.given.get(&key) {
            return uid;
        }
        let uid = match metadata.and_then(|metadata| metadata.get("uid")?.as_u64()) {
            Some(imported) if imported < UID_LIMIT && !self.taken.contains(&(imported as u32)) => {
                imported as u32
            }
            _ => self.first_unused(),
        };
        self.taken.insert(uid);
        self.given.insert(key, uid);
        uid
    }

    fn first_unused(&mut self) -> u32 {
        while self.taken.contains(&self.fresh) {
            self.fresh += 1;
        }
        self.fresh
    }

    /// The uid from which LDtk should count on.
    pub fn next(&self) -> u32 {
        self.taken.last().map_or(0, |last| last + 1).max(self.fresh)
    }
}
