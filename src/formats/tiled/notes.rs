//! What reading notes for writing, beside the members that a file had. It is all under one key of the foreign data.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::node::Node;
use super::schema::{NOTES, was_infinite};
use crate::foreign::Foreign;
use crate::formats::shared::{members_of, name_hash};
use crate::grid::{Cell, MAX_SIDE, Pixel, PixelOffset, PixelSize, Projection, Rect, Size};
use crate::project::{Entity, Layer, Level};
use crate::tileset::{ImageSource, Tileset};

pub fn put(owner: &mut Node, key: &str, value: Value) {
    if !owner.get(NOTES).is_some_and(Value::is_object) {
        owner.insert(NOTES.into(), json!({}));
    }
    owner[NOTES][key] = value;
}

pub fn get<'a>(foreign: &'a Foreign, key: &str) -> Option<&'a Value> {
    members_of(foreign)?.get(NOTES)?.get(key)
}

/// The foreign data, less one note.
pub fn without(foreign: &Foreign, key: &str) -> Foreign {
    let Some(mut members) = members_of(foreign).cloned() else { return foreign.clone() };
    if let Some(Value::Object(notes)) = members.get_mut(NOTES) {
        notes.shift_remove(key);
    }
    Foreign::new(members)
}

/// Notes that a layer has another name here than in its file, where names may be empty or alike.
pub fn put_stated_name(layer: &mut Node, stated: &str, shown: &str) {
    put(layer, "name", json!({"stated": stated, "shown": shown}));
}

/// The name that a Tiled file has for a layer: the one that it came with, unless it has since been renamed.
pub fn stated_name(layer: &Layer) -> &str {
    let names = get(&layer.foreign, "name").filter(|names| names["shown"] == layer.name);
    names.and_then(|names| names["stated"].as_str()).unwrap_or(&layer.name)
}

/// It has the shape of a file property, so its path is kept right wherever theirs are.
pub fn put_template(object: &mut Node, template: &Path) {
    put(object, "template", json!({"type": "file", "value": template.to_string_lossy()}));
}

/// The template that an entity's object is an instance of.
pub fn template_of(entity: &Entity) -> Option<&Path> {
    get(&entity.foreign, "template")?["value"].as_str().map(Path::new)
}

/// Notes the file that a tileset was read from, in the shape of a file property, with how that file cuts it into tiles.
pub fn put_tileset_file(tileset: &mut Tileset, file: &Path) {
    let mut members = members_of(&tileset.foreign).cloned().unwrap_or_default();
    put(
        &mut members,
        "source",
        json!({"type": "file", "value": file.to_string_lossy(), "cut": cut_of(tileset)}),
    );
    tileset.foreign = Foreign::new(members);
}

/// The file that a tileset was read from, for as long as that has the same tiles.
pub fn tileset_file(tileset: &Tileset) -> Option<&Path> {
    let note = get(&tileset.foreign, "source").filter(|note| note["cut"] == cut_of(tileset))?;
    note["value"].as_str().map(Path::new)
}

fn cut_of(tileset: &Tileset) -> Value {
    let name_of = |source: &ImageSource| match source {
        ImageSource::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        _ => String::new(),
    };
    let images: Vec<_> = tileset.sources().into_iter().map(name_of).collect();
    let grid = tileset.layout().map(|layout| (layout.tile_size.to_array(), layout.margin, layout.spacing));
    name_hash(&json!([images, grid, tileset.offset.to_array()]).to_string()).into()
}

/// Notes the measures by which an infinite map's position was counted. Changing them does not move the level.
pub fn put_projection(map: &mut Node, projection: Projection) {
    put(map, "cell", json!(projection.cell_size.to_array()));
    if !projection.lattice.is_orthogonal() {
        put(map, "rows", json!(projection.size.height));
        put(map, "starts_shifted", json!(projection.lattice.shifts(Cell::ZERO)));
    }
}

fn opened_projection(level: &Level) -> Projection {
    let rows = get(&level.foreign, "rows").and_then(Value::as_i64).unwrap_or(0);
    let starts_shifted = get(&level.foreign, "starts_shifted").is_some_and(|noted| *noted == true);
    Projection {
        lattice: level.lattice.starting_shifted(starts_shifted),
        cell_size: opened_cell_size(level),
        size: Size::square(rows.clamp(0, MAX_SIDE.into()) as i32),
    }
}

/// The pixel of its map at which a level's own start. It is zero unless the map is infinite.
pub fn map_corner(level: &Level) -> PixelOffset {
    if !was_infinite(level) {
        return PixelOffset::zero();
    }
    let origin = map_origin(level);
    let map = Projection {
        lattice: level.lattice.seen_from(-origin),
        cell_size: level.cell_size,
        ..opened_projection(level)
    };
    map.corner_of_part(Rect::at(origin, level.size))
}

fn opened_cell_size(level: &Level) -> PixelSize {
    let noted = get(&level.foreign, "cell").and_then(|size| <[i32; 2]>::deserialize(size).ok());
    noted.map(PixelSize::from).filter(|size| !size.is_empty()).unwrap_or(level.cell_size)
}

/// An infinite map as it was opened, among the other maps of a world or a project.
#[derive(Serialize, Deserialize)]
struct Placement {
    origin: [i32; 2],
    position: [i32; 2],
    size: [i32; 2],
}

/// Moves a level that was read alone, so that its map's pixel (0, 0) is at `place` in the world.
pub fn place_in_world(level: &mut Level, place: Pixel) {
    let origin = map_origin(level);
    level.position += place.to_vector();
    if was_infinite(level) {
        let mut members = members_of(&level.foreign).cloned().unwrap_or_default();
        let placement = Placement {
            origin: [origin.x, origin.y],
            position: level.position.to_array(),
            size: [level.size.width, level.size.height],
        };
        put(&mut members, "placement", json!(placement));
        level.foreign = Foreign::new(members);
    }
}

/// The cell of its map that a level's top-left one is. It is zero unless the map is infinite.
pub fn map_origin(level: &Level) -> Cell {
    if !was_infinite(level) {
        return Cell::ZERO;
    }
    let map = opened_projection(level);
    let Some(Ok(opened)) = get(&level.foreign, "placement").map(Placement::deserialize) else {
        return map.first_cell_of(level.projection(), level.position.to_vector());
    };
    let origin = Cell::from(opened.origin);
    // A level that kept its size was moved as a whole. Growing or cropping it moves only its corner.
    if opened.size == [level.size.width, level.size.height] {
        return origin;
    }
    let place = Pixel::from(opened.position) - map.corner_of_part(Rect::at(origin, opened.size.into()));
    map.first_cell_of(level.projection(), level.position - place)
}
