//! Bringing a layer instance's values and tiles into line with the project, so that all others keep their lines.

use std::collections::{HashMap, VecDeque};

use super::list::List;
use super::patcher::Patcher;
use crate::error::Result;
use crate::formats::ldtk::export::old_int_grid;
use crate::formats::ldtk::layout::Layout;
use crate::formats::ldtk::origin::Origin;
use crate::formats::ldtk::schema::Tile;
use crate::formats::shared::{Container, JsonText};

pub fn save_values(
    instance: &mut Container,
    values: &[i32],
    columns: usize,
    patcher: &Patcher,
) -> Result<()> {
    if values.is_empty() {
        return Ok(());
    }
    let old_form = instance.get("intGrid").filter(|source| source.is_list());
    if let Some(source) = old_form {
        instance.set("intGrid", patcher.value("intGrid", source, &source.parse()?, &old_int_grid(values))?);
    }
    let source = instance.get("intGridCsv").filter(|source| source.is_list());
    if let Some(text) = source.and_then(|source| with_values(source.as_str(), values)) {
        instance.set("intGridCsv", text);
    } else if source.is_some() || old_form.is_none() {
        instance.set("intGridCsv", patcher.layout.int_grid(values, columns, instance.entry_indentation()));
    }
    Ok(())
}

/// A list of numbers with other values in the same places, if it has as many.
fn with_values(list: &str, values: &[i32]) -> Option<String> {
    let mut items = list[1..list.len() - 1].split(',');
    let mut text = String::with_capacity(list.len());
    text.push('[');
    for &value in values {
        let item = items.next()?;
        let digits = item.trim();
        // The import reads a negative number as no value.
        if digits.parse::<i32>().ok()?.max(0) == value {
            text.push_str(item);
        } else {
            text.push_str(&item.replacen(digits, &value.to_string(), 1));
        }
        text.push(',');
    }
    text.pop();
    text.push(']');
    items.next().is_none().then_some(text)
}

/// The tiles that stay keep the file's order, unless their rules have been reordered.
pub fn save_tiles<'a>(
    instance: &mut Container<'a>,
    key: &'static str,
    tiles: &[Tile],
    is_reordered: bool,
    layout: &'a Layout,
) -> Result<()> {
    let source = instance.get(key).filter(|source| source.is_list());
    let stored: Vec<Tile> = source.map(JsonText::parse).transpose()?.unwrap_or_default();
    let mut origins = match_tiles(&stored, tiles);
    if !is_reordered {
        let mut positions: Vec<_> = origins.iter().flatten().copied().collect();
        positions.sort_unstable();
        for (origin, position) in origins.iter_mut().flatten().zip(positions) {
            *origin = position;
        }
    }
    // A file that stores no tiles of its rules leaves them to LDtk.
    let is_left_to_ldtk = source.is_none() && key == "autoLayerTiles";
    if is_left_to_ldtk || origins.iter().copied().eq((0..stored.len()).map(Some)) {
        return Ok(());
    }
    // LDtk writes a single tile on the list's own line.
    if stored.len() <= 1 || tiles.len() <= 1 {
        instance.set(key, layout.tiles(tiles, instance.entry_indentation()));
        return Ok(());
    }
    let mut list = List::open(instance, key, layout)?;
    for (tile, origin) in tiles.iter().zip(origins) {
        match origin {
            Some(position) => list.keep(position, None),
            None => list.add(layout.tile(tile)),
        }
    }
    list.finish(instance);
    Ok(())
}

/// The position in `stored` of each of `tiles` that is there.
fn match_tiles(stored: &[Tile], tiles: &[Tile]) -> Vec<Option<usize>> {
    let is_pair = |(old, new): &(&Tile, &Tile)| is_stored_as(new, old);
    let start = stored.iter().zip(tiles).take_while(is_pair).count();
    let end = stored[start..].iter().rev().zip(tiles[start..].iter().rev()).take_while(is_pair).count();
    let mut by_pixel = HashMap::<[i32; 2], VecDeque<usize>>::new();
    for (position, tile) in stored.iter().enumerate().take(stored.len() - end).skip(start) {
        by_pixel.entry(tile.px).or_default().push_back(position);
    }
    let mut take = |tile: &Tile| {
        let candidates = by_pixel.get_mut(&tile.px)?;
        candidates.remove(candidates.iter().position(|&position| is_stored_as(tile, &stored[position]))?)
    };
    let mut origins: Vec<_> = (0..start).map(Some).collect();
    origins.extend(tiles[start..tiles.len() - end].iter().map(&mut take));
    origins.extend((stored.len() - end..stored.len()).map(Some));
    origins
}

/// A member that the stored tile lacks does not count.
fn is_stored_as(tile: &Tile, stored: &Tile) -> bool {
    let alpha = |tile: &Tile| (tile.opacity.unwrap_or(1.0) * 255.0).round() as u8;
    (tile.px, tile.id, tile.flips) == (stored.px, stored.id, stored.flips)
        && (stored.src.is_none() || tile.src == stored.src)
        && (stored.origin == Origin::Unknown || tile.origin == stored.origin)
        && alpha(tile) == alpha(stored)
}
