//! Writes new JSON values in the layout of the file that they go into.

use std::fmt::Write;

use serde_json::Value;

use crate::formats::shared::{JsonStyle, line_end_of};

/// One step of depth in Tiled's own layout. A member is indented by one space more than its object.
const TILED_STEP: &str = "    ";

#[derive(Clone, Debug, PartialEq, Eq)]
enum Layout {
    Tiled,
    Minified,
    /// The layout of most other programs: a line for each member or item, one step further in.
    Indented {
        step: String,
        colon: &'static str,
    },
}

#[derive(Clone, Debug)]
pub struct JsonLayout {
    layout: Layout,
    line_end: &'static str,
    /// Whether `/` and every letter beyond ASCII are escaped, as Tiled has them.
    escapes_like_tiled: bool,
}

/// The text round and between the items of a list, without its brackets.
pub struct ListLayout {
    pub opening: String,
    pub separator: String,
    pub closing: String,
}

impl JsonLayout {
    pub fn of(file: &str) -> Self {
        let text = file.trim();
        let layout = match text.split_once('\n') {
            None => Layout::Minified,
            Some(_) if text.starts_with("{ \"") => Layout::Tiled,
            Some((_, second_line)) => {
                let step =
                    &second_line[..second_line.len() - second_line.trim_start_matches([' ', '\t']).len()];
                let has_space = text.split_once("\":").is_some_and(|(_, rest)| rest.starts_with(' '));
                Layout::Indented { step: step.into(), colon: if has_space { ": " } else { ":" } }
            }
        };
        let escapes_like_tiled = layout == Layout::Tiled || text.contains("\\/");
        Self { layout, line_end: line_end_of(file), escapes_like_tiled }
    }

    /// The layout of a list of objects that begins on a line with this indentation.
    pub fn list(&self, indentation: &str) -> ListLayout {
        match &self.layout {
            Layout::Minified => {
                ListLayout { opening: String::new(), separator: ",".into(), closing: String::new() }
            }
            Layout::Tiled => {
                let opening = self.line(&TILED_STEP.repeat(indentation.len() / TILED_STEP.len() + 2));
                ListLayout { separator: format!(", {opening}"), opening, closing: String::new() }
            }
            Layout::Indented { step, .. } => {
                let opening = self.line(indentation) + step.as_str();
                ListLayout { separator: format!(",{opening}"), opening, closing: self.line(indentation) }
            }
        }
    }

    /// The layout of the rows of tile data in an unindented object, and what goes between the tiles of one row.
    pub fn rows(&self) -> (ListLayout, &'static str) {
        match &self.layout {
            Layout::Minified => (self.list(""), ","),
            Layout::Tiled => {
                let separator = format!(",{}", self.line(TILED_STEP));
                (ListLayout { opening: String::new(), separator, closing: String::new() }, ", ")
            }
            Layout::Indented { step, .. } => (self.list(step), ","),
        }
    }

    pub fn string(&self, text: &str) -> String {
        let quoted = Value::from(text).to_string();
        if !self.escapes_like_tiled {
            return quoted;
        }
        let mut escaped = String::with_capacity(quoted.len());
        for unit in quoted.encode_utf16() {
            match u8::try_from(unit) {
                Ok(b'/') => escaped.push_str("\\/"),
                Ok(letter) if letter.is_ascii() => escaped.push(letter.into()),
                _ => _ = write!(escaped, "\\u{unit:04x}"),
            }
        }
        escaped
    }

    /// The text of a whole file.
    pub fn file(&self, root: &Value) -> String {
        let text = self.write("", root, "");
        match self.layout {
            Layout::Tiled => text.replacen(self.line_end, "", 1),
            Layout::Minified => text,
            Layout::Indented { .. } => text + self.line_end,
        }
    }

    fn line(&self, indentation: &str) -> String {
        format!("{}{indentation}", self.line_end)
    }

    fn write_list(&self, items: &[Value], indentation: &str) -> String {
        let ListLayout { opening, separator, closing } = self.list(indentation);
        let inner = opening.trim_start_matches(['\r', '\n']);
        let texts: Vec<_> = items.iter().map(|item| self.write("", item, inner)).collect();
        let is_on_one_line = items.is_empty() || (self.layout == Layout::Tiled && !items[0].is_object());
        if is_on_one_line {
            return format!("[{}]", texts.join(", "));
        }
        format!("[{opening}{}{closing}]", texts.join(&separator))
    }

    fn write_object(&self, mut members: Vec<(&String, &Value)>, indentation: &str) -> String {
        // Tiled starts an object that is a member on a line of its own.
        let is_tiled_member =
            self.layout == Layout::Tiled && !indentation.len().is_multiple_of(TILED_STEP.len());
        if is_tiled_member {
            let own_line = TILED_STEP.repeat(indentation.len() / TILED_STEP.len() + 1);
            return self.line(&own_line) + self.write_object(members, &own_line).as_str();
        }
        let (inner, colon) = match &self.layout {
            Layout::Tiled => (format!("{indentation} "), ":"),
            Layout::Minified => (String::new(), ":"),
            Layout::Indented { step, colon } => (format!("{indentation}{step}"), *colon),
        };
        members.sort_by_key(|&(key, _)| key);
        let mut texts = Vec::new();
        for (key, value) in members {
            texts.push(format!("{}{colon}{}", self.string(key), self.write(key, value, &inner)));
        }
        match self.layout {
            Layout::Tiled if texts.is_empty() => {
                return format!("{{{}{}}}", self.line_end, self.line(indentation));
            }
            Layout::Indented { .. } if texts.is_empty() => return "{}".into(),
            Layout::Minified => return format!("{{{}}}", texts.join(",")),
            Layout::Tiled | Layout::Indented { .. } => {}
        }
        let opening = self.line(&inner);
        format!("{{{opening}{}{}}}", texts.join(&format!(",{opening}")), self.line(indentation))
    }
}

impl JsonStyle for JsonLayout {
    fn write(&self, _: &str, value: &Value, indentation: &str) -> String {
        match value {
            Value::Object(members) => self.write_object(members.iter().collect(), indentation),
            Value::Array(items) => self.write_list(items, indentation),
            Value::String(text) => self.string(text),
            // Tiled writes a whole number without a point, whatever its type.
            _ => value.to_string().trim_end_matches(".0").into(),
        }
    }

    fn identity(&self, _: &str, _: &Value) -> Option<String> {
        None
    }

    fn sorts_keys(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_written_again_in_its_own_layout() {
        let tiled = concat!(
            "{ \"image\":\"..\\/\\u00e9.png\",\n \"tileoffset\":\n    {\n     \"x\":1\n    },\n \"tiles\":[\n",
            "        {\n         \"id\":1,\n         \"wangid\":[1, 0]\n        }, \n",
            "        {\n         \"objects\":[]\n        }]\n}",
        );
        let tabs =
            "{\r\n\t\"a\": [\r\n\t\t{\r\n\t\t\t\"b\": \"é/\"\r\n\t\t}\r\n\t],\r\n\t\"c\": 0.5\r\n}\r\n";
        for file in [tiled, tabs, r#"{"a":[{"b":1},{"b":2}],"c":"/"}"#] {
            assert_eq!(JsonLayout::of(file).file(&serde_json::from_str(file).unwrap()), file);
        }
    }
}
