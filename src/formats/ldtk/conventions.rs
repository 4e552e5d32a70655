//! LDtk's numbers, names and arithmetic, on which the import and the export must agree.

use serde_json::Value;

use super::schema::LayerDef;
use crate::field::FieldType;
use crate::formats::shared::colour_text;
use crate::grid::{Cell, PixelOffset, PixelSize};
use crate::rules::{MAIN_TERRAIN, MAX_PERIOD};

/// In a pattern, this stands for any value but the empty one.
pub const ANYTHING: i32 = 1_000_001;
/// In a pattern, the value group with uid k is this times k + 1.
pub const GROUP_STEP: i32 = 1000;
/// The value group that says where one can walk, in a project that Warren wrote.
pub const WALKABLE: &str = "walkable";
/// The field of a tile that holds its custom data.
pub const TILE_DATA: &str = "data";
/// The tag of an entity definition that is one of Warren's built-in kinds is this, and then the kind's name.
pub const BUILTIN_TAG: &str = "warren_";
/// The `biomeRequirementMode` in which one of the required values is enough.
pub const ANY_BIOME: u8 = 0;
/// The bits of a tile's flips that LDtk has.
pub const MIRROR_BITS: u8 = 3;
/// A patch of Warren's noise is about this share of a period of LDtk's.
const PATCH_PER_PERIOD: f64 = 0.5;

/// A point of a box, as shares of its width and its height.
pub type Pivot = [f64; 2];

/// Where each tile of a stamp goes, given its column and row on the sheet. `grid` is the layer's cell size.
pub fn stamp_shifts(places: &[Cell], pivot: Pivot, tile_pivot: Pivot, grid: i32) -> Vec<PixelOffset> {
    let columns: Vec<_> = places.iter().map(|place| f64::from(place.x)).collect();
    let rows: Vec<_> = places.iter().map(|place| f64::from(place.y)).collect();
    let across = shifts_along(&columns, pivot[0], tile_pivot[0], grid);
    let down = shifts_along(&rows, pivot[1], tile_pivot[1], grid);
    across.zip(down).map(|(x, y)| PixelOffset::new(x, y)).collect()
}

fn shifts_along(places: &[f64], pivot: f64, tile_pivot: f64, grid: i32) -> impl Iterator<Item = i32> {
    let first = places.iter().copied().fold(f64::MAX, f64::min);
    let last = places.iter().copied().fold(0.0, f64::max);
    places.iter().map(move |place| {
        let cells = place - first - pivot * (last - first) + tile_pivot;
        (cells * f64::from(grid)) as i32
    })
}

/// LDtk holds a tile of another size than the grid by its pivot, and Warren holds it by its bottom-left corner.
pub fn pivot_shift(tile_pivot: Pivot, grid: i32, tile_size: PixelSize) -> PixelOffset {
    let excess = f64::from(tile_size.width - grid);
    [-tile_pivot[0], 1.0 - tile_pivot[1]].map(|share| (share * excess) as i32).into()
}

/// Whether an `IntGrid` is the main terrain layer of a dungeon that Warren wrote.
pub fn is_main_terrain(def: &LayerDef) -> bool {
    let name = def.identifier.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    let has_value =
        |wanted| def.int_grid_values.iter().any(|value| value.identifier.as_deref() == Some(wanted));
    let has_own_name = def.identifier == MAIN_TERRAIN;
    let has_cleaned_name =
        name.eq_ignore_ascii_case(MAIN_TERRAIN) && has_value("room") && has_value("hallway");
    let mut groups = def.int_grid_values_groups.iter();
    (has_own_name || has_cleaned_name) && groups.any(|group| group.identifier.as_deref() == Some(WALKABLE))
}

/// A colour as LDtk writes it.
pub fn hex_colour(colour: [u8; 3]) -> String {
    colour_text(&colour).to_uppercase()
}

/// How many columns, or rows, a tileset has. LDtk counts one that is cut short.
pub fn tiles_along(pixels: i32, padding: i32, grid: i32, spacing: i32) -> i32 {
    let inside_padding = f64::from(pixels) - 2.0 * f64::from(padding);
    (inside_padding / f64::from(grid + spacing)).ceil().max(1.0) as i32
}

/// The scale of Warren's noise that is most like LDtk's Perlin noise of this scale.
pub fn noise_scale(perlin_scale: f64) -> i32 {
    ((PATCH_PER_PERIOD / perlin_scale).round() as i32).clamp(1, MAX_PERIOD)
}

pub fn perlin_scale(noise_scale: i32) -> f64 {
    PATCH_PER_PERIOD / f64::from(noise_scale)
}

/// What a type name such as `Array<Int>` means to Warren.
pub struct ParsedType {
    pub item: FieldType,
    pub is_list: bool,
}

/// Only `editor_type` tells multi-line text from a string, unless the project has a flag for that.
pub fn parse_type(name: &str, editor_type: &Value) -> ParsedType {
    let list_item = name.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>'));
    let item = match list_item.unwrap_or(name) {
        "Int" => FieldType::Integer,
        "Float" => FieldType::Float,
        "Bool" => FieldType::Bool,
        "Color" => FieldType::Colour,
        "Point" => FieldType::Point,
        "EntityRef" => FieldType::Reference,
        "FilePath" => FieldType::File,
        "Tile" => FieldType::Tile,
        "Multilines" => FieldType::Multiline,
        "String" if editor_type == "F_Text" => FieldType::Multiline,
        other => match other.split_once("Enum.") {
            Some((_, enum_name)) => FieldType::Enum(enum_name.into()),
            None => FieldType::Text,
        },
    };
    ParsedType { item, is_list: list_item.is_some() }
}
