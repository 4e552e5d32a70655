//! A part of a level as an example to learn rules from.

use super::layer::Layer;
use super::tiled_level::TiledLevel;
use crate::grid::{Grid, Rect};
use crate::rules::{Example, RuleSet};
use crate::tileset::Paint;

impl TiledLevel {
    /// The tiles that were painted by hand within `area`, on the layers that have any.
    pub fn painted_example(&self, area: Rect) -> Example {
        let mut example = self.example_without_tiles(area);
        for layer in &self.level().layers {
            let (Some(spec), Some(tiles)) = (layer.spec(), layer.tiles()) else { continue };
            let painted = tiles.strata.painted();
            if painted.filled().any(|(cell, paint)| area.contains(cell) && paint.tile().is_some()) {
                example.layers.push((spec, painted.clone()));
            }
        }
        example
    }

    /// The whole level as it shows: the topmost tile of each cell, whether it was painted or placed by a rule.
    pub fn finished_example(&self) -> Example {
        let mut example = self.example_without_tiles(self.level().size.rect());
        for layer in &self.level().layers {
            if let Some(spec) = layer.spec() {
                example.layers.push((spec, self.topmost_tiles(layer)));
            }
        }
        example
    }

    pub(super) fn topmost_tiles(&self, layer: &Layer) -> Grid<Paint> {
        let mut grid = Grid::new(self.level().size_of(layer));
        let Some(tiled) = self.tiler().layer(&layer.name) else { return grid };
        let tiles = tiled.marks.iter().map(|mark| mark.tile(&self.project().rules));
        let paints: Vec<_> = tiles.map(|tile| tile.map_or(Paint::UNTOUCHED, Paint::from)).collect();
        for (cell, mark) in tiled.cells.filled() {
            grid.set(cell, paints[usize::from(mark)]);
        }
        grid
    }

    fn example_without_tiles(&self, area: Rect) -> Example {
        Example {
            terrain: self.level().ground(),
            area,
            layers: Vec::new(),
            lattice: self.level().lattice,
            cell_size: self.level().cell_size,
            tilesets: self.project().tilesets.to_vec(),
            known: RuleSet::clone(&self.project().rules),
        }
    }
}
