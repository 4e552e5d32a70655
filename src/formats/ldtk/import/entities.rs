//! LDtk's entities, fields and enums.

use serde_json::{Value, json};

use super::Importer;
use crate::error::{Result, error};
use crate::field::{Enums, Field, FieldType, Fields, Reference};
use crate::formats::ldtk::kept::KeptLevel;
use crate::formats::ldtk::schema::{
    Definitions, EntityDef, EntityInstance, FieldDef, FieldInstance, LayerDef, LayerInstance,
};
use crate::formats::native::parse_colour;
use crate::grid::{Cell, Point, Shape, Size};
use crate::id::Id;
use crate::project::{Entity, EntityKind, ONE_CELL, kinds};
use crate::tileset::Tile;

pub fn enums(defs: &Definitions) -> Enums {
    let all = defs.enums.iter().chain(&defs.external_enums);
    all.map(|def| (def.identifier.clone(), def.values.iter().map(|value| value.id.clone()).collect()))
        .collect()
}

/// The type of its values, and whether it is a list. Paths and tiles are text.
pub fn type_of(name: &str) -> (FieldType, bool) {
    let item = name.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>'));
    let kind = match item.unwrap_or(name) {
        "Int" => FieldType::Integer,
        "Float" => FieldType::Float,
        "Bool" => FieldType::Bool,
        "Color" => FieldType::Colour,
        "Point" => FieldType::Point,
        "EntityRef" => FieldType::Reference,
        other => other.split_once("Enum.").map_or(FieldType::Text, |(_, name)| FieldType::Enum(name.into())),
    };
    (kind, item.is_some())
}

/// `scale` is how many of the level's cells one of a point's is.
fn value_of(kind: &FieldType, value: &Value, scale: f64) -> Option<Field> {
    let id = |key: &str| value[key].as_str().map(Id::named);
    Some(match kind {
        FieldType::Integer => Field::Integer(value.as_f64()? as i64),
        FieldType::Float => Field::Float(value.as_f64()?),
        FieldType::Bool => Field::Bool(value.as_bool()?),
        FieldType::Colour => Field::Colour(parse_colour(value.as_str()?).ok()?),
        FieldType::Point => Field::Point([value["cx"].as_f64()? * scale, value["cy"].as_f64()? * scale]),
        FieldType::Reference => Field::Reference(
            id("levelIid").zip(id("entityIid")).map(|(level, entity)| Reference { level, entity }),
        ),
        FieldType::Enum(of) => Field::Enum { of: of.clone(), value: value.as_str()?.into() },
        FieldType::Text if value.is_object() => {
            Field::Text(["x", "y", "w", "h"].map(|key| value[key].to_string()).join(","))
        }
        FieldType::Text => Field::Text(value.as_str()?.into()),
    })
}

/// One that is null is left unset.
pub fn fields_of(instances: &[FieldInstance], scale: f64, report: &mut Vec<String>) -> Fields {
    let field = |FieldInstance { name, kind, value }: &FieldInstance| {
        let field = match (type_of(kind), value.as_array()) {
            ((kind, true), Some(items)) => {
                let values: Vec<_> = items.iter().filter_map(|it| value_of(&kind, it, scale)).collect();
                if values.len() < items.len() {
                    report.push(format!("the null items of the list \"{name}\" are left out"));
                }
                Field::List(kind, values)
            }
            ((kind, _), _) => value_of(&kind, value, scale)?,
        };
        Some((name.clone(), field))
    };
    instances.iter().filter_map(field).collect()
}

pub fn defaults(defs: &[FieldDef], enums: &Enums) -> Fields {
    let field = |def: &FieldDef| match (type_of(&def.kind), &def.default_override["params"][0]) {
        ((kind, true), _) => Field::List(kind, Vec::new()),
        ((FieldType::Colour, _), colour) => {
            value_of(&FieldType::Colour, &json!(format!("#{:06x}", colour.as_u64().unwrap_or(0))), 1.0)
                .unwrap_or(Field::Colour([0, 0, 0, 255]))
        }
        ((kind, _), value) => value_of(&kind, value, 1.0).unwrap_or_else(|| kind.blank(enums)),
    };
    defs.iter().map(|def| (def.identifier.clone(), field(def))).collect()
}

impl Importer<'_> {
    fn in_cells(&self, pixels: Point) -> Point {
        pixels.map(|it| it / f64::from(self.cell_size.width))
    }

    fn sprite_of(&mut self, def: &EntityDef) -> Option<(Tile, Size)> {
        let old = || self.atlas.rect_of(def.tileset_id?, def.tile_id?);
        let rect = def.tile_rect.or_else(old).filter(|_| def.render_mode == "Tile")?;
        let sprite = self.atlas.sprite(rect);
        if sprite.is_none() {
            self.report.push("entities with one of LDtk's own icons show as markers".into());
        } else if !["Stretch", "FitInside", "FullSizeUncropped"].contains(&def.tile_render_mode.as_str()) {
            self.report.push(format!(
                "the sprite of \"{}\" is stretched to its size, not shown as {}",
                def.identifier, def.tile_render_mode
            ));
        }
        sprite
    }

    /// One with the name of a built-in kind keeps what that does in Play.
    pub(super) fn kinds(&mut self, mut builtin: Vec<EntityKind>) -> Vec<EntityKind> {
        let (mut imported, enums) = (Vec::new(), enums(self.defs));
        for def in &self.defs.entities {
            let known = builtin
                .iter()
                .position(|kind| kind.name == def.identifier)
                .map(|index| builtin.remove(index));
            let mut kind = known.unwrap_or_else(|| EntityKind::imported(&def.identifier));
            if kind.name != kinds::PLAYER {
                (kind.sprite, kind.sprite_by) = (self.sprite_of(def).map(|it| it.0), None);
                kind.size = self.in_cells([def.width, def.height].map(|side| side.max(1.0)));
            }
            kind.fields.extend(defaults(&def.field_defs, &enums));
            imported.push(kind);
        }
        [imported, builtin].concat()
    }

    pub(super) fn entities(
        &mut self,
        layer: &LayerDef,
        instance: &LayerInstance,
        kept: &mut KeptLevel,
    ) -> Result<Vec<Entity>> {
        let entity = |(index, file): (usize, &EntityInstance)| {
            let def = self.defs.entities.iter().find(|def| def.uid == file.def_uid);
            let def = def.ok_or_else(|| error!("there is no entity with uid {}", file.def_uid))?;
            let id = file.iid.as_deref().map_or(Id::nth(layer.uid.into(), index), Id::named);
            kept.entities.extend(file.iid.clone().map(|iid| (id.to_string(), iid)));
            let pixels = [file.width.unwrap_or(def.width), file.height.unwrap_or(def.height)];
            let (size, usual) = (self.in_cells(pixels), self.sprite_of(def));
            let shown = file.tile.and_then(|rect| self.atlas.sprite(rect)).or(usual);
            // On one cell a kind's sprite keeps its own size.
            let must_fit = size == ONE_CELL
                && def.tile_render_mode != "FullSizeUncropped"
                && shown.is_some_and(|it| it.1 != self.cell_size);
            let entity = Entity {
                position: self
                    .in_cells([file.px[0] - def.pivot_x * pixels[0], file.px[1] - def.pivot_y * pixels[1]]),
                size,
                shape: if def.render_mode == "Ellipse" && shown.is_none() {
                    Shape::Ellipse
                } else {
                    Shape::Box
                },
                sprite: shown.filter(|_| shown != usual || must_fit).map(|it| it.0),
                fields: fields_of(
                    &file.field_instances,
                    self.in_cells([layer.grid_size.into(); 2])[0],
                    &mut self.report,
                ),
                by_hand: true,
                ..Entity::new(id, &def.identifier, Cell::ZERO)
            };
            entity.validate().map(|()| entity)
        };
        instance.entity_instances.iter().enumerate().map(entity).collect()
    }
}
