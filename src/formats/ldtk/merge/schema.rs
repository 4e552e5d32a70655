//! What the parts of LDtk's files are, for the merge.

use std::collections::HashSet;

use serde_json::Value;

use super::cells::{AUTO_TILES, merge_cells};
use super::parts::{integer, update};
use super::resizing;
use crate::error::Result;
use crate::formats::merge::{
    ITEM, LAYER_NOTE, Landmark, Levels, Merger, Nesting, Place, Schema, Sides, items, text_in,
};
use crate::grid::{Cell, Rect, Size};

const NESTING: Nesting =
    Nesting { layers: "layerInstances", entities: "entityInstances", layer_name: "/__identifier" };
const DERIVED: [&str; 9] = [
    AUTO_TILES,
    LAYER_NOTE,
    "nextUid",
    "appBuildId",
    "jsonVersion",
    "cachedPixelData",
    "toc",
    "levelId",
    "dummyWorldIid",
];

pub struct LdtkSchema {
    /// The uids of the base's definitions. In a level's own file, any other uid may mean something else on each side.
    pub known_uids: HashSet<u64>,
}

impl LdtkSchema {
    fn instance_identity(&self, instance: &Value, uid_key: &str) -> Option<String> {
        match instance[uid_key].as_u64() {
            Some(uid) if self.known_uids.contains(&uid) => Some(uid.to_string()),
            _ => text_in(instance, "__identifier"),
        }
    }
}

impl Schema for LdtkSchema {
    fn identity(&self, key: &str, item: &Value) -> Option<String> {
        match key {
            "levels" | "worlds" => text_in(item, "iid").or_else(|| text_in(item, "uid")),
            "layerInstances" => self.instance_identity(item, "layerDefUid"),
            "fieldInstances" => self.instance_identity(item, "defUid"),
            // Before LDtk 1.0 an entity is known only by all that it says.
            "entityInstances" => {
                text_in(item, "iid").or_else(|| Some(format!("{}{}", item["px"], item["fieldInstances"])))
            }
            "intGridValues" => text_in(item, "value"),
            "intGrid" => text_in(item, "coordId"),
            "values" => text_in(item, "id"),
            "enumTags" => text_in(item, "enumValueId"),
            "customData" => text_in(item, "tileId"),
            "flags" | "tags" | "optionalRules" | "requiredTags" | "excludedTags" | "uiFilterTags"
            | "tileIds" => Some(item.to_string()),
            _ => text_in(item, "uid"),
        }
    }

    fn enter(&self, key: &str, item: &Value, place: &mut Place) {
        let name = ["identifier", "__identifier", "name"].iter().find_map(|key| text_in(item, key));
        let what = match key {
            "levels" => return place.level = name,
            "layerInstances" | "layers" => return place.layer = name,
            "entityInstances" => {
                place.layer = text_in(item, LAYER_NOTE).or(place.layer.take());
                let coordinate = |axis: usize| Some(item["__grid"][axis].as_i64()? as i32);
                place.cells =
                    coordinate(0).zip(coordinate(1)).map(|(x, y)| Cell::new(x, y)).into_iter().collect();
                "entity"
            }
            "entities" => "entity definition",
            "fieldInstances" | "fieldDefs" | "levelFields" => "field",
            "autoRuleGroups" => "rule group",
            "intGridValues" | "values" => "value",
            other => other.trim_end_matches('s'),
        };
        place
            .things
            .push(format!("{what} \"{}\"", name.or_else(|| self.identity(key, item)).unwrap_or_default()));
    }

    fn is_derived(&self, key: &str) -> bool {
        (key.starts_with("__") && key != "__value") || DERIVED.contains(&key)
    }

    fn together(&self, key: &str) -> &'static [&'static str] {
        match key {
            "worldX" | "worldY" => &["worldX", "worldY"],
            "size" | "pattern" => &["size", "pattern"],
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
            (ITEM, "levels") => Some(self.merge_level(sides, merger)),
            (ITEM, "layerInstances") => Some(self.merge_layer(sides, merger)),
            (ITEM, "fieldInstances") => Some(self.merge_field(sides, merger)),
            _ => None,
        }
    }
}

impl LdtkSchema {
    fn merge_layer(&self, layers: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        let mut layers = layers.map(Value::clone);
        if layers.base.is_null() {
            // Both have added it. Each has given it an iid and a seed, which is no change of the designer's.
            for key in ["iid", "seed"] {
                update(&mut layers.theirs, key, layers.ours[key].clone());
            }
        }
        if integer(&layers.ours, "__gridSize") == integer(&layers.theirs, "__gridSize") {
            merge_cells(&mut layers, merger)?;
        }
        merger.object(self, "layerInstances", layers.as_ref())
    }

    /// What the designer set counts. A value that only follows a changed default is no change.
    fn merge_field(&self, fields: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        let set = fields.map(|field| items(&field["realEditorValues"]));
        let side = match set.agreed() {
            Some(side) if set.ours != set.theirs => side,
            _ => merger.winner(self, "__value", fields.map(|field| field.get("__value"))),
        };
        let mut aligned = fields.map(Value::clone);
        for field in aligned.as_mut().all() {
            for key in ["__value", "realEditorValues", "__tile"] {
                update(field, key, fields.of(side)[key].clone());
            }
        }
        merger.object(self, "fieldInstances", aligned.as_ref())
    }
}

impl Levels for LdtkSchema {
    fn size(&self, level: &Value) -> Size {
        resizing::pixel_size(level)
    }

    fn landmarks(&self, level: &Value) -> Result<Vec<Landmark>> {
        Ok(resizing::landmarks(level))
    }

    fn cell_at(&self, level: &Value, pixel: Cell) -> Cell {
        let side =
            level["layerInstances"][0]["__gridSize"].as_i64().unwrap_or(1).clamp(1, i32::MAX.into()) as i32;
        Cell::new(pixel.x.div_euclid(side), pixel.y.div_euclid(side))
    }

    fn position(&self, level: &Value) -> Option<Cell> {
        resizing::position(level)
    }

    fn resized(&self, level: &Value, bounds: Rect) -> Result<Value> {
        resizing::resized(level, bounds)
    }

    fn merge_aligned(&self, levels: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        NESTING.merge(self, "levels", levels, merger)
    }
}
