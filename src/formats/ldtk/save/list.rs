//! Building a list of the file anew, from its own items and new ones.

use crate::error::Result;
use crate::formats::ldtk::layout::Layout;
use crate::formats::shared::{Container, Entry, JsonText};

/// A list that is a member of an object. It starts empty, and may be missing from the file.
pub struct List<'a> {
    key: &'static str,
    layout: &'a Layout,
    /// The file's list, unless that has no items and so no layout to follow.
    container: Option<Container<'a>>,
    stored: Vec<Entry<'a>>,
    entries: Vec<Entry<'a>>,
    indentation: String,
}

impl<'a> List<'a> {
    pub fn open(object: &Container<'a>, key: &'static str, layout: &'a Layout) -> Result<Self> {
        let source = object.get(key).filter(|source| source.is_list());
        let mut container = source.map(JsonText::open).transpose()?.filter(|list| !list.entries.is_empty());
        let stored = container.as_mut().map(|list| std::mem::take(&mut list.entries)).unwrap_or_default();
        let indentation = object.entry_indentation().into();
        Ok(Self { key, layout, container, stored, entries: Vec::new(), indentation })
    }

    /// The items that the file has.
    pub fn stored(&self) -> Vec<JsonText<'a>> {
        self.stored.iter().filter_map(|entry| entry.original).collect()
    }

    /// The indentation of the line on which a new item begins.
    pub fn item_indentation(&self) -> String {
        match &self.container {
            Some(container) => container.entry_indentation().into(),
            None => self.layout.deeper(&self.indentation),
        }
    }

    /// Adds the file's item at `position`, with other text if there is any.
    pub fn keep(&mut self, position: usize, text: Option<String>) {
        let mut entry = self.stored[position].clone();
        if let Some(text) = text {
            entry.text = text.into();
        }
        self.entries.push(entry);
    }

    pub fn add(&mut self, text: String) {
        self.entries.push(Entry::new_item(text));
    }

    /// Puts the list into its object, unless it is as the file has it.
    pub fn finish(self, object: &mut Container) {
        let is_same = |(new, old): (&Entry, &Entry)| std::ptr::eq(&raw const *new.text, &raw const *old.text);
        if self.entries.len() == self.stored.len() && self.entries.iter().zip(&self.stored).all(is_same) {
            return;
        }
        let text = match self.container {
            Some(mut container) if !self.entries.is_empty() => {
                container.entries = self.entries;
                container.finish()
            }
            _ => self.layout.list(self.entries.iter().map(|entry| entry.text.to_string()), &self.indentation),
        };
        object.set(self.key, text);
    }
}
