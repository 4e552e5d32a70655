//! How one thing in Warren differs from the same thing as another editor's file holds it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::formats::shared::{Members, name_hash};

/// These members are objects whose own members are compared one by one.
const NESTED_KEYS: [&str; 9] =
    ["fields", "settings", "tiles", "enums", "level_fields", "terrains", "slots", "groups", "lists"];
/// The file's lists of rules are long, so only their digests are kept.
const DIGESTED_KEY: &str = "lists";
/// Other editors write fewer decimals than Warren has.
const TOLERANCE: f64 = 1e-4;

/// The members that differ, spelt as in a project file. Where the other file no longer has what `file` says,
/// a colleague has changed it, and their value counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Patch {
    /// The values in Warren. A member that only `file` has is unset in Warren.
    #[serde(skip_serializing_if = "Members::is_empty")]
    pub warren: Members,
    /// The values that the other file had when it was saved.
    #[serde(skip_serializing_if = "Members::is_empty")]
    pub file: Members,
}

impl Patch {
    pub fn between(warren: &Members, file: &Members) -> Self {
        let mut patch = Self::default();
        for key in all_keys(warren, file) {
            if !NESTED_KEYS.contains(&key.as_str()) {
                patch.note(key, warren.get(key), file.get(key), false);
                continue;
            }
            let inner_warren = object_in(warren, key);
            let inner_file = object_in(file, key);
            let mut inner = Self::default();
            for name in all_keys(&inner_warren, &inner_file) {
                inner.note(name, inner_warren.get(name), inner_file.get(name), key == DIGESTED_KEY);
            }
            if !inner.warren.is_empty() {
                patch.warren.insert(key.clone(), inner.warren.into());
            }
            if !inner.file.is_empty() {
                patch.file.insert(key.clone(), inner.file.into());
            }
        }
        patch
    }

    fn note(&mut self, key: &str, warren: Option<&Value>, file: Option<&Value>, is_digested: bool) {
        if are_same(warren, file) {
            return;
        }
        if let Some(value) = warren {
            self.warren.insert(key.into(), value.clone());
        }
        if let Some(value) = file {
            self.file.insert(key.into(), as_recorded(value, is_digested));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.warren.is_empty() && self.file.is_empty()
    }

    /// Gives `members` Warren's values, and returns the names of those that a colleague has changed.
    pub fn apply(&self, members: &mut Members) -> Vec<String> {
        let mut conflicts = Vec::new();
        for key in all_keys(&self.warren, &self.file) {
            if !NESTED_KEYS.contains(&key.as_str()) {
                self.apply_one(key, members, false, &mut conflicts);
                continue;
            }
            let inner = Self { warren: object_in(&self.warren, key), file: object_in(&self.file, key) };
            let mut inner_members = object_in(members, key);
            for name in all_keys(&inner.warren, &inner.file) {
                inner.apply_one(name, &mut inner_members, key == DIGESTED_KEY, &mut conflicts);
            }
            members.insert(key.clone(), inner_members.into());
        }
        conflicts
    }

    fn apply_one(&self, key: &str, members: &mut Members, is_digested: bool, conflicts: &mut Vec<String>) {
        let current = members.get(key).map(|value| as_recorded(value, is_digested));
        if !are_same(current.as_ref(), self.file.get(key)) {
            conflicts.push(key.into());
        } else if let Some(value) = self.warren.get(key) {
            members.insert(key.into(), value.clone());
        } else {
            members.shift_remove(key);
        }
    }
}

fn all_keys<'a>(first: &'a Members, second: &'a Members) -> impl Iterator<Item = &'a String> {
    first.keys().chain(second.keys().filter(|key| !first.contains_key(*key)))
}

/// A copy of the member that is an object, or else an empty one.
pub fn object_in(members: &Members, key: &str) -> Members {
    members.get(key).and_then(Value::as_object).cloned().unwrap_or_default()
}

fn as_recorded(value: &Value, is_digested: bool) -> Value {
    if is_digested { json!({"digest": name_hash(&value.to_string())}) } else { value.clone() }
}

pub fn are_same(first: Option<&Value>, second: Option<&Value>) -> bool {
    match (first, second) {
        (Some(Value::Number(first)), Some(Value::Number(second))) if first.is_f64() && second.is_f64() => {
            first
                .as_f64()
                .zip(second.as_f64())
                .is_some_and(|(first, second)| (first - second).abs() < TOLERANCE)
        }
        (Some(Value::Array(first)), Some(Value::Array(second))) => {
            first.len() == second.len()
                && first.iter().zip(second).all(|(first, second)| are_same(Some(first), Some(second)))
        }
        (Some(Value::Object(first)), Some(Value::Object(second))) => {
            all_keys(first, second).all(|key| are_same(first.get(key), second.get(key)))
        }
        _ => first == second,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn members(value: Value) -> Members {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn warrens_values_return_except_where_a_colleague_changed_the_file() {
        let warren = members(
            json!({"at": [1.0, 2.0], "fields": {"to": {"point": [1, 2]}, "from": {"point": [0, 0]}}}),
        );
        let file =
            members(json!({"at": [1.00001, 2.0], "sprite": "a", "fields": {"to": "1,2", "from": "0,0"}}));
        let patch = Patch::between(&warren, &file);
        assert!(!patch.warren.contains_key("at"));

        let mut edited =
            members(json!({"at": [5.0, 2.0], "sprite": "a", "fields": {"to": "home", "from": "0,0"}}));
        assert_eq!(patch.apply(&mut edited), ["to"]);
        assert_eq!(
            edited,
            members(json!({"at": [5.0, 2.0], "fields": {"to": "home", "from": {"point": [0, 0]}}}))
        );
    }
}
