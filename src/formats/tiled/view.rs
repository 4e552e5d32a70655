//! An entity's name and position as Tiled shows them.

use serde_json::Value;

use crate::foreign::Foreign;
use crate::formats::shared::members_of;
use crate::grid::{CellSize, Extent, PixelPoint, PixelVector, rotated};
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

/// The point that is an object's x and y, in the level's own pixels. Tiled turns the object about it.
pub fn object_anchor(project: &Project, level: &Level, entity: &Entity) -> PixelPoint {
    let corner = level.cell_size.to_pixels(entity.position);
    let Some(tile) = entity.sprite.own() else {
        return corner + rotated(origin_of_points(level, entity).unwrap_or_default(), entity.rotation);
    };
    let size = level.cell_size.extent_to_pixels(entity.size);
    let [across, down] =
        project.tileset(tile.tileset).map(|tileset| tileset.alignment).unwrap_or_default().fractions();
    let bottom_left = corner + PixelVector::new(0.0, size.height);
    bottom_left + rotated(PixelVector::new(across * size.width, (down - 1.0) * size.height), entity.rotation)
}

/// How far from its corner the points of a polygon or a polyline count from.
fn origin_of_points(level: &Level, entity: &Entity) -> Option<PixelVector> {
    let first = level.cell_size.to_pixels(entity.shape.points().first()?.to_point());
    let members = members_of(&entity.foreign)?;
    let stated = members.get("polygon").or(members.get("polyline"))?.get(0)?;
    let coordinate = |key| stated.get(key).and_then(Value::as_f64);
    Some(first - PixelPoint::new(coordinate("x")?, coordinate("y")?))
}
