//! What the parts of Warren's own files are, for the merge.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::Value;

use super::rows::{merge_generated_symbols, merge_imported, merge_painted_symbols, merge_tiles};
use crate::error::{Error, Result};
use crate::formats::merge::{
    ITEM, LAYER_NOTE, Landmark, Levels, Merger, Nesting, Place, Schema, Sides, items, items_mut,
    landmarks_of, text_in,
};
use crate::formats::native::level::LevelFile;
use crate::formats::native::reader::Reader;
use crate::formats::native::terrain_rows::Legend;
use crate::formats::native::tile::TileReader;
use crate::formats::shared::json;
use crate::grid::{Cell, Pixel, Point, Rect, Size};
use crate::project::{Level, Project};

const NESTING: Nesting = Nesting { layers: "layers", entities: "entities", layer_name: "/settings/name" };
/// What a generator leaves in a level, besides cells and entities.
const GENERATED_MEMBERS: [&str; 5] = ["recipe", "rooms", "links", "room_names", "stranded"];

pub struct WarrenSchema {
    /// A project with the terrains and kinds of every side. A companion, whose levels are only patches, has none.
    pub definitions: Option<Project>,
}

impl Schema for WarrenSchema {
    fn identity(&self, key: &str, item: &Value) -> Option<String> {
        match key {
            "levels" | "further_levels" | "layers" | "further_layers" | "entities" | "rules" => {
                text_in(item, "id")
            }
            "tilesets" => text_in(item, "id").or_else(|| text_in(&item["tileset"], "id")),
            "kinds" | "terrains" | "groups" | "lists" | "templates" | "stamps" => text_in(item, "name"),
            "wang_sets" | "colors" => text_in(item, "key"),
            "tiles" if item.get("layer").is_none() => text_in(item, "at").or_else(|| text_in(item, "number")),
            "pictures" => text_in(item, "number"),
            "exports" => text_in(item, "file"),
            "pins" | "stranded" | "components" | "enums" | "level_order" | "layer_order" => {
                Some(item.to_string())
            }
            _ => None,
        }
    }

    fn enter(&self, key: &str, item: &Value, place: &mut Place) {
        let name = text_in(item, "name").or_else(|| text_in(&item["settings"], "name"));
        match key {
            "levels" | "further_levels" => place.level = name,
            "layers" | "further_layers" => place.layer = name,
            "terrains" if item.get("color").is_none() => place.layer = name,
            "entities" => {
                place.layer = text_in(item, LAYER_NOTE).or(place.layer.take());
                let kind = text_in(item, "kind").unwrap_or("entity".into());
                place.things.push(format!("{kind} {}", text_in(item, "id").unwrap_or_default()));
                let corner = <[f64; 2]>::deserialize(&item["at"]).ok();
                place.cells = corner.map(|corner| Cell::under(Point::from(corner))).into_iter().collect();
            }
            _ => {
                let name = name.or_else(|| self.identity(key, item)).unwrap_or_default();
                place.things.push(format!("{} \"{name}\"", key.trim_end_matches('s').replace('_', " ")));
            }
        }
    }

    fn is_derived(&self, key: &str) -> bool {
        [LAYER_NOTE, "version", "stable_id", "slot_ids", "field_ids", "level_field_ids", "digest"]
            .contains(&key)
    }

    fn together(&self, key: &str) -> &'static [&'static str] {
        match key {
            "mask" | "match" => &["mask", "match"],
            "rooms" | "links" | "room_names" => &["rooms", "links", "room_names"],
            _ => &[],
        }
    }

    fn has_own_names(&self, key: &str) -> bool {
        [
            "fields",
            "level_fields",
            "field_limits",
            "level_field_limits",
            "slots",
            "enums",
            "switches",
            "sounds",
            "animations",
        ]
        .contains(&key)
    }

    fn merge_specially(
        &self,
        owner: &str,
        key: &str,
        sides: Sides<&Value>,
        merger: &mut Merger,
    ) -> Option<Result<Value>> {
        Some(match (owner, key) {
            (ITEM, "levels") if self.definitions.is_some() => self.merge_level(sides, merger),
            ("terrains", "generated") => merge_generated_symbols(sides, merger),
            ("terrains", "painted") | ("layers", "by_hand") => merge_painted_symbols(sides, merger),
            ("layers" | "further_layers", "generated" | "painted") => merge_tiles(sides, merger),
            ("layers" | "further_layers", "saved") => merge_imported(sides),
            _ => return None,
        })
    }
}

impl WarrenSchema {
    fn read(&self, level: &Value) -> Result<Level> {
        let project = self.definitions.as_ref().ok_or_else(|| Error::new("it has no definitions"))?;
        let mut reader = Reader::new(TileReader::default(), project.kinds.to_vec());
        let file = json::from_value::<LevelFile>(level)?;
        file.into_model(Pixel::zero(), &Legend::of(&project.rules), &mut reader)
    }
}

impl Levels for WarrenSchema {
    fn size(&self, level: &Value) -> Size {
        <[i32; 2]>::deserialize(&level["size"]).unwrap_or_default().into()
    }

    fn landmarks(&self, level: &Value) -> Result<Vec<Landmark>> {
        Ok(landmarks_of(&self.read(level)?))
    }

    fn position(&self, level: &Value) -> Option<Cell> {
        let [x, y] = <[i32; 2]>::deserialize(&level["position"]).ok()?;
        let [width, height] = <[i32; 2]>::deserialize(&level["cell_size"]).ok()?;
        Some(Cell::new(x.checked_div_euclid(width)?, y.checked_div_euclid(height)?))
    }

    fn resized(&self, level: &Value, bounds: Rect) -> Result<Value> {
        let mut level = self.read(level)?;
        let recipe = level.recipe.clone();
        level.resize(bounds)?;
        // The side that resized it has said so in its recipe, which is merged like any other change.
        level.recipe = recipe;
        let kinds = self.definitions.as_ref().map_or(&[][..], |project| &project.kinds);
        serde_json::to_value(LevelFile::of(&level, kinds)).map_err(Error::new)
    }

    fn merge_aligned(&self, levels: Sides<&Value>, merger: &mut Merger) -> Result<Value> {
        let mut levels = levels.map(Value::clone);
        let seeds = levels.as_ref().map(|level| (level["recipe"]["seed"].clone(), level["rooms"].clone()));
        let recipes = levels.as_ref().map(|level| level["recipe"].clone());
        // Cells of two different layouts would mix to no layout at all.
        if seeds.agreed().is_none() && recipes.agreed().is_none() {
            let winner = merger.choose("each side generated it again, differently");
            let base = levels.base.clone();
            take_generated(levels.as_mut().of(winner.other()), &base);
        }
        let mut merged = NESTING.merge(self, "levels", levels.as_ref(), merger)?;
        free_orphans(&mut merged, merger);
        Ok(merged)
    }
}

/// Gives a level all that was generated in `model`, and leaves its hand work.
fn take_generated(level: &mut Value, model: &Value) {
    let copy = |owner: &mut Value, model: &Value, key: &str| match (owner.as_object_mut(), model.get(key)) {
        (Some(members), Some(value)) => drop(members.insert(key.into(), value.clone())),
        (Some(members), None) => drop(members.shift_remove(key)),
        (None, _) => {}
    };
    for key in GENERATED_MEMBERS {
        copy(level, model, key);
    }
    let is_by_hand = |entity: &&Value| entity["by_hand"] == true;
    for (list, id) in [("terrains", "name"), ("layers", "id")] {
        for own in items_mut(level, list) {
            let found = items(&model[list]).iter().find(|other| other[id] == own[id]).unwrap_or(&Value::Null);
            copy(own, found, "generated");
            let by_hand: Vec<_> = items(&own["entities"]).iter().filter(is_by_hand).cloned().collect();
            let is_replaced =
                |entity: &&Value| is_by_hand(entity) || by_hand.iter().any(|own| own["id"] == entity["id"]);
            let generated = items(&found["entities"]).iter().filter(|entity| !is_replaced(entity));
            let entities: Vec<_> = generated.chain(&by_hand).cloned().collect();
            if own.get("entities").is_some() || !entities.is_empty() {
                own["entities"] = entities.into();
            }
        }
    }
}

/// A layer whose group one side has removed goes to the top level.
fn free_orphans(level: &mut Value, merger: &mut Merger) {
    let ids: HashSet<_> = items(&level["layers"]).iter().filter_map(|layer| text_in(layer, "id")).collect();
    for layer in items_mut(level, "layers") {
        if text_in(layer, "parent").is_some_and(|parent| !ids.contains(&parent)) {
            merger.warnings.push(format!(
                "layer {} is in no group now, since its own was removed",
                layer["settings"]["name"]
            ));
            layer["parent"] = Value::Null;
        }
    }
}
