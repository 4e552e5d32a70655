//! A flattened level as a Tiled map.

use std::collections::HashMap;
use std::path::Path;

use serde_json::json;

use super::objects::Objects;
use super::tilesets::Numbering;
use super::{Layer, Map, node, number};
use crate::error::Result;
use crate::field;
use crate::formats::Bundle;
use crate::formats::files::{bring_image, folder_of};
use crate::formats::native::colour_text;
use crate::id::Id;
use crate::project::{Document, Style};
use crate::scene::{Content, Flat, Plane};
use crate::tileset::Sheets;

impl Map {
    /// The images that it needs go into `bundle`.
    pub fn of(
        document: &Document,
        flat: &Flat,
        sheets: &Sheets,
        path: &Path,
        bundle: &mut Bundle,
    ) -> Result<Self> {
        let (project, level, folder) = (document.project(), document.level(), folder_of(path)?);
        let numbering = Numbering::of(sheets);
        let mut objects = Objects::new(document, flat, &numbering);
        let tilesets = numbering.tilesets(&objects, &folder, bundle)?;
        // A group follows its members, which wait for it here.
        let mut members = HashMap::<Option<Id>, Vec<Layer>>::new();
        for (plane, id) in flat.planes.iter().zip(1..) {
            let mut layer = Layer { head: head(plane, id), ..Layer::default() };
            let own = match &plane.content {
                Content::Tiles { grid, palette } => {
                    let gids: Vec<_> = palette
                        .iter()
                        .map(|tile| tile.and_then(|it| numbering.gid(it)).unwrap_or(0))
                        .collect();
                    layer.data = Some(
                        flat.size.rect().cells().map(|cell| gids[usize::from(grid.get(cell))]).collect(),
                    );
                    json!({"type": "tilelayer", "width": flat.size.width, "height": flat.size.height})
                }
                Content::Objects(list) => {
                    let list: Vec<_> = list.iter().map(|object| objects.next(object)).collect();
                    json!({"type": "objectgroup", "draworder": "index", "objects": list})
                }
                Content::Picture(tile) => {
                    let sheet = sheets.get(tile.tileset);
                    let size = sheet.map(crate::tileset::Sheet::image_size).unwrap_or_default();
                    let image = sheet.map(|sheet| bring_image(sheet, &folder, bundle)).transpose()?;
                    json!({"type": "imagelayer", "image": image, "imagewidth": size.width, "imageheight": size.height})
                }
                Content::Group => {
                    layer.layers = Some(members.remove(&Some(plane.layer.id)).unwrap_or_default());
                    json!({"type": "group"})
                }
            };
            layer.head.extend(node(own));
            members.entry(plane.layer.parent).or_default().push(layer);
        }
        let head = json!({
            "type": "map", "version": "1.10", "orientation": "orthogonal", "renderorder": "right-down",
            "width": flat.size.width, "height": flat.size.height,
            "tilewidth": flat.cell_size.width, "tileheight": flat.cell_size.height, "infinite": false,
            "nextlayerid": flat.planes.len() + 1, "nextobjectid": objects.next_id(),
            "properties": objects.properties(&field::with_defaults(&level.fields, &project.level_fields)),
        });
        Ok(Self { head: node(head), tilesets, layers: members.remove(&None).unwrap_or_default() })
    }
}

fn head(plane: &Plane, id: usize) -> super::Node {
    let Style { visible, opacity, offset, tint, parallax } = plane.own_style;
    let [parallax_x, parallax_y] = parallax.map(|factor| (factor != 1.0).then(|| number(factor)));
    node(json!({
        "id": id, "name": plane.name, "x": 0, "y": 0, "visible": visible, "opacity": opacity,
        "offsetx": offset.x, "offsety": offset.y, "parallaxx": parallax_x, "parallaxy": parallax_y,
        "tintcolor": (tint != Style::PLAIN.tint).then(|| colour_text(&tint)),
        "locked": plane.layer.locked.then_some(true),
    }))
}
