//! Entity kinds as LDtk's entity definitions.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::exporter::Exporter;
use super::field_values::ExportedField;
use super::stack::Part;
use crate::error::Result;
use crate::field::{Field, FieldType, Fields};
use crate::formats::shared::Members;
use crate::grid::{Shape, Vector};
use crate::id::KindId;
use crate::project::{Entity, EntityKind, ONE_CELL};

/// The field that gets the corners of a polygon or a path.
pub const CORNERS: &str = "points";

pub struct ExportedKind {
    pub def: Members,
    pub fields: Vec<ExportedField>,
}

/// The exported kinds, by name.
pub type ExportedKinds = BTreeMap<String, ExportedKind>;

/// An entity's own fields, with the corners of its shape.
pub fn exported_fields(entity: &Entity) -> Fields {
    let mut fields = entity.fields.clone();
    let points = entity.shape.points();
    if !points.is_empty() {
        // A point in a field names the cell whose centre it is at.
        let corners = points.iter().map(|&point| Field::Point(entity.position + point - Vector::splat(0.5)));
        fields.entry(CORNERS.into()).or_insert_with(|| Field::List(FieldType::Point, corners.collect()));
    }
    fields
}

impl Exporter<'_> {
    /// `parts` are those of each level.
    pub fn kinds(&mut self, parts: &[Vec<Part>]) -> Result<ExportedKinds> {
        let project = self.project;
        let mut entities_by_kind = HashMap::<KindId, Vec<&Entity>>::new();
        for entity in parts.iter().flatten().flat_map(|part| &part.entities) {
            entities_by_kind.entry(entity.kind).or_default().push(entity);
        }
        for kind in project.kinds.iter().filter(|kind| self.is_exported_unused(kind)) {
            entities_by_kind.entry(kind.id).or_default();
        }
        let ids_by_name: BTreeMap<_, _> =
            entities_by_kind.keys().map(|&id| (project.kind_name(id), id)).collect();
        let mut kinds = ExportedKinds::new();
        for (name, id) in ids_by_name {
            // Rules can place an entity of a kind that the project does not have.
            let kind =
                project.kind(id).cloned().unwrap_or_else(|| EntityKind { id, ..EntityKind::new(name) });
            kinds.insert(name.into(), self.kind(&kind, &entities_by_kind[&id])?);
        }
        Ok(kinds)
    }

    /// An imported project gets back the kinds that it came with, and any other those that are not built in.
    fn is_exported_unused(&self, kind: &EntityKind) -> bool {
        if self.project.foreign.is_some() { self.metadata.kind(kind.id).is_some() } else { !kind.is_builtin }
    }

    fn kind(&mut self, kind: &EntityKind, entities: &[&Entity]) -> Result<ExportedKind> {
        let metadata = self.metadata.kind(kind.id);
        let owner = format!("entity {}", kind.name);
        let uid = self.uids.of(owner.clone(), metadata);
        let values = entities.iter().map(|entity| exported_fields(entity));
        let fields = self.field_defs(&owner, &kind.fields, values, &imported_fields(metadata));
        let cell_side = f64::from(self.project.levels[0].cell_size.width);
        let [width, height] = kind.size.to_array().map(|cells| (cells * cell_side).max(1.0).round() as i64);
        let mut own = json!({
            "identifier": kind.name,
            "uid": uid,
            "width": width,
            "height": height,
            "fieldDefs": fields.iter().map(|field| &field.def).collect::<Vec<_>>(),
        });
        let rect = match kind.sprite {
            Some(tile) => self.tile_rect(tile)?,
            None => Value::Null,
        };
        if !rect.is_null() {
            // On one cell, Warren draws a sprite at its own size, standing on the cell's bottom.
            let has_other_size = rect["w"] != width || rect["h"] != height;
            if metadata.is_none() && kind.size == ONE_CELL && has_other_size {
                own["tileRenderMode"] = "FullSizeUncropped".into();
                own["pivotY"] = 1.into();
            }
            own["renderMode"] = "Tile".into();
            own["tilesetId"] = rect["tilesetUid"].clone();
            own["tileRect"] = rect;
        } else if !entities.is_empty() && entities.iter().all(|entity| entity.shape == Shape::Ellipse) {
            own["renderMode"] = "Ellipse".into();
        }
        Ok(ExportedKind { def: self.defaults.complete("entity", metadata, own), fields })
    }
}

fn imported_fields(kind_metadata: Option<&Members>) -> Vec<Members> {
    let defs = kind_metadata.and_then(|metadata| metadata.get("fieldDefs")?.as_array());
    defs.into_iter().flatten().filter_map(Value::as_object).cloned().collect()
}
