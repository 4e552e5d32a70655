//! Warren's own JSON files: a checked header, and a layout that diffs well.

use std::fmt::Write;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, Result, ensure};

const LINE_WIDTH: usize = 120;

#[derive(Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
pub struct Header {
    pub format: Option<String>,
    version: Option<Value>,
}

pub fn header(text: &str) -> Result<Header> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    serde_json::from_str(text).map_err(|cause| Error::new(format!("not valid JSON: {cause}")))
}

/// Checks the header first, so that a newer file is refused by its version and not by some key in it.
pub fn parse<T: DeserializeOwned>(text: &str, format: &str, version: u32) -> Result<T> {
    let header = header(text)?;
    match header.format {
        Some(found) => {
            ensure!(found == format, "this is a \"{found}\" file, not a \"{format}\" file");
        }
        None => return Err(Error::new(format!("not a \"{format}\" file: it has no \"format\" key"))),
    }
    if let Some(found) = header.version.as_ref().and_then(Value::as_u64) {
        ensure!(
            found <= version.into(),
            "it has format version {found}, from a newer Warren; this one reads up to {version}"
        );
        ensure!(found > 0, "there is no format version 0");
    }
    serde_json::from_str(text).map_err(Error::new)
}

/// Small values on one line, and grids one row a line.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    serde_json::to_value(value).map(|value| lay_out(&value)).map_err(Error::new)
}

pub fn lay_out(value: &Value) -> String {
    let mut text = String::new();
    write_value(value, 0, false, &mut text);
    text.push('\n');
    text
}

fn members(value: &Value) -> Box<dyn Iterator<Item = (Option<&String>, &Value)> + '_> {
    match value {
        Value::Array(items) => Box::new(items.iter().map(|item| (None, item))),
        Value::Object(entries) => Box::new(entries.iter().map(|(key, value)| (Some(key), value))),
        _ => Box::new(std::iter::empty()),
    }
}

fn holds_rows(key: Option<&String>) -> bool {
    key.is_some_and(|key| ["generated", "painted", "saved", "entities", "rows"].contains(&key.as_str()))
}

/// What is left of `room` after writing the value on one line, if it fits and may stand on one.
fn room_after(value: &Value, room: usize) -> Option<usize> {
    match value {
        Value::Array(_) | Value::Object(_) => {
            members(value).try_fold(room.checked_sub(2)?, |room, (key, member)| {
                let room = room.checked_sub(key.map_or(2, |key| key.len() + 6))?;
                room_after(member, room).filter(|_| !holds_rows(key) || members(member).next().is_none())
            })
        }
        _ => room.checked_sub(value.to_string().len()),
    }
}

fn write_value(value: &Value, depth: usize, rows: bool, text: &mut String) {
    let (open, close) = match value {
        Value::Array(_) => ('[', ']'),
        Value::Object(_) => ('{', '}'),
        _ => return text.push_str(&value.to_string()),
    };
    let one_line = members(value).next().is_none()
        || !rows && room_after(value, LINE_WIDTH - (2 * depth).min(40)).is_some();
    let new_line = |depth: usize, text: &mut String| _ = write!(text, "\n{:1$}", "", 2 * depth);
    text.push(open);
    for (index, (key, member)) in members(value).enumerate() {
        if index > 0 {
            text.push_str(if one_line { ", " } else { "," });
        }
        if !one_line {
            new_line(depth + 1, text);
        }
        if let Some(key) = key {
            _ = write!(text, "{}: ", Value::from(key.as_str()));
        }
        write_value(member, depth + usize::from(!one_line), holds_rows(key), text);
    }
    if !one_line {
        new_line(depth, text);
    }
    text.push(close);
}
