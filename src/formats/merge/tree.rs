//! Merges objects member by member, and lists item by item.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

use super::conflict::{Choices, Conflict, Place};
use super::members::items;
use super::order::merge_order;
use super::sides::{Side, Sides};
use crate::error::{Error, Result};

/// A value is cut short after this many characters in a message.
const MAX_SHOWN_LENGTH: usize = 60;

/// Numbers that differ by less than this are the same but for rounding.
const TOLERANCE: f64 = 1e-7;

/// The owner of an item of a list.
pub const ITEM: &str = "[]";

type Members = Map<String, Value>;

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
    /// null. `owner` is the key of the object that it is a member of, or is [`ITEM`].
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

/// The state of one merge.
pub struct Merger<'a> {
    choices: &'a Choices,
    /// Where the merge is at present.
    pub place: Place,
    pub conflicts: Vec<Conflict>,
    pub warnings: Vec<String>,
}

impl<'a> Merger<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        Self { choices, place: Place::default(), conflicts: Vec::new(), warnings: Vec::new() }
    }

    /// Notes a conflict at the present place, and returns the side that wins it.
    pub fn choose(&mut self, cause: impl Into<String>) -> Side {
        let conflict = Conflict { place: self.place.clone(), cause: cause.into(), has_choice: true };
        let side = if self.choices.contains(&conflict.to_string()) { Side::Theirs } else { Side::Ours };
        self.conflicts.push(conflict);
        side
    }

    /// Puts one conflict of the whole file in place of all others, and returns the side that wins it.
    pub fn give_up(&mut self, misfit: &Error) -> Side {
        self.conflicts.clear();
        self.choose(format!("the two sides' changes do not fit together, so none are merged: {misfit}"))
    }

    /// Notes a conflict that has only one outcome.
    pub fn note(&mut self, cause: impl Into<String>) {
        self.conflicts.push(Conflict { place: self.place.clone(), cause: cause.into(), has_choice: false });
    }

    /// Notes that a definition stays although one side has removed it.
    pub fn note_kept(&mut self, definition: &str) {
        self.note(format!(
            "one side removed {definition}, which the other still uses or has changed; it is kept"
        ));
    }

    /// Does some work at a place within the present one.
    pub fn within<T>(&mut self, enter: impl FnOnce(&mut Place), work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.place.clone();
        enter(&mut self.place);
        let outcome = work(self);
        self.place = outer;
        outcome
    }

    /// Merges two objects with the usual steps.
    pub fn object(&mut self, schema: &dyn Schema, key: &str, sides: Sides<&Value>) -> Result<Value> {
        let none = Members::new();
        let members = sides.map(|side| side.as_object().unwrap_or(&none));
        let mut merged = HashMap::new();
        let keys = keys_in_order(members);
        for &name in &keys {
            if merged.contains_key(name) {
                continue;
            }
            let group = if schema.has_own_names(key) { &[] } else { schema.together(name) };
            if group.is_empty() {
                merged.insert(name, self.member(schema, key, name, members.map(|side| side.get(name)))?);
                continue;
            }
            let values = sides.map(|side| group.iter().map(|&name| side[name].clone()).collect::<Value>());
            let thing = group.iter().filter(|name| !schema.is_derived(name)).copied().collect::<Vec<_>>();
            let side = self.within(
                |place| place.things.push(thing.join(" and ")),
                |merger| merger.winner(schema, name, values.as_ref().map(Some)),
            );
            merged.extend(group.iter().map(|&name| (name, members.of(side).get(name).cloned())));
        }
        Ok(keys.into_iter().filter_map(|name| Some((name.to_owned(), merged.remove(name)??))).collect())
    }

    fn member(
        &mut self,
        schema: &dyn Schema,
        owner: &str,
        key: &str,
        sides: Sides<Option<&Value>>,
    ) -> Result<Option<Value>> {
        if let Some(side) = sides.agreed() {
            return Ok(sides.of(side).cloned());
        }
        let values = sides.map(|side| side.unwrap_or(&Value::Null));
        let is_own_name = schema.has_own_names(owner);
        if !is_own_name {
            if schema.is_derived(key) {
                return Ok(sides.ours.or(sides.theirs).cloned());
            }
            if let Some(merged) = schema.merge_specially(owner, key, values, self) {
                return Ok(Some(merged?).filter(|merged| !merged.is_null()));
            }
        }
        let list_key = if is_own_name { owner } else { key };
        let are_all = |test: fn(&Value) -> bool| values.all().iter().all(|side| side.is_null() || test(side));
        if are_all(Value::is_array)
            && let Some(list) = self.list(schema, list_key, values.map(items))?
        {
            let is_left_out = list.is_empty() && (sides.ours.is_none() || sides.theirs.is_none());
            return Ok((!is_left_out).then_some(list.into()));
        }
        let are_both_there = values.ours.is_object() && values.theirs.is_object();
        if !is_own_name && are_all(Value::is_object) && (are_both_there || schema.has_own_names(key)) {
            return self.object(schema, key, values).map(Some);
        }
        let thing = if is_own_name { format!("\"{key}\" among its {owner}") } else { key.into() };
        let side = self.within(|place| place.things.push(thing), |merger| merger.winner(schema, key, sides));
        Ok(sides.of(side).cloned())
    }

    /// The side that has the outcome of a value that is one thing.
    pub fn winner(&mut self, schema: &dyn Schema, key: &str, sides: Sides<Option<&Value>>) -> Side {
        let same = |first: Option<&Value>, second: Option<&Value>| match (first, second) {
            (Some(first), Some(second)) => is_same(schema, key, first, second),
            _ => first.is_none() && second.is_none(),
        };
        if same(sides.theirs, sides.base) || same(sides.ours, sides.theirs) {
            return Side::Ours;
        }
        if same(sides.ours, sides.base) {
            return Side::Theirs;
        }
        self.choose(match (sides.ours, sides.theirs) {
            (Some(ours), Some(theirs)) => {
                format!("we made it {}, and they made it {}", shown(ours), shown(theirs))
            }
            (Some(_), None) => "we changed it, and they removed it".into(),
            (None, _) => "we removed it, and they changed it".into(),
        })
    }

    /// Returns `None` if the items have no identities.
    pub fn list(
        &mut self,
        schema: &dyn Schema,
        key: &str,
        sides: Sides<&[Value]>,
    ) -> Result<Option<Vec<Value>>> {
        let Sides { base: Some(base), ours: Some(ours), theirs: Some(theirs) } =
            sides.map(|list| by_identity(schema, key, list))
        else {
            return Ok(None);
        };
        let lists = Sides { base, ours, theirs };
        let mut merged = HashMap::new();
        for id in lists.ours.keys().chain(lists.theirs.keys().filter(|id| !lists.ours.contains_key(*id))) {
            if let Some(item) = self.item(schema, key, lists.as_ref().map(|list| list.get(id).copied()))? {
                merged.insert(id, item);
            }
        }
        let orders =
            lists.as_ref().map(|list| list.keys().filter(|id| merged.contains_key(id)).collect::<Vec<_>>());
        let order = merge_order(orders.as_ref().map(Vec::as_slice), |id| {
            let enter = |place: &mut Place| schema.enter(key, lists.ours[id], place);
            self.within(enter, |merger| merger.choose("each side moved it to another place in the order"))
        });
        Ok(Some(order.into_iter().filter_map(|id| merged.remove(id)).collect()))
    }

    fn item(
        &mut self,
        schema: &dyn Schema,
        key: &str,
        sides: Sides<Option<&Value>>,
    ) -> Result<Option<Value>> {
        if let Some(side) = sides.agreed() {
            return Ok(sides.of(side).cloned());
        }
        let values = sides.map(|side| side.unwrap_or(&Value::Null));
        let named = sides.ours.or(sides.theirs).unwrap_or(values.base);
        self.within(
            |place| schema.enter(key, named, place),
            |merger| {
                if !values.ours.is_object() || !values.theirs.is_object() {
                    return Ok(sides.of(merger.winner(schema, key, sides)).cloned());
                }
                let special = schema.merge_specially(ITEM, key, values, merger);
                special.unwrap_or_else(|| merger.object(schema, key, values)).map(Some)
            },
        )
    }
}

/// Our keys in our order, with each of theirs after the one that it follows there.
fn keys_in_order(members: Sides<&Members>) -> IndexSet<&str> {
    let mut keys: IndexSet<_> = members.ours.keys().map(String::as_str).collect();
    let mut next = 0;
    for key in members.theirs.keys() {
        if !keys.contains(key.as_str()) {
            keys.shift_insert(next, key);
        }
        next = keys.get_index_of(key.as_str()).map_or(next, |index| index + 1);
    }
    keys
}

/// Items that share an identity are told apart by their order.
fn by_identity<'v>(
    schema: &dyn Schema,
    key: &str,
    list: &'v [Value],
) -> Option<IndexMap<(String, usize), &'v Value>> {
    let mut counts = HashMap::new();
    let mut found = IndexMap::new();
    for item in list {
        let identity = schema.identity(key, item)?;
        let count = counts.entry(identity.clone()).or_insert(0);
        found.insert((identity, *count), item);
        *count += 1;
    }
    Some(found)
}

/// A value as a message shows it.
pub fn shown(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(MAX_SHOWN_LENGTH) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
