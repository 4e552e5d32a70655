//! What an input has beyond the level's borders.

use super::input::{Input, SourceIndex};
use super::surroundings::Neighbour;
use crate::grid::{Cell, Grid, Rect};
use crate::rules::{RuleList, TerrainCode};
use crate::tileset::Paint;

impl Input {
    pub(super) fn neighbours(&self) -> &[Neighbour] {
        self.surroundings.as_ref().map_or(&[], |surroundings| &surroundings.neighbours)
    }

    /// LDtk's own lists run as LDtk runs them, one level at a time.
    pub(super) fn sees_neighbours(&self, list: &RuleList) -> bool {
        list.ldtk.is_none() && !self.neighbours().is_empty()
    }

    /// `own`, which is the area of one of the level's grids, and then the area of that grid in each neighbour.
    pub(super) fn areas_like(&self, own: Rect) -> impl Iterator<Item = Rect> {
        let overhang = own.max - self.size.rect().max;
        let others = self.neighbours().iter().map(|neighbour| neighbour.area);
        std::iter::once(own).chain(others.map(move |area| Rect { max: area.max + overhang, ..area }))
    }

    /// The cell of any level that is nearest to `cell`, which is itself if a level has it.
    pub(super) fn nearest_in_world(&self, source: SourceIndex, cell: Cell) -> Cell {
        let areas = self.areas_like(self.size_of(source).rect()).filter(|area| !area.is_empty());
        let distance = |near: &Cell| i64::from(near.x - cell.x).pow(2) + i64::from(near.y - cell.y).pow(2);
        areas.map(|area| area.nearest(cell)).min_by_key(|near| (distance(near), *near)).unwrap_or(cell)
    }

    pub(super) fn neighbours_terrain(&self, terrain: usize, cell: Cell) -> TerrainCode {
        let neighbour = self.neighbours().iter().find(|neighbour| neighbour.area.contains(cell));
        neighbour.map_or(0, |neighbour| neighbour.terrains[terrain].get(cell - neighbour.area.min))
    }

    pub(super) fn neighbours_paint(&self, target: usize, cell: Cell) -> Paint {
        let mut paints = self
            .neighbours()
            .iter()
            .map(|neighbour| neighbour.painted[target].get(cell - neighbour.area.min));
        paints.find(|&paint| paint != Paint::UNTOUCHED).unwrap_or_default()
    }

    /// The areas in which a grid of the neighbours differs from that of an earlier input of the same shape.
    pub(super) fn changes_in_neighbours<T: Copy + Default + PartialEq>(
        &self,
        earlier: &Self,
        grid_of: impl Fn(&Neighbour) -> &Grid<T>,
    ) -> Vec<Rect> {
        let mut areas = Vec::new();
        for (new, old) in self.neighbours().iter().zip(earlier.neighbours()) {
            areas.extend(grid_of(new).changes(grid_of(old)).iter().map(|area| area.moved(new.area.min)));
        }
        areas
    }
}
