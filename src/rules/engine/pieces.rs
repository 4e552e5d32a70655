//! Works out which cells a stage must tile, as pieces: rectangles that each lie in one chunk.

use std::collections::BTreeMap;

use super::input::SourceIndex;
use super::program::Stage;
use crate::grid::{Cell, Rect, chunk_area, chunks_over};

/// The areas in which each source has changed.
pub struct Changes {
    /// For each of the input's terrains.
    pub terrains: Vec<Vec<Rect>>,
    /// For each of the input's targets.
    pub layers: Vec<Vec<Rect>>,
}

impl Changes {
    fn of(&self, source: SourceIndex) -> &[Rect] {
        match source {
            SourceIndex::Terrain(index) => &self.terrains[index],
            SourceIndex::Layer(index) => &self.layers[index],
            SourceIndex::Missing => &[],
        }
    }

    /// The pieces of the level that a stage must tile again.
    pub fn pieces_for(&self, stage: &Stage) -> Vec<Rect> {
        pieces_over(self.reached_in(stage).map(|area| area.intersection(stage.size.rect())))
    }

    /// Where the hand work of a stage's layers changed, and what is within reach of a change in anything that it reads.
    pub fn reached_in(&self, stage: &Stage) -> impl Iterator<Item = Rect> {
        let own = stage.layers.iter().flat_map(|layer| &self.layers[layer.target]).copied();
        let reached = stage
            .reads
            .iter()
            .flat_map(|&(source, reach)| self.of(source).iter().map(move |area| area.grown(reach)));
        own.chain(reached)
    }
}

/// At most one piece for each chunk, which together cover all the areas.
pub fn pieces_over(areas: impl IntoIterator<Item = Rect>) -> Vec<Rect> {
    let mut by_chunk = BTreeMap::<Cell, Rect>::new();
    for area in areas {
        for chunk in chunks_over(area).cells() {
            let part = area.intersection(chunk_area(chunk));
            let piece = by_chunk.entry(chunk).or_insert(part);
            *piece = piece.union(part);
        }
    }
    by_chunk.into_values().collect()
}
