//! What LDtk shows of a project where that differs from Warren's model.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::conventions::tiles_along;
use super::metadata::{Metadata, field_id};
use crate::formats::shared::Members;
use crate::id::{FieldId, KindId, TerrainId, TilesetId};
use crate::project::{Owner, Project};
use crate::rules::Terrain;
use crate::tileset::Tile;

#[derive(Clone, Debug, Default)]
pub struct View {
    pivots: HashMap<KindId, [f64; 2]>,
    /// LDtk counts a column that the image cuts short too.
    columns: HashMap<TilesetId, i32>,
    /// Each value's identifier or, if it has none, its number.
    value_names: HashMap<TerrainId, String>,
    /// The fields that have no default, with their kind unless they are a level's.
    fields_without_default: HashSet<(Option<KindId>, FieldId)>,
}

impl View {
    /// A project that did not come from LDtk has none.
    pub fn of(project: &Project) -> Option<Self> {
        let metadata = Metadata::of(project);
        if metadata.settings.is_empty() {
            return None;
        }
        let mut view = Self::default();
        view.note_fields(None, metadata.level_fields.iter());
        for kind in project.kinds.iter() {
            let Some(def) = metadata.kind(kind.id) else { continue };
            let pivot = ["pivotX", "pivotY"].map(|key| def.get(key).and_then(Value::as_f64).unwrap_or(0.0));
            view.pivots.insert(kind.id, pivot);
            let fields = def.get("fieldDefs").and_then(Value::as_array).into_iter().flatten();
            view.note_fields(Some(kind.id), fields.filter_map(Value::as_object));
        }
        for tileset in project.tilesets.iter() {
            if let Some(columns) = metadata.tileset(tileset.id).and_then(columns_of) {
                view.columns.insert(tileset.id, columns);
            }
        }
        for terrain in &project.rules.terrains {
            if let Some(value) = metadata.value(terrain.id) {
                view.value_names
                    .insert(terrain.id, value.name.map_or_else(|| value.number.to_string(), String::from));
            }
        }
        Some(view)
    }

    fn note_fields<'a>(&mut self, kind: Option<KindId>, defs: impl Iterator<Item = &'a Members>) {
        for def in defs {
            let can_be_null = def.get("canBeNull") == Some(&Value::Bool(true)) || !has_natural_default(def);
            if can_be_null && def.get("defaultOverride").is_none_or(Value::is_null) {
                self.fields_without_default.extend(field_id(def).map(|id| (kind, id)));
            }
        }
    }

    /// The point of an entity that is its position, as fractions of its width and height.
    pub fn pivot(&self, kind: KindId) -> [f64; 2] {
        self.pivots.get(&kind).copied().unwrap_or_default()
    }

    pub fn columns(&self, tileset: TilesetId) -> Option<i32> {
        self.columns.get(&tileset).copied()
    }

    /// A terrain that has been renamed since it was read has none.
    pub fn value_name(&self, terrain: &Terrain) -> Option<&str> {
        let is_renamed = terrain.id != TerrainId::from_name(&terrain.name);
        self.value_names.get(&terrain.id).filter(|_| !is_renamed).map(String::as_str)
    }

    pub fn is_null_when_unset(&self, owner: Owner, field: FieldId) -> bool {
        let kind = match owner {
            Owner::Kind(kind) => Some(kind),
            Owner::Levels => None,
        };
        self.fields_without_default.contains(&(kind, field))
    }
}

/// The oldest files do not state a tileset's columns.
fn columns_of(def: &Members) -> Option<i32> {
    let number = |key| u16::try_from(def.get(key)?.as_u64()?).ok().map(i32::from);
    let from_width = || {
        let [padding, spacing] = ["padding", "spacing"].map(|key| number(key).unwrap_or(0));
        Some(tiles_along(number("pxWid")?, padding, number("tileGridSize")?, spacing))
    };
    number("__cWid").or_else(from_width).filter(|columns| (1..=Tile::MAX_INDEX.into()).contains(columns))
}

/// A field of any other type is null until it is set, even if it must not stay so.
fn has_natural_default(def: &Members) -> bool {
    let type_name = def.get("__type").and_then(Value::as_str).unwrap_or_default();
    matches!(type_name, "Int" | "Float" | "Bool" | "Color") || type_name.starts_with("Array")
}
