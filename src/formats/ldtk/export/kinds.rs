//! Entity kinds as LDtk's entity definitions.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::enums::ExportedEnums;
use super::exporter::Exporter;
use super::field_defs::ExportedField;
use super::stack::Part;
use crate::error::Result;
use crate::field::{Field, FieldType, Fields};
use crate::formats::ldtk::conventions::BUILTIN_TAG;
use crate::formats::ldtk::identifier::Name;
use crate::formats::shared::Members;
use crate::grid::{Shape, Vector};
use crate::id::KindId;
use crate::project::{Entity, EntityKind, ONE_CELL};
use crate::tileset::Tileset;

/// The field that gets the corners of a polygon or a path.
pub const CORNERS: &str = "points";

pub struct ExportedKind {
    pub def: Members,
    pub fields: Vec<ExportedField>,
    pub is_imported: bool,
}

impl ExportedKind {
    pub fn pivot(&self) -> [f64; 2] {
        ["pivotX", "pivotY"].map(|key| self.def[key].as_f64().unwrap_or(0.0))
    }
}

/// In the project's order.
pub type ExportedKinds = IndexMap<KindId, ExportedKind>;

/// An entity's own fields, with the corners of its shape.
pub fn exported_fields(entity: &Entity) -> Cow<'_, Fields> {
    let mut fields = Cow::Borrowed(&entity.fields);
    let points = entity.shape.points();
    if !points.is_empty() {
        // A point in a field names the cell whose centre it is at.
        let corners = points.iter().map(|&point| Field::Point(entity.position + point - Vector::splat(0.5)));
        fields
            .to_mut()
            .entry(CORNERS.into())
            .or_insert_with(|| Field::List(FieldType::Point, corners.collect()));
    }
    fields
}

impl<'a> Exporter<'a> {
    /// `parts` are those of each level.
    pub fn kinds(&mut self, parts: &[Vec<Part>], enums: &ExportedEnums) -> Result<ExportedKinds> {
        let project = self.project;
        let mut entities: IndexMap<_, _> = project.kinds.iter().map(|kind| (kind.id, Vec::new())).collect();
        for entity in parts.iter().flatten().flat_map(|part| part.entities.iter()) {
            entities.entry(entity.kind).or_default().push(entity);
        }
        let mut kinds = Vec::new();
        for (&id, of_kind) in &entities {
            // Rules can place an entity of a kind that the project does not have.
            let missing = || EntityKind { id, ..EntityKind::new(project.kind_name(id)) };
            let kind = project.kind(id).cloned().unwrap_or_else(missing);
            if !of_kind.is_empty() || self.is_exported_unused(&kind) {
                kinds.push(kind);
            }
        }
        let names = kinds.iter().map(|kind| Name::new(&kind.name, self.has_imported_name(kind)));
        let identifiers = self.identifiers(names.collect());
        let mut exported = ExportedKinds::new();
        for (kind, identifier) in kinds.iter().zip(identifiers) {
            let metadata = self.kind_metadata(kind, &identifier);
            exported.insert(kind.id, self.kind(kind, &identifier, metadata, &entities[&kind.id], enums)?);
        }
        Ok(exported)
    }

    fn has_imported_name(&self, kind: &EntityKind) -> bool {
        let Some(metadata) = self.metadata.kind(kind.id) else { return false };
        let tag = Value::from(format!("{BUILTIN_TAG}{}", kind.name));
        let is_named_by_tag =
            metadata.get("tags").and_then(Value::as_array).is_some_and(|tags| tags.contains(&tag));
        kind.id == KindId::from_name(&kind.name) && !is_named_by_tag
    }

    /// A new kind takes over the definition that an earlier save made for it, unless that has become a kind itself.
    fn kind_metadata(&self, kind: &EntityKind, identifier: &str) -> Option<&'a Members> {
        let namesake = KindId::from_name(identifier);
        let is_free = self.is_in_place() && self.project.kind(namesake).is_none();
        self.metadata.kind(kind.id).or_else(|| self.metadata.kind(namesake).filter(|_| is_free))
    }

    /// The demo game's kinds go into another editor's project only where they are used. LDtk has no classes.
    fn is_exported_unused(&self, kind: &EntityKind) -> bool {
        let has_builtin_art =
            kind.tiles().any(|tile| self.project.tileset(tile.tileset).is_some_and(Tileset::is_builtin));
        let is_demo = kind.is_builtin || self.project.foreign.is_some() && has_builtin_art;
        !(is_demo || kind.is_class) || self.metadata.kind(kind.id).is_some()
    }

    fn kind(
        &mut self,
        kind: &EntityKind,
        identifier: &str,
        metadata: Option<&Members>,
        entities: &[&Entity],
        enums: &ExportedEnums,
    ) -> Result<ExportedKind> {
        let owner = format!("entity {}", kind.id);
        let uid = self.uids.of(owner.clone(), metadata);
        let values = entities.iter().map(|entity| exported_fields(entity));
        let fields = self.field_defs(&owner, &kind.fields, values, &imported_fields(metadata), enums)?;
        let cell_side = f64::from(self.project.levels[0].cell_size.width);
        let [width, height] = kind.size.to_array().map(|cells| (cells * cell_side).max(1.0).round() as i64);
        let mut own = json!({
            "identifier": identifier,
            "uid": uid,
            "width": width,
            "height": height,
            "fieldDefs": fields.iter().map(|field| &field.def).collect::<Vec<_>>(),
        });
        if metadata.is_none() && kind.is_builtin && kind.name != identifier {
            own["tags"] = json!([format!("{BUILTIN_TAG}{}", kind.name)]);
        }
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
        } else if metadata.is_some_and(|def| self.had_sprite(def)) {
            own["renderMode"] = "Rectangle".into();
            own["tilesetId"] = Value::Null;
            own["tileRect"] = Value::Null;
        } else if metadata.is_none() && are_ellipses(entities) {
            own["renderMode"] = "Ellipse".into();
        }
        let is_imported = self.metadata.kind(kind.id).is_some() && kind.sprite_by.is_none();
        Ok(ExportedKind { def: self.defaults.complete("entity", metadata, own), fields, is_imported })
    }

    /// Whether the import gave a kind a sprite. LDtk's own icons have no file, and give none.
    fn had_sprite(&self, def: &Members) -> bool {
        let uid = def.get("tileRect").and_then(|rect| rect.get("tilesetUid")).or(def.get("tilesetId"));
        let is_icon = self.metadata.atlases.iter().any(|atlas| atlas.get("uid") == uid);
        def.get("renderMode").is_some_and(|mode| mode == "Tile") && uid.is_some() && !is_icon
    }
}

fn are_ellipses(entities: &[&Entity]) -> bool {
    !entities.is_empty() && entities.iter().all(|entity| entity.shape == Shape::Ellipse)
}

fn imported_fields(kind_metadata: Option<&Members>) -> Vec<Members> {
    let defs = kind_metadata.and_then(|metadata| metadata.get("fieldDefs")?.as_array());
    defs.into_iter().flatten().filter_map(Value::as_object).cloned().collect()
}
