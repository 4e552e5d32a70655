//! Reads Tiled's tilesets: sheets, and collections of pictures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::file::load;
use super::numbering::{GlobalIds, LocalIds, TilesetUse};
use super::resources::{Image, Resources};
use super::tile_info::read_tile_info;
use crate::error::{Context, Result, ensure};
use crate::foreign::Foreign;
use crate::formats::shared::{folder_of, resolve};
use crate::formats::tiled::node::{Node, Take, children_mut, has_text};
use crate::formats::tiled::schema::Inheritance;
use crate::grid::{Pixel, PixelOffset, PixelRect, PixelSize, Reach, Size};
use crate::tileset::{Images, Picture, SheetLayout, Tile, TileInfo, Tileset};

/// Reads the tilesets that a map or a template in `folder` lists, and adds them to `resources`.
pub fn read_tilesets(entries: Vec<Node>, folder: &Path, resources: &mut Resources) -> Result<GlobalIds> {
    let mut tilesets = Vec::new();
    for mut entry in entries {
        let first_gid = entry.take_required("firstgid")?;
        let tileset = match entry.take_optional::<String>("source")? {
            Some(source) => read_external(&resolve(&source, folder)?, resources)?,
            None => read_tileset(entry, folder, resources)?,
        };
        tilesets.push((first_gid, tileset));
    }
    Ok(GlobalIds::new(tilesets))
}

fn read_external(path: &Path, resources: &mut Resources) -> Result<Arc<TilesetUse>> {
    if let Some(known) = resources.external_tilesets.get(path) {
        return Ok(known.clone());
    }
    let tileset = read_tileset(load(path)?, &folder_of(path)?, resources).in_file(path)?;
    resources.external_tilesets.insert(path.into(), tileset.clone());
    Ok(tileset)
}

fn read_tileset(mut node: Node, folder: &Path, resources: &mut Resources) -> Result<Arc<TilesetUse>> {
    let name: String = node.take_or_default("name")?;
    let tileset = read_named(node, &name, folder, resources).within(|| format!("tileset \"{name}\""))?;
    Ok(Arc::new(tileset))
}

/// What a tileset states about the size and place of its tiles.
struct Measures {
    tile_size: PixelSize,
    margin: i32,
    spacing: i32,
    offset: PixelOffset,
    /// The columns and rows. They count only if the image cannot tell.
    stated_tiles: Size,
}

impl Measures {
    fn take(node: &mut Node) -> Result<Self> {
        let tile_size = PixelSize::new(node.take_required("tilewidth")?, node.take_required("tileheight")?);
        let margin = node.take_or_default("margin")?;
        let spacing = node.take_or_default("spacing")?;
        let mut offset: Node = node.take_or_default("tileoffset")?;
        let offset = PixelOffset::new(offset.take_or_default("x")?, offset.take_or_default("y")?);
        let columns: u16 = node.take_or_default("columns")?;
        let count: u32 = node.take_or_default("tilecount")?;
        let rows = (count / u32::from(columns.max(1))).min(u16::MAX.into());
        Ok(Self { tile_size, margin, spacing, offset, stated_tiles: Size::new(columns.into(), rows as i32) })
    }
}

fn read_named(mut node: Node, name: &str, folder: &Path, resources: &mut Resources) -> Result<TilesetUse> {
    let measures = Measures::take(&mut node)?;
    let alignment = alignment(&node.take_or_default::<String>("objectalignment")?);
    let mut tiles = take_tiles(&mut node)?;
    let image = resources.take_image(&mut node, folder)?;
    node.discard(&["type", "version", "tiledversion", "editorsettings"]);
    if has_text(&node, "tilerendersize", "grid") {
        resources
            .warnings
            .push(format!("the tiles of \"{name}\" are shown at their own size, not the grid's"));
    }
    let made = match image {
        Some(image) => Some(sheet(name, image, &measures)?),
        None => collection(name, &mut tiles, &measures, folder, resources)?,
    };
    let Some((mut tileset, ids)) = made else { return Ok(TilesetUse { ids: LocalIds::Empty, alignment }) };

    let mut infos = BTreeMap::new();
    for (id, mut entry) in tiles {
        let Some(tile) = ids.tile(id) else { continue };
        expand_shapes(&mut entry, folder, resources)?;
        let info = read_tile_info(entry, tile, &ids).within(|| format!("tile {id}"))?;
        if info != TileInfo::default() {
            infos.insert(tile.at(), info);
        }
    }
    tileset.tiles = Arc::new(infos);
    tileset.foreign = Foreign::new(node);
    resources.tilesets.push(tileset);
    Ok(TilesetUse { ids, alignment })
}

fn sheet(name: &str, image: Image, measures: &Measures) -> Result<(Tileset, LocalIds)> {
    let layout = SheetLayout {
        margin: measures.margin,
        spacing: measures.spacing,
        key_colour: image.key_colour,
        ..SheetLayout::new(image.source, measures.tile_size)
    };
    let name = if name.is_empty() { &image.name } else { name };
    let tileset =
        Tileset { offset: measures.offset, ..Tileset::new(image.id, name, Images::Sheet(layout.clone())) };
    tileset.validate()?;

    let limit = i32::from(Tile::MAX_INDEX);
    let image_has_tiles = image.size.reach() <= limit && layout.tiles_in(image.size).area() > 0;
    let size = if image_has_tiles { layout.tiles_in(image.size) } else { measures.stated_tiles };
    ensure!(size.fits_in(Size::square(limit)), "it has more columns or rows than the limit of {limit}");
    Ok((tileset, LocalIds::Sheet(image.id, size)))
}

/// Takes the picture of each tile. With no pictures there is no tileset.
fn collection(
    name: &str,
    tiles: &mut [(u32, Node)],
    measures: &Measures,
    folder: &Path,
    resources: &mut Resources,
) -> Result<Option<(Tileset, LocalIds)>> {
    let mut first_id = None;
    let mut pictures = BTreeMap::new();
    for (number, tile) in tiles {
        let Some(image) = resources.take_image(tile, folder)? else { continue };
        first_id.get_or_insert(image.id);
        let crop = take_crop(tile, image.size)?;
        pictures.insert(*number, Picture { crop, ..image.into_picture() });
    }
    let Some(id) = first_id else { return Ok(None) };
    let ids = LocalIds::Collection(id, pictures.keys().copied().collect());
    let images = Images::Collection(Arc::new(pictures));
    Ok(Some((Tileset { offset: measures.offset, ..Tileset::new(id, name, images) }, ids)))
}

/// The part of its image that a collection's tile shows, if that is not all of it.
fn take_crop(tile: &mut Node, image_size: PixelSize) -> Result<Option<PixelRect>> {
    let x: u16 = tile.take_or_default("x")?;
    let y: u16 = tile.take_or_default("y")?;
    let side =
        |stated: u16, whole: i32| if stated == 0 { whole.clamp(1, u16::MAX.into()) } else { stated.into() };
    let width = side(tile.take_or_default("width")?, image_size.width);
    let height = side(tile.take_or_default("height")?, image_size.height);
    let crop = PixelRect::from_origin_and_size(Pixel::new(x.into(), y.into()), PixelSize::new(width, height));
    Ok((crop != PixelRect::from_size(image_size)).then_some(crop))
}

/// Fills in a tile's collision shapes from their templates, which an export does not write again.
fn expand_shapes(tile: &mut Node, folder: &Path, resources: &mut Resources) -> Result<()> {
    let Some(Value::Object(group)) = tile.get_mut("objectgroup") else { return Ok(()) };
    for shape in children_mut(group, "objects") {
        resources.templates.expand(shape, folder)?;
        shape.shift_remove(Inheritance::KEY);
    }
    Ok(())
}

/// Takes each tile that the tileset says anything about, with its id.
fn take_tiles(tileset: &mut Node) -> Result<Vec<(u32, Node)>> {
    if tileset.get("tiles").is_some_and(Value::is_object) || tileset.contains_key("tileproperties") {
        return take_tiles_before_1_2(tileset);
    }
    let mut tiles = Vec::new();
    for mut tile in tileset.take_or_default::<Vec<Node>>("tiles")? {
        tiles.push((tile.take_required("id")?, tile));
    }
    Ok(tiles)
}

/// Before Tiled 1.2 the tiles are an object by id, with their properties apart.
fn take_tiles_before_1_2(tileset: &mut Node) -> Result<Vec<(u32, Node)>> {
    let mut tiles: BTreeMap<u32, Node> = tileset.take_or_default("tiles")?;
    for (id, properties) in tileset.take_or_default::<BTreeMap<u32, Node>>("tileproperties")? {
        tiles.entry(id).or_default().insert("properties".into(), properties.into());
    }
    tileset.shift_remove("tilepropertytypes");
    Ok(tiles.into_iter().collect())
}

/// Reads a name such as `topleft`. The default is the bottom-left corner.
fn alignment(name: &str) -> [f64; 2] {
    if matches!(name, "" | "unspecified") {
        return [0.0, 1.0];
    }
    [fraction_along(name, "left", "right"), fraction_along(name, "top", "bottom")]
}

fn fraction_along(alignment: &str, near: &str, far: &str) -> f64 {
    if alignment.contains(near) {
        0.0
    } else if alignment.contains(far) {
        1.0
    } else {
        0.5
    }
}
