//! The habits of one Tiled file: its syntax, its layout, and what the version that wrote it would write.

use serde_json::Value;

use super::json_style::JsonLayout;
use super::xml_element::{Element, after_prolog, indentation_after};
use crate::error::Result;
use crate::formats::shared::{Container, JsonStyle, JsonText, line_end_of};
use crate::formats::tiled::node::{Node, number};
use crate::formats::tiled::schema::{LAYER_TAGS, NOTES};
use crate::formats::tiled::write::json::drop_member_types;
use crate::formats::tiled::write::xml::{XmlStyle, element_text};

/// The members that are measures, which Tiled rounds. A property's value is not among them.
const MEASURES: [&str; 10] =
    ["x", "y", "width", "height", "rotation", "opacity", "offsetx", "offsety", "parallaxx", "parallaxy"];
/// The significant digits of a measure in Tiled's XML.
const XML_DIGITS: i32 = 6;

#[derive(Clone, Debug)]
pub enum Layout {
    Xml(XmlLayout),
    Json(JsonLayout),
}

#[derive(Clone, Debug)]
pub struct XmlLayout {
    /// One step of indentation.
    pub step: String,
    /// It is empty if elements do not have lines of their own.
    pub line_end: &'static str,
    /// `/>`, with the space that some programs put before it.
    pub empty_tag_end: &'static str,
}

impl XmlLayout {
    fn of(file: &str, root: &Element) -> Self {
        let first_gap = root.content.split('<').next().unwrap_or_default();
        let (step, line_end) = match indentation_after(first_gap) {
            Some(step) => (step, line_end_of(file)),
            None if root.content.is_empty() => (" ", line_end_of(file)),
            None => ("", ""),
        };
        let has_space = file.split_once("/>").is_some_and(|(before, _)| before.ends_with(' '));
        Self { step: step.into(), line_end, empty_tag_end: if has_space { " />" } else { "/>" } }
    }

    /// What goes before an element with this indentation.
    pub fn line(&self, indentation: &str) -> String {
        if self.line_end.is_empty() { String::new() } else { format!("{}{indentation}", self.line_end) }
    }

    pub fn element(&self, tag: &str, node: &Node) -> String {
        let text =
            element_text(tag, node, &XmlStyle { indent: &self.step, margin: "", line_end: self.line_end });
        // Any other `>` is escaped.
        text.replace("/>", self.empty_tag_end)
    }
}

#[derive(Clone, Debug)]
pub struct Dialect {
    pub layout: Layout,
    /// The version of the format, as its first two numbers.
    pub version: [u32; 2],
    /// The version of Tiled that wrote the file.
    pub tiled_version: [u32; 2],
}

impl Dialect {
    pub fn of(file: &str) -> Result<Self> {
        Ok(Self::with_json_root(file)?.0)
    }

    /// Also returns a JSON file's outermost object, since finding its members takes a pass over the whole file.
    pub fn with_json_root(file: &str) -> Result<(Self, Option<Container<'_>>)> {
        let keys = ["version", "tiledversion"];
        let (layout, versions, json_root) = if file.trim_start().starts_with('<') {
            let root = Element::leaf(after_prolog(file)?)?;
            (Layout::Xml(XmlLayout::of(file, &root)), keys.map(|key| root.attribute(key)), None)
        } else {
            let root = JsonText::root(file).open()?;
            let versions = keys.map(|key| root.get(key).map(|value| value.as_str().into()));
            (Layout::Json(JsonLayout::of(file)), versions, Some(root))
        };
        let [version, tiled_version] = versions.map(parse_version);
        Ok((Self { layout, version, tiled_version }, json_root))
    }

    pub fn is_json(&self) -> bool {
        matches!(self.layout, Layout::Json(_))
    }

    /// What the class of an object or a tile is called.
    pub fn class_key(&self) -> &'static str {
        if self.version == [1, 9] { "class" } else { "type" }
    }

    /// The description of a tile or an object within another node, with its class called as this file calls it.
    pub fn with_class_key(&self, node: Node) -> Node {
        node.into_iter()
            .map(|(key, value)| (if key == "type" { self.class_key().into() } else { key }, value))
            .collect()
    }

    /// Whether properties are an object by name, as in JSON before Tiled 1.2.
    pub fn has_properties_by_name(&self) -> bool {
        self.is_json() && self.version != [0, 0] && self.version < [1, 2]
    }

    /// The text of a new node, with no indentation of its own. `tag` is its element in XML.
    pub fn write(&self, tag: &str, node: &Node) -> String {
        let node = self.adapted(tag, node, self.class_key());
        match &self.layout {
            Layout::Xml(layout) => layout.element(tag, &node),
            Layout::Json(layout) => layout.write("", &node.into(), ""),
        }
    }

    /// The text of a new file.
    pub fn write_file(&self, tag: &str, node: &Node) -> String {
        match &self.layout {
            Layout::Xml(layout) => {
                let line_end = layout.line_end;
                format!(
                    r#"<?xml version="1.0" encoding="UTF-8"?>{line_end}{}{line_end}"#,
                    self.write(tag, node)
                )
            }
            Layout::Json(layout) => layout.file(&self.adapted(tag, node, self.class_key()).into()),
        }
    }

    /// A writer's description of a node, as this file would have it.
    pub(super) fn adapted(&self, tag: &str, node: &Node, class_key: &str) -> Node {
        let mut node = node.clone();
        node.shift_remove(NOTES);
        if matches!(tag, "object" | "tile")
            && let Some(class) = node.shift_remove("type")
        {
            node.insert(class_key.into(), class);
        }
        self.round_measures(&mut node);
        if self.is_json() {
            self.adapt_to_json(tag, &mut node);
        } else if let Some(value @ Value::Number(_)) = node.get_mut("value") {
            *value = value.to_string().trim_end_matches(".0").into();
        }
        node
    }

    fn adapt_to_json(&self, tag: &str, node: &mut Node) {
        drop_member_types(node);
        let offsets = ["offsetx", "offsety"];
        if LAYER_TAGS.contains(&tag)
            && offsets.iter().all(|&key| node.get(key).is_none_or(|value| *value == 0))
        {
            node.retain(|key, _| !offsets.contains(&key.as_str()));
        }
        if tag == "object" && self.tiled_version >= [1, 12] && !node.contains_key("template") {
            node.entry("opacity").or_insert(1.into());
        }
    }

    fn round_measures(&self, node: &mut Node) {
        for (key, value) in node {
            match value {
                // A position in JSON has all the digits that it was given.
                Value::Number(_) if self.is_json() && matches!(key.as_str(), "x" | "y") => {}
                Value::Number(measure) if MEASURES.contains(&key.as_str()) => {
                    let measure = measure.as_f64().unwrap_or_default();
                    *value = number(if self.is_json() { measure } else { rounded_for_xml(measure) });
                }
                Value::Array(points) if matches!(key.as_str(), "polygon" | "polyline") => {
                    for point in points.iter_mut().filter_map(Value::as_object_mut) {
                        self.round_measures(point);
                    }
                }
                _ => {}
            }
        }
    }
}

/// A version that is not stated is 0.0.
fn parse_version(text: Option<String>) -> [u32; 2] {
    let text = text.unwrap_or_default();
    let mut numbers = text.trim_matches('"').split('.').map(|number| number.parse().unwrap_or(0));
    [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)]
}

/// A number with a few decimals was typed, or has been moved by a round amount, and is kept exactly so that moving it
/// back restores it. Any other gets Tiled's six digits, but at least two decimals.
fn rounded_for_xml(measure: f64) -> f64 {
    let with_decimals = |count: i32| (measure * 10_f64.powi(count)).round() / 10_f64.powi(count);
    let short = with_decimals(XML_DIGITS);
    if (short - measure).abs() < 1e-9 {
        return short;
    }
    let whole_digits = measure.abs().log10().floor() as i32 + 1;
    with_decimals((XML_DIGITS - whole_digits).clamp(2, XML_DIGITS))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn xml_has_six_digits_unless_the_number_is_a_short_one() {
        for (measure, written) in [
            (100.0 / 3.0, 33.3333),
            (f64::from(0.3_f32), 0.3),
            (46.3333 + 1600.0, 1646.3333),
            (12_345.25, 12_345.25),
            (1e6 / 3.0, 333_333.33),
            (-1e-13, 0.0),
        ] {
            assert_eq!(rounded_for_xml(measure), written);
        }
    }

    #[test]
    fn only_version_1_9_says_class() {
        for (version, key) in [("1.2", "type"), ("\"1.9\"", "class"), ("\"1.10\"", "type")] {
            let dialect = Dialect::of(&format!("{{\"version\":{version}}}")).unwrap();
            assert_eq!(dialect.class_key(), key);
        }
    }
}
