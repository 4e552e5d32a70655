//! The tile layers and tilesets of a Tiled map, as an example to learn rules from.

use std::io::Read;
use std::path::Path;

use base64::Engine;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::FLIP_BITS;
use crate::error::{Context, Error, Result, ensure, error};
use crate::formats::files::{folder_of, read_text, resolve};
use crate::formats::tileset_for_image;
use crate::grid::{Cell, Grid, Size, ensure_level_size};
use crate::names::unused;
use crate::rules::{Example, LayerSpec, Role, RuleSet};
use crate::tileset::{Flips, Paint, Tile, Tileset, ensure_tile_size};

const MAX_NESTING: usize = 64;
const TILE_ID_BITS: u32 = 0x0fff_ffff;

#[derive(Deserialize)]
struct MapFile {
    orientation: String,
    width: i32,
    height: i32,
    tilewidth: i32,
    tileheight: i32,
    #[serde(default)]
    tilesets: Vec<TilesetFile>,
    #[serde(default)]
    layers: Vec<LayerFile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TilesetFile {
    firstgid: u32,
    source: Option<String>,
    name: String,
    tilewidth: i32,
    tileheight: i32,
    margin: i32,
    spacing: i32,
    image: Option<String>,
    tiles: Vec<TileFile>,
}

#[derive(Deserialize)]
struct TileFile {
    id: u32,
    #[serde(alias = "class")]
    r#type: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LayerFile {
    r#type: String,
    name: String,
    opacity: Option<f64>,
    offsetx: f64,
    offsety: f64,
    width: i32,
    height: i32,
    compression: String,
    data: Option<Data>,
    layers: Vec<LayerFile>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a layer's data must be a list of tile ids, or base64")]
enum Data {
    Gids(Vec<u32>),
    Base64(String),
}

/// The example's terrain is left empty.
pub fn read_example(path: &Path) -> Result<Example> {
    let map: MapFile = read_either(path)?;
    example_of(map, &folder_of(path)?).in_file(path)
}

fn example_of(map: MapFile, folder: &Path) -> Result<Example> {
    ensure!(map.orientation == "orthogonal", "it is {}; Warren reads only orthogonal maps", map.orientation);
    let (size, cell_size) = (Size::new(map.width, map.height), Size::new(map.tilewidth, map.tileheight));
    ensure_level_size(size)?;
    ensure_tile_size("the tile size", cell_size)?;
    let mut example = Example {
        terrain: Grid::new(size),
        area: size.rect(),
        layers: Vec::new(),
        cell_size,
        tilesets: Vec::new(),
        known: RuleSet::default(),
    };
    let mut ranges = Vec::new();
    for file in map.tilesets {
        ranges.push((file.firstgid, add_tileset(file, folder, &mut example)?));
    }
    let tile_of = |gid: u32| {
        let id = gid & TILE_ID_BITS;
        let (first, sheet) = ranges.iter().filter(|range| range.0 <= id).max_by_key(|range| range.0)?;
        let flips =
            FLIP_BITS.iter().filter(|flip| gid & flip.1 != 0).fold(0, |bits, flip| bits | flip.0.bits());
        Some(sheet.as_ref()?.tile(id - first)?.flipped(Flips::from_bits(flips)))
    };
    add_layers(map.layers, &LayerSpec::new("", Role::Replace), &tile_of, &mut example)?;
    Ok(example)
}

struct Numbering {
    tileset: crate::id::Id,
    tiles: Size,
}

impl Numbering {
    fn tile(&self, id: u32) -> Option<Tile> {
        let width = self.tiles.width;
        ((id as usize) < self.tiles.area())
            .then(|| Tile::new(self.tileset, Cell::new(id as i32 % width, id as i32 / width)))
    }
}

/// `None` for a collection of images, which Warren cannot use.
fn add_tileset(mut file: TilesetFile, folder: &Path, example: &mut Example) -> Result<Option<Numbering>> {
    let mut folder = folder.to_owned();
    if let Some(source) = &file.source {
        let path = resolve(source, &folder)?;
        (file, folder) = (read_either(&path)?, folder_of(&path)?);
    }
    let Some(image) = &file.image else { return Ok(None) };
    let (found, image) =
        tileset_for_image(&resolve(image, &folder)?, Size::new(file.tilewidth, file.tileheight))?;
    let id = crate::id::Id::nth(found.id.0.into(), example.tilesets.len());
    let name = if file.name.is_empty() { found.name.clone() } else { file.name };
    let tileset = Tileset { id, name, margin: file.margin, spacing: file.spacing, ..found };
    tileset.validate()?;
    let numbering = Numbering { tileset: id, tiles: tileset.tiles_in(crate::tileset::size_of(&image)) };
    for (tile, name) in file
        .tiles
        .into_iter()
        .filter_map(|tile| numbering.tile(tile.id).zip(tile.r#type.filter(|name| !name.is_empty())))
    {
        let slots = &mut example.known.slots;
        slots.insert(unused(&name, |name| slots.contains_key(name)), Some(tile));
    }
    example.tilesets.push(tileset);
    Ok(Some(numbering))
}

fn add_layers(
    files: Vec<LayerFile>,
    group: &LayerSpec,
    tile_of: &dyn Fn(u32) -> Option<Tile>,
    example: &mut Example,
) -> Result<()> {
    for file in files {
        let wanted = if file.name.is_empty() { "layer" } else { &file.name };
        let name = unused(wanted, |name| example.layers.iter().any(|layer| layer.0.name == name));
        let mut spec =
            LayerSpec::new(name, if file.r#type == "objectgroup" { Role::Entities } else { Role::Replace });
        (spec.opacity, spec.offset) = (
            file.opacity.unwrap_or(1.0),
            Cell::new(file.offsetx.round() as i32, file.offsety.round() as i32),
        );
        spec.validate()?;
        (spec.opacity, spec.offset) = (spec.opacity * group.opacity, spec.offset + group.offset);
        match file.r#type.as_str() {
            "group" => add_layers(file.layers, &spec, tile_of, example)?,
            "objectgroup" => example.layers.push((spec, Grid::new(example.area.size()))),
            "tilelayer" => {
                let grid = tiles_of(file, example.area.size(), tile_of)
                    .within(|| format!("layer \"{}\"", spec.name))?;
                example.layers.push((spec, grid));
            }
            _ => {}
        }
    }
    Ok(())
}

fn tiles_of(file: LayerFile, size: Size, tile_of: &dyn Fn(u32) -> Option<Tile>) -> Result<Grid<Paint>> {
    let gids = match file.data {
        Some(Data::Gids(gids)) => gids,
        Some(Data::Base64(text)) => decode(&text, &file.compression, size.area())?,
        None => {
            return Err(error!(
                "it is infinite, so it cannot be lined up with a terrain; untick Infinite in Tiled's map properties"
            ));
        }
    };
    ensure!(
        Size::new(file.width, file.height) == size && gids.len() == size.area(),
        "its data does not fill the map's {size} cells"
    );
    let paint = |(gid, cell): (u32, Cell)| match gid & TILE_ID_BITS {
        0 => Ok(Paint::UNTOUCHED),
        id => tile_of(gid)
            .map(Paint::from)
            .ok_or_else(|| error!("tile {id} at {cell} is on none of the map's sheets")),
    };
    Ok(Grid::from_rows(
        size,
        &gids.into_iter().zip(size.rect().cells()).map(paint).collect::<Result<Vec<_>>>()?,
    ))
}

fn decode(text: &str, compression: &str, cells: usize) -> Result<Vec<u32>> {
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text.split_whitespace().collect::<String>())
        .map_err(Error::new)?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(Error::new)?),
        other => return Err(error!("there is no compression \"{other}\"")),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (cells as u64 + 1)).read_to_end(&mut bytes).map_err(Error::new)?;
    Ok(bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
}

/// XML is put into the shape of Tiled's JSON, so that one set of types reads both.
fn read_either<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text(path)?;
    if !path
        .extension()
        .is_some_and(|extension| ["tmx", "tsx", "xml"].iter().any(|xml| extension.eq_ignore_ascii_case(xml)))
    {
        return serde_json::from_str(&text).in_file(path);
    }
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).in_file(path)?;
    serde_json::from_value(json_of(document.root_element(), 0).in_file(path)?).in_file(path)
}

fn json_of(element: roxmltree::Node, depth: usize) -> Result<Value> {
    ensure!(depth < MAX_NESTING, "its groups are nested deeper than the limit of {MAX_NESTING}");
    let mut json = Map::new();
    for attribute in element.attributes() {
        let is_text = ["name", "type", "class", "source"].contains(&attribute.name());
        let number = attribute.value().parse().ok().filter(|_| !is_text).map(Value::Number);
        json.insert(attribute.name().into(), number.unwrap_or_else(|| attribute.value().into()));
    }
    let (mut layers, mut tilesets, mut tiles) = (Vec::new(), Vec::new(), Vec::new());
    for child in element.children() {
        match child.tag_name().name() {
            "tileset" => tilesets.push(json_of(child, depth + 1)?),
            "tile" => tiles.push(json_of(child, depth + 1)?),
            "image" => _ = json.insert("image".into(), child.attribute("source").into()),
            "data" if !child.children().any(|chunk| chunk.has_tag_name("chunk")) => {
                json.insert("compression".into(), child.attribute("compression").unwrap_or_default().into());
                json.insert("data".into(), data_of(child)?);
            }
            tag @ ("layer" | "objectgroup" | "group") => {
                let mut layer = json_of(child, depth + 1)?;
                layer["type"] = if tag == "layer" { "tilelayer" } else { tag }.into();
                layers.push(layer);
            }
            _ => {}
        }
    }
    json.extend(
        [("layers", layers), ("tilesets", tilesets), ("tiles", tiles)]
            .map(|(key, items)| (key.into(), items.into())),
    );
    Ok(json.into())
}

fn data_of(data: roxmltree::Node) -> Result<Value> {
    let text = data.text().unwrap_or_default();
    let gid =
        |word: &str| word.trim().parse::<u32>().map_err(|_| error!("\"{}\" is not a tile id", word.trim()));
    match data.attribute("encoding") {
        Some("base64") => Ok(text.into()),
        Some("csv") => text.split(',').map(gid).collect(),
        Some(other) => Err(error!("there is no encoding \"{other}\"")),
        None => data
            .children()
            .filter(roxmltree::Node::is_element)
            .map(|tile| gid(tile.attribute("gid").unwrap_or("0")))
            .collect(),
    }
}
