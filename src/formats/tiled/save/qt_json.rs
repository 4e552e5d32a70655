//! The layout in which Tiled writes its worlds and projects, and changing one list of such a file.

use serde_json::{Value, json};

use crate::error::{Context, Result};
use crate::formats::shared::{Changes, JsonStyle, JsonText, SourceFile, line_end_of, patch_json};

/// Keys are in order, and every member and item has a line of its own.
struct QtStyle<'a> {
    /// It is empty in a file that is all on one line.
    line_end: &'a str,
    indent: &'a str,
}

impl<'a> QtStyle<'a> {
    fn of(text: &'a str) -> Self {
        let Some((_, rest)) = text.trim().split_once('\n') else { return Self { line_end: "", indent: "" } };
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        Self { line_end: line_end_of(text), indent: if rest == "}" { "    " } else { indent } }
    }

    fn text_of(&self, value: &Value, indentation: &str) -> String {
        let inner = format!("{indentation}{}", self.indent);
        let colon = if self.line_end.is_empty() { ":" } else { ": " };
        let (open, entries, close): (_, Vec<_>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(|item| self.text_of(item, &inner)).collect(), ']'),
            Value::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|&(key, _)| key);
                let member = |(key, value): (&String, &Value)| {
                    format!("{}{colon}{}", json!(key), self.text_of(value, &inner))
                };
                ('{', members.into_iter().map(member).collect(), '}')
            }
            _ => return value.to_string(),
        };
        let lines: Vec<_> = entries.iter().map(|entry| format!("{}{inner}{entry}", self.line_end)).collect();
        format!("{open}{}{}{indentation}{close}", lines.join(","), self.line_end)
    }
}

impl JsonStyle for QtStyle<'_> {
    fn write(&self, _: &str, value: &Value, indentation: &str) -> String {
        self.text_of(value, indentation)
    }

    fn identity(&self, key: &str, item: &Value) -> Option<String> {
        let telling_member = match key {
            "maps" => "fileName",
            "patterns" => "regexp",
            "propertyTypes" => "id",
            "members" => "name",
            _ => return None,
        };
        item.get(telling_member).map(Value::to_string)
    }

    fn sorts_keys(&self) -> bool {
        true
    }
}

/// Lets `change` edit the file's JSON, and splices into its text only what that changed.
pub fn change_file(
    file: &SourceFile,
    changes: &mut Changes,
    change: impl FnOnce(&mut Value) -> Result<()>,
) -> Result<()> {
    let root = JsonText::root(&file.text);
    let before: Value = root.parse().in_file(&file.path)?;
    let mut after = before.clone();
    change(&mut after)?;
    let text = patch_json(&QtStyle::of(&file.text), "", root, &before, &after).in_file(&file.path)?;
    changes.edit(file, &root.file_with(&text));
    Ok(())
}

/// A copy of the items of an object's list.
pub fn list_of(object: &Value, key: &str) -> Vec<Value> {
    object[key].as_array().cloned().unwrap_or_default()
}

/// Sets a list. An empty one is not added to an object that has none.
pub fn set_list(object: &mut Value, key: &str, items: Vec<Value>) {
    if let Value::Object(members) = object
        && (!items.is_empty() || members.get(key).is_some_and(Value::is_array))
    {
        members.insert(key.into(), items.into());
    }
}
