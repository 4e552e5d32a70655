//! What a field's own type does not tell of the property that it is written as.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::foreign::Foreign;
use crate::formats::tiled::node::Node;
use crate::formats::tiled::notes;

const NOTE: &str = "properties";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spelling {
    /// The field's name.
    pub name: String,
    /// Tiled's name for the type, such as `int` or `list`.
    #[serde(rename = "type")]
    pub value_type: String,
    /// The name of the enum.
    #[serde(rename = "propertytype", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
}

/// The spellings of one map, object or tile. Most fields need none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spellings(BTreeMap<String, Spelling>);

impl Spellings {
    /// Those that reading noted in an owner's foreign data.
    pub fn of(foreign: &Foreign) -> Self {
        let mut spellings = Self::default();
        for noted in notes::get(foreign, NOTE).and_then(Value::as_array).into_iter().flatten() {
            if let Ok(spelling) = Spelling::deserialize(noted) {
                spellings.add(spelling);
            }
        }
        spellings
    }

    pub fn note_in(&self, owner: &mut Node) {
        let list: Vec<_> =
            self.0.values().filter_map(|spelling| serde_json::to_value(spelling).ok()).collect();
        if !list.is_empty() {
            notes::put(owner, NOTE, json!(list));
        }
    }

    pub fn add(&mut self, spelling: Spelling) {
        self.0.insert(spelling.name.clone(), spelling);
    }

    /// Adds others, which replace those of the same name.
    pub fn extend(&mut self, others: Self) {
        self.0.extend(others.0);
    }

    pub fn get(&self, name: &str) -> Option<&Spelling> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Spelling> {
        self.0.values()
    }
}
