//! Entities as LDtk's entity instances, and the table of contents that lists some of them.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::defaults::into_members;
use super::description::Description;
use super::field_defs::ExportedField;
use super::field_values::{FieldWriter, PointGrid, smart_colour};
use super::instance::Slot;
use super::kinds::{CORNERS, ExportedKind, ExportedKinds, exported_fields};
use super::references::{References, entity_iid};
use crate::error::Result;
use crate::field::{Fields, Reference};
use crate::formats::ldtk::conventions::hex_colour;
use crate::formats::ldtk::version::Version;
use crate::formats::shared::Members;
use crate::grid::{CellSize, PixelVector};
use crate::project::Entity;

/// From this version on, a table of contents lists bare references only if a flag asks for them.
const CONTENTS_WITH_DATA: Version = Version(1, 5, 0);

/// An entity's place and size in whole pixels.
struct Geometry {
    /// The entity's pivot, on its layer and in its world.
    px: [i64; 2],
    in_world: [i64; 2],
    size: [i64; 2],
}

impl Description<'_> {
    pub fn entity_instance(&mut self, slot: Slot, entity: &Entity) -> Result<Value> {
        self.note_lost_geometry(entity);
        let fields = self.entity_field_instances(slot, entity);
        let tile = self.smart_tile(entity, &fields)?;
        let kind = &self.kinds[&entity.kind];
        let Geometry { px, in_world, size } = self.geometry(slot, entity);
        let pivot = kind.pivot();
        let grid = i64::from(self.stack.defs[slot.def].key.grid);
        // An entity that stands on the far edge of a cell is in that cell.
        let cell = [0, 1].map(|axis| (px[axis] - i64::from(pivot[axis] == 1.0)) / grid);
        let colour = smart_colour(&kind.fields, &fields, &self.enums);
        let mut members = into_members(json!({
            "__identifier": kind.def["identifier"],
            "__grid": cell,
            "__pivot": pivot,
            "__tags": kind.def["tags"],
            "__tile": tile,
            "__smartColor": colour.map_or_else(|| kind.def["color"].clone(), |colour| hex_colour(colour).into()),
            "iid": entity_iid(self.exporter.metadata, self.reference_to(slot, entity)),
            "width": size[0],
            "height": size[1],
            "defUid": kind.def["uid"],
            "px": px,
        }));
        members.insert("fieldInstances".into(), fields.into());
        if !self.is_in_linear_world(slot.level) {
            members.insert("__worldX".into(), in_world[0].into());
            members.insert("__worldY".into(), in_world[1].into());
        }
        self.exporter.version.reshape("entityInstances", &mut members);
        Ok(members.into())
    }

    fn reference_to(&self, slot: Slot, entity: &Entity) -> Reference {
        Reference { level: self.project().levels[slot.level].id, entity: entity.id }
    }

    fn geometry(&self, slot: Slot, entity: &Entity) -> Geometry {
        let cell_size = self.project().levels[slot.level].cell_size;
        let [pivot_x, pivot_y] = self.kinds[&entity.kind].pivot();
        let size = cell_size.extent_to_pixels(entity.size);
        let to_pivot = PixelVector::new(pivot_x * size.width, pivot_y * size.height);
        let px = whole((cell_size.to_pixels(entity.position) + to_pivot).to_array());
        let origin = self.places.levels[slot.level].area.min;
        let in_world = [px[0] + i64::from(origin.x), px[1] + i64::from(origin.y)];
        Geometry { px, in_world, size: whole(size.to_array()) }
    }

    /// The tile of the first field that gives one, or else the kind's. A kind that was made in Warren can give each
    /// entity its own, which games get although LDtk's editor does not show it.
    fn smart_tile(&mut self, entity: &Entity, fields: &[Value]) -> Result<Value> {
        if let Some(tile) = fields.iter().map(|field| &field["__tile"]).find(|tile| !tile.is_null()) {
            return Ok(tile.clone());
        }
        let exported = &self.kinds[&entity.kind];
        match self.project().kind(entity.kind).and_then(|kind| kind.sprite_of(entity)) {
            Some(sprite) if !exported.is_imported => self.exporter.tile_rect(sprite),
            _ => Ok(exported.def["tileRect"].clone()),
        }
    }

    fn entity_field_instances(&mut self, slot: Slot, entity: &Entity) -> Vec<Value> {
        let level = &self.project().levels[slot.level];
        let scale = f64::from(level.cell_size.width) / f64::from(self.stack.defs[slot.def].key.grid);
        let grid = PointGrid { scale, cells: Some(self.cells_of(slot)) };
        // In LDtk an entity takes nothing from its tile.
        let is_imported = self.kinds[&entity.kind].is_imported;
        let inherited = if is_imported { Fields::new() } else { self.project().inherited_fields(entity) };
        let own = exported_fields(entity);
        let (mut writer, kinds, _) = self.field_writer(grid);
        let fields = kinds[&entity.kind].fields.iter();
        fields.map(|field| writer.instance(field, own.get(&field.name), inherited.get(&field.name))).collect()
    }

    pub(super) fn level_field_instances(&mut self, index: usize) -> Vec<Value> {
        let own = &self.project().levels[index].fields;
        let (mut writer, _, level_fields) = self.field_writer(PointGrid { scale: 1.0, cells: None });
        level_fields.iter().map(|field| writer.instance(field, own.get(&field.name), None)).collect()
    }

    /// A writer, with the kinds and the fields of levels, which it leaves free to be read.
    fn field_writer(&mut self, grid: PointGrid) -> (FieldWriter<'_>, &ExportedKinds, &[ExportedField]) {
        let references = References {
            metadata: self.exporter.metadata,
            stack: &self.stack,
            places: &self.places,
            parts: &self.parts,
            entity_parts: &mut self.entity_parts,
        };
        let folder = self.exporter.atlas.folder;
        let writer =
            FieldWriter { enums: &self.enums, folder, references, grid, report: &mut self.exporter.report };
        (writer, &self.kinds, &self.level_fields)
    }

    fn note_lost_geometry(&mut self, entity: &Entity) {
        let report = &mut self.exporter.report;
        if entity.rotation != 0.0 {
            report.note("LDtk does not turn entities");
        }
        if !entity.shape.points().is_empty() {
            report.note(format!(
                "the corners of polygons and paths are now whole cells, in the field \"{CORNERS}\""
            ));
        }
    }

    /// The entities of each kind that is marked for it, through all worlds.
    pub(super) fn table_of_contents(&mut self) -> Vec<Value> {
        let listed = self.kinds.iter().filter(|(_, kind)| kind.def["exportToToc"] == true);
        let mut lines: IndexMap<_, _> = listed.map(|(&id, _)| (id, Vec::new())).collect();
        let levels = if lines.is_empty() { Vec::new() } else { self.levels_in_file_order() };
        for level in levels {
            for slot in self.slots_of(level) {
                for entity in self.entities(slot).iter() {
                    if let Some(of_kind) = lines.get_mut(&entity.kind) {
                        of_kind.push(self.line_of_contents(slot, entity));
                    }
                }
            }
        }
        let has_references = self.exporter.metadata.has_flag("ExportOldTableOfContentData")
            || self.exporter.version < CONTENTS_WITH_DATA;
        let mut contents = Vec::new();
        for (id, lines) in lines {
            let references: Vec<_> =
                lines.iter().filter(|_| has_references).map(|line| &line["iids"]).collect();
            let identifier = &self.kinds[&id].def["identifier"];
            contents.push(json!({"identifier": identifier, "instances": references, "instancesData": lines}));
        }
        contents
    }

    fn line_of_contents(&mut self, slot: Slot, entity: &Entity) -> Value {
        let has_listed_fields = self.kinds[&entity.kind].fields.iter().any(is_listed);
        let instances =
            if has_listed_fields { self.entity_field_instances(slot, entity) } else { Vec::new() };
        let Geometry { in_world, size, .. } = self.geometry(slot, entity);
        let metadata = self.exporter.metadata;
        let target = self.reference_to(slot, entity);
        let place = &self.places.levels[slot.level];
        json!({
            "iids": {
                "worldIid": self.places.worlds[place.world].iid,
                "levelIid": place.iid,
                "layerIid": self.stack.defs[slot.def].instance_iid(target.level, metadata),
                "entityIid": entity_iid(metadata, target),
            },
            "worldX": in_world[0],
            "worldY": in_world[1],
            "widPx": size[0],
            "heiPx": size[1],
            "fields": fields_for_contents(&self.kinds[&entity.kind], &instances),
        })
    }
}

/// Rounds as LDtk's numbers need. The limit is far beyond any level, and keeps sums from overflowing.
fn whole(pixels: [f64; 2]) -> [i64; 2] {
    const MAX_PIXELS: f64 = 1e15;
    pixels.map(|pixels| pixels.round().clamp(-MAX_PIXELS, MAX_PIXELS) as i64)
}

fn is_listed(field: &ExportedField) -> bool {
    field.def["exportToToc"] == true
}

fn fields_for_contents(kind: &ExportedKind, instances: &[Value]) -> Members {
    let listed = kind.fields.iter().zip(instances).filter(|(field, _)| is_listed(field));
    listed.map(|(field, instance)| (field.identifier.clone(), instance["__value"].clone())).collect()
}
