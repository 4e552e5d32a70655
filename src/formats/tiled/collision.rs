//! Play's collision as a hidden layer on top of a map, with a tileset of its own.

use std::path::Path;

use serde_json::json;

use super::{Layer, Map, Node, node};
use crate::error::Result;
use crate::formats::Bundle;
use crate::formats::collision::{self, NAME, TILES};
use crate::formats::files::add_image;
use crate::grid::Size;
use crate::names::unused;
use crate::project::Document;

/// Marks the layer and the tileset, so that a map that comes back has them replaced and not doubled.
const CLASS: &str = "warren-collision";

fn is_marked(node: &Node) -> bool {
    node.get("class").is_some_and(|class| class == CLASS)
}

impl Map {
    /// `size` is the map's, and `first` the first global id that is free.
    pub fn add_collision(
        &mut self,
        document: &Document,
        size: Size,
        first: u32,
        folder: &Path,
        bundle: &mut Bundle,
    ) -> Result<()> {
        let (cells, level) = (collision::cells(document), document.level());
        if cells.filled().next().is_none() {
            return Ok(());
        }
        let known = self.tilesets.iter().find(|it| is_marked(it)).and_then(|it| it["firstgid"].as_u64());
        if known.is_none() {
            let name = unused(NAME, |name| self.tilesets.iter().any(|it| it["name"] == name));
            self.tilesets.push(tileset(&name, first, level.cell_size, folder, bundle)?);
        }
        let before = known.map_or(first, |first| first as u32) - 1;
        let data = size
            .rect()
            .cells()
            .map(|cell| cells.get(cell))
            .map(|tile| if tile == 0 { 0 } else { before + u32::from(tile) });
        if let Some(layer) =
            self.layers.iter_mut().find(|layer| is_marked(&layer.head) && layer.data.is_some())
        {
            layer.data = Some(data.collect());
            return Ok(());
        }
        let id = self.head["nextlayerid"].as_u64().unwrap_or(1);
        self.head["nextlayerid"] = (id + 1).into();
        let head = node(json!({
            "id": id, "name": level.unused_layer_name(NAME), "class": CLASS, "type": "tilelayer", "x": 0, "y": 0,
            "width": size.width, "height": size.height, "visible": false, "opacity": 1,
        }));
        self.layers.push(Layer { head, data: Some(data.collect()), ..Layer::default() });
        Ok(())
    }
}

fn tileset(name: &str, first: u32, cell: Size, folder: &Path, bundle: &mut Bundle) -> Result<Node> {
    let flag = |name: &str, on: bool| json!({"name": name, "type": "bool", "value": on});
    let tile = |(id, name): (usize, &&str)| {
        let square = json!({"id": 1, "name": "", "type": "", "x": 0, "y": 0, "width": cell.width, "height": cell.height, "rotation": 0, "visible": true});
        let shapes = json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "objects": [square]});
        json!({"id": id, "type": name, "properties": [flag("collides", true), flag("solid", id == 0)], "objectgroup": shapes})
    };
    Ok(node(json!({
        "firstgid": first, "name": name, "class": CLASS, "tilewidth": cell.width, "tileheight": cell.height,
        "spacing": 0, "margin": 0, "tilecount": TILES.len(), "columns": TILES.len(),
        "image": add_image(&collision::file_stem(cell), &collision::image(cell), folder, bundle)?,
        "imagewidth": 2 * cell.width, "imageheight": cell.height,
        "tiles": TILES.iter().enumerate().map(tile).collect::<Vec<_>>(),
    })))
}
