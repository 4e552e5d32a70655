//! The marks that the neighbours have near a level's border, on the layers that later stages read.
//!
//! The level works them out for itself, from the neighbours' terrain and hand work, so no neighbour has to be tiled.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::emit::topmost_marks;
use super::input::{Beyond, SourceIndex};
use super::matcher::Matcher;
use super::output::{EMPTY, Mark};
use super::program::{Stage, StageLayer};
use super::tiling::Tiling;
use crate::error::Result;
use crate::grid::{Cell, Rect, Values, chunk_area, chunk_of, chunks_over, index_in_chunk};
use crate::tileset::Paint;

impl Tiling {
    /// What a list that sees the neighbours reads on any cell: a terrain's code, or the index of a mark. It is `None`
    /// where there is no level.
    pub fn number_in_world(&self, source: SourceIndex, beyond: Beyond, cell: Cell) -> Option<u16> {
        let nearest = self.input.nearest_in_world(source, cell);
        if nearest != cell && beyond != Beyond::Edge {
            return None;
        }
        let is_own = self.input.size_of(source).rect().contains(nearest);
        Some(match source {
            SourceIndex::Terrain(index) if is_own => self.input.terrain(index).get(nearest).into(),
            SourceIndex::Terrain(index) => self.input.neighbours_terrain(index, nearest).into(),
            SourceIndex::Layer(index) if is_own => self.layers[index].cells.get(nearest),
            SourceIndex::Layer(index) => self.margins[index]
                .get(&chunk_of(nearest))
                .map_or(EMPTY, |marks| marks[index_in_chunk(nearest)]),
            SourceIndex::Missing => 0,
        })
    }

    /// Tiles a stage's margins again wherever `reached` touches them, and returns the areas that have changed.
    pub fn tile_margins(&mut self, stage: &Stage, reached: impl Iterator<Item = Rect>) -> Result<Vec<Rect>> {
        if stage.margin == 0 {
            return Ok(Vec::new());
        }
        let whole = self.input.area().grown(stage.margin);
        let mut chunks = BTreeSet::new();
        for area in reached {
            for neighbour in self.input.areas_like(self.input.area()).skip(1) {
                chunks.extend(chunks_over(area.intersection(whole).intersection(neighbour)).cells());
            }
        }
        let mut changed = Vec::new();
        for chunk in chunks {
            let piece = chunk_area(chunk).intersection(whole);
            let placed: Vec<_> = Matcher::with(|matcher| {
                matcher.run(self, &stage.lists, piece);
                stage.layers.iter().map(|layer| topmost_marks(self, matcher, layer, piece)).collect()
            });
            for (layer, mut marks) in stage.layers.iter().zip(placed) {
                self.overlay_hand_work(layer, piece, Arc::make_mut(&mut marks))?;
                if self.margins[layer.target].get(&chunk) != Some(&marks) {
                    Arc::make_mut(&mut self.margins[layer.target]).insert(chunk, marks);
                    changed.push(piece);
                }
            }
        }
        Ok(changed)
    }

    fn overlay_hand_work(&mut self, layer: &StageLayer, piece: Rect, marks: &mut Values<u16>) -> Result<()> {
        let target = layer.target;
        let known_marks = self.layers[target].marks.len();
        for cell in piece.cells() {
            let paint = self.input.neighbours_paint(target, cell);
            if paint != Paint::UNTOUCHED {
                let mark = paint.tile().map_or(Mark::Empty, Mark::Painted);
                marks[index_in_chunk(cell)] = self.layers[target].intern(mark)?;
            }
        }
        if self.layers[target].marks.len() > known_marks {
            self.classify_marks(target);
        }
        Ok(())
    }
}
