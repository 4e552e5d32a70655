//! What the parts of Tiled's files are, for the merge, and how a map is resized.

use serde_json::Value;

use super::tree::{CELLS, Cells, ENCODING, Table, objects_mut};
use super::wang_colours::after_our_colours;
use crate::error::Result;
use crate::formats::merge::{
    CELL_NOTE, ID_NOTE, ITEM, LAYER_NOTE, Landmark, Levels, Merger, Nesting, Place, Schema, Sides, items,
    items_mut, landmark, text_in,
};
use crate::formats::tiled::gid::without_flips;
use crate::formats::tiled::lattice::{ObjectSpace, take_lattice};
use crate::formats::tiled::node::number;
use crate::grid::{Cell, Lattice, PixelPoint, PixelSize, PixelVector, Rect, Size, ensure_level_size};
use crate::project::Level;

const NESTING: Nesting = Nesting { layers: "layers", entities: "objects", layer_name: "/name" };

#[derive(Default)]
pub struct TiledSchema {
    pub table: Table,
}

impl Schema for TiledSchema {
    fn identity(&self, key: &str, item: &Value) -> Option<String> {
        match key {
            "tilesets" | "layers" => text_in(item, ID_NOTE),
            "objects" => text_in(item, ID_NOTE).or_else(|| text_in(item, "id")),
            "properties" | "wangsets" | "colors" => text_in(item, "name"),
            "tiles" => text_in(item, "id"),
            "wangtiles" => text_in(item, "tileid"),
            _ => None,
        }
    }

    fn enter(&self, key: &str, item: &Value, place: &mut Place) {
        let name = text_in(item, "name").filter(|name| !name.is_empty());
        let quoted = name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        match key {
            "layers" => place.layer = name,
            "objects" => {
                place.layer = text_in(item, LAYER_NOTE).or(place.layer.take());
                place.things.push(format!("object {}{quoted}", item["id"]));
                place.cells = cell_of(item).into_iter().collect();
            }
            "tilesets" => place.things.extend(text_in(item, ID_NOTE)),
            "tiles" | "wangtiles" => {
                place.things.push(format!("tile {}", self.identity(key, item).unwrap_or_default()))
            }
            "properties" => place.things.push(format!("property{quoted}")),
            "wangsets" => place.things.push(format!("terrain set{quoted}")),
            _ => place.things.push(format!("terrain{quoted}")),
        }
    }

    fn is_derived(&self, key: &str) -> bool {
        [
            ID_NOTE,
            LAYER_NOTE,
            CELL_NOTE,
            ENCODING,
            "firstgid",
            "version",
            "tiledversion",
            "nextlayerid",
            "nextobjectid",
        ]
        .contains(&key)
    }

    fn together(&self, key: &str) -> &'static [&'static str] {
        match key {
            "x" | "y" => &["x", "y"],
            "offsetx" | "offsety" => &["offsetx", "offsety"],
            _ => &[],
        }
    }

    fn merge_specially(
        &self,
        owner: &str,
        key: &str,
        sides: Sides<&Value>,
        merger: &mut Merger,
    ) -> Option<Result<Value>> {
        match (owner, key) {
            (_, CELLS) => Some(self.merge_cells(sides, merger)),
            (ITEM, "wangsets") => {
                Some(merger.object(self, key, Sides { theirs: &after_our_colours(sides), ..sides }))
            }
            // A value means nothing without its type, and XML has no types within one.
            (ITEM, "properties") if sides.all().iter().any(|side| side["type"] != "class") => {
                let whole = sides.map(|side| Some(side).filter(|side| !side.is_null()));
                let values = whole.map(|side| side?.get("value"));
                let has_one_type = sides.ours["type"] == sides.theirs["type"];
                let compared = if has_one_type && values.agreed().is_none() { values } else { whole };
                Some(Ok(sides.of(merger.winner(self, key, compared)).clone()))
            }
            _ => None,
        }
    }
}

impl TiledSchema {
    fn merge_cells(&self, sides: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        let cells = sides.map(|index| self.table.get(index));
        let areas = cells.as_ref().all().map(|cells| cells.area);
        let frame = areas
            .into_iter()
            .filter(|area| !area.is_empty())
            .reduce(Rect::union)
            .unwrap_or(Rect::of(Cell::ZERO));
        ensure_level_size(frame.size())?;
        let grids = cells.map(|cells| cells.grid(frame, |gid| gid));
        let merged = merger.cells(grids.as_ref(), frame.min);
        let filled: Vec<_> = merged.filled().map(|(cell, gid)| (cell + frame.min, gid)).collect();
        Ok(self.table.add(Cells::from_filled(filled.iter().copied())?))
    }

    /// Notes the cell of each object, by which a conflict is found.
    pub fn note_cells(&self, map: &mut Value) {
        let level = self.empty_level(map);
        for object in objects_mut(map) {
            let raised = if object["gid"].is_null() { 0.0 } else { 0.5 };
            let pixel = ObjectSpace(&level).pixel_at(position_of(object)) - PixelVector::new(0.0, raised);
            object[CELL_NOTE] = <[i32; 2]>::from(
                level.projection().cell_at(pixel.clamp(PixelPoint::splat(-1e8), PixelPoint::splat(1e8))),
            )
            .into();
        }
    }

    /// A level with the map's grid and nothing on it.
    pub fn empty_level(&self, map: &Value) -> Level {
        let keys = ["orientation", "staggeraxis", "staggerindex", "hexsidelength"];
        let mut head = keys.iter().filter_map(|&key| Some((key.into(), map.get(key)?.clone()))).collect();
        Level {
            lattice: take_lattice(&mut head).unwrap_or(Lattice::Orthogonal),
            cell_size: PixelSize::new(integer(map, "tilewidth"), integer(map, "tileheight")),
            ..Level::new("", self.size(map).max(Size::square(1)))
        }
    }
}

fn integer(owner: &Value, key: &str) -> i32 {
    owner[key].as_i64().unwrap_or(0) as i32
}

fn position_of(object: &Value) -> PixelPoint {
    PixelPoint::new(object["x"].as_f64().unwrap_or(0.0), object["y"].as_f64().unwrap_or(0.0))
}

fn cell_of(object: &Value) -> Option<Cell> {
    Some(Cell::new(object[CELL_NOTE][0].as_i64()? as i32, object[CELL_NOTE][1].as_i64()? as i32))
}

impl Levels for TiledSchema {
    /// An infinite map has no size that a resize changes.
    fn size(&self, map: &Value) -> Size {
        if map["infinite"] == true {
            Size::square(1)
        } else {
            Size::new(integer(map, "width"), integer(map, "height"))
        }
    }

    fn landmarks(&self, map: &Value) -> Result<Vec<Landmark>> {
        let mut found = Vec::new();
        for layer in items(&map["layers"]) {
            let id = layer[ID_NOTE].as_str();
            found.extend(
                self.table
                    .get(&layer[CELLS])
                    .filled()
                    .map(|(cell, gid)| landmark(cell, (id, without_flips(gid)))),
            );
            let objects = items(&layer["objects"]).iter();
            found.extend(
                objects.filter_map(|object| Some(landmark(cell_of(object)?, object[ID_NOTE].as_str()))),
            );
        }
        Ok(found)
    }

    fn position(&self, _: &Value) -> Option<Cell> {
        None
    }

    /// Objects move along. One that the new bounds leave out goes, as Tiled has it by default.
    fn resized(&self, map: &Value, bounds: Rect) -> Result<Value> {
        ensure_level_size(bounds.size())?;
        let level = self.empty_level(map);
        let shift = match level.lattice {
            Lattice::Isometric => {
                PixelVector::new(bounds.min.x.into(), bounds.min.y.into()) * f64::from(level.cell_size.height)
            }
            _ => level.projection().corner_of_part(bounds).to_f64(),
        };
        let is_cropped = |cell: Cell| level.size.rect().contains(cell) && !bounds.contains(cell);
        let mut map = map.clone();
        map["width"] = bounds.size().width.into();
        map["height"] = bounds.size().height.into();
        for layer in items_mut(&mut map, "layers") {
            if let Some(index) = layer.get_mut(CELLS) {
                let cells = self.table.get(index);
                let kept = cells.filled().filter(|(cell, _)| bounds.contains(*cell));
                *index =
                    self.table.add(Cells::from_filled(kept.map(|(cell, gid)| (cell - bounds.min, gid)))?);
            }
            if let Some(Value::Array(objects)) = layer.get_mut("objects") {
                objects.retain(|object| !cell_of(object).is_some_and(is_cropped));
            }
        }
        for object in objects_mut(&mut map).filter(|_| bounds.min != Cell::ZERO) {
            let position = position_of(object) - shift;
            object["x"] = number(position.x);
            object["y"] = number(position.y);
        }
        self.note_cells(&mut map);
        Ok(map)
    }

    fn merge_aligned(&self, maps: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        NESTING.merge(self, "", maps, merger)
    }
}
