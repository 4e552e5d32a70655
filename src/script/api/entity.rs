//! Entities: listing and adding them, and their names, kinds, places and fields.

use rhai::Dynamic;

use super::fields::{self, Assignment, Converter};
use super::kind::kind_or_new;
use super::layer_list::add_layer;
use crate::error::{Result, ensure};
use crate::field::Fields;
use crate::formats::FileView;
use crate::grid::{Cell, CellSize, PixelExtent, PixelPoint, PixelVector};
use crate::id::LevelId;
use crate::project::{Entity, EntitySprite, Owner};
use crate::script::handles::{EntityHandle, LayerHandle, LayerPart};
use crate::script::registry::{Members, Registry};
use crate::script::session::Session;
use crate::script::values::Measure;

pub fn register(registry: &mut Registry) {
    let mut level = registry.members::<LevelId>();
    level.read_only("entities", |session, id| session.entities(id, None));
    level.method("add_entity", add_to_level);

    let mut layer = registry.members::<LayerHandle>();
    layer.read_only("entities", |session, handle| match handle.part {
        LayerPart::Layer(id) => session.entities(handle.level, Some(id)),
        LayerPart::Terrain(_) => Ok(Vec::new()),
    });
    layer.method("add_entity", add_to_layer);

    let mut entity = registry.add_type(describe);
    entity.property("name", name, set_name);
    entity.property("kind", kind, |session, handle, name| {
        let kind = kind_or_new(session, &name)?.id;
        reshape(session, handle, |entity| entity.kind = kind)
    });
    entity.property(
        "tile",
        |session, handle| Ok(session.entity(handle)?.sprite.own()),
        |session, handle, tile| {
            reshape(session, handle, |entity| {
                entity.sprite = tile.map_or(EntitySprite::OfKind, EntitySprite::Own)
            })
        },
    );
    entity.property(
        "visible",
        |session, handle| Ok(session.entity(handle)?.visible),
        |session, handle, visible| reshape(session, handle, |entity| entity.visible = visible),
    );
    entity.read_only("level", |_, handle| Ok(handle.level));
    entity
        .read_only("layer", |session, handle| Ok(LayerHandle::new(handle.level, session.layer_of(handle)?)));
    entity.read_only("exists", |session, handle| Ok(session.entity(handle).is_ok()));
    entity.read_only("field_names", |session, handle| {
        let entity = session.entity(handle)?;
        Ok(session.project().fields_of(&entity).into_keys().collect::<Vec<_>>())
    });
    entity.fields(field, set_field);
    entity.method("add_field", add_field);
    entity.method("duplicate", duplicate);
    entity.method("remove", Session::remove_entity);
    register_geometry(&mut entity);
}

fn register_geometry(entity: &mut Members<EntityHandle>) {
    entity.property(
        "x",
        |session, handle| Ok(Measure::rounded(place(session, handle)?.x)),
        |session, handle, Measure(x)| {
            let y = place(session, handle)?.y;
            move_to(session, handle, PixelPoint::new(x, y))
        },
    );
    entity.property(
        "y",
        |session, handle| Ok(Measure::rounded(place(session, handle)?.y)),
        |session, handle, Measure(y)| {
            let x = place(session, handle)?.x;
            move_to(session, handle, PixelPoint::new(x, y))
        },
    );
    entity.property(
        "width",
        |session, handle| Ok(Measure::rounded(size(session, handle)?.width)),
        |session, handle, Measure(width)| {
            let height = size(session, handle)?.height;
            resize(session, handle, PixelExtent::new(width, height))
        },
    );
    entity.property(
        "height",
        |session, handle| Ok(Measure::rounded(size(session, handle)?.height)),
        |session, handle, Measure(height)| {
            let width = size(session, handle)?.width;
            resize(session, handle, PixelExtent::new(width, height))
        },
    );
    entity.property(
        "rotation",
        |session, handle| Ok(Measure(session.entity(handle)?.rotation)),
        |session, handle, Measure(degrees)| reshape(session, handle, |entity| entity.rotation = degrees),
    );
}

fn describe(session: &mut Session, handle: EntityHandle) -> Result<String> {
    let kind = kind(session, handle)?;
    let name = name(session, handle)?;
    let PixelPoint { x, y, .. } = place(session, handle)?;
    let label = if name.is_empty() { kind } else { format!("{kind} \"{name}\"") };
    Ok(format!("{label} at ({}, {})", Measure::rounded(x).0, Measure::rounded(y).0))
}

/// The entity goes on the lowest entity layer, which is added if there is none.
fn add_to_level(session: &mut Session, id: LevelId, kind: String, x: f64, y: f64) -> Result<EntityHandle> {
    let level = session.level(id)?;
    let layer = match level.layers.iter().find(|layer| layer.holds_entities()) {
        Some(layer) => LayerHandle::new(id, layer.id),
        None => add_layer(session, id, level.unused_layer_name("entities"), "entities".into())?,
    };
    add_to_layer(session, layer, kind, x, y)
}

fn add_to_layer(
    session: &mut Session,
    handle: LayerHandle,
    kind: String,
    x: f64,
    y: f64,
) -> Result<EntityHandle> {
    let layer = session.layer(handle)?;
    ensure!(layer.holds_entities(), "layer \"{}\" holds no entities", layer.name);
    let layer = layer.id;
    let id = session.unused_entity_id(handle.level)?;
    let mut entity = kind_or_new(session, &kind)?.instance(id, Cell::ZERO);
    put_anchor_at(session, handle.level, &mut entity, PixelPoint::new(x, y))?;
    session.put_entity(handle.level, layer, entity)
}

fn duplicate(session: &mut Session, handle: EntityHandle) -> Result<EntityHandle> {
    let copy = Entity { id: session.unused_entity_id(handle.level)?, ..session.entity(handle)? };
    let layer = session.layer_of(handle)?;
    session.put_entity(handle.level, layer, copy)
}

fn name(session: &mut Session, handle: EntityHandle) -> Result<String> {
    let entity = session.entity(handle)?;
    Ok(session.view.entity_name(&entity).into())
}

fn set_name(session: &mut Session, handle: EntityHandle, name: String) -> Result<()> {
    let mut entity = session.entity(handle)?;
    session.view.set_entity_name(session.project(), &mut entity, name)?;
    session.replace_entity(handle, entity)
}

fn kind(session: &mut Session, handle: EntityHandle) -> Result<String> {
    let kind = session.entity(handle)?.kind;
    Ok(session.project().kind_name(kind).into())
}

fn anchor(session: &Session, level: LevelId, entity: &Entity) -> Result<PixelPoint> {
    Ok(session.view.anchor(session.project(), session.level(level)?, entity))
}

fn put_anchor_at(session: &Session, level: LevelId, entity: &mut Entity, target: PixelPoint) -> Result<()> {
    let shift = target - anchor(session, level, entity)?;
    let shift = PixelVector::new(Measure::rounded(shift.x).0, Measure::rounded(shift.y).0);
    *entity = FileView::moved(session.project(), session.level(level)?, entity, shift);
    Ok(())
}

fn place(session: &mut Session, handle: EntityHandle) -> Result<PixelPoint> {
    let entity = session.entity(handle)?;
    anchor(session, handle.level, &entity)
}

fn move_to(session: &mut Session, handle: EntityHandle, target: PixelPoint) -> Result<()> {
    let mut entity = session.entity(handle)?;
    put_anchor_at(session, handle.level, &mut entity, target)?;
    session.replace_entity(handle, entity)
}

/// Changes an entity, and keeps its x and y. Which point of it those are depends on its kind, tile, size and rotation.
fn reshape(session: &mut Session, handle: EntityHandle, change: impl FnOnce(&mut Entity)) -> Result<()> {
    let mut entity = session.entity(handle)?;
    let place = anchor(session, handle.level, &entity)?;
    change(&mut entity);
    put_anchor_at(session, handle.level, &mut entity, place)?;
    session.replace_entity(handle, entity)
}

fn size(session: &mut Session, handle: EntityHandle) -> Result<PixelExtent> {
    let size = session.entity(handle)?.size;
    Ok(session.level(handle.level)?.cell_size.extent_to_pixels(size))
}

fn resize(session: &mut Session, handle: EntityHandle, pixels: PixelExtent) -> Result<()> {
    let size = session.level(handle.level)?.cell_size.extent_to_cells(pixels);
    reshape(session, handle, |entity| {
        *entity = entity.clone().with_outline(entity.outline().stretched(entity.position, size));
    })
}

/// The values that an entity has from its kind and its tile.
fn inherited_fields(session: &Session, entity: &Entity) -> Fields {
    let project = session.project();
    let mut fields = project.inherited_fields(entity);
    for def in project.kind(entity.kind).iter().flat_map(|kind| kind.fields.iter()) {
        if session.view.is_null_when_unset(Owner::Kind(entity.kind), def.id) {
            fields.remove(&def.name);
        }
    }
    fields
}

fn field(session: &mut Session, handle: EntityHandle, name: &str) -> Result<Dynamic> {
    let entity = session.entity(handle)?;
    let mut fields = inherited_fields(session, &entity);
    fields.extend(entity.fields);
    Ok(Converter::new(session, session.view.origin(handle.level)).read(&fields, name))
}

fn add_field(session: &mut Session, handle: EntityHandle, name: String, type_name: String) -> Result<()> {
    let mut entity = session.entity(handle)?;
    let project = session.project();
    fields::add_field(project, &project.fields_of(&entity), &mut entity.fields, &name, &type_name)?;
    session.replace_entity(handle, entity)
}

fn set_field(session: &mut Session, handle: EntityHandle, name: &str, value: Dynamic) -> Result<()> {
    let mut entity = session.entity(handle)?;
    let assignment = Assignment {
        defs: session.project().kind(entity.kind).map(|kind| &kind.fields),
        inherited: &inherited_fields(session, &entity),
        converter: Converter::new(session, session.view.origin(handle.level)),
    };
    if assignment.apply(&mut entity.fields, name, value)? {
        session.replace_entity(handle, entity)?;
    }
    Ok(())
}
