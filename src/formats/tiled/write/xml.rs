//! Writes a map as `.tmx`, and a tileset or a template as XML. Tile data is CSV, which every loader reads.

use std::io;

use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use serde_json::{Value, json};

use super::map::{Layer, Map};
use crate::error::{Error, Result};
use crate::formats::shared::comma_rows;
use crate::formats::tiled::node::{Node, node};
use crate::formats::tiled::schema::{IMAGE_MEMBERS, LAYER_TAGS, LISTS, List, MARKERS, property_type};

/// These are lists of numbers in JSON, and attributes with commas in XML.
const JOINED_LISTS: [&str; 2] = ["wangid", "terrain"];

pub fn map_file(map: &Map) -> Result<Vec<u8>> {
    let mut xml = Writer::new().map_err(Error::new)?;
    xml.map(map).map_err(Error::new)?;
    Ok(xml.finish())
}

/// A file of one element: a tileset or a template.
pub fn file(tag: &str, members: &Node) -> Result<Vec<u8>> {
    let mut xml = Writer::new().map_err(Error::new)?;
    xml.element(tag, members).map_err(Error::new)?;
    Ok(xml.finish())
}

struct Writer(quick_xml::Writer<Vec<u8>>);

impl Writer {
    fn new() -> io::Result<Self> {
        let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 1);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        Ok(Self(writer))
    }

    fn finish(self) -> Vec<u8> {
        let mut bytes = self.0.into_inner();
        bytes.push(b'\n');
        bytes
    }

    fn map(&mut self, map: &Map) -> io::Result<()> {
        self.open("map", &map.head)?;
        for tileset in &map.tilesets {
            self.element("tileset", tileset)?;
        }
        for layer in &map.layers {
            self.layer(layer)?;
        }
        self.close("map")
    }

    fn layer(&mut self, layer: &Layer) -> io::Result<()> {
        let tag = match layer.head["type"].as_str() {
            None | Some("tilelayer") => "layer",
            Some(other) => other,
        };
        self.open(tag, &layer.head)?;
        if layer.data.is_some() || layer.chunks.is_some() {
            self.open("data", &node(json!({"encoding": "csv"})))?;
            self.rows(layer)?;
            for chunk in layer.chunks.iter().flatten() {
                self.open("chunk", &chunk.head)?;
                self.rows(chunk)?;
                self.close("chunk")?;
            }
            self.close("data")?;
        }
        for member in layer.members.iter().flatten() {
            self.layer(member)?;
        }
        self.close(tag)
    }

    fn rows(&mut self, layer: &Layer) -> io::Result<()> {
        let Some(data) = &layer.data else { return Ok(()) };
        let width = layer.head["width"].as_i64().unwrap_or(1) as i32;
        let mut text = comma_rows(data, width, ",\n");
        text.insert(0, '\n');
        self.0.write_event(Event::Text(BytesText::from_escaped(text)))
    }

    fn element(&mut self, tag: &str, members: &Node) -> io::Result<()> {
        if members.iter().any(|(key, value)| is_child(key, value)) {
            self.open(tag, members)?;
            self.close(tag)
        } else {
            self.0.write_event(Event::Empty(start_tag(tag, members)))
        }
    }

    /// Writes the start tag, and the children that the members give. More may follow before [`Self::close`].
    fn open(&mut self, tag: &str, members: &Node) -> io::Result<()> {
        self.0.write_event(Event::Start(start_tag(tag, members)))?;
        for (key, value) in members.iter().filter(|(key, value)| is_child(key, value)) {
            self.child(key, value, members)?;
        }
        Ok(())
    }

    fn close(&mut self, tag: &str) -> io::Result<()> {
        self.0.write_event(Event::End(BytesEnd::new(tag)))
    }

    fn child(&mut self, key: &str, value: &Value, siblings: &Node) -> io::Result<()> {
        if let Some(list) = LISTS.iter().find(|list| list.key == key) {
            return self.list(list, value);
        }
        match (key, value) {
            ("image", _) => self.element(key, &image_attributes(siblings)),
            ("polygon" | "polyline", _) => self.element(key, &node(json!({"points": points_text(value)}))),
            ("value", Value::Array(_)) => self.items("item", value),
            // A class that was read from XML has its members as properties already.
            ("value", Value::Object(_)) if siblings.contains_key("properties") => Ok(()),
            ("value", Value::Object(members)) => self.child("properties", &class_members(members), siblings),
            ("text", Value::Object(members)) => self.text(members),
            (_, Value::Object(members)) if is_xml_name(key) => self.element(key, members),
            (_, Value::Bool(true)) => self.element(key, &Node::new()),
            _ => Ok(()),
        }
    }

    fn list(&mut self, list: &List, items: &Value) -> io::Result<()> {
        let Some(wrapper) = list.wrapper_tag else { return self.items(list.item_tag, items) };
        self.open(wrapper, &Node::new())?;
        self.items(list.item_tag, items)?;
        self.close(wrapper)
    }

    fn items(&mut self, tag: &str, list: &Value) -> io::Result<()> {
        for item in objects_of(list) {
            self.element(tag, item)?;
        }
        Ok(())
    }

    fn text(&mut self, members: &Node) -> io::Result<()> {
        let text = xml_safe(members.get("text").and_then(Value::as_str).unwrap_or_default());
        self.open("text", members)?;
        self.0.write_event(Event::Text(BytesText::new(&text)))?;
        self.close("text")
    }
}

fn objects_of(list: &Value) -> impl Iterator<Item = &Node> {
    list.as_array().into_iter().flatten().filter_map(Value::as_object)
}

fn image_attributes(members: &Node) -> Node {
    let mut attributes = Node::new();
    for (key, attribute) in IMAGE_MEMBERS {
        if let Some(value) = members.get(key) {
            attributes.insert(attribute.into(), value.clone());
        }
    }
    attributes
}

fn points_text(points: &Value) -> String {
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

fn start_tag<'a>(tag: &'a str, members: &Node) -> BytesStart<'a> {
    let mut start = BytesStart::new(tag);
    // An instance has only what differs from its template, so even a usual value is needed.
    let is_instance = members.contains_key("template");
    for (key, value) in members {
        let is_attribute = is_xml_name(key) && !is_child(key, value) && !value.is_null();
        if is_attribute && (is_instance || !is_implied(tag, key, value)) {
            start.push_attribute((key.as_str(), attribute_text(key, value).as_str()));
        }
    }
    start
}

fn attribute_text(key: &str, value: &Value) -> String {
    match value {
        Value::String(text) => xml_safe(text),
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

/// Whether XML leaves this member out: it has its usual value, or the element says it in another way.
fn is_implied(tag: &str, key: &str, value: &Value) -> bool {
    let is_layer = LAYER_TAGS.contains(&tag);
    match key {
        "type" => is_layer || tag == "map",
        "visible" => *value == true,
        "opacity" => value.as_f64() == Some(1.0),
        "rotation" | "offsetx" | "offsety" => *value == 0,
        "x" | "y" | "startx" | "starty" => is_layer,
        "text" => tag == "text",
        _ => false,
    }
}

/// Whether XML has this member in a child element, and not as an attribute.
fn is_child(key: &str, value: &Value) -> bool {
    let is_list = value.is_array() && !JOINED_LISTS.contains(&key);
    let describes_image = IMAGE_MEMBERS.iter().any(|&(member, _)| member == key);
    is_list || value.is_object() || MARKERS.contains(&key) || describes_image
}

/// Replaces the characters that XML 1.0 cannot hold, even when they are escaped.
fn xml_safe(text: &str) -> String {
    let is_forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, "\u{fffd}")
}
