//! A map with its long lists of tiles cut out. The XML and JSON parsers take longer to skip and copy such a list than
//! `tile_data` takes to read it.

use std::ops::Range;

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::formats::tiled::node::{Node, children_mut, text_of};
use crate::formats::tiled::write::Syntax;

const PLACEHOLDER: &str = "\"Warren's list ";
/// A shorter list, in bytes, is not worth cutting out. The fuzzer's files are all short.
const LONG_LIST: usize = if cfg!(fuzzing) { 1 } else { 1 << 12 };

pub struct Skeleton {
    /// The file, with a numbered placeholder for each list.
    pub text: String,
    /// Where each list is in the file.
    lists: Vec<Range<usize>>,
}

impl Skeleton {
    /// There is none for a file with no long list.
    pub fn of(whole: &str, syntax: Syntax) -> Option<Self> {
        let lists = long_lists(whole, syntax);
        if lists.is_empty() {
            return None;
        }
        let mut text = String::new();
        let mut copied = 0;
        for (index, list) in lists.iter().enumerate() {
            text.extend([&whole[copied..list.start], PLACEHOLDER, &index.to_string(), "\""]);
            copied = list.end;
        }
        text.push_str(&whole[copied..]);
        Some(Self { text, lists })
    }

    /// Makes each placeholder in the parsed skeleton say where its list is, for [`list_in`]. The cuts are only guesses,
    /// so this gives nothing unless each turns out to be the data of one layer.
    pub fn with_lists(self, mut map: Node) -> Option<Node> {
        let mut lists: Vec<_> = self.lists.into_iter().map(Some).collect();
        replace_placeholders(&mut map, &mut lists)?;
        lists.iter().all(Option::is_none).then_some(map)
    }
}

/// The text of a layer's `data`, if that was cut out of `whole`.
pub fn list_in<'a>(whole: &'a str, data: &Value) -> Option<&'a str> {
    whole.get(place_of(data)?)
}

/// The length in bytes of a layer's `data`, whether or not it was cut out.
pub fn length_of_data(data: &Value) -> usize {
    place_of(data).map_or(data.as_str().map_or(0, str::len), |place| place.len())
}

/// A list that was cut out is stored as `[start, end]`, its byte offsets in the file.
fn place_of(data: &Value) -> Option<Range<usize>> {
    let offset = |index: usize| usize::try_from(data.get(index)?.as_u64()?).ok();
    Some(offset(0)?..offset(1)?)
}

fn replace_placeholders(parent: &mut Node, lists: &mut [Option<Range<usize>>]) -> Option<()> {
    for layer in children_mut(parent, "layers") {
        let is_tiles = text_of(layer, "type") == "tilelayer" && !layer.contains_key("chunks");
        if is_tiles && let Some(index) = text_of(layer, "data").strip_prefix(PLACEHOLDER) {
            let list = lists.get_mut(index.strip_suffix('"')?.parse::<usize>().ok()?)?.take()?;
            layer.insert("data".into(), json!([list.start, list.end]));
        }
        replace_placeholders(layer, lists)?;
    }
    Some(())
}

fn long_lists(whole: &str, syntax: Syntax) -> Vec<Range<usize>> {
    let (key, opener, closer) = match syntax {
        Syntax::Xml => ("<data encoding=\"csv\"", '>', b'<'),
        Syntax::Json => ("\"data\":", '[', b']'),
    };
    let bytes = whole.as_bytes();
    let mut lists = Vec::new();
    let mut position = 0;
    while let Some(distance) = memchr::memmem::find(&bytes[position..], key.as_bytes()) {
        position += distance + key.len();
        let Some(from_list) = whole[position..].trim_ascii_start().strip_prefix(opener) else { continue };
        let Some(length) = memchr::memchr(closer, from_list.as_bytes()) else { break };
        let start = whole.len() - from_list.len();
        position = start + length;
        if length >= LONG_LIST && is_plain(&from_list[..length]) {
            lists.push(start..position);
        }
    }
    lists
}

/// Whether it has only numbers and commas, and ends in a number. Anything else is for the parsers to judge.
fn is_plain(list: &str) -> bool {
    const BLOCK: usize = 1 << 18;
    // With no early exit, this compiles to vector instructions.
    let is_plain_block = |block: &[u8]| {
        block.iter().fold(true, |is_plain, byte| {
            is_plain & matches!(byte, b'0'..=b'9' | b',' | b' ' | b'\t' | b'\r' | b'\n')
        })
    };
    list.trim_ascii_end().ends_with(|last: char| last.is_ascii_digit())
        && list.as_bytes().par_chunks(BLOCK).all(is_plain_block)
        && !has_leading_zero(list.as_bytes())
}

/// JSON forbids a number such as `07`, which `tile_data` would accept.
#[expect(
    clippy::needless_bitwise_bool,
    reason = "with `&&` the loop is not vectorised, and is 30 times as slow"
)]
fn has_leading_zero(list: &[u8]) -> bool {
    let is_in_first_number = matches!(list, [b'0', b'0'..=b'9', ..]);
    let from = |start: usize| list.get(start..).unwrap_or_default();
    let triples = list.iter().zip(from(1)).zip(from(2));
    triples.fold(is_in_first_number, |is_found, ((before, &first), second)| {
        let starts_number = !before.is_ascii_digit();
        let is_zero = first == b'0';
        let number_goes_on = second.is_ascii_digit();
        is_found | (starts_number & is_zero & number_goes_on)
    })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::super::file::{parse, parse_map};
    use super::*;
    use crate::formats::shared::SourceFile;

    /// Parses a map both ways, checks that they agree, and says whether its layer's list was cut out.
    fn is_cut(name: &str, template: &str) -> bool {
        let list = format!("\n{}7\n", "12,0,\n".repeat(LONG_LIST));
        let file = SourceFile::new(Path::new(name), &template.replace("LIST", &list));
        let mut parsed = parse_map(&file);
        let mut is_cut = false;
        for layer in parsed.iter_mut().flat_map(|map| children_mut(map, "layers")) {
            if let Some(list) = layer.get("data").and_then(|data| list_in(&file.text, data)) {
                layer.insert("data".into(), list.into());
                is_cut = true;
            }
        }
        assert_eq!(parsed, parse(&file), "{template}");
        is_cut
    }

    #[test]
    fn only_the_plain_list_of_a_layer_is_cut_out_of_xml() {
        let layer = r#"<layer><data encoding="csv">LIST</data></layer>"#;
        assert!(is_cut("a.tmx", &format!("<map>{layer}{layer}</map>")));
        for other in [
            format!("<map><!-- {layer} -->{layer}</map>"),
            format!("<map><own>{layer}</own></map>"),
            format!("<map>{layer}<broken></map>"),
            format!("<map>{}</map>", layer.replace("LIST", "1&#44;LIST")),
            format!("<map>{layer}{}</map>", layer.replace("LIST", "\"Warren's list 0\"")),
        ] {
            assert!(!is_cut("a.tmx", &other), "{other}");
        }
    }

    #[test]
    fn only_the_plain_list_of_a_layer_is_cut_out_of_json() {
        let layer = r#"{"type": "tilelayer", "data": [LIST]}"#;
        assert!(is_cut("a.tmj", &format!(r#"{{"layers": [{layer}, {layer}]}}"#)));
        for other in [
            format!(r#"{{"own": {layer}, "layers": [{layer}]}}"#),
            format!(r#"{{"layers": [{}]}}"#, layer.replace("tilelayer", "group")),
            format!(r#"{{"layers": [{}]}}"#, layer.replace("LIST", "LIST,")),
            format!(r#"{{"layers": [{}]}}"#, layer.replace("LIST", "07,LIST")),
            format!(r#"{{"layers": [{}]}}"#, layer.replace("LIST", "LIST,00")),
            format!(r#"{{"layers": [{layer}] broken}}"#),
        ] {
            assert!(!is_cut("a.tmj", &other), "{other}");
        }
    }
}
