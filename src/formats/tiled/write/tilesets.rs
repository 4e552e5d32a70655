//! Writes tilesets as Tiled has them.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::foreign::foreign_member;
use super::node_writer::NodeWriter;
use super::outline::outline_members;
use super::properties::with_inherited;
use super::tile_ids::{TileIds, columns_of};
use super::tileset_file;
use super::wang::fit_wang_sets;
use crate::error::Result;
use crate::field::Field;
use crate::formats::shared::{Bundle, Named, bring_image, colour_text, has_extension, reference, resolve};
use crate::formats::tiled::node::{Node, has_text, node, number};
use crate::formats::tiled::notes;
use crate::formats::tiled::wang::stated_probability;
use crate::grid::{Cell, Outline, PixelOffset, PixelRect, PixelSize, PixelUnit};
use crate::names::unused;
use crate::tileset::{Cut, ImageSource, Sheet, Tile, TileInfo, Tileset};

/// How a map refers to the tileset that is built into Tiled.
const AUTOMAP_TILESET: &str = ":/automap-tiles.tsx";
/// It marks the collision layer and its tileset, so that a map that comes back has them replaced and not doubled.
pub const COLLISION_CLASS: &str = "warren-collision";
const IMAGE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "bmp"];

/// The entries of an exported map's list of tilesets. The images go into `bundle`.
pub fn exported_tilesets(nodes: NodeWriter, ids: &TileIds, bundle: &mut Bundle) -> Result<Vec<Node>> {
    let mut written = Vec::new();
    for numbered in ids.tilesets() {
        let tileset = numbered.tileset;
        let mut entry = node(json!({"firstgid": numbered.first_gid}));
        // The collision layer must find its tileset in the map.
        let is_linked = bundle.links_files
            && foreign_member(&tileset.foreign, "class").is_none_or(|class| class != COLLISION_CLASS);
        let own_file = notes::tileset_file(tileset).filter(|file| is_linked && file.is_file());
        if let Some(file) = own_file {
            entry.insert("source".into(), reference(file, nodes.folder)?.into());
        } else if let Some(source) = external_source(tileset, nodes.folder)? {
            entry.insert("source".into(), source.into());
        } else {
            let mut image_of = |sheet: &Sheet| exported_image(sheet, nodes.folder, bundle);
            let mut members = nodes.tileset(tileset, numbered.sheets, &mut image_of)?;
            members["name"] = unused_tileset_name(&tileset.name, &written).into();
            if is_linked {
                entry.insert(
                    "source".into(),
                    tileset_file::add(tileset, &members, nodes.folder, bundle).into(),
                );
            } else {
                entry.extend(members);
            }
        }
        written.push(entry);
    }
    Ok(written)
}

/// The reference to a tileset that cannot be written out: its file is missing, or it is built into Tiled.
fn external_source(tileset: &Tileset, folder: &Path) -> Result<Option<String>> {
    match tileset.layout().map(|layout| &layout.image) {
        Some(ImageSource::Missing(path)) => reference(path, folder).map(Some),
        Some(ImageSource::Builtin(name)) if name == "automap" => Ok(Some(AUTOMAP_TILESET.into())),
        _ => Ok(None),
    }
}

/// How an export refers to a sheet's image. One that cannot be read is referred to where it should be.
pub fn exported_image(sheet: &Sheet, folder: &Path, bundle: &mut Bundle) -> Result<String> {
    match sheet.source() {
        ImageSource::File(path) if sheet.problem.is_some() => reference(path, folder),
        ImageSource::File(path) if bundle.links_files && shows_as_in_tiled(sheet, path) => {
            reference(path, folder)
        }
        _ => bring_image(sheet, folder, bundle),
    }
}

/// Whether Tiled comes to a sheet's pixels from its image file. It clears a key colour itself.
fn shows_as_in_tiled(sheet: &Sheet, image: &Path) -> bool {
    let is_only_cut = match &sheet.cut {
        Cut::Grid(layout) => !layout.is_resampled() && layout.a2_block.is_none(),
        Cut::Picture(picture) => picture.stretch.is_none(),
    };
    is_only_cut && IMAGE_EXTENSIONS.iter().any(|extension| has_extension(image, extension))
}

impl NodeWriter<'_> {
    /// A whole tileset, but for its first global id. `image_of` says how the file refers to the image of a sheet.
    pub fn tileset(
        self,
        tileset: &Tileset,
        sheets: &[Sheet],
        image_of: &mut dyn FnMut(&Sheet) -> Result<String>,
    ) -> Result<Node> {
        let mut written = tileset_settings(tileset, sheets);
        let mut tiles = Vec::new();
        for sheet in sheets {
            let image = self.image_members(sheet, &image_of(sheet)?);
            if sheet.is_picture() {
                let mut tile = self.tile(tileset, sheet.tile_at(Cell::ZERO)).unwrap_or_default();
                tile.extend(image);
                tile.extend(crop_members(sheet));
                tiles.push(tile);
            } else {
                written.extend(image);
                let described = self.described_tiles(tileset).into_iter().map(|at| sheet.tile_at(at));
                tiles.extend(described.filter_map(|tile| self.tile(tileset, tile)));
            }
        }
        written.extend(node(json!({"tiles": tiles})));
        let mut written = self.with_foreign(written, &tileset.foreign);
        fit_wang_sets(&mut written, tileset, self.numbering);
        Ok(written)
    }

    /// The members that describe a sheet's image, which the file refers to as `image`.
    pub fn image_members(self, sheet: &Sheet, image: &str) -> Node {
        let (key_colour, stated_size) = match &sheet.cut {
            Cut::Grid(layout) => (layout.key_colour, None),
            Cut::Picture(picture) => (picture.key_colour, Some(picture.placeholder_size)),
        };
        let size = if sheet.problem.is_some() { stated_size } else { Some(sheet.image_size()) };
        // A copy of the image has its key colour cleared already.
        let is_original =
            resolve(image, self.folder).is_ok_and(|path| *sheet.source() == ImageSource::File(path));
        node(json!({
            "image": image,
            "imagewidth": size.map(|size| size.width),
            "imageheight": size.map(|size| size.height),
            "transparentcolor": key_colour.filter(|_| is_original).map(|colour| colour_text(&colour)),
        }))
    }

    /// The tiles of a sheet that have a name or any other setting.
    fn described_tiles(self, tileset: &Tileset) -> BTreeSet<Cell> {
        let mut places: BTreeSet<_> = tileset.tiles.keys().copied().collect();
        places.extend(tileset.weighted_wang_tiles());
        if slots_name_tiles(tileset) {
            let bound = self.project.rules.slots.tiles().filter(|tile| tile.tileset == tileset.id);
            places.extend(bound.map(Tile::at));
        }
        places
    }

    /// What a tileset says about one tile, but for its image. There is nothing for a tile that has no id.
    pub fn tile(self, tileset: &Tileset, tile: Tile) -> Option<Node> {
        let id = self.numbering.local_id(tile)?;
        let plain = TileInfo::default();
        let info = tileset.tiles.get(&tile.at()).unwrap_or(&plain);
        let mut name = Some(info.name.as_str()).filter(|name| !name.is_empty());
        if slots_name_tiles(tileset) {
            name = name.or(self.project.rules.tile_name(tile));
        }
        let mut fields = with_inherited(&info.fields, self.project.fields_of_tile(tile), &info.foreign);
        if info.solid {
            fields.insert("solid".into(), Field::Bool(true));
        }
        let mut frames = Vec::new();
        for frame in &info.animation {
            if let Some(shown) = self.numbering.local_id(Tile::new(tile.tileset, frame.at)) {
                frames.push(json!({"tileid": shown, "duration": frame.milliseconds}));
            }
        }
        let written = node(json!({
            "id": id,
            "type": name,
            "properties": self.spelled_properties(&fields, &info.foreign),
            "objectgroup": (!info.shapes.is_empty()).then(|| shape_group(&info.shapes)),
            "animation": frames,
        }));
        let mut written = self.with_foreign(written, &info.foreign);
        put_probability(&mut written, tileset, tile.at());
        Some(written)
    }
}

/// A tile that no Wang set marks keeps the probability that its file gave it.
fn put_probability(tile: &mut Node, tileset: &Tileset, at: Cell) {
    let Some(probability) = tileset.wang_probability(at).map(number) else { return };
    if probability == number(stated_probability(tileset, at)) {
        return;
    }
    if probability == 1 {
        tile.shift_remove("probability");
    } else {
        tile.insert("probability".into(), probability);
    }
}

fn tileset_settings(tileset: &Tileset, sheets: &[Sheet]) -> Node {
    let layout = tileset.layout();
    let largest = sheets.iter().map(Sheet::tile_size).fold(PixelSize::zero(), PixelSize::max);
    let offset = tileset.offset;
    let mut tile_count = Some(sheets.iter().map(|sheet| sheet.size_in_tiles().area()).sum::<usize>());
    let mut columns = Some(0);
    if let [sheet] = sheets
        && layout.is_some()
    {
        columns = columns_of(sheet);
        tile_count = tile_count.filter(|_| sheet.problem.is_none());
    }
    node(json!({
        "name": tileset.name,
        "tilewidth": largest.width,
        "tileheight": largest.height,
        "spacing": layout.map_or(0, |layout| layout.spacing),
        "margin": layout.map_or(0, |layout| layout.margin),
        "tileoffset": (offset != PixelOffset::zero()).then(|| json!({"x": offset.x, "y": offset.y})),
        "tilecount": tile_count,
        "columns": columns,
        "objectalignment": unless_default(tileset.alignment),
        "tilerendersize": unless_default(tileset.render_size),
        "fillmode": unless_default(tileset.fill_mode),
    }))
}

/// The name of a setting, unless Tiled takes that for granted.
fn unless_default<T: Named + Default + PartialEq>(setting: T) -> Option<&'static str> {
    (setting != T::default()).then(|| setting.name())
}

/// The part of its image that a collection's tile shows.
fn crop_members(sheet: &Sheet) -> Node {
    let crop = match &sheet.cut {
        Cut::Picture(picture) if sheet.problem.is_some() => picture.crop,
        _ => sheet.crop(),
    };
    let members = |crop: PixelRect| json!({"x": crop.min.x, "y": crop.min.y, "width": crop.width(), "height": crop.height()});
    node(crop.map(members).unwrap_or_default())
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
        object.extend(outline_members(outline, 0.0, None));
        objects.push(object);
    }
    collision_group(&objects)
}

/// The object layer that holds a tile's collision shapes.
pub fn collision_group(objects: &[Node]) -> Value {
    json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "objects": objects})
}
