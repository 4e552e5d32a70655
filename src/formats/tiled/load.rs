//! Any of Tiled's files in the shape of its JSON, so that one reader serves both forms.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Node;
use super::xml::{IMAGE, LISTS, MARKERS};
use crate::error::{Context, Result, ensure, error};
use crate::formats::files::read_text;

const MAX_NESTING: usize = 64;
const TEXT: [&str; 14] = [
    "name",
    "type",
    "class",
    "source",
    "template",
    "version",
    "tiledversion",
    "color",
    "trans",
    "propertytype",
    "value",
    "fontfamily",
    "wangid",
    "terrain",
];
const FLAGS: [&str; 15] = [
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

pub fn is_xml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|own| ["tmx", "tsx", "tx", "xml"].iter().any(|xml| own.eq_ignore_ascii_case(xml)))
}

pub fn load(path: &Path) -> Result<Node> {
    let text = read_text(path)?;
    if text.trim().is_empty() {
        return Err(error!("the file is empty")).in_file(path);
    }
    if !is_xml(path) {
        return super::json::parse(&text).in_file(path);
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options)
        .within(|| "not valid XML".into())
        .in_file(path)?;
    node_of(document.root_element(), 0).in_file(path)
}

/// Reading takes members out, so that what is left is what Warren does not know.
pub trait Take {
    fn maybe<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>>;

    fn take<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T> {
        self.maybe(key).map(Option::unwrap_or_default)
    }

    fn need<T: DeserializeOwned>(&mut self, key: &str) -> Result<T> {
        self.maybe(key)?.ok_or_else(|| error!("\"{key}\" is missing"))
    }
}

impl Take for Node {
    fn maybe<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        serde_json::from_value(self.shift_remove(key).unwrap_or_default()).within(|| format!("\"{key}\""))
    }
}

fn value_of(key: &str, text: &str) -> Value {
    match text {
        _ if FLAGS.contains(&key) => matches!(text, "1" | "true").into(),
        _ if TEXT.contains(&key) || key.ends_with("color") => text.into(),
        _ => text
            .parse()
            .map(Value::Number)
            .ok()
            .or_else(|| text.parse().ok().map(super::number))
            .unwrap_or_else(|| text.into()),
    }
}

fn node_of(element: roxmltree::Node, depth: usize) -> Result<Node> {
    ensure!(depth < MAX_NESTING, "it is nested deeper than the limit of {MAX_NESTING}");
    let mut node: Node =
        element.attributes().map(|it| (it.name().to_owned(), value_of(it.name(), it.value()))).collect();
    let tag = element.tag_name().name();
    for child in element.children().filter(roxmltree::Node::is_element) {
        add_child(&mut node, tag, child, depth + 1)?;
    }
    match tag {
        "property" | "item" => type_property(&mut node, element.text())?,
        "text" => _ = node.insert("text".into(), element.text().unwrap_or_default().into()),
        "layer" | "objectgroup" | "imagelayer" | "group" => {
            _ = node.insert("type".into(), if tag == "layer" { "tilelayer" } else { tag }.into())
        }
        _ => {}
    }
    Ok(node)
}

fn add_child(node: &mut Node, parent: &str, child: roxmltree::Node, depth: usize) -> Result<()> {
    let tag = child.tag_name().name();
    let mut push = |list: &str, item: Node| {
        node.entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .into_iter()
            .zip([item])
            .for_each(|(list, item)| list.push(item.into()))
    };
    match (parent, tag) {
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
            push("layers", node_of(child, depth)?)
        }
        ("map", "tileset") => push("tilesets", node_of(child, depth)?),
        ("template", _) => _ = node.insert(tag.into(), node_of(child, depth)?.into()),
        (_, "item") => push("items", node_of(child, depth)?),
        (_, "data") => node.extend(data_of(child)?),
        (_, "image") => {
            let image = node_of(child, depth)?;
            node.extend(
                IMAGE.iter().filter_map(|(key, name)| Some(((*key).into(), image.get(*name)?.clone()))),
            );
        }
        (_, "polygon" | "polyline") => {
            let point = |text: &str| {
                text.split_once(',')
                    .map_or(Value::Null, |(x, y)| json!({"x": value_of("x", x), "y": value_of("y", y)}))
            };
            node.insert(
                tag.into(),
                child.attribute("points").unwrap_or_default().split_whitespace().map(point).collect(),
            );
        }
        _ if MARKERS.contains(&tag) => _ = node.insert(tag.into(), true.into()),
        _ => match LISTS.iter().find(|list| list.1.unwrap_or(list.2) == tag) {
            Some(&(key, None, _)) => push(key, node_of(child, depth)?),
            Some(&(key, ..)) => {
                for item in child.children().filter(roxmltree::Node::is_element) {
                    push(key, node_of(item, depth)?);
                }
            }
            None => _ = node.insert(tag.into(), node_of(child, depth)?.into()),
        },
    }
    Ok(())
}

/// XML has every value as text, and a class's members and a list's items as children.
fn type_property(property: &mut Node, content: Option<&str>) -> Result<()> {
    let text = property.maybe::<String>("value")?.unwrap_or_else(|| content.unwrap_or_default().into());
    let value = match property.get("type").and_then(Value::as_str) {
        Some("int" | "float" | "object") => value_of("", &text),
        Some("bool") => value_of("visible", &text),
        Some("list") => property.take::<Vec<Value>>("items")?.into(),
        Some("class") => {
            // They stay as children too, since only XML says what type each is.
            let members = property.clone().take::<Vec<Node>>("properties")?.into_iter();
            members
                .map(|mut it| Ok((it.take::<String>("name")?, it.take("value")?)))
                .collect::<Result<Node>>()?
                .into()
        }
        _ => text.into(),
    };
    property.insert("value".into(), value);
    Ok(())
}

/// CSV stays text, which is quicker to read than a list of values.
fn data_of(data: roxmltree::Node) -> Result<Node> {
    let (encoding, compression) = (data.attribute("encoding"), data.attribute("compression"));
    let content = |element: roxmltree::Node| -> Value {
        let gids = element
            .children()
            .filter(roxmltree::Node::is_element)
            .map(|tile| tile.attribute("gid").unwrap_or("0"));
        if encoding.is_some() {
            element.text().unwrap_or_default().into()
        } else {
            gids.collect::<Vec<_>>().join(",").into()
        }
    };
    let chunk = |chunk: roxmltree::Node| {
        let mut node: Node =
            chunk.attributes().map(|it| (it.name().to_owned(), value_of(it.name(), it.value()))).collect();
        node.insert("data".into(), content(chunk));
        node
    };
    let chunks: Vec<_> = data.children().filter(|it| it.has_tag_name("chunk")).map(chunk).collect();
    ensure!(
        matches!(encoding, None | Some("csv" | "base64")),
        "there is no encoding \"{}\"",
        encoding.unwrap_or_default()
    );
    let mut node = super::node(
        json!({"encoding": encoding.unwrap_or("csv"), "compression": compression, "chunks": chunks}),
    );
    node.extend((!node.contains_key("chunks")).then(|| ("data".into(), content(data))));
    Ok(node)
}
