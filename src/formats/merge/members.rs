//! Reads the members of a tree.

use serde_json::Value;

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
