//! The changes to a level's entities, and to fields.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::change::{Recorder, Verb};
use super::definitions::kept_members;
use super::pairing::LevelPair;
use crate::field::{Field, Fields, Reference};
use crate::formats::tiled::{PLAIN_OBJECT, map_origin, object_name};
use crate::formats::{FileView, colour_text};
use crate::grid::{Point, Rect, Shape};
use crate::id::LayerId;
use crate::project::{Entity, Layer, Level, Project};
use crate::tileset::{Flips, Tile};

/// A large entity has only this many cells round its middle marked.
const MAX_MARKED_REACH: i32 = 32;

pub fn tile_words(project: &Project, tile: Tile) -> String {
    let tileset = project.tileset(tile.tileset).map_or("a missing tileset", |tileset| &tileset.name);
    let name = project
        .tile_name(tile)
        .map_or_else(|| format!("tile {} of {tileset}", tile.at()), |name| format!("\"{name}\""));
    let flips = [
        (Flips::HORIZONTAL, ", mirrored"),
        (Flips::VERTICAL, ", flipped"),
        (Flips::DIAGONAL, ", on its side"),
    ];
    let words: String =
        flips.iter().filter(|(flip, _)| tile.flips.has(*flip)).map(|(_, word)| *word).collect();
    format!("{name}{words}")
}

fn field_value(project: &Project, level: &Level, field: &Field) -> Value {
    match field {
        Field::Bool(value) => json!(value),
        Field::Integer(value) => json!(value),
        Field::Float(value) => json!(value),
        Field::Text(text) | Field::Multiline(text) | Field::File(text) | Field::Class(text) => json!(text),
        Field::Enum { value, .. } => json!(value),
        Field::Colour(colour) => json!(colour_text(colour)),
        Field::Point(point) => json!(point_words(*point)),
        Field::Reference(Some(Reference { level: id, entity })) if *id == level.id => {
            json!(format!("entity {}", entity.0))
        }
        Field::Reference(Some(Reference { level: id, entity })) => {
            json!(format!(
                "entity {} of {}",
                entity.0,
                project.level(*id).map_or("a missing level", |level| &level.name)
            ))
        }
        Field::Tile(Some(block)) => json!(format!(
            "{}, {}",
            tile_words(project, Tile::new(block.tileset, block.cells.min)),
            block.cells.size()
        )),
        Field::Reference(None) | Field::Tile(None) => json!("nothing"),
        Field::List(_, items) => items.iter().map(|item| field_value(project, level, item)).collect(),
    }
}

fn point_words(point: Point) -> String {
    let rounded = |coordinate: f64| (coordinate * 1e4).round() / 1e4 + 0.0;
    format!("({}, {})", rounded(point.x), rounded(point.y))
}

impl LevelPair<'_> {
    pub fn compare_fields(&self, old: &Fields, new: &Fields, recorder: &mut Recorder) {
        let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        for name in names {
            let before = old.get(name).map(|field| field_value(self.versions.old, self.old, field));
            let after = new.get(name).map(|field| field_value(self.versions.new, self.new, field));
            recorder.compare(
                &format!("field \"{name}\""),
                &before.unwrap_or_default(),
                &after.unwrap_or_default(),
            );
        }
    }

    /// `layers` has the new layer for each old one that is still there.
    pub fn compare_entities(&self, layers: &HashMap<LayerId, LayerId>, recorder: &mut Recorder) {
        let mut old: HashMap<_, _> =
            entities_of(self.old).map(|(layer, entity)| (entity.id, (layer, entity))).collect();
        for (layer, entity) in entities_of(self.new) {
            let mut recorder = self.recorder_for(self.versions.new, layer, entity, recorder);
            let Some((old_layer, old_entity)) = old.remove(&entity.id) else {
                recorder.record(Verb::Added, "added");
                continue;
            };
            if layers.get(&old_layer.id) != Some(&layer.id) {
                recorder.record(Verb::Changed, format!("moved here from layer \"{}\"", old_layer.name));
            }
            self.compare_entity(&old_entity.clone().moved(-self.corner), entity, &mut recorder);
        }
        for (layer, entity) in entities_of(self.old).filter(|(_, entity)| old.contains_key(&entity.id)) {
            let entity = entity.clone().moved(-self.corner);
            self.recorder_for(self.versions.old, layer, &entity, recorder).record(Verb::Removed, "removed");
        }
    }

    fn recorder_for<'r>(
        &self,
        project: &Project,
        layer: &Layer,
        entity: &Entity,
        outer: &'r mut Recorder,
    ) -> Recorder<'r> {
        let kind =
            Some(project.kind_name(entity.kind)).filter(|kind| !kind.is_empty()).unwrap_or(PLAIN_OBJECT);
        let id = if self.new.foreign.is_some() { entity.id.0.to_string() } else { entity.id.to_string() };
        let name =
            Some(object_name(entity)).filter(|name| !name.is_empty()).map(|name| format!(" \"{name}\""));
        let mut recorder = outer.within(format!("{kind} {id}{}", name.unwrap_or_default()));
        recorder.place.layer = Some(FileView::layer_name(layer).into());
        recorder.place.cells = vec![entity.cell() + map_origin(self.new)];
        recorder.marks =
            entity.cells().intersection(Rect::of(entity.cell()).grown(MAX_MARKED_REACH)).cells().collect();
        recorder
    }

    fn compare_entity(&self, old: &Entity, new: &Entity, recorder: &mut Recorder) {
        if (old.position - new.position).length() > 1e-6 {
            let origin = map_origin(self.new).vector();
            recorder.record(
                Verb::Changed,
                format!(
                    "moved from {} to {}",
                    point_words(old.position + origin),
                    point_words(new.position + origin)
                ),
            );
        }
        let described = |project: &Project, entity: &Entity| {
            let points: Vec<_> =
                entity.shape.points().iter().map(|point| point_words(point.to_point())).collect();
            let mut members = kept_members(&entity.foreign);
            for key in ["polygon", "polyline", "template"] {
                members[key] = Value::Null;
            }
            json!({
                "kind": project.kind_name(entity.kind),
                "size": point_words(entity.size.to_vector().to_point()),
                "shape": shape_word(&entity.shape),
                "outline": points.join(" "),
                "rotation": entity.rotation,
                "tile": entity.sprite.own().map(|tile| tile_words(project, tile)),
                "visible": entity.visible,
                "opacity": entity.opacity,
                "": members,
            })
        };
        recorder.compare("", &described(self.versions.old, old), &described(self.versions.new, new));
        self.compare_fields(&old.fields, &new.fields, recorder);
    }
}

fn shape_word(shape: &Shape) -> &'static str {
    match shape {
        Shape::Box => "box",
        Shape::Ellipse => "ellipse",
        Shape::Polygon(_) => "polygon",
        Shape::Path(_) => "path",
    }
}

fn entities_of(level: &Level) -> impl Iterator<Item = (&Layer, &Entity)> {
    level.layers.iter().flat_map(|layer| layer.entities().iter().map(move |entity| (layer, entity)))
}

/// Whether the entities that two layers both have are in another order.
pub fn are_reordered(old: &Layer, new: &Layer) -> bool {
    let places: HashMap<_, _> = old.entities().iter().map(|entity| entity.id).zip(0_usize..).collect();
    !new.entities().iter().filter_map(|entity| places.get(&entity.id)).is_sorted()
}
