//! A file with its lists of tiles cut out. `serde_json` takes longer to skip such a list than `plain_tile` takes to read it.

use serde::Deserialize;

use crate::error::{Result, ensure};
use crate::formats::ldtk::schema::{File, Level, TileText};
use crate::formats::shared::json;

/// The end of the keys `gridTiles` and `autoLayerTiles`.
const KEY_END: &str = "Tiles\":";
const PLACEHOLDER: &str = "Warren's list ";

pub trait HasLevels<'a>: Deserialize<'a> {
    fn levels_mut(&mut self) -> Vec<&mut Level<'a>>;
}

impl<'a> HasLevels<'a> for Level<'a> {
    fn levels_mut(&mut self) -> Vec<&mut Self> {
        vec![self]
    }
}

impl<'a> HasLevels<'a> for File<'a> {
    fn levels_mut(&mut self) -> Vec<&mut Level<'a>> {
        self.levels.iter_mut().chain(self.worlds.iter_mut().flat_map(|world| &mut world.levels)).collect()
    }
}

pub struct Skeleton<'a> {
    whole: &'a str,
    /// The file, with a numbered placeholder for each list.
    text: String,
    lists: Vec<&'a str>,
}

impl<'a> Skeleton<'a> {
    pub fn of(whole: &'a str) -> Self {
        let mut skeleton = Self { whole, text: String::new(), lists: Vec::new() };
        let mut rest = whole;
        while let Some(key_start) = rest.find(KEY_END) {
            let (up_to_value, from_value) = rest.split_at(key_start + KEY_END.len());
            skeleton.text.push_str(up_to_value);
            rest = from_value.trim_ascii_start();
            let is_tile_key =
                ["\"grid", "\"autoLayer"].iter().any(|start| up_to_value[..key_start].ends_with(start));
            let has_objects =
                rest.strip_prefix('[').is_some_and(|items| items.trim_ascii_start().starts_with('{'));
            if !is_tile_key || !has_objects {
                skeleton.text.push_str(&from_value[..from_value.len() - rest.len()]);
                continue;
            }
            let Some(length) = length_of_list(rest) else { break };
            skeleton.text.extend(["\"", PLACEHOLDER, &skeleton.lists.len().to_string(), "\""]);
            skeleton.lists.push(&rest[..length]);
            rest = &rest[length..];
        }
        skeleton.text.push_str(rest);
        skeleton
    }

    /// The cuts are only guesses. If they give anything but a list for each layer that had one, the whole text is
    /// parsed, which also gives any fault its true place.
    pub fn parse<'b, T: HasLevels<'b>>(&'b self) -> Result<T> {
        ensure!(!self.whole.trim().is_empty(), "the file is empty");
        self.parse_and_put_back().map_or_else(|| json::from_text_as("as LDtk writes it", self.whole), Ok)
    }

    fn parse_and_put_back<'b, T: HasLevels<'b>>(&'b self) -> Option<T> {
        let mut parsed: T = serde_json::from_str(&self.text).ok()?;
        let mut lists: Vec<_> = self.lists.iter().copied().map(Some).collect();
        for layer in
            parsed.levels_mut().into_iter().flat_map(|level| level.layer_instances.iter_mut().flatten())
        {
            for TileText(text) in layer.grid_tiles.iter_mut().chain(&mut layer.auto_layer_tiles) {
                if let Some(index) = text.trim_matches('"').strip_prefix(PLACEHOLDER) {
                    *text = lists.get_mut(index.parse::<usize>().ok()?)?.take()?;
                }
            }
        }
        lists.iter().all(Option::is_none).then_some(parsed)
    }
}

/// Tiles have no objects within them, so their list ends at the first bracket that follows a brace.
fn length_of_list(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'}', text.as_bytes()).find_map(|brace| {
        let after = text[brace + 1..].trim_ascii_start().strip_prefix(']')?;
        Some(text.len() - after.len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level_with(tiles: &str, own_member: &str) -> String {
        let layer = format!(r#"{{"layerDefUid": 1, "__cWid": 1, "__cHei": 1, "gridTiles": {tiles}}}"#);
        format!(
            r#"{{"identifier": "a", "pxWid": 8, "pxHei": 8, "own": {own_member}, "layerInstances": [{layer}]}}"#
        )
    }

    #[test]
    fn a_layer_gets_its_whole_list_and_all_else_stays_as_it_is() {
        let lists =
            ["[]", r#"[ {"t": 1} , {"t": 2} ]"#, r#"[{"own": [{}]}, {"t": 2}]"#, r#"[{"own": "}]"}]"#, "0"];
        let own_members = ["1", r#"{"gridTiles": [{"a": 1}]}"#, r#""\"gridTiles\": [{}]""#];
        for tiles in lists {
            for own_member in own_members {
                let text = level_with(tiles, own_member);
                let skeleton = Skeleton::of(&text);
                let level: Level = skeleton.parse().unwrap();
                let expected: Level = serde_json::from_str(&text).unwrap();
                assert_eq!(level.rest, expected.rest, "{text}");
                assert_eq!(level.layer_instances.unwrap()[0].grid_tiles.unwrap().0, tiles, "{text}");
            }
        }
    }
}
