//! One difference between two projects.

use std::fmt;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::formats::merge::{Place, shown, text_in};
use crate::grid::Cell;
use crate::id::LevelId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Added,
    Removed,
    Changed,
}

impl Verb {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }

    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Added => [112, 199, 130],
            Self::Removed => [240, 106, 106],
            Self::Changed => [240, 170, 78],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub verb: Verb,
    pub place: Place,
    /// What happened there.
    pub text: String,
    /// The level of the new project that it is in.
    pub level: Option<LevelId>,
    /// The cells to mark, on that level's own grid.
    pub marks: Vec<Cell>,
}

impl Change {
    pub fn to_json(&self) -> Value {
        let area = self.place.area();
        json!({
            "change": self.verb.word(),
            "level": self.place.level,
            "layer": self.place.layer,
            "thing": self.place.things,
            "text": self.text,
            "area": area.map(|area| json!({"x": area.min.x, "y": area.min.y, "width": area.size().width, "height": area.size().height})),
            "cells": self.place.cells.iter().map(|cell| [cell.x, cell.y]).collect::<Vec<_>>(),
        })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.place, self.text)
    }
}

/// Collects the changes at one place.
pub struct Recorder<'a> {
    pub changes: &'a mut Vec<Change>,
    pub place: Place,
    pub level: Option<LevelId>,
    pub marks: Vec<Cell>,
}

impl Recorder<'_> {
    /// A recorder for the same place, which can then be narrowed.
    pub fn here(&mut self) -> Recorder<'_> {
        Recorder {
            changes: self.changes,
            place: self.place.clone(),
            level: self.level,
            marks: self.marks.clone(),
        }
    }

    pub fn within(&mut self, thing: String) -> Recorder<'_> {
        let mut inner = self.here();
        inner.place.things.push(thing);
        inner
    }

    pub fn record(&mut self, verb: Verb, text: impl Into<String>) {
        let (place, marks) = (self.place.clone(), self.marks.clone());
        self.changes.push(Change { verb, place, text: text.into(), level: self.level, marks });
    }

    /// Records what differs between two descriptions of a thing. Items of lists are matched by their ids or names.
    pub fn compare(&mut self, key: &str, old: &Value, new: &Value) {
        if old == new || old.as_f64().zip(new.as_f64()).is_some_and(|(old, new)| (old - new).abs() < 1e-7) {
            return;
        }
        let is_object = |value: &Value| value.is_object() || value.is_null();
        if is_object(old) && is_object(new) && (old.is_object() == new.is_object() || key.is_empty()) {
            let members =
                |value: &Value| value.as_object().map(|members| members.keys().cloned().collect::<Vec<_>>());
            let keys: IndexSet<_> = members(old).into_iter().chain(members(new)).flatten().collect();
            for name in keys {
                self.compare(&name, &old[&name], &new[&name]);
            }
        } else if let Some((old, new)) = named_items(old).zip(named_items(new)) {
            self.compare_items(key, &old, &new);
        } else if old.is_null() {
            self.record(Verb::Added, format!("{key} set to {}", shown(new)));
        } else if new.is_null() {
            self.record(Verb::Removed, format!("{key} is no longer set; it was {}", shown(old)));
        } else {
            self.record(Verb::Changed, format!("{key} changed from {} to {}", shown(old), shown(new)));
        }
    }

    fn compare_items(&mut self, key: &str, old: &Named, new: &Named) {
        let what = if key == "properties" { "property" } else { key.trim_end_matches('s') }.replace('_', " ");
        let label = |id: &str, item: &Value| {
            format!("{what} \"{}\"", item["name"].as_str().filter(|name| !name.is_empty()).unwrap_or(id))
        };
        for (id, item) in old.iter().filter(|(id, _)| !new.contains_key(*id)) {
            self.within(label(id, item)).record(Verb::Removed, "removed");
        }
        for (id, item) in new {
            match old.get(id) {
                Some(old) => self.within(label(id, item)).compare("", old, item),
                None => self.within(label(id, item)).record(Verb::Added, "added"),
            }
        }
        let is_in_order =
            old.keys().filter(|id| new.contains_key(*id)).eq(new.keys().filter(|id| old.contains_key(*id)));
        if !is_in_order && key != "properties" {
            self.record(Verb::Changed, format!("the {key} are in another order"));
        }
    }
}

type Named<'a> = IndexMap<String, &'a Value>;

/// The items of a list by what tells them apart, if each has anything of the kind.
fn named_items(list: &Value) -> Option<Named<'_>> {
    let items = if list.is_null() { &[][..] } else { list.as_array()? };
    let keys = ["uid", "key", "id", "name", "identifier", "at", "value", "tileid"];
    let key = keys.into_iter().find(|key| items.iter().all(|item| item.get(key).is_some()))?;
    let named: Named = items.iter().filter_map(|item| Some((text_in(item, key)?, item))).collect();
    (named.len() == items.len()).then_some(named)
}
