//! A Tiled map as a project of one level.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::catalogue::{Catalogue, Ranges};
use super::data::{Block, take_blocks};
use super::load::{Take, load};
use super::things::{Objects, take_fields};
use super::{CHUNK, FLIP_MASK, Node, parse_colour};
use crate::error::{Context, Result, ensure, error};
use crate::formats::files::folder_of;
use crate::formats::native::builtin_kinds;
use crate::grid::{Cell, Grid, Rect, Size, chunk_area, chunks_over, index_in_chunk};
use crate::id::Id;
use crate::project::{EntityKind, Form, Layer, Level, Project, TileStrata};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{Paint, Tileset, ensure_tile_size};

/// The project, and all that was approximated on the way.
pub fn import(path: &Path) -> Result<(Project, Vec<String>)> {
    let (level, mut tilesets, mut report) = read_map(path)?;
    let (mut builtin, mut kinds) = builtin_kinds()?;
    builtin.iter_mut().for_each(|sheet| sheet.tile_size = level.cell_size);
    tilesets.extend(builtin);
    let mut known: HashSet<_> = kinds.iter().map(|kind| kind.name.clone()).collect();
    let new = level.entities().filter(|entity| known.insert(entity.kind.clone()));
    kinds.extend(new.map(|entity| EntityKind::imported(&entity.kind)));
    let mut project = Project::bare(level, tilesets, kinds);
    super::wang::add_rules(&mut project, &mut report).and_then(|()| project.validate()).in_file(path)?;
    Ok((project, report))
}

pub fn read_map(path: &Path) -> Result<(Level, Vec<Tileset>, Vec<String>)> {
    let (map, mut catalogue) = (load(path)?, Catalogue::default());
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let level = level_of(map, &name, &folder_of(path)?, &mut catalogue).in_file(path)?;
    Ok((level, catalogue.tilesets, catalogue.report))
}

/// Eight layers of 4096×4096, which is half a gibibyte unpacked.
const MAX_CELLS: u64 = 1 << 27;

/// Of all the layers and chunks within a node that have tile data, before any is unpacked.
fn stated_cells(node: &Node) -> u64 {
    let side = |key: &str| node.get(key).and_then(serde_json::Value::as_u64).unwrap_or(0);
    let parts = ["layers", "chunks"]
        .into_iter()
        .filter_map(|key| node.get(key)?.as_array())
        .flatten()
        .filter_map(|it| it.as_object());
    parts.map(stated_cells).fold(
        if node.contains_key("data") { side("width").saturating_mul(side("height")) } else { 0 },
        u64::saturating_add,
    )
}

/// A layer with its tile data read, since the level's size may depend on that.
struct Unpacked {
    node: Node,
    blocks: Vec<Block>,
    members: Vec<Unpacked>,
}

impl Unpacked {
    fn all(parent: &mut Node, is_infinite: bool) -> Result<Vec<Self>> {
        let unpack = |mut node: Node| {
            let place = format!("layer {}", node.get("name").unwrap_or(&"".into()));
            let has_tiles = node.get("type").is_some_and(|it| it == "tilelayer");
            let blocks =
                if has_tiles { take_blocks(&mut node, is_infinite).within(|| place)? } else { Vec::new() };
            Ok(Self { members: Self::all(&mut node, is_infinite)?, blocks, node })
        };
        parent.take::<Vec<Node>>("layers")?.into_iter().map(unpack).collect()
    }

    fn bounds(&self) -> Option<Rect> {
        let own = self.blocks.iter().flat_map(Block::filled).map(|(cell, _)| Rect::of(cell));
        own.chain(self.members.iter().filter_map(Self::bounds)).reduce(Rect::union)
    }
}

fn level_of(mut map: Node, name: &str, folder: &Path, catalogue: &mut Catalogue) -> Result<Level> {
    let orientation = map
        .maybe::<String>("orientation")?
        .ok_or_else(|| error!("not a Tiled map: it has no orientation"))?;
    ensure!(orientation == "orthogonal", "the map is {orientation}; Warren reads only orthogonal maps");
    let (stated, cell_size) = (
        Size::new(map.need("width")?, map.need("height")?),
        Size::new(map.need("tilewidth")?, map.need("tileheight")?),
    );
    ensure_tile_size("the tile size", cell_size)?;
    let is_infinite = map.get("infinite").is_some_and(|it| *it == true);
    if !is_infinite {
        crate::grid::ensure_level_size(stated)?;
    }
    ensure!(
        stated_cells(&map) <= MAX_CELLS,
        "its layers have more cells in all than the limit of {MAX_CELLS}"
    );
    let layers = Unpacked::all(&mut map, is_infinite)?;
    // As Tiled has it: the chunks that hold any tile.
    let filled =
        || layers.iter().filter_map(Unpacked::bounds).reduce(Rect::union).map(|it| CHUNK.cells_under(it));
    let chunks = is_infinite.then(filled).map(|chunks| chunks.unwrap_or(Rect::of(Cell::ZERO)));
    let bounds =
        chunks.map_or(stated.rect(), |it| Rect { min: CHUNK.scale(it.min), max: CHUNK.scale(it.max) });
    crate::grid::ensure_level_size(bounds.size())?;
    let mut level = Level {
        cell_size,
        position: cell_size.scale(bounds.min),
        open_ground: true,
        ..Level::new(name, bounds.size())
    };
    let ranges = catalogue.ranges(map.take("tilesets")?, folder)?;
    let mut objects = Objects { catalogue, ranges: &ranges, folder, templates: HashMap::new() };
    layers.into_iter().try_for_each(|layer| add_layer(layer, None, &mut level, &mut objects))?;
    level.fields = take_fields(&mut map, Some(level.id))?;
    if map.get("renderorder").is_some_and(|order| order != "right-down")
        && catalogue.tilesets.iter().any(|it| !it.tile_size.fits_in(cell_size))
    {
        catalogue
            .report
            .push("oversize tiles overlap from the top-left here, whatever the map's render order".into());
    }
    let rewritten = [
        "type",
        "version",
        "tiledversion",
        "nextlayerid",
        "nextobjectid",
        "compressionlevel",
        "editorsettings",
    ];
    map.retain(|key, _| !rewritten.contains(&key.as_str()));
    level.foreign = Some(Arc::new(map));
    level.tell_entities_apart();
    level.validate().map(|()| level)
}

fn add_layer(
    Unpacked { mut node, blocks, members }: Unpacked,
    parent: Option<Id>,
    level: &mut Level,
    objects: &mut Objects<'_>,
) -> Result<()> {
    let (wanted, kind): (String, String) = (node.take("name")?, node.take("type")?);
    let name = level.unused_layer_name(if wanted.is_empty() { "layer" } else { &wanted });
    if name != wanted {
        objects
            .catalogue
            .report
            .push(format!("layer \"{wanted}\" is now \"{name}\", since each needs a name of its own"));
    }
    let spec = LayerSpec::new(&name, if kind == "objectgroup" { Role::Entities } else { Role::Replace });
    let mut layer = Layer { parent, ..level.new_layer(level.unused_layer_id(&name), spec) };
    let mut fill = || {
        take_style(&mut node, &mut layer, &mut objects.catalogue.report)?;
        match kind.as_str() {
            "tilelayer" => {
                layer.tiles = TileStrata::new(Grid::new(level.size), paint(&blocks, level, objects.ranges)?)
            }
            "objectgroup" => layer.entities = objects.read(&mut node, level)?.into_iter().collect(),
            "group" => layer.form = Form::Group,
            "imagelayer" => {
                let picture = objects
                    .catalogue
                    .take_image(&mut node, objects.folder)?
                    .map(|it| Tileset { is_picture: true, ..it.0 });
                layer.form = Form::Image(picture.as_ref().map_or(layer.id, |picture| picture.id));
                layer.spec.offset = layer.spec.offset
                    + Cell::new(node.take::<i16>("x")?.into(), node.take::<i16>("y")?.into())
                    - level.position;
                layer.repeat = [node.take("repeatx")?, node.take("repeaty")?];
                objects.catalogue.tilesets.extend(picture);
            }
            _ => return Err(error!("there is no kind of layer \"{kind}\"")),
        }
        Ok(())
    };
    fill().within(|| format!("layer \"{name}\""))?;
    node.retain(|key, _| !["id", "x", "y", "width", "height"].contains(&key.as_str()));
    let (id, index) = (layer.id, level.layers.len());
    level.layers.push(Layer { foreign: Some(Arc::new(node)), ..layer });
    level.validate_count()?;
    members.into_iter().try_for_each(|member| add_layer(member, Some(id), level, objects))?;
    // A group lies above its members.
    level.layers[index..].rotate_left(1);
    Ok(())
}

/// A fractional offset and a translucent tint stay in `node` too, to be written back while they still hold.
fn take_style(node: &mut Node, layer: &mut Layer, report: &mut Vec<String>) -> Result<()> {
    (layer.visible, layer.locked) = (node.maybe("visible")?.unwrap_or(true), node.take("locked")?);
    layer.spec.opacity = node.maybe("opacity")?.unwrap_or(1.0);
    layer.parallax = [node.maybe("parallaxx")?.unwrap_or(1.0), node.maybe("parallaxy")?.unwrap_or(1.0)];
    let offset: [f64; 2] = [node.take("offsetx")?, node.take("offsety")?];
    layer.spec.offset = offset.map(|axis| axis.round() as i32).into();
    layer.spec.validate()?;
    node.extend(
        ["offsetx", "offsety"]
            .into_iter()
            .zip(offset)
            .filter(|it| it.1.fract() != 0.0)
            .map(|(key, it)| (key.into(), it.into())),
    );
    // Tiled, too, passes over a colour that it cannot read.
    if let Some(([tint @ .., alpha], text)) =
        node.maybe::<String>("tintcolor")?.and_then(|it| Some((parse_colour(&it).ok()?, it)))
    {
        layer.tint = tint;
        if alpha != u8::MAX {
            report.push(format!("the tint of layer \"{}\" is shown without its transparency", layer.name()));
            node.insert("tintcolor".into(), text.into());
        }
    }
    if node.get("mode").is_some_and(|mode| mode != "normal") {
        report.push(format!("layer \"{}\" is shown without its blend mode", layer.name()));
    }
    Ok(())
}

fn paint(blocks: &[Block], level: &Level, ranges: &Ranges) -> Result<Grid<Paint>> {
    let origin = level.cell_size.cells_under(Rect::of(level.position)).min;
    let (mut grid, area) = (Grid::new(level.size), level.size.rect());
    for block in blocks.iter().filter(|block| !block.gids.is_empty()) {
        let placed = block.area.moved(-origin);
        for chunk in chunks_over(placed.intersection(area)).cells() {
            let mut paints = grid.chunks().get(chunk).map(|known| known.to_vec());
            for at in chunk_area(chunk).intersection(placed).intersection(area).cells() {
                let gid =
                    block.gids[((at.y - placed.min.y) * placed.size().width + at.x - placed.min.x) as usize];
                if gid & !FLIP_MASK != 0 {
                    let tile = ranges.find(gid).within(|| format!("cell {}", at + origin))?.0;
                    paints.get_or_insert_with(|| vec![Paint::UNTOUCHED; chunk_area(chunk).size().area()])
                        [index_in_chunk(at)] = tile.into();
                }
            }
            grid.put_chunk(chunk, paints.and_then(|paints| Arc::<[Paint]>::from(paints).try_into().ok()));
        }
    }
    Ok(grid)
}
