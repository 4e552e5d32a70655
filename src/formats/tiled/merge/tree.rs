//! A map as a tree to merge: its layers are one flat list, its parts have identities, and its tile ids are in a table.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::Value;

use crate::error::{Context, Error, Result, ensure};
use crate::formats::merge::{ID_NOTE, OWNER, items, items_mut, text_in};
use crate::formats::shared::SourceFile;
use crate::formats::tiled::gid::plainest;
use crate::formats::tiled::node::{Node, Take, has_text};
use crate::formats::tiled::read::{MapExtent, ensure_is_map, parse, take_blocks};
use crate::formats::tiled::schema::is_infinite;
use crate::grid::{Cell, Grid, Rect, ensure_level_size};

/// The member of a tile layer that has the index of its ids in the [`Table`].
pub const CELLS: &str = "@cells";
/// The member that says how a layer's data is encoded.
pub const ENCODING: &str = "@encoding";

/// The tile ids of one layer, in reading order. The area is the smallest that holds them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Cells {
    pub area: Rect,
    gids: Vec<u32>,
}

impl Cells {
    pub fn from_filled(filled: impl Iterator<Item = (Cell, u32)> + Clone) -> Result<Self> {
        let Some(area) = filled.clone().map(|(cell, _)| Rect::of(cell)).reduce(Rect::union) else {
            return Ok(Self::default());
        };
        ensure_level_size(area.size())?;
        let mut gids = vec![0; area.size().area()];
        for (cell, gid) in filled {
            let within = cell - area.min;
            gids[(within.y * area.size().width + within.x) as usize] = gid;
        }
        Ok(Self { area, gids })
    }

    pub fn filled(&self) -> impl Iterator<Item = (Cell, u32)> + Clone {
        self.area.cells().zip(self.gids.iter().copied()).filter(|&(_, gid)| gid != 0)
    }

    /// The cells of `frame`, counted from its corner.
    pub fn grid<T: Copy + Default + PartialEq>(&self, frame: Rect, convert: impl Fn(u32) -> T) -> Grid<T> {
        let mut values = vec![T::default(); frame.size().area()];
        for (cell, gid) in self.filled().filter(|(cell, _)| frame.contains(*cell)) {
            let within = cell - frame.min;
            values[(within.y * frame.size().width + within.x) as usize] = convert(gid);
        }
        Grid::from_rows(frame.size(), &values)
    }
}

/// Layers with the same ids have the same index, so trees can be compared without them.
#[derive(Default)]
pub struct Table(RefCell<IndexSet<Rc<Cells>>>);

impl Table {
    pub fn add(&self, cells: Cells) -> Value {
        self.0.borrow_mut().insert_full(Rc::new(cells)).0.into()
    }

    pub fn get(&self, index: &Value) -> Rc<Cells> {
        let found = index.as_u64().and_then(|index| self.0.borrow().get_index(index as usize).cloned());
        found.unwrap_or_default()
    }
}

/// Reads a map as if it lay at `name`.
pub fn read_map(name: &Path, file: &SourceFile, table: &Table) -> Result<Value> {
    let read = || {
        let mut map =
            parse(&SourceFile::new(name, &file.text)).map_err(|problem| Error::new(problem.cause()))?;
        ensure_is_map(&map)?;
        let extent = if is_infinite(&map) { MapExtent::Infinite } else { MapExtent::Fixed };
        let mut reader = LayerReader {
            table,
            extent,
            is_hexagonal: has_text(&map, "orientation", "hexagonal"),
            layers: Vec::new(),
        };
        reader.add_all(map.take_or_default("layers")?, None)?;
        map.insert("layers".into(), reader.layers.into());
        let mut map = Value::Object(map);
        name_parts(&mut map)?;
        Ok::<_, Error>(map)
    };
    read().in_file(&file.path)
}

struct LayerReader<'a> {
    table: &'a Table,
    extent: MapExtent,
    is_hexagonal: bool,
    /// In the order of the file, with each group before its members.
    layers: Vec<Value>,
}

impl LayerReader<'_> {
    /// A layer's `OWNER` is the index of its group, until the layers have identities.
    fn add_all(&mut self, layers: Vec<Node>, group: Option<usize>) -> Result<()> {
        for mut layer in layers {
            let members = layer.take_or_default("layers")?;
            if has_text(&layer, "type", "tilelayer") {
                let setting = |key| layer.get(key).and_then(Value::as_str).unwrap_or_default();
                let encoding = format!("{} {}", setting("encoding"), setting("compression"));
                let name = layer.get("name").cloned().unwrap_or_default();
                let blocks = take_blocks(&mut layer, self.extent, "").within(|| format!("layer {name}"))?;
                let plain = |&gid: &u32| plainest(gid, self.is_hexagonal);
                let cells =
                    blocks.iter().flat_map(|block| block.area.cells().zip(block.gids.iter().map(plain)));
                layer.insert(
                    CELLS.into(),
                    self.table.add(Cells::from_filled(cells.filter(|&(_, gid)| gid != 0))?),
                );
                layer.insert(ENCODING.into(), encoding.into());
            }
            layer.insert(OWNER.into(), group.into());
            self.layers.push(layer.into());
            self.add_all(members, Some(self.layers.len() - 1))?;
        }
        Ok(())
    }
}

/// An id that a layer or an object states. Those of old maps have none.
pub fn stated_id(part: &Value) -> Option<u64> {
    part["id"].as_u64().filter(|&id| id > 0)
}

/// Gives each tileset, layer and object its identity. An object with no id is known by all that it says.
fn name_parts(map: &mut Value) -> Result<()> {
    let mut counts = HashMap::<String, usize>::new();
    let mut name = |part: &mut Value, wanted: String| {
        ensure!(part.is_object(), "a tileset or an object is not as Tiled writes it");
        let count = counts.entry(wanted.clone()).or_default();
        *count += 1;
        part[ID_NOTE] = if *count == 1 { wanted } else { format!("{wanted} ({count})") }.into();
        Ok(())
    };
    for tileset in items_mut(map, "tilesets") {
        let known_by = ["source", "image", "name"].iter().find_map(|key| text_in(tileset, key));
        name(tileset, format!("tileset {}", known_by.unwrap_or_default()))?;
    }
    let mut ids = Vec::<Value>::new();
    for layer in items_mut(map, "layers") {
        let known_by = stated_id(layer).map_or_else(|| layer["name"].to_string(), |id| id.to_string());
        name(layer, format!("layer {known_by}"))?;
        ids.push(layer[ID_NOTE].clone());
        layer[OWNER] = layer[OWNER].as_u64().map(|group| ids[group as usize].clone()).unwrap_or_default();
        for object in items_mut(layer, "objects") {
            let known_by = stated_id(object).map_or_else(|| object.to_string(), |id| id.to_string());
            name(object, format!("object {known_by}"))?;
        }
    }
    Ok(())
}

pub fn objects(map: &Value) -> impl Iterator<Item = &Value> {
    items(&map["layers"]).iter().flat_map(|layer| items(&layer["objects"]))
}

pub fn objects_mut(map: &mut Value) -> impl Iterator<Item = &mut Value> {
    items_mut(map, "layers").iter_mut().flat_map(|layer| items_mut(layer, "objects"))
}

/// Takes out of its group each layer whose group is gone or lies within it, and returns their names.
pub fn free_orphans(map: &mut Value) -> Vec<String> {
    let mut freed = Vec::new();
    for index in 0..items(&map["layers"]).len() {
        let layers = items(&map["layers"]);
        let group_of = |layer: &Value| layers.iter().find(|group| group[ID_NOTE] == layer[OWNER]);
        let layer = &layers[index];
        let mut seen = HashSet::new();
        let mut groups = std::iter::successors(group_of(layer), |group| group_of(group))
            .take_while(|group| seen.insert(group[ID_NOTE].as_str()));
        let is_orphan = !layer[OWNER].is_null() && group_of(layer).is_none();
        if is_orphan || groups.any(|group| group[ID_NOTE] == layer[ID_NOTE]) {
            freed.push(layer["name"].to_string());
            map["layers"][index][OWNER] = Value::Null;
        }
    }
    freed
}
