//! The tile set file. It follows from the project's tilesets, so every level's export writes the same one, unless a
//! level has tiles that Godot cannot place as they are.

use std::collections::HashMap;
use std::path::Path;

use image::{RgbaImage, imageops};
use indexmap::IndexSet;

use super::adaptations::Adaptations;
use super::grid::GodotGrid;
use super::syntax::{self, Section, vector2i};
use super::tile_data::{TileData, polygon};
use crate::error::{Result, ensure};
use crate::formats::collision;
use crate::formats::shared::{
    Bundle, Report, add_image, bring_image, file_name_from, has_exportable_tiles, name_hash, sheet_key,
};
use crate::grid::{Cell, PixelPoint, PixelSize, size_text};
use crate::project::Project;
use crate::scene::Flat;
use crate::tileset::{AnimationFrame, Flips, Sheet, SheetId, Sheets, Tile};

/// The first source has the collision layer's tiles.
const COLLISION_SOURCE: u16 = 0;
const FLIP_BITS: [(Flips, u16); 3] =
    [(Flips::HORIZONTAL, 0x1000), (Flips::VERTICAL, 0x2000), (Flips::DIAGONAL, 0x4000)];
/// The longest side that common graphics cards take.
const MAX_TEXTURE_SIDE: usize = 16_384;

/// How a tile layer refers to a tile.
#[derive(Clone, Copy)]
pub struct AtlasCell {
    pub source: u16,
    pub column: u16,
    pub row: u16,
    pub flags: u16,
}

impl AtlasCell {
    /// The tile for a number from [`collision::cells`].
    pub fn of_collision(number: u16) -> Option<Self> {
        Some(Self { source: COLLISION_SOURCE, column: number.checked_sub(1)?, row: 0, flags: 0 })
    }
}

/// The tile set's file name, and where it has each tile.
pub struct TileSetFile {
    pub name: String,
    sheets: Sheets,
    sheet_sources: HashMap<SheetId, u16>,
    /// Godot's frames must lie side by side, so each animated tile has a source of its own.
    animation_sources: HashMap<Tile, u16>,
    adaptations: Adaptations,
}

impl TileSetFile {
    /// Godot cannot turn a tile by 60°, so there is none for such a tile.
    pub fn cell(&self, tile: Tile) -> Option<AtlasCell> {
        let (sheet, _) = self.sheets.locate(tile).filter(|_| tile.flips.sixths() == 0)?;
        let flags = if self.adaptations.has_alternatives(sheet) {
            tile.flips.bits().into()
        } else {
            FLIP_BITS.iter().filter(|&&(flip, _)| tile.flips.has(flip)).map(|&(_, bit)| bit).sum()
        };
        if let Some(&source) = self.animation_sources.get(&tile.unflipped()) {
            return Some(AtlasCell { source, column: 0, row: 0, flags });
        }
        let source = *self.sheet_sources.get(&sheet.id)?;
        let place = if sheet.is_picture() { Cell::ZERO } else { tile.at() };
        Some(AtlasCell { source, column: place.x as u16, row: place.y as u16, flags })
    }
}

/// Adds the tile set and its images to `bundle`.
pub fn write(
    project: &Project,
    flat: &Flat,
    sheets: &Sheets,
    folder: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<TileSetFile> {
    let grid = GodotGrid(flat.projection);
    if grid.needs_half_offset_squares() {
        report.note("Godot has no hexagons of these measures, so the tile shape is Half-Offset Square; the tiles are in their places");
    }
    let mut writer = Writer {
        grid,
        sheets,
        folder,
        bundle,
        tile_data: TileData::new(project, folder, report),
        textures: IndexSet::new(),
        sources: Vec::new(),
        sheet_sources: HashMap::new(),
        animation_sources: HashMap::new(),
        adaptations: Adaptations::of(flat, sheets),
        name_parts: vec![size_text(flat.projection.cell_size)],
    };
    let lattice = flat.projection.lattice;
    if !lattice.is_orthogonal() {
        writer.name_parts.push(format!("{lattice:?}"));
    }
    writer.add_collision_source()?;
    for sheet in sheets.iter().filter(|sheet| has_exportable_tiles(sheet)) {
        if writer.adaptations.tile_box(sheet).is_resampled() {
            report
                .note(format!("the tiles of \"{}\" are resampled to the size of a cell", sheet.tileset.name));
        }
        writer.add_sheet(sheet)?;
    }
    writer.finish()
}

struct Writer<'a> {
    grid: GodotGrid,
    sheets: &'a Sheets,
    folder: &'a Path,
    bundle: &'a mut Bundle,
    tile_data: TileData<'a>,
    /// The paths of the images.
    textures: IndexSet<String>,
    sources: Vec<Section>,
    sheet_sources: HashMap<SheetId, u16>,
    animation_sources: HashMap<Tile, u16>,
    adaptations: Adaptations,
    /// The strings that are hashed into the file's name: the cell size, and then one for each source.
    name_parts: Vec<String>,
}

impl Writer<'_> {
    /// Starts the next source, which is pushed once it is filled.
    fn start_source(&mut self, texture: String, tile_size: PixelSize) -> Section {
        let (texture_index, _) = self.textures.insert_full(texture);
        let index = self.sources.len();
        let mut source =
            Section::new(format_args!("sub_resource type=\"TileSetAtlasSource\" id=\"source_{index}\""));
        source.set("texture", format_args!("ExtResource(\"texture_{texture_index}\")"));
        source.set("texture_region_size", vector2i(tile_size));
        source
    }

    fn add_collision_source(&mut self) -> Result<()> {
        let GodotGrid(projection) = self.grid;
        let stem = collision::file_stem(projection);
        let texture = add_image(&stem, &collision::image(projection), self.folder, self.bundle)?;
        let mut source = self.start_source(texture, projection.cell_size);
        let cell = collision::outline(projection);
        let corners = polygon(&cell, PixelPoint::zero() + cell.size / 2.0);
        for column in 0..collision::TILES.len() {
            source.set(format_args!("{column}:0/0"), 0);
            source.set(format_args!("{column}:0/0/physics_layer_0/polygon_0/points"), &corners);
        }
        self.sources.push(source);
        Ok(())
    }

    fn add_sheet(&mut self, sheet: &Sheet) -> Result<()> {
        let mut source = self.start_sheet_source(sheet)?;
        for place in sheet.size_in_tiles().rect().cells() {
            self.declare_tile(&mut source, place, sheet, sheet.tile_at(place));
        }
        self.sheet_sources.insert(sheet.id, self.sources.len() as u16);
        self.sources.push(source);
        self.name_parts.push(sheet_key(sheet));
        if self.adaptations.has_alternatives(sheet) {
            self.name_parts.push("flipped".into());
        }

        for (&at, info) in sheet.tileset.tiles.iter() {
            let tile = Tile::new(sheet.id.tileset, at);
            let is_on_sheet = sheet.id.picture.is_none_or(|number| number == tile.picture_number());
            if is_on_sheet && info.animation.iter().any(|frame| frame.milliseconds > 0) {
                self.add_animation(sheet, tile, &info.animation)?;
            }
        }
        Ok(())
    }

    fn start_sheet_source(&mut self, sheet: &Sheet) -> Result<Section> {
        let tile_box = self.adaptations.tile_box(sheet);
        if tile_box.needs_own_image() {
            let size = tile_box.region_size();
            self.name_parts.push(size_text(size));
            let name = file_name_from(&sheet.tileset.name);
            let stem = fitted_stem(&format!("{name}-{}", sheet_key(sheet)), size);
            let tiles: Vec<_> =
                sheet.size_in_tiles().rect().cells().map(|place| sheet.tile_at(place)).collect();
            let atlas = self.atlas(sheet, &tiles, sheet.size_in_tiles().width as usize)?;
            let texture = add_image(&stem, &atlas, self.folder, self.bundle)?;
            return Ok(self.start_source(texture, size));
        }
        let texture = bring_image(sheet, self.folder, self.bundle)?;
        let mut source = self.start_source(texture, tile_box.region_size());
        let first_tile = sheet.pixels_of(sheet.tile_at(Cell::ZERO)).unwrap_or_default();
        let spacing = sheet.layout().map_or(0, |layout| layout.spacing);
        source.set("margins", vector2i(first_tile.min));
        source.set("separation", vector2i([spacing; 2]));
        Ok(source)
    }

    fn declare_tile(&self, source: &mut Section, place: Cell, sheet: &Sheet, tile: Tile) {
        let variant_count = if self.adaptations.has_alternatives(sheet) { 8 } else { 1 };
        let tile_box = self.adaptations.tile_box(sheet);
        for bits in 0..variant_count {
            self.tile_data.declare_tile(source, place, tile.flipped(Flips::from_bits(bits)), &tile_box);
        }
    }

    fn add_animation(&mut self, sheet: &Sheet, tile: Tile, frames: &[AnimationFrame]) -> Result<()> {
        let name = file_name_from(&sheet.tileset.name);
        let mut stem = format!("{name}-{}-{}-{}", tile.tileset, tile.column, tile.row);
        let tile_box = self.adaptations.tile_box(sheet);
        if tile_box.needs_own_image() {
            stem = fitted_stem(&stem, tile_box.region_size());
        }
        let shown: Vec<_> = frames.iter().map(|frame| Tile::new(tile.tileset, frame.at)).collect();
        let texture = add_image(&stem, &self.atlas(sheet, &shown, shown.len())?, self.folder, self.bundle)?;
        let mut source = self.start_source(texture, tile_box.region_size());
        for (index, frame) in frames.iter().enumerate() {
            let seconds = f64::from(frame.milliseconds.max(1)) / 1000.0;
            source.set(format_args!("0:0/animation_frame_{index}/duration"), format_args!("{seconds:?}"));
        }
        self.declare_tile(&mut source, Cell::ZERO, sheet, tile);
        self.animation_sources.insert(tile, self.sources.len() as u16);
        self.sources.push(source);
        self.name_parts.push(tile.at().to_string());
        Ok(())
    }

    /// An image of tiles of `sheet`, each in its box, in rows of so many `columns`.
    fn atlas(&self, sheet: &Sheet, tiles: &[Tile], columns: usize) -> Result<RgbaImage> {
        let tile_box = self.adaptations.tile_box(sheet);
        let pitch = tile_box.region_size().to_usize();
        let width = pitch.width * columns;
        let height = pitch.height * tiles.len().div_ceil(columns);
        ensure!(
            width.max(height) <= MAX_TEXTURE_SIDE,
            "side by side, the tiles or frames of \"{}\" are past the limit of {MAX_TEXTURE_SIDE} pixels",
            sheet.tileset.name
        );
        let mut atlas = RgbaImage::new(width as u32, height as u32);
        for (index, &tile) in tiles.iter().enumerate() {
            let Some((shown, pixels)) = self.sheets.locate(tile) else { continue };
            let left = index % columns * pitch.width;
            let top = index / columns * pitch.height;
            imageops::replace(&mut atlas, &tile_box.picture(&shown.image, pixels), left as i64, top as i64);
        }
        Ok(atlas)
    }

    fn finish(self) -> Result<TileSetFile> {
        let mut resource = Section::new("resource");
        self.grid.declare(&mut resource);
        resource.set("physics_layer_0/collision_layer", 1);
        resource.set("physics_layer_1/collision_layer", 2);
        self.tile_data.declare_layers(&mut resource);
        for index in 0..self.sources.len() {
            resource.set(format_args!("sources/{index}"), format_args!("SubResource(\"source_{index}\")"));
        }
        let mut sections = Vec::new();
        for (index, path) in self.textures.iter().enumerate() {
            sections.push(Section::external("Texture2D", path, &format!("texture_{index}")));
        }
        sections.extend(self.sources);
        sections.push(resource);

        // Scenes refer to sources by number, so another set of sources gets another file and older scenes stay whole.
        let name = format!("tileset-{}.tres", name_hash(&self.name_parts.join(" ")));
        let bytes = syntax::file("gd_resource type=\"TileSet\" format=3", sections).bytes()?.into_owned();
        self.bundle.add_shared(self.folder.join(&name), bytes);
        Ok(TileSetFile {
            name,
            sheets: self.sheets.clone(),
            sheet_sources: self.sheet_sources,
            animation_sources: self.animation_sources,
            adaptations: self.adaptations,
        })
    }
}

/// The stem of an image whose tiles were fitted to regions of another size.
fn fitted_stem(stem: &str, region: PixelSize) -> String {
    format!("{stem}-fitted-{}x{}", region.width, region.height)
}
