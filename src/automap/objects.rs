//! The objects of rule maps: the cells that each counts as being on, and its copy on another map.

use crate::formats::tiled::{ObjectSpace, ObjectTemplate, detached, map_origin, moved_object, object_anchor};
use crate::grid::{Cell, CellSize, Lattice, PixelPoint, PixelSize, PixelVector, Point, Rect};
use crate::project::{Entity, Level, Project};

/// An edge that is nearer than this to that of a cell lies on it.
const TOLERANCE: f64 = 1e-6;

/// The size of a cell among the x and y of a map's objects, if its cells are plain rows and columns there.
fn unit_of(level: &Level) -> Option<PixelSize> {
    match level.lattice {
        Lattice::Orthogonal => Some(level.cell_size),
        Lattice::Isometric => Some(PixelSize::splat(level.cell_size.height)),
        Lattice::Staggered(_) | Lattice::Hexagonal { .. } => None,
    }
}

/// As in Tiled, this goes by the object's box before it is turned. A tile object has the size of its tile, and a line
/// has none.
pub fn cells_of_object(project: &Project, level: &Level, object: &Entity) -> Rect {
    let anchor = object_anchor(project, level, object);
    let (corner, size) = match object.sprite.own() {
        Some(tile) => {
            let size = project
                .tileset(tile.tileset)
                .and_then(|tileset| tileset.size_of_tile(tile))
                .unwrap_or_default();
            (anchor - PixelVector::new(0.0, size.height.into()), size.to_f64().to_vector())
        }
        None if object.shape.points().is_empty() => {
            (anchor, ObjectSpace(level).shape_of(&object.outline()).size.to_vector())
        }
        None => (anchor, PixelVector::zero()),
    };
    let to_cells = |position: PixelPoint| match unit_of(level) {
        Some(unit) => unit.to_cells(position) - map_origin(level).vector(),
        None => level.projection().cell_at(ObjectSpace(level).pixel_at(position)).point(),
    };
    let nudge = Point::splat(TOLERANCE).to_vector();
    Rect {
        min: Cell::under(to_cells(corner) + nudge),
        max: Cell::under((to_cells(corner + size) - nudge).ceil()),
    }
}

/// The cells with which an object is deleted. A box that is flat in one direction counts as one cell thick.
pub fn cells_that_delete(project: &Project, level: &Level, object: &Entity) -> Rect {
    let Rect { min, max } = cells_of_object(project, level, object);
    if min == max {
        Rect { min, max }
    } else {
        Rect::spanning(min, Cell::new(min.x.max(max.x - 1), min.y.max(max.y - 1)))
    }
}

/// A map with its project.
#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub project: &'a Project,
    pub level: &'a Level,
}

impl Map<'_> {
    /// The x and y of the corner of a cell, as the map's file counts it.
    fn position_of(self, cell: Cell) -> PixelPoint {
        match unit_of(self.level) {
            Some(unit) => unit.to_pixels(cell.point()),
            None => ObjectSpace(self.level)
                .position_of(self.level.projection().box_of(cell - map_origin(self.level)).min),
        }
    }
}

/// Makes `copy`, which is the object of a rule map with the target's kind and tile, lie on the target as the object
/// lies on the rule map, but moved from one cell to another. Each cell is of its own level.
pub fn placed(object: &Entity, copy: Entity, rule_map: Map, target: Map, [from, to]: [Cell; 2]) -> Entity {
    let way = target.position_of(to + map_origin(target.level))
        - target.position_of(from + map_origin(rule_map.level));
    let wanted = object_anchor(rule_map.project, rule_map.level, object) + way;
    let scale = rule_map
        .level
        .cell_size
        .to_f64()
        .to_vector()
        .component_div(target.level.cell_size.to_f64().to_vector());
    let outline = copy.outline().mapped(|point| Point::new(point.x * scale.x, point.y * scale.y));
    let copy = if scale == PixelVector::splat(1.0) { copy } else { copy.with_outline(outline) };
    let copy = if ObjectTemplate::of(target.project, &copy).is_some() { copy } else { detached(&copy) };
    moved_object(target.level, &copy, wanted - object_anchor(target.project, target.level, &copy))
}
