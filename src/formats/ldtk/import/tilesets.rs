//! LDtk's tilesets, and the sprites and backgrounds that are cut from images.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use crate::error::{Error, Result, ensure, error};
use crate::field::{Field, TileBlock};
use crate::formats::ldtk::conventions::{TILE_DATA, tiles_along};
use crate::formats::ldtk::metadata::Metadata;
use crate::formats::ldtk::pixel_data::PixelData;
use crate::formats::ldtk::schema::{Background, Definitions, TileRect, TilesetDef};
use crate::formats::shared::{Report, resolve};
use crate::grid::{Cell, Pixel, PixelRect, PixelSize, Rect, Size, size_text};
use crate::id::TilesetId;
use crate::tileset::{ImageSource, Images, Picture, SheetLayout, Sheets, Tile, Tileset};

const BACKGROUND_PLACEHOLDER: PixelSize = PixelSize::new(64, 64);
/// An export makes these members of a tileset anew, so they are not metadata.
const REBUILT_MEMBERS: [&str; 3] = ["cachedPixelData", "enumTags", "customData"];

/// A sheet whose tiles have LDtk's ids, which count through its rows.
pub struct NumberedSheet {
    pub tileset: Tileset,
    pub layout: SheetLayout,
    /// The columns and rows, as LDtk counts them.
    size: Size,
    /// A 1 for each tile that hides all beneath it.
    opaque_digits: String,
    has_file: bool,
}

/// A tile that an entity is drawn with.
#[derive(Clone, Copy, PartialEq)]
pub struct SpriteTile {
    pub tile: Tile,
    pub size: PixelSize,
}

#[derive(Default)]
pub struct Tilesets {
    /// The tilesets that the project gets.
    used: Vec<Tileset>,
    by_uid: HashMap<u32, Arc<NumberedSheet>>,
    /// The picture for each part of a sheet that is a sprite but not one whole tile. They make one collection.
    cut_sprites: HashMap<(TilesetId, PixelRect), Tile>,
    /// The size of each background image that has been read, unless that failed.
    background_sizes: HashMap<ImageSource, Option<PixelSize>>,
}

impl Tilesets {
    /// `raw_defs` is the JSON that `defs` was read from.
    pub fn of(
        defs: &Definitions,
        raw_defs: &Value,
        folder: &Path,
        metadata: &mut Metadata,
        report: &mut Report,
    ) -> Result<Self> {
        let mut tilesets = Self::default();
        for (index, def) in defs.tilesets.iter().enumerate() {
            let sheet = NumberedSheet::of(def, folder, report)?;
            let mut members = raw_defs["tilesets"][index].as_object().cloned().unwrap_or_default();
            members.retain(|key, _| !REBUILT_MEMBERS.contains(&key.as_str()));
            if sheet.has_file {
                tilesets.used.push(sheet.tileset.clone());
            } else {
                metadata.atlases.push(members.clone());
            }
            metadata.set_tileset(sheet.tileset.id, members);
            if sheet.opaque_digits.contains('1') {
                metadata.opaque_tiles.insert(def.uid, sheet.opaque_digits.clone());
            }
            tilesets.by_uid.insert(def.uid, Arc::new(sheet));
        }
        Ok(tilesets)
    }

    pub fn into_used(self) -> Vec<Tileset> {
        self.used
    }

    fn is_used(&self, id: TilesetId) -> bool {
        self.used.iter().any(|tileset| tileset.id == id)
    }

    /// The sheet for a layer's tiles. One that has no file joins the project as a missing image.
    pub fn use_sheet(&mut self, uid: u32, report: &mut Report) -> Result<Arc<NumberedSheet>> {
        let sheet = self.by_uid.get(&uid).ok_or_else(|| error!("there is no tileset with uid {uid}"))?;
        if !self.is_used(sheet.tileset.id) {
            let name = &sheet.tileset.name;
            report.note(format!("tileset \"{name}\" has no file; it shows as stripes until it is relinked"));
            self.used.push(sheet.tileset.clone());
        }
        Ok(sheet.clone())
    }

    /// The tile size of a sheet that has a file.
    pub fn tile_size_of(&self, uid: u32) -> Option<PixelSize> {
        self.by_uid.get(&uid).filter(|sheet| sheet.has_file).map(|sheet| sheet.layout.tile_size)
    }

    /// The rectangle of a tile, for the oldest files, which give only its id.
    pub fn rect_of(&self, tileset_uid: u32, tile_id: u32) -> Option<TileRect> {
        let sheet = self.by_uid.get(&tileset_uid)?;
        let pixels = sheet.layout.pixels_of(sheet.tile(tile_id).ok()?.at());
        let numbers = [pixels.min.x, pixels.min.y, pixels.width(), pixels.height()];
        Some(TileRect {
            tileset_uid,
            src_rect: Some(numbers.map(|number| number as i16)),
            ..TileRect::default()
        })
    }

    /// The tiles under some pixels of a sheet, which are given by their x, y, width and height.
    pub fn block(&self, tileset_uid: u32, pixels: [u16; 4]) -> Option<TileBlock> {
        let sheet = self.by_uid.get(&tileset_uid)?;
        let [x, y, width, height] = pixels.map(i32::from);
        let last = Pixel::new(x + width.max(1) - 1, y + height.max(1) - 1);
        let cells = Rect::spanning(sheet.place_under(Pixel::new(x, y)), sheet.place_under(last));
        Some(TileBlock { tileset: sheet.tileset.id, cells }).filter(|block| block.fits_on_a_sheet())
    }

    /// Returns the tile that `rect` covers exactly, or else adds a cropped picture.
    pub fn sprite(&mut self, rect: TileRect) -> Option<SpriteTile> {
        let sheet = self.by_uid.get(&rect.tileset_uid)?.clone();
        let [x, y, width, height] = rect.src_rect.unwrap_or([rect.x, rect.y, rect.w, rect.h]).map(i32::from);
        let size = PixelSize::new(width, height);
        if !sheet.has_file || size.is_empty() || x < 0 || y < 0 {
            return None;
        }
        let crop = PixelRect::from_origin_and_size(Pixel::new(x, y), size);
        let tile = sheet.tile_with_pixels(crop).unwrap_or_else(|| self.cut_sprite(&sheet, crop));
        Some(SpriteTile { tile, size })
    }

    fn cut_sprite(&mut self, sheet: &NumberedSheet, crop: PixelRect) -> Tile {
        let key = (sheet.tileset.id, crop);
        if let Some(&tile) = self.cut_sprites.get(&key) {
            return tile;
        }
        let number = self.cut_sprites.len() as u32;
        let picture =
            Picture { crop: Some(crop), ..Picture::new(sheet.layout.image.clone(), sheet.layout.tile_size) };
        // All cut sprites go in one collection, whose id follows from the first of them.
        let found = self.used.iter().position(|tileset| matches!(tileset.images, Images::Collection(_)));
        let index = found.unwrap_or(self.used.len());
        if found.is_none() {
            let id = TilesetId::named(&format!("{} {}", sheet.tileset.id, crop_text(crop)));
            self.used.push(Tileset::new(id, "entity sprites", Images::Collection(Arc::default())));
        }
        let collection = &mut self.used[index];
        if let Images::Collection(pictures) = &mut collection.images {
            Arc::make_mut(pictures).insert(number, picture);
        }
        let tile = Tile::of_picture(collection.id, number);
        self.cut_sprites.insert(key, tile);
        tile
    }

    /// The picture for a level's background, cropped and stretched as LDtk shows it, and the whole image's size.
    pub fn background(
        &mut self,
        file: &str,
        background: &Background,
        folder: &Path,
        report: &mut Report,
    ) -> Result<(TilesetId, Option<PixelSize>)> {
        let path = resolve(file, folder)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let image = ImageSource::File(path);
        let size = *self.background_sizes.entry(image.clone()).or_insert_with(|| {
            let pixels = image.load().inspect_err(|problem| note_missing_image(problem, report)).ok()?;
            Some(crate::tileset::size_of(&pixels))
        });
        let [x, y, width, height] = background.crop_rect;
        let [scale_x, scale_y] = background.scale;
        let whole = |pixels: f64| i32::from(pixels.round() as i16);
        let corner = Pixel::new(whole(x), whole(y));
        let crop = PixelRect::from_origin_and_size(corner, PixelSize::new(whole(width), whole(height)));
        let stretch =
            PixelSize::new(whole(width * scale_x), whole(height * scale_y)).max(PixelSize::splat(1));
        let id = TilesetId::named(&format!("{file} {} {}", crop_text(crop), size_text(stretch)));
        if self.is_used(id) {
            return Ok((id, size));
        }
        let picture = Picture {
            crop: Some(crop),
            stretch: Some(stretch),
            ..Picture::new(image, BACKGROUND_PLACEHOLDER)
        };
        self.used.push(Tileset::new(id, name, Images::Picture(picture)));
        Ok((id, size))
    }
}

/// The text that a picture's id is hashed from. Exported images have the id in their names, so it must not change.
fn crop_text(PixelRect { min, max }: PixelRect) -> String {
    format!(
        "Rect {{ min: Cell {{ y: {}, x: {} }}, max: Cell {{ y: {}, x: {} }} }}",
        min.y, min.x, max.y, max.x
    )
}

fn note_missing_image(problem: &Error, report: &mut Report) {
    report.note(format!("{problem}; it shows as stripes until it is relinked"));
}

impl NumberedSheet {
    fn of(def: &TilesetDef, folder: &Path, report: &mut Report) -> Result<Self> {
        let file = def.rel_path.clone().unwrap_or_else(|| format!("{}.png", def.identifier));
        let id = TilesetId::named(&format!("{} {} {file}", def.uid, def.identifier));
        let image = ImageSource::File(resolve(&file, folder)?);
        let layout = SheetLayout {
            margin: def.padding,
            spacing: def.spacing,
            ..SheetLayout::new(image, PixelSize::splat(def.tile_grid_size))
        };
        let tileset = Tileset::new(id, &def.identifier, Images::Sheet(layout.clone()));
        tileset.validate()?;
        let mut sheet = Self {
            tileset,
            layout,
            size: size_of(def),
            opaque_digits: String::new(),
            has_file: def.rel_path.is_some(),
        };

        let decoded = Sheets::load(std::slice::from_ref(&sheet.tileset));
        let problem = decoded.first_of(id).and_then(|pixels| pixels.problem.as_ref());
        if let Some(problem) = problem
            && sheet.has_file
        {
            note_missing_image(problem, report);
        }
        if let Some(digits) = &def.cached_pixel_data.opaque_tiles {
            sheet.opaque_digits.clone_from(digits);
        } else if let (Some(pixels), None) = (decoded.first_of(id), problem) {
            // The stated size may be far beyond the image's.
            let rows = sheet.size.height.min(pixels.size_in_tiles().height + 1);
            let tiles = Size::new(sheet.size.width, rows);
            sheet.opaque_digits = PixelData::of(&pixels.image, &sheet.layout, tiles).opaque_tiles;
        }

        for tag in def.enum_tags.iter().filter(|tag| !tag.enum_value_id.is_empty()) {
            for &tile_id in &tag.tile_ids {
                sheet.set_tile_field(tile_id, &tag.enum_value_id, Field::Bool(true));
            }
        }
        for custom in &def.custom_data {
            sheet.set_tile_field(custom.tile_id, TILE_DATA, Field::Text(custom.data.clone()));
        }
        Ok(sheet)
    }

    fn set_tile_field(&mut self, tile_id: u32, name: &str, value: Field) {
        let at = self.place(tile_id);
        Arc::make_mut(&mut self.tileset.tiles).entry(at).or_default().fields.insert(name.into(), value);
    }

    /// The column and row of a tile.
    pub fn place(&self, id: u32) -> Cell {
        let columns = self.size.width as u32;
        Cell::new((id % columns) as i32, (id / columns).min(Tile::MAX_INDEX.into()) as i32)
    }

    pub fn tile(&self, id: u32) -> Result<Tile> {
        ensure!((id as usize) < self.size.area(), "tile {id} lies beyond tileset \"{}\"", self.tileset.name);
        Ok(Tile::new(self.tileset.id, self.place(id)))
    }

    pub fn is_opaque(&self, id: u32) -> bool {
        self.opaque_digits.as_bytes().get(id as usize) == Some(&b'1')
    }

    fn place_under(&self, pixel: Pixel) -> Cell {
        let SheetLayout { tile_size, margin, spacing, .. } = self.layout;
        let index = |pixel: i32| (pixel - margin).max(0) / (tile_size.width + spacing);
        Cell::new(index(pixel.x), index(pixel.y))
    }

    /// The tile that is exactly this part of the image, if there is one.
    fn tile_with_pixels(&self, pixels: PixelRect) -> Option<Tile> {
        let at = self.place_under(pixels.min);
        (self.layout.pixels_of(at) == pixels && Tile::is_place(at)).then(|| Tile::new(self.tileset.id, at))
    }
}

/// The columns and rows of a tileset. The oldest files do not state its columns.
fn size_of(def: &TilesetDef) -> Size {
    let count = |pixels| {
        tiles_along(pixels, def.padding, def.tile_grid_size, def.spacing).min(Tile::MAX_INDEX.into())
    };
    let stated_columns = def.columns.filter(|columns| (1..=Tile::MAX_INDEX).contains(columns));
    Size::new(stated_columns.map_or(count(def.px_wid), i32::from), count(def.px_hei))
}
