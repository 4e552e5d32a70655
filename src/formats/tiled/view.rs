//! An entity's name and position as Tiled shows them.

use serde_json::Value;

use super::lattice::ObjectSpace;
use crate::foreign::Foreign;
use crate::formats::shared::members_of;
use crate::grid::{Extent, Outline, PixelPoint, PixelUnit, PixelVector, rotated};
use crate::project::{DrawOrder, Entity, Level, Project};

pub fn object_name(entity: &Entity) -> &str {
    members_of(&entity.foreign).and_then(|members| members.get("name")?.as_str()).unwrap_or_default()
}

pub fn set_object_name(entity: &mut Entity, name: String) {
    let mut members = members_of(&entity.foreign).cloned().unwrap_or_default();
    members.insert("name".into(), name.into());
    entity.foreign = Foreign::new(members);
}

/// Whether a project came from Tiled. One from LDtk has foreign data of its own.
pub fn is_from_tiled(project: &Project) -> bool {
    project.is_imported() && !project.foreign.is_some()
}

/// The order of a layer whose entities are not drawn as listed.
pub fn order_by_position(project: &Project) -> DrawOrder {
    if is_from_tiled(project) { DrawOrder::TopDown } else { DrawOrder::FarToNear }
}

/// Takes an entity's size away, and marks it as one of Tiled's points.
pub fn make_point(entity: &mut Entity) {
    let mut members = members_of(&entity.foreign).cloned().unwrap_or_default();
    members.insert("point".into(), true.into());
    entity.foreign = Foreign::new(members);
    entity.size = Extent::zero();
}

/// An object's x and y. Tiled turns the object about that point.
pub fn object_anchor(project: &Project, level: &Level, entity: &Entity) -> PixelPoint {
    let space = ObjectSpace(level);
    let Some(tile) = entity.sprite.own() else {
        let shape = space.shape_of(&entity.outline());
        return shape.position
            + rotated(origin_of_points(&shape, entity).unwrap_or_default(), entity.rotation);
    };
    let Outline { position, size, .. } = space.footing(true).shown(&entity.outline());
    let alignment = project.tileset(tile.tileset).map(|tileset| tileset.alignment).unwrap_or_default();
    let from_foot = alignment.offset_from_foot(size, level.lattice);
    space.position_of(position + PixelVector::new(0.0, size.height) + rotated(from_foot, entity.rotation))
}

/// The entity moved so that its object's x and y grow by `shift`.
pub fn moved_object(level: &Level, entity: &Entity, shift: PixelVector) -> Entity {
    let space = ObjectSpace(level);
    let footing = space.footing(entity.sprite.own().is_some());
    let way = space.pixel_at(shift.to_point()) - space.pixel_at(PixelPoint::zero());
    Entity { position: footing.moved(entity.position, entity.size, way), ..entity.clone() }
}

/// How far from its corner the points of a polygon or a polyline count from.
fn origin_of_points(shape: &Outline<PixelUnit>, entity: &Entity) -> Option<PixelVector> {
    let first = shape.shape.points().first()?.to_point();
    let members = members_of(&entity.foreign)?;
    let stated = members.get("polygon").or(members.get("polyline"))?.get(0)?;
    let coordinate = |key| stated.get(key).and_then(Value::as_f64);
    Some(first - PixelPoint::new(coordinate("x")?, coordinate("y")?))
}
