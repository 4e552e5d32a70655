//! Reads a map file as a level.

use std::path::Path;

use serde_json::Value;

use super::file::load;
use super::layers::{DecodedLayer, LayerReader};
use super::properties::take_fields;
use super::resources::Resources;
use super::tile_data::MapExtent;
use super::tilesets::read_tilesets;
use crate::error::{Context, Result, ensure, error};
use crate::foreign::Foreign;
use crate::formats::shared::folder_of;
use crate::formats::tiled::node::{Node, Take, items};
use crate::formats::tiled::schema::{cells_of_chunks, chunks_under, is_infinite};
use crate::grid::{Cell, CellSize, PixelSize, Rect, Size, ensure_level_size};
use crate::project::Level;
use crate::tileset::{Images, Tileset, ensure_tile_size};

/// Eight layers of 4096×4096, which is half a gibibyte when decoded.
const MAX_CELLS: u64 = 1 << 27;

/// An export writes these anew, or has no use for them.
const REWRITTEN_MEMBERS: [&str; 7] =
    ["type", "version", "tiledversion", "nextlayerid", "nextobjectid", "compressionlevel", "editorsettings"];

pub fn read_map(path: &Path) -> Result<(Level, Resources)> {
    let map = load(path)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut resources = Resources::default();
    let level = read_level(map, &name, &folder_of(path)?, &mut resources).in_file(path)?;
    Ok((level, resources))
}

fn read_level(mut map: Node, name: &str, folder: &Path, resources: &mut Resources) -> Result<Level> {
    let Some(orientation) = map.take_optional::<String>("orientation")? else {
        return Err(error!("not a Tiled map: it has no orientation"));
    };
    ensure!(orientation == "orthogonal", "the map is {orientation}; Warren reads only orthogonal maps");
    let stated_size = Size::new(map.take_required("width")?, map.take_required("height")?);
    let cell_size = PixelSize::new(map.take_required("tilewidth")?, map.take_required("tileheight")?);
    ensure_tile_size("the tile size", cell_size)?;
    let extent = if is_infinite(&map) { MapExtent::Infinite } else { MapExtent::Fixed };
    if extent == MapExtent::Fixed {
        ensure_level_size(stated_size)?;
    }
    ensure!(
        stated_cells(&map) <= MAX_CELLS,
        "its layers have more cells in all than the limit of {MAX_CELLS}"
    );

    let layers = DecodedLayer::take_all(&mut map, extent)?;
    let bounds = match extent {
        MapExtent::Fixed => stated_size.rect(),
        MapExtent::Infinite => infinite_bounds(&layers),
    };
    ensure_level_size(bounds.size())?;
    let mut level = Level {
        cell_size,
        position: cell_size.corner_of(bounds.min),
        open_ground: true,
        ..Level::new(name, bounds.size())
    };
    let ids = read_tilesets(map.take_or_default("tilesets")?, folder, resources)?;
    let mut reader = LayerReader::new(&mut level, &ids, folder, resources);
    for layer in layers {
        reader.add(layer, None)?;
    }
    level.fields = take_fields(&mut map, Some(level.id))?;

    let has_other_order = map.get("renderorder").is_some_and(|order| order != "right-down");
    if has_other_order && resources.tilesets.iter().any(|tileset| has_oversize_tiles(tileset, cell_size)) {
        let warning = "oversize tiles overlap from the top-left here, whatever the map's render order";
        resources.warnings.push(warning.into());
    }
    map.discard(&REWRITTEN_MEMBERS);
    level.foreign = Foreign::new(map);
    level.tell_entities_apart();
    level.validate()?;
    Ok(level)
}

/// The cells that all the layers and chunks within a node claim to have. It is checked before any are decoded.
fn stated_cells(node: &Node) -> u64 {
    let side = |key: &str| node.get(key).and_then(Value::as_u64).unwrap_or(0);
    let own = if node.contains_key("data") { side("width").saturating_mul(side("height")) } else { 0 };
    let parts = items(node, "layers").iter().chain(items(node, "chunks"));
    parts.filter_map(Value::as_object).map(stated_cells).fold(own, u64::saturating_add)
}

/// As in Tiled, an infinite map covers the chunks that hold any tile.
fn infinite_bounds(layers: &[DecodedLayer]) -> Rect {
    let filled = layers.iter().filter_map(DecodedLayer::bounds).reduce(Rect::union);
    cells_of_chunks(chunks_under(filled.unwrap_or(Rect::of(Cell::ZERO))))
}

fn has_oversize_tiles(tileset: &Tileset, cell_size: PixelSize) -> bool {
    let is_oversize = |size: PixelSize| size.greater_than(cell_size).any();
    match &tileset.images {
        Images::Sheet(layout) => is_oversize(layout.tile_size),
        Images::Collection(pictures) => {
            pictures.values().any(|picture| is_oversize(picture.placeholder_size))
        }
        Images::Picture(picture) => is_oversize(picture.placeholder_size),
    }
}
