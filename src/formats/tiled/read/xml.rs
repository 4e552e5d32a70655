//! Parses Tiled's XML into the shape of its JSON.

use serde_json::{Value, json};

use crate::error::{Context, Result, ensure};
use crate::formats::tiled::node::{Node, Take, node, number};
use crate::formats::tiled::schema::{IMAGE_MEMBERS, LAYER_TAGS, LISTS, MARKERS};

type Element<'a> = roxmltree::Node<'a, 'a>;

const MAX_NESTING: usize = 64;

/// These attributes stay text even where they look like a number. So does any whose name ends in `color`.
const TEXT_ATTRIBUTES: [&str; 13] = [
    "name",
    "type",
    "class",
    "source",
    "template",
    "version",
    "tiledversion",
    "trans",
    "propertytype",
    "value",
    "fontfamily",
    "wangid",
    "terrain",
];
const FLAG_ATTRIBUTES: [&str; 15] = [
    "visible",
    "infinite",
    "locked",
    "repeatx",
    "repeaty",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "wrap",
    "kerning",
    "hflip",
    "vflip",
    "rotate",
    "preferuntransformed",
];

pub fn parse(text: &str) -> Result<Node> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document =
        roxmltree::Document::parse_with_options(text, options).within(|| "not valid XML".into())?;
    node_of(document.root_element(), 0)
}

fn child_elements(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    element.children().filter(Element::is_element)
}

fn attributes_of(element: Element) -> Node {
    let mut node = Node::new();
    for attribute in element.attributes() {
        node.insert(attribute.name().into(), attribute_value(attribute.name(), attribute.value()));
    }
    node
}

fn attribute_value(name: &str, text: &str) -> Value {
    if FLAG_ATTRIBUTES.contains(&name) {
        flag(text)
    } else if TEXT_ATTRIBUTES.contains(&name) || name.ends_with("color") {
        text.into()
    } else {
        number_or_text(text)
    }
}

fn flag(text: &str) -> Value {
    matches!(text, "1" | "true").into()
}

fn number_or_text(text: &str) -> Value {
    if let Ok(json_number) = text.parse::<serde_json::Number>() {
        Value::Number(json_number)
    } else if let Ok(float) = text.parse::<f64>() {
        number(float)
    } else {
        text.into()
    }
}

fn node_of(element: Element, depth: usize) -> Result<Node> {
    ensure!(depth < MAX_NESTING, "it is nested deeper than the limit of {MAX_NESTING}");
    let mut node = attributes_of(element);
    let tag = element.tag_name().name();
    for child in child_elements(element) {
        add_child(&mut node, tag, child, depth + 1)?;
    }
    match tag {
        "property" | "item" => set_typed_value(&mut node, element.text().unwrap_or_default())?,
        "text" => {
            node.insert("text".into(), element.text().unwrap_or_default().into());
        }
        _ if LAYER_TAGS.contains(&tag) => {
            let layer_type = if tag == "layer" { "tilelayer" } else { tag };
            node.insert("type".into(), layer_type.into());
        }
        _ => {}
    }
    Ok(node)
}

fn add_child(node: &mut Node, parent_tag: &str, child: Element, depth: usize) -> Result<()> {
    let tag = child.tag_name().name();
    match (parent_tag, tag) {
        ("map" | "group", _) if LAYER_TAGS.contains(&tag) => push(node, "layers", node_of(child, depth)?),
        ("map", "tileset") => push(node, "tilesets", node_of(child, depth)?),
        ("template", _) => {
            node.insert(tag.into(), node_of(child, depth)?.into());
        }
        (_, "item") => push(node, "items", node_of(child, depth)?),
        (_, "data") => node.extend(tile_data(child)?),
        (_, "image") => {
            if let Some(data) = child.children().find(|data| data.has_tag_name("data")) {
                node.insert("imagedata".into(), data.text().unwrap_or_default().into());
            }
            let image = attributes_of(child);
            for (key, attribute) in IMAGE_MEMBERS {
                if let Some(value) = image.get(attribute) {
                    node.insert(key.into(), value.clone());
                }
            }
        }
        (_, "polygon" | "polyline") => {
            let points = child.attribute("points").unwrap_or_default();
            node.insert(tag.into(), points.split_whitespace().map(point).collect());
        }
        _ if MARKERS.contains(&tag) => {
            node.insert(tag.into(), true.into());
        }
        _ => add_list_or_member(node, child, depth)?,
    }
    Ok(())
}

fn add_list_or_member(node: &mut Node, child: Element, depth: usize) -> Result<()> {
    let tag = child.tag_name().name();
    match LISTS.iter().find(|list| list.wrapper_tag.unwrap_or(list.item_tag) == tag) {
        Some(list) if list.wrapper_tag.is_some() => {
            for item in child_elements(child) {
                push(node, list.key, node_of(item, depth)?);
            }
        }
        Some(list) => push(node, list.key, node_of(child, depth)?),
        None => {
            node.insert(tag.into(), node_of(child, depth)?.into());
        }
    }
    Ok(())
}

fn push(node: &mut Node, key: &str, item: Node) {
    if let Value::Array(list) = node.entry(key).or_insert(json!([])) {
        list.push(item.into());
    }
}

fn point(text: &str) -> Value {
    match text.split_once(',') {
        Some((x, y)) => json!({"x": number_or_text(x), "y": number_or_text(y)}),
        None => Value::Null,
    }
}

/// Gives a property its value as JSON has it. XML has every value as text, in an attribute or as the element's
/// `content`, and has a class's members and a list's items as children.
fn set_typed_value(property: &mut Node, content: &str) -> Result<()> {
    let text: String = property.take_optional("value")?.unwrap_or_else(|| content.into());
    let value = match property.get("type").and_then(Value::as_str) {
        Some("int" | "float" | "object") => number_or_text(&text),
        Some("bool") => flag(&text),
        Some("list") => property.take_or_default::<Vec<Value>>("items")?.into(),
        Some("class") => class_value(property)?.into(),
        _ => text.into(),
    };
    property.insert("value".into(), value);
    Ok(())
}

/// The members stay in `property` as children too, since only XML says what type each has.
fn class_value(property: &Node) -> Result<Node> {
    let mut value = Node::new();
    for mut member in property.clone().take_or_default::<Vec<Node>>("properties")? {
        value.insert(member.take_or_default("name")?, member.take_or_default("value")?);
    }
    Ok(value)
}

/// The members that a `data` element gives its layer. CSV stays text, which is quicker to read than a list of values.
fn tile_data(data: Element) -> Result<Node> {
    let encoding = data.attribute("encoding");
    let written_encoding = encoding.unwrap_or("csv");
    ensure!(matches!(written_encoding, "csv" | "base64"), "there is no encoding \"{written_encoding}\"");
    let mut members =
        node(json!({"encoding": written_encoding, "compression": data.attribute("compression")}));
    for element in data.children().filter(|child| child.has_tag_name("chunk")) {
        let mut chunk = attributes_of(element);
        chunk.insert("data".into(), tile_text(element, encoding).into());
        push(&mut members, "chunks", chunk);
    }
    if !members.contains_key("chunks") {
        members.insert("data".into(), tile_text(data, encoding).into());
    }
    Ok(members)
}

/// With no encoding, each tile is an element of its own, and they are turned into CSV.
fn tile_text(element: Element, encoding: Option<&str>) -> String {
    if encoding.is_some() {
        return element.text().unwrap_or_default().into();
    }
    let gids: Vec<_> = child_elements(element).map(|tile| tile.attribute("gid").unwrap_or("0")).collect();
    gids.join(",")
}
