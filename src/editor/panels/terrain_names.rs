//! What the status bar and the Why panel call the terrain of a cell.

use crate::editor::model::Context;
use crate::grid::Cell;
use crate::rules::{MAIN_TERRAIN, RuleSet, TerrainCode};

pub fn name_of_code(rules: &RuleSet, code: TerrainCode) -> &str {
    rules.terrain_coded(code).map_or("nothing", |terrain| &terrain.name)
}

/// The name of what the main terrain layer has on a cell of the level that is shown.
pub fn name_at<'a>(cx: &Context<'a>, cell: Cell) -> &'a str {
    let code = cx.level().terrain(MAIN_TERRAIN).map_or(0, |terrain| terrain.cells().get(cell));
    name_of_code(cx.rules(), code)
}
