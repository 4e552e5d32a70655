//! Entities as LDtk's entity instances, and the table of contents that lists some of them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::exporter::Exporter;
use super::field_values::{EntityRefs, FieldValues, field_instances};
use super::kinds::{CORNERS, ExportedKind, ExportedKinds, exported_fields};
use super::stack::{Definition, Part, Stack};
use crate::error::Result;
use crate::formats::shared::Members;
use crate::grid::{CellSize, PixelVector};
use crate::project::{Entity, Level};

/// What the entities of all levels share.
pub struct EntityTables {
    pub kinds: ExportedKinds,
    pub refs: EntityRefs,
    /// The lines of the table of contents, by the name of their kind.
    pub contents: BTreeMap<String, Vec<Value>>,
}

impl Exporter<'_> {
    /// `parts` are those of each level. The definitions of `stack` must have their names.
    pub fn entity_refs(&self, parts: &[Vec<Part>], stack: &Stack) -> EntityRefs {
        let mut refs = EntityRefs::new();
        for (level, parts) in self.project.levels.iter().zip(parts) {
            for part in parts {
                let Some(def) = stack.def(&part.key) else { continue };
                for entity in &part.entities {
                    let reference = json!({
                        "entityIid": self.entity_iid(level, entity.id),
                        "layerIid": self.layer_iid(level, &def.name),
                        "levelIid": self.level_iid(level),
                        "worldIid": self.world_iid(),
                    });
                    refs.insert((level.id, entity.id), reference);
                }
            }
        }
        refs
    }

    pub fn entity_instance(
        &mut self,
        entity: &Entity,
        level: &Level,
        layer: &Definition,
        tables: &mut EntityTables,
    ) -> Result<Value> {
        self.note_lost_geometry(entity);
        let kind_name = self.project.kind_name(entity.kind);
        let kind = &tables.kinds[kind_name];
        let def = &kind.def;
        let [pivot_x, pivot_y] = ["pivotX", "pivotY"].map(|key| def[key].as_f64().unwrap_or(0.0));
        let size = level.cell_size.extent_to_pixels(entity.size);
        let to_pivot = PixelVector::new(pivot_x * size.width, pivot_y * size.height);
        let px = whole((level.cell_size.to_pixels(entity.position) + to_pivot).to_array());
        let origin = level.position + layer.key.offset;
        let [world_x, world_y] = [px[0] + i64::from(origin.x), px[1] + i64::from(origin.y)];
        let [width, height] = whole(size.to_array());
        let tile = match self.project.kind(entity.kind).and_then(|kind| kind.sprite_of(entity)) {
            Some(sprite) => self.tile_rect(sprite)?,
            None => def["tileRect"].clone(),
        };

        let own = exported_fields(entity);
        let mut all = self.project.fields_of(entity);
        all.extend(own.clone());
        let point_scale = f64::from(level.cell_size.width) / f64::from(layer.key.grid);
        let values = FieldValues { own: &own, all, point_scale };
        let instances = field_instances(&kind.fields, values, &tables.refs, self.report);

        let reference = &tables.refs[&(level.id, entity.id)];
        if def["exportToToc"] == true {
            tables.contents.entry(kind_name.into()).or_default().push(json!({
                "iids": reference,
                "worldX": world_x,
                "worldY": world_y,
                "widPx": width,
                "heiPx": height,
                "fields": fields_for_contents(kind, &instances),
            }));
        }
        Ok(json!({
            "__identifier": kind_name,
            "__grid": px.map(|pixels| pixels.div_euclid(layer.key.grid.into())),
            "__pivot": [pivot_x, pivot_y],
            "__tags": def["tags"],
            "__tile": tile,
            "__smartColor": def["color"],
            "__worldX": world_x,
            "__worldY": world_y,
            "iid": reference["entityIid"],
            "width": width,
            "height": height,
            "defUid": def["uid"],
            "px": px,
            "fieldInstances": instances,
        }))
    }

    fn note_lost_geometry(&mut self, entity: &Entity) {
        if entity.rotation != 0.0 {
            self.report.note("entities are no longer turned");
        }
        if !entity.shape.points().is_empty() {
            self.report.note(format!(
                "the corners of polygons and paths are now whole cells, in the field \"{CORNERS}\""
            ));
        }
    }
}

/// Rounds as LDtk's numbers need. The limit is far beyond any level, and keeps sums from overflowing.
fn whole(pixels: [f64; 2]) -> [i64; 2] {
    const LIMIT: f64 = 1e15;
    pixels.map(|pixels| pixels.round().clamp(-LIMIT, LIMIT) as i64)
}

fn fields_for_contents(kind: &ExportedKind, instances: &[Value]) -> Members {
    let listed = kind.fields.iter().zip(instances).filter(|(field, _)| field.def["exportToToc"] == true);
    listed.map(|(field, instance)| (field.name.clone(), instance["__value"].clone())).collect()
}
