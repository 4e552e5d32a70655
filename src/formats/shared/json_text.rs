//! JSON values within a file's text, which can be changed while the rest of the text stays byte for byte.
//!
//! `serde_json` finds where each value lies. An object or a list is taken apart only when it is opened.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json;
use crate::error::{Context, Result};

const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// One value of a JSON file.
#[derive(Clone, Copy, Debug)]
pub struct JsonText<'a> {
    file: &'a str,
    text: &'a str,
}

impl<'a> JsonText<'a> {
    /// The outermost value of a file that is known to be JSON.
    pub fn root(file: &'a str) -> Self {
        Self { file, text: file.trim_matches(WHITESPACE) }
    }

    /// The value that is known to lie at this place in a file.
    pub fn at(file: &'a str, range: Range<usize>) -> Self {
        Self { file, text: &file[range] }
    }

    pub fn as_str(self) -> &'a str {
        self.text
    }

    pub fn parse<T: Deserialize<'a>>(self) -> Result<T> {
        json::from_text(self.text)
    }

    pub fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    /// Where the value lies in the file.
    pub fn range(self) -> Range<usize> {
        let start = self.text.as_ptr().addr() - self.file.as_ptr().addr();
        start..start + self.text.len()
    }

    /// The spaces and tabs at the start of the line on which the value begins.
    pub fn indentation(self) -> &'a str {
        let before = &self.file[..self.range().start];
        let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The whole file, with other text in place of this value.
    pub fn file_with(self, text: &str) -> String {
        let Range { start, end } = self.range();
        [&self.file[..start], text, &self.file[end..]].concat()
    }

    /// Takes an object or a list apart. Any other value is an error.
    pub fn open(self) -> Result<Container<'a>> {
        let values = if self.is_object() {
            let mut reader = serde_json::Deserializer::from_str(self.text);
            reader.deserialize_map(MemberValues).within(|| "not valid JSON".into())?
        } else {
            self.parse()?
        };
        let mut entries = Vec::with_capacity(values.len());
        let mut opening = "";
        let mut end_of_last = self.range().start + 1;
        for value in values {
            let value = Self { file: self.file, text: value.get() };
            let lead = &self.file[end_of_last..value.range().start];
            // Only a key has quotes, so whatever comes before the first one is the separator.
            let (separator, label) = lead.split_at(lead.find('"').unwrap_or(lead.len()));
            if entries.is_empty() {
                opening = separator;
            }
            entries.push(Entry {
                separator: (!entries.is_empty()).then_some(separator),
                key: key_of(label)?,
                label: label.into(),
                original: Some(value),
                text: value.text.into(),
            });
            end_of_last = value.range().end;
        }
        let closing = &self.file[end_of_last..self.range().end - 1];
        let separator = usual_separator(&entries, opening, self.file);
        let colon =
            entries.first().and_then(|entry| entry.label.rsplit_once('"')).map_or(":", |(_, colon)| colon);
        Ok(Container { whole: self, opening, closing, separator, colon: colon.into(), entries })
    }
}

/// Collects an object's values in order. Unlike a map, it loses nothing if a key is there twice.
struct MemberValues;

impl<'a> Visitor<'a> for MemberValues {
    type Value = Vec<&'a RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> std::result::Result<Self::Value, A::Error> {
        let mut values = Vec::new();
        while let Some((IgnoredAny, value)) = members.next_entry()? {
            values.push(value);
        }
        Ok(values)
    }
}

fn key_of(label: &str) -> Result<String> {
    match label.rfind('"') {
        Some(last_quote) => serde_json::from_str(&label[..=last_quote]).within(|| "a key".into()),
        None => Ok(String::new()),
    }
}

/// What goes before an entry that had nothing before it in the file.
fn usual_separator(entries: &[Entry], opening: &str, file: &str) -> String {
    if let Some(separator) = entries.iter().find_map(|entry| entry.separator) {
        separator.into()
    } else if opening.is_empty() && file.trim_end().contains('\n') {
        ", ".into()
    } else {
        format!(",{opening}")
    }
}

/// A member of an object, or an item of a list.
#[derive(Clone, Debug)]
pub struct Entry<'a> {
    /// The comma and the whitespace that came before it.
    separator: Option<&'a str>,
    /// A member's key as it is written, with its colon.
    label: Cow<'a, str>,
    /// It is empty for an item.
    pub key: String,
    /// The value that the file has, unless the entry is new.
    pub original: Option<JsonText<'a>>,
    /// The value to write.
    pub text: Cow<'a, str>,
}

impl Entry<'_> {
    pub fn new_item(text: String) -> Self {
        Self { separator: None, label: "".into(), key: String::new(), original: None, text: text.into() }
    }
}

/// An object or a list that has been taken apart. Change, add, remove or reorder its entries, and finish it.
#[derive(Clone, Debug)]
pub struct Container<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The whitespace after the opening bracket.
    pub opening: &'a str,
    /// The whitespace before the closing bracket.
    pub closing: &'a str,
    /// The comma and the whitespace that go before a new entry.
    pub separator: String,
    colon: String,
    whole: JsonText<'a>,
}

impl<'a> Container<'a> {
    /// Of two members with one key, the last counts, as it does in reading.
    pub fn position_of(&self, key: &str) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.key == key)
    }

    /// The value that the file has for a member.
    pub fn get(&self, key: &str) -> Option<JsonText<'a>> {
        self.entries[self.position_of(key)?].original
    }

    /// Gives a member other text. A new member goes last.
    pub fn set(&mut self, key: &str, text: String) {
        match self.position_of(key) {
            Some(position) => self.entries[position].text = text.into(),
            None => self.insert(self.entries.len(), key, text),
        }
    }

    pub fn insert(&mut self, position: usize, key: &str, text: String) {
        let label = format!("{}{}", Value::from(key), self.colon);
        self.entries
            .insert(position, Entry { label: label.into(), key: key.into(), ..Entry::new_item(text) });
    }

    pub fn remove(&mut self, key: &str) {
        self.entries.retain(|entry| entry.key != key);
    }

    /// The indentation of the line on which a new entry begins.
    pub fn entry_indentation(&self) -> &str {
        self.separator.rsplit_once('\n').map_or_else(|| self.whole.indentation(), |(_, line)| line)
    }

    /// The text of the whole object or list.
    pub fn finish(&self) -> String {
        let [open, close] = if self.whole.is_object() { ['{', '}'] } else { ['[', ']'] };
        let mut text = String::with_capacity(self.whole.text.len());
        text.push(open);
        text.push_str(self.opening);
        for (position, entry) in self.entries.iter().enumerate() {
            if position > 0 {
                text.push_str(entry.separator.unwrap_or(&self.separator));
            }
            text.push_str(&entry.label);
            text.push_str(&entry.text);
        }
        text.push_str(self.closing);
        text.push(close);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "{ \"a\" : 1.50,\r\n \"q\\\"\":[\r\n\t{},\r\n\t\"x,\" ] ,\"a\":2}\r\n";

    #[test]
    fn opening_and_finishing_changes_no_byte() {
        for file in [FILE, "[]", "{ }", " [ 1 ,2,\n3 ] ", "{\"a\":{\"b\":[\"\\\"\"]}}"] {
            let root = JsonText::root(file);
            assert_eq!(root.file_with(&root.open().unwrap().finish()), file);
        }
    }

    #[test]
    fn new_entries_are_laid_out_like_the_others() {
        let mut object = JsonText::root(FILE).open().unwrap();
        assert_eq!(object.get("a").unwrap().as_str(), "2");
        let mut list = object.get("q\"").unwrap().open().unwrap();
        assert_eq!(list.entry_indentation(), "\t");
        list.entries.insert(0, Entry::new_item("7".into()));
        object.set("q\"", list.finish());
        object.remove("a");
        object.set("new", "true".into());
        assert_eq!(object.finish(), "{ \"q\\\"\":[\r\n\t7,\r\n\t{},\r\n\t\"x,\" ],\r\n \"new\" : true}");
    }

    #[test]
    fn a_value_that_is_no_container_cannot_be_opened() {
        for file in ["1", "\"[\"", "", "{", "[1,"] {
            assert!(JsonText::root(file).open().is_err(), "{file}");
        }
    }
}
