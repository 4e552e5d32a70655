//! LDtk's tilesets, and the tiles and pictures that are cut from them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::error::{Result, ensure, error};
use crate::field::Field;
use crate::formats::files::resolve;
use crate::formats::ldtk::kept::Kept;
use crate::formats::ldtk::schema::{Background, Definitions, TileRect, TilesetDef};
use crate::formats::ldtk::{TILE_DATA, columns_of};
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::tileset::{ImageSource, Member, Sheets, Tile, Tileset};

pub struct Numbered {
    pub tileset: Tileset,
    /// Columns and rows, as LDtk counts them.
    size: Size,
    /// By tile id.
    opaque: Vec<bool>,
    has_file: bool,
}

impl Numbered {
    pub fn place(&self, id: u32) -> Cell {
        let columns = self.size.width as u32;
        Cell::new((id % columns) as i32, (id / columns).min(Tile::MAX_INDEX.into()) as i32)
    }

    pub fn tile(&self, id: u32) -> Result<Tile> {
        ensure!((id as usize) < self.size.area(), "tile {id} lies beyond tileset \"{}\"", self.tileset.name);
        Ok(Tile::new(self.tileset.id, self.place(id)))
    }

    pub fn is_opaque(&self, id: u32) -> bool {
        self.opaque.get(id as usize).is_some_and(|&opaque| opaque)
    }
}

#[derive(Default)]
pub struct Atlas {
    /// Those that the project gets.
    pub tilesets: Vec<Tileset>,
    by_uid: HashMap<u32, Arc<Numbered>>,
}

impl Atlas {
    pub fn of(
        defs: &Definitions,
        raw: &Value,
        folder: &Path,
        kept: &mut Kept,
        report: &mut Vec<String>,
    ) -> Result<Self> {
        let mut atlas = Self::default();
        for (index, def) in defs.tilesets.iter().enumerate() {
            let numbered = numbered(def, folder, report)?;
            let mut members = raw["tilesets"][index].as_object().cloned().unwrap_or_default();
            members.retain(|key, _| !["cachedPixelData", "enumTags", "customData"].contains(&key.as_str()));
            if numbered.has_file {
                atlas.tilesets.push(numbered.tileset.clone());
                kept.tilesets.insert(numbered.tileset.id.to_string(), members);
            } else {
                kept.atlases.push(members);
            }
            atlas.by_uid.insert(def.uid, Arc::new(numbered));
        }
        Ok(atlas)
    }

    /// For a layer's tiles. One with no file joins the project as a missing image.
    pub fn sheet(&mut self, uid: u32, report: &mut Vec<String>) -> Result<Arc<Numbered>> {
        let sheet = self.by_uid.get(&uid).ok_or_else(|| error!("there is no tileset with uid {uid}"))?;
        if self.tilesets.iter().all(|known| known.id != sheet.tileset.id) {
            report.push(format!(
                "tileset \"{}\" has no file; it shows as stripes until it is relinked",
                sheet.tileset.name
            ));
            self.tilesets.push(sheet.tileset.clone());
        }
        Ok(sheet.clone())
    }

    pub fn rect_of(&self, uid: u32, id: u32) -> Option<TileRect> {
        let sheet = self.by_uid.get(&uid)?;
        let pixels = sheet.tileset.pixels_of(sheet.tile(id).ok()?.at());
        let src_rect =
            Some([pixels.min.x, pixels.min.y, pixels.size().width, pixels.size().height].map(|it| it as i16));
        Some(TileRect { tileset_uid: uid, src_rect, ..TileRect::default() })
    }

    /// A tile with its size or, for any other part of a sheet, a picture.
    pub fn sprite(&mut self, rect: TileRect) -> Option<(Tile, Size)> {
        let sheet = &self.by_uid.get(&rect.tileset_uid).filter(|sheet| sheet.has_file)?.tileset;
        let [x, y, width, height] = rect.src_rect.unwrap_or([rect.x, rect.y, rect.w, rect.h]).map(i32::from);
        let crop = Some(Rect::at(Cell::new(x, y), Size::new(width, height)))
            .filter(|it| !it.is_empty() && x.min(y) >= 0)?;
        let pitch = sheet.tile_size.width + sheet.spacing;
        let at = Cell::new((x - sheet.margin).max(0) / pitch, (y - sheet.margin).max(0) / pitch);
        if sheet.pixels_of(at) == crop && Tile::is_place(at) {
            return Some((Tile::new(sheet.id, at), crop.size()));
        }
        let id = Id::named(&format!("{} {crop:?}", sheet.id));
        if self.tilesets.iter().all(|known| known.id != id) {
            let members: Vec<_> = self.tilesets.iter().filter_map(|it| it.member).collect();
            let member = Member {
                collection: members.first().map_or(id, |it| it.collection),
                id: members.len() as u32,
            };
            let picture = Tileset::new(id, "entity sprites", sheet.image.clone(), sheet.tile_size);
            self.tilesets.push(Tileset {
                is_picture: true,
                crop: Some(crop),
                member: Some(member),
                ..picture
            });
        }
        Some((Tile::new(id, Cell::ZERO), crop.size()))
    }

    /// A level's background, cropped and stretched as LDtk shows it.
    pub fn background(
        &mut self,
        file: &str,
        place: &Background,
        folder: &Path,
        report: &mut Vec<String>,
    ) -> Result<Id> {
        let (path, [x, y, width, height]) = (resolve(file, folder)?, place.crop_rect);
        let pixels = |value: f64| i32::from(value.round() as i16);
        let crop = Rect::at(Cell::new(pixels(x), pixels(y)), Size::new(pixels(width), pixels(height)));
        let stretch =
            Size::new(pixels(width * place.scale[0]), pixels(height * place.scale[1])).max(Size::square(1));
        let id = Id::named(&format!("{file} {crop:?} {stretch}"));
        if self.tilesets.iter().all(|known| known.id != id) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let picture = Tileset::new(id, name, ImageSource::File(path), Size::square(64));
            if self.tilesets.iter().all(|known| known.image != picture.image) {
                report.extend(picture.image.load().err().map(missing));
            }
            self.tilesets.push(Tileset {
                is_picture: true,
                crop: Some(crop),
                stretch: Some(stretch),
                ..picture
            });
        }
        Ok(id)
    }
}

fn missing(problem: impl std::fmt::Display) -> String {
    format!("{problem}; it shows as stripes until it is relinked")
}

fn numbered(def: &TilesetDef, folder: &Path, report: &mut Vec<String>) -> Result<Numbered> {
    let file = def.rel_path.clone().unwrap_or_else(|| format!("{}.png", def.identifier));
    let id = Id::named(&format!("{} {} {file}", def.uid, def.identifier));
    let plain = Tileset::new(
        id,
        &def.identifier,
        ImageSource::File(resolve(&file, folder)?),
        Size::square(def.tile_grid_size),
    );
    let tileset = Tileset { margin: def.padding, spacing: def.spacing, ..plain };
    tileset.validate()?;
    let count =
        |pixels| columns_of(pixels, def.padding, def.tile_grid_size, def.spacing).min(Tile::MAX_INDEX.into());
    let columns =
        def.columns.filter(|it| (1..=Tile::MAX_INDEX).contains(it)).map_or(count(def.px_wid), i32::from);
    let mut sheet = Numbered {
        tileset,
        size: Size::new(columns, count(def.px_hei)),
        opaque: Vec::new(),
        has_file: def.rel_path.is_some(),
    };
    let sheets = Sheets::load(std::slice::from_ref(&sheet.tileset));
    let (pixels, problem) =
        (sheets.iter().find(|it| it.problem.is_none()), sheets.iter().find_map(|it| it.problem.as_ref()));
    report.extend(problem.filter(|_| sheet.has_file).map(missing));
    sheet.opaque = match (&def.cached_pixel_data.opaque_tiles, pixels) {
        (Some(text), _) => text.bytes().map(|letter| letter == b'1').collect(),
        (None, Some(pixels)) => {
            let rows = Size::new(columns, pixels.tiles().height.min(sheet.size.height));
            rows.rect().cells().map(|at| pixels.is_opaque(Tile::new(id, at))).collect()
        }
        (None, None) => Vec::new(),
    };
    let tags = def
        .enum_tags
        .iter()
        .flat_map(|tag| tag.tile_ids.iter().map(|&id| (id, tag.enum_value_id.as_str(), Field::Bool(true))));
    let data = def.custom_data.iter().map(|it| (it.tile_id, TILE_DATA, Field::Text(it.data.clone())));
    for (id, name, field) in tags.chain(data).filter(|it| !it.1.is_empty()) {
        let at = sheet.place(id);
        Arc::make_mut(&mut sheet.tileset.tiles).entry(at).or_default().fields.insert(name.into(), field);
    }
    Ok(sheet)
}
