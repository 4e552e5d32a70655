//! Merges the cells of a layer instance: its `IntGrid` and its tiles.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use serde_json::Value;

use super::parts::{integer, update};
use crate::error::Result;
use crate::formats::merge::{Merger, Sides, items};
use crate::grid::{Cell, Grid, Size, ensure_level_size};

pub const AUTO_TILES: &str = "autoLayerTiles";

pub fn size_of(layer: &Value) -> Size {
    Size::new(integer(layer, "__cWid"), integer(layer, "__cHei"))
}

/// The cell that a tile was painted on, or that its rule matched.
pub fn anchor_of(tile: &Value, size: Size) -> Cell {
    let index = items(&tile["d"]).last().and_then(Value::as_i64).unwrap_or(0) as i32;
    Cell::new(index % size.width.max(1), index / size.width.max(1))
}

/// The tiles of each anchor, the bottom one first.
pub fn stacks<'a>(layer: &'a Value, key: &str) -> BTreeMap<Cell, Vec<&'a Value>> {
    let mut stacks = BTreeMap::<_, Vec<_>>::new();
    for tile in items(&layer[key]) {
        stacks.entry(anchor_of(tile, size_of(layer))).or_default().push(tile);
    }
    stacks
}

/// The cells of an `IntGrid` that have a value.
pub fn values(layer: &Value) -> impl Iterator<Item = (Cell, i32)> {
    let values = items(&layer["intGridCsv"]).iter().map(|value| value.as_i64().unwrap_or(0) as i32);
    size_of(layer).rect().cells().zip(values).filter(|&(_, value)| value != 0)
}

pub fn set_values(layer: &mut Value, grid: &Grid<i32>) {
    if !items(&layer["intGridCsv"]).is_empty() {
        layer["intGridCsv"] = size_of(layer).rect().cells().map(|cell| grid.get(cell)).collect();
    }
}

pub fn grid_of<T: Copy + Default + PartialEq>(size: Size, cells: impl Iterator<Item = (Cell, T)>) -> Grid<T> {
    let mut grid = Grid::new(size);
    for (cell, value) in cells {
        grid.set(cell, value);
    }
    grid
}

/// Gives all three sides the merged cells, so that the merge of their other members passes over them.
pub fn merge_cells(layers: &mut Sides<Value>, merger: &mut Merger) -> Result<()> {
    let size = layers.as_ref().map(size_of).settled();
    ensure_level_size(size)?;
    let int_grids = layers.as_ref().map(|layer| grid_of(size, values(layer)));
    let int_grid = merger.cells(int_grids.as_ref(), Cell::ZERO);
    let tiles = merge_painted(layers.as_ref(), size, merger);
    let auto_tiles = merge_auto_tiles(layers.as_ref());
    for layer in layers.as_mut().all() {
        update(layer, "__cWid", size.width);
        update(layer, "__cHei", size.height);
        set_values(layer, &int_grid);
        update(layer, "gridTiles", tiles.clone());
        update(layer, AUTO_TILES, auto_tiles.clone());
    }
    Ok(())
}

fn merge_painted(layers: Sides<&Value>, size: Size, merger: &mut Merger) -> Value {
    let lists = layers.map(|layer| &layer["gridTiles"]);
    if let Some(side) = lists.agreed() {
        return lists.of(side).clone();
    }
    let mut known = IndexSet::new();
    let grids = layers.map(|layer| {
        let stacks = stacks(layer, "gridTiles").into_iter();
        grid_of(size, stacks.map(|(cell, stack)| (cell, Some(known.insert_full(stack).0))))
    });
    let merged: BTreeMap<_, _> = merger.cells(grids.as_ref(), Cell::ZERO).filled().collect();
    merged.into_values().flatten().flat_map(|index| known[index].iter().copied().cloned()).collect()
}

/// A first guess, which stands if the rules cannot be run: each anchor has the tiles of a side that changed them.
fn merge_auto_tiles(layers: Sides<&Value>) -> Value {
    let sides = layers.map(|layer| stacks(layer, AUTO_TILES));
    let anchors: BTreeSet<_> = sides.ours.keys().chain(sides.theirs.keys()).collect();
    let stack_at = |anchor| sides.as_ref().map(|side| side.get(anchor)).settled();
    let tiles = anchors.into_iter().filter_map(stack_at).flatten().copied().collect();
    let stored = [layers.ours, layers.theirs].into_iter().flat_map(|layer| items(&layer[AUTO_TILES]));
    in_order_of_rules(tiles, &stored.filter_map(|tile| tile["d"][0].as_u64()).collect())
}

/// The uids of rules in the order in which LDtk lists their tiles, which is from the last rule of a layer to the first.
pub type RuleOrder = IndexSet<u64>;

pub fn rule_order(project: &Value) -> RuleOrder {
    let groups = items(&project["defs"]["layers"]).iter().flat_map(|layer| items(&layer["autoRuleGroups"]));
    groups.flat_map(|group| items(&group["rules"])).rev().filter_map(|rule| rule["uid"].as_u64()).collect()
}

pub fn in_order_of_rules(mut tiles: Vec<&Value>, rules: &RuleOrder) -> Value {
    tiles.sort_by_key(|tile| tile["d"][0].as_u64().and_then(|rule| rules.get_index_of(&rule)));
    tiles.into_iter().cloned().collect()
}
