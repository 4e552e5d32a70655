//! The syntax of Godot's text files: strings, names, built-in types and sections.

use std::fmt::Display;

use crate::formats::shared::Contents;
use crate::grid::PixelVector;

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            // Godot's strings cannot hold a zero.
            '\0' => quoted.push(char::REPLACEMENT_CHARACTER),
            _ if letter.is_control() => {
                let escape = format!("\\u{:04x}", u32::from(letter));
                quoted.push_str(&escape);
            }
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// Replaces the characters that have a meaning in a node path.
pub fn node_name(name: &str) -> String {
    name.replace(|letter: char| ".:@/\"%\\".contains(letter) || letter.is_control(), "_")
}

/// Makes a name fit for metadata or a property.
pub fn identifier(name: &str) -> String {
    let text: String = name.chars().map(identifier_part).collect();
    if text.starts_with(|first: char| first.is_ascii_digit()) { format!("n{text}") } else { text }
}

fn identifier_part(letter: char) -> String {
    if letter.is_ascii_alphanumeric() {
        letter.to_string()
    } else if letter.is_ascii() {
        "_".into()
    } else {
        format!("u{:x}", u32::from(letter))
    }
}

/// Rounds to six decimals. Adding zero turns -0 into 0.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// A value of a built-in type, such as `Vector2(1, 2)`.
pub fn constructor<N: Into<f64>>(type_name: &str, numbers: impl IntoIterator<Item = N>) -> String {
    let numbers: Vec<_> = numbers.into_iter().map(|number| rounded(number.into()).to_string()).collect();
    format!("{type_name}({})", numbers.join(", "))
}

pub fn vector2(numbers: impl Into<[f64; 2]>) -> String {
    constructor("Vector2", numbers.into())
}

pub fn vector2i(numbers: impl Into<[i32; 2]>) -> String {
    constructor("Vector2i", numbers.into())
}

pub fn vector2_array(points: &[PixelVector]) -> String {
    constructor("PackedVector2Array", points.iter().flat_map(|point| point.to_array()))
}

/// A colour's channel, from 0 to 1.
pub fn channel(value: u8) -> f64 {
    f64::from(value) / 255.0
}

/// One heading in brackets, with its properties.
pub struct Section(Contents);

impl Section {
    pub fn new(heading: impl Display) -> Self {
        Self(format!("\n[{heading}]\n").into())
    }

    /// A resource that is in another file.
    pub fn external(type_name: &str, path: &str, id: &str) -> Self {
        Self::new(format_args!("ext_resource type=\"{type_name}\" path={} id=\"{id}\"", quoted(path)))
    }

    pub fn set(&mut self, key: impl Display, value: impl Display) {
        self.0.push_str(&format!("{key} = {value}\n"));
    }

    pub fn set_streamed(&mut self, key: &str, value: Contents) {
        self.0.extend([key, " = "]);
        self.0.append(value);
        self.0.push_str("\n");
    }
}

pub fn file(heading: &str, sections: impl IntoIterator<Item = Section>) -> Contents {
    let mut contents = Contents::from(format!("[{heading}]\n"));
    contents.extend(sections.into_iter().map(|Section(section)| section));
    contents
}
