//! One node of a Tiled file as text. Opened, it has the same members and lists whether the file is XML or JSON.

use std::cell::OnceCell;

use serde_json::Value;

use super::dialect::{Dialect, Layout};
use super::item::{Item, List, reindented};
use super::json_style::{JsonLayout, ListLayout};
use super::xml_element::{Element, element_ranges, indentation_after};
use super::xml_node::XmlNode;
use crate::error::{Result, error};
use crate::formats::shared::{Container, Entry, JsonStyle, JsonText, patch_members};
use crate::formats::tiled::node::Node;
use crate::formats::tiled::schema::IMAGE_MEMBERS;

/// The text that a file has for a node.
#[derive(Clone, Copy, Debug)]
pub struct NodeText<'a> {
    pub text: &'a str,
    /// The indentation of its first line.
    pub indentation: &'a str,
    pub dialect: &'a Dialect,
}

impl<'a> NodeText<'a> {
    /// The outermost node of a file, or the text of a new node.
    pub fn root(file: &'a str, dialect: &'a Dialect) -> Result<Self> {
        let text = match dialect.layout {
            Layout::Xml(_) => {
                &file[element_ranges(file)?.pop().ok_or_else(|| error!("the file has no element"))?]
            }
            Layout::Json(_) => JsonText::root(file).as_str(),
        };
        Ok(Self { text, indentation: "", dialect })
    }

    /// The whole of the file that this node is in, with `item` in its place.
    pub fn file_with(self, file: &str, item: &Item) -> String {
        let start = self.text.as_ptr().addr() - file.as_ptr().addr();
        [&file[..start], &item.text, &file[start + self.text.len()..]].concat()
    }

    pub fn unchanged(self) -> Item<'a> {
        Item { text: self.text.into(), indentation: self.indentation, original: Some(self.text) }
    }

    pub fn open(self) -> Result<OpenNode<'a>> {
        self.open_with(None)
    }

    /// `json` is the node's own object, if that has been opened already.
    pub fn open_with(self, json: Option<Container<'a>>) -> Result<OpenNode<'a>> {
        let parts = match (&self.dialect.layout, json) {
            (Layout::Xml(layout), _) => Parts::Xml(XmlNode::open(self.text, self.indentation, layout)?),
            (Layout::Json(layout), Some(object)) => Parts::Json(object, layout),
            (Layout::Json(layout), None) => Parts::Json(JsonText::root(self.text).open()?, layout),
        };
        Ok(OpenNode { whole: self, parts, json_layers: OnceCell::new() })
    }

    /// The node with whatever differs between two descriptions of it changed.
    pub fn patched(self, tag: &str, before: &Node, after: &Node) -> Result<Item<'a>> {
        let mut node = self.open()?;
        node.patch(tag, before, after)?;
        Ok(node.finish())
    }
}

enum Parts<'a> {
    Xml(XmlNode<'a>),
    Json(Container<'a>, &'a JsonLayout),
}

/// A node that has been taken apart. Read what is needed first, then change it, and finish it.
pub struct OpenNode<'a> {
    pub whole: NodeText<'a>,
    parts: Parts<'a>,
    /// A JSON list of layers is opened only once, since that takes a pass over all their tile data.
    json_layers: OnceCell<Container<'a>>,
}

impl<'a> OpenNode<'a> {
    pub fn finish(&self) -> Item<'a> {
        let text = match &self.parts {
            Parts::Xml(node) => node.finish(),
            Parts::Json(object, _) => object.finish(),
        };
        Item { text: text.into(), ..self.whole.unchanged() }
    }

    /// How many members the node has now. In XML, those are its attributes and its children.
    pub fn member_count(&self) -> usize {
        match &self.parts {
            Parts::Xml(node) => node.element.attributes.len() + node.element.children.len(),
            Parts::Json(object, _) => object.entries.len(),
        }
    }

    /// A member that is text or a number, as text.
    pub fn text(&self, key: &str) -> Option<String> {
        match &self.parts {
            Parts::Xml(node) => node.element.attribute(key),
            Parts::Json(object, _) => {
                let value = object.get(key)?;
                Some(value.parse().unwrap_or_else(|_| value.as_str().into()))
            }
        }
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.text(key)?.trim().parse().ok()
    }

    /// A whole number. Tiled takes a missing one for 0.
    pub fn integer(&self, key: &str) -> i32 {
        self.number(key).unwrap_or(0.0) as i32
    }

    /// An id or a counter of ids, unless it is missing or 0.
    pub fn id(&self, key: &str) -> Option<u32> {
        self.number(key).map(|id| id as u32).filter(|&id| id > 0)
    }

    /// A member that is a node. In XML it is a child element.
    pub fn child(&self, key: &str) -> Option<NodeText<'a>> {
        let (text, indentation) = match &self.parts {
            Parts::Xml(node) => *node.children(&[key]).first()?,
            Parts::Json(object, _) => {
                let member = object.get(key).filter(|member| member.is_object())?;
                (member.as_str(), member.indentation())
            }
        };
        Some(NodeText { text, indentation, ..self.whole })
    }

    /// Changes whatever differs between two descriptions of the node. `tag` is its element in XML.
    pub fn patch(&mut self, tag: &str, before: &Node, after: &Node) -> Result<()> {
        let dialect = self.whole.dialect;
        let stated_key = ["type", "class"].into_iter().find(|key| self.text(key).is_some());
        let class_key = stated_key.unwrap_or(dialect.class_key());
        let before = dialect.adapted(tag, before, class_key);
        let after = dialect.adapted(tag, after, class_key);
        match &mut self.parts {
            Parts::Xml(node) => node.patch(tag, &before, &after),
            Parts::Json(object, layout) => patch_members(*layout, object, &before, &after),
        }
    }

    /// The items that the file has.
    pub fn items(&self, list: List) -> Result<Vec<NodeText<'a>>> {
        let texts = match &self.parts {
            Parts::Xml(node) => node.items(list)?,
            Parts::Json(..) if list.is_single() => return Ok(self.child(list.key()).into_iter().collect()),
            Parts::Json(object, _) => {
                let Some(member) = object.get(list.key()).filter(|member| member.is_list()) else {
                    return Ok(Vec::new());
                };
                let items = member.open()?;
                if matches!(list, List::Layers) {
                    self.json_layers.get_or_init(|| items.clone());
                }
                let indentation = indentation_after(items.opening).unwrap_or_else(|| member.indentation());
                items
                    .entries
                    .iter()
                    .filter_map(|entry| Some((entry.original?.as_str(), indentation)))
                    .collect()
            }
        };
        Ok(texts
            .into_iter()
            .map(|(text, indentation)| NodeText { text, indentation, ..self.whole })
            .collect())
    }

    pub fn set_items(&mut self, list: List, items: Vec<Item>) -> Result<()> {
        if items.is_empty() && self.items(list)?.is_empty() {
            return Ok(());
        }
        match &mut self.parts {
            Parts::Xml(node) => return node.set_items(list, items),
            Parts::Json(object, _) if items.is_empty() && !list.is_always_written() => {
                object.remove(list.key())
            }
            Parts::Json(object, layout) => {
                let text = if list.is_single() {
                    single_text(object, layout, list.key(), &items[0])
                } else {
                    let opened = self.json_layers.get().filter(|_| matches!(list, List::Layers));
                    list_text(object, layout, list.key(), &items, opened)?
                };
                set_member(object, list.key(), text);
            }
        }
        Ok(())
    }

    /// Takes a property's plain value out of XML, which may have it as an attribute or as text.
    pub fn clear_xml_value(&mut self) {
        if let Parts::Xml(node) = &mut self.parts {
            node.element.remove_attribute("value");
            node.element.set_content(String::new());
        }
    }

    /// Whether JSON has this member as an object. Before Tiled 1.2, properties and tiles are objects and not lists.
    pub fn has_object(&self, key: &str) -> bool {
        self.whole.dialect.is_json() && self.child(key).is_some()
    }

    /// The value of a member of a JSON node.
    fn json(&self, key: &str) -> Option<Value> {
        let Parts::Json(object, _) = &self.parts else { return None };
        object.get(key)?.parse().ok()
    }

    /// Those of these members that the node has. XML has each as text.
    pub fn members(&self, keys: &[&str]) -> Node {
        let value_of = |key: &str| self.json(key).or_else(|| self.text(key).map(Value::from));
        keys.iter().filter_map(|&key| Some((key.into(), value_of(key)?))).collect()
    }

    /// The members with which the file describes the node's image. An embedded image has no name.
    pub fn image_members(&self) -> Node {
        let element = self.child("image").and_then(|image| image.open().ok());
        let mut members = Node::new();
        for (key, attribute) in IMAGE_MEMBERS {
            let value = match &element {
                Some(element) => element.text(attribute).map(Value::from),
                None => self.json(key),
            };
            members.extend(value.map(|value| (key.into(), value)));
        }
        members
    }

    /// What a tile layer says of how its data is written: `encoding` or `compression`.
    pub fn data_setting(&self, key: &str) -> Option<String> {
        match &self.parts {
            Parts::Xml(_) => Element::leaf(self.child("data")?.text).ok()?.attribute(key),
            Parts::Json(..) => self.text(key),
        }
    }

    /// The tile data of a layer or a chunk, as it is written.
    pub fn data(&self) -> Option<&'a str> {
        match &self.parts {
            Parts::Xml(node) if node.element.tag == "chunk" => Some(node.element.content),
            Parts::Xml(_) => Some(Element::leaf(self.child("data")?.text).ok()?.content),
            Parts::Json(object, _) => Some(object.get("data")?.as_str()),
        }
    }

    /// Gives a layer or a chunk other tile data. With `None` it has none, as a layer with chunks does.
    pub fn set_data(&mut self, data: Option<String>) -> Result<()> {
        match (&mut self.parts, data) {
            (Parts::Xml(node), data) if node.element.tag == "chunk" => {
                node.element.set_content(data.unwrap_or_default());
            }
            (Parts::Xml(node), data) => node.set_child_content("data", data.unwrap_or_default())?,
            (Parts::Json(object, _), Some(data)) => set_member(object, "data", data),
            (Parts::Json(object, _), None) => object.remove("data"),
        }
        Ok(())
    }
}

/// A new member goes where Tiled has it, in the order of the keys.
fn set_member(object: &mut Container, key: &str, text: String) {
    if object.position_of(key).is_some() {
        object.set(key, text);
    } else {
        let position = object.entries.iter().take_while(|entry| entry.key.as_str() < key).count();
        object.insert(position, key, text);
    }
}

fn single_text(object: &Container, layout: &JsonLayout, key: &str, item: &Item) -> String {
    if let Some(member) = object.get(key) {
        return reindented(&item.text, item.indentation, member.indentation());
    }
    // An empty object shows whether a member begins on a line of its own.
    let sample = layout.write(key, &Node::new().into(), object.entry_indentation());
    let lead = sample.split('{').next().unwrap_or_default();
    let indentation = indentation_after(lead).unwrap_or(object.entry_indentation());
    format!("{lead}{}", reindented(&item.text, item.indentation, indentation))
}

/// `opened` is the list that the file has, if that has been opened already.
fn list_text<'a>(
    object: &Container<'a>,
    layout: &JsonLayout,
    key: &str,
    items: &[Item],
    opened: Option<&Container<'a>>,
) -> Result<String> {
    if items.is_empty() {
        return Ok("[]".into());
    }
    let ListLayout { opening, separator, closing } = layout.list(object.entry_indentation());
    let member = object.get(key).filter(|member| member.is_list());
    let stored = match opened {
        Some(list) => Some(list.clone()),
        None => member.map(JsonText::open).transpose()?,
    };
    let stored = stored.filter(|list| !list.entries.is_empty());
    let (Some(member), Some(mut list)) = (member, stored) else {
        let indentation = indentation_after(&opening).unwrap_or_default();
        let texts: Vec<_> =
            items.iter().map(|item| reindented(&item.text, item.indentation, indentation)).collect();
        return Ok(format!("[{opening}{}{closing}]", texts.join(&separator)));
    };
    // A list of one item does not show the space that Tiled puts after each comma.
    if list.entries.len() == 1 && list.opening == opening {
        list.separator = separator;
    }
    let indentation = indentation_after(list.opening).unwrap_or_else(|| member.indentation());
    list.entries.resize_with(items.len(), || Entry::new_item(String::new()));
    for (entry, item) in list.entries.iter_mut().zip(items) {
        entry.text = reindented(&item.text, item.indentation, indentation).into();
    }
    Ok(list.finish())
}
