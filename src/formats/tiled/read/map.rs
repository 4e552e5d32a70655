//! Reads a map file as a level.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use serde_json::{Value, json};

use super::file::parse_map;
use super::layers::{DecodedLayer, read_layers};
use super::resources::Resources;
use super::skeleton::length_of_data;
use super::tile_data::MapExtent;
use super::tileset_list::read_tilesets;
use crate::error::{Context, Result, ensure};
use crate::foreign::Foreign;
use crate::formats::shared::SourceFile;
use crate::formats::tiled::lattice::take_lattice;
use crate::formats::tiled::node::{Node, Take, items, node, text_of};
use crate::formats::tiled::notes;
use crate::formats::tiled::properties::{PropertyReader, take_properties};
use crate::formats::tiled::schema::{cells_of_chunks, chunks_under, is_infinite};
use crate::formats::tiled::source::MapSource;
use crate::grid::{Cell, MAX_SIDE, PixelPoint, PixelSize, Projection, Rect, Size, ensure_level_size};
use crate::id::{EntityId, LevelId};
use crate::project::Level;
use crate::tileset::ensure_tile_size;

/// Eight layers of 4096×4096, which is half a gibibyte when decoded. Only compressed data counts, since the limit on a
/// file's size bounds any other.
const MAX_CELLS: u64 = 1 << 27;
/// The limit for all the maps of a world or a project together.
const MAX_CELLS_OF_ALL_MAPS: u64 = 1 << 29;

/// An export writes these anew.
const REWRITTEN_MEMBERS: [&str; 3] = ["type", "version", "tiledversion"];

/// Counts the cells of the maps that are opened together.
#[derive(Default)]
pub struct CellCount(AtomicU64);

impl CellCount {
    pub fn ensure_within_limit(&self) -> Result<()> {
        ensure!(
            self.0.load(Ordering::Relaxed) <= MAX_CELLS_OF_ALL_MAPS,
            "its maps have more compressed cells in all than the limit of {MAX_CELLS_OF_ALL_MAPS}"
        );
        Ok(())
    }
}

/// A map, as far as it can be read without the files that it refers to. Many can be decoded at once.
pub struct DecodedMap {
    file: SourceFile,
    node: Node,
    layers: Vec<DecodedLayer>,
    bounds: Rect,
    /// Its size is the one that the map states, even if the map is infinite.
    projection: Projection,
}

impl DecodedMap {
    pub fn read(path: &Path, count: &CellCount) -> Result<Self> {
        let file = SourceFile::read(path)?;
        let node = parse_map(&file)?;
        Self::decode(file, node, count).in_file(path)
    }

    pub fn decode(file: SourceFile, mut map: Node, count: &CellCount) -> Result<Self> {
        let lattice = take_lattice(&mut map)?;
        let stated_size = Size::new(map.take_required("width")?, map.take_required("height")?);
        let cell_size = PixelSize::new(map.take_required("tilewidth")?, map.take_required("tileheight")?);
        ensure_tile_size("the tile size", cell_size)?;
        let projection = Projection {
            lattice,
            cell_size,
            size: stated_size.max(Size::square(0)).min(Size::square(MAX_SIDE)),
        };
        projection.validate()?;
        let extent = if is_infinite(&map) { MapExtent::Infinite } else { MapExtent::Fixed };
        if extent == MapExtent::Fixed {
            ensure_level_size(stated_size)?;
        }
        let cells = compressed_cells(&map)?;
        count.0.fetch_add(cells, Ordering::Relaxed);
        count.ensure_within_limit()?;

        let layers = DecodedLayer::take_all(&mut map, extent, stated_size, &file.text)?;
        let bounds = match extent {
            MapExtent::Fixed => stated_size.rect(),
            MapExtent::Infinite => infinite_bounds(&layers),
        };
        ensure_level_size(bounds.size())?;
        Ok(Self { file, node: map, layers, bounds, projection })
    }

    /// Reads the rest, and adds the tilesets and templates that the map refers to to `resources`.
    pub fn into_level(
        self,
        id: LevelId,
        name: &str,
        resources: &mut Resources,
    ) -> Result<(Level, MapSource)> {
        let path = self.file.path.clone();
        resources.cell_size = self.projection.cell_size;
        resources.images.open_maps.push(path.clone());
        let read = self.read_level(id, name, resources);
        resources.images.open_maps.pop();
        read.in_file(path)
    }

    fn read_level(self, id: LevelId, name: &str, resources: &mut Resources) -> Result<(Level, MapSource)> {
        let Self { file, node: mut map, layers, bounds, projection } = self;
        let position = projection.corner_of_part(bounds).to_point();
        let parallax_origin =
            PixelPoint::new(map.take_or_default("parallaxoriginx")?, map.take_or_default("parallaxoriginy")?);
        let mut level = Level {
            id,
            lattice: projection.lattice.seen_from(bounds.min),
            cell_size: projection.cell_size,
            position,
            open_ground: true,
            render_order: map.take_word("renderorder"),
            parallax_origin: parallax_origin - position.to_f64().to_vector(),
            ..Level::new(name, bounds.size())
        };
        if is_infinite(&map) {
            // The layers need to know where the level lies in its map.
            let mut frame = node(json!({"infinite": true}));
            notes::put_projection(&mut frame, projection);
            level.foreign = Foreign::new(frame);
        }
        let ids = read_tilesets(map.take_or_default("tilesets")?, &file.path, resources)?;
        read_layers(layers, &mut level, &ids, &file.path, resources)?;

        let class = resources.types.class_of("map", text_of(&map, "class"));
        let mut properties =
            PropertyReader { types: &resources.types, level: Some(id), file: &file.path }.defaults(class)?;
        properties.extend(resources.read_properties(&take_properties(&mut map)?, Some(id), &file.path)?);
        level.fields = properties.into_fields(&mut map);

        if is_infinite(&map) {
            notes::put_projection(&mut map, projection);
        }
        map.discard(&REWRITTEN_MEMBERS);
        level.foreign = Foreign::new(map);
        let made_up_ids = make_ids_unique(&mut level);
        level.validate()?;
        Ok((level, MapSource { file, ids, made_up_ids }))
    }
}

/// Checks what must hold before a map's tile data is decoded, whatever its orientation.
pub fn ensure_is_map(map: &Node) -> Result<()> {
    ensure!(map.contains_key("orientation"), "not a Tiled map: it has no orientation");
    let side =
        |key| map.get(key).and_then(Value::as_i64).map_or(0, |side| side.clamp(0, i32::MAX.into()) as i32);
    ensure_tile_size("the tile size", PixelSize::new(side("tilewidth"), side("tileheight")))?;
    if !is_infinite(map) {
        ensure_level_size(Size::new(side("width"), side("height")))?;
    }
    compressed_cells(map).map(drop)
}

/// The cells that a map claims to have beyond those that its text spells out. It is checked before any are decoded.
fn compressed_cells(map: &Node) -> Result<u64> {
    let cells = cells_beyond_text(map);
    ensure!(cells <= MAX_CELLS, "its layers have more compressed cells in all than the limit of {MAX_CELLS}");
    Ok(cells)
}

/// Returns the ids that are not those of the entities' objects.
fn make_ids_unique(level: &mut Level) -> BTreeSet<EntityId> {
    let stated: Vec<_> = level.entities().map(|entity| entity.id).collect();
    level.tell_entities_apart();
    let pairs = level.entities().map(|entity| entity.id).zip(stated);
    pairs.filter(|&(id, stated)| id != stated || id == EntityId(0)).map(|(id, _)| id).collect()
}

fn cells_beyond_text(node: &Node) -> u64 {
    let side = |key: &str| node.get(key).and_then(Value::as_u64).unwrap_or(0);
    let stated = if node.contains_key("data") { side("width").saturating_mul(side("height")) } else { 0 };
    let spelt_out = node.get("data").map_or(0, length_of_data);
    let own = if spelt_out as u64 >= stated { 0 } else { stated };
    let parts = items(node, "layers").iter().chain(items(node, "chunks"));
    parts.filter_map(Value::as_object).map(cells_beyond_text).fold(own, u64::saturating_add)
}

/// As in Tiled, an infinite map covers the chunks that hold any tile.
fn infinite_bounds(layers: &[DecodedLayer]) -> Rect {
    let filled = layers.iter().filter_map(DecodedLayer::bounds).reduce(Rect::union);
    cells_of_chunks(chunks_under(filled.unwrap_or(Rect::of(Cell::ZERO))))
}
