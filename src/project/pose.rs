//! Rotating, mirroring and reshaping an entity as it shows.
//!
//! An entity stores its outline as it would be with no rotation, and turns about one corner of it. Reshaping moves that
//! corner, so each change here also moves the entity by as much as keeps the rest of it in place.

use super::entity::{Entity, EntitySprite};
use super::footing::Footing;
use super::model::Project;
use crate::grid::{
    CellSize, Extent, Outline, PixelBox, PixelPoint, PixelUnit, PixelVector, Point, Projection, Shape,
    Vector, rotated,
};
use crate::tileset::{Flips, Tile};

/// A move is rounded to this many steps a pixel, so that files get short numbers.
const STEPS_PER_PIXEL: f64 = 1e3;
/// An angle may have come with more digits, which it keeps.
const STEPS_PER_DEGREE: f64 = 1e6;

/// An entity on a grid. Rotation is in pixels, so it matters whether the cells are square. Its points are in cells,
/// as its own outline is; [`Pose::to_pixels`] says where they show.
#[derive(Clone, Copy)]
pub struct Pose<'a> {
    pub entity: &'a Entity,
    pub footing: Footing,
    /// The entity's sprite, even while it is hidden.
    pub sprite: Option<Tile>,
    /// The sprite that its kind would give it.
    sprite_of_kind: Option<Tile>,
}

impl Project {
    pub fn pose<'a>(&self, entity: &'a Entity, projection: Projection) -> Pose<'a> {
        let sprite_of_kind = self.kind(entity.kind).and_then(|kind| kind.usual_sprite(entity));
        let sprite = match entity.sprite {
            _ if entity.shape != Shape::Box => None,
            EntitySprite::Own(tile) => Some(tile),
            EntitySprite::OfKind => sprite_of_kind,
            EntitySprite::None => None,
        };
        Pose { entity, footing: Footing { projection, has_sprite: sprite.is_some() }, sprite, sprite_of_kind }
    }
}

impl Pose<'_> {
    pub fn to_pixels(self, point: Point) -> PixelPoint {
        let projection = self.footing.projection;
        if self.footing.lies_flat() {
            projection.to_pixels(point)
        } else {
            projection.cell_size.to_pixels(point) + self.displacement()
        }
    }

    pub fn to_cells(self, pixel: PixelPoint) -> Point {
        let projection = self.footing.projection;
        if self.footing.lies_flat() {
            projection.to_cells(pixel)
        } else {
            projection.cell_size.to_cells(pixel - self.displacement())
        }
    }

    /// How far the entity shows from where it would on an orthogonal grid, unless it lies flat.
    pub fn displacement(self) -> PixelVector {
        self.footing.displacement(self.entity.position, self.entity.size)
    }

    /// A changed copy of the entity, whose outline is in the pose's cells, with the position that shows it there.
    pub fn settled(self, mut entity: Entity) -> Entity {
        if self.footing.is_displaced() {
            entity.position = self.footing.position_at(self.to_pixels(entity.position), entity.size);
        }
        entity
    }

    pub fn moved(self, by: PixelVector) -> Entity {
        Entity {
            position: self.footing.moved(self.entity.position, self.entity.size, by),
            ..self.entity.clone()
        }
    }

    /// The outline as it shows before it is rotated.
    pub fn pixel_outline(self) -> Outline<PixelUnit> {
        self.footing.shown(&self.entity.outline())
    }

    /// The pixel that the entity is rotated about.
    pub fn pixel_pivot(self) -> PixelPoint {
        self.to_pixels(self.pivot_of(&self.entity.outline()))
    }

    fn way_in_pixels(self, way: Vector) -> PixelVector {
        if self.footing.lies_flat() {
            return self.to_pixels(way.to_point()) - self.to_pixels(Point::zero());
        }
        self.footing.projection.cell_size.to_pixels(way.to_point()).to_vector()
    }

    fn way_in_cells(self, way: PixelVector) -> Vector {
        if self.footing.lies_flat() {
            return self.to_cells(way.to_point()) - self.to_cells(PixelPoint::zero());
        }
        self.footing.projection.cell_size.to_cells(way.to_point()).to_vector()
    }

    /// Where a point of the stored outline shows.
    pub fn shown(self, stored: Point) -> Point {
        self.turned(stored, self.pivot_of(&self.entity.outline()), self.entity.rotation)
    }

    /// The point of the stored outline that shows at `shown`.
    pub fn stored(self, shown: Point) -> Point {
        self.turned(shown, self.pivot_of(&self.entity.outline()), -self.entity.rotation)
    }

    /// The edge as it shows.
    pub fn edge(self) -> Vec<Point> {
        self.entity.outline().edge().into_iter().map(|point| self.shown(point)).collect()
    }

    /// The upright box round the edge, in pixels.
    pub fn bounds(self) -> PixelBox {
        PixelBox::from_points(self.edge().into_iter().map(|point| self.to_pixels(point)))
    }

    /// The entity with another stored outline. A point that both outlines have shows where it did.
    pub fn reshaped(self, outline: Outline) -> Entity {
        let pivot = self.pivot_of(&outline);
        let mut entity = self.entity.clone().with_outline(outline);
        entity.position += self.tidy(self.shown(pivot) - pivot);
        self.settled(entity)
    }

    /// The entity turned clockwise about a point. Its rotation stays above -180 degrees, and at most 180.
    pub fn rotated_about(self, centre: PixelPoint, degrees: f64) -> Entity {
        let centre = self.to_cells(centre);
        let pivot = self.pivot_of(&self.entity.outline());
        let position = self.entity.position + self.tidy(self.turned(pivot, centre, degrees) - pivot);
        let rotation = 180.0 - (180.0 - self.entity.rotation - degrees).rem_euclid(360.0);
        self.settled(Entity {
            position,
            rotation: rounded(rotation, STEPS_PER_DEGREE),
            ..self.entity.clone()
        })
    }

    /// The entity mirrored in a line through `centre`. `flips` is horizontal or vertical.
    pub fn mirrored_about(self, centre: PixelPoint, flips: Flips) -> Entity {
        let old = self.entity;
        let mut new = Entity { rotation: 0.0 - old.rotation, ..old.clone() };
        // What lies flat on diamonds swaps its x and y when the screen is mirrored.
        let own_flips = match (self.footing.lies_flat(), flips) {
            (false, _) => flips,
            (true, Flips::HORIZONTAL) => Flips::DIAGONAL,
            (true, _) => Flips::DIAGONAL.then(Flips::HALF_TURN),
        };
        if own_flips.has(Flips::DIAGONAL) {
            new.size = Extent::new(old.size.height, old.size.width);
        }
        let mirror = |point: &Vector| own_flips.turn_within(point.to_point(), old.size).to_vector();
        new.shape = old.shape.with_points(old.shape.points().iter().map(mirror));
        if let Some(tile) = self.sprite.map(|tile| tile.flipped(flips)) {
            let is_usual = Some(tile) == self.sprite_of_kind && !old.foreign.is_some();
            new.sprite = if is_usual { EntitySprite::OfKind } else { EntitySprite::Own(tile) };
        }
        let from_centre = self.to_pixels(self.shown(old.centre())) - centre;
        let target = if flips == Flips::HORIZONTAL {
            centre + PixelVector::new(-from_centre.x, from_centre.y)
        } else {
            centre + PixelVector::new(from_centre.x, -from_centre.y)
        };
        let reached = Pose { entity: &new, ..self }.shown(new.centre());
        new.position += self.tidy(self.to_cells(target) - reached);
        self.settled(new)
    }

    fn pivot_of(self, outline: &Outline) -> Point {
        if self.sprite.is_some() { Point::new(outline.position.x, outline.end().y) } else { outline.position }
    }

    fn turned(self, point: Point, pivot: Point, degrees: f64) -> Point {
        if degrees == 0.0 {
            return point;
        }
        pivot + self.way_in_cells(rotated(self.way_in_pixels(point - pivot), degrees))
    }

    fn tidy(self, shift: Vector) -> Vector {
        self.way_in_cells(self.way_in_pixels(shift).map(|along| rounded(along, STEPS_PER_PIXEL)))
    }
}

fn rounded(value: f64, steps: f64) -> f64 {
    // Adding zero turns -0 into 0, which is what a file should say.
    (value * steps).round() / steps + 0.0
}

/// The middle of the upright box round entities, which they are rotated and mirrored about together.
pub fn centre_of(poses: &[Pose]) -> PixelPoint {
    if let [only] = poses {
        return only.to_pixels(only.shown(only.entity.centre()));
    }
    let corners = poses.iter().map(|pose| pose.bounds()).flat_map(|bounds| [bounds.min, bounds.max]);
    PixelBox::from_points(corners).center()
}

/// Entities mirrored together or, for [`Flips::CLOCKWISE`], given a quarter turn.
pub fn flipped_together(poses: &[Pose], flips: Flips) -> Vec<Entity> {
    let centre = centre_of(poses);
    let flip = |pose: &Pose| match flips {
        Flips::CLOCKWISE => pose.rotated_about(centre, 90.0),
        _ => pose.mirrored_about(centre, flips),
    };
    poses.iter().map(flip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Cell, Extent, Lattice, PixelSize, Size};
    use crate::id::{EntityId, KindId, TilesetId};
    use crate::testing::classic;

    const OBLONG_CELLS: Projection =
        Projection { lattice: Lattice::Orthogonal, cell_size: PixelSize::new(16, 24), size: Size::new(8, 8) };

    /// A sprite and a polygon, which turn about different corners.
    fn examples() -> [Entity; 2] {
        let plain = Entity { rotation: 30.0, ..Entity::new(EntityId(1), KindId(1), Cell::new(3, 4)) };
        let sprite = EntitySprite::Own(Tile::new(TilesetId(1), Cell::ZERO));
        let corners = [[1.0, 1.0], [4.0, 2.0], [2.0, 5.0]].map(Point::from);
        [
            Entity { sprite, size: Extent::new(3.0, 2.0), ..plain.clone() },
            plain.with_outline(Outline::through(&corners, &Shape::Polygon(Vec::new()))),
        ]
    }

    #[track_caller]
    fn assert_has_points(edge: &[Point], points: impl IntoIterator<Item = Point>) {
        for point in points {
            assert!(edge.iter().any(|own| own.distance_to(point) < 1e-4), "{point:?} is not in {edge:?}");
        }
    }

    #[test]
    fn a_rotated_entity_is_mirrored_and_turned_as_it_shows() {
        let tiled = classic(".");
        let project = tiled.project();
        for entity in examples() {
            let pose = project.pose(&entity, OBLONG_CELLS);
            let centre = OBLONG_CELLS.to_pixels(Point::new(7.0, 1.0));
            let mirrored = pose.mirrored_about(centre, Flips::HORIZONTAL);
            let images = pose.edge().into_iter().map(|point| Point::new(14.0 - point.x, point.y));
            assert_has_points(&project.pose(&mirrored, OBLONG_CELLS).edge(), images);
            assert_eq!(
                mirrored.sprite.own(),
                entity.sprite.own().map(|tile| tile.flipped(Flips::HORIZONTAL))
            );

            let turned = pose.rotated_about(centre, 180.0);
            let images = pose.edge().into_iter().map(|point| Point::new(14.0 - point.x, 2.0 - point.y));
            assert_has_points(&project.pose(&turned, OBLONG_CELLS).edge(), images);
            assert_eq!(turned.rotation, -150.0);
        }
    }

    #[test]
    fn reshaping_a_rotated_entity_leaves_the_opposite_corner_in_place() {
        let tiled = classic(".");
        let project = tiled.project();
        for entity in examples() {
            let pose = project.pose(&entity, OBLONG_CELLS);
            let top_right = entity.position + Vector::new(entity.size.width, 0.0);
            let size = entity.size + Extent::new(2.0, 1.0);
            let grown =
                pose.reshaped(entity.outline().stretched(entity.position - Vector::new(2.0, 0.0), size));
            let corner =
                project.pose(&grown, OBLONG_CELLS).shown(grown.position + Vector::new(size.width, 0.0));
            assert_has_points(&[corner], [pose.shown(top_right)]);
        }
    }
}
