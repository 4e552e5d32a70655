//! The numbers that tie an LDtk file together. Each stays the same from one export, or one save, to the next.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::formats::ldtk::metadata::Metadata;
use crate::formats::shared::Members;
use crate::project::Project;
use crate::rules::LdtkDice;

/// A file's counter is trusted only up to this, so that counting on from it cannot overflow.
const MAX_COUNTER: u64 = 1 << 31;

#[derive(Clone, Debug)]
pub struct Uids {
    given: HashMap<String, u32>,
    /// The uids that rules have from their ids.
    of_rules: BTreeSet<u32>,
    /// New uids count up from here, which starts past all that the imported file had.
    fresh: u32,
    /// The uid from which LDtk should count on.
    next: u32,
}

impl Uids {
    pub fn new(metadata: &Metadata) -> Self {
        let counter = metadata.settings.get("nextUid").and_then(Value::as_u64);
        let fresh = counter.map_or(1, |uid| uid.min(MAX_COUNTER) as u32);
        Self { given: HashMap::new(), of_rules: BTreeSet::new(), fresh, next: fresh }
    }

    /// Keeps new uids apart from those that the project's rules may be written with.
    pub fn avoid_rules_of(&mut self, project: &Project) {
        let lists = project.rules.lists.iter().filter(|list| list.ldtk.is_some());
        self.of_rules = lists.flat_map(|list| &list.rules).map(|rule| LdtkDice::uid(rule.id)).collect();
    }

    /// The uid of whatever `key` stands for: the one in its metadata, or else a new one.
    pub fn of(&mut self, key: String, metadata: Option<&Members>) -> u32 {
        if let Some(imported) = metadata.and_then(uid_in) {
            return self.reserve(imported);
        }
        if let Some(&uid) = self.given.get(&key) {
            return uid;
        }
        while self.of_rules.contains(&self.fresh) {
            self.fresh += 1;
        }
        let uid = self.fresh;
        self.fresh += 1;
        self.given.insert(key, uid);
        self.reserve(uid)
    }

    /// Gives `key` the uid that an earlier save wrote for it, unless it has one already or that one is taken.
    pub fn prefer(&mut self, key: &str, earlier: Option<u32>) {
        let Some(uid) = earlier else { return };
        let is_taken = self.of_rules.contains(&uid) || self.given.values().any(|&given| given == uid);
        if !is_taken && !self.given.contains_key(key) {
            self.given.insert(key.into(), uid);
            self.reserve(uid);
        }
    }

    /// Notes that a uid is in use, and returns it.
    pub fn reserve(&mut self, uid: u32) -> u32 {
        self.next = self.next.max(uid.saturating_add(1));
        uid
    }

    pub fn next(&self) -> u32 {
        self.next
    }
}

pub fn uid_in(metadata: &Members) -> Option<u32> {
    metadata.get("uid")?.as_u64()?.try_into().ok()
}
