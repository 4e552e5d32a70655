//! All that a Tiled file can say of a project, without the ids that differ from one opening to the next.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::field::{Field, Fields};
use crate::formats::tiled::notes::{map_corner, map_origin, stated_name};
use crate::formats::tiled::schema::{PLAIN_OBJECT, was_infinite};
use crate::grid::{Outline, PixelUnit};
use crate::hash;
use crate::project::{Entity, Footing, Layer, Level, Project};
use crate::tileset::{ImageSource, Tile, Tileset};

/// XML has six significant digits, and at least two decimals.
const TOLERANCE: f64 = 0.02;

pub fn of_level(project: &Project, level: &Level) -> Value {
    let layers: Vec<_> = level.layers.iter().map(|layer| of_layer(project, level, layer)).collect();
    json!({
        "size": (!was_infinite(level)).then(|| level.size.to_string()),
        "cell size": level.cell_size.to_array(),
        "grid": format!("{:?}", level.lattice.seen_from(-map_origin(level))),
        "fields": of_fields(level, &level.fields),
        "layers": layers,
    })
}

fn of_layer(project: &Project, level: &Level, layer: &Layer) -> Value {
    let style = layer.style;
    let origin = map_origin(level);
    let offset = if layer.image().is_some() { style.offset + map_corner(level) } else { style.offset };
    // A digest for each row of the map keeps large layers quick to compare.
    let mut rows = HashMap::<i32, u32>::new();
    let mut digests = HashMap::new();
    for (cell, paint) in layer.tiles().iter().flat_map(|tiles| tiles.strata.merged().filled()) {
        let Some(tile) = paint.tile() else { continue };
        let digest = *digests.entry(tile).or_insert_with(|| hash::text(&of_tile(project, tile)));
        let cell = cell + origin;
        *rows.entry(cell.y).or_default() ^= hash::combine(digest, cell.x as u64) as u32;
    }
    let picture = layer.image().and_then(|image| project.tileset(image.picture?));
    json!({
        "name": stated_name(layer),
        "group": layer.parent.map(|parent| level.layer_index(parent).unwrap()),
        "flags": [style.visible, layer.locked, layer.holds_tiles(), layer.holds_entities()],
        "style": [style.opacity, style.parallax, style.tint, style.tint_alpha, offset.to_array()],
        "rows": rows,
        "repeat": layer.image().map(|image| image.repeat),
        "picture": picture.map(images_of),
        "entities": layer.entities().iter().map(|entity| of_entity(project, level, entity)).collect::<Value>(),
    })
}

fn of_tile(project: &Project, tile: Tile) -> String {
    format!("{} {} {:?}", project.tileset(tile.tileset).unwrap().name, tile.at(), tile.flips)
}

fn of_entity(project: &Project, level: &Level, entity: &Entity) -> Value {
    // An object with no class cannot help having its tile's.
    let of_own_tile =
        entity.sprite.own().and_then(|tile| project.tile_info(tile)).map(|info| info.name.as_str());
    let class = Some(project.kind_name(entity.kind)).filter(|&name| name != PLAIN_OBJECT).or(of_own_tile);
    json!({
        "class": class.unwrap_or_default(),
        "outline": of_outline(&outline_on_map(level, entity)),
        "settings": [entity.rotation, entity.opacity, entity.visible],
        "tile": entity.sprite.own().map(|tile| of_tile(project, tile)),
        "fields": of_fields(level, &project.fields_of(entity)),
    })
}

/// The boxes round staggered cells overlap, so there two positions in cells can be the same place.
fn outline_on_map(level: &Level, entity: &Entity) -> Outline<PixelUnit> {
    let footing = Footing { projection: level.projection(), has_sprite: entity.sprite.own().is_some() };
    let shown = footing.shown(&entity.outline());
    Outline { position: shown.position + map_corner(level).to_f64(), ..shown }
}

fn of_outline(outline: &Outline<PixelUnit>) -> Value {
    let points: Vec<_> = outline.control_points().iter().map(|point| point.to_array()).collect();
    json!([format!("{:?}", std::mem::discriminant(&outline.shape)), points])
}

/// A reference is the place of its target among the level's entities.
fn of_fields(level: &Level, fields: &Fields) -> Value {
    let text_of = |field: &Field| match field {
        Field::Reference(target) => {
            format!(
                "{:?}",
                target.and_then(|target| level.entities().position(|entity| entity.id == target.entity))
            )
        }
        _ => format!("{field:?}"),
    };
    fields.iter().map(|(name, field)| (name, text_of(field))).collect()
}

fn images_of(tileset: &Tileset) -> Value {
    let name_of = |source: &ImageSource| match source {
        ImageSource::File(path) | ImageSource::Map { path, .. } | ImageSource::Missing(path) => {
            path.display().to_string()
        }
        _ => String::new(),
    };
    tileset.sources().into_iter().map(name_of).collect()
}

pub fn of_tileset(tileset: &Tileset) -> Value {
    let mut tiles = serde_json::Map::new();
    for (at, info) in tileset.tiles.iter() {
        let shapes: Vec<_> = info.shapes.iter().map(of_outline).collect();
        let settings = format!("{:?}", (&info.name, &info.fields, info.solid, &info.animation));
        tiles.insert(at.to_string(), json!([settings, shapes]));
    }
    let wang_tiles = tileset.wang_sets.iter().flat_map(|set| &set.tiles);
    json!({
        "name": tileset.name,
        "images": images_of(tileset),
        "cut": tileset.layout().map(|layout| json!([layout.tile_size.to_array(), layout.margin, layout.spacing])),
        "offset": tileset.offset.to_array(),
        "tiles": tiles,
        "Wang tiles": wang_tiles.map(|tile| format!("{} {:?}", tile.at, tile.id)).collect::<Value>(),
    })
}

#[track_caller]
pub fn assert_alike(place: &str, expected: &Value, found: &Value) {
    match (expected, found) {
        (Value::Object(expected), Value::Object(found)) => {
            for key in expected.keys().chain(found.keys().filter(|&key| !expected.contains_key(key))) {
                let [expected, found] =
                    [expected, found].map(|members| members.get(key).unwrap_or(&Value::Null));
                assert_alike(&format!("{place}: {key}"), expected, found);
            }
        }
        (Value::Array(expected), Value::Array(found)) if expected.len() == found.len() => {
            for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
                assert_alike(&format!("{place}: {index}"), expected, found);
            }
        }
        (Value::Number(first), Value::Number(second)) => {
            assert!(
                (first.as_f64().unwrap() - second.as_f64().unwrap()).abs() < TOLERANCE,
                "{place}: {first} came back as {second}"
            );
        }
        _ => assert_eq!(expected, found, "{place}"),
    }
}
