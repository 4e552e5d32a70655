//! The words of a text object, and how they are set. They lie in the entity's foreign data, as Tiled's JSON has them.

use serde_json::{Value, json};

use super::node::{Node, text_of};
use super::schema::parse_colour;
use crate::error::{Result, ensure};
use crate::foreign::Foreign;
use crate::formats::shared::{colour_text, members_of};
use crate::project::{Entity, Project};

pub const HORIZONTAL_ALIGNMENTS: [&str; 4] = ["left", "center", "right", "justify"];
pub const VERTICAL_ALIGNMENTS: [&str; 3] = ["top", "center", "bottom"];

#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a switch of its own")]
pub struct TextObject {
    pub words: String,
    pub font: String,
    pub pixel_size: i32,
    /// Red, green, blue and alpha.
    pub colour: [u8; 4],
    pub wraps: bool,
    pub bold: bool,
    pub italic: bool,
    pub underline: bool,
    pub strikeout: bool,
    /// One of [`HORIZONTAL_ALIGNMENTS`].
    pub horizontal: &'static str,
    /// One of [`VERTICAL_ALIGNMENTS`].
    pub vertical: &'static str,
}

/// What Tiled assumes where a file says nothing.
impl Default for TextObject {
    fn default() -> Self {
        Self::read(&Node::new())
    }
}

impl TextObject {
    pub fn ensure_held_by(project: &Project) -> Result<()> {
        ensure!(!project.foreign.is_some(), "LDtk has no text objects; give an entity a text field instead");
        Ok(())
    }

    pub fn of(entity: &Entity) -> Option<Self> {
        Some(Self::read(members_of(&entity.foreign)?.get("text")?.as_object()?))
    }

    fn read(text: &Node) -> Self {
        let flag = |key: &str| text.get(key) == Some(&Value::Bool(true));
        let word = |key: &str, options: &[&'static str]| {
            options.iter().copied().find(|&option| option == text_of(text, key)).unwrap_or(options[0])
        };
        Self {
            words: text_of(text, "text").into(),
            font: text.get("fontfamily").and_then(Value::as_str).unwrap_or("sans-serif").into(),
            pixel_size: text.get("pixelsize").and_then(Value::as_f64).map_or(16, |size| size as i32),
            colour: parse_colour(text_of(text, "color")).unwrap_or([0, 0, 0, u8::MAX]),
            wraps: flag("wrap"),
            bold: flag("bold"),
            italic: flag("italic"),
            underline: flag("underline"),
            strikeout: flag("strikeout"),
            horizontal: word("halign", &HORIZONTAL_ALIGNMENTS),
            vertical: word("valign", &VERTICAL_ALIGNMENTS),
        }
    }

    fn members(&self) -> [(&'static str, Value); 11] {
        let [red, green, blue, alpha] = self.colour;
        let channels = [alpha, red, green, blue];
        [
            ("fontfamily", json!(self.font)),
            ("pixelsize", json!(self.pixel_size)),
            ("wrap", json!(self.wraps)),
            ("color", json!(colour_text(if alpha == u8::MAX { &channels[1..] } else { &channels }))),
            ("bold", json!(self.bold)),
            ("italic", json!(self.italic)),
            ("underline", json!(self.underline)),
            ("strikeout", json!(self.strikeout)),
            ("halign", json!(self.horizontal)),
            ("valign", json!(self.vertical)),
            ("text", json!(self.words)),
        ]
    }

    /// Makes an entity a text object with this text. Only the members that differ are touched.
    pub fn put_on(&self, entity: &mut Entity) {
        let mut object = members_of(&entity.foreign).cloned().unwrap_or_default();
        let mut text = object.get("text").and_then(Value::as_object).cloned().unwrap_or_default();
        let old = Self::read(&text).members();
        let usual = Self::default().members();
        for (index, (key, value)) in self.members().into_iter().enumerate() {
            if value == old[index].1 {
                continue;
            }
            if value == usual[index].1 && key != "text" {
                text.shift_remove(key);
            } else {
                text.insert(key.into(), value);
            }
        }
        text.entry("text").or_insert(json!(""));
        object.insert("text".into(), text.into());
        entity.foreign = Foreign::new(object);
    }
}
