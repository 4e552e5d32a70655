//! Reading any JSON with plain messages, and for Warren's own files a checked header and a layout that diffs well.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::json_errors::explained;
pub use super::json_errors::in_plain_words;
use crate::error::{Error, Result, ensure, error};

const LINE_WIDTH: usize = 120;
const INDENT: &str = "  ";
/// Deeper indentation than this takes no more room from a line.
const MAX_COUNTED_INDENT: usize = 40;
/// The lists under these keys have one item a line, however short the items are.
const ROW_KEYS: [&str; 5] = ["generated", "painted", "saved", "entities", "rows"];

#[derive(Deserialize)]
#[serde(expecting = "an object with \"format\" and \"version\"")]
pub struct Header {
    pub format: Option<String>,
    pub version: Option<Value>,
}

pub fn from_text<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| explained(&cause, text, None))
}

/// `form` is what the text should be, such as "a Tiled world".
pub fn from_text_as<'a, T: Deserialize<'a>>(form: &str, text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| explained(&cause, text, Some(form)))
}

/// Takes a [`Value`], or a reference to one.
pub fn from_value<'a, T: Deserialize<'a>>(
    value: impl Deserializer<'a, Error = serde_json::Error>,
) -> Result<T> {
    T::deserialize(value).map_err(|cause| Error::new(in_plain_words(&cause)))
}

pub fn header(text: &str) -> Result<Header> {
    ensure!(!text.trim().is_empty(), "the file is empty");
    from_text(text)
}

/// Checks the header first, so that a newer file is refused by its version and not by some key in it.
pub fn parse<T: DeserializeOwned>(text: &str, format: &str, version: u32) -> Result<T> {
    let header = header(text)?;
    let Some(found) = header.format else {
        return Err(error!("not a \"{format}\" file: it has no \"format\" key"));
    };
    ensure!(found == format, "this is a \"{found}\" file, not a \"{format}\" file");
    if let Some(found) = header.version.as_ref().and_then(Value::as_u64) {
        ensure!(
            found <= version.into(),
            "it has format version {found}, from a newer Warren; this one reads up to {version}"
        );
        ensure!(found > 0, "there is no format version 0");
    }
    from_text(text)
}

/// Writes small values on one line, and grids one row a line.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    let value = serde_json::to_value(value).map_err(Error::new)?;
    Ok(lay_out(&value))
}

/// Like [`pretty`], for a value that is JSON already.
pub fn lay_out(value: &Value) -> String {
    let mut text = String::new();
    write_value(None, value, 0, &mut text);
    text.push('\n');
    text
}

/// The items of a list or the members of an object, each with its key if it has one.
fn children(value: &Value) -> Box<dyn Iterator<Item = (Option<&str>, &Value)> + '_> {
    match value {
        Value::Array(items) => Box::new(items.iter().map(|item| (None, item))),
        Value::Object(members) => Box::new(members.iter().map(|(key, value)| (Some(key.as_str()), value))),
        _ => Box::new(std::iter::empty()),
    }
}

fn has_children(value: &Value) -> bool {
    children(value).next().is_some()
}

/// What is left of `room` after writing the value on one line, if it fits and may stand on one.
fn room_after(key: Option<&str>, value: &Value, room: usize) -> Option<usize> {
    if !value.is_array() && !value.is_object() {
        return room.checked_sub(value.to_string().len());
    }
    if key.is_some_and(|key| ROW_KEYS.contains(&key)) && has_children(value) {
        return None;
    }
    let mut room = room.checked_sub("[]".len())?;
    for (key, child) in children(value) {
        let key_length = key.map_or(0, |key| key.len() + "\"\": ".len());
        room = room.checked_sub(key_length + ", ".len())?;
        room = room_after(key, child, room)?;
    }
    Some(room)
}

fn write_value(key: Option<&str>, value: &Value, depth: usize, text: &mut String) {
    if let Some(key) = key {
        text.push_str(&Value::from(key).to_string());
        text.push_str(": ");
    }
    let (open, close) = match value {
        Value::Array(_) => ('[', ']'),
        Value::Object(_) => ('{', '}'),
        _ => {
            text.push_str(&value.to_string());
            return;
        }
    };
    let room = LINE_WIDTH - (INDENT.len() * depth).min(MAX_COUNTED_INDENT);
    text.push(open);
    if room_after(key, value, room).is_some() {
        write_on_one_line(value, depth, text);
    } else {
        write_on_many_lines(value, depth, text);
    }
    text.push(close);
}

fn write_on_one_line(parent: &Value, depth: usize, text: &mut String) {
    for (index, (key, child)) in children(parent).enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        write_value(key, child, depth, text);
    }
}

fn write_on_many_lines(parent: &Value, depth: usize, text: &mut String) {
    for (index, (key, child)) in children(parent).enumerate() {
        if index > 0 {
            text.push(',');
        }
        start_line(depth + 1, text);
        write_value(key, child, depth + 1, text);
    }
    start_line(depth, text);
}

fn start_line(depth: usize, text: &mut String) {
    text.push('\n');
    text.extend(std::iter::repeat_n(INDENT, depth));
}
