//! The tile set. It follows from the project's tilesets alone, so every level's export writes the same one.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use image::{RgbaImage, imageops};

use super::text::{self, Section, built, points, quoted};
use crate::error::{Result, ensure};
use crate::field::{Field, FieldType};
use crate::formats::files::{add_image, bring_image};
use crate::formats::{Bundle, Report, collision, file_name_from};
use crate::grid::{Cell, Outline, Shape, Size, minus};
use crate::id::Id;
use crate::project::Project;
use crate::tileset::{Flips, Sheet, Sheets, Tile, TileInfo};

/// The source that has the collision layer's tiles.
pub const COLLISION_SOURCE: u16 = 0;
const FLIP_BITS: [(Flips, u16); 3] =
    [(Flips::HORIZONTAL, 0x1000), (Flips::VERTICAL, 0x2000), (Flips::DIAGONAL, 0x4000)];

/// Where the tile set has each tile.
pub struct Sources {
    pub file: String,
    sheets: HashMap<Id, (u16, Size)>,
    /// Godot's frames must lie side by side, so each animated tile has a source of its own.
    animated: HashMap<Tile, u16>,
}

impl Sources {
    /// The last four fields of a cell: its source, column, row and flags.
    pub fn cell(&self, tile: Tile) -> Option<[u16; 4]> {
        let flags = FLIP_BITS.iter().filter(|flip| tile.flips.has(flip.0)).map(|flip| flip.1).sum();
        let on_sheet = || {
            self.sheets
                .get(&tile.tileset)
                .filter(|it| it.1.rect().contains(tile.at()))
                .map(|it| [it.0, tile.column, tile.row, flags])
        };
        self.animated.get(&tile.unflipped()).map(|&source| [source, 0, 0, flags]).or_else(on_sheet)
    }
}

struct Writer<'a> {
    project: &'a Project,
    cell: Size,
    textures: Vec<String>,
    sources: Vec<Section>,
    /// The custom data layers, by name, each with its type as Godot numbers them.
    data: BTreeMap<&'a str, u8>,
}

fn variant_type(field: &Field) -> Option<u8> {
    match field.item_type() {
        _ if field.is_list() => None,
        FieldType::Bool => Some(1),
        FieldType::Integer => Some(2),
        FieldType::Float => Some(3),
        FieldType::Text | FieldType::Enum(_) => Some(4),
        FieldType::Point => Some(5),
        FieldType::Colour => Some(20),
        FieldType::Reference => None,
    }
}

pub fn write(
    project: &Project,
    cell: Size,
    sheets: &Sheets,
    folder: &Path,
    bundle: &mut Bundle,
    report: &mut Report,
) -> Result<Sources> {
    let has_tiles = |it: &&Sheet| {
        it.problem.is_none()
            && it.tiles().area() > 0
            && (!it.tileset.is_picture || it.tileset.member.is_some())
    };
    let mut writer = Writer {
        project,
        cell,
        textures: Vec::new(),
        sources: Vec::new(),
        data: [("name", 4), ("solid", 1)].into(),
    };
    for (name, field) in sheets.iter().flat_map(|it| it.tileset.tiles.values()).flat_map(|info| &info.fields)
    {
        if variant_type(field).is_none_or(|kind| *writer.data.entry(name).or_insert(kind) != kind) {
            report.note(format!(
                "the tile property \"{name}\" is left out where it is a list, a reference or of a second type"
            ));
        }
    }
    let mut infos = sheets.iter().flat_map(|it| it.tileset.tiles.values());
    if infos.any(|info| !info.name.is_empty() && info.fields.contains_key("name")) {
        report.note("a tile's property \"name\" takes the place of its own name");
    }
    let mut solid =
        writer.source(add_image(&collision::file_stem(cell), &collision::image(cell), folder, bundle)?, cell);
    for column in 0..collision::TILES.len() {
        solid.set(format_args!("{column}:0/0"), 0);
        solid.set(
            format_args!("{column}:0/0/physics_layer_0/polygon_0/points"),
            polygon(&cell.rect().into(), cell.rect().max.point().map(|it| it / 2.0)),
        );
    }
    writer.sources.push(solid);
    let (mut sources, mut layout) = (
        Sources { file: String::new(), sheets: HashMap::new(), animated: HashMap::new() },
        format!("{cell}"),
    );
    for sheet in sheets.iter().filter(has_tiles) {
        let (tileset, first) = (&sheet.tileset, sheet.tileset.pixels_of(Cell::ZERO));
        sources.sheets.insert(tileset.id, (writer.sources.len() as u16, sheet.tiles()));
        let mut source = writer.source(bring_image(sheet, folder, bundle)?, tileset.tile_size);
        source.set("margins", built("Vector2i", first.min.point()));
        source.set("separation", built("Vector2i", [tileset.spacing.into(); 2]));
        sheet.tiles().rect().cells().for_each(|at| writer.declare(&mut source, at, sheet, at));
        writer.sources.push(source);
        layout = format!("{layout} {}", tileset.id);
        for (&at, info) in
            tileset.tiles.iter().filter(|it| it.1.animation.iter().any(|frame| frame.milliseconds > 0))
        {
            sources.animated.insert(Tile::new(tileset.id, at), writer.sources.len() as u16);
            let stem = format!("{}-{}-{}-{}", file_name_from(&tileset.name), tileset.id, at.x, at.y);
            let mut source =
                writer.source(add_image(&stem, &strip(sheet, info)?, folder, bundle)?, tileset.tile_size);
            for (index, frame) in info.animation.iter().enumerate() {
                source.set(
                    format_args!("0:0/animation_frame_{index}/duration"),
                    format_args!("{:?}", f64::from(frame.milliseconds.max(1)) / 1000.0),
                );
            }
            writer.declare(&mut source, Cell::ZERO, sheet, at);
            writer.sources.push(source);
            layout = format!("{layout} {at}");
        }
    }
    // Scenes refer to sources by number, so another layout gets another file and older scenes stay whole.
    sources.file = format!("tileset-{}.tres", Id::named(&layout));
    bundle.add_shared(folder.join(&sources.file), writer.finish());
    Ok(sources)
}

/// The most that common graphics cards take.
const MAX_TEXTURE_SIDE: usize = 16_384;

/// The frames of an animation, side by side.
fn strip(sheet: &Sheet, info: &TileInfo) -> Result<RgbaImage> {
    let [width, height] = <[i32; 2]>::from(sheet.tileset.tile_size).map(|side| side as u32);
    ensure!(
        width as usize * info.animation.len() <= MAX_TEXTURE_SIDE,
        "side by side, the frames of an animation of \"{}\" are past the limit of {MAX_TEXTURE_SIDE} pixels",
        sheet.tileset.name
    );
    let mut strip = RgbaImage::new(width * info.animation.len() as u32, height);
    for (frame, index) in info.animation.iter().zip(0..) {
        let Some(pixels) = sheet.pixels_of(Tile::new(sheet.tileset.id, frame.at)) else { continue };
        let picture =
            imageops::crop_imm(sheet.image.as_ref(), pixels.min.x as u32, pixels.min.y as u32, width, height);
        imageops::replace(&mut strip, &*picture, index * i64::from(width), 0);
    }
    Ok(strip)
}

fn polygon(outline: &Outline, centre: [f64; 2]) -> String {
    let mut corners: Vec<_> = outline.edge().into_iter().map(|corner| minus(corner, centre)).collect();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    points(&corners)
}

impl Writer<'_> {
    /// The next source, to be pushed when it is filled.
    fn source(&mut self, texture: String, tile_size: Size) -> Section {
        let index = self.textures.iter().position(|known| *known == texture).unwrap_or(self.textures.len());
        self.textures.extend((index == self.textures.len()).then_some(texture));
        let mut source = Section::new(format_args!(
            "sub_resource type=\"TileSetAtlasSource\" id=\"source_{}\"",
            self.sources.len()
        ));
        source.set("texture", format_args!("ExtResource(\"texture_{index}\")"));
        source.set("texture_region_size", built("Vector2i", tile_size.rect().max.point()));
        source
    }

    /// Declares the tile at `place` of a source, which is that at `at` of a sheet.
    fn declare(&self, source: &mut Section, place: Cell, sheet: &Sheet, at: Cell) {
        let (tileset, key) = (&sheet.tileset, format!("{}:{}/0", place.x, place.y));
        let (size, cell) = (tileset.tile_size, self.cell);
        source.set(&key, 0);
        // Godot centres a tile on its cell, where Warren stands it on the bottom-left corner.
        let origin =
            Cell::new((cell.width - size.width) / 2, (size.height - cell.height) / 2) - tileset.offset;
        if origin != Cell::ZERO {
            source.set(format_args!("{key}/texture_origin"), built("Vector2i", origin.point()));
        }
        let (tile, plain) = (Tile::new(tileset.id, at), TileInfo::default());
        let info = tileset.tiles.get(&at).unwrap_or(&plain);
        let centre = minus(
            [f64::from(cell.width) / 2.0, f64::from(size.height) - f64::from(cell.height) / 2.0],
            tileset.offset.point(),
        );
        let closed = info
            .shapes
            .iter()
            .filter(|it| !matches!(it.shape, Shape::Path(_)) && it.size.iter().all(|&side| side > 0.0));
        for (index, outline) in closed.enumerate() {
            source
                .set(format_args!("{key}/physics_layer_1/polygon_{index}/points"), polygon(outline, centre));
        }
        for (index, (&name, &kind)) in self.data.iter().enumerate() {
            let field = info.fields.get(name).filter(|it| variant_type(it) == Some(kind));
            let value = field.map(|it| super::scene::value(it, [1.0; 2], &|_| None)).or_else(|| match name {
                "name" => self.project.tile_name(tile).map(quoted),
                "solid" => info.solid.then(|| "true".into()),
                _ => None,
            });
            value.into_iter().for_each(|value| source.set(format_args!("{key}/custom_data_{index}"), value));
        }
    }

    fn finish(self) -> Vec<u8> {
        let mut main = Section::new("resource");
        main.set("tile_size", built("Vector2i", self.cell.rect().max.point()));
        main.set("physics_layer_0/collision_layer", 1);
        main.set("physics_layer_1/collision_layer", 2);
        for (index, (name, kind)) in self.data.iter().enumerate() {
            main.set(format_args!("custom_data_layer_{index}/name"), quoted(name));
            main.set(format_args!("custom_data_layer_{index}/type"), kind);
        }
        (0..self.sources.len()).for_each(|index| {
            main.set(format_args!("sources/{index}"), format_args!("SubResource(\"source_{index}\")"))
        });
        let textures = self
            .textures
            .iter()
            .enumerate()
            .map(|(index, path)| Section::external("Texture2D", path, &format!("texture_{index}")));
        text::file("gd_resource type=\"TileSet\" format=3", textures.chain(self.sources).chain([main]))
    }
}
