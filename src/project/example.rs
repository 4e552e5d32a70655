//! A part of a level as an example to learn rules from.

use super::{Document, Layer};
use crate::grid::{Grid, Rect};
use crate::rules::{Example, RuleSet};
use crate::tileset::Paint;

impl Document {
    /// What was painted by hand within `area`, on the layers that have any of it.
    pub fn painted_example(&self, area: Rect) -> Example {
        let has_tiles = |layer: &&Layer| {
            layer.tiles.painted().filled().any(|(cell, paint)| area.contains(cell) && paint.tile().is_some())
        };
        let layers = self
            .level()
            .layers
            .iter()
            .filter(has_tiles)
            .map(|layer| (layer.spec.clone(), layer.tiles.painted().clone()));
        Example { layers: layers.collect(), ..self.bare_example(area) }
    }

    /// The whole level as it shows: the topmost tile of each cell, whether painted or placed.
    pub fn finished_example(&self) -> Example {
        let finished = |layer: &Layer| {
            let mut grid = Grid::new(layer.tiles.painted().size());
            if let Some(tiled) = self.tiler().layer(layer.name()) {
                let paints: Vec<_> = tiled
                    .marks
                    .iter()
                    .map(|mark| mark.tile(&self.project().rules).map_or(Paint::UNTOUCHED, Into::into))
                    .collect();
                tiled.cells.filled().for_each(|(cell, mark)| grid.set(cell, paints[usize::from(mark)]));
            }
            (layer.spec.clone(), grid)
        };
        Example {
            layers: self.level().cell_layers().map(finished).collect(),
            ..self.bare_example(self.level().size.rect())
        }
    }

    fn bare_example(&self, area: Rect) -> Example {
        Example {
            terrain: self.level().ground(),
            area,
            layers: Vec::new(),
            cell_size: self.level().cell_size,
            tilesets: self.project().tilesets.to_vec(),
            known: RuleSet::clone(&self.project().rules),
        }
    }
}
