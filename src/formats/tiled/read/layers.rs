//! Reads a map's layers into a level.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use super::objects::ObjectReader;
use super::resources::Resources;
use super::tile_data::{Block, MapExtent, lay_out, take_blocks, take_grid};
use super::tile_lookup::TileLookup;
use crate::error::{Context, Result, error};
use crate::foreign::Foreign;
use crate::formats::shared::{folder_of, resolve_file_properties};
use crate::formats::tiled::gid;
use crate::formats::tiled::node::{Node, Take, has_text, text_of};
use crate::formats::tiled::notes;
use crate::formats::tiled::notes::map_origin;
use crate::formats::tiled::numbering::GlobalIds;
use crate::formats::tiled::schema::{is_drawn_by_y, parse_colour};
use crate::grid::{Grid, PixelOffset, PixelVector, Rect, Size};
use crate::id::LayerId;
use crate::names::unused;
use crate::project::{
    BlendMode, DrawOrder, EntityLayer, ImageLayer, Layer, LayerContent, LayerGrid, Level, Overlap, TileLayer,
    TileStrata,
};
use crate::rules::{LayerSpec, Role};
use crate::tileset::{Images, Paint, Tileset};

const BLEND_MODES_ONLY_IN_PICTURES: [BlendMode; 6] = [
    BlendMode::Overlay,
    BlendMode::ColourDodge,
    BlendMode::ColourBurn,
    BlendMode::HardLight,
    BlendMode::SoftLight,
    BlendMode::Difference,
];

/// A layer whose tile data is decoded. That comes first, since the size of an infinite map depends on it.
pub struct DecodedLayer {
    node: Node,
    gids: Gids,
    members: Vec<DecodedLayer>,
}

enum Gids {
    /// Those of an infinite map wait until its bounds are known.
    InBlocks(Vec<Block>),
    LaidOut(Grid<u32>),
}

impl DecodedLayer {
    /// Takes the layers of a map or a group. `size` is the one that the map states.
    pub fn take_all(parent: &mut Node, extent: MapExtent, size: Size, file_text: &str) -> Result<Vec<Self>> {
        let nodes = parent.take_or_default::<Vec<Node>>("layers")?;
        // Of several faults, the first in the file is told, whichever thread finds one first.
        let layers: Vec<_> = nodes
            .into_par_iter()
            .with_max_len(1)
            .map(|node| Self::decode(node, extent, size, file_text))
            .collect();
        layers.into_iter().collect()
    }

    fn decode(mut node: Node, extent: MapExtent, size: Size, file_text: &str) -> Result<Self> {
        let mut gids = Gids::InBlocks(Vec::new());
        if has_text(&node, "type", "tilelayer") {
            let name = node.get("name").cloned().unwrap_or(Value::from(""));
            let decoded = match extent {
                MapExtent::Fixed => take_grid(&mut node, size, file_text).map(Gids::LaidOut),
                MapExtent::Infinite => take_blocks(&mut node, extent, file_text).map(Gids::InBlocks),
            };
            gids = decoded.within(|| format!("layer {name}"))?;
        }
        let members = Self::take_all(&mut node, extent, size, file_text)?;
        Ok(Self { node, gids, members })
    }

    /// In an infinite map, the rectangle round all of its tiles, and those of its members.
    pub fn bounds(&self) -> Option<Rect> {
        let Gids::InBlocks(blocks) = &self.gids else { return None };
        let own = blocks.iter().flat_map(Block::filled_cells).map(Rect::of);
        own.chain(self.members.iter().filter_map(Self::bounds)).reduce(Rect::union)
    }

    fn add_names_to(&self, names: &mut HashSet<String>) {
        names.insert(text_of(&self.node, "name").into());
        for member in &self.members {
            member.add_names_to(names);
        }
    }
}

/// Adds the layers of the map at `file` to its level, one for one and in order.
pub fn read_layers(
    layers: Vec<DecodedLayer>,
    level: &mut Level,
    ids: &GlobalIds,
    file: &Path,
    resources: &mut Resources,
) -> Result<()> {
    let mut stated_names = HashSet::new();
    for layer in &layers {
        layer.add_names_to(&mut stated_names);
    }
    let mut reader = LayerReader { level, ids, file, resources, tiles: TileLookup::new(ids), stated_names };
    for layer in layers {
        reader.add(layer, None)?;
    }
    reader.tiles.finish(reader.resources)
}

struct LayerReader<'a> {
    level: &'a mut Level,
    ids: &'a GlobalIds,
    file: &'a Path,
    resources: &'a mut Resources,
    tiles: TileLookup<'a>,
    stated_names: HashSet<String>,
}

impl LayerReader<'_> {
    /// Adds a layer, with its members, on top of the level.
    fn add(&mut self, decoded: DecodedLayer, parent: Option<LayerId>) -> Result<()> {
        let DecodedLayer { mut node, gids, members } = decoded;
        let stated_name: String = node.take_or_default("name")?;
        let layer_type: String = node.take_or_default("type")?;
        let name = self.unused_name(&stated_name);
        let id = self.level.unused_layer_id(&name);
        let mut layer = Layer { parent, ..Layer::new(id, &name, LayerContent::Group) };
        let place = || format!("layer \"{name}\"");
        take_style(&mut node, &mut layer).within(place)?;
        if BLEND_MODES_ONLY_IN_PICTURES.contains(&layer.style.blend) {
            let warning = format!("the editor shows layer \"{name}\" without its blend mode; a .png has it");
            self.resources.warnings.push(warning);
        }
        self.take_content(&mut node, &layer_type, gids, &mut layer).within(place)?;
        node.discard(&["x", "y", "width", "height"]);
        resolve_file_properties(&mut node, &folder_of(self.file)?);
        if name != stated_name {
            notes::put_stated_name(&mut node, &stated_name, &name);
        }
        layer.foreign = Foreign::new(node);

        let index = self.level.layers.len();
        self.level.layers.push(layer);
        self.level.validate_count()?;
        for member in members {
            self.add(member, Some(id))?;
        }
        // A group lies above its members.
        self.level.layers[index..].rotate_left(1);
        Ok(())
    }

    /// In Warren each layer needs a name of its own. A made-up one is none that a later layer has.
    fn unused_name(&self, stated: &str) -> String {
        unused(if stated.is_empty() { "layer" } else { stated }, |name| {
            self.level.layer_named(name).is_some() || (name != stated && self.stated_names.contains(name))
        })
    }

    fn take_content(
        &mut self,
        node: &mut Node,
        layer_type: &str,
        gids: Gids,
        layer: &mut Layer,
    ) -> Result<()> {
        layer.content = match layer_type {
            "tilelayer" => {
                let size = self.level.size;
                let strata = TileStrata::new(Grid::new(size), self.paint(gids));
                LayerContent::Tiles(TileLayer {
                    strata,
                    ..TileLayer::blank(LayerGrid::default(), Overlap::Replace, size)
                })
            }
            "objectgroup" => {
                let mut objects = ObjectReader {
                    level: self.level,
                    file: self.file,
                    map_ids: self.ids,
                    tiles: &mut self.tiles,
                    resources: self.resources,
                };
                let entities = objects.take_entities(node)?;
                LayerContent::Entities(EntityLayer {
                    grid: LayerGrid::default(),
                    order: if is_drawn_by_y(node) { DrawOrder::TopDown } else { DrawOrder::AsListed },
                    entities: entities.into_iter().collect(),
                })
            }
            "imagelayer" => LayerContent::Image(self.take_image_layer(node, &mut layer.style.offset)?),
            "group" => LayerContent::Group,
            _ => return Err(error!("there is no kind of layer \"{layer_type}\"")),
        };
        Ok(())
    }

    /// The picture's position is added to the layer's `offset`.
    fn take_image_layer(&mut self, node: &mut Node, offset: &mut PixelOffset) -> Result<ImageLayer> {
        let mut picture = None;
        if let Some((id, image)) = self.resources.take_image(node, self.file)? {
            picture = Some(id);
            let tileset = Tileset::new(id, image.name.clone(), Images::Picture(image.into_picture()));
            self.resources.tilesets.insert(id, tileset);
        }
        let x: i16 = node.take_or_default("x")?;
        let y: i16 = node.take_or_default("y")?;
        *offset += PixelOffset::new(x.into(), y.into()) - self.level.position.to_vector();
        Ok(ImageLayer {
            picture,
            repeat: [node.take_or_default("repeatx")?, node.take_or_default("repeaty")?],
        })
    }

    fn paint(&mut self, gids: Gids) -> Grid<Paint> {
        let gids = match gids {
            Gids::InBlocks(blocks) => lay_out(&blocks, Rect::at(map_origin(self.level), self.level.size)),
            Gids::LaidOut(gids) => gids,
        };
        gids.map(|gid| match gid::without_flips(gid) {
            0 => Paint::UNTOUCHED,
            _ => self.tiles.paint(gid, self.level.lattice, self.resources),
        })
    }
}

fn take_style(node: &mut Node, layer: &mut Layer) -> Result<()> {
    let style = &mut layer.style;
    style.visible = node.take_optional("visible")?.unwrap_or(true);
    layer.locked = node.take_or_default("locked")?;
    style.opacity = node.take_optional::<f64>("opacity")?.map_or(1.0, |opacity| opacity.clamp(0.0, 1.0));
    style.parallax =
        [node.take_optional("parallaxx")?.unwrap_or(1.0), node.take_optional("parallaxy")?.unwrap_or(1.0)];
    let offset = PixelVector::new(node.take_or_default("offsetx")?, node.take_or_default("offsety")?);
    // `PixelVector::round` would round halves up, and not away from zero.
    style.offset = PixelOffset::new(offset.x.round() as i32, offset.y.round() as i32);
    LayerSpec { opacity: style.opacity, offset: style.offset, ..LayerSpec::new(&layer.name, Role::Replace) }
        .validate()?;
    if offset != style.offset.to_f64() {
        layer.exact_offset = Some(offset);
    }
    // Tiled, too, passes over a colour that it cannot read.
    if let Some(text) = node.take_optional::<String>("tintcolor")?
        && let Ok([tint @ .., alpha]) = parse_colour(&text)
    {
        style.tint = tint;
        style.tint_alpha = alpha;
    }
    style.blend = node.take_word("mode");
    Ok(())
}
