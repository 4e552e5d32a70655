//! Writes a map as `.tmx`, with its layers as CSV, which every loader reads.

use std::io;

use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use serde_json::{Value, json};

use super::{Layer, Map, Node, node};
use crate::error::{Error, Result};
use crate::formats::csv;

type Writer = quick_xml::Writer<Vec<u8>>;

/// The JSON members that become the attributes of an `image` element.
const IMAGE: [(&str, &str); 3] = [("image", "source"), ("imagewidth", "width"), ("imageheight", "height")];
/// For each JSON list: the element round it, if any, and that of each item.
const LISTS: [(&str, Option<&str>, &str); 4] = [
    ("properties", Some("properties"), "property"),
    ("tiles", None, "tile"),
    ("objects", None, "object"),
    ("animation", Some("animation"), "frame"),
];
/// JSON says `true` for these, and XML has an empty element.
const MARKERS: [&str; 1] = ["ellipse"];

impl Map {
    pub fn to_xml(&self) -> Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).map_err(Error::new)?;
        let written = parent(&mut xml, "map", &self.head, |xml| {
            self.tilesets.iter().try_for_each(|tileset| element(xml, "tileset", tileset))?;
            self.layers.iter().try_for_each(|layer| write_layer(xml, layer))
        });
        written.map_err(Error::new)?;
        let mut bytes = xml.into_inner();
        bytes.push(b'\n');
        Ok(bytes)
    }
}

fn write_layer(xml: &mut Writer, layer: &Layer) -> io::Result<()> {
    let tag = layer.head["type"].as_str().filter(|&kind| kind != "tilelayer").unwrap_or("layer");
    parent(xml, tag, &layer.head, |xml| {
        if let Some(data) = &layer.data {
            let width = layer.head["width"].as_i64().unwrap_or(1) as i32;
            let rows = format!("\n{}", String::from_utf8_lossy(&csv::rows(data, width, ",\n")));
            let text = |xml: &mut Writer| xml.write_event(Event::Text(BytesText::from_escaped(rows)));
            parent(xml, "data", &node(json!({"encoding": "csv"})), text)?;
        }
        layer.layers.iter().flatten().try_for_each(|member| write_layer(xml, member))
    })
}

fn is_attribute(tag: &str, key: &str, value: &Value) -> bool {
    let is_layer = ["layer", "objectgroup", "imagelayer", "group"].contains(&tag);
    let is_usual = match key {
        "type" => is_layer || tag == "map",
        "visible" => *value == true,
        "opacity" => value.as_f64() == Some(1.0),
        "rotation" | "offsetx" | "offsety" => *value == 0,
        "x" | "y" => is_layer,
        _ => false,
    };
    !is_usual && !is_child(key, value)
}

fn is_child(key: &str, value: &Value) -> bool {
    value.is_array()
        || value.is_object()
        || MARKERS.contains(&key)
        || IMAGE.iter().any(|member| member.0 == key)
}

fn start<'a>(tag: &'a str, members: &Node) -> BytesStart<'a> {
    // XML 1.0 cannot hold these even when they are escaped.
    let forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let mut start = BytesStart::new(tag);
    for (key, value) in members.iter().filter(|(key, value)| is_attribute(tag, key, value)) {
        let text = match value {
            Value::String(text) => text.replace(forbidden, "\u{fffd}"),
            Value::Bool(on) if tag != "property" => u8::from(*on).to_string(),
            _ => value.to_string(),
        };
        start.push_attribute((key.as_str(), text.as_str()));
    }
    start
}

fn element(xml: &mut Writer, tag: &str, members: &Node) -> io::Result<()> {
    if members.iter().any(|(key, value)| is_child(key, value)) {
        parent(xml, tag, members, |_| Ok(()))
    } else {
        xml.write_event(Event::Empty(start(tag, members)))
    }
}

/// An element with the children that its members give, and then `more`.
fn parent(
    xml: &mut Writer,
    tag: &str,
    members: &Node,
    more: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    let start = start(tag, members);
    xml.write_event(Event::Start(start.borrow()))?;
    for (key, value) in members.iter().filter(|(key, value)| is_child(key, value)) {
        child(xml, key, value, members)?;
    }
    more(xml)?;
    xml.write_event(Event::End(start.to_end()))
}

fn child(xml: &mut Writer, key: &str, value: &Value, siblings: &Node) -> io::Result<()> {
    let items = || value.as_array().into_iter().flatten().filter_map(Value::as_object);
    if let Some(&(_, wrapper, tag)) = LISTS.iter().find(|list| list.0 == key) {
        let write = |xml: &mut Writer| items().try_for_each(|item| element(xml, tag, item));
        return if let Some(wrapper) = wrapper {
            parent(xml, wrapper, &Node::new(), write)
        } else {
            write(xml)
        };
    }
    match (key, value) {
        ("image", _) => {
            let attribute =
                |(key, name): &(&str, &str)| Some(((*name).to_owned(), siblings.get(*key)?.clone()));
            element(xml, key, &IMAGE.iter().filter_map(attribute).collect())
        }
        ("polygon" | "polyline", _) => {
            let points: Vec<_> = items().map(|point| format!("{},{}", point["x"], point["y"])).collect();
            element(xml, key, &node(json!({"points": points.join(" ")})))
        }
        (_, Value::Object(members)) => element(xml, key, members),
        (_, Value::Bool(true)) => element(xml, key, &Node::new()),
        _ => Ok(()),
    }
}
