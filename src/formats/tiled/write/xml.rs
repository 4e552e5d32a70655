//! Writes nodes as XML: a whole `.tmx`, tileset or template, or one element for a file that is saved in place.

use serde_json::{Value, json};

use super::map::{Layer, Map};
use super::tiled_form::{as_tiled_writes, is_implied};
use crate::formats::shared::{Contents, NumberGrid};
use crate::formats::tiled::node::{Node, node};
use crate::formats::tiled::schema::{IMAGE_MEMBERS, LISTS, List, MARKERS, property_type};

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
/// These are lists of numbers in JSON, and attributes with commas in XML.
const JOINED_LISTS: [&str; 2] = ["wangid", "terrain"];

/// How the lines of an element are laid out. A file of one line has all three empty.
#[derive(Clone, Copy, Debug)]
pub struct XmlStyle<'a> {
    /// One step of indentation.
    pub indent: &'a str,
    /// What comes before each line but the first.
    pub margin: &'a str,
    pub line_end: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// With most defaults spelled out, which not every loader knows.
    Export,
    /// As Tiled itself writes it.
    Tiled,
}

/// Tile data is CSV, which every loader reads.
pub fn map_file(map: &Map) -> Contents {
    let mut xml = Writer::for_file();
    xml.map(map);
    xml.earlier.append(xml.text + "\n");
    xml.earlier
}

/// A file of one element: a tileset or a template.
pub fn file(tag: &str, members: &Node) -> Vec<u8> {
    let mut xml = Writer::for_file();
    xml.element(tag, members);
    (xml.text + "\n").into_bytes()
}

/// One element as Tiled writes it, with nothing before its `<` or after its `>`.
pub fn element_text(tag: &str, members: &Node, style: &XmlStyle) -> String {
    let mut xml = Writer {
        earlier: Contents::default(),
        text: String::new(),
        style: *style,
        form: Form::Tiled,
        depth: 0,
    };
    xml.element(tag, members);
    xml.text
}

/// The XML element of a layer.
pub fn layer_tag(head: &Node) -> &str {
    match head.get("type").and_then(Value::as_str) {
        None | Some("tilelayer") => "layer",
        Some(other) => other,
    }
}

/// Whether XML has this member in a child element, and not as an attribute.
pub fn is_child(key: &str, value: &Value) -> bool {
    let is_list = value.is_array() && !JOINED_LISTS.contains(&key);
    let describes_image = IMAGE_MEMBERS.iter().any(|&(member, _)| member == key);
    is_list || value.is_object() || MARKERS.contains(&key) || describes_image
}

/// Escapes the value of an attribute in double quotes.
pub fn escape_attribute(text: &str) -> String {
    escape_content(text).replace('\n', "&#10;").replace('\t', "&#9;")
}

/// Escapes the text within an element. The characters that XML 1.0 cannot hold in any way are replaced.
pub fn escape_content(text: &str) -> String {
    let is_forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let safe = text.replace(is_forbidden, "\u{fffd}");
    quick_xml::escape::partial_escape(safe).replace('"', "&quot;").replace('\r', "&#13;")
}

impl Form {
    fn members<'a>(self, tag: &str, members: &'a Node) -> Vec<(&'a String, &'a Value)> {
        if self == Self::Tiled {
            return as_tiled_writes(tag, members);
        }
        // An instance has only what differs from its template, so even a usual value is needed.
        let is_instance = members.contains_key("template");
        members.iter().filter(|(key, value)| is_instance || !is_implied(tag, key, value)).collect()
    }

    fn attributes<'a>(self, tag: &str, members: &'a Node) -> Vec<(&'a str, String)> {
        let has_content = self.content(tag, members).is_some();
        let mut attributes = Vec::new();
        for (key, value) in self.members(tag, members) {
            let is_content = has_content && key == "value";
            if is_xml_name(key) && !is_child(key, value) && !value.is_null() && !is_content {
                attributes.push((key.as_str(), attribute_text(key, value)));
            }
        }
        attributes
    }

    /// The text within an element: that of a text object, or a property's value that has several lines.
    fn content<'a>(self, tag: &str, members: &'a Node) -> Option<&'a str> {
        let text_of = |key: &str| members.get(key)?.as_str();
        match tag {
            "text" => Some(text_of("text").unwrap_or_default()),
            "property" | "item" if self == Self::Tiled => text_of("value").filter(|text| text.contains('\n')),
            _ => None,
        }
    }
}

struct Writer<'a> {
    /// All up to the end of the last tile data. `text` follows it.
    earlier: Contents,
    text: String,
    style: XmlStyle<'a>,
    form: Form,
    /// How many elements are open.
    depth: usize,
}

impl Writer<'_> {
    fn for_file() -> Self {
        let style = XmlStyle { indent: " ", margin: "", line_end: "\n" };
        Self { earlier: Contents::default(), text: DECLARATION.into(), style, form: Form::Export, depth: 0 }
    }

    fn map(&mut self, map: &Map) {
        self.open("map", &map.head);
        for tileset in &map.tilesets {
            self.element("tileset", tileset);
        }
        for layer in &map.layers {
            self.layer(layer);
        }
        self.close("map");
    }

    fn layer(&mut self, layer: &Layer) {
        let tag = layer_tag(&layer.head);
        let encoding = node(json!({"encoding": "csv"}));
        self.open(tag, &layer.head);
        if let Some(chunks) = &layer.chunks {
            self.open("data", &encoding);
            for chunk in chunks {
                if let Some(data) = &chunk.data {
                    self.element_with_tiles("chunk", &chunk.head, data);
                }
            }
            self.close("data");
        } else if let Some(data) = &layer.data {
            self.element_with_tiles("data", &encoding, data);
        }
        for member in layer.members.iter().flatten() {
            self.layer(member);
        }
        self.close(tag);
    }

    fn element(&mut self, tag: &str, members: &Node) {
        if let Some(content) = self.form.content(tag, members) {
            return self.element_with_text(tag, members, &escape_content(content));
        }
        self.start_tag(tag, members);
        let attributes_end = self.text.len();
        self.children(tag, members);
        if self.text.len() > attributes_end + ">".len() {
            self.close(tag);
        } else {
            self.text.insert(attributes_end, '/');
            self.depth -= 1;
        }
    }

    fn element_with_text(&mut self, tag: &str, members: &Node, escaped: &str) {
        self.start_tag(tag, members);
        self.text.extend([">", &escaped.replace('\n', self.line_break()), "</", tag, ">"]);
    }

    fn element_with_tiles(&mut self, tag: &str, members: &Node, gids: &NumberGrid) {
        self.start_tag(tag, members);
        self.text.push_str(">\n");
        self.earlier.extend([std::mem::take(&mut self.text).into(), gids.rows(",\n")]);
        self.text.extend(["\n</", tag, ">"]);
    }

    /// The line end within an element's text, which even a file of one line needs.
    fn line_break(&self) -> &'static str {
        if self.style.line_end == "\r\n" { "\r\n" } else { "\n" }
    }

    /// Writes the start tag, and the children that the members give. More may follow before [`Self::close`].
    fn open(&mut self, tag: &str, members: &Node) {
        self.start_tag(tag, members);
        self.children(tag, members);
    }

    fn close(&mut self, tag: &str) {
        self.depth -= 1;
        self.start_line();
        self.text.extend(["</", tag, ">"]);
    }

    /// Writes a start tag as far as the end of its attributes.
    fn start_tag(&mut self, tag: &str, members: &Node) {
        if !self.text.is_empty() {
            self.start_line();
        }
        self.text.extend(["<", tag]);
        for (key, text) in self.form.attributes(tag, members) {
            self.text.extend([" ", key, "=\"", &escape_attribute(&text), "\""]);
        }
    }

    fn start_line(&mut self) {
        self.text.extend([self.style.line_end, self.style.margin]);
        self.text.extend(std::iter::repeat_n(self.style.indent, self.depth));
    }

    /// Ends the start tag, and writes the members that are elements.
    fn children(&mut self, tag: &str, members: &Node) {
        self.text.push('>');
        self.depth += 1;
        for (key, value) in self.form.members(tag, members) {
            if is_child(key, value) {
                self.child(key, value, members);
            }
        }
    }

    fn child(&mut self, key: &str, value: &Value, siblings: &Node) {
        if let Some(list) = LISTS.iter().find(|list| list.key == key) {
            return self.list(list, value);
        }
        match (key, value) {
            ("image", _) => self.element(key, &image_attributes(siblings)),
            ("polygon" | "polyline", _) => self.element(key, &node(json!({"points": points_text(value)}))),
            ("value", Value::Array(_)) => self.items("item", value),
            // A class that was read from XML has its members as properties already.
            ("value", Value::Object(_)) if siblings.contains_key("properties") => {}
            ("value", Value::Object(members)) => self.child("properties", &class_members(members), siblings),
            (_, Value::Object(members)) if is_xml_name(key) => self.element(key, members),
            (_, Value::Bool(true)) => self.element(key, &Node::new()),
            _ => {}
        }
    }

    fn list(&mut self, list: &List, items: &Value) {
        let has_items = objects_of(items).next().is_some();
        let Some(wrapper) = list.wrapper_tag.filter(|_| has_items) else {
            return self.items(list.item_tag, items);
        };
        self.open(wrapper, &Node::new());
        self.items(list.item_tag, items);
        self.close(wrapper);
    }

    fn items(&mut self, tag: &str, list: &Value) {
        for item in objects_of(list) {
            self.element(tag, item);
        }
    }
}

fn objects_of(list: &Value) -> impl Iterator<Item = &Node> {
    list.as_array().into_iter().flatten().filter_map(Value::as_object)
}

/// The attributes of the `image` element that a node's members describe.
pub fn image_attributes(members: &Node) -> Node {
    let mut attributes = Node::new();
    for (key, attribute) in IMAGE_MEMBERS {
        if let Some(value) = members.get(key) {
            attributes.insert(attribute.into(), value.clone());
        }
    }
    // XML has this one colour without its `#`.
    if let Some(Value::String(colour)) = attributes.get_mut("trans") {
        colour.retain(|letter| letter != '#');
    }
    attributes
}

/// The `points` attribute of a polygon or a polyline.
pub fn points_text(points: &Value) -> String {
    let pairs: Vec<_> = objects_of(points)
        .filter_map(|point| Some(format!("{},{}", point.get("x")?, point.get("y")?)))
        .collect();
    pairs.join(" ")
}

/// The members of a class's value as a list of properties. Each type is guessed, since JSON does not state it.
fn class_members(members: &Node) -> Value {
    members
        .iter()
        .map(|(name, value)| json!({"name": name, "type": property_type(value), "value": value}))
        .collect()
}

fn attribute_text(key: &str, value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            // JSON has -1 where a corner has no terrain, and XML has nothing.
            let parts: Vec<_> =
                items.iter().map(|item| if *item == -1 { String::new() } else { item.to_string() }).collect();
            parts.join(",")
        }
        Value::Bool(flag) if key != "value" => u8::from(*flag).to_string(),
        _ => value.to_string(),
    }
}

/// Foreign data from a JSON file may have any keys.
fn is_xml_name(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|letter| letter.is_ascii_alphabetic())
}
