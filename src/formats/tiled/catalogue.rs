//! Reading Tiled's tilesets, and finding the tile that a global id means.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::load::{Take, load};
use super::templates::{Templates, forget_template};
use super::things::{take_fields, take_outline};
use super::{FLIP_BITS, FLIP_MASK, Node};
use crate::error::{Context, Result, ensure, error};
use crate::field::Field;
use crate::formats::files::{folder_of, resolve};
use crate::formats::native::parse_colour;
use crate::grid::{Cell, Rect, Size};
use crate::id::Id;
use crate::tileset::{
    AnimationFrame, Flips, ImageSource, MAX_TILE_SIDE, Member, Tile, TileInfo, Tileset, size_of,
};

/// How one of Tiled's tilesets numbers its tiles.
pub struct Numbers {
    /// Its tileset, with its columns and rows.
    sheet: Option<(Id, Size)>,
    /// For a collection, the picture that each id is.
    pictures: BTreeMap<u32, Id>,
    /// Where a tile object is held, as fractions of its size.
    pub alignment: [f64; 2],
}

impl Numbers {
    pub fn tile(&self, id: u32) -> Option<Tile> {
        let Some((tileset, size)) = self.sheet else {
            return Some(Tile::new(*self.pictures.get(&id)?, Cell::ZERO));
        };
        ((id as usize) < size.area())
            .then(|| Tile::new(tileset, Cell::new(id as i32 % size.width, id as i32 / size.width)))
    }
}

/// The tilesets that one file lists, by their first global ids.
#[derive(Clone, Default)]
pub struct Ranges(Arc<[(u32, Arc<Numbers>)]>);

impl Ranges {
    pub fn find(&self, gid: u32) -> Result<(Tile, &Numbers)> {
        let id = gid & !FLIP_MASK;
        let flips =
            FLIP_BITS.iter().filter(|flip| gid & flip.1 != 0).fold(0, |bits, flip| bits | flip.0.bits());
        let range = self.0[..self.0.partition_point(|range| range.0 <= id)].last();
        let found = range.and_then(|(first, numbers)| {
            Some((numbers.tile(id - first)?.flipped(Flips::from_bits(flips)), numbers.as_ref()))
        });
        let is_unknown = range.is_some_and(|range| range.1.sheet.is_some_and(|sheet| sheet.1.area() == 0));
        let cause = if is_unknown {
            "is on a sheet whose image cannot be read, and whose size the file does not give"
        } else {
            "is on none of the map's sheets"
        };
        found.ok_or_else(|| error!("tile {id} {cause}"))
    }
}

/// Every tileset that a map and its templates use.
#[derive(Default)]
pub struct Catalogue {
    pub tilesets: Vec<Tileset>,
    pub report: Vec<String>,
    pub templates: Templates,
    external: HashMap<PathBuf, Arc<Numbers>>,
    /// Of each image that has been read, its size and a hash of its pixels.
    images: HashMap<PathBuf, Option<(Size, Id)>>,
}

impl Catalogue {
    /// `entries` are those of a file in `folder`.
    pub fn ranges(&mut self, entries: Vec<Node>, folder: &Path) -> Result<Ranges> {
        let range = |mut entry: Node| {
            let first = entry.need("firstgid")?;
            let Some(source) = entry.maybe::<String>("source")? else {
                return Ok((first, self.add(entry, folder)?));
            };
            let path = resolve(&source, folder)?;
            let known = self.external.get(&path).cloned();
            let numbers =
                known.map_or_else(|| self.add(load(&path)?, &folder_of(&path)?).in_file(&path), Ok)?;
            self.external.insert(path, numbers.clone());
            Ok((first, numbers))
        };
        let mut ranges: Vec<(u32, _)> = entries.into_iter().map(range).collect::<Result<_>>()?;
        ranges.sort_by_key(|range| range.0);
        Ok(Ranges(ranges.into()))
    }

    /// Takes the members that describe an image. Its size is the file's own or, if that is missing, the stated one.
    pub fn take_image(&mut self, node: &mut Node, folder: &Path) -> Result<Option<(Tileset, Size)>> {
        let stated = Size::new(node.take("imagewidth")?, node.take("imageheight")?);
        let key = node
            .maybe::<String>("transparentcolor")?
            .map(|text| parse_colour(&format!("#{}", text.trim_start_matches('#'))));
        let Some(image) = node.maybe::<String>("image")?.filter(|image| !image.is_empty()) else {
            return Ok(None);
        };
        let path = resolve(&image, folder)?;
        let read = || match crate::formats::tileset_for_image(&path, stated) {
            Ok((tileset, pixels)) => Some((size_of(&pixels), tileset.id)),
            Err(problem) => {
                self.report.push(format!("{problem}; it shows as stripes until it is relinked"));
                None
            }
        };
        let (size, hash) =
            self.images.entry(path.clone()).or_insert_with(read).unwrap_or((stated, Id::named(&image)));
        let side = |side: i32| side.clamp(1, MAX_TILE_SIDE);
        let (name, tile_size) = (
            path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            Size::new(side(size.width), side(size.height)),
        );
        let tileset = Tileset::new(
            Id::nth(hash.0.into(), self.tilesets.len()),
            name,
            ImageSource::File(path),
            tile_size,
        );
        Ok(Some((Tileset { key_colour: key.transpose()?.map(|[colour @ .., _]| colour), ..tileset }, size)))
    }

    fn add(&mut self, mut node: Node, folder: &Path) -> Result<Arc<Numbers>> {
        let name: String = node.take("name")?;
        self.add_named(node, &name, folder).map(Arc::new).within(|| format!("tileset \"{name}\""))
    }

    fn add_named(&mut self, mut node: Node, name: &str, folder: &Path) -> Result<Numbers> {
        let tile_size = Size::new(node.need("tilewidth")?, node.need("tileheight")?);
        let (margin, spacing, mut offset) =
            (node.take("margin")?, node.take("spacing")?, node.take::<Node>("tileoffset")?);
        let offset = Cell::new(offset.take("x")?, offset.take("y")?);
        let (columns, count): (u16, u32) = (node.take("columns")?, node.take("tilecount")?);
        let alignment = alignment(&node.take::<String>("objectalignment")?);
        let (mut tiles, sheet) = (tiles_of(&mut node)?, self.take_image(&mut node, folder)?);
        ["type", "version", "tiledversion", "editorsettings"]
            .into_iter()
            .for_each(|key| _ = node.shift_remove(key));
        if node.get("tilerendersize").is_some_and(|it| it == "grid") {
            self.report.push(format!("the tiles of \"{name}\" are shown at their own size, not the grid's"));
        }
        let (foreign, first) = (Some(Arc::new(node)), self.tilesets.len());
        let mut numbers = Numbers { sheet: None, pictures: BTreeMap::new(), alignment };
        if let Some((found, image)) = sheet {
            let name = if name.is_empty() { found.name.clone() } else { name.into() };
            let tileset = Tileset { name, tile_size, margin, spacing, offset, foreign, ..found };
            tileset.validate()?;
            let stated =
                Size::new(columns.into(), (count / u32::from(columns.max(1))).min(u16::MAX.into()) as i32);
            let is_sound = image.rect().max.reach() <= i32::from(Tile::MAX_INDEX);
            let size = Some(image)
                .filter(|_| is_sound)
                .map(|it| tileset.tiles_in(it))
                .filter(|it| it.area() > 0)
                .unwrap_or(stated);
            ensure!(
                size.rect().max.reach() <= Tile::MAX_INDEX.into(),
                "it has more columns or rows than the limit of {}",
                Tile::MAX_INDEX
            );
            numbers.sheet = Some((tileset.id, size));
            self.tilesets.push(tileset);
        } else {
            for (id, tile) in &mut tiles {
                let Some((found, image)) = self.take_image(tile, folder)? else { continue };
                let corner = Cell::new(tile.take::<u16>("x")?.into(), tile.take::<u16>("y")?.into());
                let size = [(tile.take::<u16>("width")?, image.width), (tile.take("height")?, image.height)];
                let crop = Rect::at(
                    corner,
                    size.map(
                        |(own, whole)| if own == 0 { whole.clamp(1, u16::MAX.into()) } else { own.into() },
                    )
                    .into(),
                );
                let member = Some(Member {
                    collection: self.tilesets.get(first).map_or(found.id, |it| it.id),
                    id: *id,
                });
                numbers.pictures.insert(*id, found.id);
                let crop = Some(crop).filter(|&crop| crop != image.rect());
                self.tilesets.push(Tileset {
                    name: name.into(),
                    is_picture: true,
                    member,
                    crop,
                    offset,
                    foreign: foreign.clone(),
                    ..found
                });
            }
        }
        for (id, mut node) in tiles {
            let Some(tile) = numbers.tile(id) else { continue };
            let shapes =
                node.get_mut("objectgroup").and_then(|group| group.get_mut("objects")?.as_array_mut());
            for shape in shapes.into_iter().flatten().filter_map(serde_json::Value::as_object_mut) {
                self.templates.expand(shape, folder)?;
                forget_template(shape);
            }
            let info = info_of(node, tile, &numbers).within(|| format!("tile {id}"))?;
            let own = self.tilesets[first..]
                .iter_mut()
                .filter(|it| it.id == tile.tileset && info != TileInfo::default());
            own.for_each(|tileset| _ = Arc::make_mut(&mut tileset.tiles).insert(tile.at(), info.clone()));
        }
        Ok(numbers)
    }
}

/// Before Tiled 1.2 they are an object by id, with their properties apart.
fn tiles_of(tileset: &mut Node) -> Result<Vec<(u32, Node)>> {
    if !tileset.get("tiles").is_some_and(serde_json::Value::is_object)
        && !tileset.contains_key("tileproperties")
    {
        return tileset
            .take::<Vec<Node>>("tiles")?
            .into_iter()
            .map(|mut tile| Ok((tile.need("id")?, tile)))
            .collect();
    }
    let mut tiles: BTreeMap<u32, Node> = tileset.take("tiles")?;
    for (id, properties) in tileset.take::<BTreeMap<u32, Node>>("tileproperties")? {
        tiles.entry(id).or_default().insert("properties".into(), properties.into());
    }
    tileset.shift_remove("tilepropertytypes");
    Ok(tiles.into_iter().collect())
}

fn alignment(name: &str) -> [f64; 2] {
    let along = |near: &str, far: &str| {
        if name.contains(near) {
            0.0
        } else if name.contains(far) {
            1.0
        } else {
            0.5
        }
    };
    if matches!(name, "" | "unspecified") {
        [0.0, 1.0]
    } else {
        [along("left", "right"), along("top", "bottom")]
    }
}

fn info_of(mut node: Node, tile: Tile, numbers: &Numbers) -> Result<TileInfo> {
    let name = node.maybe("type")?.or(node.maybe("class")?).unwrap_or_default();
    let mut fields = take_fields(&mut node, None)?;
    let solid = fields.get("solid") == Some(&Field::Bool(true)) && fields.remove("solid").is_some();
    let frame = |mut frame: Node| {
        let shown = numbers.tile(frame.need("tileid").ok()?).filter(|shown| shown.tileset == tile.tileset)?;
        Some(AnimationFrame { at: shown.at(), milliseconds: frame.need("duration").ok()? })
    };
    // One that runs through a collection's images, and shapes that are turned or have data, stay as they came.
    let animation =
        node.clone().take::<Vec<Node>>("animation")?.into_iter().map(frame).collect::<Option<Vec<_>>>();
    let plain_shape = |mut object: Node| {
        let is_plain = |it: &serde_json::Value| {
            it.is_null() || *it == "" || *it == 0 || it.as_array().is_some_and(Vec::is_empty)
        };
        let is_bare = ["rotation", "name", "type", "class", "properties", "point", "capsule"]
            .iter()
            .all(|key| object.get(*key).is_none_or(is_plain));
        take_outline(&mut object).ok().filter(|_| is_bare)
    };
    let shapes = node
        .clone()
        .take::<Node>("objectgroup")?
        .take::<Vec<Node>>("objects")?
        .into_iter()
        .map(plain_shape)
        .collect::<Option<Vec<_>>>();
    node.retain(|key, _| {
        !(key == "animation" && animation.is_some() || key == "objectgroup" && shapes.is_some())
    });
    let foreign = (!node.is_empty()).then(|| Arc::new(node));
    Ok(TileInfo {
        name,
        fields,
        solid,
        animation: animation.unwrap_or_default(),
        shapes: shapes.unwrap_or_default(),
        foreign,
    })
}
