//! Writes each plane of a flattened level as one of Tiled's layers.

use std::path::Path;

use serde_json::{Value, json};

use super::foreign::with_foreign;
use super::map::Layer;
use super::numbering::TileIds;
use super::objects::ObjectWriter;
use crate::error::Result;
use crate::formats::shared::{Bundle, bring_image, colour_text, members_of};
use crate::formats::tiled::node::{Node, node, number};
use crate::formats::tiled::schema::is_drawn_by_y;
use crate::grid::{Grid, PixelOffset, PixelSize, Size};
use crate::project::Style;
use crate::scene::{Content, Object, Plane};
use crate::tileset::{Sheets, Tile};

pub struct LayerWriter<'a> {
    /// The map's columns and rows.
    pub size: Size,
    /// Where the level's top-left corner is on the map.
    pub origin: PixelOffset,
    pub sheets: &'a Sheets,
    pub tile_ids: &'a TileIds<'a>,
    pub objects: ObjectWriter<'a>,
    pub folder: &'a Path,
}

impl LayerWriter<'_> {
    /// A group is written without its members.
    pub fn write(&self, plane: &Plane, id: usize, object_ids: &[u32], bundle: &mut Bundle) -> Result<Layer> {
        let mut data = None;
        let content = match &plane.content {
            Content::Tiles { grid, palette } => {
                data = Some(self.gids(grid, palette));
                json!({"type": "tilelayer", "width": self.size.width, "height": self.size.height})
            }
            Content::Objects(objects) => self.object_members(plane, objects, object_ids),
            Content::Picture(tile) => self.image_members(plane, *tile, bundle)?,
            Content::Group => json!({"type": "group"}),
        };
        let mut head = self.common_members(plane, id);
        head.extend(node(content));
        let mut head = with_foreign(head, &plane.layer.foreign);
        head.retain(|_, value| !value.is_null());
        Ok(Layer { head, data, ..Layer::default() })
    }

    fn gids(&self, grid: &Grid<u16>, palette: &[Option<Tile>]) -> Vec<u32> {
        let gid_of = |tile: &Option<Tile>| tile.and_then(|tile| self.tile_ids.gid(tile)).unwrap_or(0);
        let gids: Vec<_> = palette.iter().map(gid_of).collect();
        self.size.rect().cells().map(|cell| gids[usize::from(grid.get(cell))]).collect()
    }

    fn object_members(&self, plane: &Plane, objects: &[Object], ids: &[u32]) -> Value {
        let objects: Vec<_> =
            objects.iter().zip(ids).filter_map(|(object, &id)| self.objects.write(object, id)).collect();
        let was_by_y = members_of(&plane.layer.foreign).is_some_and(is_drawn_by_y);
        let is_by_y = was_by_y && objects.is_sorted_by_key(|object| object["y"].as_f64());
        let mut members =
            json!({"type": "objectgroup", "draworder": if is_by_y { "topdown" } else { "index" }});
        members["objects"] = objects.into();
        members
    }

    fn image_members(&self, plane: &Plane, tile: Option<Tile>, bundle: &mut Bundle) -> Result<Value> {
        let (image, size) = match tile.and_then(|tile| self.sheets.sheet_of(tile)) {
            Some(sheet) => (bring_image(sheet, self.folder, bundle)?, sheet.image_size()),
            None => (String::new(), PixelSize::zero()),
        };
        let [across, down] = plane.layer.image().map(|image| image.repeat).unwrap_or_default();
        Ok(json!({
            "type": "imagelayer",
            "image": image,
            "imagewidth": size.width,
            "imageheight": size.height,
            "repeatx": across.then_some(true),
            "repeaty": down.then_some(true),
        }))
    }

    fn common_members(&self, plane: &Plane, id: usize) -> Node {
        let Style { visible, opacity, mut offset, parallax, .. } = plane.own_style;
        if matches!(plane.content, Content::Picture(_)) {
            offset += self.origin;
        }
        let exact_offset = plane.layer.exact_offset.unwrap_or(offset.to_f64());
        let [parallax_x, parallax_y] = parallax.map(|factor| (factor != 1.0).then(|| number(factor)));
        node(json!({
            "id": id,
            "name": plane.name,
            "x": 0,
            "y": 0,
            "visible": visible,
            "opacity": opacity,
            "offsetx": offset_along(offset.x, exact_offset.x),
            "offsety": offset_along(offset.y, exact_offset.y),
            "parallaxx": parallax_x,
            "parallaxy": parallax_y,
            "tintcolor": tint_text(plane),
            "locked": plane.layer.locked.then_some(true),
        }))
    }
}

/// An import's exact offset is written as long as the layer's own is still the same when rounded.
fn offset_along(own: i32, exact: f64) -> Value {
    number(if exact.round() == f64::from(own) { exact } else { own.into() })
}

/// An import's translucent tint is written as long as the layer's own still has the same colour.
fn tint_text(plane: &Plane) -> Option<String> {
    let tint = plane.own_style.tint;
    let own = colour_text(&tint);
    match members_of(&plane.layer.foreign).and_then(|members| members.get("tintcolor")?.as_str()) {
        Some(imported) if imported.to_lowercase().ends_with(own.trim_start_matches('#')) => {
            Some(imported.into())
        }
        None if tint == Style::PLAIN.tint => None,
        _ => Some(own),
    }
}
