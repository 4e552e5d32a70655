//! Tilesets as LDtk has them: square tiles that can be mirrored but not turned. For the rest, an image is made.

use std::path::Path;

use image::RgbaImage;
use serde_json::{Value, json};

use super::Exporter;
use crate::error::{Result, ensure};
use crate::field::Field;
use crate::foreign::Members;
use crate::formats::files::{add_image, bring_image};
use crate::formats::ldtk::schema::{CustomData, EnumTag};
use crate::formats::ldtk::{TILE_DATA, columns_of};
use crate::formats::{Bundle, file_name_from};
use crate::grid::{Cell, Rect, Size};
use crate::names::unused;
use crate::tileset::{Flips, MAX_IMAGE_SIDE, Sheet, Sheets, Tile, TileInfo, Tileset};

/// One of LDtk's tilesets.
pub struct Entry {
    pub uid: u32,
    pub file: String,
    /// With square tiles, and the image that the file has.
    pub sheet: Sheet,
    /// The flips that are in its pixels, if it is made.
    baked: Option<Flips>,
    pub columns: i32,
}

impl Entry {
    pub fn id(&self, at: Cell) -> u32 {
        (at.y * self.columns + at.x) as u32
    }

    /// How far the top-left corner of a tile is from that of the cell that it stands on.
    pub fn shift(&self, grid: i32) -> Cell {
        let tileset = &self.sheet.tileset;
        tileset.offset + Cell::new(0, grid - tileset.tile_size.height)
    }
}

pub struct Atlas<'a> {
    pub sheets: &'a Sheets,
    folder: &'a Path,
    bundle: &'a mut Bundle,
    pub entries: Vec<Entry>,
}

pub fn is_regular(tileset: &Tileset) -> bool {
    !tileset.is_picture && tileset.tile_size.width == tileset.tile_size.height
}

impl<'a> Atlas<'a> {
    pub fn new(sheets: &'a Sheets, folder: &'a Path, bundle: &'a mut Bundle) -> Self {
        Self { sheets, folder, bundle, entries: Vec::new() }
    }

    pub fn bring(&mut self, sheet: &Sheet) -> Result<String> {
        sheet.problem.clone().map_or_else(|| bring_image(sheet, self.folder, self.bundle), Err)
    }
}

/// Each tile flipped, in the bottom-left corner of a square.
fn remade(sheet: &Sheet, flips: Flips) -> Result<Sheet> {
    let (size, tiles) = (flips.turn_size(sheet.tileset.tile_size), sheet.tiles());
    let square = Size::square(size.width.max(size.height));
    let whole = square.scale(tiles.rect().max);
    ensure!(
        whole.reach() <= MAX_IMAGE_SIDE as i32,
        "with square tiles, \"{}\" would be over the limit of {MAX_IMAGE_SIDE} pixels",
        sheet.tileset.name
    );
    let mut image = RgbaImage::new(whole.x as u32, whole.y as u32);
    for (at, pixel) in tiles.rect().cells().flat_map(|at| size.rect().cells().map(move |pixel| (at, pixel))) {
        let from = sheet.tileset.pixels_of(at).min + flips.source_of(pixel, size);
        let to = square.scale(at) + pixel + Cell::new(0, square.height - size.height);
        image[(to.x as u32, to.y as u32)] = sheet.image[(from.x as u32, from.y as u32)];
    }
    let tileset = Tileset {
        tile_size: square,
        margin: 0,
        spacing: 0,
        is_picture: false,
        crop: None,
        ..sheet.tileset.clone()
    };
    Ok(Sheet { tileset, image: image.into(), problem: None })
}

impl Exporter<'_> {
    /// The designer's sheets go along whether they are used or not.
    pub(super) fn add_own_sheets(&mut self) -> Result<()> {
        for (index, atlas) in self.kept.atlases.iter().enumerate() {
            self.uids.of(format!("atlas {index}"), Some(atlas));
        }
        let own = self
            .atlas
            .sheets
            .iter()
            .filter(|it| it.problem.is_none() && is_regular(&it.tileset) && !it.tileset.is_builtin());
        own.into_iter().try_for_each(|sheet| self.entry(Tile::new(sheet.tileset.id, Cell::ZERO)).map(drop))
    }

    /// The index of the entry that has a tile, and the flips that are left to LDtk.
    pub(super) fn entry(&mut self, tile: Tile) -> Result<Option<(usize, Flips)>> {
        let Some((sheet, _)) = self.atlas.sheets.locate(tile) else {
            self.report.note("left out tiles that lie beyond their sheet");
            return Ok(None);
        };
        let (baked, left) = match (is_regular(&sheet.tileset), tile.flips.has(Flips::DIAGONAL)) {
            (true, false) => (None, tile.flips),
            (true, true) => (Some(Flips::DIAGONAL), Flips::from_bits(tile.flips.bits() & 3)),
            (false, _) => (Some(tile.flips), Flips::NONE),
        };
        let known =
            self.atlas.entries.iter().position(|it| (it.sheet.tileset.id, it.baked) == (tile.tileset, baked));
        if let Some(index) = known {
            return Ok(Some((index, left)));
        }
        sheet.problem.clone().map_or(Ok(()), Err)?;
        let id = sheet.tileset.id.to_string();
        let (file, sheet) = if let Some(flips) = baked {
            self.report.note("LDtk has only square tiles, and cannot turn them, so other tiles come from images made for it");
            let (sheet, stem) = (
                remade(sheet, flips)?,
                format!("{}-{id}-{}", file_name_from(&sheet.tileset.name), flips.bits()),
            );
            (add_image(&stem, &sheet.image, self.atlas.folder, self.atlas.bundle)?, sheet)
        } else {
            (self.atlas.bring(sheet)?, sheet.clone())
        };
        let uid = self
            .uids
            .of(format!("tileset {id} {baked:?}"), self.kept.tilesets.get(&id).filter(|_| baked.is_none()));
        let Tileset { margin, spacing, tile_size, .. } = sheet.tileset;
        let columns = columns_of(sheet.image_size().width, margin, tile_size.width, spacing);
        self.atlas.entries.push(Entry { uid, file, sheet, baked, columns });
        Ok(Some((self.atlas.entries.len() - 1, left)))
    }

    /// An entity's picture, which LDtk cannot mirror.
    pub(super) fn tile_rect(&mut self, tile: Tile) -> Result<Value> {
        let Some((sheet, pixels)) = self.atlas.sheets.locate(tile) else { return Ok(Value::Null) };
        let rect = |uid: u32, pixels: Rect| json!({"tilesetUid": uid, "x": pixels.min.x, "y": pixels.min.y, "w": pixels.size().width, "h": pixels.size().height});
        let has_pixels =
            |it: &&Entry| it.baked.is_none() && std::sync::Arc::ptr_eq(&it.sheet.image, &sheet.image);
        if let Some(entry) = self.atlas.entries.iter().find(has_pixels).filter(|_| tile.flips == Flips::NONE)
        {
            return Ok(rect(entry.uid, pixels));
        }
        let Some((index, left)) = self.entry(tile)? else { return Ok(Value::Null) };
        if left != Flips::NONE {
            self.report.note("entities are no longer mirrored");
        }
        let (entry, size) = (&self.atlas.entries[index], tile.flips.turn_size(pixels.size()));
        let square = entry.sheet.tileset.pixels_of(tile.at());
        Ok(rect(entry.uid, Rect::at(Cell::new(square.min.x, square.max.y - size.height), size)))
    }

    pub(super) fn tileset_defs(&mut self) -> Vec<Members> {
        let mut defs: Vec<_> =
            self.kept.atlases.iter().map(|kept| self.object("atlas", Some(kept), Value::Null)).collect();
        for entry in &self.atlas.entries {
            let (tileset, size) = (&entry.sheet.tileset, entry.sheet.image_size());
            if tileset.tiles.values().any(|info| !info.animation.is_empty() || !info.shapes.is_empty()) {
                self.report.note(format!(
                    "the animations and collision shapes of \"{}\" are left out",
                    tileset.name
                ));
            }
            let mut kept = self
                .kept
                .tilesets
                .get(&tileset.id.to_string())
                .filter(|_| entry.baked.is_none())
                .cloned()
                .unwrap_or_default();
            kept.retain(|key, _| {
                key != "savedSelections"
                    || self.kept.tilesets[&tileset.id.to_string()].get("pxWid") == Some(&size.width.into())
            });
            let source = self.kept.enums.iter().find(|(_, def)| {
                def.get("uid").is_some_and(|uid| Some(uid) == kept.get("tagsSourceEnumUid"))
            });
            let tags =
                source.and_then(|(name, _)| self.project.enums.get(name)).map_or(&[][..], Vec::as_slice);
            let tag = |name: &String| {
                let tagged = tileset
                    .tiles
                    .iter()
                    .filter(|(_, info)| info.fields.get(name) == Some(&Field::Bool(true)));
                EnumTag {
                    enum_value_id: name.clone(),
                    tile_ids: tagged.map(|(&at, _)| entry.id(at)).collect(),
                }
            };
            let data = tileset.tiles.iter().filter_map(|(&at, info)| {
                Some(CustomData { tile_id: entry.id(at), data: custom_data(info, tags)? })
            });
            let rows = columns_of(size.height, tileset.margin, tileset.tile_size.width, tileset.spacing);
            let opaque = Size::new(entry.columns, rows)
                .rect()
                .cells()
                .map(|at| if entry.sheet.is_opaque(Tile::new(tileset.id, at)) { '1' } else { '0' });
            let own = json!({
                "__cWid": entry.columns, "__cHei": rows, "uid": entry.uid, "relPath": entry.file, "embedAtlas": null,
                "identifier": unused(&tileset.name, |name| defs.iter().any(|def| def["identifier"] == name)),
                "pxWid": size.width, "pxHei": size.height, "tileGridSize": tileset.tile_size.width, "spacing": tileset.spacing,
                "padding": tileset.margin, "enumTags": tags.iter().map(tag).collect::<Vec<_>>(), "customData": data.collect::<Vec<_>>(),
                "cachedPixelData": {"opaqueTiles": opaque.collect::<String>()},
            });
            defs.push(self.object("tileset", Some(&kept), own));
        }
        defs
    }
}

/// The text that it came with, or else all that is said of it as JSON.
fn custom_data(info: &TileInfo, tags: &[String]) -> Option<String> {
    let fields: Vec<_> = info.fields.iter().filter(|(name, _)| !tags.contains(name)).collect();
    if let ([(name, Field::Text(text))], "", false) = (&fields[..], info.name.as_str(), info.solid)
        && *name == TILE_DATA
    {
        return Some(text.clone());
    }
    let mut members: Members =
        fields.into_iter().map(|(name, field)| (name.clone(), super::fields::plain(field))).collect();
    members.extend((!info.name.is_empty()).then(|| ("name".into(), info.name.clone().into())));
    members.extend(info.solid.then(|| ("solid".into(), true.into())));
    (!members.is_empty()).then(|| Value::from(members).to_string())
}
