//! What a format tells the merge of its trees, and how two trees are compared.

use serde_json::Value;

use super::conflict::Place;
use super::sides::Sides;
use super::tree::Merger;
use crate::error::Result;

/// Numbers that differ by less than this are the same but for rounding.
const TOLERANCE: f64 = 1e-7;

/// `key` is that of the member which a value is, or is an item of.
pub trait Schema {
    /// What tells an item from the others of its list. A list whose items have nothing of the kind is one thing.
    fn identity(&self, key: &str, item: &Value) -> Option<String>;

    /// Adds an item to the place that conflicts within it are named by.
    fn enter(&self, key: &str, item: &Value, place: &mut Place);

    /// Whether a member follows from others, so that it is no change of its own and never conflicts.
    fn is_derived(&self, key: &str) -> bool;

    /// The members, this one first, that are one thing together, such as x and y.
    fn together(&self, _key: &str) -> &'static [&'static str] {
        &[]
    }

    /// Whether the keys of an object are the designer's own names. It may be left out when it is empty.
    fn has_own_names(&self, _key: &str) -> bool {
        false
    }

    /// Merges a value that both sides have changed, if it needs more than the usual steps. A side that lacks it has
    /// null. `owner` is the key of the object that it is a member of, or is empty for an item of a list.
    fn merge_specially(
        &self,
        owner: &str,
        key: &str,
        sides: Sides<&Value>,
        merger: &mut Merger,
    ) -> Option<Result<Value>>;
}

/// Whether two values differ only in what is derived, in rounding, or in leaving out what is empty.
pub fn is_same(schema: &dyn Schema, key: &str, first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Object(own), Value::Object(other)) => {
            let has_own_names = schema.has_own_names(key);
            let mut keys = own.keys().chain(other.keys().filter(|key| !own.contains_key(*key)));
            keys.all(|key| {
                (!has_own_names && schema.is_derived(key)) || is_same(schema, key, &first[key], &second[key])
            })
        }
        (Value::Array(own), Value::Array(other)) => {
            own.len() == other.len()
                && own.iter().zip(other).all(|(own, other)| is_same(schema, key, own, other))
        }
        (Value::Number(_), Value::Number(_)) if first.is_f64() || second.is_f64() => {
            first.as_f64().zip(second.as_f64()).is_some_and(|(own, other)| (own - other).abs() < TOLERANCE)
        }
        (Value::Null, Value::Array(list)) | (Value::Array(list), Value::Null) => list.is_empty(),
        _ => first == second,
    }
}

/// The items of a list. Any other value has none.
pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The items of a member that is a list. It adds no member.
pub fn items_mut<'a>(owner: &'a mut Value, key: &str) -> &'a mut [Value] {
    owner.get_mut(key).and_then(Value::as_array_mut).map_or(&mut [], Vec::as_mut_slice)
}

/// A member as text, unless it is missing.
pub fn text_in(owner: &Value, key: &str) -> Option<String> {
    match &owner[key] {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}
