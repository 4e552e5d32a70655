//! The three-way patch of a JSON value: what differs between two descriptions of it is changed in the file's text.
//!
//! `before` and `after` come from the same writer. Whatever they agree on, or neither mentions, stays as it is.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::json_text::{Container, Entry, JsonText};
use super::members::Members;
use crate::error::Result;

/// What a patch needs to know of a format. `key` is that of the member which the value is, or is an item of.
pub trait JsonStyle {
    /// The text of a new value, which begins on a line with this indentation.
    fn write(&self, key: &str, value: &Value, indentation: &str) -> String;

    /// What tells an item from the others of its list, such as its id. Without it, items are matched by their place.
    fn identity(&self, key: &str, item: &Value) -> Option<String>;

    /// Whether the format's own editor writes members in the order of their keys.
    fn sorts_keys(&self) -> bool;

    /// The members, this one included, that only make sense together. If any of them changes, each is compared with
    /// the file's value, and not with the one that was described before.
    fn written_with(&self, _key: &str) -> &[&str] {
        &[]
    }
}

/// The text to put in place of `source`.
pub fn patch_json(
    style: &dyn JsonStyle,
    key: &str,
    source: JsonText,
    before: &Value,
    after: &Value,
) -> Result<String> {
    if before == after {
        return Ok(source.as_str().into());
    }
    let patched = match (before, after) {
        (Value::Object(before), Value::Object(after)) if source.is_object() => {
            let mut object = source.open()?;
            patch_members(style, &mut object, before, after)?;
            Some(object)
        }
        (Value::Array(before), Value::Array(after)) if source.is_list() => {
            patch_items(style, key, source.open()?, before, after)?
        }
        _ => None,
    };
    // An empty container shows no layout to follow.
    let has_layout = |container: &Container| container.entries.iter().any(|entry| entry.original.is_some());
    Ok(match patched {
        Some(container) if has_layout(&container) => container.finish(),
        Some(container) => {
            let text = container.finish();
            style.write(key, &JsonText::root(&text).parse()?, source.indentation())
        }
        None => style.write(key, after, source.indentation()),
    })
}

/// Like [`patch_json`], for an object that is open already.
pub fn patch_members(
    style: &dyn JsonStyle,
    object: &mut Container,
    before: &Members,
    after: &Members,
) -> Result<()> {
    let mut next_position = 0;
    for (key, value) in after {
        let is_rewritten = style.written_with(key).iter().any(|&other| before.get(other) != after.get(other));
        let old_value = before.get(key).filter(|_| !is_rewritten);
        if old_value != Some(value) {
            if let Some(source) = object.get(key) {
                object
                    .set(key, patch_json(style, key, source, old_value.unwrap_or(&source.parse()?), value)?);
            } else {
                let sorted_position = object.entries.iter().take_while(|entry| entry.key < *key).count();
                let position = if style.sorts_keys() { sorted_position } else { next_position };
                object.insert(position, key, style.write(key, value, object.entry_indentation()));
            }
        }
        if let Some(position) = object.position_of(key) {
            next_position = position + 1;
        }
    }
    for key in before.keys().filter(|&key| !after.contains_key(key)) {
        object.remove(key);
    }
    Ok(())
}

/// Returns `None` if the file's items cannot be matched with those of `before`.
fn patch_items<'a>(
    style: &dyn JsonStyle,
    key: &str,
    mut list: Container<'a>,
    before: &[Value],
    after: &[Value],
) -> Result<Option<Container<'a>>> {
    let Some(matching) = Matching::find(style, key, &list, before, after)? else { return Ok(None) };
    let mut places = Vec::with_capacity(after.len());
    for (item, &origin) in after.iter().zip(&matching.origins) {
        let Some(origin) = origin else {
            places.push(Place::New(style.write(key, item, list.entry_indentation())));
            continue;
        };
        match matching.in_file[origin] {
            Some(position) => {
                let entry = &mut list.entries[position];
                if let Some(source) = entry.original.filter(|_| before[origin] != *item) {
                    entry.text = patch_json(style, key, source, &before[origin], item)?.into();
                }
                places.push(Place::InFile(position));
            }
            // The writer describes an item that the file leaves out, such as an inherited one.
            None if before[origin] == *item => {}
            None => places.push(Place::New(style.write(key, item, list.entry_indentation()))),
        }
    }
    list.entries = matching.arrange(&list.entries, places);
    Ok(Some(list))
}

/// Where the text of an item of `after` comes from.
enum Place {
    InFile(usize),
    New(String),
}

/// Which items of the file, of `before` and of `after` are the same item.
struct Matching {
    /// For each item of `before`, its position in the file.
    in_file: Vec<Option<usize>>,
    /// For each item of `after`, its position in `before`.
    origins: Vec<Option<usize>>,
}

impl Matching {
    fn find(
        style: &dyn JsonStyle,
        key: &str,
        list: &Container,
        before: &[Value],
        after: &[Value],
    ) -> Result<Option<Self>> {
        let identities = |items: &[Value]| items.iter().map(|item| style.identity(key, item)).collect();
        let old: Vec<_> = identities(before);
        let new: Vec<_> = identities(after);
        if old.iter().chain(&new).all(Option::is_some) {
            let mut stored = Vec::new();
            for source in list.entries.iter().filter_map(|entry| entry.original) {
                stored.push(style.identity(key, &source.parse()?));
            }
            return Ok(Some(Self {
                in_file: positions_in(&stored, &old),
                origins: positions_in(&old, &new),
            }));
        }
        if list.entries.len() != before.len() {
            return Ok(None);
        }
        let in_file = (0..before.len()).map(Some).collect();
        let origins = if before.len() == after.len() {
            (0..after.len()).map(Some).collect()
        } else {
            positions_in(before, after)
        };
        Ok(Some(Self { in_file, origins }))
    }

    /// The items that stay keep the file's order, unless `after` has them in another order than `before`. Items that
    /// only the file has stay where they are, and a new item follows the one that it follows in `after`.
    fn arrange<'a>(&self, entries: &[Entry<'a>], places: Vec<Place>) -> Vec<Entry<'a>> {
        let mut staying = Vec::new();
        let mut followers = HashMap::<Option<usize>, Vec<Entry>>::new();
        for place in places {
            match place {
                Place::InFile(position) => staying.push(position),
                Place::New(text) => {
                    followers.entry(staying.last().copied()).or_default().push(Entry::new_item(text));
                }
            }
        }
        let mut fates = vec![Fate::OnlyInFile; entries.len()];
        for &position in self.in_file.iter().flatten() {
            fates[position] = Fate::Removed;
        }
        for &position in &staying {
            fates[position] = Fate::Stays;
        }
        let last_followers = followers.remove(&staying.last().copied()).unwrap_or_default();
        if self.origins.iter().flatten().is_sorted() {
            staying.sort_unstable();
        }

        let mut arranged = followers.remove(&None).unwrap_or_default();
        let mut staying = staying.into_iter();
        for (position, fate) in fates.into_iter().enumerate() {
            let shown = match fate {
                Fate::OnlyInFile => Some(position),
                Fate::Stays => staying.next(),
                Fate::Removed => None,
            };
            if let Some(shown) = shown {
                arranged.push(entries[shown].clone());
                arranged.extend(followers.remove(&Some(shown)).unwrap_or_default());
            }
        }
        arranged.extend(last_followers);
        arranged
    }
}

#[derive(Clone, Copy)]
enum Fate {
    OnlyInFile,
    Stays,
    Removed,
}

/// The position in `known` of each of `wanted`. Equal items are paired in order.
fn positions_in<T: Eq + std::hash::Hash>(known: &[T], wanted: &[T]) -> Vec<Option<usize>> {
    let mut positions = HashMap::<&T, VecDeque<usize>>::new();
    for (position, item) in known.iter().enumerate() {
        positions.entry(item).or_default().push_back(position);
    }
    wanted.iter().map(|item| positions.get_mut(item)?.pop_front()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    struct Compact;

    impl JsonStyle for Compact {
        fn write(&self, _: &str, value: &Value, _: &str) -> String {
            value.to_string()
        }

        fn identity(&self, _: &str, item: &Value) -> Option<String> {
            item.get("id").map(Value::to_string)
        }

        fn sorts_keys(&self) -> bool {
            false
        }
    }

    fn patched(file: &str, before: &Value, after: &Value) -> String {
        patch_json(&Compact, "", JsonText::root(file), before, after).unwrap()
    }

    #[test]
    fn what_the_writer_does_not_know_or_rounds_is_not_touched() {
        let file = "{\n  \"x\": 1.50,\n  \"future\": [ 1 ],\n  \"y\": 2,\n  \"gone\": 0\n}";
        let before = json!({"x": 2, "y": 2, "gone": 0, "default": true});
        let after = json!({"x": 2, "new": [], "y": 3, "default": true});
        assert_eq!(
            patched(file, &before, &after),
            "{\n  \"x\": 1.50,\n  \"new\": [],\n  \"future\": [ 1 ],\n  \"y\": 3\n}"
        );
    }

    #[test]
    fn items_are_followed_by_their_identity() {
        let file = r#"[{"id": 2, "z": 0}, {"id": 9}, {"id": 1, "v": 1}, {"id": 3}]"#;
        let before = json!([{"id": 1, "v": 1}, {"id": 2}, {"id": 3}]);
        let edited = json!([{"id": 1, "v": 5}, {"id": 2}, {"id": 4}]);
        assert_eq!(
            patched(file, &before, &edited),
            r#"[{"id": 2, "z": 0}, {"id": 9}, {"id": 1, "v": 5}, {"id":4}]"#
        );
        let reordered = json!([{"id": 3}, {"id": 1, "v": 1}, {"id": 2}]);
        assert_eq!(
            patched(file, &before, &reordered),
            r#"[{"id": 3}, {"id": 9}, {"id": 1, "v": 1}, {"id": 2, "z": 0}]"#
        );
    }

    #[test]
    fn a_grid_keeps_its_rows() {
        assert_eq!(patched("[1,1,\n1,1]", &json!([1, 1, 1, 1]), &json!([1, 1, 7, 1])), "[1,1,\n7,1]");
    }

    fn any_value() -> impl Strategy<Value = Value> {
        (0..3).prop_map(Value::from).prop_recursive(4, 40, 5, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec((0..3_usize, inner), 0..4).prop_map(|members| {
                    members.into_iter().map(|(key, value)| (["id", "a", "b"][key], value)).collect()
                }),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_patched_file_reads_as_the_new_value(before in any_value(), after in any_value()) {
            let file = serde_json::to_string_pretty(&before).unwrap();
            let read: Value = serde_json::from_str(&patched(&file, &before, &after)).unwrap();
            prop_assert_eq!(read, after);
        }
    }
}
