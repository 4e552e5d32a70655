//! Changes an XML element as Tiled would: its members by a three-way patch, and its lists item by item.

use std::borrow::Cow;
use std::collections::HashMap;

use super::dialect::XmlLayout;
use super::item::{Item, List, reindented};
use super::xml_element::{Child, Element, indentation_after, tag_of};
use crate::error::Result;
use crate::formats::tiled::node::Node;
use crate::formats::tiled::schema::LAYER_TAGS;

/// The order in which Tiled writes the children of an element. `layer` stands for every kind of layer.
const CHILD_ORDER: [&str; 14] = [
    "editorsettings",
    "tileoffset",
    "grid",
    "transformations",
    "properties",
    "image",
    "terraintypes",
    "tileset",
    "tile",
    "data",
    "layer",
    "object",
    "animation",
    "wangsets",
];

/// An open element, with what it takes to lay out new children.
#[derive(Clone, Debug)]
pub struct XmlNode<'a> {
    pub element: Element<'a>,
    indentation: &'a str,
    layout: &'a XmlLayout,
}

impl<'a> XmlNode<'a> {
    pub fn open(text: &'a str, indentation: &'a str, layout: &'a XmlLayout) -> Result<Self> {
        Ok(Self { element: Element::open(text)?, indentation, layout })
    }

    pub fn finish(&self) -> String {
        self.element.finish(self.layout.empty_tag_end)
    }

    /// The file's text for each child with one of these tags, and its indentation.
    pub fn children(&self, tags: &[&str]) -> Vec<(&'a str, &'a str)> {
        let wanted = self.element.children.iter().filter(|child| tags.contains(&child.tag()));
        wanted.filter_map(|child| Some((child.original?, self.indentation_of(child)))).collect()
    }

    fn indentation_of(&self, child: &Child<'a>) -> &'a str {
        match child.gap {
            Cow::Borrowed(gap) => indentation_after(gap).unwrap_or(self.indentation),
            Cow::Owned(_) => self.indentation,
        }
    }

    pub fn items(&self, list: List) -> Result<Vec<(&'a str, &'a str)>> {
        let Some(wrapper) = list.wrapper_tag() else { return Ok(self.children(list.tags())) };
        let mut items = Vec::new();
        for (text, indentation) in self.children(&[wrapper]) {
            // The `data` of a finite map can have a million elements, none of which is wanted here.
            if list != List::Chunks || text.contains("<chunk") {
                items.extend(Self::open(text, indentation, self.layout)?.children(list.tags()));
            }
        }
        Ok(items)
    }

    pub fn set_items(&mut self, list: List, items: Vec<Item>) -> Result<()> {
        let Some(wrapper) = list.wrapper_tag() else { return self.replace_children(list.tags(), items) };
        let position = self.ensure_child(wrapper)?;
        let layout = self.layout;
        let child = &mut self.element.children[position];
        let mut inner =
            XmlNode::open(&child.text, indentation_after(&child.gap).unwrap_or(self.indentation), layout)?;
        inner.replace_children(list.tags(), items)?;
        let is_needed = list.is_always_written() || !inner.element.children.is_empty();
        child.text = inner.finish().into();
        // The items of any further wrapper have gone into the first.
        self.retain_children(|index, child| child.tag() != wrapper || (index == position && is_needed));
        Ok(())
    }

    /// Puts `items` in place of the children with these tags. Other children stay before the item that they preceded.
    fn replace_children(&mut self, tags: &[&str], items: Vec<Item>) -> Result<()> {
        let is_listed = |child: &Child| tags.contains(&child.tag());
        let first =
            self.element.children.iter().position(is_listed).unwrap_or_else(|| self.place_for(tags[0]));
        let usual_gap = self.usual_gap();
        let old = std::mem::take(&mut self.element.children);
        let addresses =
            old.iter().enumerate().filter_map(|(index, child)| Some((child.original?.as_ptr(), index)));
        let old_indices: HashMap<_, _> = addresses.collect();
        let mut others = old.iter().enumerate().filter(|(_, child)| !is_listed(child)).peekable();

        let mut children = Vec::new();
        for item in items {
            let old_index = item.original.and_then(|text| old_indices.get(&text.as_ptr()).copied());
            while let Some((_, other)) = others.next_if(|&(index, _)| index < old_index.unwrap_or(first)) {
                children.push(other.clone());
            }
            let gap = old_index.map_or(usual_gap.clone(), |index| old[index].gap.to_string());
            let indentation = indentation_after(&gap).unwrap_or(self.indentation);
            let text = moved(&item.text, item.indentation, indentation)?;
            children.push(Child::new(gap, text));
        }
        children.extend(others.map(|(_, other)| other.clone()));
        self.element.children = children;
        self.fit_tail(!old.is_empty());
        Ok(())
    }

    /// Adds an element that is laid out with no indentation, at the place where Tiled has it, and returns that.
    fn add_child(&mut self, text: &str) -> Result<usize> {
        let gap = self.usual_gap();
        let text = moved(text, "", indentation_after(&gap).unwrap_or(self.indentation))?;
        let had_children = !self.element.children.is_empty();
        let position = self.place_for(tag_of(&text));
        self.element.children.insert(position, Child::new(gap, text));
        self.fit_tail(had_children);
        Ok(position)
    }

    /// Replaces all that is within a child, which is added if it is missing.
    pub fn set_child_content(&mut self, tag: &str, content: String) -> Result<()> {
        let position = self.ensure_child(tag)?;
        let child = &mut self.element.children[position];
        let mut element = Element::leaf(&child.text)?;
        element.set_content(content);
        child.text = element.finish(self.layout.empty_tag_end).into();
        Ok(())
    }

    fn ensure_child(&mut self, tag: &str) -> Result<usize> {
        match self.element.find(tag) {
            Some(position) => Ok(position),
            None => self.add_child(&format!("<{tag}/>")),
        }
    }

    fn retain_children(&mut self, keep: impl Fn(usize, &Child) -> bool) {
        let old = std::mem::take(&mut self.element.children);
        let had_children = !old.is_empty();
        let kept = old.into_iter().enumerate().filter(|(index, child)| keep(*index, child));
        self.element.children = kept.map(|(_, child)| child).collect();
        self.fit_tail(had_children);
    }

    /// The end tag has a line of its own only while there are children.
    fn fit_tail(&mut self, had_children: bool) {
        let has_children = !self.element.children.is_empty();
        if has_children != had_children && self.element.tail.trim_ascii().is_empty() {
            self.element.tail =
                if has_children { self.layout.line(self.indentation) } else { String::new() }.into();
        }
    }

    /// What goes before a new child.
    fn usual_gap(&self) -> String {
        match self.element.children.last() {
            Some(last) => indentation_after(&last.gap).map(|line| self.layout.line(line)).unwrap_or_default(),
            None => self.layout.line(&format!("{}{}", self.indentation, self.layout.step)),
        }
    }

    /// The position after the last child that Tiled writes before one with this tag.
    fn place_for(&self, tag: &str) -> usize {
        let rank = |tag: &str| {
            // An image layer alone has its image before its properties.
            if self.element.tag == "imagelayer" && tag == "image" {
                return 0;
            }
            let tag = if LAYER_TAGS.contains(&tag) { "layer" } else { tag };
            CHILD_ORDER.iter().position(|&known| known == tag).unwrap_or(CHILD_ORDER.len())
        };
        let last_before = self.element.children.iter().rposition(|child| rank(child.tag()) <= rank(tag));
        last_before.map_or(0, |position| position + 1)
    }

    /// Changes whatever differs between two descriptions of this element.
    pub fn patch(&mut self, tag: &str, before: &Node, after: &Node) -> Result<()> {
        self.patch_by_texts(&self.layout.element(tag, before), &self.layout.element(tag, after))
    }

    fn patch_by_texts(&mut self, before: &str, after: &str) -> Result<()> {
        if before == after {
            return Ok(());
        }
        let before = Element::open(before)?;
        let after = Element::open(after)?;
        self.patch_attributes(&before, &after);
        self.patch_children(&before, &after)?;
        let own_text = |element: &Element| element.children.is_empty().then(|| element.tail.to_string());
        let new_text = own_text(&after).unwrap_or_default();
        if own_text(&before).unwrap_or_default() != new_text && after.children.is_empty() {
            self.element.set_content(new_text);
        }
        Ok(())
    }

    fn patch_attributes(&mut self, before: &Element, after: &Element) {
        let mut next_position = 0;
        for attribute in &after.attributes {
            if before.escaped(&attribute.name) != Some(&attribute.value) {
                self.element.set_attribute(&attribute.name, &attribute.value, next_position);
            }
            if let Some(position) = self.element.position_of(&attribute.name) {
                next_position = position + 1;
            }
        }
        for attribute in &before.attributes {
            if after.position_of(&attribute.name).is_none() {
                self.element.remove_attribute(&attribute.name);
            }
        }
    }

    /// Children are matched by their tag, and then by their order.
    fn patch_children(&mut self, before: &Element, after: &Element) -> Result<()> {
        let mut counts = HashMap::<&str, usize>::new();
        for child in &after.children {
            let tag = child.tag();
            let count = counts.entry(tag).or_default();
            let old = positions_of(before, tag).nth(*count).map(|position| &*before.children[position].text);
            let position = positions_of(&self.element, tag).nth(*count);
            *count += 1;
            if old == Some(&child.text) {
                continue;
            }
            let Some(position) = position else {
                self.add_child(&moved(&child.text, indentation_after(&child.gap).unwrap_or_default(), "")?)?;
                continue;
            };
            let own = &mut self.element.children[position];
            let indentation = indentation_after(&own.gap).unwrap_or(self.indentation);
            let mut inner = XmlNode::open(&own.text, indentation, self.layout)?;
            inner.patch_by_texts(old.unwrap_or(&own.text), &child.text)?;
            own.text = inner.finish().into();
        }
        let mut removed = Vec::new();
        for tag in before.children.iter().map(Child::tag) {
            let staying = counts.get(tag).copied().unwrap_or(0);
            removed.extend(
                positions_of(&self.element, tag).take(positions_of(before, tag).count()).skip(staying),
            );
        }
        self.retain_children(|index, _| !removed.contains(&index));
        Ok(())
    }
}

fn positions_of(element: &Element, tag: &str) -> impl Iterator<Item = usize> {
    (0..element.children.len()).filter(move |&position| element.children[position].tag() == tag)
}

/// An element at another depth. Only the gaps between elements change, since any other text is data.
fn moved(text: &str, from: &str, to: &str) -> Result<String> {
    if from == to || text.starts_with("<!") {
        return Ok(text.into());
    }
    let mut element = Element::open(text)?;
    let is_gap = |text: &str| text.trim_ascii().is_empty();
    for child in &mut element.children {
        if is_gap(&child.gap) {
            child.gap = reindented(&child.gap, from, to).into();
        }
        child.text = moved(&child.text, from, to)?.into();
    }
    if !element.children.is_empty() && is_gap(&element.tail) {
        element.tail = reindented(&element.tail, from, to).into();
    }
    Ok(element.finish("/>"))
}
