//! The parts of an LDtk file that Warren reads. A member that an older version lacks gets LDtk's own default.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::origin::Origin;
use crate::formats::shared::Members;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project")]
pub struct File<'a> {
    pub json_version: String,
    pub defs: Members,
    #[serde(default, borrow)]
    pub levels: Vec<Level<'a>>,
    #[serde(default, borrow)]
    pub worlds: Vec<World<'a>>,
    #[serde(flatten)]
    pub rest: Members,
}

#[derive(Deserialize)]
pub struct World<'a> {
    #[serde(default, borrow)]
    pub levels: Vec<Level<'a>>,
    #[serde(flatten)]
    pub rest: Members,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level<'a> {
    pub identifier: String,
    pub px_wid: u32,
    pub px_hei: u32,
    pub world_x: Option<i32>,
    pub world_y: Option<i32>,
    pub external_rel_path: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    #[serde(default)]
    pub field_instances: Vec<FieldInstance>,
    #[serde(borrow)]
    pub layer_instances: Option<Vec<LayerInstance<'a>>>,
    #[serde(flatten)]
    pub rest: Members,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Background {
    pub top_left_px: [f64; 2],
    pub scale: [f64; 2],
    pub crop_rect: [f64; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerInstance<'a> {
    pub layer_def_uid: u32,
    #[serde(rename = "__cWid")]
    pub columns: u16,
    #[serde(rename = "__cHei")]
    pub rows: u16,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<u32>,
    pub override_tileset_uid: Option<u32>,
    pub iid: Option<String>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub px_offset_x: i16,
    #[serde(default)]
    pub px_offset_y: i16,
    #[serde(default)]
    pub seed: u32,
    #[serde(default)]
    pub optional_rules: Vec<u32>,
    pub int_grid_csv: Option<Vec<i32>>,
    pub int_grid: Option<Vec<OldValue>>,
    #[serde(borrow)]
    pub auto_layer_tiles: Option<TileText<'a>>,
    #[serde(borrow)]
    pub grid_tiles: Option<TileText<'a>>,
    #[serde(default)]
    pub entity_instances: Vec<EntityInstance>,
}

/// One cell of an `IntGrid`, before LDtk stored them as a list of numbers. `v` is one lower than the value.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldValue {
    pub coord_id: usize,
    pub v: u16,
}

/// A list of [`Tile`]. It stays text until its layer is made, since such lists are most of a file.
#[derive(Clone, Copy)]
pub struct TileText<'a>(pub &'a str);

impl<'de: 'a, 'a> Deserialize<'de> for TileText<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(<&RawValue>::deserialize(deserializer)?.get()))
    }
}

#[derive(Debug, PartialEq, Deserialize)]
pub struct Tile {
    /// The tile's top-left pixel on the layer.
    pub px: [i32; 2],
    /// The tile's top-left pixel on its sheet.
    pub src: Option<[i32; 2]>,
    /// 1 mirrors x and 2 mirrors y, as in Warren's `Flips`.
    #[serde(default, rename = "f")]
    pub flips: u8,
    #[serde(rename = "t")]
    pub id: u32,
    #[serde(default, rename = "d")]
    pub origin: Origin,
    #[serde(rename = "a")]
    pub opacity: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityInstance {
    pub def_uid: u32,
    pub iid: Option<String>,
    pub px: [f64; 2],
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    #[serde(default)]
    pub field_instances: Vec<FieldInstance>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TileRect {
    pub tileset_uid: u32,
    pub x: i16,
    pub y: i16,
    pub w: i16,
    pub h: i16,
    /// Before version 1.0, this stood in place of those four.
    pub src_rect: Option<[i16; 4]>,
}

#[derive(Deserialize)]
pub struct FieldInstance {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "defUid")]
    pub def_uid: Option<u32>,
    #[serde(rename = "__value", default)]
    pub value: Value,
}

/// The definitions are read with their nulls taken out, so that each null gets its default.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Definitions {
    pub layers: Vec<LayerDef>,
    pub entities: Vec<EntityDef>,
    pub tilesets: Vec<TilesetDef>,
    pub enums: Vec<EnumDef>,
    pub external_enums: Vec<EnumDef>,
    pub level_fields: Vec<FieldDef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LayerType {
    IntGrid,
    Entities,
    #[default]
    Tiles,
    AutoLayer,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct LayerDef {
    pub identifier: String,
    pub uid: u32,
    #[serde(rename = "__type")]
    pub kind: LayerType,
    pub grid_size: i32,
    pub display_opacity: Option<f64>,
    pub px_offset_x: i16,
    pub px_offset_y: i16,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
    pub parallax_scaling: bool,
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
    pub tileset_def_uid: Option<u32>,
    pub auto_tileset_def_uid: Option<u32>,
    pub auto_source_layer_def_uid: Option<u32>,
    pub auto_tiles_killed_by_other_layer_uid: Option<u32>,
    pub biome_field_uid: Option<u32>,
    pub int_grid_values: Vec<ValueDef>,
    pub int_grid_values_groups: Vec<ValueDef>,
    pub auto_rule_groups: Vec<RuleGroup>,
}

impl LayerDef {
    /// The uid of the tileset that the layer has unless a level overrides it.
    pub fn usual_tileset(&self) -> Option<u32> {
        self.tileset_def_uid.or(self.auto_tileset_def_uid)
    }

    pub fn tile_pivot(&self) -> [f64; 2] {
        [self.tile_pivot_x, self.tile_pivot_y].map(|share| share.clamp(0.0, 1.0))
    }

    /// The name of a group of values, if the layer defines it. One that has no name of its own is given one.
    pub fn value_group_name(&self, uid: i32) -> Option<String> {
        let groups = &self.int_grid_values_groups;
        let group = groups.iter().find(|group| group.value == Some(uid))?;
        let namesakes = groups.iter().filter(|other| other.identifier == group.identifier).count();
        Some(match &group.identifier {
            Some(name) if namesakes == 1 => name.clone(),
            _ => format!("group {uid}"),
        })
    }

    /// Each value with its number, which the oldest files leave to its position.
    pub fn numbered_values(&self) -> impl Iterator<Item = (i32, &ValueDef)> {
        self.int_grid_values.iter().zip(1..).map(|(value, position)| (value.value.unwrap_or(position), value))
    }
}

/// A value of an `IntGrid`, or a group of them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ValueDef {
    #[serde(alias = "uid")]
    pub value: Option<i32>,
    pub identifier: Option<String>,
    pub color: String,
    pub group_uid: i32,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RuleGroup {
    pub uid: u32,
    pub name: String,
    pub active: Option<bool>,
    pub is_optional: bool,
    pub required_biome_values: Vec<String>,
    pub biome_requirement_mode: u8,
    pub rules: Vec<Rule>,
    #[serde(flatten)]
    pub rest: Members,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Checker {
    #[default]
    None,
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum TileMode {
    #[default]
    Single,
    Stamp,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the file")]
pub struct Rule {
    pub uid: u32,
    pub active: bool,
    pub size: u8,
    pub tile_rects_ids: Vec<Vec<u32>>,
    /// Before version 1.5, this stood in place of `tile_rects_ids`.
    #[serde(skip_serializing)]
    pub tile_ids: Option<Vec<u32>>,
    pub alpha: f64,
    pub chance: f64,
    pub break_on_match: bool,
    pub pattern: Vec<i32>,
    pub flip_x: bool,
    pub flip_y: bool,
    pub x_modulo: i32,
    pub y_modulo: i32,
    pub x_offset: i16,
    pub y_offset: i16,
    pub tile_x_offset: i16,
    pub tile_y_offset: i16,
    pub tile_random_x_min: i16,
    pub tile_random_x_max: i16,
    pub tile_random_y_min: i16,
    pub tile_random_y_max: i16,
    pub checker: Checker,
    pub tile_mode: TileMode,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub out_of_bounds_value: Option<i32>,
    pub invalidated: bool,
    pub perlin_active: bool,
    pub perlin_seed: f64,
    pub perlin_scale: f64,
    pub perlin_octaves: f64,
}

impl Rule {
    pub fn shifts_tiles(&self) -> bool {
        let shifts = [
            self.tile_x_offset,
            self.tile_y_offset,
            self.tile_random_x_min,
            self.tile_random_x_max,
            self.tile_random_y_min,
            self.tile_random_y_max,
        ];
        shifts != [0; 6]
    }

    /// Whether an opaque tile of this rule keeps later rules off its cell, although the rule itself does not.
    pub fn may_hide_others(&self) -> bool {
        !self.break_on_match && self.alpha >= 1.0 && !self.shifts_tiles()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self {
            uid: 0,
            active: true,
            size: 1,
            tile_rects_ids: Vec::new(),
            tile_ids: None,
            alpha: 1.0,
            chance: 1.0,
            break_on_match: false,
            pattern: vec![0],
            flip_x: false,
            flip_y: false,
            x_modulo: 1,
            y_modulo: 1,
            x_offset: 0,
            y_offset: 0,
            tile_x_offset: 0,
            tile_y_offset: 0,
            tile_random_x_min: 0,
            tile_random_x_max: 0,
            tile_random_y_min: 0,
            tile_random_y_max: 0,
            checker: Checker::None,
            tile_mode: TileMode::Single,
            pivot_x: 0.0,
            pivot_y: 0.0,
            out_of_bounds_value: None,
            invalidated: false,
            perlin_active: false,
            perlin_seed: 0.0,
            perlin_scale: 0.2,
            perlin_octaves: 2.0,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct EntityDef {
    pub identifier: String,
    pub uid: u32,
    pub tags: Vec<String>,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    pub render_mode: String,
    pub tile_render_mode: String,
    pub tile_rect: Option<TileRect>,
    /// Before version 1.0, these two stood in place of `tile_rect`.
    pub tileset_id: Option<u32>,
    pub tile_id: Option<u32>,
    pub field_defs: Vec<FieldDef>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct FieldDef {
    pub identifier: String,
    pub uid: u32,
    #[serde(rename = "__type")]
    pub kind: String,
    /// The type as LDtk's editor names it. Old files have an object here for an enum.
    #[serde(rename = "type")]
    pub editor_type: Value,
    pub default_override: Value,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The tileset that the values of a tile field are on.
    pub tileset_uid: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TilesetDef {
    pub identifier: String,
    pub uid: u32,
    pub rel_path: Option<String>,
    pub px_wid: i32,
    pub px_hei: i32,
    pub tile_grid_size: i32,
    pub spacing: i32,
    pub padding: i32,
    #[serde(rename = "__cWid")]
    pub columns: Option<u16>,
    pub enum_tags: Vec<EnumTag>,
    pub custom_data: Vec<CustomData>,
    pub cached_pixel_data: CachedPixelData,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CachedPixelData {
    pub opaque_tiles: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EnumDef {
    pub identifier: String,
    pub values: Vec<EnumValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EnumValue {
    pub id: String,
}
