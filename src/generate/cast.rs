//! The designer's own kinds for the start, the exit, keys, doors and stairs.
//!
//! Generators work with Warren's kinds throughout. The level's entities are given those on the way in, and the
//! designer's on the way out.

use std::collections::BTreeMap;

use super::catalogue::Catalogue;
use crate::dungeon::kinds;
use crate::error::{Result, ensure, error};
use crate::field::{Field, FieldType};
use crate::grid::{Cell, Rect, Size};
use crate::id::{EntityId, KindId};
use crate::project::{Content, Entity, EntityKind, Level, ONE_CELL, Part, Project};

/// The field in which Warren's exits and stairs say where they lead.
pub const TARGET_FIELD: &str = "to";

/// The stairs that lead up from a floor have this id, whatever the seed.
pub fn stairs_up_id() -> EntityId {
    EntityId::named("stairs up")
}

pub struct Cast {
    /// The kind for each part that is not Warren's, or `None` if nothing is placed for it.
    own_kinds: BTreeMap<Part, Option<EntityKind>>,
    /// The catalogue as generators are to see it.
    pub catalogue: Catalogue,
}

impl Cast {
    pub fn new(content: &Content, catalogue: &Catalogue) -> Result<Self> {
        for name in content.kind_names() {
            catalogue
                .kind_named(name)
                .ok_or_else(|| error!("the recipe places \"{name}\", which is no kind of entity"))?;
        }
        let mut own_kinds = BTreeMap::new();
        for part in Part::ALL {
            let kind = content.kind_of(part).and_then(|name| catalogue.kind_named(name));
            if content.leaves_out(part) || kind.is_some_and(|kind| kind.id != part.demo_kind()) {
                own_kinds.insert(part, kind.cloned());
            }
        }
        // Doors with no keys would shut the player in.
        if content.leaves_out(Part::Key) {
            own_kinds.insert(Part::Door, None);
        }
        ensure_kinds_suit_parts(&own_kinds)?;
        let mut cast = Self { own_kinds, catalogue: catalogue.clone() };
        if content.spawns.is_some() {
            for template in &mut cast.catalogue.builtin_templates {
                template.entities.retain(|entity| [kinds::START, kinds::EXIT].contains(&entity.kind));
            }
        }
        let mut own_templates = catalogue.own_templates.clone();
        for entity in own_templates.iter_mut().flat_map(|template| &mut template.entities) {
            entity.kind = cast.demo_kind_of(entity.kind, false).unwrap_or(entity.kind);
        }
        cast.catalogue.own_templates = own_templates;
        Ok(cast)
    }

    /// One kind may be both the exit and the stairs.
    fn demo_kind_of(&self, own: KindId, leads_back: bool) -> Option<KindId> {
        let plays = |part: &Part| matches!(self.own_kinds.get(part), Some(Some(kind)) if kind.id == own);
        let stairs_first = leads_back.then_some(Part::Stairs);
        stairs_first.into_iter().chain(Part::ALL).find(plays).map(Part::demo_kind)
    }

    pub fn with_demo_kinds(&self, project: &Project, level: &Level) -> Level {
        let mut recast = level.clone();
        if self.own_kinds.is_empty() {
            return recast;
        }
        let demo_kind = |entity: &Entity| self.demo_kind_of(entity.kind, project.leads_back(level, entity));
        for entities in recast.entity_lists_mut() {
            entities.rewrite(
                |entity| demo_kind(entity).is_some(),
                |entity| Some(Entity { kind: demo_kind(&entity)?, ..entity }),
            );
        }
        recast
    }

    /// Names the parts that these entities have, and that the level will be without.
    pub fn warning_of_left_out_parts(&self, entities: &[Entity]) -> Option<String> {
        let is_placed = |part: Part| entities.iter().any(|entity| entity.kind == part.demo_kind());
        let left_out = self.own_kinds.iter().filter(|&(&part, kind)| kind.is_none() && is_placed(part));
        let names: Vec<_> = left_out.map(|(part, _)| part.name()).collect();
        (!names.is_empty()).then(|| {
            format!("the level has no {}, since the recipe has no kind for that", names.join(", no "))
        })
    }

    /// An entity that `old_level` had already, with the designer's kind, changes no further.
    pub fn give_own_kinds(&self, entities: &mut Vec<Entity>, old_level: Option<&Level>) {
        for (&part, own_kind) in &self.own_kinds {
            let Some(kind) = own_kind else {
                entities.retain(|entity| entity.kind != part.demo_kind());
                continue;
            };
            for entity in entities.iter_mut().filter(|entity| entity.kind == part.demo_kind()) {
                let old = old_level.and_then(|level| level.entity(entity.id));
                let is_carried_over = old.is_some_and(|old| {
                    old.kind == kind.id && old.fields == entity.fields && old.size == entity.size
                });
                *entity = if is_carried_over {
                    Entity { kind: kind.id, ..entity.clone() }
                } else {
                    in_part(kind, part, entity)
                };
            }
        }
    }
}

fn ensure_kinds_suit_parts(own_kinds: &BTreeMap<Part, Option<EntityKind>>) -> Result<()> {
    for (&part, kind) in own_kinds {
        let Some(kind) = kind else { continue };
        let (name, part_name) = (&kind.name, part.name());
        ensure!(
            !kind.blocks || part == Part::Door,
            "kind \"{name}\" blocks the way, so it cannot be the {part_name}"
        );
        for other in Part::ALL.into_iter().filter(|other| other.component() != part.component()) {
            let others_kind =
                own_kinds.get(&other).map_or(Some(other.demo_kind()), |own| Some(own.as_ref()?.id));
            ensure!(
                others_kind != Some(kind.id),
                "kind \"{name}\" cannot be both the {part_name} and the {}",
                other.name()
            );
        }
    }
    Ok(())
}

fn in_part(kind: &EntityKind, part: Part, demo: &Entity) -> Entity {
    // A row of doors spans a hallway, one to a cell.
    let mut entity = if part == Part::Door {
        Entity { size: ONE_CELL, ..kind.instance(demo.id, demo.cell()) }
    } else {
        kind.instance(demo.id, area_round(kind, demo.cell()).min)
    };
    for (name, value) in &demo.fields {
        let name = if name == TARGET_FIELD { target_field_of(kind) } else { name };
        entity.fields.insert(name.into(), as_field_of(kind, name, value));
    }
    entity
}

/// A value in the type that a kind gives the field, if the kind has that field and the value can be converted.
pub fn as_field_of(kind: &EntityKind, name: &str, value: &Field) -> Field {
    let converted = kind.fields.default_of(name).and_then(|default| value.converted_like(default));
    converted.unwrap_or_else(|| value.clone())
}

/// The field that says where an exit of this kind leads: its first reference.
pub fn target_field_of(kind: &EntityKind) -> &str {
    let is_reference = |default: &Field| !default.is_list() && default.item_type() == FieldType::Reference;
    kind.fields.iter().find(|def| is_reference(&def.default)).map_or(TARGET_FIELD, |def| &def.name)
}

/// The cells that an entity of this kind covers, if its middle is on `cell`.
pub fn area_round(kind: &EntityKind, cell: Cell) -> Rect {
    let corner = cell - Cell::new((kind.size.width / 2.0) as i32, (kind.size.height / 2.0) as i32);
    Rect::at(corner, Size::new(kind.size.width.ceil() as i32, kind.size.height.ceil() as i32))
}
