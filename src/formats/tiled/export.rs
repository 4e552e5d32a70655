//! A flattened level as a Tiled map, with the images that it needs.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Content, FLIP_BITS, Layer, Map, NamedTile, Object, Property, Tileset};
use crate::error::Result;
use crate::formats::files::{file_name_from, folder_of, reference};
use crate::formats::{Bundle, encode_png};
use crate::grid::{Cell, Size};
use crate::id::Id;
use crate::names::unused;
use crate::project::{Document, Field};
use crate::rules::RuleSet;
use crate::scene::{self, Flat};
use crate::tileset::{Flips, ImageSource, Sheet, Sheets, Tile};

impl Map {
    pub fn of(
        document: &Document,
        flat: &Flat,
        sheets: &Sheets,
        path: &Path,
        bundle: &mut Bundle,
    ) -> Result<Self> {
        let folder = folder_of(path)?;
        let mut numbering = Numbering { sheets, first_gids: HashMap::new(), next_object: 1 };
        let mut tilesets: Vec<Tileset> = Vec::new();
        let mut firstgid = 1;
        for sheet in sheets.iter().filter(|sheet| sheet.problem.is_none() && sheet.tiles().area() > 0) {
            numbering.first_gids.insert(sheet.tileset.id, firstgid);
            tilesets.push(Tileset {
                firstgid,
                // Phaser binds images by this name.
                name: unused(&sheet.tileset.name, |name| tilesets.iter().any(|other| other.name == name)),
                tilewidth: sheet.tileset.tile_size.width,
                tileheight: sheet.tileset.tile_size.height,
                spacing: sheet.tileset.spacing,
                margin: sheet.tileset.margin,
                tilecount: sheet.tiles().area() as u32,
                columns: sheet.tiles().width,
                image: bring_image(sheet, &folder, bundle)?,
                imagewidth: sheet.image_size().width,
                imageheight: sheet.image_size().height,
                tiles: named_tiles(sheet, &document.project().rules),
            });
            firstgid += sheet.tiles().area() as u32;
        }
        let layer = |(plane, id): (&scene::Plane, usize)| Layer {
            id,
            name: plane.name.clone(),
            x: 0,
            y: 0,
            visible: plane.visible,
            opacity: plane.opacity,
            offsetx: plane.offset.x,
            offsety: plane.offset.y,
            content: numbering.content(&plane.content, flat),
        };
        let layers: Vec<_> = flat.planes.iter().zip(1..).map(layer).collect();
        Ok(Self {
            r#type: "map",
            version: "1.10",
            orientation: "orthogonal",
            renderorder: "right-down",
            width: flat.size.width,
            height: flat.size.height,
            tilewidth: flat.cell_size.width,
            tileheight: flat.cell_size.height,
            infinite: false,
            nextlayerid: layers.len() + 1,
            nextobjectid: numbering.next_object,
            tilesets,
            layers,
        })
    }
}

/// An image already in the export's folder is used where it lies. A copy has the tileset's id in its name,
/// which keeps it from overwriting anybody's file and stays the same from one export to the next.
fn bring_image(sheet: &Sheet, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    let tileset = &sheet.tileset;
    if let ImageSource::File(path) = &tileset.image
        && path.starts_with(folder)
        && !tileset.is_derived()
    {
        return reference(path, folder);
    }
    let Size { width, height } = tileset.tile_size;
    let size = if tileset.is_derived() { format!("-{width}x{height}") } else { String::new() };
    let name = format!("{}-{}{size}.png", file_name_from(&tileset.name), tileset.id);
    let (path, bytes) = (folder.join(&name), encode_png(&sheet.image)?);
    if std::fs::read(&path).ok().as_ref() != Some(&bytes) {
        bundle.add(path, bytes);
    }
    Ok(name)
}

fn local_id(sheet: &Sheet, tile: Tile) -> Option<u32> {
    sheet.pixels_of(tile).map(|_| u32::from(tile.row) * sheet.tiles().width as u32 + u32::from(tile.column))
}

fn named_tiles(sheet: &Sheet, rules: &RuleSet) -> Vec<NamedTile> {
    let mut names = BTreeMap::new();
    for (name, tile) in &rules.slots {
        if let Some(id) =
            tile.filter(|tile| tile.tileset == sheet.tileset.id).and_then(|tile| local_id(sheet, tile))
        {
            names.entry(id).or_insert(name);
        }
    }
    names.into_iter().map(|(id, name)| NamedTile { id, r#type: name.clone() }).collect()
}

struct Numbering<'a> {
    sheets: &'a Sheets,
    first_gids: HashMap<Id, u32>,
    next_object: usize,
}

impl Numbering<'_> {
    fn gid(&self, tile: Tile) -> Option<u32> {
        let gid = self.first_gids.get(&tile.tileset)? + local_id(self.sheets.get(tile.tileset)?, tile)?;
        Some(FLIP_BITS.iter().filter(|flip| tile.flips.has(flip.0)).fold(gid, |gid, flip| gid | flip.1))
    }

    fn content(&mut self, content: &scene::Content, flat: &Flat) -> Content {
        match content {
            scene::Content::Tiles { grid, palette } => {
                let gids: Vec<_> =
                    palette.iter().map(|tile| tile.and_then(|tile| self.gid(tile)).unwrap_or(0)).collect();
                let data = flat.size.rect().cells().map(|cell| gids[usize::from(grid.get(cell))]).collect();
                Content::TileLayer { width: flat.size.width, height: flat.size.height, data }
            }
            scene::Content::Objects(objects) => {
                let objects = objects.iter().map(|object| self.object(object, flat.cell_size)).collect();
                Content::ObjectGroup { draworder: "index", objects }
            }
        }
    }

    fn object(&mut self, object: &scene::Object, cell_size: Size) -> Object {
        let kind = object.entity.as_ref().map(|entity| entity.kind.clone()).unwrap_or_default();
        let drawn = object.tile.and_then(|tile| Some((tile, self.sheets.locate(tile)?.1.size())));
        let (gid, corner, size, rotation) = match drawn {
            // Engines read only the two mirror bits of an object, so a swap of x and y becomes a turn.
            Some((tile, size)) if tile.flips.has(Flips::DIAGONAL) => {
                let turned_back = (0..3).fold(tile, |tile, _| tile.flipped(Flips::CLOCKWISE));
                (self.gid(turned_back), object.foot - Cell::new(0, size.width), size, 90)
            }
            Some((tile, size)) => (self.gid(tile), object.foot, size, 0),
            None => (None, object.foot - Cell::new(0, cell_size.height), cell_size, 0),
        };
        self.next_object += 1;
        Object {
            id: self.next_object - 1,
            name: kind.clone(),
            r#type: kind,
            gid,
            x: corner.x,
            y: corner.y,
            width: size.width,
            height: size.height,
            rotation,
            visible: gid.is_some(),
            properties: object.entity.iter().flat_map(|entity| &entity.fields).map(property).collect(),
        }
    }
}

fn property((name, field): (&String, &Field)) -> Property {
    let (r#type, value) = match field {
        Field::Bool(value) => ("bool", (*value).into()),
        Field::Integer(value) => ("int", (*value).into()),
        Field::Float(value) => ("float", (*value).into()),
        Field::Text(value) => ("string", value.as_str().into()),
    };
    Property { name: name.clone(), r#type, value }
}
