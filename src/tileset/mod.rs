//! Tilesets, the tiles that refer into them, and their pixels.

mod aseprite;
mod image_source;
mod info;
mod limits;
mod marker;
mod model;
mod placement;
pub mod quarters;
mod sheet;
mod sheets;
mod surface;
mod tile;
mod wang;
mod wang_marking;

#[cfg(fuzzing)]
pub use aseprite::scan as scan_aseprite;
pub use image_source::{IMAGE_EXTENSIONS, ImageSource, size_of};
pub use info::{AnimationFrame, TileInfo};
pub use limits::{BUILTIN_TILE, MAX_IMAGE_SIDE, MAX_TILE_SIDE, ensure_tile_size};
pub use marker::marker_pixel;
pub use model::{Images, Picture, SheetLayout, Tileset};
pub use placement::{Alignment, FillMode, RenderSize};
pub use sheet::{Cut, Sheet, SheetId};
pub use sheets::{Sheets, ShownTile};
pub use surface::Surface;
pub use tile::{Flips, Paint, Tile};
pub use wang::{
    FLIP_CHOICES, MAX_WANG_COLOURS, NO_COLOURS, WANG_SIDES, WangColour, WangId, WangKind, WangSet, WangTile,
    flip_choice_of, flipped_wang_id, flips_made_by,
};
