//! Writes a map as `.tmj`. Each row of a grid, each object and each tile has a line of its own, so that diffs are short.

use serde_json::Value;

use super::map::{Layer, Map};
use crate::formats::shared::Contents;
use crate::formats::tiled::node::Node;

const INDENT: &str = " ";

pub fn map_file(map: Map) -> Contents {
    let mut json = Writer::default();
    json.open('{');
    json.members(map.head);
    json.open_list("tilesets");
    for tileset in map.tilesets {
        json.start_item();
        json.open('{');
        json.members(tileset);
        json.close('}');
    }
    json.close(']');
    json.layers("layers", map.layers);
    json.close('}');
    json.text.push('\n');
    json.earlier.append(json.text);
    json.earlier
}

#[derive(Default)]
struct Writer {
    /// All up to the end of the last tile data. `text` follows it.
    earlier: Contents,
    text: String,
    /// How many objects and lists are open.
    depth: usize,
}

impl Writer {
    fn layers(&mut self, key: &str, layers: Vec<Layer>) {
        self.open_list(key);
        for layer in layers {
            self.start_item();
            self.layer(layer);
        }
        self.close(']');
    }

    fn layer(&mut self, layer: Layer) {
        self.open('{');
        self.members(layer.head);
        if let Some(data) = layer.data {
            self.open_list("data");
            self.start_item();
            let row_separator = format!(",\n{}", INDENT.repeat(self.depth));
            self.earlier.extend([std::mem::take(&mut self.text).into(), data.rows(&row_separator)]);
            self.close(']');
        }
        if let Some(chunks) = layer.chunks {
            self.layers("chunks", chunks);
        }
        if let Some(members) = layer.members {
            self.layers("layers", members);
        }
        self.close('}');
    }

    fn members(&mut self, mut members: Node) {
        drop_member_types(&mut members);
        for (key, value) in members {
            match value {
                Value::Array(items) if items.iter().all(Value::is_object) => {
                    self.open_list(&key);
                    for item in items {
                        self.start_item();
                        self.text.push_str(&item.to_string());
                    }
                    self.close(']');
                }
                _ => {
                    self.start_member(&key);
                    self.text.push_str(&value.to_string());
                }
            }
        }
    }

    fn open_list(&mut self, key: &str) {
        self.start_member(key);
        self.open('[');
    }

    fn start_member(&mut self, key: &str) {
        self.start_item();
        self.text.push_str(&Value::from(key).to_string());
        self.text.push(':');
    }

    fn start_item(&mut self) {
        if !self.has_just_opened() {
            self.text.push(',');
        }
        self.start_line();
    }

    fn open(&mut self, bracket: char) {
        self.text.push(bracket);
        self.depth += 1;
    }

    fn close(&mut self, bracket: char) {
        self.depth -= 1;
        if !self.has_just_opened() {
            self.start_line();
        }
        self.text.push(bracket);
    }

    fn has_just_opened(&self) -> bool {
        self.text.ends_with(['[', '{'])
    }

    fn start_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }
}

/// A class property that was read from XML also lists its members with their types. JSON has only their values.
pub fn drop_member_types(node: &mut Node) {
    if node.contains_key("value") {
        node.shift_remove("properties");
    }
    for (key, value) in node {
        match value {
            Value::Array(items) => {
                for item in items.iter_mut().filter_map(Value::as_object_mut) {
                    drop_member_types(item);
                }
            }
            // A class's value is the designer's own data, whatever its keys are called.
            Value::Object(member) if key != "value" => drop_member_types(member),
            _ => {}
        }
    }
}
