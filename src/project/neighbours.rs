//! Levels that touch in the world, so that a player can walk from one into the other.

use super::level::Level;
use super::model::Project;
use crate::grid::{Cell, CellSize, Point, Rect};

impl Level {
    /// Where a point of this level lies among the cells of another. Both are orthogonal.
    pub fn point_in(&self, other: &Self, point: Point) -> Point {
        let apart = (self.position - other.position).to_f64();
        other.cell_size.to_cells(self.cell_size.to_pixels(point) + apart)
    }

    /// The cells of this level's grid, carried on past its edges, that another level lies on.
    pub fn cells_under(&self, other: &Self) -> Rect {
        let Rect { min, max } = other.size.rect();
        let first = other.point_in(self, min.centre());
        let last = other.point_in(self, (max - Cell::new(1, 1)).centre());
        Rect::spanning(Cell::under(first), Cell::under(last))
    }

    /// A level whose size is not whole cells ends within its last ones, and its neighbour begins there.
    fn touches(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|level| {
            level.stated_pixels().unwrap_or(level.pixels()).translate(level.position.to_vector())
        });
        let shares_a_side = own.inflate(1, 0).intersects(&theirs) || own.inflate(0, 1).intersects(&theirs);
        shares_a_side && !own.intersects(&theirs)
    }
}

impl Project {
    /// The levels that share a side with one, and have cells like its own.
    pub fn neighbours_of<'a>(&'a self, level: &'a Level) -> impl Iterator<Item = &'a Level> {
        let touching = self.levels.iter().filter(move |other| {
            let other = other.outline();
            let are_orthogonal = level.lattice.is_orthogonal() && other.lattice.is_orthogonal();
            are_orthogonal && other.cell_size == level.cell_size && level.touches(other)
        });
        touching.map(|other| &***other)
    }

    /// The indices of the levels that touch one, at a side or at a corner, on any grid.
    pub fn levels_beside(&self, level: &Level) -> Vec<usize> {
        let area = level.area();
        let mut beside: Vec<_> = self.levels_around(level, 1).into_iter().map(|(index, _)| index).collect();
        for (index, other) in self.outlines().enumerate() {
            let meets = area.inflate(1, 1).intersects(&other.area()) && !area.intersects(&other.area());
            if (meets || level.touches(other)) && !beside.contains(&index) {
                beside.push(index);
            }
        }
        beside
    }

    /// The neighbour that a point outside a level is in, and the point among that neighbour's cells.
    pub fn neighbour_at<'a>(&'a self, level: &'a Level, point: Point) -> Option<(&'a Level, Point)> {
        let mut there = self.neighbours_of(level).map(|other| (other, level.point_in(other, point)));
        there.find(|(other, point)| other.size.rect().contains(Cell::under(*point)))
    }
}
