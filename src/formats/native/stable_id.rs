//! How a file stores the id of a terrain, a slot, an entity kind or a field definition.
//!
//! Such an id starts as the hash of a name, so a file stores it only where it differs, as it does after a rename.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, error};
use crate::id::KindId;

/// Sixteen hex digits, which stay the same through a rename. Without them, the id follows from the name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct StableId(pub u64);

/// The stored ids of some slots or fields, by their names.
pub type StableIds = BTreeMap<String, StableId>;

// The four types of id are hashed and written alike, so `KindId` stands for them all here.
impl StableId {
    /// What to store for something that has this id and this name.
    pub fn of(id: u64, name: &str) -> Option<Self> {
        (id != KindId::from_name(name).0).then_some(Self(id))
    }

    /// The id of something that a file names. `all_stored` are the ids that the file gives to others of its type.
    pub fn resolve(stored: Option<Self>, name: &str, all_stored: &HashSet<Self>) -> u64 {
        match stored {
            Some(Self(id)) => id,
            None => KindId::unused(name, |id| all_stored.contains(&Self(id.0))).0,
        }
    }
}

impl TryFrom<String> for StableId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let id = KindId::parse(&text).ok_or_else(|| error!("the id \"{text}\" is not sixteen hex digits"))?;
        Ok(Self(id.0))
    }
}

impl From<StableId> for String {
    fn from(id: StableId) -> Self {
        KindId(id.0).to_string()
    }
}
