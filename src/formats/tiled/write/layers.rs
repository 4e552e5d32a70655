//! Writes a layer's head, and each plane of a flattened level as one of Tiled's layers.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::map::Layer;
use super::node_writer::NodeWriter;
use super::numbering::MapIds;
use super::tilesets::exported_image;
use crate::error::Result;
use crate::formats::shared::{Bundle, Named, NumberGrid, colour_text, members_of};
use crate::formats::tiled::node::{Node, node, number};
use crate::formats::tiled::notes::stated_name;
use crate::formats::tiled::schema::is_drawn_by_y;
use crate::grid::{Grid, Size};
use crate::project::{self, DrawOrder, LayerContent, Style};
use crate::scene::{Content, Object, Plane};
use crate::tileset::{Sheets, Tile};

impl NodeWriter<'_> {
    /// All that a layer says but for its tiles, objects, image and members.
    pub fn layer_head(self, layer: &project::Layer, id: u32) -> Node {
        let mut head = self.style_members(layer, stated_name(layer), layer.style, id);
        head.extend(match &layer.content {
            LayerContent::Tiles(_) => tile_layer_members(self.level.size),
            LayerContent::Entities(entities) => object_layer_members(entities.order == DrawOrder::TopDown),
            LayerContent::Image(_) => node(json!({"type": "imagelayer"})),
            LayerContent::Group => node(json!({"type": "group"})),
        });
        head.extend(repeat_members(layer));
        self.with_foreign(head, &layer.foreign)
    }

    fn style_members(self, layer: &project::Layer, name: &str, style: Style, id: u32) -> Node {
        let mut offset = style.offset;
        if layer.image().is_some() {
            offset += self.origin();
        }
        let exact_offset = layer.exact_offset.unwrap_or(offset.to_f64());
        let [parallax_x, parallax_y] = style.parallax.map(|factor| (factor != 1.0).then(|| number(factor)));
        node(json!({
            "id": id,
            "name": name,
            "x": 0,
            "y": 0,
            "visible": style.visible,
            "opacity": style.opacity,
            "offsetx": offset_along(offset.x, exact_offset.x),
            "offsety": offset_along(offset.y, exact_offset.y),
            "parallaxx": parallax_x,
            "parallaxy": parallax_y,
            "tintcolor": tint_text(style),
            "locked": layer.locked.then_some(true),
            "mode": (style.blend != Style::PLAIN.blend).then(|| style.blend.name()),
        }))
    }
}

pub struct PlaneWriter<'a> {
    pub nodes: NodeWriter<'a>,
    /// The map's columns and rows.
    pub size: Size,
    pub sheets: &'a Sheets,
    pub ids: &'a MapIds<'a>,
}

impl PlaneWriter<'_> {
    /// `index` is the plane's among all of the level's. A group is written without its members.
    pub fn write(&self, plane: &Plane, index: usize, bundle: &mut Bundle) -> Result<Layer> {
        let id = self.ids.layers.of_plane(index);
        let name = if plane.name == plane.layer.name { stated_name(&plane.layer) } else { &plane.name };
        let mut head = self.nodes.style_members(&plane.layer, name, plane.own_style, id);
        let mut data = None;
        head.extend(match &plane.content {
            Content::Tiles { grid, palette } => {
                data = Some(self.gids(grid, palette));
                tile_layer_members(self.size)
            }
            Content::Objects(objects) => {
                self.object_members(plane, objects, self.ids.objects.of_plane(index))
            }
            Content::Picture(tile) => self.image_members(*tile, bundle)?,
            Content::Group => node(json!({"type": "group"})),
        });
        head.extend(repeat_members(&plane.layer));
        let mut head = self.nodes.with_foreign(head, &plane.layer.foreign);
        head.retain(|_, value| !value.is_null());
        Ok(Layer { head, data, ..Layer::default() })
    }

    fn gids(&self, grid: &Grid<u16>, palette: &[Option<Tile>]) -> NumberGrid {
        let gid_of = |tile: &Option<Tile>| tile.and_then(|tile| self.ids.tiles.gid(tile)).unwrap_or(0);
        NumberGrid::new(grid.clone(), palette.iter().map(gid_of), self.size.rect())
    }

    /// `objects` are in drawing order. Where Tiled will sort them by itself, they go back in the order of their list.
    fn object_members(&self, plane: &Plane, objects: &[Object], ids: &[u32]) -> Node {
        let is_top_down = matches!(&plane.layer.content, LayerContent::Entities(layer) if layer.order == DrawOrder::TopDown);
        let mut numbered: Vec<_> = objects.iter().zip(ids).collect();
        if is_top_down {
            let listed = plane.layer.entities().iter().enumerate();
            let places: HashMap<_, _> = listed.map(|(place, entity)| (entity.id, place)).collect();
            let place_of = |object: &Object| places.get(&object.entity.as_ref()?.id).copied();
            numbered.sort_by_key(|(object, _)| place_of(object).unwrap_or(usize::MAX));
        }
        let written = numbered
            .into_iter()
            .filter_map(|(object, &id)| self.nodes.exported_object(object, id, self.sheets));
        let written: Vec<_> = written.collect();
        // Released projects hold such a layer as a list that was sorted on reading.
        let is_still_sorted = members_of(&plane.layer.foreign).is_some_and(is_drawn_by_y)
            && written.is_sorted_by_key(|object| object["y"].as_f64());
        let mut members = object_layer_members(is_top_down || is_still_sorted);
        members.insert("objects".into(), written.into());
        members
    }

    fn image_members(&self, tile: Option<Tile>, bundle: &mut Bundle) -> Result<Node> {
        let mut members = node(json!({"type": "imagelayer"}));
        if let Some(sheet) = tile.and_then(|tile| self.sheets.sheet_of(tile)) {
            let image = exported_image(sheet, self.nodes.folder, bundle)?;
            members.extend(self.nodes.image_members(sheet, &image));
        } else {
            members.extend(node(json!({"image": "", "imagewidth": 0, "imageheight": 0})));
        }
        Ok(members)
    }
}

fn tile_layer_members(size: Size) -> Node {
    node(json!({"type": "tilelayer", "width": size.width, "height": size.height}))
}

fn object_layer_members(is_top_down: bool) -> Node {
    node(json!({"type": "objectgroup", "draworder": if is_top_down { "topdown" } else { "index" }}))
}

fn repeat_members(layer: &project::Layer) -> Node {
    let [across, down] = layer.image().map(|image| image.repeat).unwrap_or_default();
    node(json!({"repeatx": across.then_some(true), "repeaty": down.then_some(true)}))
}

/// An import's exact offset is written as long as the layer's own is still the same when rounded.
fn offset_along(own: i32, exact: f64) -> Value {
    number(if exact.round() == f64::from(own) { exact } else { own.into() })
}

fn tint_text(style: Style) -> Option<String> {
    let [red, green, blue] = style.tint;
    if style.tint_alpha != u8::MAX {
        return Some(colour_text(&[style.tint_alpha, red, green, blue]));
    }
    (style.tint != Style::PLAIN.tint).then(|| colour_text(&style.tint))
}
