//! LDtk's iids, which are UUIDs. One that Warren makes for a level or an entity starts with that thing's id, so
//! the id is the same when the file is opened again.

use crate::hash;
use crate::id::{EntityId, LevelId};

const ID_DIGITS: usize = 8;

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

pub fn new_level_iid(level: LevelId) -> String {
    format!("{level}{}", &hashed_iid(&format!("level {level}"))[ID_DIGITS..])
}

pub fn new_entity_iid(level: LevelId, entity: EntityId) -> String {
    format!("{entity}{}", &hashed_iid(&format!("entity {entity} of {level}"))[ID_DIGITS..])
}

pub fn level_id(iid: &str) -> LevelId {
    let stated = own_digits(iid).map(LevelId::named);
    stated.filter(|&id| new_level_iid(id) == iid).unwrap_or_else(|| LevelId::named(iid))
}

pub fn entity_id(level: LevelId, iid: &str) -> EntityId {
    let stated = own_digits(iid).map(EntityId::named);
    stated.filter(|&id| new_entity_iid(level, id) == iid).unwrap_or_else(|| EntityId::named(iid))
}

/// The digits that may be an id. LDtk's own iids are of version 1.
fn own_digits(iid: &str) -> Option<&str> {
    let is_version_4 = iid.split('-').nth(2)?.starts_with('4');
    iid.get(..ID_DIGITS).filter(|_| is_version_4)
}
