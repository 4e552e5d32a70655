//! The attributes of nodes and edges that have a meaning in a room graph, both ways.

use graphviz_rust::dot_structures::Id;

use crate::error::{Result, error};
use crate::grid::Size;
use crate::project::{ALWAYS, GraphRoom, LOCKS};

pub const LOCK: &str = "lock";
/// The chance of a room that says only `optional=true`.
const EVEN_CHANCE: u8 = 50;

/// Gives a room what an attribute says. One that has no meaning here is ignored.
pub fn set_attribute(room: &mut GraphRoom, name: &str, value: &str) -> Result<()> {
    let given = Some(value).filter(|value| !value.is_empty());
    match name {
        "tag" => room.tag = value.into(),
        "key" => room.key = letter(name, value)?,
        "template" => room.template = given.map(Into::into),
        "size" => room.size = given.map(parse_size).transpose()?,
        "optional" => room.chance = parse_chance(value)?,
        // Graphviz's own attribute, in which y grows upwards. Its other forms are of no use here.
        "pos" => {
            room.position =
                parse_pair(value.trim_end_matches('!'), ',').map(|[x, y]: [f64; 2]| [x as i16, -y as i16])
        }
        _ => {}
    }
    Ok(())
}

pub fn attributes_of(room: &GraphRoom) -> Vec<(&'static str, String)> {
    let attributes = [
        ("tag", Some(room.tag.clone()).filter(|tag| !tag.is_empty())),
        ("key", room.key.map(String::from)),
        ("template", room.template.clone()),
        ("size", room.size.map(|size| format!("{}x{}", size.width, size.height))),
        ("optional", room.is_optional().then(|| format!("{}%", room.chance))),
        ("pos", room.position.map(|[x, y]| format!("{x},{}", -i32::from(y)))),
    ];
    attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

pub fn letter(name: &str, value: &str) -> Result<Option<char>> {
    if value.is_empty() {
        return Ok(None);
    }
    let letter = value.trim().to_ascii_lowercase().parse().ok().filter(|letter| LOCKS.contains(letter));
    Ok(Some(letter.ok_or_else(|| error!("`{name}` must be a letter from a to h, not \"{value}\""))?))
}

fn parse_pair<T: std::str::FromStr>(text: &str, separator: char) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separator)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn parse_size(text: &str) -> Result<Size> {
    let sides = parse_pair::<i32>(text, 'x')
        .ok_or_else(|| error!("`size` must be in cells, such as \"8x6\", not \"{text}\""))?;
    Ok(sides.into())
}

fn parse_chance(text: &str) -> Result<u8> {
    match text {
        "true" => Ok(EVEN_CHANCE),
        "false" | "" => Ok(ALWAYS),
        _ => text.strip_suffix('%').and_then(|percent| percent.parse().ok()).ok_or_else(|| {
            error!("`optional` must be true, false or a chance such as \"30%\", not \"{text}\"")
        }),
    }
}

/// In DOT a backslash escapes only a quotation mark or a line's end. Warren doubles its own, so that one can end a name.
pub fn quoted(text: &str) -> Id {
    Id::Escaped(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

pub fn text_of(id: &Id) -> String {
    match id {
        Id::Escaped(text) => {
            let parts = text[1..text.len() - 1].split("\\\\");
            let unescaped: Vec<_> =
                parts.map(|part| part.replace("\\\"", "\"").replace("\\\n", "")).collect();
            unescaped.join("\\")
        }
        Id::Html(text) | Id::Plain(text) | Id::Anonymous(text) => text.clone(),
    }
}
