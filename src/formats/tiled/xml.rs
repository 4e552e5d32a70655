//! Writes a map as `.tmx`, with its layers as CSV, which every loader reads.

use std::io;

use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};
use serde_json::{Value, json};

use super::{Layer, Map, Node, node};
use crate::error::{Error, Result};
use crate::formats::csv;

type Writer = quick_xml::Writer<Vec<u8>>;

/// The JSON members that become the attributes of an `image` element.
pub const IMAGE: [(&str, &str); 4] =
    [("image", "source"), ("imagewidth", "width"), ("imageheight", "height"), ("transparentcolor", "trans")];
/// For each JSON list: the element round it, if any, and that of each item.
pub const LISTS: [(&str, Option<&str>, &str); 10] = [
    ("properties", Some("properties"), "property"),
    ("tiles", None, "tile"),
    ("objects", None, "object"),
    ("animation", Some("animation"), "frame"),
    ("wangsets", Some("wangsets"), "wangset"),
    ("colors", None, "wangcolor"),
    ("wangtiles", None, "wangtile"),
    ("terrains", Some("terraintypes"), "terrain"),
    ("cornercolors", None, "wangcornercolor"),
    ("edgecolors", None, "wangedgecolor"),
];
/// JSON says `true` for these, and XML has an empty element.
pub const MARKERS: [&str; 3] = ["ellipse", "point", "capsule"];
/// Lists of numbers in JSON, and attributes with commas in XML.
const JOINED: [&str; 2] = ["wangid", "terrain"];

/// The type of a property that has this value.
pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "bool",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "int",
        Value::Array(_) => "list",
        Value::Object(_) => "class",
        Value::String(_) | Value::Null => "string",
    }
}

impl Map {
    pub fn to_xml(&self) -> Result<Vec<u8>> {
        file(|xml| {
            parent(xml, "map", &self.head, |xml| {
                self.tilesets.iter().try_for_each(|tileset| element(xml, "tileset", tileset))?;
                self.layers.iter().try_for_each(|layer| write_layer(xml, layer))
            })
        })
    }
}

/// A tileset or a template, as a file of its own.
pub fn document(tag: &str, members: &Node) -> Result<Vec<u8>> {
    file(|xml| element(xml, tag, members))
}

fn file(root: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| root(&mut xml))
        .map_err(Error::new)?;
    let mut bytes = xml.into_inner();
    bytes.push(b'\n');
    Ok(bytes)
}

fn write_layer(xml: &mut Writer, layer: &Layer) -> io::Result<()> {
    let tag = layer.head["type"].as_str().filter(|&kind| kind != "tilelayer").unwrap_or("layer");
    parent(xml, tag, &layer.head, |xml| {
        if layer.data.is_some() || layer.chunks.is_some() {
            parent(xml, "data", &node(json!({"encoding": "csv"})), |xml| {
                write_rows(xml, layer)?;
                layer
                    .chunks
                    .iter()
                    .flatten()
                    .try_for_each(|chunk| parent(xml, "chunk", &chunk.head, |xml| write_rows(xml, chunk)))
            })?;
        }
        layer.layers.iter().flatten().try_for_each(|member| write_layer(xml, member))
    })
}

fn write_rows(xml: &mut Writer, layer: &Layer) -> io::Result<()> {
    let Some(data) = &layer.data else { return Ok(()) };
    let rows = csv::rows(data, layer.head["width"].as_i64().unwrap_or(1) as i32, ",\n");
    xml.write_event(Event::Text(BytesText::from_escaped(format!("\n{}", String::from_utf8_lossy(&rows)))))
}

/// What was kept from a JSON file may have any keys.
fn is_name(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|letter| letter.is_ascii_alphabetic())
}

fn is_attribute(tag: &str, key: &str, value: &Value, siblings: &Node) -> bool {
    let is_layer = ["layer", "objectgroup", "imagelayer", "group"].contains(&tag);
    let is_usual = match key {
        // An instance has only what differs from its template.
        _ if siblings.contains_key("template") => false,
        "type" => is_layer || tag == "map",
        "visible" => *value == true,
        "opacity" => value.as_f64() == Some(1.0),
        "rotation" | "offsetx" | "offsety" => *value == 0,
        "x" | "y" | "startx" | "starty" => is_layer,
        "text" => tag == "text",
        _ => false,
    };
    is_name(key) && !is_usual && !is_child(key, value) && !value.is_null()
}

fn is_child(key: &str, value: &Value) -> bool {
    value.is_array() && !JOINED.contains(&key)
        || value.is_object()
        || MARKERS.contains(&key)
        || IMAGE.iter().any(|member| member.0 == key)
}

/// XML 1.0 cannot hold some characters even when they are escaped.
fn allowed(text: &str) -> String {
    text.replace(|letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn start<'a>(tag: &'a str, members: &Node) -> BytesStart<'a> {
    let mut start = BytesStart::new(tag);
    for (key, value) in members.iter().filter(|(key, value)| is_attribute(tag, key, value, members)) {
        let text = match value {
            Value::String(text) => allowed(text),
            Value::Array(items) => items
                .iter()
                .map(|it| if *it == -1 { String::new() } else { it.to_string() })
                .collect::<Vec<_>>()
                .join(","),
            Value::Bool(on) if key != "value" => u8::from(*on).to_string(),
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
            let points: Vec<_> =
                items().filter_map(|it| Some(format!("{},{}", it.get("x")?, it.get("y")?))).collect();
            element(xml, key, &node(json!({"points": points.join(" ")})))
        }
        ("value", Value::Array(_)) => items().try_for_each(|item| element(xml, "item", item)),
        ("value", Value::Object(_)) if siblings.contains_key("properties") => Ok(()),
        ("value", Value::Object(members)) => {
            let member = |(name, value): (&String, &Value)| json!({"name": name, "type": type_of(value), "value": value});
            child(xml, "properties", &members.iter().map(member).collect(), siblings)
        }
        ("text", Value::Object(members)) => {
            let text = allowed(members.get("text").and_then(Value::as_str).unwrap_or_default());
            parent(xml, key, members, |xml| xml.write_event(Event::Text(BytesText::new(&text))))
        }
        (_, Value::Object(members)) if is_name(key) => element(xml, key, members),
        (_, Value::Bool(true)) => element(xml, key, &Node::new()),
        _ => Ok(()),
    }
}
