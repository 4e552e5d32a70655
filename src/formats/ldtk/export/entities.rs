//! Entity kinds as definitions, and entities as their instances.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::Exporter;
use super::fields::FieldDef;
use super::ids::iid;
use super::layers::{Definition, Part, Stack};
use crate::error::Result;
use crate::field::{Field, FieldType, Fields};
use crate::foreign::Members;
use crate::grid::{Point, Shape, minus, plus};
use crate::id::Id;
use crate::project::{Entity, EntityKind, Level, ONE_CELL, kinds};

/// The field that gets the corners of a polygon or a path.
const CORNERS: &str = "points";

pub struct Kind {
    pub def: Members,
    fields: Vec<FieldDef>,
}

#[derive(Default)]
pub struct Cast {
    /// By name.
    pub kinds: BTreeMap<String, Kind>,
    pub level_fields: Vec<FieldDef>,
    /// How a reference names each entity, by the ids of its level and itself.
    pub places: HashMap<(Id, Id), Value>,
    /// The table of contents, by kind.
    pub contents: BTreeMap<String, Vec<Value>>,
}

impl Cast {
    pub fn locate(&mut self, parts: &[Vec<Part>], stack: &Stack, exporter: &Exporter) {
        for (level, parts) in exporter.project.levels.iter().zip(parts) {
            for (part, def) in parts.iter().filter_map(|part| Some((part, stack.def(&part.key)?))) {
                for entity in &part.entities {
                    let kept = exporter
                        .kept_level(level)
                        .and_then(|it| it.entities.get(&entity.id.to_string()).cloned());
                    let place = json!({
                        "entityIid": kept.unwrap_or_else(|| iid(None, &format!("entity {} of {}", entity.id, level.id))),
                        "layerIid": exporter.layer_iid(level, &def.name), "levelIid": exporter.level_iid(level), "worldIid": exporter.world_iid(),
                    });
                    self.places.insert((level.id, entity.id), place);
                }
            }
        }
    }
}

/// Its own, with the corners of its shape.
fn fields_of(entity: &Entity) -> Fields {
    let corners =
        entity.shape.points().iter().map(|&it| Field::Point(minus(plus(entity.position, it), [0.5; 2])));
    let corners = (!entity.shape.points().is_empty())
        .then(|| (CORNERS.into(), Field::List(FieldType::Point, corners.collect())));
    corners.into_iter().chain(entity.fields.clone()).collect()
}

fn whole(pixels: Point) -> [i64; 2] {
    pixels.map(|it| it.round() as i64)
}

impl Exporter<'_> {
    /// Built-in kinds go along only if they are used.
    pub(super) fn cast(&mut self, parts: &[Vec<Part>]) -> Result<Cast> {
        let mut members = BTreeMap::<&str, Vec<&Entity>>::new();
        parts
            .iter()
            .flatten()
            .flat_map(|part| &part.entities)
            .for_each(|entity| members.entry(&entity.kind).or_default().push(entity));
        let is_own = |kind: &&EntityKind| {
            self.kept.entities.contains_key(&kind.name)
                || !kinds::FIXED.contains(&kind.name.as_str()) && self.project.ldtk.is_none()
        };
        self.project.kinds.iter().filter(is_own).for_each(|kind| _ = members.entry(&kind.name).or_default());
        let mut cast = Cast::default();
        for (name, entities) in members {
            let kind = self.project.kind(name).cloned().unwrap_or_else(|| EntityKind::new(name));
            cast.kinds.insert(name.into(), self.kind(&kind, &entities)?);
        }
        let used = self.project.levels.iter().map(|level| level.fields.clone());
        cast.level_fields =
            self.field_defs("level", &self.project.level_fields, used, &self.kept.level_fields);
        Ok(cast)
    }

    fn kind(&mut self, kind: &EntityKind, entities: &[&Entity]) -> Result<Kind> {
        let (kept, cell) = (self.kept.entities.get(&kind.name), self.project.levels[0].cell_size);
        let old_fields: Vec<Members> =
            kept.and_then(|it| serde_json::from_value(it.get("fieldDefs")?.clone()).ok()).unwrap_or_default();
        let uid = self.uids.of(format!("entity {}", kind.name), kept);
        let fields = self.field_defs(
            &format!("entity {}", kind.name),
            &kind.fields,
            entities.iter().map(|it| fields_of(it)),
            &old_fields,
        );
        let [width, height] = whole(kind.size.map(|side| (side * f64::from(cell.width)).max(1.0)));
        let mut own = json!({"identifier": kind.name, "uid": uid, "width": width, "height": height, "fieldDefs": fields.iter().map(|it| &it.def).collect::<Vec<_>>()});
        if let Some(rect) =
            kind.sprite.map(|tile| self.tile_rect(tile)).transpose()?.filter(|it| !it.is_null())
        {
            if kept.is_none() && kind.size == ONE_CELL && (rect["w"] != width || rect["h"] != height) {
                (own["tileRenderMode"], own["pivotY"]) = ("FullSizeUncropped".into(), 1.into());
            }
            (own["renderMode"], own["tilesetId"], own["tileRect"]) =
                ("Tile".into(), rect["tilesetUid"].clone(), rect);
        } else if !entities.is_empty() && entities.iter().all(|entity| entity.shape == Shape::Ellipse) {
            own["renderMode"] = "Ellipse".into();
        }
        Ok(Kind { def: self.object("entity", kept, own), fields })
    }

    pub(super) fn entity(
        &mut self,
        entity: &Entity,
        level: &Level,
        layer: &Definition,
        cast: &mut Cast,
    ) -> Result<Value> {
        if entity.rotation != 0.0 {
            self.report.note("entities are no longer turned");
        }
        if !entity.shape.points().is_empty() {
            self.report.note(format!(
                "the corners of polygons and paths are now whole cells, in the field \"{CORNERS}\""
            ));
        }
        let (Kind { def, fields }, cell) = (&cast.kinds[&entity.kind], f64::from(level.cell_size.width));
        let (pivot, size) = (
            ["pivotX", "pivotY"].map(|key| def[key].as_f64().unwrap_or(0.0)),
            entity.size.map(|side| side * cell),
        );
        let px = whole([0, 1].map(|axis| entity.position[axis] * cell + pivot[axis] * size[axis]));
        let world = whole(plus(px.map(|it| it as f64), (level.position + layer.key.offset).point()));
        let sprite = self.project.kind(&entity.kind).and_then(|kind| kind.sprite_of(entity));
        let tile = sprite.map_or_else(|| Ok(def["tileRect"].clone()), |tile| self.tile_rect(tile))?;
        let (own, place, [width, height]) =
            (fields_of(entity), &cast.places[&(level.id, entity.id)], whole(size));
        let all = crate::field::with_defaults(&own, &self.project.fields_of(entity));
        let instances = self.field_instances(fields, &own, &all, cell / f64::from(layer.key.grid), cast);
        let listed = fields.iter().zip(&instances).filter(|it| it.0.def["exportToToc"] == true);
        let listed: Members =
            listed.map(|(field, instance)| (field.name.clone(), instance["__value"].clone())).collect();
        let line = json!({"iids": place, "worldX": world[0], "worldY": world[1], "widPx": width, "heiPx": height, "fields": listed});
        let written = json!({
            "__identifier": entity.kind, "__grid": px.map(|it| it.div_euclid(layer.key.grid.into())), "__pivot": pivot,
            "__tags": def["tags"], "__tile": tile, "__smartColor": def["color"], "__worldX": world[0], "__worldY": world[1],
            "iid": place["entityIid"], "width": width, "height": height, "defUid": def["uid"], "px": px, "fieldInstances": instances,
        });
        if def["exportToToc"] == true {
            cast.contents.entry(entity.kind.clone()).or_default().push(line);
        }
        Ok(written)
    }
}
