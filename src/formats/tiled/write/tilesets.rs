//! Writes tilesets as Tiled has them.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::foreign::with_foreign;
use super::numbering::{NumberedTileset, TileIds};
use super::objects::outline_members;
use super::properties::PropertyWriter;
use crate::error::Result;
use crate::field::Field;
use crate::formats::shared::{Bundle, bring_image};
use crate::formats::tiled::node::{Node, has_text, node};
use crate::grid::{Cell, Outline, PixelOffset, PixelSize, PixelUnit};
use crate::names::unused;
use crate::project::Project;
use crate::tileset::{Sheet, Tile, TileInfo, Tileset};

pub struct TilesetWriter<'a> {
    pub project: &'a Project,
    pub tile_ids: &'a TileIds<'a>,
    pub properties: PropertyWriter<'a>,
    pub folder: &'a Path,
}

impl TilesetWriter<'_> {
    /// The images go into `bundle`.
    pub fn write_all(&self, bundle: &mut Bundle) -> Result<Vec<Node>> {
        let mut written = Vec::new();
        for numbered in self.tile_ids.tilesets() {
            let name = unused_tileset_name(&numbered.tileset.name, &written);
            written.push(self.write(numbered, &name, bundle)?);
        }
        Ok(written)
    }

    fn write(&self, numbered: &NumberedTileset, name: &str, bundle: &mut Bundle) -> Result<Node> {
        let NumberedTileset { tileset, first_gid, sheets } = numbered;
        let layout = tileset.layout();
        let largest = sheets.iter().map(|sheet| sheet.tile_size()).fold(PixelSize::zero(), PixelSize::max);
        let offset = tileset.offset;
        let mut written = node(json!({
            "firstgid": first_gid,
            "name": name,
            "tilewidth": largest.width,
            "tileheight": largest.height,
            "spacing": layout.map_or(0, |layout| layout.spacing),
            "margin": layout.map_or(0, |layout| layout.margin),
            "tileoffset": (offset != PixelOffset::zero()).then(|| json!({"x": offset.x, "y": offset.y})),
            "tilecount": sheets.iter().map(|sheet| sheet.size_in_tiles().area()).sum::<usize>(),
            "columns": if layout.is_some() { sheets[0].size_in_tiles().width } else { 0 },
        }));
        let mut tiles = Vec::new();
        for sheet in sheets {
            let image = self.image_members(sheet, bundle)?;
            if sheet.is_picture() {
                let mut tile = self.write_tile(tileset, sheet.tile_at(Cell::ZERO)).unwrap_or_default();
                tile.extend(image);
                tiles.push(tile);
            } else {
                written.extend(image);
                let described = self.described_tiles(tileset).into_iter().map(|at| sheet.tile_at(at));
                tiles.extend(described.filter_map(|tile| self.write_tile(tileset, tile)));
            }
        }
        written.extend(node(json!({"tiles": tiles})));
        Ok(with_foreign(written, &tileset.foreign))
    }

    fn image_members(&self, sheet: &Sheet, bundle: &mut Bundle) -> Result<Node> {
        let size = sheet.image_size();
        let image = bring_image(sheet, self.folder, bundle)?;
        let mut members = node(json!({"image": image, "imagewidth": size.width, "imageheight": size.height}));
        if let Some(crop) = sheet.crop() {
            members.extend(node(
                json!({"x": crop.min.x, "y": crop.min.y, "width": crop.width(), "height": crop.height()}),
            ));
        }
        Ok(members)
    }

    /// The tiles of a sheet that have a name or any other setting.
    fn described_tiles(&self, tileset: &Tileset) -> BTreeSet<Cell> {
        let mut places: BTreeSet<_> = tileset.tiles.keys().copied().collect();
        if slots_name_tiles(tileset) {
            let bound = self.project.rules.slots.tiles().filter(|tile| tile.tileset == tileset.id);
            places.extend(bound.map(Tile::at));
        }
        places
    }

    /// A tile that lies beyond its sheet is not written.
    fn write_tile(&self, tileset: &Tileset, tile: Tile) -> Option<Node> {
        let id = self.tile_ids.local_id(tile)?;
        let plain = TileInfo::default();
        let info = self.project.tile_info(tile).unwrap_or(&plain);
        let has_name = slots_name_tiles(tileset) || !info.name.is_empty();
        let mut fields = info.fields.clone();
        if info.solid {
            fields.insert("solid".into(), Field::Bool(true));
        }
        let mut frames = Vec::new();
        for frame in &info.animation {
            if let Some(shown) = self.tile_ids.local_id(Tile::new(tile.tileset, frame.at)) {
                frames.push(json!({"tileid": shown, "duration": frame.milliseconds}));
            }
        }
        let written = node(json!({
            "id": id,
            "type": if has_name { self.project.tile_name(tile) } else { None },
            "properties": self.properties.write(&fields),
            "objectgroup": (!info.shapes.is_empty()).then(|| shape_group(&info.shapes)),
            "animation": frames,
        }));
        Some(with_foreign(written, &info.foreign))
    }
}

/// The slots of an imported tileset only stand for its Wang tiles, so their names are not written.
fn slots_name_tiles(tileset: &Tileset) -> bool {
    !tileset.foreign.is_some()
}

/// Phaser binds images by the tileset's name, so no two may share one.
pub fn unused_tileset_name(wanted: &str, others: &[Node]) -> String {
    unused(wanted, |name| others.iter().any(|other| has_text(other, "name", name)))
}

fn shape_group(shapes: &[Outline<PixelUnit>]) -> Value {
    let mut objects = Vec::new();
    for (outline, id) in shapes.iter().zip(1..) {
        let mut object = node(json!({"id": id, "name": "", "type": "", "visible": true}));
        object.extend(outline_members(outline));
        objects.push(object);
    }
    collision_group(&objects)
}

/// The object layer that holds a tile's collision shapes.
pub fn collision_group(objects: &[Node]) -> Value {
    json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "objects": objects})
}
