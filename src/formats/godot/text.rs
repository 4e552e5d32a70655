//! Godot's text for values and sections.

use std::fmt::{Display, Write};

use crate::grid::Point;

pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            // Godot's strings cannot hold a zero.
            '\0' => quoted.push(char::REPLACEMENT_CHARACTER),
            _ if letter.is_control() => _ = write!(quoted, "\\u{:04x}", letter as u32),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

/// Without what a node path gives a meaning to.
pub fn node_name(name: &str) -> String {
    name.replace(|letter: char| ".:@/\"%\\".contains(letter) || letter.is_control(), "_")
}

/// As metadata and properties must be named.
pub fn identifier(name: &str) -> String {
    let letter = |letter: char| match letter {
        _ if letter.is_ascii_alphanumeric() => letter.to_string(),
        _ if letter.is_ascii() => "_".into(),
        _ => format!("u{:x}", letter as u32),
    };
    let text: String = name.chars().map(letter).collect();
    if text.starts_with(|first: char| first.is_ascii_digit()) { format!("n{text}") } else { text }
}

fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// A value such as `Vector2(1, 2)`.
pub fn built(kind: &str, numbers: impl IntoIterator<Item = f64>) -> String {
    format!(
        "{kind}({})",
        numbers.into_iter().map(|it| rounded(it).to_string()).collect::<Vec<_>>().join(", ")
    )
}

pub fn vector(point: Point) -> String {
    built("Vector2", point)
}

pub fn points(points: &[Point]) -> String {
    built("PackedVector2Array", points.as_flattened().iter().copied())
}

/// One bracketed heading with its properties.
pub struct Section(String);

impl Section {
    pub fn new(heading: impl Display) -> Self {
        Self(format!("\n[{heading}]\n"))
    }

    pub fn set(&mut self, key: impl Display, value: impl Display) {
        _ = writeln!(self.0, "{key} = {value}");
    }

    pub fn external(kind: &str, path: &str, id: &str) -> Self {
        Self::new(format_args!("ext_resource type=\"{kind}\" path={} id=\"{id}\"", quoted(path)))
    }
}

pub fn file(heading: &str, sections: impl IntoIterator<Item = Section>) -> Vec<u8> {
    sections.into_iter().fold(format!("[{heading}]\n"), |text, section| text + &section.0).into_bytes()
}
