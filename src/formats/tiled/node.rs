//! A node is any object of a Tiled file (a map, a layer, a tileset, an object) in the shape of Tiled's JSON.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Context, Result, error};
use crate::formats::shared::{Members, Named, json};

pub type Node = Members;

/// The members of a JSON object, without those that are null or an empty list. An empty `objects` stays.
pub fn node(object: Value) -> Node {
    let Value::Object(mut members) = object else { return Node::new() };
    members.retain(|key, value| match value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty() || key == "objects",
        _ => true,
    });
    members
}

/// A whole number is written as an integer, which is all that some loaders take.
pub fn number(value: f64) -> Value {
    // Cells and pixels do not divide evenly, which leaves a trace in the last digits.
    let rounded = (value * 1e8).round() / 1e8;
    let value = if (rounded - value).abs() < 1e-10 {
        rounded
    } else {
        format!("{value:.14e}").parse().unwrap_or(value)
    };
    if value.fract() == 0.0 { (value as i64).into() } else { value.into() }
}

/// The items of a member that is a list. There are none if it is missing or anything else.
pub fn items<'a>(node: &'a Node, key: &str) -> &'a [Value] {
    node.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The objects in a member that is a list.
pub fn children_mut<'a>(node: &'a mut Node, key: &str) -> impl Iterator<Item = &'a mut Node> + use<'a> {
    let items = node.get_mut(key).and_then(Value::as_array_mut);
    items.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// The text of a member. It is empty if the member is missing or anything else.
pub fn text_of<'a>(node: &'a Node, key: &str) -> &'a str {
    node.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// Whether a node has this member with this text.
pub fn has_text(node: &Node, key: &str, text: &str) -> bool {
    node.get(key).is_some_and(|value| value == text)
}

/// Reading takes members out of a node. What is left is what Warren does not know, and is written back on export.
pub trait Take {
    fn take_optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>>;

    fn take_or_default<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T> {
        Ok(self.take_optional(key)?.unwrap_or_default())
    }

    fn take_required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T> {
        self.take_optional(key)?.ok_or_else(|| error!("\"{key}\" is missing"))
    }

    /// Takes a setting. A word for the default stays, and so does one that Warren does not know.
    fn take_word<T: Named + Default>(&mut self, key: &str) -> T;

    /// Drops members that an export writes anew.
    fn discard(&mut self, keys: &[&str]);
}

impl Take for Node {
    fn take_optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.shift_remove(key).unwrap_or_default();
        json::from_value(value).within(|| format!("\"{key}\""))
    }

    fn take_word<T: Named + Default>(&mut self, key: &str) -> T {
        let setting = T::from_name(text_of(self, key)).unwrap_or_default();
        if setting != T::default() {
            self.shift_remove(key);
        }
        setting
    }

    fn discard(&mut self, keys: &[&str]) {
        self.retain(|key, _| !keys.contains(&key.as_str()));
    }
}
