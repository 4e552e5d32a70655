//! Resizes a level in LDtk's JSON, as LDtk does. Its bounds are in pixels.

use serde_json::{Value, json};

use super::cells::{AUTO_TILES, anchor_of, grid_of, set_values, size_of, stacks, values};
use super::parts::{integer, update, visit_objects};
use crate::error::Result;
use crate::formats::merge::{Landmark, items, items_mut, landmark};
use crate::grid::{Cell, Rect, Size, ensure_level_size};

/// A level of a linear world states this as its x and its y.
const NO_PLACE: Cell = Cell::new(-1, -1);

pub fn pixel_size(level: &Value) -> Size {
    Size::new(integer(level, "pxWid"), integer(level, "pxHei"))
}

pub fn position(level: &Value) -> Option<Cell> {
    Some(Cell::new(integer(level, "worldX"), integer(level, "worldY"))).filter(|&place| place != NO_PLACE)
}

fn pixel_of(thing: &Value) -> Cell {
    let coordinate = |axis: usize| thing["px"][axis].as_f64().unwrap_or(0.0) as i32;
    Cell::new(coordinate(0), coordinate(1))
}

fn offset_of(layer: &Value) -> Cell {
    Cell::new(integer(layer, "pxOffsetX"), integer(layer, "pxOffsetY"))
}

fn grid_size(layer: &Value) -> i32 {
    integer(layer, "__gridSize").max(1)
}

fn scaled(cell: Cell, factor: i32) -> Cell {
    Cell::new(cell.x.saturating_mul(factor), cell.y.saturating_mul(factor))
}

pub fn landmarks(level: &Value) -> Vec<Landmark> {
    let mut found = Vec::new();
    for layer in items(&level["layerInstances"]) {
        let uid = layer["layerDefUid"].as_u64();
        let pixel = |cell| scaled(cell, grid_size(layer)) + offset_of(layer);
        found.extend(values(layer).map(|(cell, value)| landmark(pixel(cell), (uid, value))));
        found.extend(
            stacks(layer, "gridTiles")
                .iter()
                .map(|(&cell, stack)| landmark(pixel(cell), (uid, &stack[0]["t"]))),
        );
        let entities = items(&layer["entityInstances"]).iter();
        found.extend(entities.map(|entity| landmark(pixel_of(entity) + offset_of(layer), &entity["iid"])));
    }
    found
}

pub fn resized(level: &Value, bounds: Rect) -> Result<Value> {
    let old_bounds = pixel_size(level).rect();
    let mut level = level.clone();
    if let Some(place) = position(&level) {
        update(&mut level, "worldX", place.x + bounds.min.x);
        update(&mut level, "worldY", place.y + bounds.min.y);
    }
    update(&mut level, "pxWid", bounds.size().width);
    update(&mut level, "pxHei", bounds.size().height);
    for layer in items_mut(&mut level, "layerInstances") {
        let offset = offset_of(layer);
        if let Some(Value::Array(entities)) = layer.get_mut("entityInstances") {
            let is_cropped = |pixel: Cell| old_bounds.contains(pixel) && !bounds.contains(pixel);
            entities.retain(|entity| !is_cropped(pixel_of(entity) + offset));
        }
        resize_layer(layer, bounds)?;
    }
    Ok(level)
}

/// The layer moves by whole cells, and its offset takes up the rest.
fn resize_layer(layer: &mut Value, bounds: Rect) -> Result<()> {
    let grid = grid_size(layer);
    let old_size = size_of(layer);
    let old_offset = offset_of(layer);
    let shift = old_offset - bounds.min;
    let steps = Cell::new(shift.x / grid, shift.y / grid);
    let offset = shift - scaled(steps, grid);
    let count = |pixels: i32| (pixels + grid - 1).div_euclid(grid).max(1);
    let size = Size::new(count(bounds.size().width - offset.x), count(bounds.size().height - offset.y));
    ensure_level_size(size)?;

    let int_grid = grid_of(size, values(layer).map(|(cell, value)| (cell + steps, value)));
    for (key, value) in
        [("__cWid", size.width), ("__cHei", size.height), ("pxOffsetX", offset.x), ("pxOffsetY", offset.y)]
    {
        update(layer, key, value);
    }
    for (key, change) in
        [("__pxTotalOffsetX", offset.x - old_offset.x), ("__pxTotalOffsetY", offset.y - old_offset.y)]
    {
        let total = integer(layer, key) + change;
        update(layer, key, total);
    }
    set_values(layer, &int_grid);
    for key in ["gridTiles", AUTO_TILES] {
        let Some(Value::Array(tiles)) = layer.get_mut(key) else { continue };
        tiles.retain_mut(|tile| {
            let anchor = anchor_of(tile, old_size) + steps;
            move_pixel(tile, scaled(steps, grid));
            if let Some(index) = items_mut(tile, "d").last_mut() {
                *index = (anchor.y * size.width + anchor.x).into();
            }
            size.rect().contains(anchor)
        });
    }
    for entity in items_mut(layer, "entityInstances") {
        move_entity(entity, steps, grid);
    }
    Ok(())
}

fn move_pixel(thing: &mut Value, by: Cell) {
    let pixel = pixel_of(thing) + by;
    update(thing, "px", json!([pixel.x, pixel.y]));
}

fn move_entity(entity: &mut Value, steps: Cell, grid: i32) {
    move_pixel(entity, scaled(steps, grid));
    for (coordinate, step) in items_mut(entity, "__grid").iter_mut().zip([steps.x, steps.y]) {
        *coordinate = (coordinate.as_i64().unwrap_or(0) + i64::from(step)).into();
    }
    let is_point = |field: &&mut Value| {
        field["__type"].as_str().is_some_and(|name| ["Point", "Array<Point>"].contains(&name))
    };
    for field in items_mut(entity, "fieldInstances").iter_mut().filter(is_point) {
        visit_objects("", field, &mut |_, part| {
            for (key, step) in [("cx", steps.x), ("cy", steps.y)] {
                let moved = integer(part, key) + step;
                update(part, key, moved);
            }
            for text in items_mut(part, "params") {
                let point = text.as_str().and_then(|text| text.split_once(','));
                if let Some((Ok(x), Ok(y))) = point.map(|(x, y)| (x.parse::<i32>(), y.parse::<i32>())) {
                    *text = format!("{},{}", x + steps.x, y + steps.y).into();
                }
            }
        });
    }
}
