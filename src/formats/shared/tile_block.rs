//! A tile field as text, for the formats that have no such type.

use crate::field::TileBlock;
use crate::project::Project;

/// `column,row,columns,rows,tileset`. No tile is empty text.
pub fn tile_block_text(block: Option<TileBlock>, project: &Project) -> String {
    let Some(TileBlock { tileset, cells }) = block else { return String::new() };
    let name = project.tileset(tileset).map_or("", |tileset| &tileset.name);
    format!("{},{},{},{},{name}", cells.min.x, cells.min.y, cells.size().width, cells.size().height)
}
