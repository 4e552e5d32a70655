//! Tilesets as Tiled has them, and the global ids of their tiles.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::json;

use super::objects::{Objects, shape};
use super::{FLIP_BITS, Node, merged, node};
use crate::error::Result;
use crate::formats::Bundle;
use crate::formats::files::bring_image;
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::names::unused;
use crate::tileset::{Sheet, Sheets, Tile, TileInfo};

pub struct Numbering<'a> {
    /// Each of Tiled's tilesets: its first global id, and its sheet or the pictures of its collection.
    tilesets: Vec<(u32, Vec<&'a Sheet>)>,
    firsts: HashMap<Id, (&'a Sheet, u32)>,
    /// The first global id that is free.
    pub next: u32,
}

impl<'a> Numbering<'a> {
    pub fn of(sheets: &'a Sheets, is_wanted: impl Fn(&Sheet) -> bool) -> Self {
        let has_tiles = |sheet: &Sheet| {
            sheet.problem.is_none()
                && sheet.tiles().area() > 0
                && (!sheet.tileset.is_picture || sheet.tileset.member.is_some())
        };
        let owner = |sheet: &Sheet| sheet.tileset.member.map_or(sheet.tileset.id, |member| member.collection);
        let (mut tilesets, mut firsts, mut next) = (Vec::new(), HashMap::new(), 1_u32);
        for sheet in sheets.iter().filter(|sheet| has_tiles(sheet) && is_wanted(sheet)) {
            if !firsts.contains_key(&sheet.tileset.id) {
                let own: Vec<_> =
                    sheets.iter().filter(|other| has_tiles(other) && owner(other) == owner(sheet)).collect();
                firsts.extend(own.iter().map(|&it| (it.tileset.id, (it, next))));
                let count = own
                    .iter()
                    .map(|it| it.tileset.member.map_or(it.tiles().area() as u32, |member| member.id + 1))
                    .max();
                tilesets.push((next, own));
                next = next.saturating_add(count.unwrap_or(0));
            }
        }
        Self { tilesets, firsts, next }
    }

    pub fn sheet_of(&self, tile: Tile) -> Option<(&'a Sheet, u32)> {
        self.firsts.get(&tile.tileset).copied()
    }

    pub fn gid(&self, tile: Tile) -> Option<u32> {
        let (sheet, first) = self.sheet_of(tile)?;
        let flips = FLIP_BITS.iter().filter(|flip| tile.flips.has(flip.0));
        Some(flips.fold(first.checked_add(local_id(sheet, tile)?)?, |gid, flip| gid | flip.1))
    }

    pub fn tilesets(&self, objects: &Objects<'_>, folder: &Path, bundle: &mut Bundle) -> Result<Vec<Node>> {
        let mut written: Vec<Node> = Vec::new();
        for (first, sheets) in &self.tilesets {
            let (tileset, largest) = (
                &sheets[0].tileset,
                sheets.iter().map(|it| it.tileset.tile_size).fold(Size::default(), Size::max),
            );
            // Phaser binds images by this name.
            let name = unused(&tileset.name, |name| written.iter().any(|other| other["name"] == name));
            let offset =
                (tileset.offset != Cell::ZERO).then(|| json!({"x": tileset.offset.x, "y": tileset.offset.y}));
            let mut own = node(json!({
                "firstgid": first, "name": name, "tilewidth": largest.width, "tileheight": largest.height,
                "spacing": tileset.spacing, "margin": tileset.margin, "tileoffset": offset,
                "tilecount": sheets.iter().map(|sheet| sheet.tiles().area()).sum::<usize>(),
                "columns": if tileset.is_picture { 0 } else { sheets[0].tiles().width },
            }));
            let mut all = Vec::new();
            for sheet in sheets {
                let (size, crop, mut tiles) = (sheet.image_size(), sheet.tileset.crop, tiles(sheet, objects));
                let mut image = node(json!({
                    "image": bring_image(sheet, folder, bundle)?, "imagewidth": size.width, "imageheight": size.height,
                    "x": crop.map(|it| it.min.x), "y": crop.map(|it| it.min.y),
                    "width": crop.map(|it| it.size().width), "height": crop.map(|it| it.size().height),
                }));
                tiles.first_mut().filter(|_| tileset.is_picture).unwrap_or(&mut own).append(&mut image);
                all.extend(tiles);
            }
            own.extend(node(json!({"tiles": all})));
            written.push(merged(own, tileset.foreign.as_deref()));
        }
        Ok(written)
    }
}

fn local_id(sheet: &Sheet, tile: Tile) -> Option<u32> {
    let on_sheet = || u32::from(tile.row) * sheet.tiles().width as u32 + u32::from(tile.column);
    sheet.pixels_of(tile).map(|_| sheet.tileset.member.map_or_else(on_sheet, |member| member.id))
}

/// The tiles that have a name or a picture, or of which anything else is said.
fn tiles(sheet: &Sheet, objects: &Objects<'_>) -> Vec<Node> {
    let (project, plain, tile_at) =
        (objects.project, TileInfo::default(), |at| Tile::new(sheet.tileset.id, at));
    // The slots of an imported sheet only stand for its Wang tiles.
    let is_own = sheet.tileset.foreign.is_none();
    let bound = project
        .rules
        .slots
        .values()
        .flatten()
        .filter(|tile| is_own && tile.tileset == sheet.tileset.id)
        .map(|tile| tile.at());
    let places: BTreeSet<_> = bound
        .chain(sheet.tileset.tiles.keys().copied())
        .chain(sheet.tileset.member.map(|_| Cell::ZERO))
        .collect();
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
        let own = json!({
            "id": local_id(sheet, tile)?, "type": project.tile_name(tile).filter(|_| is_own || !info.name.is_empty()),
            "properties": objects.properties(&fields),
            "objectgroup": (!info.shapes.is_empty()).then_some(group), "animation": frames.collect::<Vec<_>>(),
        });
        Some(merged(node(own), info.foreign.as_deref()))
    };
    places.into_iter().map(tile_at).filter_map(entry).collect()
}
