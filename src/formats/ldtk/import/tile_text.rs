//! Parses a list of stored tiles, on all threads and a part at a time. It may have millions.

use rayon::prelude::*;

use super::plain_tile::plain_tiles;
use crate::error::{Result, error};
use crate::formats::ldtk::schema::{Tile, TileText};
use crate::formats::shared::json;

const BLOCK_BYTES: usize = 1 << 17;
const BLOCKS_AT_ONCE: usize = 32;

/// The text between the brackets.
fn items_of(TileText(list): TileText<'_>) -> Option<&str> {
    Some(list.strip_prefix('[')?.strip_suffix(']')?.trim_ascii())
}

pub fn is_empty(list: TileText) -> bool {
    items_of(list) == Some("")
}

pub fn most_tiles_in(TileText(list): TileText) -> usize {
    const SHORTEST_TILE: &str = r#"{"px":[0,0],"t":0}"#;
    memchr::memchr_iter(b'}', list.as_bytes()).count().min(list.len() / SHORTEST_TILE.len())
}

/// Converts each tile, and hands them to `take` in blocks, in the order of the list.
pub fn read_in_blocks<T: Send>(
    list: TileText,
    convert: impl Fn(&Tile) -> Result<T> + Sync,
    mut take: impl FnMut(Vec<T>),
) -> Result<()> {
    let read = |items: &str| -> Result<Vec<T>> { parse(items)?.iter().map(&convert).collect() };
    let mut rest = items_of(list).ok_or_else(|| error!("its tiles are not a list"))?;
    while !rest.is_empty() {
        let (blocks, after) = first_blocks(rest);
        let Ok(converted) = blocks.into_par_iter().map(read).collect::<Result<Vec<_>>>() else {
            // The fault may only be a cut within a tile that has a member of some other program's.
            take(read(rest)?);
            break;
        };
        converted.into_iter().for_each(&mut take);
        rest = after;
    }
    Ok(())
}

fn parse(items: &str) -> Result<Vec<Tile>> {
    if let Some(tiles) = plain_tiles(items) {
        return Ok(tiles);
    }
    serde_json::from_str(&format!("[{items}]"))
        .map_err(|cause| error!("a tile is not as LDtk writes it: {}", json::in_plain_words(&cause)))
}

/// Cuts blocks off the front of a list's items, each after what looks like the end of a tile. Also returns what is left.
fn first_blocks(mut items: &str) -> (Vec<&str>, &str) {
    let mut blocks = Vec::new();
    while blocks.len() < BLOCKS_AT_ONCE {
        let least = items.ceil_char_boundary(BLOCK_BYTES);
        let Some(distance) = items[least..].find("},") else {
            blocks.push(items);
            return (blocks, "");
        };
        let comma = least + distance + 1;
        blocks.push(&items[..comma]);
        items = &items[comma + 1..];
    }
    (blocks, items)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids_in(tiles: impl Iterator<Item = String>) -> Result<Vec<u32>> {
        let list = format!("[{}]", tiles.collect::<Vec<_>>().join(",\n"));
        let mut ids = Vec::new();
        read_in_blocks(TileText(&list), |tile| Ok(tile.id), |block| ids.extend(block))?;
        Ok(ids)
    }

    #[test]
    fn a_long_list_is_read_whole_and_in_order_whatever_else_its_tiles_have() {
        for extra in ["", r#""own": {"é": "},"},"#] {
            let tiles = (0..200_000).map(|id| format!(r#"{{{extra} "px": [0,0], "t": {id}}}"#));
            assert!(ids_in(tiles).unwrap().into_iter().eq(0..200_000));
        }
    }

    #[test]
    fn a_fault_late_in_a_list_is_named() {
        let tiles = (-20_000..1).rev().map(|id| format!(r#"{{"px": [0,0], "t": {}}}"#, id + 19_999));
        assert!(ids_in(tiles).unwrap_err().to_string().contains("-1"));
    }
}
