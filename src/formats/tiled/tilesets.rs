//! Tilesets as Tiled has them, and the global ids of their tiles.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::json;

use super::objects::{Objects, shape};
use super::{FLIP_BITS, Node, node};
use crate::error::Result;
use crate::formats::Bundle;
use crate::formats::files::bring_image;
use crate::names::unused;
use crate::tileset::{Sheet, Sheets, Tile, TileInfo};

/// Each sheet that is exported as a tileset, with its first global id.
pub struct Numbering<'a>(Vec<(&'a Sheet, u32)>);

impl<'a> Numbering<'a> {
    pub fn of(sheets: &'a Sheets) -> Self {
        let has_tiles =
            |sheet: &&Sheet| sheet.problem.is_none() && !sheet.tileset.is_picture && sheet.tiles().area() > 0;
        let number = |next: &mut u32, sheet: &'a Sheet| {
            Some((sheet, std::mem::replace(next, *next + sheet.tiles().area() as u32)))
        };
        Self(sheets.iter().filter(has_tiles).scan(1, number).collect())
    }

    pub fn sheet_of(&self, tile: Tile) -> Option<(&'a Sheet, u32)> {
        self.0.iter().copied().find(|(sheet, _)| sheet.tileset.id == tile.tileset)
    }

    pub fn gid(&self, tile: Tile) -> Option<u32> {
        let (sheet, first) = self.sheet_of(tile)?;
        let flips = FLIP_BITS.iter().filter(|flip| tile.flips.has(flip.0));
        Some(flips.fold(first + local_id(sheet, tile)?, |gid, flip| gid | flip.1))
    }

    pub fn tilesets(&self, objects: &Objects<'_>, folder: &Path, bundle: &mut Bundle) -> Result<Vec<Node>> {
        let mut tilesets: Vec<Node> = Vec::new();
        for &(sheet, first) in &self.0 {
            let (tileset, image) = (&sheet.tileset, sheet.image_size());
            // Phaser binds images by this name.
            let name = unused(&tileset.name, |name| tilesets.iter().any(|other| other["name"] == name));
            tilesets.push(node(json!({
                "firstgid": first, "name": name,
                "tilewidth": tileset.tile_size.width, "tileheight": tileset.tile_size.height,
                "spacing": tileset.spacing, "margin": tileset.margin,
                "tilecount": sheet.tiles().area(), "columns": sheet.tiles().width,
                "image": bring_image(sheet, folder, bundle)?, "imagewidth": image.width, "imageheight": image.height,
                "tiles": tiles(sheet, objects),
            })));
        }
        Ok(tilesets)
    }
}

fn local_id(sheet: &Sheet, tile: Tile) -> Option<u32> {
    sheet.pixels_of(tile).map(|_| u32::from(tile.row) * sheet.tiles().width as u32 + u32::from(tile.column))
}

/// The tiles that have a name, or of which anything else is said.
fn tiles(sheet: &Sheet, objects: &Objects<'_>) -> Vec<Node> {
    let (project, plain, tile_at) =
        (objects.project, TileInfo::default(), |at| Tile::new(sheet.tileset.id, at));
    let bound = project.rules.slots.values().flatten().filter(|tile| tile.tileset == sheet.tileset.id);
    let places: BTreeSet<_> =
        bound.map(|tile| tile.at()).chain(sheet.tileset.tiles.keys().copied()).collect();
    let entry = |tile: Tile| {
        let info = project.tile_info(tile).unwrap_or(&plain);
        let mut fields = info.fields.clone();
        fields.extend(info.solid.then(|| ("solid".into(), crate::field::Field::Bool(true))));
        let frames = info.animation.iter().filter_map(|frame| {
            Some(json!({"tileid": local_id(sheet, tile_at(frame.at))?, "duration": frame.milliseconds}))
        });
        let numbered = |(outline, id)| {
            let mut object = node(json!({"id": id, "name": "", "type": "", "visible": true}));
            object.extend(shape(outline));
            object
        };
        let shapes: Vec<_> = info.shapes.iter().zip(1..).map(numbered).collect();
        let group = json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "objects": shapes});
        Some(node(json!({
            "id": local_id(sheet, tile)?, "type": project.tile_name(tile), "properties": objects.properties(&fields),
            "objectgroup": (!info.shapes.is_empty()).then_some(group), "animation": frames.collect::<Vec<_>>(),
        })))
    };
    places.into_iter().map(tile_at).filter_map(entry).collect()
}
