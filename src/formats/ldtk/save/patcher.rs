//! The three-way patch for LDtk's JSON: what tells items apart, and which members must be written together.

use serde_json::Value;

use super::source::Opening;
use crate::error::Result;
use crate::formats::ldtk::layout::Layout;
use crate::formats::shared::{
    Container, JsonStyle, JsonText, Members, SourceFile, patch_json, patch_members,
};

/// The description of these may differ from what the file has, although it means the same. So where one member of
/// such a set changes, the file's must all be brought into line with the description.
const WRITTEN_TOGETHER: &[&[&str]] = &[
    &["__value", "realEditorValues"],
    &["size", "pattern"],
    &["tileRectsIds", "tileIds", "tileMode"],
    &["tileXOffset", "tileRandomXMin", "tileRandomXMax"],
    &["tileYOffset", "tileRandomYMin", "tileRandomYMax"],
    &["perlinActive", "perlinSeed", "perlinScale", "perlinOctaves"],
    &["xModulo", "yModulo", "xOffset", "yOffset", "checker"],
    &["px"],
    &["__grid"],
    &["__tile"],
    &["__bgPos"],
    &["tileRect"],
    &["defaultOverride"],
    &["savedSelections"],
];

pub struct Patcher {
    pub layout: Layout,
    /// The member that tells the values of fields apart.
    field_key: &'static str,
}

impl JsonStyle for Patcher {
    fn write(&self, key: &str, value: &Value, indentation: &str) -> String {
        self.layout.value(key, value, indentation)
    }

    fn identity(&self, key: &str, item: &Value) -> Option<String> {
        let identity = match key {
            "optionalRules" => Some(item),
            "intGridValues" => item.get("value"),
            "intGrid" => item.get("coordId"),
            "fieldInstances" => item.get(self.field_key),
            "layerInstances" => item.get("__identifier"),
            "entityInstances" => item.get("iid"),
            "enumTags" => item.get("enumValueId"),
            "customData" => item.get("tileId"),
            "__neighbours" => item.get("levelIid").or(item.get("levelUid")),
            "toc" => item.get("identifier"),
            "instances" => item.get("entityIid"),
            "instancesData" => item["iids"].get("entityIid"),
            _ => item.get("uid"),
        };
        identity.map(Value::to_string)
    }

    fn sorts_keys(&self) -> bool {
        false
    }

    fn written_with(&self, key: &str) -> &[&str] {
        WRITTEN_TOGETHER.iter().find(|keys| keys.contains(&key)).copied().unwrap_or_default()
    }
}

impl Patcher {
    pub fn for_file(file: &SourceFile, opening: &Opening) -> Self {
        Self::new(&file.text, opening.has_field_uids)
    }

    pub fn new(text: &str, has_field_uids: bool) -> Self {
        Self { layout: Layout::of(text), field_key: if has_field_uids { "defUid" } else { "__identifier" } }
    }

    /// The text to put in place of `source`.
    pub fn value(&self, key: &str, source: JsonText, before: &Value, after: &Value) -> Result<String> {
        self.laid_out_like(key, source, patch_json(self, key, source, before, after)?)
    }

    /// Patches an object that is too large to be laid out again as a whole.
    pub fn members(&self, object: &mut Container, before: &Members, after: &Members) -> Result<()> {
        patch_members(self, object, before, after)?;
        for entry in object.entries.iter_mut().filter(|entry| before.get(&entry.key) != after.get(&entry.key))
        {
            if let Some(source) = entry.original {
                entry.text = self.laid_out_like(&entry.key, source, entry.text.to_string())?.into();
            }
        }
        Ok(())
    }

    /// LDtk breaks a value into lines by its length. One that it laid out is laid out again, as it would be there.
    fn laid_out_like(&self, key: &str, source: JsonText, patched: String) -> Result<String> {
        let lay_out =
            |text: JsonText| -> Result<String> { Ok(self.write(key, &text.parse()?, source.indentation())) };
        if patched == source.as_str() || lay_out(source)? != source.as_str() {
            return Ok(patched);
        }
        lay_out(JsonText::root(&patched))
    }
}
