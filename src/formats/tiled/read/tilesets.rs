//! Reads Tiled's tilesets: sheets, and collections of pictures.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::images::Image;
use super::resources::{Extent, Resources};
use super::tile_info::read_tile_info;
use super::wang::read_wang_sets;
use crate::error::{Context, Result, ensure};
use crate::foreign::Foreign;
use crate::formats::shared::{folder_of, resolve_file_properties};
use crate::formats::tiled::node::{Node, Take};
use crate::formats::tiled::numbering::Numbering;
use crate::formats::tiled::old_terrain::upgrade_terrain;
use crate::formats::tiled::source::TilesetSource;
use crate::grid::{Pixel, PixelOffset, PixelRect, PixelSize, Reach, Size};
use crate::id::TilesetId;
use crate::tileset::{Images, Picture, SheetLayout, Tile, TileInfo, Tileset};

/// Of a sheet whose image cannot be read, only these tell the size. So they stay in its foreign data.
const STATED_SIZE: [&str; 4] = ["columns", "tilecount", "imagewidth", "imageheight"];

/// Reads a tileset that `file` holds, and adds it to `resources`. A collection with no pictures is no tileset.
pub fn read_tileset(mut node: Node, file: &Path, resources: &mut Resources) -> Result<Option<Numbering>> {
    let name: String = node.take_or_default("name")?;
    read_named(node, &name, file, resources).within(|| format!("tileset \"{name}\""))
}

/// A tileset's images, with how the file numbers them.
struct Numbered {
    tileset: Tileset,
    numbering: Numbering,
    extent: Option<Extent>,
    id_count: u32,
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
        let tile_size =
            PixelSize::new(node.take_or_default("tilewidth")?, node.take_or_default("tileheight")?);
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

fn read_named(
    mut node: Node,
    name: &str,
    file: &Path,
    resources: &mut Resources,
) -> Result<Option<Numbering>> {
    let stated_size: Vec<_> =
        STATED_SIZE.iter().filter_map(|&key| Some((key.to_owned(), node.get(key)?.clone()))).collect();
    let measures = Measures::take(&mut node)?;
    upgrade_terrain(&mut node);
    let mut tiles = take_tiles(&mut node)?;
    node.discard(&["type", "version", "tiledversion"]);
    let numbered = match resources.take_image(&mut node, file)? {
        Some((id, image)) => {
            if !image.is_readable {
                node.extend(stated_size);
            }
            Some(sheet(id, name, image, &measures, &mut resources.warnings)?)
        }
        None => collection(name, &mut tiles, file, resources)?,
    };
    let Some(Numbered { mut tileset, numbering, extent, id_count }) = numbered else { return Ok(None) };
    tileset.offset = measures.offset;
    tileset.render_size = node.take_word("tilerendersize");
    tileset.fill_mode = node.take_word("fillmode");
    tileset.alignment = node.take_word("objectalignment");

    let mut infos = BTreeMap::new();
    for (id, entry) in tiles {
        let is_there = |tile: &Tile| extent.as_ref().is_none_or(|extent| extent.has(*tile));
        let Some(tile) = numbering.tile(id).filter(is_there) else { continue };
        // A frame of an animation is on the tile's own image.
        let frame_of = |id| {
            numbering.tile(id).filter(is_there).filter(|&frame| tileset.layout().is_some() || frame == tile)
        };
        let info = read_tile_info(entry, &frame_of, file, resources).within(|| format!("tile {id}"))?;
        if info != TileInfo::default() {
            infos.insert(tile.at(), info);
        }
    }
    tileset.tiles = Arc::new(infos);
    tileset.wang_sets =
        read_wang_sets(&node, &tileset, |id| numbering.tile(id), &mut resources.warnings).into();
    resolve_file_properties(&mut node, &folder_of(file)?);
    tileset.foreign = Foreign::new(node);
    tileset.validate()?;

    resources.extents.extend(extent.map(|extent| (tileset.id, extent)));
    resources.tileset_sources.insert(tileset.id, TilesetSource { file: None, numbering, id_count });
    resources.tilesets.insert(tileset.id, tileset);
    Ok(Some(numbering))
}

fn sheet(
    id: TilesetId,
    name: &str,
    image: Image,
    measures: &Measures,
    warnings: &mut Vec<String>,
) -> Result<Numbered> {
    let layout = SheetLayout {
        margin: measures.margin,
        spacing: measures.spacing,
        key_colour: image.key_colour,
        ..SheetLayout::new(image.source, measures.tile_size)
    };
    let name = if name.is_empty() { &image.name } else { name };
    let tileset = Tileset::new(id, name, Images::Sheet(layout.clone()));
    tileset.validate()?;

    let limit = i32::from(Tile::MAX_INDEX);
    let tiles_in =
        |size: PixelSize| Some(size).filter(|size| size.reach() <= limit).map(|size| layout.tiles_in(size));
    let on_image = tiles_in(image.size).filter(|size| size.area() > 0);
    let size = on_image.unwrap_or(measures.stated_tiles);
    ensure!(size.fits_in(Size::square(limit)), "it has more columns or rows than the limit of {limit}");
    if size.width == 0 {
        return Ok(Numbered { tileset, numbering: Numbering::by_picture(id), extent: None, id_count: 0 });
    }

    // As in Tiled, the stated width of the image tells how many columns the ids were counted with.
    let columns_then = tiles_in(image.stated_size).map_or(0, |size| size.width);
    let has_changed = ![0, size.width].contains(&columns_then) && measures.stated_tiles.width != size.width;
    let columns = if has_changed { columns_then } else { size.width };
    if has_changed {
        warnings.push(format!(
            "the image of tileset \"{name}\" is now {} tiles wide, and the file says {columns}; each tile keeps its picture",
            size.width
        ));
    }
    Ok(Numbered {
        tileset,
        numbering: Numbering { tileset: id, columns: columns as u32 },
        extent: image.is_readable.then_some(Extent::Sheet(on_image.unwrap_or(Size::square(0)))),
        id_count: (columns * size.height) as u32,
    })
}

/// Takes the picture of each tile. With no pictures there is no tileset.
fn collection(
    name: &str,
    tiles: &mut [(u32, Node)],
    file: &Path,
    resources: &mut Resources,
) -> Result<Option<Numbered>> {
    let mut first_id = None;
    let mut pictures = BTreeMap::new();
    for (number, tile) in tiles {
        let Some((id, image)) = resources.take_image(tile, file)? else { continue };
        first_id.get_or_insert(id);
        let crop = take_crop(tile, image.size)?;
        pictures.insert(*number, Picture { crop, ..image.into_picture() });
    }
    let Some(id) = first_id else { return Ok(None) };
    Ok(Some(Numbered {
        numbering: Numbering::by_picture(id),
        extent: Some(Extent::Pictures(pictures.keys().copied().collect())),
        id_count: pictures.keys().last().map_or(0, |last| last.saturating_add(1)),
        tileset: Tileset::new(id, name, Images::Collection(Arc::new(pictures))),
    }))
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
